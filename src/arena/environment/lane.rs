//! One place in an environment, where one game follows another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use super::{Batch, Opening, Setup};
use crate::agent::AgentSpec;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::arena::ArenaError;
use crate::arena::tournament::Played;
use crate::formats::hle::{self, Encoder};
use crate::game::{
    Card, CardId, Deal, Deck, Event, Game, MAX_PLAYERS, Move, RANKS, Rules, Seed, SplitMix, State, seat_name,
};

/// Partners that end so many games in a row before the caller's first turn will never let it move.
const MOST_SKIPS: u64 = 1000;
/// No agent draws from this stream, since theirs are numbered by turns.
const SEATING_STREAM: u64 = u64::MAX;

/// Once it is set, agents stop, and what is left waits for the next call.
pub(super) type StopFlag = Option<Arc<AtomicBool>>;

pub(super) fn is_set(stop: &StopFlag) -> bool {
    stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// A game in few bytes. Pickles hold this and [`LaneProgress`], so a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct LaneGame {
    number: u64,
    /// By [`Card::index`].
    deck: Vec<u8>,
    moves: Vec<u8>,
    /// The caller's seat, and the partner's place in the pool.
    drawn: Option<(u8, u8)>,
}

impl LaneGame {
    fn deck(&self, rules: &Rules) -> Result<Deck, ArenaError> {
        let card = |&index: &u8| rules.variant.card(usize::from(index) / RANKS, usize::from(index) % RANKS + 1);
        Ok(Deck::new(rules.variant, self.deck.iter().filter_map(card).collect())?)
    }

    fn start(&self, rules: Rules) -> Result<State, ArenaError> {
        Ok(State::from_deck(rules, &Vec::from_iter(self.deck(&rules)?.cards().iter().copied().map(Some)))?)
    }

    fn actions(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().map(Played::unpack)
    }

    #[inline]
    fn agent_in<'a>(&self, seat: usize, setup: &'a Setup) -> Option<&'a AgentSpec> {
        match self.drawn {
            Some((own, partner)) => setup.pool.get(usize::from(partner)).filter(|_| seat != usize::from(own)),
            None => setup.partners[seat].as_ref(),
        }
    }

    /// The game and its players' names.
    pub fn record(&self, setup: &Setup) -> Result<(Game, Vec<String>), ArenaError> {
        let mut game = Game::new(self.start(setup.rules)?);
        self.actions()
            .try_for_each(|action| game.apply(action).map(drop))
            .map_err(|cause| ArenaError(cause.to_string()))?;
        let name = |seat| self.agent_in(seat, setup).map_or_else(|| seat_name(seat).to_string(), AgentSpec::to_string);
        Ok((game, (0..setup.partners.len()).map(name).collect()))
    }
}

/// All that it takes to make a lane again, between steps.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct LaneProgress {
    pub game: LaneGame,
    pub finished: Option<LaneGame>,
    pub next_deal: u64,
    pub skipped: u64,
    /// By seat, the last turn for which it got a row, or 0.
    shown: [u8; MAX_PLAYERS],
}

pub(super) struct Lane {
    pub progress: LaneProgress,
    pub state: State,
    encoder: Encoder,
    partners: Seats,
    /// In the caller's seats.
    teachers: Seats,
    /// The part of the score that was paid as rewards.
    paid: u8,
    /// The caller's move, until it is made.
    pub action: Option<Move>,
    /// The teacher's choice on this turn, once it has been asked.
    taught: Option<Move>,
    /// Until a new game has reached a turn of the caller's: the games dealt for that so far.
    pub dealing: Option<u64>,
    /// Takes the place of the next shuffle.
    pub opening: Option<Arc<Opening>>,
}

/// A lane's agents and records. Agents make no move once the flag is set, since a search that it cut short chose at random.
struct LaneTable<'a> {
    partners: &'a mut Seats,
    teachers: &'a mut Seats,
    encoder: &'a mut Encoder,
    moves: &'a mut Vec<u8>,
    stop: &'a StopFlag,
}

fn unless_stopped(seats: &mut Seats, state: &State, stop: &StopFlag) -> Option<Move> {
    if is_set(stop) { None } else { seats.choose(state).filter(|_| !is_set(stop)) }
}

impl Lineup for LaneTable<'_> {
    #[inline]
    fn choose(&mut self, state: &State) -> Option<Move> {
        unless_stopped(self.partners, state, self.stop)
    }

    #[inline]
    fn observe(&mut self, event: &Event, state: &State) {
        self.partners.observe(event, state);
        self.teachers.observe(event, state);
        self.encoder.observe(event, state.table());
        self.moves.push(Played::pack(event.action));
    }
}

impl Lane {
    /// A lane that has still to deal. `state` is any of these rules.
    pub fn new(state: State) -> Lane {
        Lane {
            progress: LaneProgress::default(),
            encoder: Encoder::new(state.table()),
            state,
            partners: Seats::from_iter([]),
            teachers: Seats::from_iter([]),
            paid: 0,
            action: None,
            taught: None,
            dealing: Some(0),
            opening: None,
        }
    }

    #[inline]
    fn table<'a>(&'a mut self, stop: &'a StopFlag) -> (LaneTable<'a>, &'a mut State) {
        let Lane { partners, teachers, encoder, progress, state, .. } = self;
        (LaneTable { partners, teachers, encoder, moves: &mut progress.game.moves, stop }, state)
    }

    pub fn cancel_on(&mut self, flag: &Arc<AtomicBool>) {
        self.partners.cancel_on(flag);
        self.teachers.cancel_on(flag);
    }

    /// Makes the caller's move and lets the partners answer, or deals until a game reaches a turn of the caller's.
    #[inline]
    pub fn play_on(&mut self, setup: &Setup, seed: &Seed, stop: &StopFlag) -> Result<(), ArenaError> {
        if let Some(action) = self.action.take_if(|_| !is_set(stop)) {
            let (mut shown, turn) = (self.progress.shown, self.state.table().turn() as u8);
            self.viewers(setup).for_each(|seat| shown[seat] = turn);
            (self.progress.shown, self.taught) = (shown, None);
            let (mut table, state) = self.table(stop);
            table.make(state, action)?;
        }
        while !is_set(stop) {
            if let Some(dealt) = self.dealing.filter(|&dealt| dealt == 0 || self.state.table().is_over()) {
                self.deal(setup, seed, dealt, stop)?;
            }
            let (mut table, state) = self.table(stop);
            table.play(state, |_, _| {})?;
            if !is_set(stop) && (self.dealing.is_none() || !self.state.table().is_over()) {
                self.dealing = None;
                break;
            }
        }
        if setup.teacher.is_some() && self.taught.is_none() && !self.state.table().is_over() {
            self.taught = unless_stopped(&mut self.teachers, &self.state, stop);
        }
        Ok(())
    }

    fn deal(&mut self, setup: &Setup, seed: &Seed, dealt: u64, stop: &StopFlag) -> Result<(), ArenaError> {
        self.progress.skipped += u64::from(dealt > 0);
        if dealt == MOST_SKIPS {
            self.dealing = None;
            let message = format!("the partners ended {MOST_SKIPS} games before your first turn; take an earlier seat");
            return Err(ArenaError(message));
        }
        let (number, opening) = (self.progress.next_deal, self.opening.take());
        self.progress.next_deal = number.wrapping_add(setup.games as u64);
        (self.progress.shown, self.dealing) = ([0; MAX_PLAYERS], Some(dealt + 1));
        match (seed.deal(setup.rules, number)?, opening) {
            (deal, None) => self.start(setup, number, &deal, &[], stop),
            (deal, Some(opening)) => self.start(setup, number, &deal.with_deck(&opening.deck), &opening.moves, stop),
        }
    }

    fn start(
        &mut self,
        setup: &Setup,
        number: u64,
        deal: &Deal,
        moves: &[Move],
        stop: &StopFlag,
    ) -> Result<(), ArenaError> {
        let (game, mut rng) = (&mut self.progress.game, SplitMix::new(deal.agent_seed(0), SEATING_STREAM));
        let is_first = game.deck.is_empty();
        game.number = number;
        game.drawn = (!setup.pool.is_empty())
            .then(|| (rng.below(setup.partners.len()) as u8, rng.below(setup.pool.len()) as u8));
        game.moves.clear();
        game.deck.clear();
        game.deck.extend(deal.deck().iter().map(|card| card.index() as u8));
        if is_first || game.drawn.is_some() {
            let occupant = |agent: Option<&AgentSpec>| agent.map_or(Ok(Occupant::Caller), Occupant::fair);
            let seated = || (0..setup.partners.len()).map(|seat| game.agent_in(seat, setup));
            self.partners = seated().map(occupant).collect::<Result<_, _>>()?;
            let taught =
                seated().filter(|_| setup.teacher.is_some()).map(|it| setup.teacher.as_ref().filter(|_| it.is_none()));
            self.teachers = taught.map(occupant).collect::<Result<_, _>>()?;
            stop.iter().for_each(|flag| self.cancel_on(flag));
        }
        self.state = self.partners.start(deal);
        if setup.teacher.is_some() {
            self.teachers.start(deal);
        }
        (self.encoder, self.taught) = (Encoder::new(self.state.table()), None);
        let (mut table, state) = self.table(stop);
        moves.iter().try_for_each(|&action| table.make(state, action).map(drop))?;
        self.paid = self.state.table().score() as u8;
        Ok(())
    }

    /// Goes over a saved lane's game again, so that its agents are as they were.
    pub fn restore(&mut self, saved: LaneProgress, setup: &Setup, seed: &Seed) -> Result<(), ArenaError> {
        let deal = seed.deal(setup.rules, saved.game.number)?.with_deck(&saved.game.deck(&setup.rules)?);
        self.start(setup, saved.game.number, &deal, &Vec::from_iter(saved.game.actions()), &None)?;
        (self.progress, self.dealing) = (LaneProgress { game: self.progress.game.clone(), ..saved }, None);
        Ok(())
    }

    /// The seats whose views make the game's rows. Once it is over, the mover is the caller's seat that would be next.
    #[inline]
    fn viewers(&self, setup: &Setup) -> impl Iterator<Item = usize> {
        let (table, rows) = (self.state.table(), if setup.all_seats { usize::MAX } else { 1 });
        let first = if setup.all_seats { 0 } else { table.to_move() };
        let seats = (0..table.players()).map(move |steps| table.seat_after(first, steps));
        seats.filter(|&seat| self.progress.game.agent_in(seat, setup).is_none()).take(rows)
    }

    /// Pays the reward. A game that is over is marked to be dealt again.
    #[inline]
    pub fn score(&mut self, setup: &Setup, batch: &mut Batch) {
        let (table, score) = (self.state.table(), self.state.table().score() as u8);
        batch.rewards.push(score.wrapping_sub(std::mem::replace(&mut self.paid, score)));
        batch.done.push(table.is_over().into());
        if table.is_over() {
            batch.final_scores.push(score);
            batch.final_stack_sums.push(table.stack_sum() as u8);
            self.viewers(setup)
                .for_each(|seat| self.encoder.push(&self.state.view(seat), &mut batch.final_observations));
            self.progress.finished = Some(self.progress.game.clone());
            self.dealing = Some(0);
        }
    }

    #[inline]
    pub fn show(&self, setup: &Setup, batch: &mut Batch) {
        let (table, game) = (self.state.table(), &self.progress.game);
        batch.to_move.push(table.to_move() as u8);
        batch.skipped_games += self.progress.skipped;
        batch.partners.extend(game.drawn.map(|(_, partner)| partner));
        batch.teacher_actions.extend(self.taught.map(|it| hle::action_number(&setup.rules, table.to_move(), it) as u8));
        for seat in self.viewers(setup) {
            let (view, start) = (self.state.view(seat), batch.legal_actions.len());
            self.encoder.push(&view, &mut batch.observations);
            batch.legal_actions.resize(start + setup.mask_bytes(), 0);
            hle::write_legal_actions(&view, &mut batch.legal_actions[start..]);
            if setup.every_turn {
                let unshown = usize::from(self.progress.shown[seat]) + 1..table.turn();
                batch.earlier_counts.push(unshown.len() as u8);
                hle::write_turns(self.state.at_deal(), game.actions(), seat, unshown, &mut batch.earlier_observations);
            }
        }
        if setup.true_state {
            batch.true_states.extend(true_state(&self.state));
        }
    }
}

/// Each hand from the mover's on, and then the deck, all padded to their sizes at the deal.
pub fn true_state(state: &State) -> impl Iterator<Item = u8> {
    let (table, rules) = (state.table(), state.table().rules());
    let size = rules.variant.deck().len();
    let hands = (0..table.players()).map(|steps| table.hand(table.seat_after(table.to_move(), steps)));
    let held = hands.flat_map(|hand| (0..rules.hand_size.into()).map(|index: usize| hand.get(index).copied()));
    let ids = held.chain((table.drawn()..size).map(|id| Some(id as CardId))).chain(std::iter::repeat(None)).take(size);
    ids.map(|id| id.and_then(|id| state.card(id)).map_or(u8::MAX, |card| Card::index(card) as u8))
}
