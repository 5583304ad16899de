//! What a clue of the mover's would do.

use super::announcements::{Announcement, ClueMeaning, ReceivedClue, read_clue};
use super::{HandNotes, PrivateBeliefs};
use crate::game::{Clue, SlotSet};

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
    #[inline]
    pub fn effect(&self, to: usize, clue: Clue) -> ClueEffect {
        let (view, faces) = (self.view, &self.hands[to].faces);
        let (fitting, notes) = (view.variant().touched_by(clue), &self.common.notes[to]);
        let touched =
            SlotSet::matching(faces.len(), |index| fitting.contains(faces[index])) & SlotSet::all(notes.held());
        let (received, context) = (ReceivedClue::new(view.variant(), clue, touched), self.common.context);
        let (after, announcement) = read_clue(notes, view.hand(to), |id| view.possible(id), received, &context);
        let announcement = announcement.filter(|_| context.binding);
        let misleads = announcement.is_some_and(|Announcement { meaning, index, cards }| {
            !cards.contains(faces[index]) || (meaning == ClueMeaning::PlayClue && !self.ahead.contains(faces[index]))
        });
        ClueEffect { to, received, after, announcement, misleads }
    }
}
