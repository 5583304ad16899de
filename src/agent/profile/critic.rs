//! The features of the response's critic.

use crate::agent::cards::successors;
use crate::agent::conventions::learnt::{COARSE, LearntNotes, bits, coarse};
use crate::agent::profile::features as moves;
use crate::agent::scoring::{Feature, FeatureLayout, features};
use crate::game::{Card, CardSet, State};

features! {
    after moves::LAYOUT;
    DECK_AND_NEED[14, 26];
    TOKENS_AND_TURNS[9, 5];
    LIVES[3, 8];
    /// How the game has gone so far, which tells of the partner.
    PROGRESS[11, 13];
    /// For the mover, the next seat and the rest: a card's class, by whether it is queued, and by whether it is the chop.
    QUEUED[3 * 9, COARSE * COARSE];
    CHOP[3 * 9, 3];
    /// A useful identity in no hand: its rank and copies left, by the deck's size.
    WANTED[5 * 3, 8];
    /// For the mover and the rest: a card's class, by how well its holder knows it, and by its place among the untouched.
    KNOWN[2 * 9, COARSE * 4];
    PLACE[2 * 9, 6];
    /// A card's class and whether it is touched, by its rank.
    RANKED[9 * 2, 5];
}

/// The critic sees every hand.
pub const CRITIC_LAYOUT: FeatureLayout = LAYOUT;

pub fn describe_for_critic(state: &State, notes: &LearntNotes, features: &mut Vec<Feature>) {
    let (table, deck) = (state.table(), state.table().deck_left());
    features.push(DECK_AND_NEED.cell(if deck < 8 { deck } else { 7 + deck / 6 }, table.useful().len()));
    features.push(TOKENS_AND_TURNS.cell(table.clue_tokens(), table.turns_left().map_or(0, |turns| turns + 1)));
    features.push(LIVES.cell(table.lives_left() - 1, deck / 5));
    features.push(PROGRESS.cell(deck / 4, table.stack_sum() / 2));
    let (mut held, mut doubled) = (CardSet::EMPTY, CardSet::EMPTY);
    for card in (0..table.players()).flat_map(|seat| table.hand(seat)).filter_map(|&id| state.card(id)) {
        doubled |= held & CardSet::of(card);
        held |= CardSet::of(card);
    }
    let class = |card: Card| match () {
        () if table.trash().contains(card) => 0,
        () if doubled.contains(card) => 1 + usize::from(table.playable().contains(card)),
        () if table.playable().contains(card) => 3 + usize::from(successors(CardSet::of(card)).intersects(held)),
        () if card.rank() == 5 => 5,
        () if table.critical().contains(card) => 6,
        () => 7 + usize::from(successors(table.playable()).contains(card)),
    };
    for distance in 0..table.players() {
        let seat = table.seat_after(table.to_move(), distance);
        let mut untouched = 0;
        for (&id, reading) in table.hand(seat).iter().zip(&notes.hands[seat]) {
            let Some(card) = state.card(id) else { continue };
            let (class, is_touched, allowed) = (class(card), table.is_touched(id), table.possible(id));
            let (row, own) = (9 * distance.min(2) + class, 9 * usize::from(distance == 0) + class);
            let told = bits([allowed.rank_bits().is_power_of_two(), allowed.is_subset(CardSet::of_suit(card.suit()))]);
            let sure =
                if class == 0 { reading.trash } else { reading.weights[card.index()] * f32::from(table.left(card)) };
            features.extend([
                QUEUED.cell(row, COARSE * coarse(reading.queued) + coarse(reading.playable)),
                CHOP.cell(row, if reading.chop > 0.4 { 2 } else { is_touched.into() }),
                KNOWN.cell(own, 4 * coarse(sure) + told),
                PLACE.cell(own, if is_touched { 5 } else { untouched }),
                RANKED.cell(2 * class + usize::from(is_touched), card.rank() - 1),
            ]);
            untouched += usize::from(!is_touched);
        }
    }
    let stage = [0, 1, 2, 3, 4, 4, 5, 5, 5, 5].get(deck).copied().unwrap_or(6 + usize::from(deck > 20));
    for card in (table.useful() - held).iter() {
        features.push(WANTED.cell((card.rank() - 1) * 3 + usize::from(table.left(card)) - 1, stage));
    }
}
