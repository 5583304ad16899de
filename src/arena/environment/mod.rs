//! Many games in step, for reinforcement learning: HLE's action numbers in, packed vectors out.

mod lane;
mod setup;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use lane::true_state;
pub use setup::{Opening, Setup};

use super::ArenaError;
use crate::formats::{hanab_live, hle};
use crate::game::{Move, Seed, State, seat_name};
use crate::language::{Detail, view_text};
use lane::{Lane, LaneProgress, StopFlag, is_set};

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
    pub earlier_observations: Vec<u8>,
    pub earlier_counts: Vec<u8>,
    /// Signed bytes.
    pub true_states: Vec<u8>,
    pub teacher_actions: Vec<u8>,
    pub partners: Vec<u8>,
}

/// One game, as the protocol's `InspectEnvResponse` describes it.
pub struct Inspection {
    pub text: String,
    pub file_text: String,
}

#[derive(Serialize, Deserialize)]
struct SavedEnvironment {
    seed: String,
    lanes: Vec<LaneProgress>,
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
        setup.check()?;
        let state = State::from_deal(&seed.deal(setup.rules, 0)?);
        let lanes = (0..setup.games).map(|_| Lane::new(state)).collect();
        let mut environment = Environment { setup, seed: seed.clone(), lanes, stop: None, scored: None };
        environment.begin_reset(Some(seed), None);
        Ok(environment)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// All that [`Environment::restored`] needs besides the setup. Only between steps.
    pub fn saved(&self) -> Vec<u8> {
        let lanes = self.lanes.iter().map(|lane| lane.progress.clone()).collect();
        serde_json::to_vec(&SavedEnvironment { seed: self.seed.text().to_owned(), lanes })
            .expect("JSON has these types")
    }

    /// An environment that needs [`Environment::play_on`] first.
    pub fn restored(setup: Setup, saved: &[u8]) -> Result<Environment, ArenaError> {
        let saved =
            serde_json::from_slice(saved).ok().filter(|saved: &SavedEnvironment| saved.lanes.len() == setup.games);
        let SavedEnvironment { seed, lanes } =
            saved.ok_or_else(|| ArenaError("the saved games are damaged".to_owned()))?;
        let mut environment = Environment::undealt(setup, Seed::new(seed))?;
        for (lane, saved) in environment.lanes.iter_mut().zip(lanes) {
            lane.restore(saved, &environment.setup, &environment.seed)?;
        }
        Ok(environment)
    }

    /// Drops the games in progress. With a seed, starts at its first deals; without, at the next ones.
    pub fn reset(&mut self, seed: Option<Seed>, opening: Option<Opening>) -> Result<(), ArenaError> {
        self.begin_reset(seed, opening);
        self.play_on().map(drop)
    }

    /// As [`Environment::reset`], with the work left to [`Environment::play_on`].
    pub fn begin_reset(&mut self, seed: Option<Seed>, opening: Option<Opening>) {
        if let Some(seed) = seed {
            self.seed = seed;
            (0..)
                .zip(&mut self.lanes)
                .for_each(|(index, lane)| (lane.progress.next_deal, lane.progress.skipped) = (index, 0));
        }
        let opening = opening.map(Arc::new);
        self.lanes
            .iter_mut()
            .for_each(|lane| (lane.action, lane.dealing, lane.opening) = (None, Some(0), opening.clone()));
        self.scored = None;
    }

    /// The game in play at `place`, or the last that has `finished` there.
    pub fn inspect(&self, place: usize, finished: bool) -> Result<Inspection, ArenaError> {
        let missing = || ArenaError(format!("there is no game {place}; they are 0 to {}", self.lanes.len() - 1));
        let progress = &self.lanes.get(place).ok_or_else(missing)?.progress;
        let game = if finished { progress.finished.as_ref() } else { Some(&progress.game) };
        let unfinished =
            || ArenaError(format!("no game has ended in place {place}; for the one in play, pass `finished` as false"));
        let (game, names) = game.ok_or_else(unfinished)?.record(&self.setup)?;
        let file = hanab_live::write(&game, &names).map_err(|cause| ArenaError(cause.to_string()))?;
        let text = view_text(&game, game.table().to_move(), Detail { history: true, ..Detail::default() });
        Ok(Inspection { text, file_text: file.to_string() })
    }

    /// Makes work stop once `flag` is set. It goes on exactly where it was, under the next flag.
    pub fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.stop = Some(flag.clone());
        self.lanes.iter_mut().for_each(|lane| lane.cancel_on(flag));
    }

    /// Plays until every game is over or waits for the caller. Returns false if it was stopped first.
    pub fn play_on(&mut self) -> Result<bool, ArenaError> {
        let Environment { setup, seed, lanes, stop, .. } = self;
        let play_on = |lane: &mut Lane| lane.play_on(setup, seed, stop);
        // Only agents think long enough to pay for other threads.
        if setup.has_agents() {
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
        let games = self.lanes.len();
        if actions.len() != games {
            return Err(format!("there are {} actions for {games} games; give one byte for each", actions.len()));
        }
        let check = |(game, (lane, &number)): (usize, (&Lane, &u8))| {
            legal_move(&lane.state, number.into()).map_err(|cause| format!("game {game}: {cause}"))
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
        let mut batch = Batch::default();
        self.lanes.iter_mut().for_each(|lane| lane.score(&self.setup, &mut batch));
        batch
    }

    fn with_views(&self, mut batch: Batch) -> Batch {
        batch.observations.reserve(self.lanes.len() * hle::observation_bits(&self.setup.rules).div_ceil(8));
        self.lanes.iter().for_each(|lane| lane.show(&self.setup, &mut batch));
        batch
    }
}

/// The move that the seat to move means by an action's `number`, or why it has none.
#[inline]
pub fn legal_move(state: &State, number: usize) -> Result<Move, String> {
    let (rules, seat) = (state.table().rules(), state.table().to_move());
    let action = hle::action(rules, seat, number)
        .ok_or_else(|| format!("there is no action {number}; they are 0 to {}", hle::action_count(rules) - 1))?;
    state.check(action).map(|()| action).map_err(|illegal| {
        format!("action {number} ({}: {}) is illegal: {illegal}", seat_name(seat), action.text(rules.variant))
    })
}
