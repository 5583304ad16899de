//! Bounded pools for work that is too slow for the async threads.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use tokio::sync::Semaphore;

use super::{Error, Reason, Result};

/// Runs a bounded number of jobs at once, in order of arrival. Moves and advice each have a pool
/// of their own, so no amount of advice makes a move queue.
pub struct Pool {
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
}

/// Tells a job that nobody waits for it any more.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Pool {
    /// A pool that runs `threads` jobs, lets `queue` more wait, and refuses the rest.
    pub fn new(threads: usize, queue: usize) -> Self {
        let admitted = threads.saturating_add(queue).min(Semaphore::MAX_PERMITS);
        Self { running: Arc::new(Semaphore::new(threads)), admitted: Arc::new(Semaphore::new(admitted)) }
    }

    /// Runs `job` on another thread. If the future is dropped, a job that waits never starts, and
    /// one that runs sees its flag turn true; it keeps its place in the pool until it returns.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let busy = || Error::new(Reason::ServerBusy, "too much work is waiting; try again shortly");
        let admitted = self.admitted.clone().try_acquire_owned().map_err(|_| busy())?;
        let running = self.running.clone().acquire_owned().await.map_err(|_| busy())?;
        let cancelled = Arc::new(AtomicBool::new(false));
        let _guard = CancelOnDrop(cancelled.clone());
        tokio::task::spawn_blocking(move || {
            let _permits = (admitted, running);
            job(&cancelled)
        })
        .await?
    }
}
