//! The roster of `hanabi assess`.

use super::pool::{POOL, STANDARD_POOL};
use super::{BotSource, Entrant, Format, Mode, Pairing, Roster};
use crate::arena::ArenaError;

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
