//! Bounded pools for work that is too slow for the async threads.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::Semaphore;

use super::STACK_BYTES;
use crate::request::{ErrorCode, Refusal, Result};

/// Runs a bounded number of jobs at once, in order of arrival. Moves, searches and advice each have
/// a pool of their own, so no amount of the last two makes a move queue.
pub struct Pool {
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
    /// What a job may spread over; with `None`, every core.
    threads: Option<Arc<ThreadPool>>,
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
        Self { running: Arc::new(Semaphore::new(threads)), admitted: Arc::new(Semaphore::new(admitted)), threads: None }
    }

    /// As [`Pool::new`], but a job that works in parallel, as search does, stays on those threads too.
    pub fn confined(name: &'static str, threads: usize, queue: usize) -> Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let own = builder.thread_name(move |number| format!("{name}-{number}")).build().map_err(Refusal::internal)?;
        Ok(Self { threads: Some(Arc::new(own)), ..Self::new(threads, queue) })
    }

    /// Runs `job` on another thread. If the future is dropped, a job that waits never starts, and
    /// one that runs sees its flag turn true; it keeps its place in the pool until it returns.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let busy = || Refusal::new(ErrorCode::ServerBusy, "too much work is waiting; try again shortly");
        let admitted = self.admitted.clone().try_acquire_owned().map_err(|_| busy())?;
        let running = self.running.clone().acquire_owned().await.map_err(|_| busy())?;
        let cancelled = Arc::new(AtomicBool::new(false));
        let _guard = CancelOnDrop(cancelled.clone());
        let threads = self.threads.clone();
        tokio::task::spawn_blocking(move || {
            let _permits = (admitted, running);
            match threads {
                Some(threads) => threads.install(|| job(&cancelled)),
                None => job(&cancelled),
            }
        })
        .await?
    }
}
