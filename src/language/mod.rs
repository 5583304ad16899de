//! The game in words: a seat's view as text, and the move in a free answer.
//!
//! Results with language models are quoted with the version of the text, so a released version's words never change.

mod answer;
mod rules;
mod view;

pub use answer::{names_move, read_move, without_thoughts};
pub use rules::rules_text;
pub use view::{Detail, allowed_text, board_text, move_text, view_text};

pub const TEXT_VERSION: u32 = 1;
