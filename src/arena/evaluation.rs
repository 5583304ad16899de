use std::ops::Range;

use rayon::prelude::*;

use super::{ArenaError, GameResult, Players, Tally};
use crate::agent::AgentSpec;
use crate::game::{Game, Rules, Seed};

/// Told, from any thread, how many more games have finished.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Built-in agents on numbered deals. Games run on the current rayon pool, whose size changes no result.
#[derive(Clone, Debug)]
pub struct Evaluation {
    pub rules: Rules,
    /// They fill the seats in turn, repeating.
    pub agents: Vec<AgentSpec>,
    pub seed: Seed,
}

impl Evaluation {
    /// Plays `deals` and sums them up.
    pub fn run(&self, deals: Range<u64>, progress: Progress) -> Result<Tally, ArenaError> {
        self.fold(deals, progress, |tally: &mut Tally, _, result| tally.add(&result), Tally::merged)
    }

    /// Plays `deals` and gives each result, in order.
    pub fn results(&self, deals: Range<u64>, progress: Progress) -> Result<Vec<GameResult>, ArenaError> {
        let join = |mut first: Vec<GameResult>, second| {
            first.extend(second);
            first
        };
        self.fold(deals, progress, |results: &mut Vec<GameResult>, _, result| results.push(result), join)
    }

    /// Plays one deal and keeps its moves.
    pub fn record(&self, deal: u64) -> Result<Game, ArenaError> {
        self.players()?.record(&self.seed.deal(self.rules, deal)?)
    }

    /// Plays `deals` in runs. `add` takes each deal's number and result; `merge` joins runs, the earlier first.
    pub fn fold<T: Default + Send>(
        &self,
        deals: Range<u64>,
        progress: Progress,
        add: impl Fn(&mut T, u64, GameResult) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Result<T, ArenaError> {
        self.players()?;
        // Long runs make the progress calls cheap; many runs keep every thread busy to the end.
        let games = deals.end.saturating_sub(deals.start);
        let run_length = (games / 2048).clamp(1, 1024);
        let play_run = |players: &mut Result<Players, ArenaError>, run: u64| {
            let players = players.as_mut().map_err(|error| error.clone())?;
            let first = deals.start + run * run_length;
            let last = deals.end.min(first.saturating_add(run_length));
            let mut sum = T::default();
            for number in first..last {
                let end = players.play(&self.seed.deal(self.rules, number)?, |_| {})?;
                add(&mut sum, number, GameResult::of(end.table()));
            }
            progress(last - first);
            Ok(sum)
        };
        let runs = (0..games.div_ceil(run_length)).into_par_iter();
        runs.map_init(|| self.players(), play_run).try_reduce(T::default, |first, second| Ok(merge(first, second)))
    }

    fn players(&self) -> Result<Players, ArenaError> {
        self.rules.validate()?;
        Players::new(&self.agents, self.rules.players.into())
    }
}
