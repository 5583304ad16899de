use super::{Feature, MoveFeatures};
use crate::game::Move;

/// Units in the hidden layer.
pub const HIDDEN: usize = 64;
/// A stored weight is the trained one times this.
pub const SCALE: f32 = 512.0;

pub type WeightRow = [i16; HIDDEN];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedRow(WeightRow);

/// Scores a move from its features and the situation's, through one hidden layer.
///
/// The arithmetic is in integers, so that every machine plays the same games.
pub struct Network {
    output: WeightRow,
    rows: Vec<AlignedRow>,
}

impl Network {
    /// From the rows of a weights file: the output weights, then one row a feature.
    pub fn new(rows: &[WeightRow]) -> Network {
        Network { output: rows[0], rows: rows[1..].iter().copied().map(AlignedRow).collect() }
    }

    /// The score of each move on offer, in order. A gap of 1 makes a move e times as likely in training.
    pub fn scores<'a>(&'a self, offered: &'a MoveFeatures) -> impl Iterator<Item = f64> + 'a {
        self.raw_scores(offered).map(|score| f64::from(score) / f64::from(SCALE * SCALE))
    }

    /// The first of the best moves.
    #[inline]
    pub fn best(&self, offered: &MoveFeatures) -> Move {
        let mut best = (i32::MIN, 0);
        if offered.moves().len() > 1 {
            for (index, score) in self.raw_scores(offered).enumerate() {
                if score > best.0 {
                    best = (score, index);
                }
            }
        }
        offered.moves()[best.1]
    }

    #[inline]
    fn raw_scores<'a>(&'a self, offered: &'a MoveFeatures) -> impl Iterator<Item = i32> + 'a {
        let situation = self.sum([0; HIDDEN], offered.situation());
        (0..offered.moves().len()).map(move |index| self.activate(&self.sum(situation, offered.features(index))))
    }

    #[inline]
    fn sum(&self, mut total: WeightRow, features: &[Feature]) -> WeightRow {
        for &feature in features {
            for (sum, weight) in total.iter_mut().zip(&self.rows[usize::from(feature)].0) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        total
    }

    // Kept out of line: inlined, the compiler no longer finds the vector multiply-add.
    #[inline(never)]
    fn activate(&self, hidden: &WeightRow) -> i32 {
        let products =
            hidden.iter().zip(&self.output).map(|(&unit, &weight)| i32::from(unit.max(0)) * i32::from(weight));
        products.fold(0, i32::wrapping_add)
    }
}
