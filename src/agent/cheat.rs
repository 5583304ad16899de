//! A full-sight baseline for evaluations. It sees every hand, though not the deck, and so is no [`Agent`](super::Agent).

use crate::game::{Card, CardSet, Move, State, Table};

/// Chooses a move for the seat to move.
pub fn choose(state: &State) -> Move {
    let table = state.table();
    let seat = table.to_move();
    let held = |seat| table.hand(seat).iter().filter_map(|&id| state.card(id));
    let own = || (0u8..).zip(held(seat));
    let elsewhere: CardSet = table.others(seat).flat_map(held).collect();

    let urgency = |&(_, card): &(u8, Card)| {
        let leads_on = card.rank() < 5 && elsewhere.contains(Card::from_index(card.index() + 1));
        (!leads_on, elsewhere.contains(card), card.rank())
    };
    if let Some((index, _)) = own().filter(|&(_, card)| table.playable().contains(card)).min_by_key(urgency) {
        return Move::Play(index);
    }

    let cost = |card: Card| match () {
        () if table.trash().contains(card) => 0,
        () if held(seat).filter(|&other| other == card).count() > 1 => 1,
        () if elsewhere.contains(card) => 2,
        () if !table.critical().contains(card) => 10 - card.rank(),
        () => 20 - card.rank(),
    };
    let (cost, index) = own().map(|(index, card)| (cost(card), index)).min().unwrap_or_default();
    let wait = cost > 2 || (elsewhere.intersects(table.playable()) && spare_discards(table) < table.players() as isize);
    let stall = state.legal_moves().iter().copied().find(|action| matches!(action, Move::Clue { .. }));
    match stall {
        Some(clue) if wait || !table.may_discard() => clue,
        _ if table.may_discard() => Move::Discard(index),
        _ => Move::Play(index),
    }
}

/// How many more discards the team can afford and still play every useful card.
fn spare_discards(table: &Table) -> isize {
    (table.deck_left() + table.players()) as isize - table.useful().len() as isize
}
