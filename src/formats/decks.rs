//! Files of decks.

use super::{FormatError, at, hanab_live, is_json, text};
use crate::game::{Deck, Game, Variant};

/// Reads a deck a line, such as `R1 G3 B1`, or takes the decks of hanab.live games. `#` starts a comment.
pub fn read(text: &str, variant: Variant) -> Result<Vec<Deck>, FormatError> {
    let text = text::unwrapped(text);
    let decks: Vec<Deck> = if is_json(text) || text.lines().any(hanab_live::is_link) {
        let records = super::read_all(text)?.enumerate();
        records.map(|(number, record)| at(format!("game {number}"), of_game(&record?.game, variant))).collect()
    } else {
        let lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default()));
        let lines = lines.filter(|(_, line)| line.contains(char::is_alphanumeric));
        lines.map(|(number, line)| at(format!("line {number}"), Deck::parse(line, variant))).collect::<Result<_, _>>()
    }?;
    if decks.is_empty() {
        return Err(FormatError("there is no deck; write one a line, top card first, such as R1 G3 B1".to_owned()));
    }
    Ok(decks)
}

/// Suits map by their order, so the site's usual deck is a standard one.
pub fn of_game(game: &Game, variant: Variant) -> Result<Deck, FormatError> {
    if !game.has_whole_deck() {
        return Err(FormatError("it needs a game with its whole deck, not a position or a part".to_owned()));
    }
    Ok(Deck::new(variant, game.deck().into_iter().flatten().collect())?)
}
