//! One seat's mind: it observes, and gives a distribution over moves.

use arrayvec::ArrayVec;
use dyn_clone::DynClone;

use super::Explainer;
use super::search::SearchGuide;
use crate::game::{Event, MAX_MOVES, Move, SplitMix, View};

/// A way to play. It can be cloned, so that it can be simulated, searched over, or taken as a model of a partner.
pub trait Policy: DynClone + Send + Sync {
    /// Forgets any earlier game, and starts from a deal or a bare position.
    fn start(&mut self, _view: &View) {}

    /// Follows a move of any seat. `view` is the view after it.
    fn observe(&mut self, _event: &Event, _view: &View) {}

    /// The legal moves that it may make in the seat to move, with their probabilities.
    fn distribution(&self, view: &View) -> MoveDistribution;

    /// Draws from [`Policy::distribution`]. A policy may have a faster way.
    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        self.distribution(view).sample(rng)
    }

    /// Its reasons and beliefs, if it can give any.
    fn explainer(&self) -> Option<&dyn Explainer> {
        None
    }

    /// What it tells a search.
    fn guide(&self) -> &dyn SearchGuide {
        &()
    }
}

dyn_clone::clone_trait_object!(Policy);

/// At least one move, each with a weight. A move may be listed more than once.
#[derive(Clone, Debug)]
pub struct MoveDistribution {
    weights: ArrayVec<(Move, f64), MAX_MOVES>,
    total: f64,
}

impl MoveDistribution {
    #[inline]
    pub fn certain(action: Move) -> MoveDistribution {
        MoveDistribution::uniform([action])
    }

    #[inline]
    pub fn uniform(moves: impl IntoIterator<Item = Move>) -> MoveDistribution {
        let weights: ArrayVec<_, _> = moves.into_iter().map(|action| (action, 1.0)).collect();
        MoveDistribution { total: weights.len().max(1) as f64, weights }
    }

    /// From probabilities that add up to 1.
    pub fn of(chances: impl IntoIterator<Item = (Move, f64)>) -> MoveDistribution {
        MoveDistribution { weights: chances.into_iter().filter(|it| it.1 > 0.0).collect(), total: 1.0 }
    }

    #[inline]
    pub fn chance(&self, action: Move) -> f64 {
        self.weights.iter().filter(|it| it.0 == action).fold(0.0, |sum, it| sum + it.1) / self.total
    }

    /// A certain move takes nothing from `rng`.
    #[inline]
    pub fn sample(&self, rng: &mut SplitMix) -> Move {
        let (last, others) = self.weights.split_last().expect("a policy has a move");
        let mut left = if others.is_empty() { 0.0 } else { rng.unit() * self.total };
        let reaches = |it: &&(Move, f64)| {
            left -= it.1;
            left < 0.0
        };
        others.iter().find(reaches).unwrap_or(last).0
    }
}
