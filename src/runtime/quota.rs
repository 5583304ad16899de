//! How much of each open thing the server holds, and each key of it.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use crate::request::{ErrorCode, Refusal, Result, ServiceLimits};

pub struct Quotas {
    pub custom_variants: Arc<Quota>,
    /// Counted in the database, so nothing is claimed of it.
    pub profiles: Arc<Quota>,
    pub games: Arc<Quota>,
    pub env_games: Arc<Quota>,
    pub env_readers: Arc<Quota>,
    pub tournaments: Arc<Quota>,
    pub bot_connections: Arc<Quota>,
    pub streams: Arc<Quota>,
    pub waiting_bytes: Arc<Quota>,
}

impl Quotas {
    pub fn new(limits: &ServiceLimits) -> Self {
        let quota = |name, limit: usize, remedy| {
            let share = (limit as u64 * limits.key_share_percent as u64).div_ceil(100) as usize;
            Arc::new(Quota { name, limit, share, remedy, held: Mutex::default() })
        };
        Self {
            custom_variants: quota("custom_variants", limits.custom_variants, VARIANTS_REMEDY),
            profiles: quota("stored_profiles", limits.stored_profiles, PROFILES_REMEDY),
            games: quota("open_games", limits.open_games, "abandon some, or run `hanabi admin clear --games`"),
            env_games: quota("env_games", limits.env_games, "close some, or run `hanabi admin clear --environments`"),
            env_readers: quota("env_readers", limits.env_readers, READERS_REMEDY),
            tournaments: quota("open_tournaments", limits.open_tournaments, "cancel some, or wait"),
            bot_connections: quota("bot_connections", limits.bot_connections, STREAMS_REMEDY),
            streams: quota("open_streams", limits.open_streams, STREAMS_REMEDY),
            waiting_bytes: quota("waiting_bytes", limits.waiting_bytes, "try again shortly"),
        }
    }

    /// Room for a large call. One that is larger than a caller's share takes all of it, and so runs alone.
    pub fn waiting(&self, caller: &str, bytes: usize) -> Result<Reservation> {
        let claimed = self.waiting_bytes.claim(caller, bytes.min(self.waiting_bytes.share));
        claimed.map_err(|_| Refusal::new(ErrorCode::ServerBusy, "too many large calls are waiting; try again shortly"))
    }
}

const VARIANTS_REMEDY: &str = "use one that was described before, or have the server restarted";
const PROFILES_REMEDY: &str = "delete some, and the games and tournaments that use them";
const READERS_REMEDY: &str = "ask for fewer games, or seat `epistemic:partner=NAME`, which reads nobody";
const STREAMS_REMEDY: &str = "close some, or run `hanabi admin clear --streams`";

pub struct Quota {
    name: &'static str,
    limit: usize,
    share: usize,
    remedy: &'static str,
    held: Mutex<Holdings>,
}

#[derive(Default)]
struct Holdings {
    total: usize,
    by_key: HashMap<Arc<str>, usize>,
}

/// Held for as long as the thing is open.
pub struct Reservation {
    quota: Arc<Quota>,
    key: Arc<str>,
    amount: usize,
}

impl Quota {
    /// The nameless key is every caller of a server without keys, and so may take all.
    pub fn claim(self: &Arc<Self>, key: &str, amount: usize) -> Result<Reservation> {
        let mut held = self.held.lock();
        self.check(key, held.by_key.get(key).copied().unwrap_or(0), held.total, amount)?;
        Ok(self.add(&mut held, key, amount))
    }

    /// Whether there is room for `amount` more, where the key holds `own` of a `total`.
    pub fn check(&self, key: &str, own: usize, total: usize, amount: usize) -> Result<()> {
        let Quota { name, limit, share, remedy, .. } = *self;
        let message = if !key.is_empty() && own + amount > share {
            format!("your key would hold {}, and its share of the limit {name} is {share}; {remedy}", own + amount)
        } else if total + amount > limit {
            format!("the server would hold {}, and the limit {name} is {limit}; {remedy}", total + amount)
        } else {
            return Ok(());
        };
        Err(Refusal::new(ErrorCode::LimitExceeded, message))
    }

    /// For what is stored already, and must open whatever the limits are now.
    pub fn force(self: &Arc<Self>, key: &str, amount: usize) -> Reservation {
        self.add(&mut self.held.lock(), key, amount)
    }

    fn add(self: &Arc<Self>, held: &mut Holdings, key: &str, amount: usize) -> Reservation {
        let key: Arc<str> = held.by_key.get_key_value(key).map_or_else(|| key.into(), |(key, _)| key.clone());
        *held.by_key.entry(key.clone()).or_default() += amount;
        held.total += amount;
        Reservation { quota: self.clone(), key, amount }
    }

    pub fn total(&self) -> usize {
        self.held.lock().total
    }

    pub fn by_key(&self) -> HashMap<Arc<str>, usize> {
        self.held.lock().by_key.clone()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut held = self.quota.held.lock();
        held.total -= self.amount;
        if let Some(own) = held.by_key.get_mut(&self.key) {
            *own -= self.amount;
            if *own == 0 {
                held.by_key.remove(&self.key);
            }
        }
    }
}
