//! One seat's mind: it observes, chooses, and says how likely a move was.

use dyn_clone::DynClone;

use super::partners::TableReading;
use super::search::Scenario;
use super::{CardNote, HeldNotes, RankedMove};
use crate::game::{CardSet, Event, Move, SplitMix, State, View};

/// A way to play. It can be cloned, so that it can be simulated, searched over, or taken as a model of a partner.
pub trait Policy: DynClone + Send + Sync {
    /// Forgets any earlier game, and starts from a deal or a bare position.
    fn start(&mut self, _view: &View) {}

    /// Follows a move of any seat. `view` is the view after it.
    fn observe(&mut self, _event: &Event, _view: &View) {}

    /// A legal move for the seat to move.
    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move;

    /// The probability that [`Policy::choose`] gives `action`.
    fn likelihood(&self, view: &View, action: Move) -> f64;

    /// Every legal move, the choice first, with how far it falls short of the choice.
    fn candidates(&self, view: &View, rng: &mut SplitMix) -> Vec<Candidate> {
        // With no scores to go by, any move may be as good as the choice, and that is all a search gets to know.
        let choice = self.choose(view, rng);
        let others = view.legal_moves();
        let others = others.iter().filter(|&&action| action != choice).map(|&action| (action, -1.0));
        Candidate::from_scores(view, others.chain([(choice, 0.0)]))
    }

    /// Every legal move, the choice first, with reasons.
    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove>;

    /// What it takes `holder`, which may be its own seat, to believe of each card.
    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        CardNote::of_hand(view, holder, |_, clues| clues)
    }

    /// What moves have said outright of its own card at `index`. A search draws no hand that goes against it.
    fn announced(&self, view: &View, _index: usize) -> CardSet {
        view.variant().cards()
    }

    /// What it makes of its partners, if it reads them.
    fn reading(&self, _view: &View) -> Option<TableReading> {
        None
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

dyn_clone::clone_trait_object!(Policy);

/// A legal move, and what a policy thinks of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub action: Move,
    /// How far its score is below the best, in units of log odds; `None` for a move that the policy rules out.
    pub gap: Option<f64>,
}

impl Candidate {
    /// The scored moves, best first, and then the other legal ones.
    pub fn from_scores(view: &View, scores: impl IntoIterator<Item = (Move, f64)>) -> Vec<Candidate> {
        let mut scores: Vec<(Move, f64)> = scores.into_iter().collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let scored = scores.iter().map(|&(action, score)| Candidate { action, gap: Some(scores[0].1 - score) });
        let legal = view.legal_moves();
        let unscored = legal.iter().filter(|&&action| scores.iter().all(|scored| scored.0 != action));
        scored.chain(unscored.map(|&action| Candidate { action, gap: None })).collect()
    }
}
