//! Starting a tournament's games. Each line-up goes through its own in order, so that one bot's absence holds up no other.

use std::{collections::BTreeSet, mem, sync::Arc, time::Duration};

use tokio::{task::JoinSet, time::Instant};

use super::{clock, context::TournamentContext, game, ledger::Ledger};
use crate::{
    arena::tournament::Played,
    request::{Refusal, Result},
    runtime::Effort,
};

/// Built-in games are played in runs of about this long.
const RUN_TIME: Duration = Duration::from_millis(25);
/// Runs queued for each thread, which keep it busy while games are stored.
const RUNS_A_THREAD: usize = 8;
/// The same with search, where a run is one game.
const SEARCHES_A_THREAD: usize = 2;

/// Where an outside bot stands, while games are handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standby {
    /// It has room for so many more games.
    Here(u32),
    Absent,
    /// Its games are forfeited until it is back.
    Gone,
}

/// Starts as many games at once as keep the threads and the bots busy. Dropping it ends them.
pub(super) struct GameScheduler {
    context: Arc<TournamentContext>,
    /// The next game of each line-up of built-in agents.
    built_in: BTreeSet<u32>,
    /// The next game of each other line-up.
    outside: BTreeSet<u32>,
    /// Runs of built-in games, and the time that each took.
    runs: JoinSet<Result<(Vec<Played>, Duration)>>,
    run_length: usize,
    tables: JoinSet<Result<Played>>,
    forfeited: Vec<Played>,
    /// By place in the roster.
    absent_since: Vec<Option<Duration>>,
}

impl GameScheduler {
    pub fn new(context: Arc<TournamentContext>, first: u32) -> Self {
        let schedule = &context.record.schedule;
        let round = first..first.saturating_add(schedule.lineups.len() as u32);
        let (built_in, outside) = round.partition(|&game| schedule.is_built_in(game));
        context.bots.iter().for_each(|bot| *bot.pace.lock() = Default::default());
        Self {
            built_in,
            outside,
            runs: JoinSet::new(),
            run_length: 1,
            tables: JoinSet::new(),
            forfeited: Vec::new(),
            absent_since: vec![None; context.bots.len()],
            context,
        }
    }

    /// Starts what it can of the games that `ledger` lacks.
    pub fn start_games(&mut self, ledger: &Ledger) {
        self.start_built_in(ledger);
        let mut bots: Vec<_> = (0..self.context.bots.len()).map(|bot| self.standby(bot)).collect();
        self.start_outside(ledger, &mut bots);
        // Forfeits come last, which gives an absent bot as long as the others play.
        if self.runs.is_empty() && self.tables.is_empty() {
            for (place, (bot, since)) in bots.iter_mut().zip(&self.absent_since).enumerate() {
                let patience = self.context.record.schedule.roster.absent_time + self.context.start_time(place);
                if since.is_some_and(|since| clock::now() >= since + patience) {
                    *bot = Standby::Gone;
                }
            }
            self.start_outside(ledger, &mut bots);
        }
    }

    fn standby(&mut self, place: usize) -> Standby {
        let (bot, connections) = (&self.context.bots[place], self.context.connections(place));
        if connections < bot.needs {
            self.absent_since[place].get_or_insert_with(clock::now);
            return Standby::Absent;
        }
        self.absent_since[place] = None;
        let pace = bot.pace.lock();
        let least = bot.connected.parallel_turns(|link| self.context.may_seat(place, link));
        Standby::Here(pace.allowed.max(least).saturating_sub(pace.open_games))
    }

    fn start_built_in(&mut self, ledger: &Ledger) {
        let runs_a_thread = if self.context.searching { SEARCHES_A_THREAD } else { RUNS_A_THREAD };
        while self.runs.len() < runs_a_thread * self.context.runtime.limits.move_threads {
            let context = self.context.clone();
            let length = if context.searching { 1 } else { self.run_length };
            let next = || {
                let game = self.built_in.first().copied().filter(|&game| game < ledger.horizon())?;
                self.built_in.pop_first();
                self.built_in.extend(game.checked_add(context.record.schedule.lineups.len() as u32));
                Some(game)
            };
            let games: Vec<u32> = std::iter::from_fn(next).filter(|&game| ledger.lacks(game)).take(length).collect();
            let Some(&first) = games.first() else { return };
            self.runs.spawn(async move {
                if context.searching {
                    // A search takes the pool for a move at a time, so that tournaments take turns with it.
                    return Ok((vec![game::play(&context, first).await?], RUN_TIME));
                }
                let record = context.record.clone();
                let play = move |cancelled: &_| {
                    let started = Instant::now();
                    Ok((record.schedule.play(&games, cancelled).map_err(Refusal::internal)?, started.elapsed()))
                };
                context.pool().run(&context.record.owner, Effort::Long, play).await
            });
        }
    }

    /// Hands out games in the order of their numbers.
    fn start_outside(&mut self, ledger: &Ledger, bots: &mut [Standby]) {
        let context = self.context.clone();
        let (schedule, mut from) = (&context.record.schedule, 0);
        while let Some(&game) = self.outside.range(from..).next().filter(|&&game| game < ledger.horizon()) {
            from = game + 1;
            let seated = || schedule.outside_bots(game);
            if !ledger.lacks(game) {
                // It was stored before a break.
            } else if let Some(bot) = seated().find(|&bot| bots[bot] == Standby::Gone) {
                self.forfeited.push(game::forfeit(&context, game, bot));
            } else if self.tables.len() >= schedule.roster.concurrency as usize {
                return;
            } else if seated().any(|bot| bots[bot] == Standby::Absent) {
                continue;
            } else {
                let has_room = seated().all(|bot| bots[bot] != Standby::Here(0));
                // A game that has to wait keeps its places, or later ones would always take them first.
                for bot in seated() {
                    if let Standby::Here(room) = &mut bots[bot] {
                        *room = room.saturating_sub(1);
                    }
                }
                if !has_room {
                    continue;
                }
                seated().for_each(|bot| context.bots[bot].pace.lock().open_games += 1);
                let context = context.clone();
                self.tables.spawn(async move { game::play(&context, game).await });
            }
            self.outside.remove(&game);
            self.outside.extend(game.checked_add(schedule.lineups.len() as u32));
        }
    }

    /// Some games that are over. It waits for ever if none is being played.
    pub async fn finished(&mut self) -> Result<Vec<Played>> {
        if !self.forfeited.is_empty() {
            return Ok(mem::take(&mut self.forfeited));
        }
        tokio::select! {
            Some(run) = self.runs.join_next() => {
                let (games, took) = run??;
                self.run_length = ((games.len() as f64 * RUN_TIME.div_duration_f64(took)) as usize).clamp(1, 4096);
                Ok(games)
            }
            Some(table) = self.tables.join_next() => {
                let played = table??;
                for bot in self.context.record.schedule.outside_bots(played.game) {
                    let mut pace = self.context.bots[bot].pace.lock();
                    pace.open_games -= 1;
                    pace.finished_games += 1;
                }
                Ok(vec![played])
            }
            else => std::future::pending().await,
        }
    }
}
