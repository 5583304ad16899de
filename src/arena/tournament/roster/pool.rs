//! The standard pool of partners.

use super::{BotSource, Entrant, Format, Roster};
use crate::arena::ArenaError;
use crate::text::{excerpt, fold};

/// Scores against it are quoted under this name, so its partners never change. Another pool needs another name.
pub const STANDARD_POOL: &str = "standard-1";

/// Each partner's name and agent.
pub(super) const POOL: [(&str, &str); 12] = [
    ("internal", "internal"),
    ("outer", "outer"),
    ("iggi", "iggi"),
    ("piers", "piers"),
    ("van-den-bergh", "van-den-bergh"),
    ("flawed", "flawed"),
    ("rules-newest", "rules"),
    ("rules-oldest", "rules:clue=oldest:discard=newest"),
    ("rules-chop", "rules:clue=chop:warnings=on"),
    ("rules-colours", "rules:signals=colours:doubts=on:gamble=late"),
    ("rules-all", "rules:clue=all:obey=blind:doubts=on:discard=oldest:prefer=colour:stall=oldest"),
    ("rules-possible", "rules:clue=possible:doubts=on:discard=trash:warnings=on:gamble=late:stall=oldest"),
];

pub(super) fn check_pool_name(name: &str) -> Result<String, String> {
    let unknown = || format!("there is no pool {}; there is {STANDARD_POOL}", excerpt(name));
    (fold(name) == fold(STANDARD_POOL)).then(|| STANDARD_POOL.to_owned()).ok_or_else(unknown)
}

/// The agents of the pool with this name, or else the name itself.
pub fn agents_of(name: &str) -> Vec<&str> {
    if check_pool_name(name).is_ok() { POOL.map(|(_, agent)| agent).into() } else { vec![name] }
}

/// `bots`, and then the pool as their partners. A bot keeps its name, since it may connect under it.
pub(super) fn with_partners(mut bots: Vec<Entrant>) -> Result<Vec<Entrant>, ArenaError> {
    for (name, agent) in POOL {
        let mut name = name.to_owned();
        while bots.iter().any(|bot| bot.name.to_lowercase() == name) {
            name += " (pool)";
        }
        bots.push(Entrant { partner: true, ..Entrant::new(&name, BotSource::Agent(agent.parse()?)) });
    }
    Ok(bots)
}

impl Roster {
    /// These settings for one bot with the pool.
    pub fn with_pool(&self, bot: Entrant) -> Result<Roster, ArenaError> {
        let roster = Roster { format: Format::Pool, bots: with_partners(vec![bot])?, ..self.clone() };
        roster.check().map(|()| roster)
    }
}
