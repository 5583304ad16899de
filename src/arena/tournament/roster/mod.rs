//! What a tournament plays, and who plays in it.

mod assessment;
mod file;
mod lanes;
mod lineups;
mod manifest;
mod pool;
mod practice;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use strum::{Display, VariantArray};

pub use lanes::Company;
pub use lineups::Pairing;
pub use manifest::Versions;
pub use pool::{STANDARD_POOL, agents_of};
pub use practice::PracticeBudgets;
pub use values::split_command;

use crate::agent::{AgentSpec, ProfileFile};
use crate::arena::ArenaError;
use crate::formats::check_letters;
use crate::game::{Deck, Rules, Seed};
use crate::stats::TestSettings;
use crate::text::{excerpt, visible};

/// The most that `move_seconds` may be.
pub const LONGEST_MOVE: Duration = Duration::from_secs(24 * 3600);
const MAX_NAME_CHARS: usize = 64;
/// A shorter seed could be found from the cards that a bot sees.
const MIN_SECRET_CHARS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    SelfPlay,
    CrossPlay,
    Pool,
    Versus,
    /// The roster lists them.
    Lineups,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// No outside bot meets a deal twice, and no command holds two seats of a game. Line-ups share deals where that allows.
    Fair,
    /// Every line-up plays the same deals.
    Trusted,
    /// No deal is played twice, and no connection holds two seats of a game.
    Untrusted,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BotSource {
    Agent(AgentSpec),
    Remote,
    /// To a server this is a remote bot.
    Command(BotCommand),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BotCommand {
    /// A program and its arguments.
    pub words: Vec<String>,
    /// Whether it speaks JSON lines on its standard input and output, and not gRPC.
    pub jsonl: bool,
    /// Where it runs, from the roster's folder.
    pub folder: Option<String>,
    /// Variables on top of those that it inherits.
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    pub name: String,
    pub source: BotSource,
    /// A member of the pool, which is not ranked.
    pub partner: bool,
    /// Bots of one group are also reported together.
    pub group: Option<String>,
    /// An outside bot's profile, as the agent `@FILE`. `epistemic` is told it.
    pub profile: Option<AgentSpec>,
}

impl Entrant {
    pub fn is_command(&self) -> bool {
        matches!(self.source, BotSource::Command(_))
    }

    pub fn new(name: &str, source: BotSource) -> Entrant {
        Entrant { name: name.to_owned(), source, partner: false, group: None, profile: None }
    }

    /// The profile that it needs, or that is of it.
    pub fn profile_file(&self) -> Option<&Arc<ProfileFile>> {
        self.agent().or(self.profile.as_ref())?.profile_file()
    }

    pub fn agent(&self) -> Option<&AgentSpec> {
        if let BotSource::Agent(spec) = &self.source { Some(spec) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Roster {
    pub name: String,
    pub format: Format,
    pub rules: Rules,
    /// Games for each line-up.
    pub deals: u32,
    pub first_deal: u32,
    pub seed: Option<Seed>,
    /// If there are any, they take the place of the shuffles.
    pub decks: Arc<[Deck]>,
    pub mode: Mode,
    pub advice: bool,
    pub move_time: Duration,
    /// How long a program that is started may take to connect, and then on top of its first move's time.
    pub start_time: Duration,
    pub reconnect_time: Duration,
    /// How long a bot's unstarted games wait for it, at least.
    pub absent_time: Duration,
    /// The most games with outside bots that are open at once.
    pub concurrency: u32,
    /// How often a turn is asked again after an illegal answer.
    pub illegal_retries: u8,
    /// Whether the server then moves in the bot's place, and the game goes on.
    pub replace_illegal: bool,
    pub test: TestSettings,
    /// If there are any: an earlier run's score in each game, against which the one ranked bot is tested.
    pub scores_to_beat: Arc<[u8]>,
    pub bots: Vec<Entrant>,
    /// For [`Format::Lineups`].
    pub listed: Vec<Pairing>,
    /// Set until the command line has learnt the outside bots.
    pub practice: Option<PracticeBudgets>,
}

impl Roster {
    pub fn profile_files(&self) -> impl Iterator<Item = &Arc<ProfileFile>> {
        self.bots.iter().filter_map(Entrant::profile_file)
    }

    /// Whether a sequential test may stop it early.
    pub fn is_tested(&self) -> bool {
        self.format == Format::Versus || !self.scores_to_beat.is_empty()
    }

    /// Refuses what only a stored roster may hold.
    pub fn check_new(&self) -> Result<(), ArenaError> {
        if self.practice.is_some() {
            let fix = "run the roster with `hanabi tournament`, or give each outside bot its `profile`";
            return Err(key_error("practice", format!("is not for a server; {fix}")));
        }
        check_new_name(&self.name).map_err(|cause| key_error("name", format!("is wrong: {cause}")))?;
        check_letters(self.seed.as_ref().map_or("", Seed::text))
            .map_err(|cause| key_error("seed", format!("is wrong: {cause}")))?;
        (1..).zip(&self.bots).try_for_each(|(number, bot)| {
            let (key, exact) = match &bot.source {
                BotSource::Agent(_) => ("agent", String::new()),
                BotSource::Remote => ("name", bot.name.clone()),
                BotSource::Command(command) => {
                    ("command", command.words.concat() + command.folder.as_deref().unwrap_or_default())
                }
            };
            check_letters(&exact).map_err(|cause| ArenaError(format!("bot {number}: `{key}` is wrong: {cause}")))?;
            let mut names = std::iter::once(&bot.name).chain(&bot.group);
            let checked = names.try_for_each(|name| check_new_name(name).map(drop));
            checked.map_err(|cause| ArenaError(format!("bot {number}: {cause}")))
        })
    }

    fn check(&self) -> Result<(), ArenaError> {
        let partners = self.bots.iter().filter(|bot| bot.partner).count();
        let need = match (self.format, self.bots.len() - partners, partners) {
            (Format::Lineups, ..) if self.listed.is_empty() => Some("needs a [[lineup]] with its `seats`"),
            (format, ..) if format != Format::Lineups && !self.listed.is_empty() => {
                Some("makes its own line-ups; use \"lineups\", or drop each [[lineup]]")
            }
            (Format::SelfPlay | Format::CrossPlay | Format::Lineups, _, 1..) => {
                Some("has no partners; use \"pool\", or drop `partner`")
            }
            (Format::CrossPlay, 1, _) => Some("needs two bots or more"),
            (Format::Pool, 0, _) | (Format::Pool, _, 0) => Some("needs a bot with `partner = true`, and one without"),
            (Format::Versus, 0 | 1 | 3.., _) => Some("needs exactly two bots, besides any with `partner = true`"),
            _ => None,
        };
        if let Some(need) = need {
            return Err(key_error("format", format!("is \"{}\", which {need}", self.format)));
        }
        for (number, bot) in (1..).zip(&self.bots) {
            let checked = bot.agent().or(bot.profile.as_ref()).map_or(Ok(()), |agent| agent.check_rules(&self.rules));
            checked.map_err(|cause| ArenaError(format!("bot {number}: {cause}")))?;
        }
        if self.practice.is_some() && self.practised_bots().is_empty() {
            let why = "no line-up has `epistemic` in one seat and an outside bot without a `profile` in the others";
            return Err(key_error("practice", format!("has nobody to learn, since {why}; seat them so, or drop it")));
        }
        let guessable = self.seed.as_ref().is_some_and(|seed| seed.text().chars().count() < MIN_SECRET_CHARS);
        if guessable && self.mode == Mode::Untrusted {
            let fix = format!("drop it to get a secret one, or give {MIN_SECRET_CHARS} random characters or more");
            return Err(key_error("seed", format!("is short enough for an untrusted bot to guess; {fix}")));
        }
        let (deals, decks) = (u64::from(self.first_deal) + u64::from(self.deals), self.decks.len() as u64);
        let (each, needed) = (self.deals_a_round(), deals * u64::from(self.deals_a_round()));
        if decks > 0 && self.mode == Mode::Untrusted {
            return Err(key_error("decks", "are not secret, so they cannot be played with mode = \"untrusted\""));
        } else if decks > 0 && needed > decks {
            let why = format!(", since a round takes {each} so that no bot meets one twice");
            let (why, fix) = if each > 1 { (&*why, ", or set mode = \"trusted\"") } else { ("", "") };
            return Err(key_error(
                "deals",
                format!("needs {needed} decks{why}, but `decks` has {decks}; play fewer{fix}"),
            ));
        }
        let games = deals * self.lineups().len() as u64;
        if games > u32::MAX.into() {
            return Err(key_error("deals", format!("leads to game {games}, but the last is {}; play fewer", u32::MAX)));
        }
        self.check_scores_to_beat()
    }

    fn check_scores_to_beat(&self) -> Result<(), ArenaError> {
        let (scores, lineups, most) = (&self.scores_to_beat, self.lineups(), self.rules.variant.max_score());
        let games = self.deals as usize * lineups.len();
        let mut ranked = lineups.iter().filter(|lineup| lineup.ranked).map(|lineup| lineup.bot());
        let first = ranked.next();
        let cause = match () {
            () if scores.is_empty() => return Ok(()),
            () if ranked.any(|bot| Some(bot) != first) => "is for a roster with one ranked bot".to_owned(),
            () if scores.len() != games => format!("has {} scores, but the roster has {games} games", scores.len()),
            () if scores.iter().any(|&score| usize::from(score) > most) => format!("has a score over {most}"),
            () => return Ok(()),
        };
        Err(key_error("scores_to_beat", format!("{cause}; drop it")))
    }
}

/// A new name, trimmed. One that is stored already needs only [`check_name`].
pub fn check_new_name(name: &str) -> Result<String, String> {
    let name = check_name(name)?;
    if visible(&name) != name {
        return Err(format!("{} holds an invisible character; type it again without", excerpt(&name)));
    }
    Ok(name)
}

fn key_error(key: &str, cause: impl std::fmt::Display) -> ArenaError {
    ArenaError(format!("`{key}` {cause}"))
}

/// A name that shows as it is in a terminal, trimmed.
pub fn check_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if name.contains(steers) {
        return Err("it holds a control character; use printable ones".to_owned());
    }
    match name.chars().count() {
        1..=MAX_NAME_CHARS => Ok(name.to_owned()),
        count => Err(format!("it has {count} characters; use 1 to {MAX_NAME_CHARS}")),
    }
}
