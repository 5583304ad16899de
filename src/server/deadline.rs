//! A call's deadline. tonic would end a late call as `CANCELLED`, and tell its handler nothing.

use std::time::Duration;

use axum::http::Request;
use tokio::time::Instant;

/// How far ahead of tonic's own timer a deadline falls.
const LEAD: Duration = Duration::from_millis(2);
/// A call that can answer early leaves a fifth of its time for that, but no more than this.
const MOST_TO_WRAP_UP: Duration = Duration::from_secs(1);

/// In a request's extensions.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub at: Instant,
    /// When to stop working, so as to answer in time.
    pub wrap_up: Instant,
}

pub fn stamp<B>(mut request: Request<B>) -> Request<B> {
    let header = |name| request.headers().get(name)?.to_str().ok();
    // The Connect protocol allows ten digits.
    let plain = || header("connect-timeout-ms").filter(|it| it.len() <= 10)?.parse().ok().map(Duration::from_millis);
    if let Some(time) = header("grpc-timeout").and_then(parse).or_else(plain) {
        let (now, time) = (Instant::now(), time.saturating_sub(LEAD));
        request
            .extensions_mut()
            .insert(Deadline { at: now + time, wrap_up: now + (time - MOST_TO_WRAP_UP.min(time / 5)) });
    }
    request
}

fn parse(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(number.parse().ok()?)
}
