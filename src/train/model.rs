//! A network in floating point, with its gradient and the Adam optimiser.

use rayon::prelude::*;

use crate::agent::learned::{Feature, HIDDEN, SCALE, WeightRow};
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

pub type FloatRow = [f32; HIDDEN];

/// Row 0 holds the output weights, and row `f + 1` feature `f`, as in the stored form.
#[derive(Clone)]
pub struct FloatNetwork {
    rows: Vec<FloatRow>,
}

impl FloatNetwork {
    fn zeros(features: usize) -> FloatNetwork {
        FloatNetwork { rows: vec![[0.0; HIDDEN]; features + 1] }
    }

    fn random(features: usize, rng: &mut SplitMix) -> FloatNetwork {
        let mut model = FloatNetwork::zeros(features);
        model.rows.as_flattened_mut().iter_mut().for_each(|weight| *weight = (rng.unit() as f32 - 0.5) * 0.1);
        model.rows[0] = std::array::from_fn(|unit| if unit % 2 == 0 { 0.15 } else { -0.15 });
        model
    }

    pub fn quantised(&self) -> Vec<WeightRow> {
        self.rows.iter().map(|row| row.map(|weight| (weight * SCALE).round() as i16)).collect()
    }

    #[inline]
    pub fn sum(&self, mut total: FloatRow, features: &[Feature]) -> FloatRow {
        for &feature in features {
            add(&mut total, &self.rows[usize::from(feature) + 1]);
        }
        total
    }

    #[inline]
    pub fn output(&self, hidden: &FloatRow) -> f32 {
        // Eight running sums let the compiler use vectors.
        let mut lanes = [0.0; 8];
        for (units, weights) in hidden.as_chunks::<8>().0.iter().zip(self.rows[0].as_chunks::<8>().0) {
            (0..8).for_each(|lane| lanes[lane] += units[lane].max(0.0) * weights[lane]);
        }
        lanes.iter().sum()
    }

    /// Adds `slope` times the output's gradient for the output weights, and gives the same for the hidden sums.
    #[inline]
    pub fn back(&self, hidden: &FloatRow, slope: f32, gradient: &mut FloatNetwork) -> FloatRow {
        add(&mut gradient.rows[0], &hidden.map(|unit| unit.max(0.0) * slope));
        std::array::from_fn(|unit| if hidden[unit] > 0.0 { self.rows[0][unit] * slope } else { 0.0 })
    }

    #[inline]
    pub fn spread(&mut self, change: &FloatRow, features: &[Feature]) {
        for &feature in features {
            add(&mut self.rows[usize::from(feature) + 1], change);
        }
    }
}

#[inline]
pub fn add(total: &mut FloatRow, row: &FloatRow) {
    total.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
}

/// The actor's and the critic's gradients, summed over some games.
pub struct Gradients(pub [FloatNetwork; 2]);

impl Gradients {
    pub fn for_all(learners: &[Learner; 2]) -> Gradients {
        Gradients(learners.each_ref().map(|learner| FloatNetwork::zeros(learner.model.rows.len() - 1)))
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
    pub fn new(features: usize, rng: &mut SplitMix) -> Learner {
        let zeros = FloatNetwork::zeros(features);
        Learner { model: FloatNetwork::random(features, rng), mean: zeros.clone(), square: zeros, steps: 0 }
    }

    /// All that a checkpoint holds besides the steps.
    pub fn numbers(&self) -> impl Iterator<Item = &f32> {
        [&self.model, &self.mean, &self.square].into_iter().flat_map(|model| model.rows.as_flattened())
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        [&mut self.model, &mut self.mean, &mut self.square].into_iter().flat_map(|model| model.rows.as_flattened_mut())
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
            for (row, weights) in weights.iter_mut().enumerate() {
                let mut gradient = [0.0; HIDDEN];
                shares
                    .iter_mut()
                    .for_each(|share| add(&mut gradient, &std::mem::replace(&mut share[row], [0.0; HIDDEN])));
                for unit in 0..HIDDEN {
                    let (mean, square, gradient) = (&mut means[row][unit], &mut squares[row][unit], gradient[unit]);
                    *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient + TINY;
                    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient + TINY;
                    let moved = weights[unit] + rate * *mean / (square.sqrt() + DAMPING);
                    weights[unit] = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
                }
            }
        });
    }
}
