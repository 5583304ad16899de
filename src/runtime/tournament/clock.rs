//! The bots' clock, which stands still while this process is suspended.

use std::{
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

const BEAT: Duration = Duration::from_millis(50);
/// A thread reads the clock at each beat, so the rest of a longer gap between readings was not spent running.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// The last reading, and when it was taken.
static LAST: LazyLock<Mutex<(Duration, Instant)>> = LazyLock::new(|| {
    thread::spawn(|| {
        loop {
            thread::sleep(BEAT);
            now();
        }
    });
    Mutex::new((Duration::ZERO, Instant::now()))
});

pub fn now() -> Duration {
    let (reading, taken) = &mut *LAST.lock();
    let before = std::mem::replace(taken, Instant::now());
    *reading += (*taken - before).min(LONGEST_GAP);
    *reading
}

/// For ever if there is no `time`.
pub async fn until(time: Option<Duration>) {
    let Some(time) = time else { return std::future::pending().await };
    while let Some(left) = time.checked_sub(now()).filter(|left| !left.is_zero()) {
        tokio::time::sleep(left).await;
    }
}
