//! The `hat` agent: one clue tells every other seat about its hand, as a sum modulo the number of clues.

mod agent;
mod channel;
mod code;
mod features;
mod options;
mod question;
mod reasons;

use std::sync::LazyLock;

pub use code::Code;
pub use features::FEATURES;
use options::Sight;

use super::playbook::{Network, Playbook, Sheet};
use super::search::{self, Budget};
use super::{Agent, AgentSpec, OptionInfo, Reason};
use crate::game::{CardSet, Event, Move, View};

pub(super) const OPTIONS: &[OptionInfo] = &[search::OPTION];

pub(super) fn build(spec: &AgentSpec) -> Box<dyn Agent> {
    Box::new(agent::Hat::new(Budget::of(spec)))
}

static WEIGHTS: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("../weights/hat.bin"), FEATURES));

impl Playbook for Code {
    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.follow(event, view);
    }

    #[inline]
    fn describe(&self, view: &View, sheet: &mut Sheet) {
        Sight::new(self, view).describe(sheet);
    }

    #[inline]
    fn network(&self, _view: &View) -> &'static Network {
        &WEIGHTS
    }

    fn belief(&self, seat: usize, index: usize) -> CardSet {
        self.hand(seat)[index]
    }

    fn explain(&self, view: &View, action: Move) -> Vec<Reason> {
        reasons::explain(self, view, action)
    }

    fn can_simulate(&self, view: &View, action: Move) -> bool {
        self.is_in_code(view, action)
    }

    fn is_followed(&self) -> bool {
        !self.is_broken()
    }
}
