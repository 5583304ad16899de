//! Starting a tournament's games.

use std::{sync::Arc, time::Duration};

use tokio::{task::JoinSet, time::Instant};

use super::{context::TournamentContext, game};
use crate::{
    arena::tournament::Played,
    request::{Refusal, Result},
};

/// Built-in games are played in runs of about this long.
const RUN_TIME: Duration = Duration::from_millis(25);
/// Runs queued for each thread, which keep it busy while games are stored.
const RUNS_A_THREAD: usize = 8;
/// The same with search, where a run is one game.
const SEARCHES_A_THREAD: usize = 2;
/// More games with outside bots are opened while they end within this time. Fast bots so get large
/// batches, and slow ones few games at once, of which a restart loses little.
const SHORT_GAME: Duration = Duration::from_secs(10);

/// Starts games in order, as many at once as keep the threads and the bots busy. Dropping it ends them.
pub(super) struct GameScheduler {
    context: Arc<TournamentContext>,
    next: u32,
    /// Runs of built-in games, and the time that each took.
    runs: JoinSet<Result<(u32, Vec<Played>, Duration)>>,
    run_length: u32,
    tables: JoinSet<Result<(Played, Duration)>>,
    table_count: u32,
}

impl GameScheduler {
    pub fn new(context: Arc<TournamentContext>, next: u32) -> Self {
        let table_count = context.record.schedule.roster.concurrency.min(32);
        Self { context, next, runs: JoinSet::new(), run_length: 1, tables: JoinSet::new(), table_count }
    }

    pub fn start_games(&mut self, end: u32) {
        let schedule = &self.context.record.schedule;
        while self.next < end {
            let (first, context) = (self.next, self.context.clone());
            let runs_a_thread = if context.searching { SEARCHES_A_THREAD } else { RUNS_A_THREAD };
            let started = Instant::now();
            if !schedule.is_built_in(first) {
                if self.tables.len() >= self.table_count as usize {
                    return;
                }
                self.tables.spawn(async move { Ok((game::play(&context, first).await?, started.elapsed())) });
                self.next += 1;
            } else if self.runs.len() >= runs_a_thread * context.runtime.limits.move_threads {
                return;
            } else if context.searching {
                // A search takes the pool for a move at a time, so that tournaments take turns with it.
                self.runs
                    .spawn(async move { Ok((first, vec![game::play(&context, first).await?], started.elapsed())) });
                self.next += 1;
            } else {
                let run = (first..end).take(self.run_length as usize).take_while(|&game| schedule.is_built_in(game));
                let games = first..first + run.count() as u32;
                self.next = games.end;
                self.runs.spawn(async move {
                    let record = context.record.clone();
                    let playing = context.pool().run(move |cancelled| {
                        let started = Instant::now();
                        let played = record.schedule.play(games, cancelled).map_err(Refusal::internal)?;
                        Ok((first, played, started.elapsed()))
                    });
                    playing.await
                });
            }
        }
    }

    /// Some games in a row, with the number of the first.
    pub async fn finished(&mut self) -> Result<(u32, Vec<Played>)> {
        tokio::select! {
            Some(run) = self.runs.join_next() => {
                let (first, games, took) = run??;
                self.run_length = ((games.len() as f64 * RUN_TIME.div_duration_f64(took)) as u32).clamp(1, 4096);
                Ok((first, games))
            }
            Some(table) = self.tables.join_next() => {
                let (played, took) = table??;
                let count = if took < SHORT_GAME { self.table_count + 2 } else { self.table_count - 1 };
                self.table_count = count.clamp(1, self.context.record.schedule.roster.concurrency);
                Ok((played.game, vec![played]))
            }
            else => Err(Refusal::internal("a tournament waits for a game that nobody plays")),
        }
    }
}
