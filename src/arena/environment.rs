//! Many games in step, for reinforcement learning: HLE's action numbers in, packed vectors out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::ArenaError;
use crate::agent::AgentSpec;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::formats::hle::{self, Encoder};
use crate::game::{Event, Move, Rules, Seed, State, seat_name};

/// Partners that end so many games in a row before the caller's first turn will never let it move.
const MOST_SKIPS: u64 = 1000;

/// What an environment plays.
#[derive(Clone, Debug)]
pub struct Setup {
    pub rules: Rules,
    /// By seat: a built-in partner, or `None` for a seat of the caller's.
    pub partners: Vec<Option<AgentSpec>>,
    pub games: usize,
    /// Whether each of the caller's seats gets a row, and not only the mover.
    pub all_seats: bool,
}

impl Setup {
    /// The caller's seats, in order.
    pub fn own_seats(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.partners.len()).filter(|&seat| self.partners[seat].is_none())
    }

    /// The most bytes that a [`Batch`] holds for one game.
    pub fn bytes_per_game(&self) -> usize {
        let rows = if self.all_seats { self.own_seats().count() } else { 1 };
        rows * (2 * self.observation_bytes() + self.mask_bytes()) + 5
    }

    fn observation_bytes(&self) -> usize {
        hle::observation_bits(&self.rules).div_ceil(8)
    }

    fn mask_bytes(&self) -> usize {
        hle::action_count(&self.rules).div_ceil(8)
    }

    pub fn has_partners(&self) -> bool {
        self.partners.iter().any(Option::is_some)
    }

    /// The seats whose views make a game's rows. Once it is over, the mover is the caller's seat that would be next.
    fn viewers(&self, state: &State) -> impl Iterator<Item = usize> {
        let (table, rows) = (state.table(), if self.all_seats { usize::MAX } else { 1 });
        let first = if self.all_seats { 0 } else { table.to_move() };
        let seats = (0..table.players()).map(move |steps| table.seat_after(first, steps));
        seats.filter(|&seat| self.partners[seat].is_none()).take(rows)
    }
}

/// Every game after a step. The fields are those of the protocol's `EnvBatch`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub observations: Vec<u8>,
    pub legal_actions: Vec<u8>,
    pub to_move: Vec<u8>,
    /// Signed bytes.
    pub rewards: Vec<u8>,
    pub done: Vec<u8>,
    pub final_observations: Vec<u8>,
    pub final_scores: Vec<u8>,
    pub final_stack_sums: Vec<u8>,
    pub skipped_games: u64,
}

/// One game after another.
struct Lane {
    state: State,
    encoder: Encoder,
    seats: Seats,
    next_deal: u64,
    /// The part of the score that was paid as rewards.
    paid: u8,
    skipped: u64,
    /// The caller's move, until it is made.
    action: Option<Move>,
    /// Until a new game has reached a turn of the caller's: the games dealt for that so far.
    dealing: Option<u64>,
}

/// Once it is set, partners stop, and what is left waits for the next call.
type StopFlag = Option<Arc<AtomicBool>>;

fn is_set(stop: &StopFlag) -> bool {
    stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// Seats whose agents make no move once a flag is set, since a search that it cut short chose at random.
struct Stoppable<'a>(&'a mut Seats, &'a StopFlag);

impl Lineup for Stoppable<'_> {
    #[inline]
    fn choose(&mut self, state: &State) -> Option<Move> {
        if is_set(self.1) { None } else { self.0.choose(state).filter(|_| !is_set(self.1)) }
    }

    #[inline]
    fn observe(&mut self, event: &Event, state: &State) {
        self.0.observe(event, state);
    }
}

impl Lane {
    /// Makes the caller's move and lets the partners answer, or deals until a game reaches a turn of the caller's.
    #[inline]
    fn play_on(&mut self, setup: &Setup, seed: &Seed, stop: &StopFlag) -> Result<(), ArenaError> {
        if let Some(action) = self.action.take_if(|_| !is_set(stop)) {
            let event = self.seats.make(&mut self.state, action)?;
            self.encoder.observe(&event, self.state.table());
        }
        while !is_set(stop) {
            if let Some(dealt) = self.dealing.filter(|&dealt| dealt == 0 || self.state.table().is_over()) {
                self.deal(setup, seed, dealt)?;
            }
            let mut partners = Stoppable(&mut self.seats, stop);
            partners.play(&mut self.state, |event, state| self.encoder.observe(event, state.table()))?;
            if !is_set(stop) && (self.dealing.is_none() || !self.state.table().is_over()) {
                self.dealing = None;
                break;
            }
        }
        Ok(())
    }

    fn deal(&mut self, setup: &Setup, seed: &Seed, dealt: u64) -> Result<(), ArenaError> {
        self.skipped += u64::from(dealt > 0);
        if dealt == MOST_SKIPS {
            self.dealing = None;
            let message = format!("the partners ended {MOST_SKIPS} games before your first turn; take an earlier seat");
            return Err(ArenaError(message));
        }
        let deal = seed.deal(setup.rules, self.next_deal)?;
        self.next_deal = self.next_deal.wrapping_add(setup.games as u64);
        self.state = self.seats.start(&deal);
        (self.encoder, self.paid, self.dealing) = (Encoder::new(self.state.table()), 0, Some(dealt + 1));
        Ok(())
    }
}

/// Games that start again by themselves. Game `i` of `n` plays the deals `i`, `i + n`, `i + 2n`…
pub struct Environment {
    setup: Setup,
    seed: Seed,
    lanes: Vec<Lane>,
    stop: StopFlag,
    /// The rewards and the ends of a step whose new games are not all dealt yet.
    scored: Option<Batch>,
}

/// One legal move for each game, as the games stood when it was checked.
pub struct Moves(Vec<Move>);

impl Environment {
    /// An environment that needs [`Environment::play_on`] first.
    pub fn undealt(setup: Setup, seed: Seed) -> Result<Environment, ArenaError> {
        let (seats, players) = (setup.partners.len(), usize::from(setup.rules.players));
        if seats != players {
            return Err(ArenaError(format!("`seats` lists {seats} seats, but the game has {players} players")));
        }
        if setup.own_seats().next().is_none() {
            return Err(ArenaError("agents fill every seat; leave at least one empty, for your policy".to_owned()));
        }
        let state = State::from_deal(&seed.deal(setup.rules, 0)?);
        let lane = |_| {
            let occupant = |spec: &Option<AgentSpec>| spec.as_ref().map_or(Ok(Occupant::Caller), Occupant::fair);
            let seats = setup.partners.iter().map(occupant).collect::<Result<_, _>>()?;
            let encoder = Encoder::new(state.table());
            Ok(Lane { state, encoder, seats, next_deal: 0, paid: 0, skipped: 0, action: None, dealing: None })
        };
        let lanes = (0..setup.games).map(lane).collect::<Result<_, ArenaError>>()?;
        let mut environment = Environment { setup, seed: seed.clone(), lanes, stop: None, scored: None };
        environment.begin_reset(Some(seed));
        Ok(environment)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Drops the games in progress. With a seed, starts at its first deals; without, at the next ones.
    pub fn reset(&mut self, seed: Option<Seed>) -> Result<(), ArenaError> {
        self.begin_reset(seed);
        self.play_on().map(drop)
    }

    /// As [`Environment::reset`], with the work left to [`Environment::play_on`].
    pub fn begin_reset(&mut self, seed: Option<Seed>) {
        if let Some(seed) = seed {
            self.seed = seed;
            (0..).zip(&mut self.lanes).for_each(|(index, lane)| (lane.next_deal, lane.skipped) = (index, 0));
        }
        self.lanes.iter_mut().for_each(|lane| (lane.action, lane.dealing) = (None, Some(0)));
        self.scored = None;
    }

    /// Makes work stop once `flag` is set. It goes on exactly where it was, under the next flag.
    pub fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.stop = Some(flag.clone());
        self.lanes.iter_mut().for_each(|lane| lane.seats.cancel_on(flag));
    }

    /// Plays until every game is over or waits for the caller. Returns false if it was stopped first.
    pub fn play_on(&mut self) -> Result<bool, ArenaError> {
        let Environment { setup, seed, lanes, stop, .. } = self;
        let play_on = |lane: &mut Lane| lane.play_on(setup, seed, stop);
        // Only partners think long enough to pay for other threads.
        if setup.has_partners() {
            lanes.par_iter_mut().try_for_each(play_on)?;
        } else {
            lanes.iter_mut().try_for_each(play_on)?;
        }
        Ok(!is_set(stop))
    }

    /// The games as they stand, with no rewards.
    pub fn observe(&self) -> Batch {
        let zeros = vec![0; self.lanes.len()];
        self.with_views(Batch { rewards: zeros.clone(), done: zeros, ..Batch::default() })
    }

    /// Checks an action number for each game. The message names the first bad one.
    pub fn check(&self, actions: &[u8]) -> Result<Moves, String> {
        let (rules, games) = (&self.setup.rules, self.lanes.len());
        if actions.len() != games {
            return Err(format!("there are {} actions for {games} games; give one byte for each", actions.len()));
        }
        let check = |(game, (lane, &number)): (usize, (&Lane, &u8))| {
            let seat = lane.state.table().to_move();
            let action = hle::action(rules, seat, number.into()).ok_or_else(|| {
                format!("game {game}: there is no action {number}; they are 0 to {}", hle::action_count(rules) - 1)
            })?;
            lane.state.check(action).map(|()| action).map_err(|illegal| {
                let (seat, text) = (seat_name(seat), action.text(rules.variant));
                format!("game {game}: action {number} ({seat}: {text}) is illegal: {illegal}")
            })
        };
        self.lanes.iter().zip(actions).enumerate().map(check).collect::<Result<_, _>>().map(Moves)
    }

    /// Makes the moves, lets the partners answer, and deals again where a game ends.
    pub fn step(&mut self, moves: Moves) -> Result<Batch, ArenaError> {
        self.begin_step(moves);
        self.finish_step()?.ok_or_else(|| ArenaError("the step was stopped".to_owned()))
    }

    /// As [`Environment::step`], with the work left to [`Environment::finish_step`].
    pub fn begin_step(&mut self, Moves(moves): Moves) {
        self.lanes.iter_mut().zip(moves).for_each(|(lane, action)| lane.action = Some(action));
    }

    /// `None` if it was stopped, and has to be called again.
    pub fn finish_step(&mut self) -> Result<Option<Batch>, ArenaError> {
        if self.scored.is_none() && self.play_on()? {
            self.scored = Some(self.score());
        }
        let must_deal = self.lanes.iter().any(|lane| lane.dealing.is_some());
        if self.scored.is_none() || must_deal && !self.play_on()? {
            return Ok(None);
        }
        Ok(self.scored.take().map(|batch| self.with_views(batch)))
    }

    /// Pays the rewards, and marks the games that are over to be dealt again.
    fn score(&mut self) -> Batch {
        let (setup, mut batch) = (&self.setup, Batch::default());
        for lane in &mut self.lanes {
            let (table, score) = (lane.state.table(), lane.state.table().score() as u8);
            batch.rewards.push(score.wrapping_sub(std::mem::replace(&mut lane.paid, score)));
            batch.done.push(table.is_over().into());
            if table.is_over() {
                batch.final_scores.push(score);
                batch.final_stack_sums.push(table.stack_sum() as u8);
                for seat in setup.viewers(&lane.state) {
                    let row = new_row(&mut batch.final_observations, setup.observation_bytes());
                    lane.encoder.write(&lane.state.view(seat), row);
                }
                lane.dealing = Some(0);
            }
        }
        batch
    }

    fn with_views(&self, mut batch: Batch) -> Batch {
        let (observation_bytes, mask_bytes) = (self.setup.observation_bytes(), self.setup.mask_bytes());
        batch.observations.reserve(self.lanes.len() * observation_bytes);
        for lane in &self.lanes {
            batch.to_move.push(lane.state.table().to_move() as u8);
            batch.skipped_games += lane.skipped;
            for seat in self.setup.viewers(&lane.state) {
                let view = lane.state.view(seat);
                lane.encoder.write(&view, new_row(&mut batch.observations, observation_bytes));
                hle::write_legal_actions(&view, new_row(&mut batch.legal_actions, mask_bytes));
            }
        }
        batch
    }
}

#[inline]
fn new_row(rows: &mut Vec<u8>, bytes: usize) -> &mut [u8] {
    let start = rows.len();
    rows.resize(start + bytes, 0);
    &mut rows[start..]
}
