//! Agents: what they are given, what they answer, and the built-in ones.

mod advice;
pub mod cheat;
pub mod epistemic;
pub mod hat;
pub mod playbook;
mod published;
mod random;
mod registry;
pub mod review;
pub mod search;
mod spec;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use advice::{Advice, RankedMove, Reason, ReasonKind, advise};
pub use registry::{AGENTS, AgentInfo, DEFAULT_ADVISER, DEFAULT_AGENT, OptionInfo};
pub use spec::AgentSpec;

use crate::game::{Event, Game, Move, View};

/// A player of one seat. It sees views and public events, never the state.
///
/// The same seed, views and events must give the same answers, however often and whenever it is asked.
pub trait Agent: Send {
    /// Forgets any earlier game and starts one, from a deal or from a bare position.
    fn start(&mut self, view: &View, seed: u64);

    /// Follows a move of any seat, its own too, whoever chose it. `view` is the view after the move.
    fn observe(&mut self, _event: &Event, _view: &View) {}

    /// Chooses a legal move. Called only on the seat's turn.
    fn act(&mut self, view: &View) -> Move;

    /// Ranks every legal move, best first, with reasons. The first is what [`Agent::act`] chooses.
    fn rank(&mut self, view: &View) -> Vec<RankedMove>;

    /// Gives the agent a flag that, once set, makes it cut long thinking short. The answer is then void.
    fn cancel_on(&mut self, _flag: Arc<AtomicBool>) {}
}

/// Starts `agent` in `seat` and takes it through the moves of `game`.
pub fn catch_up(agent: &mut dyn Agent, game: &Game, seat: usize, seed: u64) {
    let mut state = *game.start();
    agent.start(&state.view(seat), seed);
    for event in game.events() {
        state.redo(event);
        agent.observe(event, &state.view(seat));
    }
}

/// An agent that cannot be built, or a record that it cannot advise on. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AgentError(pub(crate) String);
