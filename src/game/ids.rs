use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

use super::CardId;
use super::card::set_operators;

/// A set of physical cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CardIds(u64);

impl CardIds {
    pub const EMPTY: CardIds = CardIds(0);

    #[inline]
    pub const fn of(id: CardId) -> CardIds {
        CardIds(1 << id)
    }

    #[inline]
    pub const fn contains(self, id: CardId) -> bool {
        self.0 >> id & 1 != 0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Ids rise as cards are drawn, so the lowest is the oldest.
    #[inline]
    pub fn oldest(self) -> Option<CardId> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as CardId)
    }

    #[inline]
    pub fn newest(self) -> Option<CardId> {
        self.0.checked_ilog2().map(|id| id as CardId)
    }

    #[inline]
    pub const fn older_than(self, id: CardId) -> CardIds {
        CardIds(self.0 & ((1 << id) - 1))
    }

    /// Oldest first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = CardId> + Clone {
        std::iter::from_fn(move || self.oldest().inspect(|_| self.0 &= self.0 - 1))
    }

    #[inline]
    pub fn newest_first(mut self) -> impl Iterator<Item = CardId> + Clone {
        std::iter::from_fn(move || self.newest().inspect(|&id| self -= CardIds::of(id)))
    }

    /// The members that pass `test`. No branch depends on it.
    #[inline]
    pub fn matching(self, test: impl Fn(CardId) -> bool) -> CardIds {
        CardIds(self.iter().fold(0, |bits, id| bits | u64::from(test(id)) << id))
    }
}

impl FromIterator<CardId> for CardIds {
    #[inline]
    fn from_iter<I: IntoIterator<Item = CardId>>(ids: I) -> CardIds {
        ids.into_iter().fold(CardIds::EMPTY, |set, id| set | CardIds::of(id))
    }
}

set_operators!(CardIds);

/// A value for each physical card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ById<T>(pub [T; 64]);

impl<T> Index<CardId> for ById<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: CardId) -> &T {
        &self.0[usize::from(id & 63)]
    }
}

impl<T> IndexMut<CardId> for ById<T> {
    #[inline]
    fn index_mut(&mut self, id: CardId) -> &mut T {
        &mut self.0[usize::from(id & 63)]
    }
}
