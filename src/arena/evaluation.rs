use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::{AgentFactory, GameResult, Tally};
use crate::agent::lineup::{IllegalChoice, Lineup, Seats};
use crate::agent::{AgentError, AgentSpec};
use crate::game::{Game, InvalidInput, Rules, Seed};

/// Why games cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluationError {
    /// No game can be dealt under the rules.
    #[error(transparent)]
    InvalidRules(#[from] InvalidInput),
    /// There is no agent, or there are more agents than seats.
    #[error("{agents} agents are given for {players} seats; give 1 to {players}")]
    #[non_exhaustive]
    AgentCount { agents: usize, players: usize },
    /// A built-in agent cannot be made.
    #[error(transparent)]
    Agent(#[from] AgentError),
    /// An agent chose an illegal move.
    #[error(transparent)]
    IllegalChoice(#[from] IllegalChoice),
}

/// Told, from any thread, how many more games have finished.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Agents on numbered deals. Games run on the current rayon pool, whose size changes no result.
#[derive(Clone, Debug)]
pub struct Evaluation<A = AgentSpec> {
    pub rules: Rules,
    /// They fill the seats in turn, repeating.
    pub agents: Vec<A>,
    pub seed: Seed,
}

impl<A: Clone + Sync + Into<AgentFactory>> Evaluation<A> {
    /// Plays `deals` and sums them up.
    pub fn run(&self, deals: Range<u64>, progress: Progress) -> Result<Tally, EvaluationError> {
        self.fold(deals, progress, |tally: &mut Tally, _, result| tally.add(&result), Tally::merged)
    }

    /// As [`Evaluation::run`], and also gives the numbers of the `count` deals that scored least, worst first.
    pub fn run_keeping_worst(
        &self,
        deals: Range<u64>,
        count: usize,
        progress: Progress,
    ) -> Result<(Tally, Vec<u64>), EvaluationError> {
        type Sum = (Tally, BTreeSet<(u8, u8, u64)>);
        let keep = |sum: &mut Sum, game| {
            if count > 0 && sum.1.insert(game) && sum.1.len() > count {
                sum.1.pop_last();
            }
        };
        let add = |sum: &mut Sum, number, result: GameResult| {
            sum.0.add(&result);
            keep(sum, (result.score, result.stack_sum, number));
        };
        let merge = |mut first: Sum, second: Sum| {
            second.1.into_iter().for_each(|game| keep(&mut first, game));
            (first.0.merged(second.0), first.1)
        };
        let (tally, worst) = self.fold(deals, progress, add, merge)?;
        Ok((tally, worst.into_iter().map(|game| game.2).collect()))
    }

    /// Plays `deals` and gives each result, in order.
    pub fn results(&self, deals: Range<u64>, progress: Progress) -> Result<Vec<GameResult>, EvaluationError> {
        let join = |mut first: Vec<GameResult>, second| {
            first.extend(second);
            first
        };
        self.fold(deals, progress, |results: &mut Vec<GameResult>, _, result| results.push(result), join)
    }

    /// Plays one deal and keeps its moves.
    pub fn record(&self, deal: u64) -> Result<Game, EvaluationError> {
        Ok(self.seats()?.record(&self.seed.deal(self.rules, deal)?)?)
    }

    /// Plays `deals` in runs. `add` takes each deal's number and result; `merge` joins runs, the earlier first.
    pub fn fold<T: Default + Send>(
        &self,
        deals: Range<u64>,
        progress: Progress,
        add: impl Fn(&mut T, u64, GameResult) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Result<T, EvaluationError> {
        self.seats()?;
        // Long runs make the progress calls cheap; many runs keep every thread busy to the end.
        let games = deals.end.saturating_sub(deals.start);
        let run_length = (games / 2048).clamp(1, 1024);
        let play_run = |seats: &mut Result<Seats, EvaluationError>, run: u64| {
            let seats = seats.as_mut().map_err(|error| error.clone())?;
            let first = deals.start + run * run_length;
            let last = deals.end.min(first.saturating_add(run_length));
            let mut sum = T::default();
            for number in first..last {
                let mut state = seats.start(&self.seed.deal(self.rules, number)?);
                seats.play(&mut state, |_, _| {})?;
                add(&mut sum, number, GameResult::of(state.table()));
            }
            progress(last - first);
            Ok(sum)
        };
        let runs = (0..games.div_ceil(run_length)).into_par_iter();
        runs.map_init(|| self.seats(), play_run).try_reduce(T::default, |first, second| Ok(merge(first, second)))
    }

    fn seats(&self) -> Result<Seats, EvaluationError> {
        self.rules.validate()?;
        let (agents, players) = (self.agents.len(), self.rules.players.into());
        if !(1..=players).contains(&agents) {
            return Err(EvaluationError::AgentCount { agents, players });
        }
        self.agents.iter().cycle().take(players).map(|agent| Ok(agent.clone().into().occupant(&self.rules)?)).collect()
    }
}
