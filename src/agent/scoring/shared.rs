//! What the features of the natural conventions and of `h-group` have in common. Each puts them in grids of its own.

use strum::EnumCount;

use super::{Feature, FeatureGrid, MoveFeatures};
use crate::agent::cards::{Guess, first_case, lowest_rank, predecessors, successors};
use crate::agent::conventions::Worth;
use crate::game::{Card, CardSet, Table};
use crate::knowledge::Copies;

pub const WORTHS: usize = Worth::COUNT;
pub const LOADS: usize = Load::COUNT;
/// The next seat, the one after, and any later one.
pub const DISTANCES: usize = 3;

/// What a seat will do unprompted.
#[derive(Clone, Copy, EnumCount)]
pub enum Load {
    DiscardsChop,
    DiscardsTrash,
    Plays,
    PlaysTwice,
    Misplays,
    Locked,
}

impl Load {
    /// From a hand's statuses as numbers, and those that stand for a misplay, a play and trash.
    #[inline]
    pub fn of(
        statuses: impl Iterator<Item = usize>,
        [misplay, play, other_play, trash]: [usize; 4],
        has_chop: bool,
    ) -> Load {
        // Four bits a status hold how many cards have it.
        let counts = statuses.fold(0u64, |counts, status| counts + (1 << (4 * status)));
        let count = |status: usize| counts >> (4 * status) & 15;
        let plays = count(play) + count(other_play);
        let cases = [
            (count(misplay) > 0, Load::Misplays),
            (plays > 1, Load::PlaysTwice),
            (plays == 1, Load::Plays),
            (count(trash) > 0, Load::DiscardsTrash),
            (has_chop, Load::DiscardsChop),
        ];
        first_case(cases, std::convert::identity, Load::Locked)
    }

    /// The load of a hand at a distance from the mover, by the worth of its chop.
    #[inline]
    pub fn feature(self, grid: FeatureGrid, distance: usize, chop_worth: usize) -> Feature {
        grid.cell(distance.min(DISTANCES - 1) * LOADS + self as usize, chop_worth)
    }
}

/// Where the card is that follows a newly announced one.
#[derive(Clone, Copy, EnumCount)]
pub enum Successor {
    Unseen,
    SameHand,
    OtherHand,
    Clued,
}

/// A card that will now be played: its rank, by where its successor is.
#[inline]
pub fn new_play(grid: FeatureGrid, face: Card, clued: CardSet, same_hand: CardSet, in_sight: CardSet) -> Feature {
    let places = [(clued, Successor::Clued), (same_hand, Successor::SameHand), (in_sight, Successor::OtherHand)];
    let next = successors(CardSet::of(face));
    grid.cell(face.rank() - 1, first_case(places, |cards| cards.intersects(next), Successor::Unseen) as usize)
}

/// The useful identities that are neither `in_sight` nor `clued`, by the playable ones among them.
#[inline]
pub fn missing(grid: FeatureGrid, table: &Table, in_sight: CardSet, clued: CardSet) -> Feature {
    let missing = table.useful() - in_sight - clued;
    let count = missing.len();
    grid.cell(if count < 5 { count } else { 4 + count / 5 }, (missing & table.playable()).len())
}

/// The useful identities in a hand at a distance from the mover, by the playable ones among them.
#[inline]
pub fn useful_held(grid: FeatureGrid, table: &Table, distance: usize, held: CardSet) -> Feature {
    let useful = held & table.useful();
    grid.cell(distance.min(DISTANCES - 1) * 5 + useful.len().min(4), (useful & table.playable()).len())
}

/// The cards in other hands that a play may lead on to, or copy.
pub struct PlayContext {
    pub playable: CardSet,
    pub unseen: Copies,
    pub next_hand: CardSet,
    pub in_sight: CardSet,
    pub clued_in_sight: CardSet,
}

impl PlayContext {
    /// Adds what follows if a card that is believed to be `cards` plays. `own` are the mover's other clued cards.
    #[inline]
    pub fn describe(
        &self,
        [rank, leads_on, followed, copied]: [FeatureGrid; 4],
        cards: CardSet,
        own: impl Iterator<Item = CardSet>,
        features: &mut MoveFeatures,
    ) {
        let success = Guess::new(cards & self.playable, self.unseen);
        let own = own.filter(|cards| cards.len() <= 2).fold(CardSet::EMPTY, |all, cards| all | cards);
        let before = |cards| success.maybe(predecessors(cards));
        features.add(rank.cell(lowest_rank(success.cards), cards.single().is_some().into()));
        features.add(leads_on.cell(before(self.next_hand), before(self.clued_in_sight)));
        features.add(followed.cell(before(self.in_sight), before(own)));
        features.add(copied.cell(success.maybe(self.in_sight), success.maybe(self.clued_in_sight)));
    }
}
