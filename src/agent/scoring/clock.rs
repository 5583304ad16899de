//! The features of a situation that every network has: the seats, tokens, lives and deck.

use super::{FeatureLayout, MoveFeatures, features};
use crate::agent::cards::pace;
use crate::game::Table;

features! {
    after FeatureLayout::EMPTY;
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
pub fn note(table: &Table, features: &mut MoveFeatures) {
    note_with_lives(table, table.lives_left(), features);
}

#[inline]
pub fn note_with_lives(table: &Table, lives: usize, features: &mut MoveFeatures) {
    let (deck, late) = (table.deck_left(), usize::from(table.deck_left() < 7));
    features.note(PLAYERS.at(table.players() - 2));
    features.note(TOKENS.cell(if table.may_discard() { table.clue_tokens().min(7) } else { 8 }, late));
    features.note(LIVES.at(lives - 1));
    features.note(match table.turns_left() {
        Some(turns) => TURNS_LEFT.at(turns),
        None => DECK.at(if deck < 10 { deck } else { 10 + (deck - 10) / 4 }),
    });
    let pace = (pace(table) + 2).max(0) as usize;
    features.note(PACE.cell(if pace < 10 { pace } else { 10 + (pace - 10) / 2 }, late));
}
