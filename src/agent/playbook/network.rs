use super::{Feature, Sheet};
use crate::game::Move;

/// Units in the hidden layer.
pub const HIDDEN: usize = 64;
/// A stored weight is the tuned one times this.
pub const SCALE: f32 = 512.0;

type Row = [i16; HIDDEN];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedRow(Row);

/// Scores a move from its features and the situation's, through one hidden layer.
///
/// The arithmetic is in integers, so that every machine plays the same games.
pub struct Network {
    output: Row,
    rows: Vec<AlignedRow>,
}

impl Network {
    /// Reads what the tuner writes: little-endian rows, the output weights first and then one row a feature.
    pub fn from_bytes(bytes: &[u8], features: usize) -> Network {
        let mut rows = vec![AlignedRow([0; HIDDEN]); features + 1];
        for (weight, pair) in rows.iter_mut().flat_map(|row| &mut row.0).zip(bytes.as_chunks().0) {
            *weight = i16::from_le_bytes(*pair);
        }
        Network { output: rows.remove(0).0, rows }
    }

    /// The score of each move on the sheet, in order. A gap of 1 makes a move e times as likely in tuning.
    pub fn scores<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = f64> + 'a {
        self.raw_scores(sheet).map(|score| f64::from(score) / f64::from(SCALE * SCALE))
    }

    /// The first of the best moves.
    #[inline]
    pub fn best(&self, sheet: &Sheet) -> Move {
        let mut best = (i32::MIN, 0);
        if sheet.moves().len() > 1 {
            for (index, score) in self.raw_scores(sheet).enumerate() {
                if score > best.0 {
                    best = (score, index);
                }
            }
        }
        sheet.moves()[best.1]
    }

    #[inline]
    fn raw_scores<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = i32> + 'a {
        let situation = self.sum([0; HIDDEN], sheet.situation());
        (0..sheet.moves().len()).map(move |index| self.activate(&self.sum(situation, sheet.features(index))))
    }

    #[inline]
    fn sum(&self, mut total: Row, features: &[Feature]) -> Row {
        for &feature in features {
            for (sum, weight) in total.iter_mut().zip(&self.rows[usize::from(feature)].0) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        total
    }

    // Kept out of line: inlined, the compiler no longer finds the vector multiply-add.
    #[inline(never)]
    fn activate(&self, hidden: &Row) -> i32 {
        let products =
            hidden.iter().zip(&self.output).map(|(&unit, &weight)| i32::from(unit.max(0)) * i32::from(weight));
        products.fold(0, i32::wrapping_add)
    }
}
