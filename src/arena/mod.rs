//! Running many games and summing them up.

pub mod environment;
mod evaluation;
mod players;
pub mod study;
mod summary;
pub mod tournament;

pub use evaluation::{Evaluation, Progress};
pub use players::Players;
pub use summary::{GameResult, Losses, Summary, Tally};

use crate::agent::AgentError;
use crate::game::Invalid;

/// Games that cannot be run. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArenaError(pub(crate) String);

impl From<Invalid> for ArenaError {
    fn from(invalid: Invalid) -> ArenaError {
        ArenaError(invalid.to_string())
    }
}

impl From<AgentError> for ArenaError {
    fn from(error: AgentError) -> ArenaError {
        ArenaError(error.to_string())
    }
}
