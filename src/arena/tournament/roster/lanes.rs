//! Which line-ups of a fair tournament play the same deals.
//!
//! A round has one deal for each lane. Stored games find their decks by these rules, so the rules never change.

use super::{Format, Mode, Pairing, Roster};
use crate::game::MAX_PLAYERS;

/// A line-up's partners in turn order, with `None` for its own bot. Bots are compared in the same company.
pub type Company = [Option<u8>; MAX_PLAYERS - 1];

impl Roster {
    pub fn company(&self, lineup: Pairing) -> Company {
        // In cross-play, a bot's games with itself stand beside the others' games with it.
        let is_partner = |&bot: &usize| bot != lineup.bot() || self.format == Format::CrossPlay;
        std::array::from_fn(|steps| Some(lineup.seated(steps + 1)).filter(is_partner).map(|bot| bot as u8))
    }

    /// Each line-up's lane. No two of one lane have the same first bot, or share an outside bot.
    pub fn lanes(&self) -> Vec<u32> {
        let lineups = self.lineups();
        match self.mode {
            Mode::Trusted => return vec![0; lineups.len()],
            Mode::Untrusted => return (0..lineups.len() as u32).collect(),
            Mode::Fair => {}
        }
        let is_outside = |bot: usize| self.bots[bot].agent().is_none();
        // A built-in company can meet each bot on the same deals. It gets a lane first, and the others fit in around it.
        let (mut companies, mut lanes) = (Vec::new(), vec![None; lineups.len()]);
        for (lane, company) in lanes.iter_mut().zip(lineups.iter().map(|&lineup| self.company(lineup))) {
            if !company.iter().flatten().any(|&bot| is_outside(bot.into())) {
                *lane = Some(place_in(&mut companies, |known| *known == company, company));
            }
        }
        // The bots that each lane has, a bit each. A built-in partner may be in it any number of times.
        let mut taken = vec![0u64; companies.len()];
        let needs = |lineup: Pairing| {
            lineup.bots().filter(|&bot| bot == lineup.bot() || is_outside(bot)).fold(0, |bits, bot| bits | 1 << bot)
        };
        for (&lineup, lane) in lineups.iter().zip(&lanes) {
            lane.iter().for_each(|&lane| taken[lane] |= needs(lineup));
        }
        let settled = lineups.iter().zip(lanes).map(|(&lineup, lane)| {
            let needed = needs(lineup);
            let lane = lane.unwrap_or_else(|| place_in(&mut taken, |bots| bots & needed == 0, 0));
            taken[lane] |= needed;
            lane as u32
        });
        settled.collect()
    }

    /// How many deals a round takes.
    pub fn deals_a_round(&self) -> u32 {
        self.lanes().into_iter().max().map_or(1, |last| last + 1)
    }
}

/// The place of the first item that `fits`, or else that of `new`, which is added.
fn place_in<T>(items: &mut Vec<T>, fits: impl Fn(&T) -> bool, new: T) -> usize {
    items.iter().position(fits).unwrap_or_else(|| {
        items.push(new);
        items.len() - 1
    })
}
