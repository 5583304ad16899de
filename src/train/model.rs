//! The Adam optimiser.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS};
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
        Learner::of(FloatNetwork::random(features, units, rng))
    }

    pub fn of(model: FloatNetwork) -> Learner {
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
            for (row, weights) in weights.iter_mut().enumerate() {
                let mut gradient = ZEROS;
                shares.iter_mut().for_each(|share| gradient.add(&std::mem::replace(&mut share[row], ZEROS)));
                climb(weights, &mut means[row], &mut squares[row], &gradient, rate);
            }
        });
    }
}

#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn climb(weights: &mut FloatRow, means: &mut FloatRow, squares: &mut FloatRow, gradient: &FloatRow, rate: f32) {
    for (unit, &gradient) in gradient.0.iter().enumerate() {
        let (mean, square) = (&mut means.0[unit], &mut squares.0[unit]);
        *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient + TINY;
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient + TINY;
        let moved = weights.0[unit] + rate * *mean / (square.sqrt() + DAMPING);
        weights.0[unit] = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
    }
}
