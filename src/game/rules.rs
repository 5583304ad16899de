use serde::{Deserialize, Serialize};

use super::{CardSet, ClueRule, InvalidInput, Variant, seat_name};

/// The largest table.
pub const MAX_PLAYERS: usize = 6;
/// The largest hand.
pub const MAX_HAND: usize = 6;
const MAX_CLUE_TOKENS: u8 = 32;
const MAX_LIVES: u8 = 32;

/// A variant, a table size and the rule options. Start from [`Rules::new`], and set the fields that differ.
// Stored games hold it as JSON, so a new field needs a `#[serde(default)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// The suits in play.
    pub variant: Variant,
    /// From 2 to 6.
    pub players: u8,
    /// From 1 to 6.
    pub hand_size: u8,
    /// The tokens at the start, and the most that the team can hold.
    pub max_clue_tokens: u8,
    /// The number of strikes that ends the game.
    pub lives: u8,
    /// The seat that moves first.
    pub first_seat: u8,
    /// A clue may touch nothing.
    pub empty_clues: bool,
    /// A discard is allowed with all clue tokens in hand.
    pub discard_at_max: bool,
    /// A strike-out keeps its stacks as the score.
    pub keep_score: bool,
    /// The last card of the deck may be played blind.
    pub deck_plays: bool,
}

impl Rules {
    /// The default rules. The two small variants take HLE's hand of 2, 3 tokens and 1 life.
    pub fn new(variant: Variant, players: u8) -> Rules {
        let (hand_size, max_clue_tokens, lives) = match (variant, players) {
            (Variant::Small | Variant::VerySmall, _) => (2, 3, 1),
            (_, ..=3) => (5, 8, 3),
            (_, 4 | 5) => (4, 8, 3),
            _ => (3, 8, 3),
        };
        Rules {
            variant,
            players,
            hand_size,
            max_clue_tokens,
            lives,
            first_seat: 0,
            empty_clues: false,
            discard_at_max: false,
            keep_score: false,
            deck_plays: false,
        }
    }

    /// Checks that a game can be dealt under these rules.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), InvalidInput> {
        self.check_ranges()?;
        let (dealt, cards) = (self.cards_dealt(), self.variant.deck().len());
        if dealt > cards {
            return Err(InvalidInput(format!(
                "{} hands of {} need {dealt} cards, but {} has {cards}; use fewer players or smaller hands",
                self.players, self.hand_size, self.variant
            )));
        }
        Ok(())
    }

    pub(super) fn check_ranges(&self) -> Result<(), InvalidInput> {
        check_range("the number of players", self.players, 2, MAX_PLAYERS as u8)?;
        check_range("the hand size", self.hand_size, 1, MAX_HAND as u8)?;
        check_range("the number of clue tokens", self.max_clue_tokens, 1, MAX_CLUE_TOKENS)?;
        check_range("the number of lives", self.lives, 1, MAX_LIVES)?;
        if self.first_seat >= self.players {
            let (first, players) = (seat_name(self.first_seat.into()), self.players);
            return Err(InvalidInput(format!("the first seat is {first}, but a table of {players} has no such seat")));
        }
        Ok(())
    }

    /// Whether a hand allows a clue, whatever it holds and whatever clue came before.
    pub(crate) fn is_any_card_cluable(&self) -> bool {
        self.variant.cards().iter().all(|card| {
            let clues = self.variant.legal_clues(CardSet::of(card), self.empty_clues);
            let kinds = u8::from(clues.colour_bits() != 0) + u8::from(clues.rank_bits() != 0);
            kinds > u8::from(self.variant.clue_rule() == ClueRule::Alternating)
        })
    }

    pub(crate) fn cards_dealt(&self) -> usize {
        usize::from(self.players) * usize::from(self.hand_size)
    }
}

pub(super) fn check_range(what: &str, value: u8, least: u8, most: u8) -> Result<(), InvalidInput> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(InvalidInput(format!("{what} is {value}, but must be from {least} to {most}")))
    }
}
