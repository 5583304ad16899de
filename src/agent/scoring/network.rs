use arrayvec::ArrayVec;
use multiversion::multiversion;

use super::{Feature, FeatureLayout, MoveFeatures};
use crate::game::{MAX_MOVES, Move};

/// The hidden layer is made of blocks of so many units. The blocks' outputs add up.
pub const BLOCK_UNITS: usize = 64;
pub const MOST_BLOCKS: usize = 2;
/// A stored weight is the trained one times this.
pub const SCALE: f32 = 512.0;

pub type WeightRow = [i16; BLOCK_UNITS];
type RawScores = ArrayVec<i32, MAX_MOVES>;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedRow(WeightRow);

/// Scores a move from its features and the situation's, through one hidden layer.
///
/// The arithmetic is in integers, so that every machine plays the same games.
pub struct Network {
    blocks: usize,
    /// The output weights and then each feature's, with the blocks side by side.
    rows: Vec<AlignedRow>,
}

impl Network {
    /// From the rows of a weights file.
    pub fn new(rows: &[WeightRow], layout: FeatureLayout) -> Network {
        let length = layout.count + 1;
        let side_by_side = (0..length).flat_map(|row| rows[row..].iter().step_by(length));
        Network { blocks: rows.len() / length, rows: side_by_side.copied().map(AlignedRow).collect() }
    }

    /// The score of each move on offer, in order. A gap of 1 makes a move e times as likely in training.
    pub fn scores(&self, offered: &MoveFeatures) -> impl Iterator<Item = f64> + use<> {
        let mut scores = RawScores::new();
        score_moves(self, offered, &mut scores);
        scores.into_iter().map(|score| f64::from(score) / f64::from(SCALE * SCALE))
    }

    /// The first of the best moves.
    #[inline]
    pub fn best(&self, offered: &MoveFeatures) -> Move {
        let mut scores = RawScores::new();
        if offered.moves().len() > 1 {
            score_moves(self, offered, &mut scores);
        }
        // The score and the place in one number, so that no branch picks the greatest.
        let keys = scores.iter().enumerate().map(|(index, &score)| i64::from(score) << 8 | (255 - index as i64));
        offered.moves()[keys.max().map_or(0, |key| 255 - (key & 255) as usize)]
    }
}

/// The widest vectors of the processor are found at run time. Every 64-bit Arm has NEON, so it needs no choice.
#[multiversion(targets("x86_64+avx2+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn score_moves(network: &Network, offered: &MoveFeatures, scores: &mut RawScores) {
    match network.blocks {
        1 => score_in_blocks::<1>(network.rows.as_chunks().0, offered, scores),
        _ => score_in_blocks::<MOST_BLOCKS>(network.rows.as_chunks().0, offered, scores),
    }
}

#[inline(always)]
fn score_in_blocks<const BLOCKS: usize>(rows: &[[AlignedRow; BLOCKS]], offered: &MoveFeatures, scores: &mut RawScores) {
    let (output, rows) = (&std::array::from_fn(|block| rows[0][block].0), &rows[1..]);
    let situation = sum([[0; BLOCK_UNITS]; BLOCKS], rows, offered.situation());
    for index in 0..offered.moves().len() {
        let hidden = sum(situation, rows, offered.features(index));
        scores.push(activate(&hidden, output));
    }
}

#[inline(always)]
fn sum<const BLOCKS: usize>(
    mut total: [WeightRow; BLOCKS],
    rows: &[[AlignedRow; BLOCKS]],
    features: &[Feature],
) -> [WeightRow; BLOCKS] {
    for &feature in features {
        for (total, row) in total.iter_mut().zip(&rows[usize::from(feature)]) {
            total.iter_mut().zip(&row.0).for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
        }
    }
    total
}

// Kept out of line: inlined, the compiler no longer finds the vector multiply-add.
#[multiversion(targets("x86_64+avx2+avx512f+avx512bw+avx512vl", "x86_64+avx2"), attrs(inline(never)))]
fn activate<const BLOCKS: usize>(hidden: &[WeightRow; BLOCKS], output: &[WeightRow; BLOCKS]) -> i32 {
    let pairs = hidden.as_flattened().iter().zip(output.as_flattened());
    pairs.map(|(&unit, &weight)| i32::from(unit.max(0)) * i32::from(weight)).fold(0, i32::wrapping_add)
}
