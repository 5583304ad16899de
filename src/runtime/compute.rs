//! Pools for work that is too slow for the async threads.
//!
//! A job waits only behind its own caller's jobs of about its size. Other callers and other sizes have other threads,
//! among which the operating system shares the cores, and longer work runs at a lower priority.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use super::{STACK_BYTES, variants::with_payer};
use crate::{
    agent::{AgentSpec, search::SearchBudget},
    request::{ErrorCode, Refusal, Result},
};

/// The callers that get threads of their own at once, for each size of work. Any more share those.
const MOST_QUEUES: usize = 8;
/// A decision without search takes about as long as so many simulated moves.
const DECISION_WORK: u64 = 50;

/// How long a job is expected to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A few milliseconds.
    Quick,
    /// Up to about a second.
    Medium,
    Long,
}

impl Effort {
    pub fn of(agent: &AgentSpec, decisions: usize) -> Effort {
        match SearchBudget::of(agent).0.saturating_add(DECISION_WORK).saturating_mul(decisions as u64) {
            ..=1_000 => Effort::Quick,
            1_001..=250_000 => Effort::Medium,
            _ => Effort::Long,
        }
    }

    /// `None` for work that runs on tokio's threads for blocking, at the server's own priority.
    fn niceness(self) -> Option<i32> {
        match self {
            Effort::Quick => None,
            Effort::Medium => Some(5),
            Effort::Long => Some(10),
        }
    }
}

/// Runs jobs in order of arrival, a bounded number at once.
struct JobQueue {
    running: Arc<Semaphore>,
    /// A job that works in parallel, as search does, stays on these too.
    threads: Option<ThreadPool>,
}

/// A caller's hold on a queue, which lasts while it has jobs there.
struct QueueLease {
    queue: Arc<JobQueue>,
    admitted: Arc<Semaphore>,
}

#[derive(Default)]
struct EffortQueues {
    queues: Vec<Arc<JobQueue>>,
    leases: HashMap<String, Weak<QueueLease>>,
}

pub struct Pool {
    name: &'static str,
    threads: usize,
    queue: usize,
    /// By [`Effort`].
    lanes: [Mutex<EffortQueues>; 3],
}

/// Tells a job that nobody waits for it any more.
#[derive(Default)]
pub struct CancelOnDrop(pub Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Pool {
    /// For each caller and effort, the pool runs `threads` jobs, lets `queue` more wait, and refuses the rest.
    pub fn new(name: &'static str, threads: usize, queue: usize) -> Self {
        Self { name, threads, queue, lanes: Default::default() }
    }

    /// Runs `job` on another thread. If the future is dropped, a job that waits never starts, and
    /// one that runs sees its flag turn true; it keeps its place in the pool until it returns.
    pub async fn run<T: Send + 'static>(
        &self,
        caller: &str,
        effort: Effort,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let lease = self.lease(caller, effort)?;
        let busy = || Refusal::new(ErrorCode::ServerBusy, "too much of your work is waiting; try again shortly");
        let admitted = lease.admitted.clone().try_acquire_owned().map_err(|_| busy())?;
        let running = lease.queue.running.clone().acquire_owned().await.map_err(|_| busy())?;
        let (cancelled, (done, result), held) = (Arc::new(AtomicBool::new(false)), oneshot::channel(), lease.clone());
        let _guard = CancelOnDrop(cancelled.clone());
        let work = with_payer(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| job(&cancelled)));
            drop((admitted, running, held));
            let _ = done.send(outcome.ok());
        });
        match &lease.queue.threads {
            Some(threads) => threads.spawn(work),
            None => drop(tokio::task::spawn_blocking(work)),
        }
        result.await.ok().flatten().unwrap_or_else(|| Err(Refusal::internal("a job panicked")))
    }

    fn lease(&self, caller: &str, effort: Effort) -> Result<Arc<QueueLease>> {
        let mut lane = self.lanes[effort as usize].lock();
        if let Some(lease) = lane.leases.get(caller).and_then(Weak::upgrade) {
            return Ok(lease);
        }
        lane.leases.retain(|_, lease| lease.strong_count() > 0);
        let least_used = lane.queues.iter().min_by_key(|queue| Arc::strong_count(queue));
        let queue = match least_used.filter(|it| Arc::strong_count(it) == 1 || lane.queues.len() == MOST_QUEUES) {
            Some(queue) => queue.clone(),
            None => lane.queues.push_mut(Arc::new(self.new_queue(effort)?)).clone(),
        };
        let admitted = self.threads.saturating_add(self.queue).min(Semaphore::MAX_PERMITS);
        let lease = Arc::new(QueueLease { queue, admitted: Arc::new(Semaphore::new(admitted)) });
        lane.leases.insert(caller.to_owned(), Arc::downgrade(&lease));
        Ok(lease)
    }

    fn new_queue(&self, effort: Effort) -> Result<JobQueue> {
        let name = self.name;
        let build = |niceness| {
            let builder = ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
            builder.thread_name(move |_| name.to_owned()).start_handler(move |_| lower_priority(niceness)).build()
        };
        let threads = effort.niceness().map(build).transpose().map_err(Refusal::internal)?;
        Ok(JobQueue { running: Arc::new(Semaphore::new(self.threads)), threads })
    }
}

/// Of this thread. Other systems would lower the whole process's.
#[cfg(target_os = "linux")]
fn lower_priority(niceness: i32) {
    let _ = rustix::process::nice(niceness);
}

#[cfg(not(target_os = "linux"))]
fn lower_priority(_niceness: i32) {}
