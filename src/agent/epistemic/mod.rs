//! The `epistemic` agent: exact knowledge, what the others know, and conventions read as announcements.

mod clues;
mod conventions;
mod features;
mod finesse;
mod ground;
mod notes;
mod options;
mod outlook;
mod partners;
mod reasons;
mod trust;

use std::sync::LazyLock;

pub use features::FEATURES;
pub use ground::Ground;
use outlook::Outlook;

use super::playbook::{Network, Playbook, Player, Sheet};
use super::search::{self, Budget};
use super::{Agent, AgentSpec, OptionInfo, Reason};
use crate::game::{CardSet, Event, Move, View};

/// The layers of reasoning, each on top of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reasoning {
    /// Each card's odds on its own.
    Card,
    /// Exact knowledge over the whole hand.
    Hand,
    /// What the others know, when choosing clues.
    Nested,
    /// Conventions, with every seat that keeps to them.
    Conventions,
}

pub(super) const OPTIONS: &[OptionInfo] = &[
    OptionInfo {
        key: "reasoning",
        values: &["conventions", "card", "hand", "nested"],
        takes_number: false,
        summary: "The last layer in use: each card's odds, the whole hand, what others know, or conventions.",
    },
    search::OPTION,
];

pub(super) fn build(spec: &AgentSpec) -> Box<dyn Agent> {
    let reasoning = match spec.option("reasoning") {
        "card" => Reasoning::Card,
        "hand" => Reasoning::Hand,
        "nested" => Reasoning::Nested,
        _ => Reasoning::Conventions,
    };
    Box::new(player(reasoning, Budget::of(spec)))
}

pub(super) fn player(reasoning: Reasoning, budget: Budget) -> Player<Ground> {
    Player::new(move |table| Ground::new(table, reasoning), budget)
}

static TWO_PLAYERS: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("../weights/two.bin"), FEATURES));
static THREE_PLAYERS: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("../weights/three.bin"), FEATURES));
static MORE_PLAYERS: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("../weights/many.bin"), FEATURES));
static WITH_STRANGERS: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("../weights/strangers.bin"), FEATURES));

impl Playbook for Ground {
    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.follow(event, view);
    }

    #[inline]
    fn describe(&self, view: &View, sheet: &mut Sheet) {
        options::describe(&Outlook::new(self, view), sheet);
    }

    #[inline]
    fn network(&self, view: &View) -> &'static Network {
        match view.players() {
            _ if !self.trust.holds_for_all() => &WITH_STRANGERS,
            2 => &TWO_PLAYERS,
            3 => &THREE_PLAYERS,
            _ => &MORE_PLAYERS,
        }
    }

    fn belief(&self, seat: usize, index: usize) -> CardSet {
        self.notes[seat].masks[index]
    }

    fn explain(&self, view: &View, action: Move) -> Vec<Reason> {
        reasons::explain(&Outlook::new(self, view), action)
    }

    fn is_reliable(&self) -> bool {
        self.trust.holds_for_all() && self.trust.is_spotless()
    }

    fn is_followed(&self) -> bool {
        self.trust.holds_for_all()
    }
}
