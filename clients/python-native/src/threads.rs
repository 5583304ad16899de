//! An environment's threads. Those of rayon's own pool would be missing in a forked process.

use std::{num::NonZero, process, thread::available_parallelism};

use hanabi_arena::{
    arena::environment::{GAMES_A_THREAD, Setup},
    request::{ErrorCode, Result},
};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Threads {
    /// 0 where the caller's thread does all the work.
    count: usize,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Threads {
    pub fn new(setup: &Setup, most: Option<usize>) -> Threads {
        // Without agents a step is so short that, on a busy machine, waiting for a thread costs more than it gains.
        let cores = || available_parallelism().map_or(1, NonZero::get);
        let most = most.unwrap_or_else(|| if setup.has_agents() { cores() } else { 1 });
        let count = match most.min(setup.games / GAMES_A_THREAD) {
            _ if setup.has_agents() => most,
            ..=1 => 0,
            useful => useful,
        };
        Threads { count, pool: None }
    }

    pub fn pool(&mut self) -> Result<Option<&ThreadPool>> {
        if self.count > 0 && self.pool.as_ref().is_none_or(|(owner, _)| *owner != process::id()) {
            // The parent's threads are not here to be told to stop.
            std::mem::forget(self.pool.take());
            let pool = ThreadPoolBuilder::new().num_threads(self.count).build().map_err(ErrorCode::Internal.wrap())?;
            self.pool = Some((process::id(), pool));
        }
        Ok(self.pool.as_ref().map(|(_, pool)| pool))
    }
}
