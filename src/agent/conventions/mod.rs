//! What moves announce, and which moves are allowed. No weights are used here.

pub mod h_group;
pub mod hat;
mod masks;
pub mod natural;
mod special_suits;
mod worth;

pub use masks::HandMasks;
pub use worth::{HeldCards, Worth};

use super::{HeldNotes, Reason};
use crate::game::{CardSet, Event, Move, Table, View};

/// Why a card is narrowed when no move has said anything of it.
const GOOD_TOUCH: &str = "Clued cards are presumed useful and not to copy each other";

/// A set of conventions, and the beliefs that they make common to the table.
///
/// Every seat that follows a game arrives at the same value, so a simulation of self-play needs only one.
pub trait Conventions: Copy + Send + Sync + 'static {
    /// Forgets any earlier game, and starts from a deal or a bare position.
    fn start(&mut self, table: &Table);

    /// Follows a move. `view` is any seat's view after it.
    fn observe(&mut self, event: &Event, view: &View);

    /// The identities that the table believes a card in a hand may have.
    fn belief(&self, seat: usize, index: usize) -> CardSet;

    /// What the seat of `view` takes `holder` to believe, with all that it can tell the holder to see.
    fn notes(&self, view: &View, holder: usize) -> HeldNotes;

    /// Whether every seat seems to keep these conventions.
    fn is_followed(&self) -> bool;

    /// Whether every seat always has.
    fn is_unbroken(&self) -> bool {
        self.is_followed()
    }

    /// What the conventions say about a legal move.
    fn explain(&self, view: &View, action: Move) -> Vec<Reason>;

    /// Whether all seats would still share one value after a legal move.
    fn stays_common(&self, _view: &View, _action: Move) -> bool {
        true
    }
}
