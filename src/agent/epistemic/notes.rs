use crate::agent::playbook::cards::avoid;
use crate::game::{CardSet, MAX_HAND};

/// What the table believes of one hand, by hand index. The flags are bit sets of indexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Narrowed by clues, by conventions and by cards that are used up.
    pub masks: [CardSet; MAX_HAND],
    pub len: u8,
    pub touched: u8,
    /// Touched by a clue that follows the conventions, and so presumed useful.
    pub presumed: u8,
    /// Announced as playable, now or after other announced cards.
    pub promised: u8,
    /// On the chop when a partner could have warned of it and did not.
    pub unwarned: u8,
}

impl Notes {
    #[inline]
    pub fn all(&self) -> u8 {
        (1 << self.len) - 1
    }

    /// The card's identities, with the presumption that a clued card is useful.
    #[inline]
    pub fn belief(&self, index: usize, trash: CardSet) -> CardSet {
        let mask = self.masks[index];
        if self.presumed >> index & 1 != 0 { avoid(mask, trash) } else { mask }
    }

    /// Whether the table expects the card to be played with no further clue.
    #[inline]
    pub fn is_underway(&self, index: usize, playable: CardSet, trash: CardSet) -> bool {
        self.promised >> index & 1 != 0 || self.belief(index, trash).is_subset(playable)
    }

    /// The hand indexes whose masks pass `test`. A fixed length lets the compiler use vectors.
    #[inline]
    pub fn matching(&self, test: impl Fn(usize, CardSet) -> bool) -> u8 {
        (0..MAX_HAND).fold(0, |bits, index| bits | u8::from(test(index, self.masks[index])) << index) & self.all()
    }

    /// The card that its holder would discard next: the oldest that no clue has touched.
    #[inline]
    pub fn chop(&self) -> Option<usize> {
        let untouched = self.all() & !self.touched;
        (untouched != 0).then(|| untouched.trailing_zeros() as usize)
    }

    /// The newest card that no clue has touched.
    #[inline]
    pub fn newest_untouched(&self) -> Option<usize> {
        (self.all() & !self.touched).checked_ilog2().map(|index| index as usize)
    }

    #[inline]
    pub fn push(&mut self, mask: CardSet) {
        self.masks[usize::from(self.len)] = mask;
        self.len += 1;
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        for place in 0..MAX_HAND - 1 {
            self.masks[place] = self.masks[place + usize::from(place >= index)];
        }
        self.len -= 1;
        let older = (1 << index) - 1;
        for flags in [&mut self.touched, &mut self.presumed, &mut self.promised, &mut self.unwarned] {
            *flags = *flags & older | *flags >> 1 & !older;
        }
    }

    /// Drops what was believed of a card, down to what is `known`.
    #[inline]
    pub fn forget(&mut self, index: usize, known: CardSet) {
        self.masks[index] = known;
        self.promised &= !(1 << index);
    }
}
