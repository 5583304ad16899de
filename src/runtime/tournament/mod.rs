//! Tournaments as they run, and the bots that are connected.

mod context;
mod create;
mod export;
mod game;
mod link;
mod lobby;
mod run;
mod scheduler;

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use parking_lot::{Mutex, RwLock};
use tokio::{sync::watch, time::timeout};
use tokio_util::sync::CancellationToken;

pub use create::NewTournament;
pub use export::{Export, ExportFormat, ExportOptions};
pub use link::{BotAnswer, BotBatch, BotChoice, Connection, GameOver, Turn};
pub use lobby::{BotConnections, Lobby};

use super::{Caller, Pool, Runtime};
use crate::request::{ErrorCode, Refusal, Result, ServiceLimits};
use crate::{
    arena::tournament::{
        Results, Scoreboard,
        report::{TournamentState, TournamentStatus},
    },
    store::{SavedTournament, Store, TournamentFilter, TournamentRecord},
    text::excerpt,
};

/// Games read from the store at once.
const PAGE: u32 = 512;
/// Tournaments that are over whose results are kept, since working them out reads every game.
const REMEMBERED: usize = 16;
/// How long a caller waits for a cancelled tournament's end to be stored.
const CANCEL_TIME: Duration = Duration::from_secs(10);

pub struct Tournaments {
    pub lobby: Lobby,
    /// For built-in seats, apart from those of live games, which a tournament would starve.
    moves: Pool,
    /// The same for tournaments with search, which would starve the other tournaments.
    searches: Pool,
    running: RwLock<HashMap<String, Tournament>>,
    remembered: Mutex<VecDeque<Tournament>>,
    /// Held while a tournament is found or made, so that two calls cannot both start one. It holds the
    /// highest key that was deleted, which an export may still be reading and so is not used again.
    creating: tokio::sync::Mutex<i64>,
}

impl Tournaments {
    pub(super) fn new(limits: &ServiceLimits) -> Self {
        Self {
            lobby: Lobby::new(limits.bot_connections),
            moves: Pool::new(limits.move_threads, usize::MAX),
            searches: Pool::new(limits.move_threads, usize::MAX),
            running: RwLock::default(),
            remembered: Mutex::default(),
            creating: tokio::sync::Mutex::default(),
        }
    }

    pub fn open_tournaments(&self) -> usize {
        self.running.read().len()
    }

    /// Refuses advice on a game whose tournament forbids it.
    pub fn check_advice(&self, game_id: &str) -> Result<()> {
        let forbids = |id| self.running.read().get(id).is_some_and(|it| !it.record.schedule.roster.advice);
        if game_id.split_once('-').is_some_and(|(id, _)| forbids(id)) {
            let message = "this game's tournament does not allow advice; check `advice_allowed` in the turn";
            return Err(Refusal::new(ErrorCode::AdviceForbidden, message));
        }
        Ok(())
    }
}

/// A tournament at one moment. It shows only games that are on disk.
#[derive(Clone)]
pub struct Snapshot {
    pub status: TournamentStatus,
    pub results: Arc<Results>,
    pub waiting_for: Vec<String>,
}

#[derive(Clone)]
pub struct Tournament {
    pub record: Arc<TournamentRecord>,
    now: watch::Receiver<Snapshot>,
    cancel: CancellationToken,
}

impl Tournament {
    /// A tournament as the store has it, which no longer changes.
    pub async fn load(store: &Store, id: &str) -> Result<Self> {
        Self::of_saved(store, find(store, id).await?).await
    }

    async fn of_saved(store: &Store, saved: SavedTournament) -> Result<Self> {
        let results = Arc::new(scoreboard(store, &saved).await?.results(&saved.record.schedule));
        let (_, now) = watch::channel(Snapshot { status: saved.status, results, waiting_for: Vec::new() });
        Ok(Self { record: saved.record, now, cancel: CancellationToken::new() })
    }

    pub fn snapshot(&self) -> Snapshot {
        self.now.borrow().clone()
    }

    /// Each change from now on.
    pub fn subscribe(&self) -> watch::Receiver<Snapshot> {
        self.now.clone()
    }

    /// The last snapshot.
    pub async fn until_over(&self) -> Result<Snapshot> {
        let mut now = self.subscribe();
        let over = now.wait_for(|snapshot| snapshot.status.state != TournamentState::Running).await;
        over.map(|snapshot| snapshot.clone()).map_err(|_| Refusal::shutting_down())
    }

    async fn stop(&self) -> Result<Snapshot> {
        self.cancel.cancel();
        let message = "the tournament has stopped, but its end cannot be stored yet; the server keeps trying";
        timeout(CANCEL_TIME, self.until_over()).await.map_err(|_| Refusal::new(ErrorCode::StorageFailed, message))?
    }
}

impl Runtime {
    /// A tournament that is the caller's.
    pub async fn own_tournament(&self, caller: &Caller, id: &str) -> Result<Tournament> {
        let running = self.tournaments.running.read().get(id).cloned();
        if let Some(tournament) = running {
            return caller.check_owns("tournament", &tournament.record.owner).map(|()| tournament);
        }
        let saved = find(&self.store, id).await?;
        caller.check_owns("tournament", &saved.record.owner)?;
        self.stored_tournament(saved).await
    }

    async fn stored_tournament(&self, saved: SavedTournament) -> Result<Tournament> {
        let is_it = |it: &&Tournament| it.record.id == saved.record.id;
        if let Some(tournament) = self.tournaments.remembered.lock().iter().find(is_it) {
            return Ok(tournament.clone());
        }
        let over = saved.status.state != TournamentState::Running;
        let tournament = Tournament::of_saved(&self.store, saved).await?;
        if over {
            let mut remembered = self.tournaments.remembered.lock();
            remembered.push_front(tournament.clone());
            remembered.truncate(REMEMBERED);
        }
        Ok(tournament)
    }

    /// A page of the caller's tournaments, and where the next page starts.
    pub async fn list_tournaments(
        &self,
        caller: &Caller,
        before_key: Option<i64>,
        page_size: u32,
    ) -> Result<(Vec<SavedTournament>, Option<i64>)> {
        let (size, before_key) = (page_size.min(self.limits.page_size), before_key.unwrap_or(i64::MAX));
        let filter = TournamentFilter::Page { owner: Some(caller.name.clone()), before_key, limit: size + 1 };
        let mut page = self.store.tournaments(filter).await?;
        let more = page.len() > size as usize;
        page.truncate(size as usize);
        let next = page.last().filter(|_| more).map(|last| last.record.key);
        Ok((page, next))
    }

    pub async fn cancel_tournament(self: &Arc<Self>, caller: &Caller, id: &str) -> Result<Tournament> {
        let mut tournament = self.own_tournament(caller, id).await?;
        let status = tournament.snapshot().status;
        if status.state == TournamentState::Running {
            // It may be stored without having been taken up by this process.
            let _creating = self.tournaments.creating.lock().await;
            tournament = self.take_up(id).await?;
        }
        tournament.stop().await?;
        Ok(tournament)
    }

    pub async fn delete_tournament(self: &Arc<Self>, caller: &Caller, id: &str) -> Result<()> {
        let SavedTournament { record, status } = find(&self.store, id).await?;
        caller.check_owns("tournament", &record.owner)?;
        let running = {
            let mut last_deleted = self.tournaments.creating.lock().await;
            *last_deleted = record.key.max(*last_deleted);
            let running = self.tournaments.running.read().get(id).cloned();
            if status.state == TournamentState::Running && running.is_none() {
                // Its games may be too damaged to play on, and nobody may take it up now.
                self.store.mark_cancelled(record.key).await?;
            }
            running
        };
        if let Some(tournament) = running {
            tournament.stop().await?;
        }
        // In a task of its own, so that a cancelled call cannot leave a part.
        let runtime = self.clone();
        tokio::spawn(async move { runtime.forget(record.key).await }).await?
    }

    /// `creating` must hold this key or a later one.
    async fn forget(&self, key: i64) -> Result<()> {
        let deleted = self.store.delete_tournament(key).await;
        self.tournaments.remembered.lock().retain(|it| it.record.key != key);
        Ok(deleted?)
    }
}

async fn find(store: &Store, id: &str) -> Result<SavedTournament> {
    let found = store.tournaments(TournamentFilter::Id(id.to_owned())).await?.pop();
    found.ok_or_else(|| Refusal::new(ErrorCode::TournamentNotFound, format!("there is no tournament {}", excerpt(id))))
}

async fn scoreboard(store: &Store, saved: &SavedTournament) -> Result<Scoreboard> {
    let schedule = &saved.record.schedule;
    let mut board = Scoreboard::new(schedule);
    let end = schedule.games().start + saved.status.games;
    for first in (schedule.games().start..end).step_by(PAGE as usize) {
        let numbers = first..=first.saturating_add(PAGE).min(end) - 1;
        for played in store.tournament_games(saved.record.key, numbers).await? {
            board.add(schedule, &played);
        }
    }
    Ok(board)
}
