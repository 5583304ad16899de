//! The features of a situation that every playbook has.

use super::cards::pace;
use super::{Family, Sheet, features};
use crate::game::Table;

/// With this few cards in the deck, spare lives are for gambling.
pub const LAST_DRAWS: usize = 2;

features! {
    from 0;
    PLAYERS[5, 1];
    /// By whether the deck is nearly out.
    TOKENS[9, 2];
    LIVES[3, 1];
    DECK[18, 1];
    /// By whether the deck is nearly out.
    PACE[14, 2];
    TURNS_LEFT[7, 1];
}

#[inline]
pub fn note(table: &Table, sheet: &mut Sheet) {
    let (deck, late) = (table.deck_left(), usize::from(table.deck_left() < 7));
    sheet.note(PLAYERS.at(table.players() - 2));
    sheet.note(TOKENS.cell(if table.may_discard() { table.clue_tokens().min(7) } else { 8 }, late));
    sheet.note(LIVES.at(table.lives_left() - 1));
    sheet.note(match table.turns_left() {
        Some(turns) => TURNS_LEFT.at(turns),
        None => DECK.at(if deck < 10 { deck } else { 10 + (deck - 10) / 4 }),
    });
    let pace = (pace(table) + 2).max(0) as usize;
    sheet.note(PACE.cell(if pace < 10 { pace } else { 10 + (pace - 10) / 2 }, late));
}
