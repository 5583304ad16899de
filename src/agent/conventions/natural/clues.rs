//! What a clue or a scream of the mover's would do.

use super::announcements::{Announcement, ReceivedClue, read_clue};
use super::{HandNotes, PrivateBeliefs};
use crate::game::Clue;

/// A clue, and how its receiver would take it.
pub struct ClueEffect {
    pub to: usize,
    pub received: ReceivedClue,
    pub after: HandNotes,
    /// What it announces, if conventions are in use.
    pub announcement: Option<Announcement>,
    /// Whether it announces something false.
    pub misleads: bool,
}

impl PrivateBeliefs<'_> {
    #[inline(always)]
    pub fn effect(&self, to: usize, clue: Clue) -> ClueEffect {
        let view = self.view;
        let (fitting, notes) = (view.variant().touched_by(clue), &self.common.notes[to]);
        let touched = self.hands[to].masks.meeting(fitting);
        let (received, context) = (ReceivedClue::new(view.variant(), clue, touched), self.common.context);
        let (after, announcement) = read_clue(notes, view.hand(to), |id| view.possible(id), received, &context);
        let announcement = announcement.filter(|_| context.binding);
        let misleads = announcement.is_some_and(|announcement| self.is_false(to, announcement));
        ClueEffect { to, received, after, announcement, misleads }
    }

    /// What a discard would say of the partner's chop.
    #[inline]
    pub fn scream(&self, index: usize) -> Option<Announcement> {
        self.common.context.scream(self.own_notes(), index, &self.common.notes[self.next_seat()])
    }

    #[inline]
    pub fn is_false(&self, holder: usize, Announcement { meaning, index, cards }: Announcement) -> bool {
        let face = self.hands[holder].faces[index];
        !cards.contains(face) || (meaning.calls_for_play() && !self.ahead.contains(face))
    }
}
