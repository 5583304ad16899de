use strum::EnumCount;

use crate::agent::cards::successors;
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
        let (playable, critical) = (table.playable().contains(card), table.critical().contains(card));
        let soon = successors(self.ahead).contains(card);
        match card.rank() {
            _ if table.trash().contains(card) => Worth::Trash,
            _ if (if clued { self.clued_twice } else { self.clued }).contains(card) => Worth::CluedElsewhere,
            _ if playable && self.doubled.contains(card) => Worth::PlayableAndHeldTwice,
            _ if playable && critical => Worth::PlayableLastCopy,
            _ if playable => Worth::Playable,
            _ if self.ahead.contains(card) => Worth::NextInLine,
            5 => Worth::Five,
            _ if critical => Worth::LastCopy,
            _ if self.doubled.contains(card) => Worth::HeldTwice,
            4 if soon => Worth::FourSoon,
            4 => Worth::Four,
            3 if soon => Worth::ThreeSoon,
            3 => Worth::Three,
            _ => Worth::Two,
        }
    }
}
