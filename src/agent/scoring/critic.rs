//! The features of a critic, which judges how a game will end from every hand and the partners' names.
//!
//! It is shown only games in training, and worlds that a search has made up.

use super::{Feature, FeatureLayout, MoveFeatures, Network, features};
use crate::agent::cards::successors;
use crate::game::{Card, CardSet, Move, State};

features! {
    after FeatureLayout::EMPTY;
    DECK_AND_NEED[14, 26];
    /// A card's class and the holder's belief, for the mover, the next seat and the rest.
    CARD[3 * 10, 8];
    CHOP[3, 10];
    /// A useful identity in no hand: its rank and copies left, by the deck's size.
    WANTED[5 * 3, 8];
    CLOCK[9, 9];
    LIVES[3, 6];
    /// A partner's name, or one of its options with its value, by hash.
    PARTNER[256, 1];
}

/// A critic's features are those of its actor, and then these.
pub const fn layout(actor: FeatureLayout) -> FeatureLayout {
    FeatureLayout { count: actor.count + LAYOUT.count, hash: actor.hash ^ LAYOUT.hash }
}

/// The features that say who the partners are, each written `NAME[:key=value]...`.
pub fn partner_features(partners: &[String], actor: FeatureLayout) -> Vec<Feature> {
    let row = |word: &str| xxhash_rust::const_xxh3::xxh3_64(word.as_bytes()) % PARTNER.rows as u64;
    let words = partners.iter().flat_map(|partner| partner.split(':'));
    let mut features: Vec<Feature> =
        words.map(|word| PARTNER.at(row(word) as usize) + actor.count as Feature).collect();
    features.sort_unstable();
    features.dedup();
    features
}

/// The final score that a critic expects in `world`. `features` holds its actor's features of the situation.
pub fn judge(
    network: &Network,
    actor: FeatureLayout,
    world: &State,
    mut features: MoveFeatures,
    belief: impl Fn(usize, usize) -> CardSet,
) -> Option<f64> {
    // The critic's own features take the place of a move's.
    features.offer(Move::PlayDeck);
    describe(world, actor, belief, |feature| features.add(feature));
    outlook(network, world, &features)
}

/// The same from a list of all its features.
pub fn expected_score(network: &Network, world: &State, features: &[Feature]) -> Option<f64> {
    let mut offered = MoveFeatures::default();
    offered.offer(Move::PlayDeck);
    features.iter().for_each(|&feature| offered.add(feature));
    outlook(network, world, &offered)
}

fn outlook(network: &Network, world: &State, features: &MoveFeatures) -> Option<f64> {
    let best = world.table().reachable_score() as f64;
    network.scores(features).next().map(|change| (best + change.min(0.0)).max(0.0))
}

/// Gives `add` the features of a state. `belief` is what the table takes a seat's card at a hand index to be.
#[inline]
pub fn describe(
    state: &State,
    actor: FeatureLayout,
    belief: impl Fn(usize, usize) -> CardSet,
    mut add: impl FnMut(Feature),
) {
    let table = state.table();
    let mut add = |feature: Feature| add(feature + actor.count as Feature);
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
            let belief = belief(seat, index);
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
