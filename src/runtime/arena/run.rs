//! Playing a tournament's games. They finish in any order, and are counted and stored in the order
//! of their numbers, so a run that is cut short anywhere resumes to the same results.

use std::{collections::BTreeMap, iter, mem, sync::Arc, time::Duration};

use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval, sleep},
};
use tokio_util::sync::CancellationToken;

use super::{
    Snapshot, Tournament,
    create::same_agents,
    table::{self, Hall},
};
use crate::{
    arena::tournament::{
        Played, Schedule, Scoreboard,
        report::{State, Status},
    },
    runtime::{Error, Reason, Result, Runtime, builtin::STORE_RETRY},
    store::SavedTournament,
};

/// How often games are stored and watchers told.
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// How often a tournament looks whether its bots have come.
const ROLL_CALL_EVERY: Duration = Duration::from_millis(20);
/// How far play may run ahead of the oldest unfinished game, which bounds memory.
const MAX_AHEAD: u32 = 1 << 16;
/// Built-in games are played in runs of about this long.
const RUN_TIME: Duration = Duration::from_millis(25);
/// Runs queued for each thread, which keep it busy while games are stored.
const RUNS_A_THREAD: usize = 8;
/// More games with outside bots are opened while they end within this time. Fast bots so get large
/// batches, and slow ones few games at once, of which a restart loses little.
const BRISK_GAME: Duration = Duration::from_secs(10);

pub(super) struct Run {
    hall: Arc<Hall>,
    status: Status,
    board: Scoreboard,
    unsaved: Vec<Played>,
    now: watch::Sender<Snapshot>,
}

impl Run {
    pub fn start(runtime: Arc<Runtime>, saved: SavedTournament, board: Scoreboard) -> Tournament {
        let (record, same_agents) = (saved.record.clone(), same_agents(&saved));
        let bots = record.schedule.roster.bots.iter().map(|bot| runtime.arena.lobby.presence(&bot.name)).collect();
        let hall = Arc::new(Hall { runtime, record: record.clone(), bots });
        let (results, waiting_for) = (Arc::new(board.results(&record.schedule)), missing(&hall, &board));
        let (sender, now) = watch::channel(Snapshot { status: saved.status.clone(), results, waiting_for });
        let tournament = Tournament { record, now, cancel: CancellationToken::new() };
        hall.runtime.arena.running.write().insert(tournament.record.id.clone(), tournament.clone());
        let run = Self { hall, status: saved.status, board, unsaved: Vec::new(), now: sender };
        tokio::spawn(run.direct(same_agents, tournament.cancel.clone()));
        tournament
    }

    async fn direct(mut self, same_agents: bool, cancel: CancellationToken) {
        let hall = self.hall.clone();
        let ended = match same_agents {
            true => self.play(&cancel).await,
            false => Err(Error::new(Reason::InvalidAgent, "a built-in agent has changed since the tournament began")),
        };
        (self.status.state, self.status.failure) = match ended {
            Ok(state) => (state, String::new()),
            Err(error) if error.reason == Reason::ShuttingDown => (State::Running, String::new()),
            Err(error) => (State::Failed, error.message),
        };
        // If this fails, the server is stopping, and the tournament resumes from its last save.
        let _ = self.save().await;
        hall.runtime.arena.running.write().remove(&hall.record.id);
    }

    async fn play(&mut self, cancel: &CancellationToken) -> Result<State> {
        let hall = self.hall.clone();
        let (schedule, stopping) = (&hall.record.schedule, &hall.runtime.stopping);
        let Some(first) = self.board.wanted(schedule) else { return Ok(State::Finished) };
        match cancel.run_until_cancelled(hall.runtime.unless_stopping(self.wait_for_bots())).await {
            Some(waited) => waited?,
            None => return Ok(State::Cancelled),
        }
        let (mut dealer, mut early) = (Dealer::new(hall.clone(), first), BTreeMap::new());
        let mut saves = interval(SAVE_EVERY);
        saves.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while let Some(wanted) = self.board.wanted(schedule) {
            if let Some(games) = early.remove(&wanted) {
                self.count(schedule, games);
                continue;
            }
            dealer.deal(schedule.games().end.min(wanted.saturating_add(MAX_AHEAD)));
            tokio::select! {
                // A server that stops drops its bots, which is no fault of theirs.
                biased;
                () = stopping.cancelled() => return Err(Error::shutting_down()),
                () = cancel.cancelled() => return Ok(State::Cancelled),
                _ = saves.tick(), if !self.unsaved.is_empty() => self.save().await?,
                finished = dealer.finished() => {
                    let (first, games) = finished?;
                    early.insert(first, games);
                }
            }
        }
        Ok(State::Finished)
    }

    async fn wait_for_bots(&mut self) -> Result<()> {
        loop {
            let missing = missing(&self.hall, &self.board);
            self.now.send_if_modified(|now| mem::replace(&mut now.waiting_for, missing.clone()) != missing);
            if missing.is_empty() {
                break;
            }
            sleep(ROLL_CALL_EVERY).await;
        }
        for (version, bot) in iter::zip(&mut self.status.versions.bots, &self.hall.bots) {
            if version.is_empty() {
                *version = bot.version();
            }
        }
        Ok(())
    }

    fn count(&mut self, schedule: &Schedule, games: Vec<Played>) {
        for played in games {
            if self.board.wanted(schedule).is_some() {
                self.board.add(schedule, &played);
                self.unsaved.push(played);
            }
        }
    }

    /// Stores the games counted so far, and then shows them. It waits out a database that fails.
    async fn save(&mut self) -> Result<()> {
        let Hall { runtime, record, .. } = &*self.hall;
        self.status.games = self.board.games(&record.schedule);
        let games = Arc::new(mem::take(&mut self.unsaved));
        while let Err(error) = runtime.store.update_tournament(record.key, self.status.clone(), games.clone()).await {
            tracing::error!(tournament = record.id, %error, "cannot store results; trying again");
            if runtime.stopping.run_until_cancelled(sleep(STORE_RETRY)).await.is_none() {
                self.unsaved = Arc::unwrap_or_clone(games);
                return Err(Error::shutting_down());
            }
        }
        let results = Arc::new(self.board.results(&record.schedule));
        self.now.send_replace(Snapshot { status: self.status.clone(), results, waiting_for: Vec::new() });
        Ok(())
    }
}

/// A bot's name for each connection that it lacks.
fn missing(hall: &Hall, board: &Scoreboard) -> Vec<String> {
    let schedule = &hall.record.schedule;
    let names = hall.bots.iter().enumerate().flat_map(|(bot, presence)| {
        let lacking = schedule.roster.connections(bot).saturating_sub(presence.connections());
        iter::repeat_n(schedule.roster.bots[bot].name.clone(), lacking)
    });
    if board.wanted(schedule).is_some() { names.collect() } else { Vec::new() }
}

/// Starts games in order, as many at once as keep the threads and the bots busy. Dropping it ends them.
struct Dealer {
    hall: Arc<Hall>,
    next: u32,
    /// Runs of built-in games, and the time that each took.
    runs: JoinSet<Result<(u32, Vec<Played>, Duration)>>,
    run_length: u32,
    tables: JoinSet<Result<(Played, Duration)>>,
    table_count: u32,
}

impl Dealer {
    fn new(hall: Arc<Hall>, next: u32) -> Self {
        let table_count = hall.record.schedule.roster.concurrency.min(32);
        Self { hall, next, runs: JoinSet::new(), run_length: 1, tables: JoinSet::new(), table_count }
    }

    fn deal(&mut self, end: u32) {
        let schedule = &self.hall.record.schedule;
        while self.next < end {
            let (first, hall) = (self.next, self.hall.clone());
            if !schedule.is_built_in(first) {
                if self.tables.len() >= self.table_count as usize {
                    return;
                }
                let started = Instant::now();
                self.tables.spawn(async move { Ok((table::play(&hall, first).await?, started.elapsed())) });
                self.next += 1;
            } else if self.runs.len() < RUNS_A_THREAD * hall.runtime.limits.move_threads {
                let run = (first..end).take(self.run_length as usize).take_while(|&game| schedule.is_built_in(game));
                let games = first..first + run.count() as u32;
                self.next = games.end;
                self.runs.spawn(async move {
                    let record = hall.record.clone();
                    let playing = hall.pool().run(move |cancelled| {
                        let started = Instant::now();
                        let played = record.schedule.play(games, cancelled).map_err(Error::internal)?;
                        Ok((first, played, started.elapsed()))
                    });
                    playing.await
                });
            } else {
                return;
            }
        }
    }

    /// Some games in a row, with the number of the first.
    async fn finished(&mut self) -> Result<(u32, Vec<Played>)> {
        tokio::select! {
            Some(run) = self.runs.join_next() => {
                let (first, games, took) = run??;
                self.run_length = ((games.len() as f64 * RUN_TIME.div_duration_f64(took)) as u32).clamp(1, 4096);
                Ok((first, games))
            }
            Some(table) = self.tables.join_next() => {
                let (played, took) = table??;
                let count = if took < BRISK_GAME { self.table_count + 2 } else { self.table_count - 1 };
                self.table_count = count.clamp(1, self.hall.record.schedule.roster.concurrency);
                Ok((played.game, vec![played]))
            }
            else => Err(Error::internal("a tournament waits for a game that nobody plays")),
        }
    }
}
