//! What a policy can say of its moves and of the cards.

use super::{CardNote, HeldNotes, Policy, RankedMove, TableReading};
use crate::game::{Move, SplitMix, View};

/// A policy that gives reasons.
pub trait Explainer: Policy {
    /// Every legal move, the choice first, with how far it falls short of the choice.
    fn candidates(&self, view: &View, rng: &mut SplitMix) -> Vec<Candidate> {
        Candidate::around(view, self.choose(view, rng))
    }

    /// Every legal move, the choice first, with reasons.
    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove>;

    /// What it takes `holder`, which may be its own seat, to believe of each card.
    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        CardNote::of_hand(view, holder, |_, clues| clues)
    }

    /// What it makes of its partners, if it reads them.
    fn reading(&self, _view: &View) -> Option<TableReading> {
        None
    }
}

/// A policy's advice, with plain answers for one that is no [`Explainer`].
impl dyn Policy + '_ {
    pub fn candidates(&self, view: &View, rng: &mut SplitMix) -> Vec<Candidate> {
        match self.explainer() {
            Some(explainer) => explainer.candidates(view, rng),
            None => Candidate::around(view, self.choose(view, rng)),
        }
    }

    pub fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        match self.explainer() {
            Some(explainer) => explainer.rank(view, rng),
            None => RankedMove::unexplained(view, self.choose(view, rng)),
        }
    }

    pub fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        self.explainer().map_or_else(|| CardNote::of_hand(view, holder, |_, clues| clues), |it| it.notes(view, holder))
    }
}

/// A legal move, and what a policy thinks of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub action: Move,
    /// How far its score is below the best, in units of log odds; `None` for a move that the policy rules out.
    pub gap: Option<f64>,
}

impl Candidate {
    /// With no scores to go by, any move may be as good as the choice, and that is all a search gets to know.
    fn around(view: &View, choice: Move) -> Vec<Candidate> {
        let others = view.legal_moves();
        let others = others.iter().filter(|&&action| action != choice).map(|&action| (action, -1.0));
        Candidate::from_scores(view, others.chain([(choice, 0.0)]))
    }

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
