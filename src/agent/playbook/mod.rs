//! What `epistemic` and `hat` share: conventions decide which moves are allowed and what they mean, and
//! tuned weights choose among them.

pub mod cards;
pub mod common;
pub mod explain;
pub mod forecast;
mod network;
mod player;
mod sheet;

pub use network::{HIDDEN, Network, SCALE};
pub use player::Player;
pub(crate) use sheet::features;
pub use sheet::{Family, Feature, Sheet};

use super::Reason;
use crate::game::{CardSet, Event, Move, View};

/// A way to play, and the beliefs that it makes common to the table.
///
/// Every seat that follows a game arrives at the same value, so a simulation needs only one.
pub trait Playbook: Copy + Send + Sync {
    /// Follows a move. `view` is any seat's view after it.
    fn observe(&mut self, event: &Event, view: &View);

    /// Lists the moves that the conventions allow the mover, at least one, with their features.
    fn describe(&self, view: &View, sheet: &mut Sheet);

    /// The weights that go with [`Playbook::describe`].
    fn network(&self, view: &View) -> &'static Network;

    /// The identities that the table believes a card in a hand may have.
    fn belief(&self, seat: usize, index: usize) -> CardSet;

    /// Whether every seat seems to play by this book.
    fn is_followed(&self) -> bool;

    /// Whether every seat always has, so that a simulation can stand in for them.
    fn is_reliable(&self) -> bool {
        self.is_followed()
    }

    /// What the conventions say about a legal move.
    fn explain(&self, view: &View, action: Move) -> Vec<Reason>;

    /// Whether all seats would still share one value after a legal move, as a simulation needs.
    fn can_simulate(&self, _view: &View, _action: Move) -> bool {
        true
    }

    #[inline]
    fn choose(&self, view: &View) -> Move {
        let mut sheet = Sheet::default();
        self.describe(view, &mut sheet);
        self.network(view).best(&sheet)
    }
}
