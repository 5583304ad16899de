//! Tournaments as they run, and the bots that are connected.

mod bot_keys;
pub mod clock;
mod context;
mod create;
mod export;
mod game;
mod import;
mod ladder;
mod ledger;
mod link;
mod lobby;
mod lone_turn;
mod pace;
mod run;
mod scheduler;

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use parking_lot::{Mutex, RwLock};
use tokio::{
    sync::{OnceCell, mpsc, oneshot, watch},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

pub use bot_keys::{StartedBot, bot_keys, is_bot_key};
pub use create::{EarlierRun, NewTournament};
pub use export::{Export, ExportFormat, ExportOptions, ExportThreads};
pub use ladder::{NewEntry, stored_ladder};
pub use link::{
    BotAnswer, BotBatch, BotChoice, BotIntroduction, BotMessage, Connection, GameOver, KeptProgram, SeatView, Turn,
};
pub use lobby::{BotConnections, Lobby};
pub use lone_turn::{LONE_GAME_ID, LoneAnswer, LoneSeat};
pub use pace::Pace;
pub use run::Instruction;

use super::{Caller, Pool, Reservation, Runtime};
use crate::request::{ErrorCode, Refusal, Result, ServiceLimits};
use crate::{
    arena::tournament::{
        Results,
        findings::Weaknesses,
        report::{TournamentState, TournamentStatus},
    },
    store::{SavedTournament, Store, TournamentFilter, TournamentRecord},
    text::excerpt,
};

/// Games read from the store at once.
const PAGE: u32 = 512;
/// Tournaments that are over whose results are kept, since working them out reads every game.
const REMEMBERED: usize = 16;
/// How long a caller waits for a tournament's end, or another change, to be stored.
const CANCEL_TIME: Duration = Duration::from_secs(10);

pub struct Tournaments {
    pub lobby: Lobby,
    /// For built-in seats, apart from those of live games, which a tournament would starve.
    moves: Pool,
    /// The same for tournaments with search, which would starve the other tournaments.
    searches: Pool,
    running: RwLock<HashMap<String, (Tournament, Reservation)>>,
    remembered: Mutex<VecDeque<Tournament>>,
    /// Held while a tournament is found or made, so that two calls cannot both start one. It holds the
    /// highest key that was deleted, which an export may still be reading and so is not used again.
    creating: tokio::sync::Mutex<i64>,
}

impl Tournaments {
    pub(super) fn new(limits: &ServiceLimits) -> Self {
        Self {
            lobby: Lobby::default(),
            moves: Pool::new("tournament", limits.move_threads, usize::MAX),
            searches: Pool::new("tournament", limits.move_threads, usize::MAX),
            running: RwLock::default(),
            remembered: Mutex::default(),
            creating: tokio::sync::Mutex::default(),
        }
    }

    /// Those that are not over.
    pub fn open(&self) -> Vec<Tournament> {
        self.running.read().values().map(|(tournament, _)| tournament.clone()).collect()
    }

    fn running(&self, id: &str) -> Option<Tournament> {
        self.running.read().get(id).map(|(tournament, _)| tournament.clone())
    }

    /// Refuses advice on a game whose tournament forbids it.
    pub fn check_advice(&self, game_id: &str) -> Result<()> {
        let forbids = |id| self.running(id).is_some_and(|it| !it.record.schedule.roster.advice);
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
    pub turned_away: HashMap<String, String>,
}

#[derive(Clone)]
pub struct Tournament {
    pub record: Arc<TournamentRecord>,
    now: watch::Receiver<Snapshot>,
    cancel: CancellationToken,
    instruct: mpsc::Sender<run::Instructed>,
    /// Found on the first report after its end, since that takes seconds.
    weaknesses: Arc<OnceCell<Weaknesses>>,
}

/// A tournament, and how much of it the caller may see.
pub struct ShownTournament {
    pub tournament: Tournament,
    /// The places in the roster of the caller's bots, if it is another key's tournament.
    pub entered: Option<Vec<usize>>,
}

impl Tournament {
    /// A tournament as the store has it, which no longer changes.
    pub async fn load(store: &Store, id: &str) -> Result<Self> {
        Self::of_saved(store, find(store, id).await?).await
    }

    async fn of_saved(store: &Store, saved: SavedTournament) -> Result<Self> {
        let (results, games) = ledger::stored_results(store, &saved).await?;
        let (status, results) = (TournamentStatus { games, ..saved.status }, Arc::new(results));
        let (_, now) =
            watch::channel(Snapshot { status, results, waiting_for: Vec::new(), turned_away: HashMap::new() });
        let (cancel, weaknesses) = Default::default();
        Ok(Self { record: saved.record, now, cancel, instruct: mpsc::channel(1).0, weaknesses })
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

    /// Returns whether it still ran, and so has carried the instruction out.
    async fn tell(&self, instruction: Instruction) -> Result<bool> {
        let (done, carried_out) = oneshot::channel();
        let telling = async { self.instruct.send((instruction, done)).await.is_ok() && carried_out.await.is_ok() };
        let message = "the change to the tournament is not stored yet; the server keeps trying";
        timeout(CANCEL_TIME, telling).await.map_err(|_| Refusal::new(ErrorCode::StorageFailed, message))
    }

    pub async fn stop(&self) -> Result<Snapshot> {
        self.cancel.cancel();
        let message = "the tournament has stopped, but its end cannot be stored yet; the server keeps trying";
        timeout(CANCEL_TIME, self.until_over()).await.map_err(|_| Refusal::new(ErrorCode::StorageFailed, message))?
    }
}

impl Runtime {
    /// A tournament that is the caller's, or in which a bot of the caller's plays.
    pub async fn shown_tournament(&self, caller: &Caller, id: &str) -> Result<ShownTournament> {
        let entered = async |record: &TournamentRecord| {
            let Err(refusal) = caller.check_owns("tournament", &record.owner) else { return Ok(None) };
            self.note_entrant(caller).await?;
            let bots = self.store.entered_bots(record.key, caller.name.clone()).await?;
            if bots.is_empty() { Err(refusal) } else { Ok(Some(bots)) }
        };
        if let Some(tournament) = self.tournaments.running(id) {
            return Ok(ShownTournament { entered: entered(&tournament.record).await?, tournament });
        }
        let saved = find(&self.store, id).await?;
        Ok(ShownTournament { entered: entered(&saved.record).await?, tournament: self.stored_tournament(saved).await? })
    }

    /// Notes the caller as an entrant wherever a bot of its own is awaited. Its key, or its hold on that bot's name, may be
    /// newer than the roster.
    async fn note_entrant(&self, caller: &Caller) -> Result<()> {
        let Some(keys) = self.keys.as_ref().filter(|_| !caller.stranger) else { return Ok(()) };
        let names = keys.bot_names(&self.store, &caller.name).await?;
        for Tournament { record, .. } in self.tournaments.open() {
            let bots = &record.schedule.roster.bots;
            let is_its =
                |&bot: &usize| record.takes_any_connection(bot) && names.contains(&bots[bot].name.to_lowercase());
            let own = Vec::from_iter((0..bots.len()).filter(is_its));
            if own.is_empty() || record.owner == caller.name || !keys.may_seat(&record.owner, &caller.name) {
                continue;
            }
            let noted = self.store.entered_bots(record.key, caller.name.clone()).await?;
            if own.iter().any(|place| !noted.contains(place)) {
                let entrants = own.into_iter().map(|place| (caller.name.clone(), place));
                self.store.add_entrants(record.key, entrants.collect()).await?;
            }
        }
        Ok(())
    }

    /// A tournament that is the caller's. One that is stored as running is taken up, if this process has not yet.
    async fn own_tournament(self: &Arc<Self>, caller: &Caller, id: &str) -> Result<Tournament> {
        caller.check_owns("tournament", &find(&self.store, id).await?.record.owner)?;
        let _creating = self.tournaments.creating.lock().await;
        self.take_up(id).await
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
        with_entered: bool,
        before_key: Option<i64>,
        page_size: u32,
    ) -> Result<(Vec<SavedTournament>, Option<i64>)> {
        if with_entered {
            self.note_entrant(caller).await?;
        }
        let (size, before_key) = (page_size.min(self.limits.page_size), before_key.unwrap_or(i64::MAX));
        let filter =
            TournamentFilter::Page { owner: Some(caller.name.clone()), with_entered, before_key, limit: size + 1 };
        let mut page = self.store.tournaments(filter).await?;
        let more = page.len() > size as usize;
        page.truncate(size as usize);
        let next = page.last().filter(|_| more).map(|last| last.record.key);
        Ok((page, next))
    }

    pub async fn cancel_tournament(self: &Arc<Self>, caller: &Caller, id: &str) -> Result<Tournament> {
        let tournament = self.own_tournament(caller, id).await?;
        tournament.stop().await?;
        Ok(tournament)
    }

    pub async fn instruct(self: &Arc<Self>, caller: &Caller, id: &str, instruction: Instruction) -> Result<Tournament> {
        let tournament = self.own_tournament(caller, id).await?;
        self.guard_ladder(caller, tournament.record.key, Some(instruction)).await?;
        if tournament.tell(instruction).await? || instruction != Instruction::ReplayForfeits {
            return Ok(tournament);
        }
        tournament.until_over().await?;
        // In a task of its own, so that a cancelled call cannot leave a stored tournament unattended.
        let runtime = self.clone();
        tokio::spawn(async move { runtime.reopen(&tournament.record.id).await }).await?
    }

    pub async fn delete_tournament(self: &Arc<Self>, caller: &Caller, id: &str) -> Result<()> {
        let SavedTournament { record, status } = find(&self.store, id).await?;
        caller.check_owns("tournament", &record.owner)?;
        self.guard_ladder(caller, record.key, None).await?;
        let running = {
            let mut last_deleted = self.tournaments.creating.lock().await;
            *last_deleted = record.key.max(*last_deleted);
            let running = self.tournaments.running(id);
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
