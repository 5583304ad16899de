//! The features of the critic, which judges moves in tuning only, and so may see every hand.

use hanabi_arena::agent::playbook::cards::successors;
use hanabi_arena::agent::playbook::{Family, Feature, Playbook};
use hanabi_arena::game::{Card, CardSet, State};

const fn after(last: Family, rows: usize, columns: usize) -> Family {
    Family { first: last.first + last.rows * last.columns, rows, columns }
}

const DECK_AND_NEED: Family = Family { first: 0, rows: 14, columns: 26 };
/// A card's class and the holder's belief, for the mover, the next seat and the rest.
const CARD: Family = after(DECK_AND_NEED, 3 * 10, 8);
const CHOP: Family = after(CARD, 3, 10);
/// A useful identity in no hand: its rank and copies left, by the deck's size.
const WANTED: Family = after(CHOP, 5 * 3, 8);
const CLOCK: Family = after(WANTED, 9, 9);
const LIVES: Family = after(CLOCK, 3, 6);
pub const FEATURES: usize = after(LIVES, 0, 0).first;

/// Adds the critic's own features, numbered from `first`.
pub fn describe(state: &State, playbook: &impl Playbook, first: usize, features: &mut Vec<Feature>) {
    let table = state.table();
    let mut add = |feature: Feature| features.push(feature + first as Feature);
    let (playable, trash, deck) = (table.playable(), table.trash(), table.deck_left());
    let stage = [0, 1, 2, 3, 4, 4, 5, 5, 5, 5].get(deck).copied().unwrap_or(6 + usize::from(deck > 20));
    add(DECK_AND_NEED.cell(if deck < 8 { deck } else { 7 + deck / 6 }, table.useful().len()));
    add(CLOCK.cell(table.clue_tokens(), table.turns_left().map_or(0, |turns| turns + 1)));
    add(LIVES.cell(table.lives_left() - 1, deck / 7));
    let (mut held, mut doubled) = (CardSet::EMPTY, CardSet::EMPTY);
    for card in (0..table.players()).flat_map(|seat| table.hand(seat)).filter_map(|&id| state.card(id)) {
        doubled |= held & CardSet::of(card);
        held |= CardSet::of(card);
    }
    let class = |card: Card| match card.rank() {
        _ if trash.contains(card) => 0,
        _ if doubled.contains(card) => 1 + usize::from(playable.contains(card)),
        _ if playable.contains(card) => 3 + usize::from(successors(CardSet::of(card)).intersects(held)),
        5 => 5,
        _ if table.critical().contains(card) => 6,
        rank => 5 + rank.max(2),
    };
    for distance in 0..table.players() {
        let seat = table.seat_after(table.to_move(), distance);
        let mut chop_found = false;
        for (index, &id) in table.hand(seat).iter().enumerate() {
            let Some(card) = state.card(id) else { continue };
            let belief = playbook.belief(seat, index);
            let standing = match (belief - trash).len() {
                0 => 0,
                _ if (belief - trash).is_subset(playable) => 1 + usize::from(belief.intersects(trash)),
                1 => 3,
                2 => 4,
                3..=5 => 5,
                _ => 6 + usize::from(table.is_touched(id)),
            };
            add(CARD.cell(distance.min(2) * 10 + class(card), standing));
            if !table.is_touched(id) && !std::mem::replace(&mut chop_found, true) {
                add(CHOP.cell(distance, class(card)));
            }
        }
    }
    for card in (table.useful() - held).iter() {
        add(WANTED.cell((card.rank() - 1) * 3 + usize::from(table.left(card)) - 1, stage));
    }
}
