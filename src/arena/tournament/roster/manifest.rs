//! Which versions played a roster, and whether today's would play it the same.

use serde::{Deserialize, Serialize};

use super::Roster;
use crate::arena::ArenaError;
use crate::text::excerpt;

/// Starts the comments that a manifest has above its roster.
const HEADING: &str = "# Played by hanabi ";

/// What played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    pub hanabi: String,
    /// By place in the roster. An outside bot's is what it said on joining, if anything.
    pub bots: Vec<String>,
}

impl Versions {
    pub fn of(roster: &Roster) -> Versions {
        let bots = roster.bots.iter().map(|bot| bot.agent().map(|spec| spec.info().version.to_string()));
        Versions { hanabi: env!("CARGO_PKG_VERSION").to_owned(), bots: bots.map(Option::unwrap_or_default).collect() }
    }

    /// Names the roster's built-in agents that make other moves today than these versions did, if there are any.
    pub fn changes(&self, roster: &Roster) -> Option<String> {
        let versions = roster.bots.iter().zip(&self.bots).zip(Versions::of(roster).bots);
        let changed = versions.filter(|((_, then), now)| !now.is_empty() && !then.is_empty() && *then != now);
        let changed = changed.map(|((bot, then), now)| format!("{} from version {then} to {now}", excerpt(&bot.name)));
        let (changed, release) = (Vec::from_iter(changed).join(", "), &self.hanabi);
        (!changed.is_empty())
            .then(|| format!("built-in agents have changed since hanabi {release} played it: {changed}"))
    }
}

impl Roster {
    /// The roster, under comments that say what played, and which profiles it needs.
    pub fn manifest(&self, versions: &Versions) -> String {
        let known = self.bots.iter().zip(&versions.bots).filter(|(_, version)| !version.is_empty());
        let lines = String::from_iter(known.map(|(bot, version)| format!("# {}: version {version}\n", bot.name)));
        let needs = String::from_iter(self.bots.iter().filter_map(|bot| {
            let file = bot.profile_file()?;
            let (id, partner) = (file.id(), excerpt(&file.profile.about.partner));
            Some(format!(
                "# It needs a profile of {partner}: a .partner file in its folder whose SHA-256 starts with {id}\n"
            ))
        }));
        format!("{HEADING}{}\n{lines}{needs}{}", versions.hanabi, self.to_toml())
    }

    /// Refuses the roster's `text` if it is a manifest whose run this release cannot repeat.
    pub(super) fn check_manifest(&self, text: &str) -> Result<(), ArenaError> {
        let comments = Vec::from_iter(text.lines().map(str::trim).filter(|line| line.starts_with('#')));
        let after = |start: &str| comments.iter().find_map(|line| line.strip_prefix(start)).map(crate::text::printable);
        let Some(hanabi) = after(HEADING) else { return Ok(()) };
        let bots = self.bots.iter().map(|bot| after(&format!("# {}: version ", bot.name)).unwrap_or_default());
        let Some(changes) = (Versions { hanabi, bots: bots.collect() }).changes(self) else { return Ok(()) };
        let fix = "Use that release, or delete the comments with those versions to play today's agents";
        Err(ArenaError(format!("this manifest may give other scores, since {changes}. {fix}")))
    }
}
