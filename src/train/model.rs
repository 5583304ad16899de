//! A network in floating point, with its gradient and the Adam optimiser.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::agent::learned::{BLOCK_UNITS, Feature, MOST_BLOCKS, SCALE, WeightRow};
use crate::game::SplitMix;

/// Keeps the stored network's sums within its integers.
const LARGEST_WEIGHT: f32 = 3.0;

/// How much of Adam's running mean and mean square a step keeps.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// Keeps the steps of rare features small.
const DAMPING: f32 = 0.02;
/// Keeps idle features' moments from turning denormal, which is slow.
const TINY: f32 = 1e-20;
const ROWS_A_TASK: usize = 128;

/// One block's units. Aligned, no vector of it lies across two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct FloatRow([f32; BLOCK_UNITS]);

const ZEROS: FloatRow = FloatRow([0.0; BLOCK_UNITS]);

/// A number for each hidden unit. A narrower network leaves the last blocks at 0.
pub type Hidden = [FloatRow; MOST_BLOCKS];
pub const NO_SUMS: Hidden = [ZEROS; MOST_BLOCKS];

/// In each block, row 0 holds the output weights and row `f + 1` feature `f`, as in the stored form.
#[derive(Clone)]
pub struct FloatNetwork {
    rows: Vec<FloatRow>,
    rows_a_block: usize,
}

impl FloatNetwork {
    fn zeroed(&self) -> FloatNetwork {
        FloatNetwork { rows: vec![ZEROS; self.rows.len()], ..*self }
    }

    fn random(features: usize, units: usize, rng: &mut SplitMix) -> FloatNetwork {
        let mut draw = |_| FloatRow(std::array::from_fn(|_| (rng.unit() as f32 - 0.5) * 0.1));
        let mut rows: Vec<_> = (0..units / BLOCK_UNITS * (features + 1)).map(&mut draw).collect();
        let output = FloatRow(std::array::from_fn(|unit| if unit % 2 == 0 { 0.15 } else { -0.15 }));
        rows.iter_mut().step_by(features + 1).for_each(|row| *row = output);
        FloatNetwork { rows, rows_a_block: features + 1 }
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
}

// Each unit has its own sum, so wider vectors change no bit of it.
#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn gather(total: &mut FloatRow, rows: &[FloatRow], features: &[Feature]) {
    let mut sum = *total;
    for &feature in features {
        sum.add(&rows[usize::from(feature)]);
    }
    *total = sum;
}

#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn scatter(change: &FloatRow, rows: &mut [FloatRow], features: &[Feature]) {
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

/// The actor's and the critic's gradients, summed over some games.
pub struct Gradients(pub [FloatNetwork; 2]);

impl Gradients {
    pub fn for_all(learners: &[Learner; 2]) -> Gradients {
        Gradients(learners.each_ref().map(|learner| learner.model.zeroed()))
    }
}

/// A model that climbs its gradient.
pub struct Learner {
    pub model: FloatNetwork,
    mean: FloatNetwork,
    square: FloatNetwork,
    pub steps: u64,
}

impl Learner {
    pub fn new(features: usize, units: usize, rng: &mut SplitMix) -> Learner {
        let model = FloatNetwork::random(features, units, rng);
        Learner { mean: model.zeroed(), square: model.zeroed(), model, steps: 0 }
    }

    /// All that a checkpoint holds besides the steps.
    pub fn numbers(&self) -> impl Iterator<Item = &f32> {
        [&self.model, &self.mean, &self.square].into_iter().flat_map(|model| &model.rows).flat_map(|row| &row.0)
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let models = [&mut self.model, &mut self.mean, &mut self.square];
        models.into_iter().flat_map(|model| &mut model.rows).flat_map(|row| &mut row.0)
    }

    /// Takes one step along the sum of `gradients`, and clears them.
    pub fn step<'a>(&mut self, rate: f32, gradients: impl Iterator<Item = &'a mut FloatNetwork>) {
        self.steps += 1;
        let unbias = |decay: f32| 1.0 - libm::powf(decay, self.steps as f32);
        let rate = rate * unbias(SQUARE_DECAY).sqrt() / unbias(MEAN_DECAY);
        let mut shares: Vec<_> = gradients.map(|gradient| gradient.rows.chunks_mut(ROWS_A_TASK)).collect();
        let moments = self.mean.rows.chunks_mut(ROWS_A_TASK).zip(self.square.rows.chunks_mut(ROWS_A_TASK));
        let with_shares = |rows| (rows, shares.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>());
        let tasks: Vec<_> = self.model.rows.chunks_mut(ROWS_A_TASK).zip(moments).map(with_shares).collect();
        tasks.into_par_iter().for_each(|((weights, (means, squares)), mut shares)| {
            for (row, FloatRow(weights)) in weights.iter_mut().enumerate() {
                let mut gradient = ZEROS;
                shares.iter_mut().for_each(|share| gradient.add(&std::mem::replace(&mut share[row], ZEROS)));
                for (unit, gradient) in gradient.0.into_iter().enumerate() {
                    let (mean, square) = (&mut means[row].0[unit], &mut squares[row].0[unit]);
                    *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient + TINY;
                    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient + TINY;
                    let moved = weights[unit] + rate * *mean / (square.sqrt() + DAMPING);
                    weights[unit] = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
                }
            }
        });
    }
}
