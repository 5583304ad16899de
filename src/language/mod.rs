//! The game in words: a seat's view as text, and the answer that a reply states.
//!
//! Results with language models are quoted with the version of the text, so a released version's words never change.

mod answer;
mod markup;
mod rules;
mod sentences;
mod stated;
mod view;

pub use answer::read_move;
pub use rules::rules_text;
pub(crate) use stated::{AnswerForm, Words, final_answer, is_among, is_comment, past};
pub use view::{Detail, allowed_text, board_text, move_text, view_text};

pub const TEXT_VERSION: u32 = 1;
