//! How many games a bot has at once: enough to keep it busy, and few enough that they end early and steadily.

use std::time::Duration;

/// Turns may always wait this long, which gives a fast bot large batches and still ends a game in seconds.
const SHORT_WAIT: Duration = Duration::from_millis(150);
/// Beyond that, more games are opened until turns take this much longer than they did at best. A bot that thinks about
/// one turn at a time so gets two games, and one that thinks about many gets as many.
const MOST_SLOWDOWN: f64 = 1.5;
/// A bot whose turns wait less gets at most so many games, and one more for each that is over. Open games end together,
/// so hundreds of them at the start would leave the ranking empty for much of the run.
const FIRST_GAMES: u32 = 16;
/// The fewest answers that one adjustment goes by.
const FEWEST_ANSWERS: u32 = 8;

#[derive(Default)]
pub struct Pace {
    pub open_games: u32,
    pub finished_games: u32,
    /// The games that it may have open. It also gets as many as its connections ask for.
    pub allowed: u32,
    best_wait: Option<Duration>,
    answers: u32,
    waited: Duration,
}

impl Pace {
    /// `wait` is the time from a turn's start to its answer. Returns whether more games are now allowed.
    pub fn answered(&mut self, wait: Duration) -> bool {
        (self.answers, self.waited) = (self.answers + 1, self.waited + wait);
        if self.answers < FEWEST_ANSWERS.max(self.open_games) {
            return false;
        }
        let wait = std::mem::take(&mut self.waited) / std::mem::take(&mut self.answers);
        let best = *self.best_wait.insert(self.best_wait.map_or(wait, |best| best.min(wait)));
        let growth = SHORT_WAIT.max(best.mul_f64(MOST_SLOWDOWN)).div_duration_f64(wait).min(2.0);
        let most = if best < SHORT_WAIT { FIRST_GAMES + self.finished_games } else { u32::MAX };
        let allowed = most.min((f64::from(self.open_games) * growth).round() as u32);
        let before = std::mem::replace(&mut self.allowed, allowed);
        self.allowed > before
    }
}
