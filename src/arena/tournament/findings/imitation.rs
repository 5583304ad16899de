//! A small network that moves as a bot did: behaviour cloning on [`TurnChoices`].
//!
//! A profile's imitation follows richer conventions, but takes far longer to fit and to play.

use arrayvec::ArrayVec;

use super::choices::{MoveChoice, MoveFact, TurnChoices};
use crate::agent::scoring::float::{FloatNetwork, Hidden, NO_SUMS, softmax};
use crate::agent::scoring::{BLOCK_UNITS, Feature};
use crate::game::{MAX_MOVES, SplitMix};

/// Plays, discards and clues each have their own weights for a move's facts, for its details and for the setting.
const KINDS: usize = 3;
const KIND_FEATURES: usize = 3 * 64;
const PASSES: usize = 4;
const RATE: f32 = 0.25;
/// A smaller error is not worth a step.
const LEAST_ERROR: f32 = 0.003;
/// A move that is this much less likely than the best is never made. A network gives every blunder some chance.
const LEAST_CHANCE: f32 = 0.01;

pub type MoveScores = ArrayVec<f32, MAX_MOVES>;

/// A turn, and the place of the move that was made.
pub type Decision = (TurnChoices, usize);

pub struct BotImitation(FloatNetwork);

fn kind(choice: &MoveChoice) -> usize {
    usize::from(choice.is(MoveFact::IsDiscard)) + 2 * usize::from(choice.is(MoveFact::IsClue))
}

#[inline]
fn features(kind: usize, words: [u64; 3]) -> ArrayVec<Feature, KIND_FEATURES> {
    let mut features = ArrayVec::new();
    for (word, mut bits) in words.into_iter().enumerate() {
        while bits != 0 {
            features.push((kind * KIND_FEATURES + word * 64 + bits.trailing_zeros() as usize) as Feature);
            bits &= bits - 1;
        }
    }
    features
}

impl BotImitation {
    pub fn fit(mut decisions: Vec<Decision>) -> BotImitation {
        let mut rng = SplitMix::new(0, 0);
        let mut imitation = BotImitation(FloatNetwork::random(KINDS * KIND_FEATURES, BLOCK_UNITS, &mut rng));
        // The output weights stay as they are. AdaGrad lets a rare feature take larger steps.
        let (mut unused, mut squares) = (imitation.0.zeroed(), [1.0; KINDS * KIND_FEATURES]);
        let mut sums = Vec::new();
        for _ in 0..PASSES {
            rng.shuffle(&mut decisions);
            for (turn, made) in &decisions {
                sums.clear();
                let mut chances = imitation.score(turn, |hidden| sums.push(*hidden));
                softmax(&mut chances);
                for (place, choice) in turn.moves.iter().enumerate() {
                    let error = f32::from(place == *made) - chances[place];
                    if error.abs() < LEAST_ERROR {
                        continue;
                    }
                    let change = imitation.0.back(&sums[place], error, &mut unused)[0];
                    for feature in features(kind(choice), [choice.facts, choice.details, turn.setting]) {
                        let square = &mut squares[usize::from(feature)];
                        *square += error * error;
                        imitation.0.rows[usize::from(feature) + 1].add_times(RATE / square.sqrt().sqrt(), &change);
                    }
                }
            }
        }
        imitation
    }

    #[inline]
    fn score(&self, turn: &TurnChoices, mut on_sums: impl FnMut(&Hidden)) -> MoveScores {
        let mut settings = [NO_SUMS; KINDS];
        for (kind, hidden) in settings.iter_mut().enumerate() {
            self.0.add_features(hidden, &features(kind, [0, 0, turn.setting]));
        }
        let score = |choice: &MoveChoice| {
            let mut hidden = settings[kind(choice)];
            self.0.add_features(&mut hidden, &features(kind(choice), [choice.facts, choice.details, 0]));
            on_sums(&hidden);
            self.0.output(&hidden)
        };
        turn.moves.iter().map(score).collect()
    }

    /// The log odds of each move.
    pub fn scores(&self, turn: &TurnChoices) -> MoveScores {
        self.score(turn, |_| {})
    }
}

/// The place of a move, drawn by its log odds.
pub fn draw(scores: &MoveScores, mut rng: SplitMix) -> usize {
    let (best, least) = (scores.iter().copied().fold(f32::MIN, f32::max), libm::logf(LEAST_CHANCE));
    let weight = |&score: &f32| if score - best > least { libm::expf(score - best) } else { 0.0 };
    let weights: MoveScores = scores.iter().map(weight).collect();
    let mut left = rng.unit() as f32 * weights.iter().sum::<f32>();
    let reaches = |&weight: &f32| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(reaches).or(weights.iter().position(|&weight| weight > 0.0)).unwrap_or_default()
}
