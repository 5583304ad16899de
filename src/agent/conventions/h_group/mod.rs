//! The conventions that people play on hanab.live: levels 1 to 5 and simple bluffs. docs/conventions.md teaches them.
//!
//! Seats can read one clue differently, so each keeps notes of its own.

mod allowed;
mod beliefs;
mod clues;
mod links;
mod notes;
mod promise;
mod reasons;
mod responses;
mod sight;

pub use allowed::ClueOutcome;
pub use notes::{HGroupNotes, Signal};
pub use sight::{NoteStatus, Sight};
