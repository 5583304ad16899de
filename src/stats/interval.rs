use std::sync::OnceLock;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// A measured value and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    fn around(value: f64, half_width: f64) -> Estimate {
        Estimate { value, low: value - half_width, high: value + half_width }
    }

    /// Cuts the interval to the values that are possible.
    pub fn within(self, least: f64, most: f64) -> Estimate {
        Estimate { low: self.low.max(least), high: self.high.min(most), ..self }
    }

    pub fn negated(self) -> Estimate {
        Estimate { value: 0.0 - self.value, low: 0.0 - self.high, high: 0.0 - self.low }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// The mean and spread of independent scores, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: u64,
    sum: f64,
    squared_deviations: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let before = self.mean();
        self.count += 1;
        self.sum += value;
        self.squared_deviations += (value - before) * (value - self.mean());
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    pub(super) fn squared_deviations(&self) -> f64 {
        self.squared_deviations
    }

    /// Student's interval of the mean. One value gives an endless interval, and none gives `None`.
    pub fn estimate(&self) -> Option<Estimate> {
        let half_width = match self.count {
            0 => return None,
            1 => f64::INFINITY,
            // Equal scores do not prove that there is no spread, so at least one is taken to be a point off.
            count => {
                let least = 1.0 / (count * (count - 1)) as f64;
                student(count - 1) * self.variance_of_mean().max(least).sqrt()
            }
        };
        Some(Estimate::around(self.mean(), half_width))
    }

    /// 0 for a single value.
    pub(super) fn variance_of_mean(&self) -> f64 {
        let count = self.count as f64;
        self.squared_deviations / (count - 1.0).max(1.0) / count
    }
}

/// The 97.5th percentile of Student's distribution, for 1 degree of freedom or more.
pub(super) fn student(freedom: u64) -> f64 {
    // A report asks for the same few again and again.
    static KNOWN: [OnceLock<f64>; 1000] = [const { OnceLock::new() }; 1000];
    match (KNOWN.get(freedom as usize), StudentsT::new(0.0, 1.0, freedom as f64)) {
        (Some(known), Ok(distribution)) => *known.get_or_init(|| distribution.inverse_cdf(0.975)),
        // The first term of Fisher's expansion, which is by now right to five places.
        _ => Z + (Z.powi(3) + Z) / (4.0 * freedom as f64),
    }
}

/// Wilson's interval of a rate over `trials`, which are at least one. Each end has a continuity correction, without which
/// a rare event's rate is missed up to one time in six.
pub fn wilson(rate: f64, trials: u64) -> Estimate {
    let trials = trials as f64;
    let weight = Z * Z / trials;
    let [low, high] = [-1.0, 1.0].map(|side: f64| {
        let rate = (rate + side / (2.0 * trials)).clamp(0.0, 1.0);
        (rate + weight / 2.0 + side * Z * ((rate * (1.0 - rate) + weight / 4.0) / trials).sqrt()) / (1.0 + weight)
    });
    Estimate { value: rate, low: low.clamp(0.0, rate), high: high.clamp(rate, 1.0) }
}

/// The jackknife's interval of a figure over `count` members. `figure` gives it with one of them left out, or none.
pub fn jackknife(count: usize, figure: impl Fn(Option<usize>) -> Option<f64>) -> Option<Estimate> {
    let mut without = Moments::default();
    (0..count).filter_map(|member| figure(Some(member))).for_each(|value| without.add(value));
    let (members, is_whole) = (count as f64, without.count == count as u64 && count > 1);
    let error = (without.squared_deviations * (members - 1.0) / members).sqrt();
    Some(Estimate::around(figure(None)?, if is_whole { student(count as u64 - 1) * error } else { f64::INFINITY }))
}
