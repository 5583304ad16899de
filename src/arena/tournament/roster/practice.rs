//! Which outside bots `epistemic` learns before a tournament, and where it is told their profiles.

use std::borrow::Cow;

use super::{Pairing, Roster};
use crate::agent::AgentSpec;

/// The budgets for learning one bot, where they are not those of `hanabi learn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PracticeBudgets {
    pub games: Option<u32>,
    pub effort: Option<u32>,
}

impl Roster {
    /// The places of the bots that practice would learn.
    pub fn practised_bots(&self) -> Vec<usize> {
        let lineups = self.lineups().into_iter();
        let learnt = Vec::from_iter(lineups.flat_map(|it| it.bots().filter_map(move |bot| self.learnt_by(bot, it))));
        (0..self.bots.len()).filter(|bot| learnt.contains(bot) && self.bots[*bot].profile.is_none()).collect()
    }

    /// The built-in agent that `bot` is in a line-up.
    pub fn agent_in(&self, bot: usize, lineup: Pairing) -> Option<Cow<'_, AgentSpec>> {
        let agent = self.bots[bot].agent()?;
        let profile = self.learnt_by(bot, lineup).and_then(|partner| self.bots[partner].profile.clone());
        Some(profile.map_or(Cow::Borrowed(agent), |profile| Cow::Owned(agent.clone().with_partner(profile))))
    }

    /// The outside bot in all the other seats, if `bot` is an `epistemic` that is told nothing. A profile fits no other table.
    fn learnt_by(&self, bot: usize, lineup: Pairing) -> Option<usize> {
        let agent = self.bots[bot].agent()?;
        let partner = lineup.bots().find(|&other| self.bots[other].agent().is_none())?;
        let is_untold = agent.option("partner") == "unknown" && agent.option("reasoning") == "conventions";
        (is_untold && self.seats_of(partner, lineup) + 1 == usize::from(self.rules.players)).then_some(partner)
    }
}
