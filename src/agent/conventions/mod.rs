//! What moves announce, and which moves are allowed.

pub mod h_group;
pub mod hat;
pub mod learnt;
mod masks;
pub mod natural;
mod special_suits;
mod worth;

pub use masks::HandMasks;
pub use worth::{HeldCards, Worth};

use super::{HeldNotes, Reason};
use crate::game::{CardSet, Event, Move, View};

/// Why a card is narrowed when no move has said anything of it.
const GOOD_TOUCH: &str = "Clued cards are presumed useful and not to copy each other";

/// A set of conventions, and the notes that they put on cards.
pub trait Conventions: Clone + Send + Sync + 'static {
    /// Whether the notes depend on the seat that keeps them. If not, one value serves every seat in self-play.
    const IS_PRIVATE: bool = false;

    /// Forgets any earlier game, and starts from a deal or a bare position.
    fn start(&mut self, view: &View);

    /// Follows a move. `view` is the view after it: any seat's, unless the notes are private.
    fn observe(&mut self, event: &Event, view: &View);

    /// The identities that a card in a hand is believed to have: by the table, or by its holder if notes are private.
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
