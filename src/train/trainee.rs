use super::recipe::NetworkKind;
use crate::agent::Policy;
use crate::agent::conventions::h_group::HGroup;
use crate::agent::conventions::hat::HatCode;
use crate::agent::conventions::natural::{CommonBeliefs, Reasoning};
use crate::agent::scoring::{Feature, FeatureLayout, Learned, MoveFeatures, Scored};
use crate::game::{CardSet, SplitMix, State, View};

/// A policy whose network is being trained.
pub trait Trainee: Policy + Clone {
    const LAYOUT: FeatureLayout;
    /// Whether each seat needs a value of its own in self-play.
    const IS_PRIVATE: bool = false;

    fn new(kind: NetworkKind, rng: &mut SplitMix) -> Self;

    /// Lists the moves on offer with their features.
    fn describe(&self, view: &View, features: &mut MoveFeatures);

    /// What the table takes a card in a hand to be, for the critic.
    fn common_belief(&self, view: &View, seat: usize, index: usize) -> CardSet;

    /// Gives the critic more features of the mover's hand, which the mover cannot see.
    fn describe_mover(&self, _state: &State, _add: impl FnMut(Feature)) {}
}

/// Conventions that a recipe can name.
pub trait TrainedConventions: Scored {
    fn new(kind: NetworkKind, rng: &mut SplitMix) -> Self;
}

impl TrainedConventions for CommonBeliefs {
    fn new(kind: NetworkKind, rng: &mut SplitMix) -> Self {
        // The layers below the conventions share one network, so each gets some of its games.
        let lower = [Reasoning::Card, Reasoning::Hand, Reasoning::Nested][rng.below(3)];
        CommonBeliefs::new(if kind == NetworkKind::Literal { lower } else { Reasoning::Conventions })
    }
}

impl TrainedConventions for HatCode {
    fn new(_kind: NetworkKind, _rng: &mut SplitMix) -> Self {
        HatCode::default()
    }
}

impl TrainedConventions for HGroup {
    fn new(_kind: NetworkKind, _rng: &mut SplitMix) -> Self {
        HGroup::default()
    }
}

impl<C: TrainedConventions> Trainee for Learned<C> {
    const LAYOUT: FeatureLayout = C::LAYOUT;
    const IS_PRIVATE: bool = C::IS_PRIVATE;

    fn new(kind: NetworkKind, rng: &mut SplitMix) -> Self {
        Learned(C::new(kind, rng))
    }

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        self.0.describe(view, features);
    }

    #[inline]
    fn common_belief(&self, _view: &View, seat: usize, index: usize) -> CardSet {
        self.0.belief(seat, index)
    }

    fn describe_mover(&self, state: &State, add: impl FnMut(Feature)) {
        self.0.describe_mover(state, add);
    }
}
