//! Where advice and environments do their slow work.

use std::sync::{Arc, atomic::AtomicBool};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Error, Reason, Result, Runtime, STACK_BYTES};
use crate::agent::{AgentSpec, search::Budget};

/// The advice pool, with rayon threads of its own. A search spreads over those alone, so it leaves
/// a core free and never queues ahead of a built-in seat's search.
#[derive(Clone)]
pub struct Thinking {
    pub runtime: Arc<Runtime>,
    threads: Arc<ThreadPool>,
}

impl Thinking {
    pub fn new(runtime: Arc<Runtime>) -> Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(runtime.limits.advice_threads).stack_size(STACK_BYTES);
        let threads = builder.thread_name(|number| format!("advice-{number}")).build().map_err(Error::internal)?;
        Ok(Self { runtime, threads: Arc::new(threads) })
    }

    /// Runs `job` in its turn. Its flag turns true once nobody waits for it.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let threads = self.threads.clone();
        let running = self.runtime.advice.run(move |cancelled| threads.install(|| job(cancelled)));
        self.runtime.unless_stopping(running).await
    }

    /// Refuses a call in which `agent` would search too much, for one decision or for all of them.
    pub fn check_search(&self, agent: &AgentSpec, decisions: usize) -> Result<()> {
        let (limits, Budget(budget)) = (&self.runtime.limits, Budget::of(agent));
        let message = if budget > limits.search_budget {
            format!("`{agent}` is over this server's limit of search={}", limits.search_budget)
        } else if budget.saturating_mul(decisions as u64) > limits.search_per_call {
            let most = limits.search_per_call / budget;
            format!("`{agent}` may make {most} decisions in a call, not {decisions}; ask for fewer, or search less")
        } else {
            return Ok(());
        };
        Err(Error::new(Reason::LimitExceeded, message))
    }
}
