//! What a policy can tell a search beyond its moves.

use super::Scenario;
use crate::agent::Policy;
use crate::game::{CardSet, Move, SplitMix, State, View};

/// Every method has a default that suits a policy whose memory follows from public events.
pub trait SearchGuide {
    /// What moves have said outright of its own card at `index`. A search draws no hand that goes against it.
    fn announced(&self, view: &View, _index: usize) -> CardSet {
        view.variant().cards()
    }

    /// Up to `count` tables that may be the real one, if it reads its partners.
    fn scenarios(&self, _view: &View, _count: usize, _rng: &mut SplitMix) -> Vec<Scenario> {
        Vec::new()
    }

    /// The final score to expect in a world that a search has made up, on its own turn, if it can judge that.
    fn outlook(&self, _world: &State) -> Option<f64> {
        None
    }

    /// How far a searched move's score may fall short of the best, before partners of its own kind would misread it.
    fn leeway(&self, _view: &View) -> f64 {
        f64::INFINITY
    }

    /// Whether every seat seems to play this policy, so that one value can stand in for them all.
    fn fits_all_seats(&self) -> bool {
        false
    }

    /// Whether one value could still stand in for all seats after a legal move.
    fn stays_common(&self, _view: &View, _action: Move) -> bool {
        true
    }

    /// Whether what it remembers depends on cards in other hands. If not, one copy serves in every sampled world.
    fn remembers_hands(&self) -> bool {
        false
    }

    /// For a policy that switches between parts, the one in use. It is all that a rollout has to carry.
    fn part_in_use(&self) -> Option<&(dyn Policy + 'static)> {
        None
    }
}

/// The guide of a policy that has nothing to tell.
impl SearchGuide for () {}
