//! Agents: what they are given, what they answer, and the built-in ones.

mod advice;
pub mod blunders;
pub mod cards;
mod cheat;
pub mod conventions;
pub mod epistemic;
mod error;
mod explain;
mod explainer;
mod hat;
mod history;
pub mod identities;
pub mod lineup;
mod notes;
pub mod partners;
mod player;
mod policy;
pub mod profile;
mod profile_file;
mod published;
mod random;
mod reason;
mod registry;
mod replay;
pub mod review;
pub mod rules;
pub mod scoring;
pub mod search;
mod slips;
mod spec;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use advice::{Advice, RankedMove, advise, label};
pub use error::AgentError;
pub use explainer::{Candidate, Explainer};
pub use history::History;
pub use notes::{AgentsNotebook, CardNote, HeldNotes, ask};
pub use partners::{Reading, TableReading};
pub use player::Player;
pub use policy::{MoveDistribution, Policy};
pub use profile_file::{ProfileFile, ProfileFinder};
pub use reason::{Reason, ReasonKind, Stance};
pub use registry::{AGENTS, AgentInfo, DEFAULT_ADVISER, DEFAULT_AGENT, OptionInfo, Takes};
pub use replay::{SeatReplay, catch_up};
pub use spec::AgentSpec;

use crate::game::{Event, Game, Move, View};

/// A player of one seat. It sees views and public events, never its own cards or the deck.
///
/// For results to repeat, the same seed, views and events must give the same moves.
pub trait Agent: Send {
    /// Forgets any earlier game and starts one. `seed` is for the agent's own random choices.
    fn start(&mut self, _view: &View, _seed: u64) {}

    /// Follows a move of any seat, its own too. `view` is the view after the move.
    fn observe(&mut self, _event: &Event, _view: &View) {}

    /// Chooses a legal move. Called only on the seat's turn.
    fn act(&mut self, view: &View) -> Move;

    /// Ranks every legal move, best first, with reasons. The first is what [`Agent::act`] chooses.
    #[doc(hidden)]
    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        RankedMove::unexplained(view, self.act(view))
    }

    /// What it makes of its partners, if it reads them. Called only on the seat's turn.
    #[doc(hidden)]
    fn reading(&self, _view: &View) -> Option<TableReading> {
        None
    }

    /// Measures how far the second of two legal moves falls short of the first, if it searches.
    #[doc(hidden)]
    fn compare(&self, _view: &View, _moves: [Move; 2]) -> Option<search::Comparison> {
        None
    }

    /// For each of some worlds, how the game goes on after each of two legal moves, if it searches.
    #[doc(hidden)]
    fn follow(&self, _view: &View, _moves: [Move; 2]) -> Vec<[Game; 2]> {
        Vec::new()
    }

    /// Gives the agent a flag that, once set, makes it cut long thinking short. The answer is then void.
    #[doc(hidden)]
    fn cancel_on(&mut self, _flag: Arc<AtomicBool>) {}
}
