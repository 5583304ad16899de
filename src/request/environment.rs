//! Requests for an environment, and for its reset.

use super::{ErrorCode, Refusal, Result, ServiceLimits};
use crate::arena::environment::{Environment, Opening, Setup};
use crate::formats;
use crate::game::{Deck, Seed};

pub struct NewEnvironment {
    pub setup: Setup,
    pub seed: Option<Seed>,
    pub request_id: Option<String>,
}

impl NewEnvironment {
    pub fn check(&self, limits: &ServiceLimits) -> Result<()> {
        let setup = &self.setup;
        limits.check_text("seed", self.seed.as_ref().map_or("", Seed::text))?;
        limits.check_text("request_id", self.request_id.as_deref().unwrap_or_default())?;
        check_size(setup, 0, limits)?;
        setup
            .agents()
            .try_for_each(|(agent, _)| agent.check_rules(&setup.rules))
            .map_err(ErrorCode::InvalidAgent.wrap())?;
        let decisions = setup.games * setup.seats_of(|_| true);
        setup.agents().try_for_each(|(agent, _)| limits.check_search(agent, decisions))
    }

    pub fn undealt(self) -> Result<Environment> {
        let seed = self.seed.map_or_else(Seed::secret, Ok).map_err(ErrorCode::Internal.wrap())?;
        Environment::undealt(self.setup, seed).map_err(ErrorCode::InvalidRequest.wrap())
    }
}

/// `unshown` is as in [`Setup::bytes_per_game`].
fn check_size(setup: &Setup, unshown: usize, limits: &ServiceLimits) -> Result<()> {
    let most = limits.reply_bytes / setup.bytes_per_game(unshown);
    if setup.games > most {
        let message = format!("`games` is {}, but a step holds {most} of these; open several", setup.games);
        return Err(Refusal::new(ErrorCode::LimitExceeded, message));
    }
    Ok(())
}

/// The cards that a reset asks for, as they were given.
pub enum ResetCards {
    Deck(String),
    Recorded { file_text: String, turn: usize },
}

impl ResetCards {
    pub fn opening(&self, setup: &Setup, limits: &ServiceLimits) -> Result<Opening> {
        let opening = match self {
            Self::Deck(text) => {
                let deck = Deck::parse(text, setup.rules.variant).map_err(ErrorCode::InvalidDeck.wrap())?;
                Opening { deck, moves: Vec::new() }
            }
            Self::Recorded { file_text, turn } => {
                let record = formats::read(file_text).map_err(ErrorCode::InvalidSituation.wrap())?;
                Opening::of_game(&record.game, *turn, setup.rules).map_err(ErrorCode::InvalidSituation.wrap())?
            }
        };
        check_size(setup, opening.moves.len(), limits).map(|()| opening)
    }
}
