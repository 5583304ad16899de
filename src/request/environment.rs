//! A request for an environment.

use super::{ErrorCode, Refusal, Result, ServiceLimits};
use crate::arena::environment::{Environment, Setup};
use crate::game::Seed;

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
        let most = limits.reply_bytes / setup.bytes_per_game();
        if setup.games > most {
            let message = format!("`games` is {}, but a step holds {most} of these; open several", setup.games);
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        let mut partners = setup.partners.iter().flatten();
        let decisions = setup.games * partners.clone().count();
        partners.try_for_each(|partner| limits.check_search(partner, decisions))
    }

    pub fn deal(self) -> Result<Environment> {
        let mut environment = self.undealt()?;
        environment.play_on().map_err(ErrorCode::InvalidRequest.wrap())?;
        Ok(environment)
    }

    pub fn undealt(self) -> Result<Environment> {
        let seed = self.seed.map_or_else(Seed::secret, Ok).map_err(ErrorCode::Internal.wrap())?;
        Environment::undealt(self.setup, seed).map_err(ErrorCode::InvalidRequest.wrap())
    }
}
