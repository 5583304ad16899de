//! The flag `--threads`.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// More than any machine has cores. Many thousands would use up the system's memory or process ids.
const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn pool(&self) -> Result<ThreadPool> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        pool.context("cannot start the threads; ask for fewer with --threads")
    }

    /// For work that is in no pool of its own.
    pub fn use_everywhere(&self) -> Result<()> {
        let started = ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build_global();
        started.context("cannot start the threads; ask for fewer with --threads")
    }
}
