use super::recipe::NetworkKind;
use crate::agent::Policy;
use crate::agent::conventions::Conventions;
use crate::agent::conventions::hat::HatCode;
use crate::agent::conventions::natural::{CommonBeliefs, Reasoning};
use crate::agent::learned::{
    BesideStrangers, FeatureLayout, HGroup, Learned, MoveFeatures, Scored, h_group, strangers,
};
use crate::agent::partners::{self, PartnerReader};
use crate::game::{CardSet, SplitMix, Table, View};

/// A policy whose network is being trained.
pub trait Trainee: Policy + Clone {
    const LAYOUT: FeatureLayout;
    /// Whether each seat needs a value of its own in self-play.
    const IS_PRIVATE: bool = false;

    fn new(kind: NetworkKind, table: &Table, rng: &mut SplitMix) -> Self;

    /// Lists the moves on offer with their features.
    fn describe(&self, view: &View, features: &mut MoveFeatures);

    /// What the table takes a card in a hand to be, for the critic.
    fn common_belief(&self, view: &View, seat: usize, index: usize) -> CardSet;
}

impl Trainee for Learned<CommonBeliefs> {
    const LAYOUT: FeatureLayout = CommonBeliefs::LAYOUT;

    fn new(kind: NetworkKind, _table: &Table, rng: &mut SplitMix) -> Self {
        // The layers below the conventions share one network, so each gets some of its games.
        let lower = [Reasoning::Card, Reasoning::Hand, Reasoning::Nested][rng.below(3)];
        Learned(CommonBeliefs::new(if kind == NetworkKind::Literal { lower } else { Reasoning::Conventions }))
    }

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        self.0.describe(view, features);
    }

    #[inline]
    fn common_belief(&self, _view: &View, seat: usize, index: usize) -> CardSet {
        self.0.belief(seat, index)
    }
}

impl Trainee for Learned<HatCode> {
    const LAYOUT: FeatureLayout = HatCode::LAYOUT;

    fn new(_kind: NetworkKind, table: &Table, _rng: &mut SplitMix) -> Self {
        Learned(HatCode::new(table))
    }

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        self.0.describe(view, features);
    }

    #[inline]
    fn common_belief(&self, _view: &View, seat: usize, index: usize) -> CardSet {
        self.0.belief(seat, index)
    }
}

impl Trainee for BesideStrangers {
    const LAYOUT: FeatureLayout = strangers::LAYOUT;

    fn new(_kind: NetworkKind, _table: &Table, _rng: &mut SplitMix) -> Self {
        BesideStrangers(PartnerReader::new(partners::strangers(), Default::default()))
    }

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        self.describe(view, features);
    }

    #[inline]
    fn common_belief(&self, view: &View, seat: usize, index: usize) -> CardSet {
        self.common_belief(view, seat, index)
    }
}

impl Trainee for HGroup {
    const LAYOUT: FeatureLayout = h_group::LAYOUT;
    const IS_PRIVATE: bool = true;

    fn new(_kind: NetworkKind, _table: &Table, _rng: &mut SplitMix) -> Self {
        HGroup::default()
    }

    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        self.describe(view, features);
    }

    fn common_belief(&self, view: &View, seat: usize, index: usize) -> CardSet {
        self.note_on(view, seat, index)
    }
}
