//! Many games in step, for reinforcement learning: HLE's action numbers in, packed vectors out.

use rayon::prelude::*;

use super::ArenaError;
use crate::agent::AgentSpec;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::formats::hle::{self, Encoder};
use crate::game::{Move, Rules, Seed, State, seat_name};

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
}

impl Lane {
    /// Deals until a game reaches a turn of the caller's.
    fn deal(&mut self, setup: &Setup, seed: &Seed) -> Result<(), ArenaError> {
        for _ in 0..MOST_SKIPS {
            let deal = seed.deal(setup.rules, self.next_deal)?;
            self.next_deal = self.next_deal.wrapping_add(setup.games as u64);
            self.state = self.seats.start(&deal);
            (self.encoder, self.paid) = (Encoder::new(self.state.table()), 0);
            self.let_partners_move()?;
            if !self.state.table().is_over() {
                return Ok(());
            }
            self.skipped += 1;
        }
        Err(ArenaError(format!("the partners ended {MOST_SKIPS} games before your first turn; take an earlier seat")))
    }

    /// Makes the caller's move, and lets the partners answer.
    #[inline]
    fn make(&mut self, action: Move) -> Result<(), ArenaError> {
        let event = self.seats.make(&mut self.state, action)?;
        self.encoder.observe(&event, self.state.table());
        self.let_partners_move()
    }

    #[inline]
    fn let_partners_move(&mut self) -> Result<(), ArenaError> {
        Ok(self.seats.play(&mut self.state, |event, state| self.encoder.observe(event, state.table()))?)
    }
}

/// Games that start again by themselves. Game `i` of `n` plays the deals `i`, `i + n`, `i + 2n`…
pub struct Environment {
    setup: Setup,
    seed: Seed,
    lanes: Vec<Lane>,
}

/// One legal move for each game, as the games stood when it was checked.
pub struct Moves(Vec<Move>);

impl Environment {
    /// Deals the first games.
    pub fn new(setup: Setup, seed: Seed) -> Result<Environment, ArenaError> {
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
            Ok(Lane { state, encoder: Encoder::new(state.table()), seats, next_deal: 0, paid: 0, skipped: 0 })
        };
        let lanes = (0..setup.games).map(lane).collect::<Result<_, ArenaError>>()?;
        let mut environment = Environment { setup, seed: seed.clone(), lanes };
        environment.reset(Some(seed))?;
        Ok(environment)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Drops the games in progress. With a seed, starts at its first deals; without, at the next ones.
    pub fn reset(&mut self, seed: Option<Seed>) -> Result<(), ArenaError> {
        if let Some(seed) = seed {
            self.seed = seed;
            (0..).zip(&mut self.lanes).for_each(|(index, lane)| (lane.next_deal, lane.skipped) = (index, 0));
        }
        let Environment { setup, seed, lanes } = self;
        for_each(setup, lanes, |_, lane| lane.deal(setup, seed))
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
    pub fn step(&mut self, Moves(moves): Moves) -> Result<Batch, ArenaError> {
        let Environment { setup, seed, lanes } = self;
        for_each(setup, lanes, |game, lane| lane.make(moves[game]))?;
        let mut batch = Batch::default();
        for lane in lanes.iter_mut() {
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
            }
        }
        for_each(setup, lanes, |game, lane| if batch.done[game] != 0 { lane.deal(setup, seed) } else { Ok(()) })?;
        Ok(self.with_views(batch))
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

/// Only partners think long enough to pay for other threads.
fn for_each(
    setup: &Setup,
    lanes: &mut [Lane],
    work: impl Fn(usize, &mut Lane) -> Result<(), ArenaError> + Sync,
) -> Result<(), ArenaError> {
    if setup.has_partners() {
        lanes.par_iter_mut().enumerate().try_for_each(|(game, lane)| work(game, lane))
    } else {
        lanes.iter_mut().enumerate().try_for_each(|(game, lane)| work(game, lane))
    }
}

#[inline]
fn new_row(rows: &mut Vec<u8>, bytes: usize) -> &mut [u8] {
    let start = rows.len();
    rows.resize(start + bytes, 0);
    &mut rows[start..]
}
