//! A network in floating point, with its gradient and the Adam optimiser.

use hanabi_arena::agent::playbook::{Feature, HIDDEN, SCALE};
use hanabi_arena::game::SplitMix;

/// Keeps the stored network's sums within its integers.
const LARGEST_WEIGHT: f32 = 3.0;

pub type Row = [f32; HIDDEN];

/// Row 0 holds the output weights, and row `f + 1` feature `f`, as in the stored form.
#[derive(Clone)]
pub struct Model {
    pub rows: Vec<Row>,
}

impl Model {
    pub fn zeros(features: usize) -> Model {
        Model { rows: vec![[0.0; HIDDEN]; features + 1] }
    }

    pub fn random(features: usize, dice: &mut SplitMix) -> Model {
        let mut model = Model::zeros(features);
        model.rows.as_flattened_mut().iter_mut().for_each(|weight| *weight = (dice.unit() as f32 - 0.5) * 0.1);
        model.rows[0] = std::array::from_fn(|unit| if unit % 2 == 0 { 0.15 } else { -0.15 });
        model
    }

    /// Takes over the stored weights; features added since keep their values.
    pub fn load(&mut self, bytes: &[u8]) {
        for (weight, pair) in self.rows.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(*pair)) / SCALE;
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows.as_flattened().iter().flat_map(|weight| ((weight * SCALE).round() as i16).to_le_bytes()).collect()
    }

    #[inline]
    pub fn sum(&self, mut total: Row, features: &[Feature]) -> Row {
        for &feature in features {
            add(&mut total, &self.rows[usize::from(feature) + 1]);
        }
        total
    }

    #[inline]
    pub fn output(&self, hidden: &Row) -> f32 {
        // Eight running sums let the compiler use vectors.
        let mut lanes = [0.0; 8];
        for (units, weights) in hidden.as_chunks::<8>().0.iter().zip(self.rows[0].as_chunks::<8>().0) {
            (0..8).for_each(|lane| lanes[lane] += units[lane].max(0.0) * weights[lane]);
        }
        lanes.iter().sum()
    }

    /// Adds `push` times the output's gradient for the output weights, and gives the same for the hidden sums.
    #[inline]
    pub fn back(&self, hidden: &Row, push: f32, gradient: &mut Model) -> Row {
        add(&mut gradient.rows[0], &hidden.map(|unit| unit.max(0.0) * push));
        std::array::from_fn(|unit| if hidden[unit] > 0.0 { self.rows[0][unit] * push } else { 0.0 })
    }

    #[inline]
    pub fn spread(&mut self, change: &Row, features: &[Feature]) {
        for &feature in features {
            add(&mut self.rows[usize::from(feature) + 1], change);
        }
    }
}

#[inline]
pub fn add(total: &mut Row, row: &Row) {
    total.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
}

/// A model that climbs its gradient.
pub struct Learner {
    pub model: Model,
    pub gradient: Model,
    mean: Model,
    square: Model,
    steps: i32,
}

impl Learner {
    pub fn new(model: Model) -> Learner {
        let zeros = Model::zeros(model.rows.len() - 1);
        Learner { model, gradient: zeros.clone(), mean: zeros.clone(), square: zeros, steps: 0 }
    }

    pub fn step(&mut self, rate: f32) {
        self.steps += 1;
        let rate = rate * (1.0 - 0.999f32.powi(self.steps)).sqrt() / (1.0 - 0.9f32.powi(self.steps));
        let moments = self.mean.rows.as_flattened_mut().iter_mut().zip(self.square.rows.as_flattened_mut());
        let weights = self.model.rows.as_flattened_mut().iter_mut().zip(self.gradient.rows.as_flattened_mut());
        for ((weight, gradient), (mean, square)) in weights.zip(moments) {
            // The small constants keep idle features' moments from turning denormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * *gradient + 1e-20;
            *square = 0.999 * *square + 0.001 * *gradient * *gradient + 1e-20;
            *weight = (*weight + rate * *mean / (square.sqrt() + 0.02)).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            *gradient = 0.0;
        }
    }
}
