//! Intervals and tests. Every interval is a 95% interval.

mod bounded;
mod interval;
mod sequential;

pub use bounded::BoundedMean;
pub use interval::{Estimate, Moments, jackknife, wilson};
pub use sequential::{SequentialTest, TestSettings, TestVerdict};
