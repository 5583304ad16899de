//! The classes into which the mover sorts the cards that it sees.

use std::convert::identity;
use std::hint::select_unpredictable;

use strum::EnumCount;

use super::{HandNotes, PrivateBeliefs};
use crate::agent::cards::{avoid, first_case, prefer};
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
    fn with_presumptions(&self, seat: usize, notes: &HandNotes, index: usize, cards: CardSet) -> CardSet {
        let useful = avoid(avoid(cards, self.view.trash()), self.hands[seat].clued_elsewhere);
        let cards = select_unpredictable(notes.presumed.contains(index), useful, cards);
        prefer(cards, self.ahead.only_if(notes.promised.contains(index)))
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
        notes.touched.iter().for_each(|index| held[index].is_kept = true);
        held
    }

    /// What `seat`, with these notes, makes of its card at `index`.
    #[inline]
    pub fn status(&self, seat: usize, notes: &HandNotes, index: usize) -> CardStatus {
        let (playable, hand) = (self.view.playable(), &self.hands[seat]);
        let counted = avoid(notes.masks[index], hand.ruled_out);
        let (belief, face) = (self.with_presumptions(seat, notes, index, counted), hand.faces[index]);
        let (count, plays) = (belief.len(), belief.is_subset(playable));
        let cases = [
            (counted.is_subset(self.view.trash()), CardStatus::Trash),
            (!notes.touched.contains(index) & !counted.is_subset(playable), CardStatus::Unclued),
            (plays & !playable.contains(face), CardStatus::WillMisplay),
            (plays & (count == 1), CardStatus::PlaysExact),
            (plays, CardStatus::Plays),
            (!belief.contains(face), CardStatus::Mistaken),
            (belief.is_subset(self.ahead), CardStatus::Queued),
            (count == 1, CardStatus::Exact),
            (2 * (belief & playable).len() >= count, CardStatus::MaybePlays),
            (count == 2, CardStatus::OneOfTwo),
        ];
        first_case(cases, identity, CardStatus::Vague)
    }
}
