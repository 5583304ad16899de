//! Where advice and environments do their slow work.

use std::sync::{Arc, atomic::AtomicBool};

use super::{Result, Runtime};

/// The advice pool, as calls use it.
#[derive(Clone)]
pub struct Thinking {
    pub runtime: Arc<Runtime>,
}

impl Thinking {
    /// Runs `job` in its turn. Its flag turns true once nobody waits for it.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.runtime.unless_stopping(self.runtime.advice.run(job)).await
    }
}
