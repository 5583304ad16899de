//! What the whole table knows about a hand and about a clue to it. Every way of reading clues starts from these facts.

use crate::game::{CardSet, Clue, MAX_HAND, RANKS, SlotSet, Table};
use crate::knowledge::Copies;

/// What clues and the cards that are used up say of a hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandFacts {
    pub masks: [CardSet; MAX_HAND],
    pub all: SlotSet,
    pub touched: SlotSet,
    pub playable: SlotSet,
    pub maybe_playable: SlotSet,
    pub trash: SlotSet,
    pub critical: SlotSet,
    pub maybe_critical: SlotSet,
    left: Copies,
    trash_cards: CardSet,
}

impl HandFacts {
    #[inline]
    pub fn new(table: &Table, seat: usize) -> HandFacts {
        let (hand, left) = (table.hand(seat), Copies::new(table.all_left()));
        let mut facts =
            HandFacts { all: SlotSet::all(hand.len()), touched: table.touched(seat), left, ..Self::default() };
        facts.masks.iter_mut().zip(hand).for_each(|(mask, &id)| *mask = table.possible(id) & left.cards());
        facts.classified(table)
    }

    #[inline]
    fn classified(mut self, table: &Table) -> HandFacts {
        let (masks, all) = (self.masks, self.all);
        let maybe = |set: CardSet| SlotSet::matching(MAX_HAND, |index| masks[index].intersects(set)) & all;
        let surely = |set: CardSet| all - maybe(CardSet(!set.0));
        (self.playable, self.maybe_playable) = (surely(table.playable()), maybe(table.playable()));
        (self.critical, self.maybe_critical) = (surely(table.critical()), maybe(table.critical()));
        (self.trash, self.trash_cards) = (surely(table.trash()), table.trash());
        self
    }

    /// Of the cards `among`, the oldest with the best odds of being trash.
    #[inline]
    pub fn likeliest_trash(&self, among: SlotSet) -> Option<usize> {
        let odds = |index: usize| {
            (self.left.count(self.masks[index] & self.trash_cards), self.left.count(self.masks[index]), index)
        };
        let better = |a: (u32, u32, usize), b: (u32, u32, usize)| if b.0 * a.1 > a.0 * b.1 { b } else { a };
        among.iter().map(odds).reduce(better).map(|best| best.2)
    }
}

/// A clue as the whole table sees it.
#[derive(Clone, Copy, Debug)]
pub struct ClueFacts {
    pub touched: SlotSet,
    pub is_rank: bool,
    pub is_five: bool,
    /// Its giver holds every token, and it names the rank of the previous seat's oldest card.
    pub may_be_stall: bool,
    /// The receiver's hand after it.
    pub after: HandFacts,
}

impl ClueFacts {
    /// `table` and `before` are as they stand before the clue, which the seat to move gives.
    #[inline]
    pub fn new(table: &Table, before: &HandFacts, to: usize, clue: Clue, touched: SlotSet) -> ClueFacts {
        let (fitting, is_rank) = (table.variant().touched_by(clue), matches!(clue, Clue::Rank(_)));
        let mut after = HandFacts { touched: before.touched | touched, ..*before };
        (0..MAX_HAND).for_each(|index| after.masks[index] &= fitting.or_complement(touched.contains(index)));
        let to_previous = table.seat_after(to, 1) == table.to_move();
        ClueFacts {
            touched,
            is_rank,
            is_five: clue == Clue::Rank(RANKS as u8),
            may_be_stall: is_rank && to_previous && touched.contains(0) && !table.may_discard(),
            after: after.classified(table),
        }
    }
}
