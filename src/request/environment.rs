//! Requests for an environment, and for its reset.

use super::{ErrorCode, Refusal, Result, ServiceLimits};
use crate::arena::environment::{Environment, Setup, World};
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
    Recorded {
        file_text: String,
        turn: usize,
    },
    /// As texts, or as a byte for each card.
    Decks {
        texts: Vec<String>,
        cards: Vec<u8>,
    },
    /// Only a caller in this process has these.
    Worlds(Vec<World>),
}

impl ResetCards {
    pub fn openings(self, setup: &Setup, limits: &ServiceLimits) -> Result<Vec<World>> {
        let rules = setup.rules;
        let parsed = |text: &String| World::of_deck(rules, &Deck::parse(text, rules.variant)?);
        let (what, openings) = match self {
            Self::Deck(text) => ("deck", vec![parsed(&text).map_err(ErrorCode::InvalidDeck.wrap())?]),
            Self::Recorded { file_text, turn } => {
                let record = formats::read(&file_text).map_err(ErrorCode::InvalidSituation.wrap())?;
                (
                    "game",
                    vec![World::under_rules(&record.game, turn, rules).map_err(ErrorCode::InvalidSituation.wrap())?],
                )
            }
            Self::Decks { texts, cards } => {
                let listed = cards.chunks(rules.variant.deck().len()).map(|deck| World::of_indexes(rules, deck));
                let placed = |(index, world): (usize, std::result::Result<World, _>)| {
                    world.map_err(|cause| Refusal::new(ErrorCode::InvalidDeck, format!("`decks[{index}]`: {cause}")))
                };
                ("decks", texts.iter().map(parsed).chain(listed).enumerate().map(placed).collect::<Result<_>>()?)
            }
            Self::Worlds(worlds) => ("games", worlds),
        };
        setup.check_openings(what, &openings).map_err(ErrorCode::InvalidRequest.wrap())?;
        let unshown = openings.iter().map(|it| it.state().table().turn() - 1).max();
        check_size(setup, unshown.unwrap_or_default(), limits).map(|()| openings)
    }
}
