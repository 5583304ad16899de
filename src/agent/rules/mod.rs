//! Rule-based bots: one named function a rule, and each bot a list of them. The first rule that yields a move wins.

pub mod classic;
pub mod family;
pub mod generated;
mod habits;
mod hand;
mod inputs;

use arrayvec::ArrayVec;
pub use habits::{ClueReading, DiscardRule, Focus, Marks, Obedience, Signals, Stall};
pub use hand::{ClueFacts, HandFacts};
use inputs::RuleInputs;
pub use inputs::{known_rank, known_suit};

use super::{Candidate, Explainer, MoveDistribution, Policy, RankedMove, Reason, Stance, explain};
use crate::game::{Event, MAX_HAND, Move, SplitMix, Table, View};
use crate::knowledge::Odds;

/// The moves that a rule yields. One of them is made, each with the same chance.
type Choices = ArrayVec<Move, { 2 * MAX_HAND }>;

struct Rule<M> {
    /// What it does, to follow "The bot's rule is to".
    text: &'static str,
    apply: fn(&RuleInputs, &M) -> Choices,
}

/// What a bot remembers beyond the table. It follows from public events alone.
trait Memory: Clone + Send + Sync + 'static {
    fn start(&mut self, table: &Table);
    fn observe(&mut self, event: &Event, table: &Table);
}

#[derive(Clone)]
struct RuleBot<M: Memory> {
    rules: &'static [Rule<M>],
    memory: M,
}

impl<M: Memory> RuleBot<M> {
    /// The text and the moves of the first rule that yields any.
    #[inline]
    fn decide(&self, view: &View) -> (&'static str, Choices) {
        let turn = RuleInputs::new(view);
        let mut outcomes = self.rules.iter().map(|rule| (rule.text, (rule.apply)(&turn, &self.memory)));
        outcomes.find(|(_, choices)| !choices.is_empty()).unwrap_or_else(|| ("make any legal move", any_move(view)))
    }
}

/// The last legal move is a clue or a discard if there is one, and so costs no life.
fn any_move(view: &View) -> Choices {
    view.legal_moves().iter().rev().copied().filter(|&action| action != Move::PlayDeck).take(1).collect()
}

fn one(action: Option<Move>) -> Choices {
    action.into_iter().collect()
}

impl<M: Memory> Policy for RuleBot<M> {
    fn start(&mut self, view: &View) {
        self.memory.start(view);
    }

    fn observe(&mut self, event: &Event, view: &View) {
        self.memory.observe(event, view);
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        let (_, choices) = self.decide(view);
        MoveDistribution::uniform(if choices.is_empty() { one(Some(Move::PlayDeck)) } else { choices })
    }

    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        let (_, choices) = self.decide(view);
        choices.get(rng.below(choices.len().max(1))).copied().unwrap_or(Move::PlayDeck)
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }
}

impl<M: Memory> Explainer for RuleBot<M> {
    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let ((text, choices), odds) = (self.decide(view), Odds::of(view));
        let ranked = |Candidate { action, .. }| {
            let (value, text) = match choices.contains(&action) {
                true => (1.0, format!("The first rule that applies is to {text}.")),
                false => (0.0, format!("The first rule that applies, to {text}, yields another move.")),
            };
            let mut reasons = explain::reasons(view, &odds, action, Vec::new());
            reasons.push(Reason::opinion(Stance::for_if(value > 0.0), text));
            RankedMove::new(action, value, reasons)
        };
        let mut moves: Vec<RankedMove> = self.candidates(view, rng).into_iter().map(ranked).collect();
        moves.sort_by(|a, b| b.value.total_cmp(&a.value));
        moves
    }
}
