//! Signals: moves that would otherwise say nothing, and that speak of a card which they do not touch.

use super::announcements::{Announcement, ClueContext, ClueMeaning};
use super::notes::HandNotes;
use crate::game::{Clue, Table};

/// A stranger is mostly found out by this turn. Until then its clues would too often pass for signals.
const OPENING_TURNS: usize = 12;
/// With this few cards in the deck, a turn that passes without a draw is worth more than a chop.
const STALLING_DECK: usize = 4;

/// The signals that the seat to move can give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    pub pushes: bool,
    pub moves_chop: bool,
    pub screams: bool,
}

impl Signals {
    /// `has_all_trust` says that each seat has played a card on the other's word.
    #[inline]
    pub fn are_in_use(table: &Table, has_all_trust: bool) -> bool {
        has_all_trust || table.turn() > OPENING_TURNS
    }

    /// A mover that may not discard, or has no chop, needs clues that mean nothing.
    #[inline]
    pub fn of(table: &Table, mover: &HandNotes, has_play: bool) -> Signals {
        let has_time = table.deck_left() > STALLING_DECK;
        Signals {
            pushes: table.may_discard(),
            moves_chop: has_time && table.may_discard() && (has_play || mover.chop().is_some()),
            screams: has_time && has_play,
        }
    }
}

impl ClueContext {
    /// What a clue says that is neither a play clue nor a save clue: a colour pushes, and a rank moves the chop.
    #[inline]
    pub(super) fn signal(&self, before: &HandNotes, after: &HandNotes, clue: Clue) -> Option<Announcement> {
        let shows_trash = || after.masks.within(self.trash) != before.masks.within(self.trash);
        match clue {
            Clue::Colour(_) if self.signals.pushes => self.push(after),
            Clue::Rank(_) if self.signals.moves_chop && !shows_trash() => self.keep_chop(after, ClueMeaning::ChopMove),
            _ => None,
        }
    }

    /// The newest unclued card that could be played, is.
    #[inline]
    fn push(&self, notes: &HandNotes) -> Option<Announcement> {
        let index = (notes.masks.meeting(self.ready) - notes.touched).newest()?;
        Some(Announcement { meaning: ClueMeaning::Push, index, cards: notes.masks[index] & self.ready })
    }

    /// A mover that has a play, and discards its chop at `index`, tells its partner to keep theirs.
    #[inline]
    pub fn scream(&self, mover: &HandNotes, index: usize, partner: &HandNotes) -> Option<Announcement> {
        let is_loud = mover.chop() == Some(index) && !mover.masks[index].is_subset(self.trash);
        if self.signals.screams && is_loud { self.keep_chop(partner, ClueMeaning::Scream) } else { None }
    }

    #[inline]
    fn keep_chop(&self, notes: &HandNotes, meaning: ClueMeaning) -> Option<Announcement> {
        let index = notes.chop()?;
        let cards = notes.masks[index] & (self.precious | self.ready);
        (!cards.is_empty()).then_some(Announcement { meaning, index, cards })
    }
}
