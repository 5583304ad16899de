//! A sequential test by betting. A gambler stakes a share of their wealth on each difference beating a
//! bound. If its mean does not, then by Ville's inequality the chance that the wealth ever grows
//! `1/p`-fold is at most `p`, whatever the distribution, even one with no variance.

use serde::Serialize;

use super::Moments;

/// The most of its wealth that a bet may lose on one difference.
const MAX_LOSS: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestSettings {
    /// The smallest difference that matters.
    pub margin: f64,
    /// Bounds the chance of naming a winner between equals.
    pub alpha: f64,
    /// Bounds the chance of calling them equivalent when they differ by the margin or more.
    pub beta: f64,
}

impl Default for TestSettings {
    fn default() -> TestSettings {
        TestSettings { margin: 0.25, alpha: 0.05, beta: 0.05 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TestVerdict {
    Inconclusive,
    FirstBetter,
    SecondBetter,
    Equivalent,
}

/// A bet that the mean of `sign` times the difference is above `bound`.
#[derive(Clone, Copy, Debug)]
struct Bet {
    sign: f64,
    bound: f64,
    /// What the logarithm of the wealth must still gain. A bet that has won stays won.
    to_gain: f64,
}

#[derive(Clone, Debug)]
pub struct SequentialTest {
    margin: f64,
    range: f64,
    seen: Moments,
    rounds: u64,
    bets: [Bet; 4],
}

impl SequentialTest {
    /// A test of differences that lie between `-range` and `range`.
    pub fn new(settings: TestSettings, range: f64) -> SequentialTest {
        let TestSettings { margin, alpha, beta } = settings;
        let bet = |sign, bound, risk: f64| Bet { sign, bound, to_gain: -risk.ln() };
        let bets = [
            bet(1.0, 0.0, alpha / 2.0),
            bet(-1.0, 0.0, alpha / 2.0),
            bet(1.0, -margin, beta),
            bet(-1.0, -margin, beta),
        ];
        SequentialTest { margin, range, seen: Moments::default(), rounds: 0, bets }
    }

    /// Takes the first's score minus the second's. Once there is a verdict, it changes nothing.
    pub fn add(&mut self, difference: f64) {
        self.add_round(&[difference]);
    }

    /// Takes independent differences, and tests the average of their means, which may differ. One stake holds for them
    /// all, so the wealth is expected to grow no more than if each had that average: a product is largest for equal factors.
    pub fn add_round(&mut self, differences: &[f64]) {
        if self.verdict() != TestVerdict::Inconclusive {
            return;
        }
        // Stakes depend on earlier differences alone, starting from a guess at their spread.
        let guess = (self.range / 4.0).powi(2);
        let variance = (self.seen.squared_deviations() + guess) / (self.seen.count() + 1) as f64;
        for bet in self.bets.iter_mut().filter(|bet| bet.to_gain > 0.0) {
            let edge = (bet.sign * self.seen.mean() - bet.bound).max(self.margin / 2.0);
            let stake = (edge / (variance + edge * edge)).min(MAX_LOSS / self.range);
            bet.to_gain -= differences.iter().map(|it| (stake * (bet.sign * it - bet.bound)).ln_1p()).sum::<f64>();
        }
        differences.iter().for_each(|&difference| self.seen.add(difference));
        self.rounds += 1;
    }

    pub fn count(&self) -> u64 {
        self.rounds
    }

    pub fn verdict(&self) -> TestVerdict {
        match self.bets.map(|bet| bet.to_gain <= 0.0) {
            [true, ..] => TestVerdict::FirstBetter,
            [_, true, ..] => TestVerdict::SecondBetter,
            [_, _, true, true] => TestVerdict::Equivalent,
            _ => TestVerdict::Inconclusive,
        }
    }
}
