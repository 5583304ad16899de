//! The classes into which the mover sorts the cards that it sees.

use strum::EnumCount;

use super::{HandNotes, PrivateBeliefs};
use crate::agent::cards::{avoid, prefer};
use crate::agent::conventions::{HeldCards, Worth};
use crate::agent::{CardNote, HeldNotes};
use crate::game::{Card, CardSet};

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
        let PrivateBeliefs { clued_twice, doubled, ahead, .. } = *self;
        HeldCards { clued: self.clued, clued_twice, doubled, ahead }.worth(self.view, card, clued)
    }

    /// Narrows the identities of a partner's card by good touch and by what was promised of it.
    #[inline]
    fn with_presumptions(&self, seat: usize, notes: &HandNotes, index: usize, mut cards: CardSet) -> CardSet {
        if notes.presumed.contains(index) {
            cards = avoid(avoid(cards, self.view.trash()), self.hands[seat].clued_elsewhere);
        }
        if notes.promised.contains(index) { prefer(cards, self.ahead) } else { cards }
    }

    pub fn held_notes(&self, holder: usize) -> HeldNotes {
        let (notes, is_own) = (&self.common.notes[holder], holder == self.view.seat());
        let mut held = CardNote::of_hand(self.view, holder, |index, _| match is_own {
            true => self.believed[index],
            false => {
                self.with_presumptions(holder, notes, index, avoid(notes.masks[index], self.hands[holder].ruled_out))
            }
        });
        notes.promised.iter().for_each(|index| held[index].is_called = true);
        held
    }

    /// What `seat`, with these notes, makes of its card at `index`.
    #[inline]
    pub fn status(&self, seat: usize, notes: &HandNotes, index: usize) -> CardStatus {
        let (view, hand) = (self.view, &self.hands[seat]);
        let belief = avoid(notes.masks[index], hand.ruled_out);
        if belief.is_subset(view.trash()) {
            return CardStatus::Trash;
        }
        if !notes.touched.contains(index) && !belief.is_subset(view.playable()) {
            return CardStatus::Unclued;
        }
        let belief = self.with_presumptions(seat, notes, index, belief);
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
