//! Rules as a message. The Python extension compiles this file too, so it uses nothing from `store` up.

use super::pb;
use crate::{
    game::Rules,
    request::{
        ErrorCode, Refusal, Result,
        fields::{small, variant},
    },
};

/// `seats` is the number of players if the rules name none.
pub fn decode(given: &pb::Rules, seats: usize) -> Result<Rules> {
    let or_default = |field, value, default| match value {
        0 => Ok(default),
        _ => small(ErrorCode::InvalidRules, field, value),
    };
    let variant = variant(&given.variant)?;
    if given.players == 0 && seats == 0 {
        return Err(Refusal::new(
            ErrorCode::InvalidRules,
            "the number of players is missing; give `seats` or `rules.players`",
        ));
    }
    let seats = small(ErrorCode::InvalidRules, "seats", seats as u32)?;
    let mut rules = Rules::new(variant, or_default("rules.players", given.players, seats)?);
    rules.hand_size = or_default("rules.hand_size", given.hand_size, rules.hand_size)?;
    rules.max_clue_tokens = or_default("rules.max_clue_tokens", given.max_clue_tokens, rules.max_clue_tokens)?;
    rules.lives = or_default("rules.lives", given.lives, rules.lives)?;
    rules.first_seat = or_default("rules.first_seat", given.first_seat(), 0)?;
    rules.empty_clues = given.empty_clues;
    rules.discard_at_max = given.discard_at_max;
    rules.keep_score = given.keep_score;
    rules.deck_plays = given.deck_plays;
    rules.validate().map_err(ErrorCode::InvalidRules.wrap())?;
    Ok(rules)
}

impl From<Rules> for pb::Rules {
    fn from(rules: Rules) -> Self {
        Self {
            variant: rules.variant.id().to_owned(),
            players: rules.players.into(),
            hand_size: rules.hand_size.into(),
            max_clue_tokens: rules.max_clue_tokens.into(),
            lives: rules.lives.into(),
            first_seat: Some(rules.first_seat.into()),
            empty_clues: rules.empty_clues,
            discard_at_max: rules.discard_at_max,
            keep_score: rules.keep_score,
            deck_plays: rules.deck_plays,
        }
    }
}
