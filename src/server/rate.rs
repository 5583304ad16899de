//! Counting each caller's calls, a second at a time.

use std::{
    collections::HashMap,
    net::IpAddr,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::request::{ErrorCode, Refusal, Result};

#[derive(PartialEq, Eq, Hash)]
pub enum RateKey {
    Key(String),
    Address(Option<IpAddr>),
}

pub struct Rate {
    per_second: u32,
    /// When this second began, and its calls. All are forgotten with it, which bounds their memory.
    second: Mutex<(Instant, HashMap<RateKey, u32>)>,
}

impl Rate {
    pub fn new(per_second: u32) -> Self {
        Self { per_second, second: Mutex::new((Instant::now(), HashMap::new())) }
    }

    pub fn count(&self, source: RateKey) -> Result<()> {
        let mut second = self.second.lock();
        if second.0.elapsed() >= Duration::from_secs(1) {
            *second = (Instant::now(), HashMap::new());
        }
        let calls = second.1.entry(source).or_default();
        if *calls >= self.per_second {
            let message = format!("the limit is {} calls a second; try again in a second", self.per_second);
            return Err(Refusal::new(ErrorCode::RateLimited, message));
        }
        *calls += 1;
        Ok(())
    }
}
