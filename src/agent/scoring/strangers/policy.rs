use super::{describe, network};
use crate::agent::blunders::without_blunders;
use crate::agent::partners::PartnerReader;
use crate::agent::scoring::{MoveFeatures, ScoredMoves, rank_by_gaps};
use crate::agent::search::SearchGuide;
use crate::agent::{Candidate, Explainer, MoveDistribution, Policy, RankedMove};
use crate::game::{Event, SplitMix, View};

/// Reads its partners, and makes the move that the network for strangers scores best.
#[derive(Clone)]
pub struct BesideStrangers(pub PartnerReader);

impl BesideStrangers {
    #[inline]
    pub fn describe(&self, view: &View, features: &mut MoveFeatures) {
        describe(view, &self.0, &self.0.assess(view), features);
    }

    fn scored_moves(&self, view: &View) -> ScoredMoves {
        let mut features = MoveFeatures::default();
        self.describe(view, &mut features);
        without_blunders(view, features.moves().iter().copied().zip(network().scores(&features)).collect())
    }
}

impl Policy for BesideStrangers {
    fn start(&mut self, view: &View) {
        self.0.start(view);
    }

    fn observe(&mut self, event: &Event, view: &View) {
        self.0.observe(event, view, Default::default());
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        let best = self.scored_moves(view).into_iter().reduce(|best, it| if it.1 > best.1 { it } else { best });
        MoveDistribution::certain(best.expect("some move is always on offer").0)
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl Explainer for BesideStrangers {
    fn candidates(&self, view: &View, _rng: &mut SplitMix) -> Vec<Candidate> {
        Candidate::from_scores(view, self.scored_moves(view))
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let assessment = self.0.assess(view);
        rank_by_gaps(view, self.candidates(view, rng), |action| assessment.explain(view, action))
    }
}

impl SearchGuide for BesideStrangers {
    fn remembers_hands(&self) -> bool {
        true
    }
}
