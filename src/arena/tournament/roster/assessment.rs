//! The roster of `hanabi assess`.

use super::{BotSource, Entrant, Format, Mode, Pairing, Roster};
use crate::arena::ArenaError;

/// Scores against it are quoted under this name, so its partners never change. Another pool needs another name.
pub const STANDARD_POOL: &str = "standard-1";

const POOL: [(&str, &str); 12] = [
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
/// These may get stronger, so they are reported beside the pool.
const BESIDE_POOL: [(&str, &str); 2] = [("h-group", "h-group"), ("epistemic", "epistemic")];

impl Roster {
    /// One bot with itself, with each partner of the pool, and with those beside it. All else is at its default.
    pub fn assessment(name: &str, source: BotSource) -> Result<Roster, ArenaError> {
        let partners = || POOL.iter().chain(&BESIDE_POOL);
        let is_taken = partners().any(|partner| partner.0.eq_ignore_ascii_case(name));
        let name = if is_taken { format!("{name} (assessed)") } else { name.to_owned() };
        let mut bots = vec![Entrant::new(&name, source)];
        for (name, agent) in partners() {
            bots.push(Entrant::new(name, BotSource::Agent(agent.parse()?)));
        }
        let lineup = |partner| Pairing::new(&[0, partner], (1..=POOL.len()).contains(&partner));
        Ok(Roster {
            name: format!("Assessment with the pool {STANDARD_POOL}"),
            format: Format::Lineups,
            // For a built-in agent too, so that one seed gives every bot the same deals.
            mode: Mode::Fair,
            listed: (0..bots.len()).map(lineup).collect(),
            bots,
            ..Roster::parse("bot = [{ name = 'any' }]")?
        })
    }
}
