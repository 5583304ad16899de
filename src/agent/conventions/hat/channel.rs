//! How a clue stands for a number. Each teammate offers up to four classes of clue: a rank or a colour that
//! touches an agreed card, the anchor, and a rank or a colour that misses it.

use crate::game::{CardSet, Clue, MAX_HAND, MAX_PLAYERS, RANKS, SlotSet, Table};

/// The classes that one hand offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClueClasses {
    anchor: u8,
    /// 2 leaves out the clues that miss the anchor, and 3 takes them as one class.
    count: u8,
}

impl ClueClasses {
    #[inline]
    fn of(masks: &[CardSet], table: &Table, must_clue: bool) -> ClueClasses {
        let variant = table.variant();
        // The doubt and the place in one number, so that no branch picks the greatest.
        let doubts = masks.iter().enumerate().map(|(index, &mask)| (mask - table.trash()).len() * MAX_HAND + index);
        let Some(anchor) = doubts.max().map(|doubt| doubt % MAX_HAND) else { return ClueClasses::default() };
        let rainbow = variant.cards() - CardSet((1 << (5 * variant.colours())) - 1);
        let common = || masks.iter().fold(variant.cards(), |common, &mask| common & mask);
        let may_be_equal = masks.len() <= 3 && common().iter().any(|card| usize::from(table.left(card)) >= masks.len());
        // A class may turn out to have no clue. That is a fair risk unless it is likely, or the mover must clue.
        let may_risk = !must_clue && masks.len() > 3;
        let differs = |kinds: fn(CardSet) -> u32| {
            let (mut shared, mut settled) = (u32::MAX, 0);
            for kinds in masks.iter().map(|&mask| kinds(mask)) {
                shared &= kinds;
                settled += u32::from(kinds.count_ones() <= 1);
            }
            (shared == 0) | (may_risk & (settled <= 1))
        };
        let (ranks_differ, suits_differ) = (differs(CardSet::rank_bits), differs(suit_bits));
        let count = match masks[anchor].intersects(rainbow) {
            true => 2 + u8::from(ranks_differ),
            false if ranks_differ && suits_differ && variant.colours() > 1 => 4,
            false => 3 - u8::from(may_be_equal),
        };
        ClueClasses { anchor: anchor as u8, count }
    }

    /// The class of a clue that touches the hand indexes `touched`.
    #[inline]
    pub fn of_clue(self, clue: Clue, touched: SlotSet) -> Option<u32> {
        let class = u8::from(matches!(clue, Clue::Colour(_))) + 2 * u8::from(!touched.contains(self.anchor.into()));
        (class < self.count || self.count > 2).then(|| class.min(self.count - 1).into())
    }
}

/// A bit for each suit that one of `set` has.
#[inline]
fn suit_bits(set: CardSet) -> u32 {
    // Adding to a suit's lower four ranks carries into its 5 if any of them is there.
    let (fives, lower) = (CardSet::of_rank(RANKS).0, CardSet::of_rank(1).0 * 0b1111);
    (((set.0 & lower) + lower) | set.0) & fives
}

/// The numbers that the mover's clues stand for: the classes of the next seat first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClueChannel {
    classes: [ClueClasses; MAX_PLAYERS],
    first: [u8; MAX_PLAYERS],
    size: u8,
}

impl ClueChannel {
    #[inline]
    pub fn new<'a>(
        table: &Table,
        giver: usize,
        must_clue: bool,
        masks: impl Fn(usize) -> &'a [CardSet],
    ) -> ClueChannel {
        let mut channel = ClueChannel::default();
        for seat in table.others(giver) {
            channel.classes[seat] = ClueClasses::of(masks(seat), table, must_clue);
            channel.first[seat] = channel.size;
            channel.size += channel.classes[seat].count;
        }
        channel
    }

    /// How many numbers there are.
    #[inline]
    pub fn size(&self) -> u32 {
        self.size.into()
    }

    /// The seat whose clues stand for `number`.
    #[inline]
    pub fn receiver(&self, number: u32) -> Option<usize> {
        (0..MAX_PLAYERS).find(|&seat| number.wrapping_sub(self.first[seat].into()) < self.classes[seat].count.into())
    }

    #[inline]
    pub fn number(&self, to: usize, clue: Clue, touched: SlotSet) -> Option<u32> {
        Some(u32::from(self.first[to]) + self.classes[to].of_clue(clue, touched)?)
    }
}
