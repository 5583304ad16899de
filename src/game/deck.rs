//! A whole deck that a user gives.

use super::state::check_copies;
use super::{Card, InvalidInput, Variant};

/// Every card of a variant, top card first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck(Vec<Card>);

impl Deck {
    pub fn new(variant: Variant, cards: Vec<Card>) -> Result<Deck, InvalidInput> {
        let (held, size) = (cards.len(), variant.deck().len());
        if held != size {
            return Err(InvalidInput(format!("the deck holds {held} cards, but {variant} has {size}")));
        }
        check_copies(variant, cards.iter().copied(), "the deck holds")?;
        Ok(Deck(cards))
    }

    /// Reads cards such as `R1 G3 B1`, with any punctuation between them or none.
    pub fn parse(text: &str, variant: Variant) -> Result<Deck, InvalidInput> {
        let words = text.split_inclusive(|c: char| c.is_ascii_digit());
        let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|word| !word.is_empty());
        let card =
            |(number, word)| variant.parse_card(word).map_err(|cause| InvalidInput(format!("card {number}: {cause}")));
        Deck::new(variant, (1..).zip(words).map(card).collect::<Result<_, _>>()?)
    }

    pub fn text(&self, variant: Variant) -> String {
        Vec::from_iter(self.0.iter().map(|&card| variant.card_code(card))).join(" ")
    }

    pub fn cards(&self) -> &[Card] {
        &self.0
    }
}
