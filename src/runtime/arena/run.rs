//! Playing a tournament's games. They finish in any order, and are counted and stored in the order
//! of their numbers, so a run that is cut short anywhere resumes to the same results.

use std::{collections::BTreeMap, iter, mem, sync::Arc, time::Duration};

use tokio::{
    sync::watch,
    time::{MissedTickBehavior, interval, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{Snapshot, Tournament, create::same_agents, dealer::Dealer, table::Hall};
use crate::{
    arena::tournament::{
        Played, Schedule, Scoreboard,
        report::{State, Status},
    },
    request::{ErrorCode, Refusal, Result},
    runtime::{Runtime, builtin::STORE_RETRY},
    store::SavedTournament,
};

/// How often games are stored and watchers told.
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// How often a tournament looks whether its bots have come.
const ROLL_CALL_EVERY: Duration = Duration::from_millis(20);
/// How far play may run ahead of the oldest unfinished game, which bounds memory.
const MAX_AHEAD: u32 = 1 << 16;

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
        let hall = Arc::new(Hall::new(runtime, record.clone()));
        let results = Arc::new(board.results(&record.schedule));
        let waiting_for = if board.wanted(&record.schedule).is_some() { hall.missing() } else { Vec::new() };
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
            false => {
                Err(Refusal::new(ErrorCode::InvalidAgent, "a built-in agent has changed since the tournament began"))
            }
        };
        (self.status.state, self.status.failure) = match ended {
            Ok(state) => (state, String::new()),
            Err(error) if error.reason == ErrorCode::ShuttingDown => (State::Running, String::new()),
            Err(error) => (State::Failed, error.message),
        };
        // If this fails, the server is stopping, and the tournament resumes from its last save.
        let _ = self.save().await;
        hall.runtime.arena.running.write().remove(&hall.record.id);
    }

    async fn play(&mut self, cancel: &CancellationToken) -> Result<State> {
        let hall = self.hall.clone();
        while let Some(first) = self.board.wanted(&hall.record.schedule) {
            let Some(revoked) = patiently(&hall, cancel, "its revoked key to be replaced", hall.until_owned()).await?
            else {
                return Ok(State::Cancelled);
            };
            if patiently(&hall, cancel, "its bots to connect", self.wait_for_bots()).await?.is_none() {
                return Ok(State::Cancelled);
            }
            self.play_from(first, cancel, &revoked).await?;
            if cancel.is_cancelled() {
                return Ok(State::Cancelled);
            } else if revoked.is_cancelled() {
                self.save().await?;
            }
        }
        Ok(State::Finished)
    }

    /// Plays to the end, or until either token is cancelled. Games that are open then are not counted.
    async fn play_from(&mut self, first: u32, cancel: &CancellationToken, revoked: &CancellationToken) -> Result<()> {
        let hall = self.hall.clone();
        let (schedule, stopping) = (&hall.record.schedule, &hall.runtime.stopping);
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
                // A server that stops, or a revoked key, drops bots, which is no fault of theirs.
                biased;
                () = stopping.cancelled() => return Err(Refusal::shutting_down()),
                () = cancel.cancelled() => break,
                () = revoked.cancelled() => break,
                _ = saves.tick(), if !self.unsaved.is_empty() => self.save().await?,
                finished = dealer.finished() => {
                    let (first, games) = finished?;
                    early.insert(first, games);
                }
            }
        }
        Ok(())
    }

    async fn wait_for_bots(&mut self) {
        loop {
            let missing = self.hall.missing();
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
                return Err(Refusal::shutting_down());
            }
        }
        let results = Arc::new(self.board.results(&record.schedule));
        self.now.send_replace(Snapshot { status: self.status.clone(), results, waiting_for: Vec::new() });
        Ok(())
    }
}

/// Waits as long as a tournament may be idle. Gives `None` if it is cancelled first.
async fn patiently<T>(
    hall: &Hall,
    cancel: &CancellationToken,
    what: &str,
    wait: impl Future<Output = T>,
) -> Result<Option<T>> {
    let idle = hall.runtime.limits.tournament_idle;
    let too_long =
        |_| Refusal::new(ErrorCode::LimitExceeded, format!("it waited {} seconds for {what}", idle.as_secs()));
    let waiting = hall.runtime.unless_stopping(async { timeout(idle, wait).await.map_err(too_long) });
    cancel.run_until_cancelled(waiting).await.transpose()
}
