//! Trying again when a server is busy, or gone for a while.

use std::time::{Duration, Instant};

use backon::{ExponentialBuilder, Retryable};
use parking_lot::Mutex;

use super::{ClientError, reason};
use crate::request::ErrorCode;

const FIRST_DELAY: Duration = Duration::from_millis(100);
const LONGEST_DELAY: Duration = Duration::from_millis(500);

/// How long to keep trying, counted from each loss of the server.
pub struct Patience {
    time: Duration,
    lost: Mutex<Option<Instant>>,
}

impl Default for Patience {
    fn default() -> Self {
        Self::new(Duration::from_secs(30))
    }
}

impl Patience {
    pub fn new(time: Duration) -> Self {
        Self { time, lost: Mutex::new(None) }
    }

    /// Notes that the server has answered, so that the next loss gets the whole time again.
    pub fn renew(&self) {
        *self.lost.lock() = None;
    }

    /// Whether the call that failed with `error` is worth another try.
    pub fn bears(&self, error: &ClientError) -> bool {
        is_passing(error) && self.lost.lock().get_or_insert_with(Instant::now).elapsed() < self.time
    }

    /// `call` must be safe to repeat.
    pub async fn repeat<T, F: Future<Output = Result<T, ClientError>>>(
        &self,
        call: impl FnMut() -> F,
    ) -> Result<T, ClientError> {
        let delays = ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_delay(LONGEST_DELAY);
        call.retry(delays.without_max_times()).when(|error| self.bears(error)).await.inspect(|_| self.renew())
    }
}

fn is_passing(error: &ClientError) -> bool {
    use tonic::Code::{OutOfRange, Unavailable, Unimplemented};
    match error {
        ClientError::Unreachable { cause, .. } => !cause.contains("certificate"),
        ClientError::Refused(status) => match reason(status) {
            Some(reason) => status.code() == Unavailable || reason == ErrorCode::ServerBusy.name(),
            // A broken connection has no reason, and any of several codes.
            None => !matches!(status.code(), OutOfRange | Unimplemented),
        },
        _ => false,
    }
}
