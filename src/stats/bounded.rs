//! The interval of a mean score.
//!
//! A sample's own spread says nothing of a rare result that it happens to lack, such as a strike-out. So each end of the
//! interval is Student's, with one more sample at that end of the range.

use super::interval::student;
use super::{Estimate, Moments};

/// The mean of samples from a known range, or an average or a difference of such means.
#[derive(Clone, Copy, Debug)]
pub struct BoundedMean {
    value: f64,
    variance: f64,
    /// The fewest behind any of its parts.
    samples: u64,
    /// How far one more sample could lower the value, and raise it.
    reach: [f64; 2],
}

impl BoundedMean {
    /// Of scores from 0 to `most`, if there are any.
    pub fn of(scores: &Moments, most: f64) -> Option<BoundedMean> {
        let (value, samples) = (scores.mean(), scores.count());
        let reach = [value, most - value].map(|room| room / (samples + 1) as f64);
        (samples > 0).then(|| BoundedMean { value, variance: scores.variance_of_mean(), samples, reach })
    }

    /// Each part weighs the same. Unless they are `independent`, they are taken to rise and fall together.
    pub fn average(parts: &[BoundedMean], independent: bool) -> Option<BoundedMean> {
        let each = |of: &dyn Fn(&BoundedMean) -> f64| Vec::from_iter(parts.iter().map(of));
        let mean = |of: &dyn Fn(&BoundedMean) -> f64| each(of).iter().sum::<f64>() / parts.len() as f64;
        let reach = |end: usize| match independent {
            true => each(&|part| part.reach[end]).into_iter().fold(0.0, f64::max) / parts.len() as f64,
            false => mean(&|part| part.reach[end]),
        };
        Some(BoundedMean {
            samples: parts.iter().map(|part| part.samples).min()?,
            value: mean(&|part| part.value),
            variance: match independent {
                true => mean(&|part| part.variance) / parts.len() as f64,
                false => mean(&|part| part.variance.sqrt()).powi(2),
            },
            reach: [reach(0), reach(1)],
        })
    }

    /// The difference of two independent means.
    pub fn minus(self, other: BoundedMean) -> BoundedMean {
        BoundedMean {
            value: self.value - other.value,
            variance: self.variance + other.variance,
            samples: self.samples.min(other.samples),
            reach: [self.reach[0].max(other.reach[1]), self.reach[1].max(other.reach[0])],
        }
    }

    /// The same quantity with the value and the spread of `samples`, which allow for what its parts have in common.
    pub fn measured_by(self, samples: &Moments) -> Option<BoundedMean> {
        let reach = self.reach.map(|reach| reach * (self.samples + 1) as f64 / (samples.count() + 1) as f64);
        Some(BoundedMean { reach, ..BoundedMean::of(samples, 0.0)? })
    }

    pub fn estimate(self) -> Estimate {
        let errors = student(self.samples);
        let [down, up] = self.reach.map(|reach| reach + errors * (self.variance + reach * reach).sqrt());
        Estimate { value: self.value, low: self.value - down, high: self.value + up }
    }
}
