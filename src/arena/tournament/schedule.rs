//! Which game has which number, seats and deck.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Company, Entrant, Pairing, Played, Roster};
use crate::agent::AgentSpec;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::arena::ArenaError;
use crate::game::{Deal, Seed};

/// Games come in rounds of one for each line-up: round `r` starts at game `r` times the number of line-ups.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub roster: Roster,
    pub seed: Seed,
    pub lineups: Vec<Pairing>,
    /// By line-up: which of a round's deals it plays.
    lanes: Vec<u32>,
    deals_a_round: u32,
}

impl Schedule {
    pub fn new(roster: Roster, seed: Seed) -> Schedule {
        let (lineups, lanes, deals_a_round) = (roster.lineups(), roster.lanes(), roster.deals_a_round());
        Schedule { lineups, lanes, deals_a_round, seed: seed.with_decks(roster.decks.clone()), roster }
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
        self.lineup(game).seated(self.place_in_lineup(game, seat))
    }

    /// How many turns after the line-up's bot `seat` moves.
    pub fn place_in_lineup(&self, game: u32, seat: usize) -> usize {
        let players = usize::from(self.roster.rules.players);
        (seat + players - self.lone_seat(game)) % players
    }

    /// That of the line-up at `place`.
    pub fn company(&self, place: usize) -> Company {
        self.roster.company(self.lineups[place])
    }

    /// Whether one program may hold several seats of the line-up at `place`, and so see its own hand.
    pub fn shares_seats(&self, place: usize) -> bool {
        let (roster, lineup) = (&self.roster, self.lineups[place]);
        let is_out_of_sight = |bot: usize| roster.bots[bot].agent().is_none() && !roster.has_copies(bot);
        lineup.bots().any(|bot| is_out_of_sight(bot) && roster.seats_of(bot, lineup) > 1)
    }

    /// The bots that lead a ranked line-up, in the roster's order.
    pub fn ranked_bots(&self) -> Vec<usize> {
        let leaders = self.lineups.iter().filter(|lineup| lineup.ranked).map(|lineup| lineup.bot());
        BTreeSet::from_iter(leaders).into_iter().collect()
    }

    pub fn seats(&self, game: u32) -> impl Iterator<Item = &Entrant> {
        (0..self.roster.rules.players.into()).map(move |seat| &self.roster.bots[self.seated(game, seat)])
    }

    /// By seat, each built-in agent as it plays that game.
    pub fn seated_agents(&self, game: u32) -> impl Iterator<Item = Option<Cow<'_, AgentSpec>>> {
        (0..self.roster.rules.players.into())
            .map(move |seat| self.roster.agent_in(self.seated(game, seat), self.lineup(game)))
    }

    pub fn names(&self, game: u32) -> Vec<String> {
        self.seats(game).map(|bot| bot.name.clone()).collect()
    }

    pub fn deal_number(&self, game: u32) -> u32 {
        self.round(game) * self.deals_a_round + self.lanes[game as usize % self.lanes.len()]
    }

    pub fn deal(&self, game: u32) -> Result<Deal, ArenaError> {
        Ok(self.seed.deal(self.roster.rules, self.deal_number(game).into())?)
    }

    pub fn is_built_in(&self, game: u32) -> bool {
        self.seats(game).all(|bot| bot.agent().is_some())
    }

    /// The places in the roster of the game's bots that are not built in, each once, the line-up's own first.
    pub fn outside_bots(&self, game: u32) -> impl Iterator<Item = usize> {
        self.lineup(game).bots().filter(|&bot| self.roster.bots[bot].agent().is_none())
    }

    /// Plays games whose seats are all built in. Once `cancelled` is set, the result is void.
    pub fn play(&self, games: &[u32], cancelled: &Arc<AtomicBool>) -> Result<Vec<Played>, ArenaError> {
        let mut tables = HashMap::new();
        let mut played = Vec::with_capacity(games.len());
        for &game in games.iter().take_while(|_| !cancelled.load(Ordering::Relaxed)) {
            let lineup = self.lineup(game);
            let seating = (lineup, (!lineup.is_self_play()).then(|| self.lone_seat(game)));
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
