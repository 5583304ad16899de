//! Many games in step, for reinforcement learning: HLE's action numbers in, packed vectors out.

mod lane;
mod parts;
mod rows;
mod setup;
mod world;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::ThreadPool;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use parts::{GAMES_A_THREAD, Vectors};
pub use setup::{EnvPartner, Setup};
pub use world::{HandSource, World, deck_of, true_state};

use super::ArenaError;
use crate::formats::hanab_live;
use crate::formats::hle::{self, Colouring};
use crate::game::{Move, Seed, State, seat_name};
use crate::language::{Detail, view_text};
use lane::{Desk, Lane, LaneContext, LaneProgress};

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

/// A byte for each game in each field, as the protocol's `StepRequest` has them. The last two may be empty.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct StepActions {
    pub actions: Vec<u8>,
    pub greedy: Vec<u8>,
    pub held: Vec<u8>,
}

/// The games in which one of the caller's policies has to move as a partner.
#[derive(Default)]
pub struct PolicyTurns {
    pub games: Vec<u32>,
    /// Whether the seat has not moved in this game before.
    pub is_first: Vec<bool>,
    /// The movers' rows, masks and seats. Its `partners` are the policies' numbers.
    pub batch: Batch,
}

/// One game, as the protocol's `InspectEnvResponse` describes it.
pub struct Inspection {
    pub text: String,
    /// Empty for a game from a position.
    pub file_text: String,
}

#[derive(Serialize, Deserialize)]
struct SavedEnvironment {
    seed: String,
    lanes: Vec<LaneProgress>,
}

/// Games that start again by themselves. Game `i` of `n` plays the deals `i`, `i + n`, `i + 2n`…
///
/// A new environment, a reset and a step all leave their work to [`Environment::finish`].
pub struct Environment {
    context: LaneContext,
    lanes: Vec<Lane>,
    desks: Vec<Desk>,
    /// Whether every game waits for the caller.
    is_ready: bool,
}

impl Environment {
    pub fn undealt(setup: Setup, seed: Seed) -> Result<Environment, ArenaError> {
        setup.check()?;
        let state = State::from_deal(&seed.deal(setup.rules, 0)?);
        let (lanes, desks) = (0..setup.games).map(|_| (Lane::new(state), Desk::default())).unzip();
        let (suits, row_bytes) = (Colouring::alike_suits(setup.rules.variant), setup.observation_bits().div_ceil(8));
        let context = LaneContext { setup, seed: seed.clone(), stop: None, openings: Vec::new(), suits, row_bytes };
        let mut environment = Environment { context, lanes, desks, is_ready: false };
        environment.begin_reset(Some(seed), Vec::new());
        Ok(environment)
    }

    pub fn setup(&self) -> &Setup {
        &self.context.setup
    }

    fn check_ready(&self) -> Result<(), ArenaError> {
        let unfinished = || ArenaError("the last step or reset failed half way; reset the environment".to_owned());
        self.is_ready.then_some(()).ok_or_else(unfinished)
    }

    /// All that [`Environment::restored`] needs besides the setup.
    pub fn saved(&self) -> Result<Vec<u8>, ArenaError> {
        self.check_ready()?;
        let lanes = self.lanes.iter().map(Lane::saved).collect();
        let saved = SavedEnvironment { seed: self.context.seed.text().to_owned(), lanes };
        Ok(serde_json::to_vec(&saved).expect("JSON has these types"))
    }

    pub fn restored(setup: Setup, saved: &[u8]) -> Result<Environment, ArenaError> {
        let saved =
            serde_json::from_slice(saved).ok().filter(|saved: &SavedEnvironment| saved.lanes.len() == setup.games);
        let SavedEnvironment { seed, lanes } =
            saved.ok_or_else(|| ArenaError("the saved games are damaged".to_owned()))?;
        let mut environment = Environment::undealt(setup, Seed::new(seed))?;
        for (lane, saved) in environment.lanes.iter_mut().zip(lanes) {
            lane.restore(saved, &environment.context)?;
        }
        Ok(environment)
    }

    /// Drops the games in progress. With a seed, starts at its first deals; without, at the next ones.
    ///
    /// `openings` have passed [`Setup::check_openings`], and take the places of those deals in turn.
    pub fn begin_reset(&mut self, seed: Option<Seed>, openings: Vec<World>) {
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            if seed.is_some() {
                (lane.progress.next_deal, lane.progress.skipped) = (index as u64, 0);
            }
            (lane.dealing, lane.opening) = (Some(0), index.checked_rem(openings.len()));
        }
        self.context.seed = seed.unwrap_or_else(|| self.context.seed.clone());
        self.desks.fill(Desk::default());
        (self.context.openings, self.is_ready) = (openings, false);
    }

    /// Takes an action for each game that is not held. If one is illegal, the message names it, and nothing changes.
    pub fn begin_step(&mut self, StepActions { actions, greedy, held }: &StepActions) -> Result<(), ArenaError> {
        self.check_ready()?;
        let games = self.lanes.len();
        for (what, given) in [("actions", actions), ("greedy actions", greedy), ("flags in `held`", held)] {
            if given.len() != games && (what == "actions" || !given.is_empty()) {
                let count = given.len();
                return Err(ArenaError(format!("there are {count} {what} for {games} games; give one byte for each")));
            }
        }
        if !greedy.is_empty() && !self.setup().greedy_input {
            return Err(ArenaError("greedy actions are of use only in an environment with `greedy_input`".to_owned()));
        }
        let moves = |game: usize| held.get(game).is_none_or(|&held| held == 0);
        for (what, numbers) in [("", actions), ("the greedy ", greedy)] {
            let mut numbers = numbers.iter().enumerate().filter(|&(game, _)| moves(game));
            numbers.try_for_each(|(game, &number)| self.check(game, what, number))?;
        }
        for (game, (desk, &action)) in self.desks.iter_mut().zip(actions).enumerate() {
            desk.answer = moves(game).then(|| [action, *greedy.get(game).unwrap_or(&action)]);
            (desk.is_unpaid, desk.reward, desk.ending) = (moves(game), 0, None);
        }
        self.is_ready = false;
        Ok(())
    }

    /// `what` comes before the word "action" in the message.
    #[inline]
    fn check(&self, game: usize, what: &str, number: u8) -> Result<(), ArenaError> {
        if self.desks[game].legal.checked_shr(number.into()).is_some_and(|bits| bits & 1 != 0) {
            return Ok(());
        }
        let lane = &self.lanes[game];
        let checked = checked(&lane.state, what, number.into(), lane.meant(number));
        checked.map(drop).map_err(|cause| ArenaError(format!("game {game}: {cause}")))
    }

    /// Plays until every game waits for the caller. `None` if it was stopped first, or if there are
    /// [`Environment::policy_turns`]; it then has to be called again.
    pub fn finish(&mut self) -> Result<Option<Batch>, ArenaError> {
        self.finish_into(Vectors::Unwanted, None)
    }

    /// As [`Environment::finish`], on the threads of `pool`. `vectors` has room for exactly every row.
    pub fn finish_into(&mut self, vectors: Vectors, pool: Option<&ThreadPool>) -> Result<Option<Batch>, ArenaError> {
        // Where no partner can hold a game up, it is shown while it is still in the cache.
        let is_advanced = self.setup().has_partners() || self.setup().teacher.is_some();
        if is_advanced && !self.advance(pool)? {
            return Ok(None);
        }
        let Environment { context, lanes, desks, .. } = self;
        let mut rows = vec![0; lanes.len() * context.setup.rows() * context.row_bytes];
        self.is_ready = parts::run((lanes, desks), context, is_advanced, (&mut rows, vectors), pool)?;
        Ok(self.is_ready.then(|| self.batch(rows)))
    }

    fn advance(&mut self, pool: Option<&ThreadPool>) -> Result<bool, ArenaError> {
        let Environment { context, lanes, desks, .. } = self;
        let advance = |(lane, desk): (&mut Lane, &mut Desk)| lane.advance(desk, context);
        if !context.setup.has_agents() {
            return lanes.iter_mut().zip(desks).try_fold(true, |all, place| Ok(advance(place)? && all));
        }
        let work = || lanes.par_iter_mut().zip(desks).map(advance).try_reduce(|| true, |one, other| Ok(one && other));
        match pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    fn batch(&self, observations: Vec<u8>) -> Batch {
        let (setup, desks) = (self.setup(), &self.desks);
        let each = |field: fn(&Desk) -> u8| desks.iter().map(field).collect();
        let mut batch = Batch {
            observations,
            legal_actions: vec![0; desks.len() * setup.rows() * setup.mask_bytes()],
            to_move: each(|desk| desk.to_move),
            rewards: each(|desk| desk.reward),
            done: each(|desk| desk.ending.is_some().into()),
            skipped_games: desks.iter().map(|desk| desk.skipped).sum(),
            ..Batch::default()
        };
        let width = setup.mask_bytes();
        for (desk, masks) in desks.iter().zip(batch.legal_actions.chunks_exact_mut(setup.rows() * width)) {
            hle::write_set(desk.legal, &mut masks[usize::from(desk.row) * width..][..width]);
        }
        for (lane, [score, stack_sum]) in self.lanes.iter().zip(desks).filter_map(|(it, desk)| Some((it, desk.ending?)))
        {
            batch.final_observations.extend_from_slice(&lane.last_rows);
            batch.final_scores.push(score);
            batch.final_stack_sums.push(stack_sum);
        }
        if setup.has_extras() {
            self.lanes.iter().for_each(|lane| lane.show_extras(&self.context, &mut batch));
        }
        batch
    }

    fn awaiting(&self) -> impl Iterator<Item = (usize, u8)> {
        self.desks.iter().enumerate().filter_map(|(game, desk)| Some((game, desk.awaited?)))
    }

    /// With `every_turn`, the batch also has what each mover saw since it last moved.
    pub fn policy_turns(&self, every_turn: bool) -> PolicyTurns {
        let (mut turns, width) = (PolicyTurns::default(), self.setup().mask_bytes());
        for (game, policy) in self.awaiting() {
            let (lane, desk, batch) = (&self.lanes[game], &self.desks[game], &mut turns.batch);
            turns.games.push(game as u32);
            turns.is_first.push(lane.progress.shown[usize::from(desk.to_move)] == 0);
            batch.partners.push(policy);
            batch.to_move.push(desk.to_move);
            lane.push_movers_row(&self.context, &mut batch.observations);
            let start = batch.legal_actions.len();
            batch.legal_actions.resize(start + width, 0);
            hle::write_set(desk.legal, &mut batch.legal_actions[start..]);
            if every_turn {
                lane.show_earlier(desk.to_move.into(), &self.context, batch);
            }
        }
        turns
    }

    /// Takes an action for each of the [`Environment::policy_turns`].
    pub fn answer_policy_turns(&mut self, actions: &[u8]) -> Result<(), ArenaError> {
        let answers = Vec::from_iter(self.awaiting().map(|(game, _)| game).zip(actions.iter().copied()));
        answers.iter().try_for_each(|&(game, action)| self.check(game, "the partner's ", action))?;
        answers.into_iter().for_each(|(game, action)| self.desks[game].answer = Some([action; 2]));
        Ok(())
    }

    fn lane(&self, place: usize) -> Result<&Lane, ArenaError> {
        let missing = || ArenaError(format!("there is no game {place}; they are 0 to {}", self.lanes.len() - 1));
        self.lanes.get(place).ok_or_else(missing)
    }

    /// The game in play at `place`.
    pub fn world(&self, place: usize) -> Result<World, ArenaError> {
        self.check_ready()?;
        Ok(self.lane(place)?.world())
    }

    /// The game in play at `place`, or the last that has `finished` there.
    pub fn inspect(&self, place: usize, finished: bool) -> Result<Inspection, ArenaError> {
        let progress = &self.lane(place)?.progress;
        let game = if finished { progress.finished.as_ref() } else { Some(&progress.game) };
        let unfinished =
            || ArenaError(format!("no game has ended in place {place}; for the one in play, pass `finished` as false"));
        let game = game.ok_or_else(unfinished)?;
        let record = game.world(self.setup())?.record();
        let file = game.past.starts_at_deal().then(|| hanab_live::write(&record, &game.names(self.setup())));
        let file = file.transpose().map_err(|cause| ArenaError(cause.to_string()))?;
        let text = view_text(&record, record.table().to_move(), Detail { history: true, ..Detail::default() });
        Ok(Inspection { text, file_text: file.map(|file| file.to_string()).unwrap_or_default() })
    }

    /// Makes work stop once `flag` is set. It goes on exactly where it was, under the next flag.
    pub fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.context.stop = Some(flag.clone());
        self.lanes.iter_mut().for_each(|lane| lane.cancel_on(flag));
    }
}

/// The move that the seat to move means by an action's `number`, or why it has none.
#[inline]
pub fn legal_move(state: &State, number: usize) -> Result<Move, String> {
    checked(state, "", number, hle::action(state.table().rules(), state.table().to_move(), number))
}

#[inline]
fn checked(state: &State, what: &str, number: usize, meant: Option<Move>) -> Result<Move, String> {
    let (rules, seat) = (state.table().rules(), state.table().to_move());
    let action =
        meant.ok_or_else(|| format!("there is no action {number}; they are 0 to {}", hle::action_count(rules) - 1))?;
    state.check(action).map(|()| action).map_err(|illegal| {
        format!("{what}action {number} ({}: {}) is illegal: {illegal}", seat_name(seat), action.text(rules.variant))
    })
}
