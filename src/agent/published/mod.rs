//! `probability` and `modal`, the agents of the published method. Their moves never change.

mod explain;
mod simulate;
mod utility;

use super::{Agent, AgentSpec, OptionInfo, RankedMove};
use crate::game::{Move, SplitMix, View};
use crate::knowledge::Counting;
use simulate::Outlook;

const SIZE: OptionInfo = OptionInfo {
    key: "size",
    values: &["on", "off"],
    takes_number: false,
    summary: "Whether the utility counts the size of the knowledge bases.",
};

const TIES: OptionInfo = OptionInfo {
    key: "ties",
    values: &["fixed", "shuffled"],
    takes_number: false,
    summary: "Whether equal moves go in a fixed order, or in one shuffled by the agent's seed.",
};

const COUNTING: OptionInfo = OptionInfo {
    key: "counting",
    values: &["hand", "card"],
    takes_number: false,
    summary: "Whether the calculus counts copies across the whole hand, or for each card alone.",
};

const BONUS: OptionInfo = OptionInfo {
    key: "bonus",
    values: &["on", "off"],
    takes_number: false,
    summary: "Whether knowing both colour and rank of a playable card earns a bonus.",
};

pub const PROBABILITY_OPTIONS: &[OptionInfo] = &[SIZE, TIES];
pub const MODAL_OPTIONS: &[OptionInfo] = &[SIZE, TIES, COUNTING, BONUS];

/// What tells the two agents, and their options, apart.
#[derive(Clone, Copy)]
struct Method {
    /// How the calculus closes a knowledge base; `None` leaves it at the clues.
    closure: Option<Counting>,
    counts_size: bool,
    identity_bonus: bool,
}

/// Values each move by the expected utility of the state one move ahead.
struct Published {
    method: Method,
    shuffles_ties: bool,
    seed: u64,
}

pub fn probability(spec: &AgentSpec) -> Box<dyn Agent> {
    build(spec, None)
}

pub fn modal(spec: &AgentSpec) -> Box<dyn Agent> {
    build(spec, Some(if spec.option(COUNTING.key) == "hand" { Counting::Hand } else { Counting::Card }))
}

fn build(spec: &AgentSpec, closure: Option<Counting>) -> Box<dyn Agent> {
    let on = |option: OptionInfo| spec.option(option.key) == "on";
    let method = Method { closure, counts_size: on(SIZE), identity_bonus: on(BONUS) };
    Box::new(Published { method, shuffles_ties: spec.option(TIES.key) == "shuffled", seed: 0 })
}

impl Published {
    /// Every legal move with its value, best first.
    fn ranking(&self, view: &View, outlook: &Outlook) -> Vec<(Move, f64)> {
        let mut moves = view.legal_moves();
        moves.sort_unstable();
        if self.shuffles_ties {
            SplitMix::new(self.seed, view.turn() as u64).shuffle(&mut moves);
        }
        let mut ranking: Vec<_> = moves.iter().map(|&action| (action, outlook.value(action))).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }
}

impl Agent for Published {
    fn start(&mut self, _view: &View, seed: u64) {
        self.seed = seed;
    }

    fn act(&mut self, view: &View) -> Move {
        self.ranking(view, &Outlook::new(view, self.method))[0].0
    }

    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        let outlook = Outlook::new(view, self.method);
        let ranked = |(action, value)| RankedMove::new(action, value, explain::reasons(view, &outlook, action));
        self.ranking(view, &outlook).into_iter().map(ranked).collect()
    }
}
