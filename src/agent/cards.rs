//! Arithmetic on cards and on the game's clock.

use std::hint::select_unpredictable;

use crate::game::{CardSet, Move, RANKS, Table, View};
use crate::knowledge::Copies;

/// With this few cards in the deck, spare lives are for gambling.
pub const GAMBLING_DECK: usize = 2;

/// The identities that follow those of `set` on their stacks.
#[inline]
pub fn successors(set: CardSet) -> CardSet {
    CardSet((set - CardSet::of_rank(RANKS)).0 << 1)
}

/// The identities that those of `set` follow.
#[inline]
pub fn predecessors(set: CardSet) -> CardSet {
    CardSet((set - CardSet::of_rank(1)).0 >> 1)
}

/// What is playable now, or once cards of `links` have been played in order.
#[inline]
pub fn reach(playable: CardSet, links: CardSet) -> CardSet {
    // A carry runs from each stack's next card up through the links, and stops at a 5.
    let links = links - CardSet::of_rank(RANKS);
    CardSet((links.0 + (playable & links).0) ^ links.0) | playable
}

/// `set` within `wanted`, unless that leaves nothing.
#[inline]
pub fn prefer(set: CardSet, wanted: CardSet) -> CardSet {
    select_unpredictable(set.intersects(wanted), set & wanted, set)
}

/// `set` without `unwanted`, unless that leaves nothing.
#[inline]
pub fn avoid(set: CardSet, unwanted: CardSet) -> CardSet {
    select_unpredictable(set.is_subset(unwanted), set, set - unwanted)
}

/// The value of the first case that holds. It has no branch, since no processor can foresee what a card is.
#[inline(always)]
pub fn first_case<C: Copy, T: Copy, const N: usize>(cases: [(C, T); N], holds: impl Fn(C) -> bool, otherwise: T) -> T {
    let mut first = otherwise;
    for &(case, value) in cases.iter().rev() {
        first = select_unpredictable(holds(case), value, first);
    }
    first
}

/// How many more discards the team can afford and still play every useful card.
#[inline]
pub fn pace(table: &Table) -> isize {
    let turns = table.turns_left().unwrap_or(table.deck_left() + table.players());
    turns as isize - table.useful().len() as isize
}

/// The values of [`Guess::grade`].
pub const GRADES: usize = 8;
/// The least grade of a chance of one in two.
pub const EVEN_ODDS: usize = 4;
/// The least grade of a chance of four in five.
pub const FOUR_IN_FIVE: usize = 6;
/// The grade of a certainty.
pub const CERTAIN: usize = 7;

/// A card's identities, each weighed by the copies that its holder cannot see.
#[derive(Clone, Copy)]
pub struct Guess {
    pub cards: CardSet,
    unseen: Copies,
    total: u32,
}

impl Guess {
    #[inline]
    pub fn new(cards: CardSet, unseen: Copies) -> Guess {
        Guess { cards, unseen, total: unseen.count(cards).max(1) }
    }

    pub fn chance(&self, set: CardSet) -> f64 {
        f64::from(self.unseen.count(self.cards & set)) / f64::from(self.total)
    }

    /// The chance of `set` on a scale: 0 is never, 4 starts at a half, and 7 is surely.
    #[inline]
    pub fn grade(&self, set: CardSet) -> usize {
        const GRADE_OF: [u8; 21] = [1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7];
        let twentieths = 20 * self.unseen.count(self.cards & set) / self.total;
        usize::from(GRADE_OF[twentieths.min(20) as usize]) * usize::from(self.cards.intersects(set))
    }

    /// 0 for never, 1 for maybe and 2 for surely.
    #[inline]
    pub fn maybe(&self, set: CardSet) -> usize {
        usize::from(self.cards.intersects(set)) + usize::from(self.cards.is_subset(set))
    }
}

/// The lowest rank in `set`, from 0; 5 if it is empty.
#[inline]
pub fn lowest_rank(set: CardSet) -> usize {
    (set.rank_bits() | 1 << RANKS).trailing_zeros() as usize
}

/// Whether a move is a clue that touches a card which is not playable, or two copies of one.
#[inline]
pub fn may_mislead(view: &View, action: Move) -> bool {
    let Move::Clue { to, clue } = action else { return false };
    let touched =
        view.cards(to.into()).map(|(_, card)| card).filter(|&card| view.variant().touched_by(clue).contains(card));
    (touched.clone().collect::<CardSet>() & view.playable()).len() < touched.count()
}
