use super::announcements::Announcement;
use crate::agent::cards::avoid;
use crate::agent::conventions::HandMasks;
use crate::game::{CardSet, SlotSet};

/// What the table believes of one hand, by hand index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandNotes {
    /// Narrowed by clues, by conventions and by cards that are used up.
    pub masks: HandMasks,
    /// Touched by a clue, or named by a signal.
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
        self.masks.len()
    }

    #[inline]
    pub fn untouched(&self) -> SlotSet {
        self.masks.slots() - self.touched
    }

    /// The card's identities, with the presumption that a clued card is useful.
    #[inline]
    pub fn belief(&self, index: usize, trash: CardSet) -> CardSet {
        let mask = self.masks[index];
        avoid(mask, trash.only_if(self.presumed.contains(index)))
    }

    /// The cards that are believed to be playable.
    #[inline]
    pub fn plays(&self, playable: CardSet, trash: CardSet) -> SlotSet {
        self.masks.within(playable) | self.presumed & (self.masks.within(playable | trash) - self.masks.within(trash))
    }

    /// Whether a clue that led from `before` to these notes changed nothing.
    #[inline]
    pub fn says_no_more_than(&self, before: &HandNotes) -> bool {
        (self.masks.changed_from(&before.masks) | (self.touched - before.touched) | (self.promised - before.promised))
            .is_empty()
    }

    /// The card that its holder would discard next: the oldest that no clue has touched.
    #[inline]
    pub fn chop(&self) -> Option<usize> {
        self.untouched().oldest()
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.masks.remove(index);
        for slots in [&mut self.touched, &mut self.presumed, &mut self.promised, &mut self.unwarned] {
            *slots = slots.after_removing(index);
        }
    }

    #[inline]
    pub fn accept(&mut self, Announcement { meaning, index, cards }: Announcement) {
        self.masks[index] = cards;
        self.touched |= SlotSet::of(index);
        self.presumed |= SlotSet::of(index);
        self.promised |= SlotSet::of(index).only_if(meaning.calls_for_play());
    }

    /// Drops what was believed of a card, down to what is `known`.
    #[inline]
    pub fn forget(&mut self, index: usize, known: CardSet) {
        self.masks[index] = known;
        self.promised -= SlotSet::of(index);
    }
}
