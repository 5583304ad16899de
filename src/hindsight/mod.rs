//! What a finished game shows without an adviser: how it stood after each move, and whether its deck could be won.

mod figures;
mod solver;

pub use figures::{TurnFigures, turn_figures};
pub use solver::{DEFAULT_POSITIONS, DeckVerdict, solve};
