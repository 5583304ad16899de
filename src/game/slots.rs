use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use super::card::set_operators;

/// A set of places in one hand, by hand index. Index 0 is the oldest card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SlotSet(#[doc(hidden)] pub u8);

impl SlotSet {
    /// No card.
    pub const EMPTY: SlotSet = SlotSet(0);

    #[doc(hidden)]
    #[inline]
    pub const fn of(index: usize) -> SlotSet {
        SlotSet(1 << index)
    }

    /// Every place in a hand of `held` cards.
    #[doc(hidden)]
    #[inline]
    pub const fn all(held: usize) -> SlotSet {
        SlotSet((1 << held) - 1)
    }

    /// The places below `held` that pass `test`.
    #[doc(hidden)]
    #[inline]
    pub fn matching(held: usize, test: impl Fn(usize) -> bool) -> SlotSet {
        (0..held).fold(SlotSet::EMPTY, |set, index| set | SlotSet::of(index).only_if(test(index)))
    }

    /// This set or the empty one, without a branch.
    #[doc(hidden)]
    #[inline]
    pub const fn only_if(self, condition: bool) -> SlotSet {
        SlotSet(self.0 * condition as u8)
    }

    /// Whether the card at hand index `index` is in the set.
    #[inline]
    pub const fn contains(self, index: usize) -> bool {
        index < u8::BITS as usize && self.0 >> index & 1 != 0
    }

    /// Whether the set has no card.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of cards.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The lowest hand index.
    #[inline]
    pub fn oldest(self) -> Option<usize> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as usize)
    }

    /// The highest hand index.
    #[inline]
    pub fn newest(self) -> Option<usize> {
        self.0.checked_ilog2().map(|index| index as usize)
    }

    /// The hand indexes, oldest first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let oldest = self.oldest();
            self.0 &= self.0.wrapping_sub(1);
            oldest
        })
    }

    #[doc(hidden)]
    #[inline]
    pub fn newest_first(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.newest().inspect(|&index| self -= SlotSet::of(index)))
    }

    /// The same cards once the one at `index` has left the hand, and the newer ones have moved up.
    #[doc(hidden)]
    #[inline]
    pub const fn after_removing(self, index: usize) -> SlotSet {
        let older = SlotSet::all(index).0;
        SlotSet(self.0 & older | self.0 >> 1 & !older)
    }
}

set_operators!(SlotSet);
