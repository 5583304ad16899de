//! Running many games and summing them up.

pub mod environment;
mod evaluation;
mod factory;
pub mod study;
mod summary;
pub mod tournament;

pub use evaluation::{Evaluation, EvaluationError, Progress};
pub use factory::{AgentFactory, evaluate};
pub use summary::{GameResult, Losses, Summary, Tally};

use crate::agent::AgentError;
use crate::agent::lineup::IllegalChoice;
use crate::game::InvalidInput;

/// Games that cannot be run. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArenaError(pub(crate) String);

macro_rules! arena_error_from {
    ($($cause:ty),*) => {$(
        impl From<$cause> for ArenaError {
            fn from(cause: $cause) -> ArenaError {
                ArenaError(cause.to_string())
            }
        }
    )*};
}

arena_error_from!(InvalidInput, AgentError, IllegalChoice, EvaluationError);
