//! What a running server holds: live games, the store and the compute pools. It speaks in the
//! game's own types; `wire` translates.

mod access;
pub mod advisor;
mod builtin;
mod compute;
mod create;
pub mod environments;
mod expiry;
pub mod keys;
mod observations;
mod profiles;
mod quota;
mod refusals;
mod table;
pub mod tournament;
mod variants;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicI64},
    },
    time::Duration,
};

use backon::{ConstantBuilder, Retryable};
use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;

pub use access::{Caller, Role, digest, random_bytes};
pub use compute::{CancelOnDrop, Effort, Pool};
pub use create::{Cards, Created, NewGame, NewSeat};
pub use observations::{ObservationCache, ObservationParts};
pub use profiles::{FoundProfiles, NewLesson, Subject};
pub use quota::{Quotas, Reservation};
pub use table::{GameAccess, LiveTable};

use crate::{
    request::{ErrorCode, Refusal, Result, ServiceLimits},
    store::{GameFilter, SavedGame, Store, now_ms},
    text::excerpt,
};

/// The stack that a thread needs for the deepest formula that the limits allow.
pub const STACK_BYTES: usize = 16 << 20;

/// The wait before a write is offered again to a database that failed.
const STORE_RETRY: Duration = Duration::from_secs(1);

pub struct Runtime {
    pub limits: ServiceLimits,
    pub store: Store,
    pub quotas: Quotas,
    /// For built-in seats. Its queue needs no bound, since a game has one seat to move.
    pub moves: Pool,
    /// For the built-in seats that search, which would hold up the others.
    pub searches: Pool,
    /// For advice, questions and proofs.
    pub advice: Pool,
    /// For environments.
    pub steps: Pool,
    /// For learning profiles.
    lessons: Pool,
    /// For analysing and writing tournaments' games.
    pub exports: Arc<Pool>,
    /// `None` on a server whose callers are all one.
    pub keys: Option<Arc<keys::Keys>>,
    pub tournaments: tournament::Tournaments,
    /// Cancelled when the server starts to drain, which ends every wait and stream.
    pub stopping: CancellationToken,
    /// Every game that is not over. A game enters before it is stored and leaves after its end
    /// is, so one that is only in the store no longer changes.
    open: RwLock<HashMap<String, (Arc<LiveTable>, Reservation)>>,
    last_key: AtomicI64,
    /// Held from counting the profiles until one more is stored.
    storing_profile: tokio::sync::Mutex<()>,
}

impl Runtime {
    /// Takes up the store's unfinished games, whose built-in seats play on.
    pub async fn start(store: Store, limits: ServiceLimits) -> Result<Arc<Self>> {
        Self::start_with_keys(store, limits, None).await
    }

    pub async fn start_with_keys(
        store: Store,
        limits: ServiceLimits,
        keys: Option<Arc<keys::Keys>>,
    ) -> Result<Arc<Self>> {
        let unfinished = store.open_games().await?;
        let runtime = Arc::new(Self {
            quotas: Quotas::new(&limits),
            moves: Pool::new("move", limits.move_threads, usize::MAX),
            searches: Pool::new("search", limits.search_threads, usize::MAX),
            advice: Pool::new("advice", limits.advice_threads, limits.advice_queue),
            exports: Arc::new(Pool::new("export", limits.move_threads, usize::MAX)),
            steps: Pool::new("step", limits.advice_threads, limits.advice_queue),
            lessons: Pool::new("lesson", limits.advice_threads, limits.advice_queue),
            storing_profile: Default::default(),
            keys,
            tournaments: tournament::Tournaments::new(&limits),
            stopping: CancellationToken::new(),
            open: RwLock::default(),
            last_key: AtomicI64::new(store.last_game_key().await?),
            limits,
            store,
        });
        for saved in unfinished {
            let table = LiveTable::new(saved)?;
            let claim = runtime.quotas.games.force(&table.record.owner, 1);
            runtime.open.write().insert(table.record.id.clone(), (table.clone(), claim));
            builtin::start(&runtime, table);
        }
        Ok(runtime)
    }

    /// The number of games held in memory, which are those that are not over.
    pub fn open_games(&self) -> usize {
        self.open.read().len()
    }

    /// Finds a game, and what `token` makes the caller in it.
    pub async fn access(self: &Arc<Self>, caller: &Caller, game_id: &str, token: &str) -> Result<GameAccess> {
        let open = self.open.read().get(game_id).map(|(table, _)| table.clone());
        let table = match open {
            Some(table) => table,
            None => {
                LiveTable::new(self.store.game_by_id(game_id.to_owned()).await?.ok_or_else(|| not_found(game_id))?)?
            }
        };
        let role = Role::of(&table.record, caller, token)?;
        if self.keys.as_ref().is_some_and(|keys| keys.is_revoked(&table.record.owner)) {
            return Err(Refusal::new(
                ErrorCode::KeyRequired,
                "the key that made this game was revoked, and its guests with it",
            ));
        }
        Ok(GameAccess { runtime: self.clone(), table, role })
    }

    /// As [`Runtime::access`], to end a game, for which the key that made it needs no token.
    pub async fn access_to_end(self: &Arc<Self>, caller: &Caller, game_id: &str, token: &str) -> Result<GameAccess> {
        let access = self.access(caller, game_id, token).await?;
        let is_owner = token.is_empty() && !caller.name.is_empty();
        Ok(if is_owner { GameAccess { role: Role::Host, ..access } } else { access })
    }

    /// Every game that is not over, with its host's rights.
    pub fn open_tables(self: &Arc<Self>) -> Vec<GameAccess> {
        let as_host = |(table, _): &(Arc<LiveTable>, _)| GameAccess {
            runtime: self.clone(),
            table: table.clone(),
            role: Role::Host,
        };
        self.open.read().values().map(as_host).collect()
    }

    /// Runs `job` on the advice pool, in its turn. Its flag turns true once nobody waits for it.
    pub async fn think<T: Send + 'static>(
        &self,
        caller: &Caller,
        effort: Effort,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.unless_stopping(self.advice.run(&caller.sharer(), effort, job)).await
    }

    /// A page of the caller's games, and where the next page starts.
    pub async fn list_games(
        &self,
        caller: &Caller,
        finished: Option<bool>,
        before_key: Option<i64>,
        page_size: u32,
    ) -> Result<(Vec<SavedGame>, Option<i64>)> {
        let limit = page_size.min(self.limits.page_size);
        Ok(self.store.list_games(GameFilter { owner: caller.name.clone(), finished, before_key, limit }).await?)
    }

    /// Repeats `write` for as long as the database fails, or until the server starts to drain.
    async fn until_stored<T, F: Future<Output = Result<T>>>(&self, write: impl FnMut() -> F) -> Result<T> {
        let failed = |error: &Refusal| error.reason == ErrorCode::StorageFailed;
        // A write that has begun is never cut short.
        let stopping = self.stopping.clone();
        let pause = move |time| {
            let waiting = stopping.clone().run_until_cancelled_owned(tokio::time::sleep(time));
            async { _ = waiting.await }
        };
        let retries = write.retry(ConstantBuilder::new().with_delay(STORE_RETRY).without_max_times());
        let written = retries.sleep(pause).when(|error| failed(error) && !self.stopping.is_cancelled()).await;
        written.map_err(|error| if failed(&error) { Refusal::shutting_down() } else { error })
    }

    /// Runs `work` unless the server starts to drain first.
    pub async fn unless_stopping<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            result = work => result,
            () = self.stopping.cancelled() => Err(Refusal::shutting_down()),
        }
    }
}

fn not_found(game_id: &str) -> Refusal {
    Refusal::new(
        ErrorCode::GameNotFound,
        format!("there is no game {}; give the `game_id` from CreateGame", excerpt(game_id)),
    )
}
