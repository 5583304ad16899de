//! How a variant's suits, colours and cards are written and read.

use super::{Label, Variant};
use crate::game::{Card, InvalidInput, RANKS};
use crate::text::{excerpt, fold};

impl Variant {
    #[doc(hidden)]
    pub fn suit_name(self, suit: usize) -> &'static str {
        self.definition().suits[suit].name
    }

    #[doc(hidden)]
    pub fn suit_letter(self, suit: usize) -> char {
        self.definition().suits[suit].letter
    }

    /// The name of a colour that a clue may give.
    #[doc(hidden)]
    pub fn colour_name(self, colour: usize) -> &'static str {
        self.definition().colours[colour].name
    }

    /// `R5`.
    #[doc(hidden)]
    pub fn card_code(self, card: Card) -> String {
        format!("{}{}", self.suit_letter(card.suit()), card.rank())
    }

    /// `red 5`.
    pub fn card_name(self, card: Card) -> String {
        format!("{} {}", self.suit_name(card.suit()), card.rank())
    }

    /// Reads a suit's letter or name, in any letter case.
    #[doc(hidden)]
    pub fn parse_suit(self, text: &str) -> Result<usize, InvalidInput> {
        find(&self.definition().suits[..self.suits()], text)
            .map_err(|known| InvalidInput(format!("{} is no suit of {self}; use {known}", excerpt(text.trim()))))
    }

    /// Reads the letter or name of a clue's colour, in any letter case.
    #[doc(hidden)]
    pub fn parse_colour(self, text: &str) -> Result<u8, InvalidInput> {
        let colour = find(&self.definition().colours[..self.colours()], text).map(|colour| colour as u8);
        colour.map_err(|known| InvalidInput(format!("no clue in {self} names {}; use {known}", excerpt(text.trim()))))
    }

    /// Reads `R5`, `r5` or `red 5`.
    #[doc(hidden)]
    pub fn parse_card(self, text: &str) -> Result<Card, InvalidInput> {
        let text = text.trim();
        let suit = text.trim_end_matches(|c: char| c.is_ascii_digit());
        match text[suit.len()..].parse::<usize>() {
            Ok(rank @ 1..=RANKS) if !suit.is_empty() => Ok(Card::new(self.parse_suit(suit)?, rank)),
            _ => Err(InvalidInput(format!(
                "{} is not a card; write a suit and a rank from 1 to 5, such as R5",
                excerpt(text)
            ))),
        }
    }
}

/// The error lists the labels.
fn find(labels: &[Label], text: &str) -> Result<usize, String> {
    let text = text.trim();
    let is_meant = |label: &Label| {
        text.eq_ignore_ascii_case(label.letter.encode_utf8(&mut [0; 4]))
            || text.eq_ignore_ascii_case(label.name)
            || label.name.contains('-') && fold(text) == fold(label.name)
    };
    labels.iter().position(is_meant).ok_or_else(|| match labels {
        [] => "a rank".to_owned(),
        _ => Vec::from_iter(labels.iter().map(|it| format!("{} ({})", it.letter, it.name))).join(", "),
    })
}
