//! Policies in which conventions allow some moves, and a trained network chooses among them.
//!
//! A network has one hidden layer of 64 or 128 units. It runs in integers, on AVX2, AVX-512 or NEON where the processor
//! has them, so every machine plays the same games.

pub(super) mod clock;
pub mod critic;
pub(super) mod ending;
mod features;
mod file;
pub mod float;
pub(super) mod forecast;
pub mod h_group;
mod hat;
mod natural;
mod network;
mod shared;

pub(crate) use features::features;
pub use features::{Feature, FeatureGrid, FeatureLayout, MoveFeatures};
pub use file::{WeightsError, read_weights, write_weights};
pub use network::{BLOCK_UNITS, MOST_BLOCKS, Network, SCALE, WeightRow};

use super::conventions::Conventions;
use super::search::SearchGuide;
use super::{Candidate, Explainer, HeldNotes, MoveDistribution, Policy, RankedMove, Reason, explain};
use crate::game::{CardSet, Event, MAX_MOVES, Move, SplitMix, State, Variant, View};
use crate::knowledge::Odds;

/// How far below the best score a move that the conventions rule out is placed.
const RULED_OUT_GAP: f64 = 40.0;

/// The network in `weights/NAME.bin`, read on first use.
macro_rules! shipped {
    ($name:literal, $layout:expr) => {{
        static NETWORK: std::sync::LazyLock<Network> = std::sync::LazyLock::new(|| {
            let bytes = include_bytes!(concat!("../weights/", $name, ".bin"));
            let rows = $crate::agent::scoring::read_weights(bytes, $layout);
            Network::new(&rows.expect(concat!("the tests check that ", $name, ".bin fits its features")), $layout)
        });
        &*NETWORK
    }};
}
use shipped;

/// The allowed moves, each with its score.
pub type ScoredMoves = arrayvec::ArrayVec<(Move, f64), MAX_MOVES>;

#[inline]
pub fn first_best(moves: &ScoredMoves) -> Move {
    moves.iter().fold(moves[0], |best, &next| if next.1 > best.1 { next } else { best }).0
}

fn scored_by_network(conventions: &impl Scored, view: &View) -> ScoredMoves {
    let mut features = MoveFeatures::default();
    conventions.describe(view, &mut features);
    features.moves().iter().copied().zip(conventions.network(view.variant()).scores(&features)).collect()
}

/// Conventions whose allowed moves a network can score.
pub trait Scored: Conventions {
    const LAYOUT: FeatureLayout;

    /// Lists the moves that the conventions allow the mover, at least one, with their features.
    fn describe(&self, view: &View, features: &mut MoveFeatures);

    /// The weights that go with [`Scored::describe`].
    fn network(&self, variant: Variant) -> &'static Network;

    /// Gives a critic the features of the mover's hand.
    fn describe_mover(&self, _state: &State, _add: impl FnMut(Feature)) {}

    /// As [`SearchGuide::outlook`].
    fn outlook(&self, _world: &State) -> Option<f64> {
        None
    }

    fn scored_moves(&self, view: &View) -> ScoredMoves {
        scored_by_network(self, view)
    }

    /// The first of the best of [`Scored::scored_moves`].
    #[inline]
    fn best_move(&self, view: &View) -> Move {
        let mut features = MoveFeatures::default();
        self.describe(view, &mut features);
        self.network(view.variant()).best(&features)
    }
}

/// Always makes the allowed move that scores best.
#[derive(Clone, Copy)]
pub struct Learned<C>(pub C);

impl<C: Scored> Policy for Learned<C> {
    fn start(&mut self, view: &View) {
        self.0.start(view);
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.0.observe(event, view);
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        MoveDistribution::certain(self.0.best_move(view))
    }

    #[inline]
    fn choose(&self, view: &View, _rng: &mut SplitMix) -> Move {
        self.0.best_move(view)
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl<C: Scored> Explainer for Learned<C> {
    fn candidates(&self, view: &View, _rng: &mut SplitMix) -> Vec<Candidate> {
        Candidate::from_scores(view, self.0.scored_moves(view))
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        rank_by_gaps(view, self.candidates(view, rng), |action| self.0.explain(view, action))
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        self.0.notes(view, holder)
    }
}

impl<C: Scored> SearchGuide for Learned<C> {
    fn announced(&self, view: &View, index: usize) -> CardSet {
        // A private note is one reading among several, and so rules no hand out.
        if C::IS_PRIVATE { view.variant().cards() } else { self.0.belief(view.seat(), index) }
    }

    fn outlook(&self, world: &State) -> Option<f64> {
        self.0.outlook(world)
    }

    fn fits_all_seats(&self) -> bool {
        !C::IS_PRIVATE && self.0.is_unbroken()
    }

    fn remembers_hands(&self) -> bool {
        C::IS_PRIVATE
    }

    fn stays_common(&self, view: &View, action: Move) -> bool {
        self.0.stays_common(view, action)
    }
}

/// Gives each candidate a value by its gap, and reasons. `believed` gives those that rest on a reading of partners.
pub fn rank_by_gaps(
    view: &View,
    candidates: Vec<Candidate>,
    believed: impl Fn(Move) -> Vec<Reason>,
) -> Vec<RankedMove> {
    let (odds, weight) = (Odds::of(view), |gap: Option<f64>| gap.map_or(0.0, |gap| libm::exp(-gap)));
    let total: f64 = candidates.iter().map(|candidate| weight(candidate.gap)).sum();
    let ranked = |Candidate { action, gap }| {
        let ruled_out = RULED_OUT_GAP + explain::risk(view, &odds, action);
        let value = 0.0 - gap.map_or(ruled_out, |gap| gap.min(RULED_OUT_GAP - 1.0));
        let ranked = RankedMove::new(action, value, explain::reasons(view, &odds, action, believed(action)));
        RankedMove { probability: Some(weight(gap) / total), ..ranked }
    };
    candidates.into_iter().map(ranked).collect()
}
