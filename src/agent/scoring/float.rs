//! A network in floating point, and its gradient.

use multiversion::multiversion;

use super::{BLOCK_UNITS, Feature, FeatureLayout, MOST_BLOCKS, SCALE, WeightRow};
use crate::game::SplitMix;

/// One block's units. Aligned, no vector of it lies across two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct FloatRow(pub [f32; BLOCK_UNITS]);

pub const ZEROS: FloatRow = FloatRow([0.0; BLOCK_UNITS]);

impl Default for FloatRow {
    fn default() -> FloatRow {
        ZEROS
    }
}

/// A number for each hidden unit. A narrower network leaves the last blocks at 0.
pub type Hidden = [FloatRow; MOST_BLOCKS];
pub const NO_SUMS: Hidden = [ZEROS; MOST_BLOCKS];

/// In each block, row 0 holds the output weights and row `f + 1` feature `f`, as in the stored form.
#[derive(Clone)]
pub struct FloatNetwork {
    pub rows: Vec<FloatRow>,
    rows_a_block: usize,
}

impl FloatNetwork {
    pub fn zeroed(&self) -> FloatNetwork {
        FloatNetwork { rows: vec![ZEROS; self.rows.len()], ..*self }
    }

    pub fn random(features: usize, units: usize, rng: &mut SplitMix) -> FloatNetwork {
        let mut draw = |_| FloatRow(std::array::from_fn(|_| (rng.unit() as f32 - 0.5) * 0.1));
        let mut rows: Vec<_> = (0..units / BLOCK_UNITS * (features + 1)).map(&mut draw).collect();
        let output = FloatRow(std::array::from_fn(|unit| if unit % 2 == 0 { 0.15 } else { -0.15 }));
        rows.iter_mut().step_by(features + 1).for_each(|row| *row = output);
        FloatNetwork { rows, rows_a_block: features + 1 }
    }

    /// From the rows of a weights file.
    pub fn of_rows(rows: &[WeightRow], layout: FeatureLayout) -> FloatNetwork {
        let rows = rows.iter().map(|row| FloatRow(row.map(|weight| f32::from(weight) / SCALE)));
        FloatNetwork { rows: rows.collect(), rows_a_block: layout.count + 1 }
    }

    /// With the first `features` of its features, or with more that weigh nothing yet.
    pub fn resized(&self, features: usize) -> FloatNetwork {
        let block = |rows: &[FloatRow]| Vec::from_iter((0..=features).map(|row| *rows.get(row).unwrap_or(&ZEROS)));
        FloatNetwork { rows: self.rows.chunks(self.rows_a_block).flat_map(block).collect(), rows_a_block: features + 1 }
    }

    pub fn quantised(&self) -> Vec<WeightRow> {
        self.rows.iter().map(|row| row.0.map(|weight| (weight * SCALE).round() as i16)).collect()
    }

    #[inline]
    fn outputs(&self) -> impl Iterator<Item = &FloatRow> {
        self.rows.iter().step_by(self.rows_a_block)
    }

    #[inline]
    pub fn add_features(&self, hidden: &mut Hidden, features: &[Feature]) {
        self.rows.chunks(self.rows_a_block).zip(hidden).for_each(|(rows, total)| gather(total, &rows[1..], features));
    }

    #[inline]
    pub fn output(&self, hidden: &Hidden) -> f32 {
        // Eight running sums let the compiler use vectors.
        let mut lanes = [0.0; 8];
        for (output, hidden) in self.outputs().zip(hidden) {
            for (units, weights) in hidden.0.as_chunks::<8>().0.iter().zip(output.0.as_chunks::<8>().0) {
                (0..8).for_each(|lane| lanes[lane] += units[lane].max(0.0) * weights[lane]);
            }
        }
        lanes.iter().sum()
    }

    /// Adds `slope` times the output's gradient for the output weights, and gives the same for the hidden sums.
    #[inline]
    pub fn back(&self, hidden: &Hidden, slope: f32, gradient: &mut FloatNetwork) -> Hidden {
        let mut change = NO_SUMS;
        for (block, (output, hidden)) in self.outputs().zip(hidden).enumerate() {
            through_units(hidden, output, slope, &mut gradient.rows[block * self.rows_a_block], &mut change[block]);
        }
        change
    }

    #[inline]
    pub fn spread(&mut self, change: &Hidden, features: &[Feature]) {
        let blocks = self.rows.chunks_mut(self.rows_a_block);
        blocks.zip(change).for_each(|(rows, change)| scatter(change, &mut rows[1..], features));
    }
}

impl FloatRow {
    #[inline(always)]
    pub fn add(&mut self, other: &FloatRow) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += value);
    }

    #[inline(always)]
    pub fn add_times(&mut self, factor: f32, other: &FloatRow) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += factor * value);
    }
}

// Each unit has its own sum, so wider vectors change no bit of it.
#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
pub fn gather(total: &mut FloatRow, rows: &[FloatRow], features: &[Feature]) {
    let mut sum = *total;
    for &feature in features {
        sum.add(&rows[usize::from(feature)]);
    }
    *total = sum;
}

#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
pub fn scatter(change: &FloatRow, rows: &mut [FloatRow], features: &[Feature]) {
    for &feature in features {
        rows[usize::from(feature)].add(change);
    }
}

#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn through_units(hidden: &FloatRow, output: &FloatRow, slope: f32, gradient: &mut FloatRow, change: &mut FloatRow) {
    for unit in 0..BLOCK_UNITS {
        // A mask, since the compiler would make a branch of a choice.
        let mask = u32::from(hidden.0[unit] > 0.0).wrapping_neg();
        let if_active = |value: f32| f32::from_bits(value.to_bits() & mask);
        gradient.0[unit] += if_active(hidden.0[unit]) * slope;
        change.0[unit] = if_active(output.0[unit] * slope);
    }
}

/// Turns log odds into probabilities.
pub fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = libm::expf((*score - best).max(-30.0)));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|chance| *chance /= total);
}
