//! Which game has which number, seats and deck.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Entrant, Format, Mode, Played, Roster};
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::arena::ArenaError;
use crate::game::{Deal, Seed};

/// `bot` holds one seat, and `partner` all the others. Both are places in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pairing {
    pub bot: usize,
    pub partner: usize,
}

impl Roster {
    /// Row by row. Each ranked bot has a row, and all rows are equally long.
    pub fn lineups(&self) -> Vec<Pairing> {
        let (pool, ranked): (Vec<usize>, Vec<usize>) = (0..self.bots.len()).partition(|&bot| self.bots[bot].partner);
        let partners = |bot| match self.format {
            Format::CrossPlay => ranked.clone(),
            _ if pool.is_empty() => vec![bot],
            _ => pool.clone(),
        };
        ranked.iter().flat_map(|&bot| partners(bot).into_iter().map(move |partner| Pairing { bot, partner })).collect()
    }

    /// How many connections an outside bot must have for its games.
    pub fn connections(&self, bot: usize) -> usize {
        let others = usize::from(self.rules.players) - 1;
        let seats = |lineup: &Pairing| usize::from(lineup.bot == bot) + others * usize::from(lineup.partner == bot);
        match self.mode {
            _ if self.bots[bot].agent().is_some() => 0,
            Mode::Trusted => 1,
            Mode::Untrusted => self.lineups().iter().map(seats).max().unwrap_or(1),
        }
    }
}

/// Games come in rounds of one for each line-up: round `r` starts at game `r` times the number of line-ups.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub roster: Roster,
    pub seed: Seed,
    pub lineups: Vec<Pairing>,
}

impl Schedule {
    pub fn new(roster: Roster, seed: Seed) -> Schedule {
        Schedule { lineups: roster.lineups(), roster, seed }
    }

    pub fn games(&self) -> Range<u32> {
        let (first, width) = (self.roster.first_deal, self.lineups.len() as u32);
        first * width..(first + self.roster.deals) * width
    }

    pub fn lineup(&self, game: u32) -> Pairing {
        self.lineups[game as usize % self.lineups.len()]
    }

    fn round(&self, game: u32) -> u32 {
        game / self.lineups.len() as u32
    }

    /// The seat of the line-up's `bot`, which moves on by one each round.
    pub fn lone_seat(&self, game: u32) -> usize {
        self.round(game) as usize % usize::from(self.roster.rules.players)
    }

    /// The roster's place of the bot in `seat`.
    pub fn seated(&self, game: u32, seat: usize) -> usize {
        let lineup = self.lineup(game);
        if seat == self.lone_seat(game) { lineup.bot } else { lineup.partner }
    }

    pub fn seats(&self, game: u32) -> impl Iterator<Item = &Entrant> {
        (0..self.roster.rules.players.into()).map(move |seat| &self.roster.bots[self.seated(game, seat)])
    }

    pub fn names(&self, game: u32) -> Vec<String> {
        self.seats(game).map(|bot| bot.name.clone()).collect()
    }

    pub fn deal_number(&self, game: u32) -> u32 {
        if self.roster.mode == Mode::Trusted { self.round(game) } else { game }
    }

    pub fn deal(&self, game: u32) -> Result<Deal, ArenaError> {
        Ok(self.seed.deal(self.roster.rules, self.deal_number(game).into())?)
    }

    pub fn is_built_in(&self, game: u32) -> bool {
        self.seats(game).all(|bot| bot.agent().is_some())
    }

    /// The places in the roster of the game's bots that are not built in, each once, the line-up's own first.
    pub fn outside_bots(&self, game: u32) -> impl Iterator<Item = usize> {
        let Pairing { bot, partner } = self.lineup(game);
        let bots = [Some(bot), (partner != bot).then_some(partner)];
        bots.into_iter().flatten().filter(|&bot| self.roster.bots[bot].agent().is_none())
    }

    /// Plays games whose seats are all built in. Once `cancelled` is set, the result is void.
    pub fn play(&self, games: &[u32], cancelled: &Arc<AtomicBool>) -> Result<Vec<Played>, ArenaError> {
        let mut tables = HashMap::new();
        let mut played = Vec::with_capacity(games.len());
        for &game in games.iter().take_while(|_| !cancelled.load(Ordering::Relaxed)) {
            let lineup = self.lineup(game);
            let seating = (lineup, (lineup.bot != lineup.partner).then(|| self.lone_seat(game)));
            let seats: &mut Seats = match tables.entry(seating) {
                Entry::Occupied(seated) => seated.into_mut(),
                Entry::Vacant(empty) => {
                    let agents = self.seats(game).filter_map(Entrant::agent).map(Occupant::fair);
                    let seats = empty.insert(agents.collect::<Result<Seats, _>>()?);
                    seats.cancel_on(cancelled);
                    seats
                }
            };
            let (mut state, mut moves) = (seats.start(&self.deal(game)?), Vec::with_capacity(96));
            seats.play(&mut state, |event, _| moves.push(Played::pack(event.action)))?;
            played.push(Played::new(game, state.table(), moves, None));
        }
        Ok(played)
    }
}
