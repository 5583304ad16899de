//! What a clue of the mover's would do.

use super::announcements::{Announcement, ClueMeaning, ReceivedClue, read_clue};
use super::{HandNotes, PrivateBeliefs};
use crate::agent::cards::GAMBLING_DECK;
use crate::game::{Clue, SlotSet};

/// A clue, and how its receiver would take it.
pub struct ClueEffect {
    pub to: usize,
    pub received: ReceivedClue,
    pub after: HandNotes,
    /// What it announces, if conventions are in use.
    pub announcement: Option<Announcement>,
    /// The seat and hand index of the card that it asks for as a finesse.
    pub finesse: Option<(usize, usize)>,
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
        let (received, context) = (ReceivedClue { clue, fitting, touched }, self.common.context);
        let (after, announcement) = read_clue(notes, view.hand(to), |id| view.possible(id), received, &context);
        let announcement = announcement.filter(|_| context.binding);
        let mut effect = ClueEffect { to, received, after, announcement, finesse: None, misleads: false };
        if let Some(Announcement { meaning, index, cards }) = announcement {
            let face = faces[index];
            let is_play_clue = meaning == ClueMeaning::PlayClue;
            effect.misleads = !cards.contains(face) || (is_play_clue && !self.ahead.contains(face));
            if !cards.contains(face)
                && is_play_clue
                && view.deck_left() > GAMBLING_DECK + view.players()
                && !self.clued.contains(face)
            {
                let needed = self.missing_link(face);
                effect.finesse = if needed.is_empty() { None } else { self.responder(to, needed) };
                effect.finesse =
                    effect.finesse.filter(|&(seat, _)| !self.is_ambiguous([view.seat(), seat, to], needed));
                effect.misleads = effect.finesse.is_none();
            }
        }
        effect
    }
}
