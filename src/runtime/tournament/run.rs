//! Playing a tournament's games. They finish in any order, and are counted and stored in the order
//! of their numbers, so a run that is cut short anywhere resumes to the same results.

use std::{collections::BTreeMap, iter, mem, sync::Arc, time::Duration};

use tokio::{
    sync::watch,
    time::{MissedTickBehavior, interval, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{Snapshot, Tournament, context::TournamentContext, create::same_agents, scheduler::GameScheduler};
use crate::{
    arena::tournament::{
        Played, Schedule, Scoreboard,
        report::{TournamentState, TournamentStatus},
    },
    request::{ErrorCode, Refusal, Result},
    runtime::Runtime,
    store::SavedTournament,
};

/// How often games are stored and watchers told.
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// How often a tournament looks whether its bots have come.
const CHECK_BOTS_EVERY: Duration = Duration::from_millis(20);
/// How far play may run ahead of the oldest unfinished game, which bounds memory.
const MAX_AHEAD: u32 = 1 << 16;

pub(super) struct Run {
    context: Arc<TournamentContext>,
    status: TournamentStatus,
    board: Scoreboard,
    unsaved: Vec<Played>,
    now: watch::Sender<Snapshot>,
}

impl Run {
    pub fn start(runtime: Arc<Runtime>, saved: SavedTournament, board: Scoreboard) -> Tournament {
        let (record, same_agents) = (saved.record.clone(), same_agents(&saved));
        let context = Arc::new(TournamentContext::new(runtime, record.clone()));
        let results = Arc::new(board.results(&record.schedule));
        let waiting_for = if board.wanted(&record.schedule).is_some() { context.missing() } else { Vec::new() };
        let (sender, now) = watch::channel(Snapshot { status: saved.status.clone(), results, waiting_for });
        let tournament = Tournament { record, now, cancel: CancellationToken::new() };
        context.runtime.tournaments.running.write().insert(tournament.record.id.clone(), tournament.clone());
        let run = Self { context, status: saved.status, board, unsaved: Vec::new(), now: sender };
        tokio::spawn(run.run_to_end(same_agents, tournament.cancel.clone()));
        tournament
    }

    async fn run_to_end(mut self, same_agents: bool, cancel: CancellationToken) {
        let context = self.context.clone();
        let ended = match same_agents {
            true => self.play(&cancel).await,
            false => {
                Err(Refusal::new(ErrorCode::InvalidAgent, "a built-in agent has changed since the tournament began"))
            }
        };
        (self.status.state, self.status.failure) = match ended {
            Ok(state) => (state, String::new()),
            Err(error) if error.reason == ErrorCode::ShuttingDown => (TournamentState::Running, String::new()),
            Err(error) => (TournamentState::Failed, error.message),
        };
        // If this fails, the server is stopping, and the tournament resumes from its last save.
        let _ = self.save().await;
        context.runtime.tournaments.running.write().remove(&context.record.id);
    }

    async fn play(&mut self, cancel: &CancellationToken) -> Result<TournamentState> {
        let context = self.context.clone();
        while let Some(first) = self.board.wanted(&context.record.schedule) {
            let Some(revoked) =
                within_idle_limit(&context, cancel, "its revoked key to be replaced", context.until_owned()).await?
            else {
                return Ok(TournamentState::Cancelled);
            };
            if within_idle_limit(&context, cancel, "its bots to connect", self.wait_for_bots()).await?.is_none() {
                return Ok(TournamentState::Cancelled);
            }
            self.play_from(first, cancel, &revoked).await?;
            if cancel.is_cancelled() {
                return Ok(TournamentState::Cancelled);
            } else if revoked.is_cancelled() {
                self.save().await?;
            }
        }
        Ok(TournamentState::Finished)
    }

    /// Plays to the end, or until either token is cancelled. Games that are open then are not counted.
    async fn play_from(&mut self, first: u32, cancel: &CancellationToken, revoked: &CancellationToken) -> Result<()> {
        let context = self.context.clone();
        let (schedule, stopping) = (&context.record.schedule, &context.runtime.stopping);
        let (mut scheduler, mut early) = (GameScheduler::new(context.clone(), first), BTreeMap::new());
        let mut saves = interval(SAVE_EVERY);
        saves.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while let Some(wanted) = self.board.wanted(schedule) {
            if let Some(games) = early.remove(&wanted) {
                self.count(schedule, games);
                continue;
            }
            scheduler.start_games(schedule.games().end.min(wanted.saturating_add(MAX_AHEAD)));
            tokio::select! {
                // A server that stops, or a revoked key, drops bots, which is no fault of theirs.
                biased;
                () = stopping.cancelled() => return Err(Refusal::shutting_down()),
                () = cancel.cancelled() => break,
                () = revoked.cancelled() => break,
                _ = saves.tick(), if !self.unsaved.is_empty() => self.save().await?,
                finished = scheduler.finished() => {
                    let (first, games) = finished?;
                    early.insert(first, games);
                }
            }
        }
        Ok(())
    }

    async fn wait_for_bots(&mut self) {
        loop {
            let missing = self.context.missing();
            self.now.send_if_modified(|now| mem::replace(&mut now.waiting_for, missing.clone()) != missing);
            if missing.is_empty() {
                break;
            }
            sleep(CHECK_BOTS_EVERY).await;
        }
        for (version, bot) in iter::zip(&mut self.status.versions.bots, &self.context.bots) {
            if version.is_empty() {
                *version = bot.version();
            }
        }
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
        let TournamentContext { runtime, record, .. } = &*self.context;
        self.status.games = self.board.games(&record.schedule);
        let games = Arc::new(mem::take(&mut self.unsaved));
        let write = || async {
            let stored = runtime.store.update_tournament(record.key, self.status.clone(), games.clone()).await;
            stored.map_err(|error| {
                tracing::error!(tournament = record.id, %error, "cannot store results; trying again");
                Refusal::new(ErrorCode::StorageFailed, error)
            })
        };
        if let Err(error) = runtime.until_stored(write).await {
            self.unsaved = Arc::unwrap_or_clone(games);
            return Err(error);
        }
        let results = Arc::new(self.board.results(&record.schedule));
        self.now.send_replace(Snapshot { status: self.status.clone(), results, waiting_for: Vec::new() });
        Ok(())
    }
}

/// Waits as long as a tournament may be idle. Gives `None` if it is cancelled first.
async fn within_idle_limit<T>(
    context: &TournamentContext,
    cancel: &CancellationToken,
    what: &str,
    wait: impl Future<Output = T>,
) -> Result<Option<T>> {
    let idle = context.runtime.limits.tournament_idle;
    let too_long =
        |_| Refusal::new(ErrorCode::LimitExceeded, format!("it waited {} seconds for {what}", idle.as_secs()));
    let waiting = context.runtime.unless_stopping(async { timeout(idle, wait).await.map_err(too_long) });
    cancel.run_until_cancelled(waiting).await.transpose()
}
