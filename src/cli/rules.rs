//! The flags that choose the rules.

use anyhow::Result;

use crate::game::{Rules, Variant, parse_seat};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    #[arg(long, default_value = "standard", help = VARIANT_HELP)]
    variant: Variant,
    /// Cards in a hand [default: by variant and number of players]
    #[arg(long, value_name = "N")]
    hand_size: Option<u8>,
    /// Clue tokens at the start, and the most there can be [default: 8; 3 in the small variants]
    #[arg(long, value_name = "N")]
    max_clue_tokens: Option<u8>,
    /// The number of strikes that ends the game [default: 3; 1 in the small variants]
    #[arg(long, value_name = "N")]
    lives: Option<u8>,
    /// The seat that moves first
    #[arg(long, value_name = "SEAT", default_value = "a", value_parser = parse_seat)]
    first_seat: usize,
    /// Allow a clue that touches no card
    #[arg(long)]
    empty_clues: bool,
    /// Allow a discard with every clue token in hand
    #[arg(long)]
    discard_at_max: bool,
    /// Keep the stacks as the score after the last strike
    #[arg(long)]
    keep_score: bool,
    /// Allow the deck's last card to be played unseen
    #[arg(long)]
    deck_plays: bool,
}

pub const VARIANT_HELP: &str =
    "An id from `hanabi variants`, a name or number on hanab.live, or a description such as custom:red,green,blue";

impl RuleArgs {
    pub fn for_players(&self, players: u8) -> Result<Rules> {
        let usual = Rules::new(self.variant, players);
        let rules = Rules {
            hand_size: self.hand_size.unwrap_or(usual.hand_size),
            max_clue_tokens: self.max_clue_tokens.unwrap_or(usual.max_clue_tokens),
            lives: self.lives.unwrap_or(usual.lives),
            first_seat: self.first_seat as u8,
            empty_clues: self.empty_clues,
            discard_at_max: self.discard_at_max,
            keep_score: self.keep_score,
            deck_plays: self.deck_plays,
            ..usual
        };
        rules.validate()?;
        Ok(rules)
    }
}
