//! A multiset of identities in two words.

use crate::game::{Card, CardSet, IDENTITIES};

/// From 0 to 3 copies of each identity, as two planes of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Copies {
    ones: u32,
    twos: u32,
}

impl Copies {
    /// From counts by [`Card::index`], such as `View::unseen` and `Table::all_left`.
    #[inline]
    pub fn new(counts: &[u8; 32]) -> Copies {
        // The multiplication gathers the low bits of eight bytes into the top byte.
        let gather = |bytes: u64| ((bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        let mut copies = Copies::default();
        for (word, bytes) in counts.as_chunks::<8>().0.iter().enumerate() {
            let bytes = u64::from_le_bytes(*bytes);
            copies.ones |= gather(bytes) << (8 * word);
            copies.twos |= gather(bytes >> 1) << (8 * word);
        }
        debug_assert!(counts.iter().all(|&count| count <= 3) && copies.cards().0 >> IDENTITIES == 0);
        copies
    }

    /// The identities with at least one copy.
    #[inline]
    pub fn cards(self) -> CardSet {
        CardSet(self.ones | self.twos)
    }

    #[inline]
    pub fn of(self, card: Card) -> u32 {
        (self.ones >> card.index() & 1) + 2 * (self.twos >> card.index() & 1)
    }

    /// The copies of all identities in `set`.
    #[inline]
    pub fn count(self, set: CardSet) -> u32 {
        let (ones, twos) = (self.ones & set.0, self.twos & set.0);
        ones.count_ones() + 2 * twos.count_ones()
    }

    /// Takes away a copy, which must be there.
    #[inline]
    pub fn remove(&mut self, card: Card) {
        debug_assert!(self.of(card) > 0);
        self.lower(CardSet::of(card));
    }

    /// Takes away a copy of each of `cards` that has one, and says whether all had.
    #[inline]
    pub fn take(&mut self, cards: CardSet) -> bool {
        let there = cards & self.cards();
        self.lower(there);
        there == cards
    }

    #[inline]
    fn lower(&mut self, cards: CardSet) {
        self.ones ^= cards.0;
        self.twos ^= self.ones & cards.0;
    }

    /// Puts back a copy.
    #[inline]
    pub fn add(&mut self, card: Card) {
        debug_assert!(self.of(card) < 3);
        let bit = CardSet::of(card).0;
        self.twos ^= self.ones & bit;
        self.ones ^= bit;
    }
}
