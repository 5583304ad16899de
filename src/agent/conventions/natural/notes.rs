use crate::agent::cards::avoid;
use crate::game::{CardSet, MAX_HAND, SlotSet};

/// What the table believes of one hand, by hand index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandNotes {
    /// Narrowed by clues, by conventions and by cards that are used up.
    pub masks: [CardSet; MAX_HAND],
    len: u8,
    pub touched: SlotSet,
    /// Touched by a clue that follows the conventions, and so presumed useful.
    pub presumed: SlotSet,
    /// Announced as playable, now or after other announced cards.
    pub promised: SlotSet,
    /// On the chop when a partner could have warned of it and did not.
    pub unwarned: SlotSet,
}

impl HandNotes {
    /// The number of cards in the hand.
    #[inline]
    pub fn held(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub fn untouched(&self) -> SlotSet {
        SlotSet::all(self.held()) - self.touched
    }

    /// The card's identities, with the presumption that a clued card is useful.
    #[inline]
    pub fn belief(&self, index: usize, trash: CardSet) -> CardSet {
        let mask = self.masks[index];
        if self.presumed.contains(index) { avoid(mask, trash) } else { mask }
    }

    /// Whether the table expects the card to be played with no further clue.
    #[inline]
    pub fn is_underway(&self, index: usize, playable: CardSet, trash: CardSet) -> bool {
        self.promised.contains(index) || self.belief(index, trash).is_subset(playable)
    }

    /// The hand indexes whose masks pass `test`. A fixed length lets the compiler use vectors.
    #[inline]
    pub fn matching(&self, test: impl Fn(usize, CardSet) -> bool) -> SlotSet {
        SlotSet::matching(MAX_HAND, |index| test(index, self.masks[index])) & SlotSet::all(self.held())
    }

    /// The card that its holder would discard next: the oldest that no clue has touched.
    #[inline]
    pub fn chop(&self) -> Option<usize> {
        self.untouched().oldest()
    }

    #[inline]
    pub fn push(&mut self, mask: CardSet) {
        self.masks[self.held()] = mask;
        self.len += 1;
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        for place in 0..MAX_HAND - 1 {
            self.masks[place] = self.masks[place + usize::from(place >= index)];
        }
        self.len -= 1;
        for slots in [&mut self.touched, &mut self.presumed, &mut self.promised, &mut self.unwarned] {
            *slots = slots.after_removing(index);
        }
    }

    /// Drops what was believed of a card, down to what is `known`.
    #[inline]
    pub fn forget(&mut self, index: usize, known: CardSet) {
        self.masks[index] = known;
        self.promised -= SlotSet::of(index);
    }
}
