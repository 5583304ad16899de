//! The identities of a hand's cards, side by side in vector registers, so that no loop or branch goes over them.

use std::ops::{Deref, DerefMut};

use wide::u32x8;

use crate::game::{CardSet, MAX_HAND, SlotSet};

/// The lanes of a vector with one for each card of a hand.
pub const PLACES: usize = MAX_HAND.next_power_of_two();

/// By hand index. The places beyond the hand are empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandMasks {
    masks: [CardSet; PLACES],
    held: SlotSet,
}

impl HandMasks {
    #[inline(always)]
    fn lanes(&self) -> u32x8 {
        let [a, b, c, d, e, f, g, h] = self.masks;
        u32x8::from_array([a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0])
    }

    #[inline(always)]
    fn set_lanes(&mut self, lanes: u32x8) {
        let [a, b, c, d, e, f, g, h] = lanes.to_array();
        self.masks = [CardSet(a), CardSet(b), CardSet(c), CardSet(d), CardSet(e), CardSet(f), CardSet(g), CardSet(h)];
    }

    #[inline(always)]
    fn zeros(&self, lanes: u32x8) -> SlotSet {
        SlotSet(lanes.simd_eq(u32x8::ZERO).to_bitmask() as u8) & self.held
    }

    /// Every card of the hand.
    #[inline(always)]
    pub fn slots(&self) -> SlotSet {
        self.held
    }

    /// The cards that can only be among `cards`.
    #[inline(always)]
    pub fn within(&self, cards: CardSet) -> SlotSet {
        self.zeros(self.lanes() & u32x8::splat(!cards.0))
    }

    /// The cards that may be among `cards`.
    #[inline(always)]
    pub fn meeting(&self, cards: CardSet) -> SlotSet {
        self.held - self.within(CardSet(!cards.0))
    }

    /// The cards with one identity at most.
    #[inline(always)]
    pub fn exact(&self) -> SlotSet {
        self.zeros(self.lanes() & (self.lanes() - u32x8::ONE))
    }

    #[inline(always)]
    pub fn changed_from(&self, other: &HandMasks) -> SlotSet {
        self.held - self.zeros(self.lanes() ^ other.lanes())
    }

    /// Keeps the cards of `slots` to the identities `inside`, and the others to `outside`.
    #[inline(always)]
    pub fn narrow(&mut self, slots: SlotSet, inside: CardSet, outside: CardSet) {
        let is_outside =
            (u32x8::splat(slots.0.into()) & u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128])).simd_eq(u32x8::ZERO);
        self.set_lanes(self.lanes() & (u32x8::splat(inside.0) ^ (u32x8::splat(inside.0 ^ outside.0) & is_outside)));
    }

    /// Takes in a clue that fits these identities.
    #[inline(always)]
    pub fn mark(&mut self, touched: SlotSet, fitting: CardSet) {
        self.narrow(touched, fitting, fitting.or_complement(false));
    }

    #[inline]
    pub fn push(&mut self, mask: CardSet) {
        self.masks[self.held.len()] = mask;
        self.held = SlotSet::all(self.held.len() + 1);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        for place in 0..MAX_HAND {
            self.masks[place] = self.masks[place + usize::from(place >= index)];
        }
        self.held = self.held.after_removing(index);
    }
}

impl FromIterator<CardSet> for HandMasks {
    #[inline]
    fn from_iter<I: IntoIterator<Item = CardSet>>(masks: I) -> HandMasks {
        let mut hand = HandMasks::default();
        masks.into_iter().for_each(|mask| hand.push(mask));
        hand
    }
}

impl Deref for HandMasks {
    type Target = [CardSet];

    #[inline(always)]
    fn deref(&self) -> &[CardSet] {
        &self.masks[..self.held.len()]
    }
}

impl DerefMut for HandMasks {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [CardSet] {
        &mut self.masks[..self.held.len()]
    }
}
