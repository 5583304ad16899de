//! A small network that moves as a bot did: behaviour cloning on [`TurnChoices`].
//!
//! A profile's imitation follows richer conventions, but takes far longer to fit and to play.

use arrayvec::ArrayVec;

use super::choices::{MoveChoice, TurnChoices};
use super::conditions::MoveFact;
use crate::agent::partners::index_at;
use crate::agent::scoring::float::{FloatNetwork, NO_SUMS, softmax};
use crate::agent::scoring::{BLOCK_UNITS, Feature, FeatureLayout, MoveFeatures, Network};
use crate::game::{MAX_MOVES, SplitMix};

/// Plays, discards and clues each have their own weights for each word of a move's bits.
const LAYOUT: FeatureLayout = FeatureLayout::EMPTY.then("kinds", 3, KIND_FEATURES);
const KIND_FEATURES: usize = 4 * 64;
const PASSES: usize = 3;
const RATE: f32 = 0.25;
/// A smaller error is not worth a step.
const LEAST_ERROR: f32 = 0.003;
/// A move that is this much less likely than the best is never made. A network gives every blunder some chance.
const LEAST_CHANCE: f32 = 0.01;

pub type MoveScores = ArrayVec<f32, MAX_MOVES>;

pub struct BotImitation(Network);

fn kind(choice: &MoveChoice) -> usize {
    usize::from(choice.is(MoveFact::IsDiscard)) + 2 * usize::from(choice.is(MoveFact::IsClue))
}

#[inline(always)]
fn each_feature(kind: usize, words: [u64; 4], mut add: impl FnMut(Feature)) {
    for (word, mut bits) in words.into_iter().enumerate() {
        while bits != 0 {
            add((kind * KIND_FEATURES + word * 64 + bits.trailing_zeros() as usize) as Feature);
            bits &= bits - 1;
        }
    }
}

/// Describes the moves of each kind in turn.
#[inline]
fn each_kind(turn: &TurnChoices, mut take: impl FnMut(&MoveFeatures)) {
    let mut offered = MoveFeatures::default();
    for moves in turn.moves.chunk_by(|one, other| kind(one) == kind(other)) {
        offered.clear();
        each_feature(kind(&moves[0]), [0, 0, 0, moves[0].setting], |feature| offered.note(feature));
        for choice in moves {
            offered.offer(choice.action);
            each_feature(kind(choice), [choice.facts, choice.scales, choice.details, 0], |feature| {
                offered.add(feature)
            });
        }
        take(&offered);
    }
}

impl BotImitation {
    /// From turns, each with the place of the move that was made.
    pub fn fit(mut decisions: Vec<(&TurnChoices, usize)>) -> BotImitation {
        let mut rng = SplitMix::new(0, 0);
        let mut network = FloatNetwork::random(LAYOUT.count, BLOCK_UNITS, &mut rng);
        // The output weights stay as they are. A feature's steps shrink with its errors, so a rare one takes larger steps.
        let (mut unused, mut squares, mut sums) = (network.zeroed(), [1.0_f32; LAYOUT.count], Vec::new());
        for _ in 0..PASSES {
            rng.shuffle(&mut decisions);
            for (turn, made) in &decisions {
                sums.clear();
                each_kind(turn, |offered| {
                    let mut setting = NO_SUMS;
                    network.add_features(&mut setting, offered.situation());
                    for place in 0..offered.moves().len() {
                        let mut hidden = setting;
                        network.add_features(&mut hidden, offered.features(place));
                        sums.push(hidden);
                    }
                });
                let mut chances: MoveScores = sums.iter().map(|hidden| network.output(hidden)).collect();
                softmax(&mut chances);
                for (place, choice) in turn.moves.iter().enumerate() {
                    let error = f32::from(place == *made) - chances[place];
                    if error.abs() < LEAST_ERROR {
                        continue;
                    }
                    let change = network.back(&sums[place], error, &mut unused)[0];
                    each_feature(
                        kind(choice),
                        [choice.facts, choice.scales, choice.details, choice.setting],
                        |feature| {
                            let square = &mut squares[usize::from(feature)];
                            *square += error * error;
                            network.rows[usize::from(feature) + 1].add_times(RATE / square.sqrt().sqrt(), &change);
                        },
                    );
                }
            }
        }
        BotImitation(Network::new(&network.quantised(), LAYOUT))
    }

    /// The log odds of each move.
    pub fn scores(&self, turn: &TurnChoices) -> MoveScores {
        let mut scores = MoveScores::new();
        each_kind(turn, |offered| scores.extend(self.0.scores(offered).map(|score| score as f32)));
        scores
    }
}

/// The place of a move, drawn by its log odds.
pub fn draw(scores: &MoveScores, mut rng: SplitMix) -> usize {
    let (best, least) = (scores.iter().copied().fold(f32::MIN, f32::max), libm::logf(LEAST_CHANCE));
    let weight = |&score: &f32| if score - best > least { libm::expf(score - best) } else { 0.0 };
    let weights: MoveScores = scores.iter().map(weight).collect();
    index_at(&weights, rng.unit() as f32 * weights.iter().sum::<f32>())
}
