//! Exact reasoning over one hand, given each slot's identities and the copies that its holder
//! cannot see. Nothing here allocates. Hands hold at most [`MAX_HAND`] cards.

use arrayvec::ArrayVec;

use super::Copies;
use crate::game::{Card, CardSet, MAX_HAND, Table, View};

/// The identities that each slot of a hand may have, oldest card first.
pub type Masks = ArrayVec<CardSet, MAX_HAND>;

/// Sets of slots are bits, so there are this many.
const SUBSETS: usize = 1 << MAX_HAND;

/// What the clues alone allow in a seat's hand.
#[inline]
pub fn clue_masks(table: &Table, seat: usize) -> Masks {
    table.hand(seat).iter().map(|&id| table.possible(id)).collect()
}

/// Exactly what a seat considers possible for each of its own cards.
pub fn known_masks(view: &View) -> Masks {
    let mut masks = clue_masks(view, view.seat());
    narrow(&mut masks, Copies::new(&view.unseen()));
    masks
}

/// Narrows each mask to the identities that the slot has in some whole hand. Returns false if no
/// hand fits; the masks are then unspecified.
///
/// By Hall's theorem, an identity is ruled out exactly when other slots need all its copies.
#[inline]
pub fn narrow(masks: &mut [CardSet], copies: Copies) -> bool {
    // A slot with more copies than the hand has slots is in no set that uses its copies up.
    let mut scarce = ArrayVec::<CardSet, MAX_HAND>::new();
    let mut places = [0usize; MAX_HAND];
    let size = masks.len() as u32;
    for (mask, place) in masks.iter_mut().zip(&mut places) {
        *mask &= copies.cards();
        if copies.count(*mask) < size {
            *place = 1 << scarce.len();
            scarce.push(*mask);
        }
    }
    if scarce.is_empty() {
        return true;
    }
    let mut unions = [CardSet::EMPTY; SUBSETS];
    for slots in 1..1usize << scarce.len() {
        let union = unions[slots & (slots - 1)] | scarce[slots.trailing_zeros() as usize];
        unions[slots] = union;
        let (supply, need) = (copies.count(union), slots.count_ones());
        if supply < need {
            return false;
        }
        if supply == need {
            for (mask, _) in masks.iter_mut().zip(places).filter(|(_, place)| place & slots == 0) {
                *mask -= union;
            }
        }
    }
    true
}

/// Whether the slots, however many, can all be filled from `copies`.
#[inline]
pub fn fits(masks: &[CardSet], copies: Copies) -> bool {
    fill(masks, copies, &mut [Card::from_index(0); 64][..masks.len()])
}

/// Writes one way to fill the slots, however many, to `cards`. Returns false if there is none.
#[inline]
pub fn fill(masks: &[CardSet], mut copies: Copies, cards: &mut [Card]) -> bool {
    (0..masks.len()).all(|slot| augment(slot, masks, &mut cards[..=slot], &mut copies, &mut CardSet::default()))
}

/// Finds a card for `slot`, moving earlier slots to other cards if need be. The last of `cards` is not yet filled.
fn augment(slot: usize, masks: &[CardSet], cards: &mut [Card], free: &mut Copies, tried: &mut CardSet) -> bool {
    if let Some(card) = (masks[slot] & free.cards()).iter().next() {
        free.remove(card);
        cards[slot] = card;
        return true;
    }
    let wanted = masks[slot] - *tried;
    *tried |= wanted;
    for holder in 0..cards.len() - 1 {
        let card = cards[holder];
        if wanted.contains(card) && augment(holder, masks, cards, free, tried) {
            cards[slot] = card;
            return true;
        }
    }
    false
}

/// The number of ways to deal physical cards to the slots.
pub fn count_hands(masks: &[CardSet], copies: Copies) -> u64 {
    Counts::new(masks, copies).ways[(1 << masks.len()) - 1] as u64
}

/// Inclusion-exclusion over the partitions of a hand into blocks of slots that hold one physical card.
struct Counts {
    /// For each set of slots, the identities that fit them all.
    shared: [CardSet; SUBSETS],
    /// For each set of slots, the ways to fill them with distinct physical cards.
    ways: [i64; SUBSETS],
}

/// The Möbius function of a block: (-1)^(n-1) (n-1)! for n slots.
fn moebius(block: usize) -> i64 {
    [0, 1, -1, 2, -6, 24, -120][block.count_ones() as usize]
}

impl Counts {
    #[inline]
    fn new(masks: &[CardSet], copies: Copies) -> Counts {
        let mut counts = Counts { shared: [copies.cards(); SUBSETS], ways: [1; SUBSETS] };
        let mut terms = [0i64; SUBSETS];
        for slots in 1..1usize << masks.len() {
            let rest = slots & (slots - 1);
            counts.shared[slots] = counts.shared[rest] & masks[slots.trailing_zeros() as usize];
            terms[slots] = moebius(slots) * i64::from(copies.count(counts.shared[slots]));
            // The lowest slot's block is everything but `apart`.
            let (mut ways, mut apart) = (terms[slots], rest);
            while apart != 0 {
                ways += terms[slots ^ apart] * counts.ways[apart];
                apart = (apart - 1) & rest;
            }
            counts.ways[slots] = ways;
        }
        counts
    }
}

/// Exact odds over a whole hand, when every deal of physical cards weighs the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    weights: [[i64; 32]; MAX_HAND],
    total: u64,
}

impl Odds {
    pub fn new(masks: &[CardSet], copies: Copies) -> Odds {
        let Counts { shared, ways } = Counts::new(masks, copies);
        let all = (1 << masks.len()) - 1;
        let mut weights = [[0; 32]; MAX_HAND];
        for block in 1..=all {
            let term = moebius(block) * ways[all ^ block];
            for card in shared[block].iter() {
                let weight = term * i64::from(copies.of(card));
                let mut slots = block;
                while slots != 0 {
                    weights[slots.trailing_zeros() as usize][card.index()] += weight;
                    slots &= slots - 1;
                }
            }
        }
        Odds { weights, total: ways[all] as u64 }
    }

    /// A seat's odds for its own hand.
    pub fn of(view: &View) -> Odds {
        Odds::new(&clue_masks(view, view.seat()), Copies::new(&view.unseen()))
    }

    /// The number of hands; 0 if none fits.
    #[inline]
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The number of hands whose card at `index` is in `set`.
    #[inline]
    pub fn weight(&self, index: usize, set: CardSet) -> u64 {
        set.iter().map(|card| self.weights[index][card.index()] as u64).sum()
    }

    /// The probability that the card at `index` is in `set`; 0 if no hand fits.
    #[inline]
    pub fn chance(&self, index: usize, set: CardSet) -> f64 {
        self.weight(index, set) as f64 / self.total.max(1) as f64
    }

    /// The identities that the card at `index` may have, with their probabilities.
    pub fn cards(&self, index: usize) -> impl Iterator<Item = (Card, f64)> + '_ {
        let possible = self.weights[index].iter().enumerate().filter(|(_, weight)| **weight > 0);
        possible.map(|(card, &weight)| (Card::from_index(card), weight as f64 / self.total as f64))
    }
}
