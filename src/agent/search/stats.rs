//! What the games after a move add up to.

use crate::game::Move;

/// The final scores of one move, and their differences from the first move's in the same worlds.
#[derive(Clone, Copy, Debug)]
pub struct MoveStats {
    pub action: Move,
    /// How far the policy's score for it falls short of the best.
    pub gap: f64,
    /// Whether it makes the ending sure.
    pub is_sure: bool,
    /// How many more points than the first move it risks by losing the last life at once. It may be negative.
    pub stake: f64,
    /// The points that it is expected to lose, by what can be seen of it without a search.
    pub harm: f64,
    weight: f64,
    score: f64,
    score_squared: f64,
    gain: f64,
    gain_squared: f64,
    /// Whether every world was played.
    pub exact: bool,
    /// What one point in one game adds to a sample, which may be the mean of several games.
    pub point: f64,
}

impl MoveStats {
    pub fn new(action: Move, gap: f64) -> MoveStats {
        MoveStats {
            action,
            gap,
            is_sure: false,
            stake: 0.0,
            harm: 0.0,
            weight: 0.0,
            score: 0.0,
            score_squared: 0.0,
            gain: 0.0,
            gain_squared: 0.0,
            exact: false,
            point: 1.0,
        }
    }

    pub fn sure(action: Move) -> MoveStats {
        MoveStats { is_sure: true, ..MoveStats::new(action, 0.0) }
    }

    pub fn add(&mut self, score: f64, baseline: f64, weight: f64) {
        self.weight += weight;
        self.score += weight * score;
        self.score_squared += weight * score * score;
        self.gain += weight * (score - baseline);
        self.gain_squared += weight * (score - baseline) * (score - baseline);
    }

    /// The mean score and its standard error, if any game was played.
    pub fn score(&self) -> Option<(f64, f64)> {
        (self.weight > 0.0).then(|| {
            let (mean, variance) = self.estimate(self.score, self.score_squared);
            (mean, variance.sqrt())
        })
    }

    /// The mean gain, and the variance of that mean.
    pub fn gain(&self) -> (f64, f64) {
        self.estimate(self.gain, self.gain_squared)
    }

    fn estimate(&self, sum: f64, squares: f64) -> (f64, f64) {
        let mean = sum / self.weight.max(f64::MIN_POSITIVE);
        // One imagined game that differs by a point keeps a run of ties from looking like certainty.
        let spread =
            (squares + self.point * self.point - sum * mean).max(0.0) / (self.weight * (self.weight - 1.0)).max(1.0);
        (mean, if self.exact { 0.0 } else { spread })
    }
}
