//! `probability` and `modal`, the agents of the published method. Their moves never change.

mod explain;
mod simulate;
mod utility;

use super::{AgentSpec, Explainer, MoveDistribution, OptionInfo, Policy, RankedMove, Takes, slips};
use crate::game::{Move, SplitMix, View};
use crate::knowledge::Counting;
use simulate::Lookahead;

const SIZE: OptionInfo = OptionInfo {
    key: "size",
    values: &["on", "off"],
    takes: Takes::Word,
    summary: "Whether the utility counts the size of the knowledge bases.",
};

const TIES: OptionInfo = OptionInfo {
    key: "ties",
    values: &["fixed", "shuffled"],
    takes: Takes::Word,
    summary: "Whether equal moves go in a fixed order, or in one shuffled by the agent's seed.",
};

const COUNTING: OptionInfo = OptionInfo {
    key: "counting",
    values: &["hand", "card"],
    takes: Takes::Word,
    summary: "Whether the calculus counts copies across the whole hand, or for each card alone.",
};

const BONUS: OptionInfo = OptionInfo {
    key: "bonus",
    values: &["on", "off"],
    takes: Takes::Word,
    summary: "Whether knowing both colour and rank of a playable card earns a bonus.",
};

pub const PROBABILITY_OPTIONS: &[OptionInfo] = &[SIZE, TIES, slips::OPTION];
pub const MODAL_OPTIONS: &[OptionInfo] = &[SIZE, TIES, COUNTING, BONUS, slips::OPTION];

/// What tells the two agents, and their options, apart.
#[derive(Clone, Copy)]
struct Method {
    /// How the calculus closes a knowledge base; `None` leaves it at the clues.
    closure: Option<Counting>,
    counts_size: bool,
    identity_bonus: bool,
}

/// Values each move by the expected utility of the state one move ahead.
#[derive(Clone, Copy)]
struct UtilityPolicy {
    method: Method,
    shuffles_ties: bool,
}

pub fn probability(spec: &AgentSpec) -> Box<dyn Policy> {
    build(spec, None)
}

pub fn modal(spec: &AgentSpec) -> Box<dyn Policy> {
    build(spec, Some(if spec.option(COUNTING.key) == "hand" { Counting::Hand } else { Counting::Card }))
}

fn build(spec: &AgentSpec, closure: Option<Counting>) -> Box<dyn Policy> {
    let on = |option: OptionInfo| spec.option(option.key) == "on";
    let method = Method { closure, counts_size: on(SIZE), identity_bonus: on(BONUS) };
    Box::new(UtilityPolicy { method, shuffles_ties: spec.option(TIES.key) == "shuffled" })
}

impl UtilityPolicy {
    /// Every legal move with its value, best first.
    fn ranking(&self, view: &View, lookahead: &Lookahead, rng: &mut SplitMix) -> Vec<(Move, f64)> {
        let mut moves = view.legal_moves();
        moves.sort_unstable();
        if self.shuffles_ties {
            rng.shuffle(&mut moves);
        }
        let mut ranking: Vec<_> = moves.iter().map(|&action| (action, lookahead.value(action))).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }
}

impl Policy for UtilityPolicy {
    fn distribution(&self, view: &View) -> MoveDistribution {
        let ranking = self.ranking(view, &Lookahead::new(view, self.method), &mut SplitMix::new(0, 0));
        let ties = ranking.iter().take_while(|ranked| ranked.1.total_cmp(&ranking[0].1).is_eq()).count();
        MoveDistribution::uniform(ranking[..if self.shuffles_ties { ties } else { 1 }].iter().map(|ranked| ranked.0))
    }

    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        self.ranking(view, &Lookahead::new(view, self.method), rng)[0].0
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }
}

impl Explainer for UtilityPolicy {
    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let lookahead = Lookahead::new(view, self.method);
        let ranked = |(action, value)| RankedMove::new(action, value, explain::reasons(view, &lookahead, action));
        self.ranking(view, &lookahead, rng).into_iter().map(ranked).collect()
    }
}
