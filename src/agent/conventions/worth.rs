use std::hint::select_unpredictable;

use strum::EnumCount;

use crate::agent::cards::{first_case, successors};
use crate::game::{Card, CardSet, Table};

/// What a card in sight is worth to the team. The first class that fits is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumCount)]
pub enum Worth {
    #[default]
    Trash,
    CluedElsewhere,
    PlayableAndHeldTwice,
    Playable,
    PlayableLastCopy,
    /// Playable once the announced cards are.
    NextInLine,
    Five,
    LastCopy,
    HeldTwice,
    Four,
    /// One card away from being next in line.
    FourSoon,
    Three,
    ThreeSoon,
    Two,
}

/// What the mover can tell of the identities in the hands.
#[derive(Clone, Copy, Default)]
pub struct HeldCards {
    /// Surely held as a clued card, by anyone; and held so twice.
    pub clued: CardSet,
    pub clued_twice: CardSet,
    /// Held twice in sight, clued or not.
    pub doubled: CardSet,
    /// Playable, now or after the cards that are on their way to the stacks.
    pub ahead: CardSet,
}

impl HeldCards {
    #[inline]
    pub fn worth(&self, table: &Table, card: Card, clued: bool) -> Worth {
        let (playable, critical, soon) = (table.playable(), table.critical(), successors(self.ahead));
        let (threes, fours) = (CardSet::of_rank(3), CardSet::of_rank(4));
        let classes = [
            (table.trash(), Worth::Trash),
            (select_unpredictable(clued, self.clued_twice, self.clued), Worth::CluedElsewhere),
            (playable & self.doubled, Worth::PlayableAndHeldTwice),
            (playable & critical, Worth::PlayableLastCopy),
            (playable, Worth::Playable),
            (self.ahead, Worth::NextInLine),
            (CardSet::of_rank(5), Worth::Five),
            (critical, Worth::LastCopy),
            (self.doubled, Worth::HeldTwice),
            (fours & soon, Worth::FourSoon),
            (fours, Worth::Four),
            (threes & soon, Worth::ThreeSoon),
            (threes, Worth::Three),
        ];
        first_case(classes, |cards| cards.contains(card), Worth::Two)
    }
}
