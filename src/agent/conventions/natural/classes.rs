//! The classes into which the mover sorts the cards that it sees.

use strum::EnumCount;

use super::{HandNotes, PrivateBeliefs};
use crate::agent::cards::{avoid, prefer, successors};
use crate::game::Card;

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

/// What a holder makes of a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumCount)]
pub enum CardStatus {
    #[default]
    Unclued,
    Vague,
    OneOfTwo,
    Exact,
    /// To be played after other announced cards.
    Queued,
    Plays,
    PlaysExact,
    Trash,
    Mistaken,
    WillMisplay,
    MaybePlays,
}

impl CardStatus {
    /// Whether the card will be played with no further clue.
    #[inline]
    pub fn is_coming(self) -> bool {
        matches!(self, CardStatus::Queued | CardStatus::Plays | CardStatus::PlaysExact)
    }
}

impl PrivateBeliefs<'_> {
    #[inline]
    pub fn worth(&self, card: Card, clued: bool) -> Worth {
        let view = self.view;
        let (playable, critical) = (view.playable().contains(card), view.critical().contains(card));
        let soon = successors(self.ahead).contains(card);
        match card.rank() {
            _ if view.trash().contains(card) => Worth::Trash,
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

    /// What `seat`, with these notes, makes of its card at `index`.
    #[inline]
    pub fn status(&self, seat: usize, notes: &HandNotes, index: usize) -> CardStatus {
        let (view, hand) = (self.view, &self.hands[seat]);
        let mut belief = avoid(notes.masks[index], hand.ruled_out);
        if belief.is_subset(view.trash()) {
            return CardStatus::Trash;
        }
        if !notes.touched.contains(index) && !belief.is_subset(view.playable()) {
            return CardStatus::Unclued;
        }
        if notes.presumed.contains(index) {
            belief = avoid(belief - view.trash(), hand.clued_elsewhere);
        }
        if notes.promised.contains(index) {
            belief = prefer(belief, self.ahead);
        }
        let (face, exact) = (hand.faces[index], belief.single().is_some());
        if belief.is_subset(view.playable()) {
            return match (view.playable().contains(face), exact) {
                (true, true) => CardStatus::PlaysExact,
                (true, false) => CardStatus::Plays,
                (false, _) => CardStatus::WillMisplay,
            };
        }
        match belief.len() {
            _ if !belief.contains(face) => CardStatus::Mistaken,
            _ if belief.is_subset(self.ahead) => CardStatus::Queued,
            1 => CardStatus::Exact,
            count if 2 * (belief & view.playable()).len() >= count => CardStatus::MaybePlays,
            2 => CardStatus::OneOfTwo,
            _ => CardStatus::Vague,
        }
    }
}
