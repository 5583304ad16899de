//! What each partner holds, and what they will do if left alone.

use super::layout::*;
use crate::agent::conventions::Worth;
use crate::agent::conventions::h_group::{HGroupNotes, NoteStatus, Sight};
use crate::agent::scoring::shared::{DISTANCES, Load, WORTHS, useful_held};
use crate::agent::scoring::{Feature, FeatureGrid, MoveFeatures};
use crate::game::{ById, CardId};

/// The cards in other hands. Every clue needs these, so they are worked out once a turn.
#[derive(Clone, Copy)]
pub struct SeenCards {
    pub worths: ById<Worth>,
    pub statuses: ById<NoteStatus>,
}

impl SeenCards {
    /// A card's worth as a number, with one more for no card.
    #[inline]
    pub fn worth_of(&self, id: Option<CardId>) -> usize {
        id.map_or(WORTHS, |id| self.worths[id] as usize)
    }

    /// The feature of `grid` for a hand's load and its chop under `notes`, at a distance from the mover.
    #[inline]
    pub fn summary(&self, grid: FeatureGrid, notes: &HGroupNotes, seat: usize, distance: usize) -> Feature {
        let telling = [NoteStatus::WillMisplay, NoteStatus::Plays, NoteStatus::PlaysBlind, NoteStatus::Trash];
        let statuses = notes.hand(seat).iter().map(|id| self.statuses[id] as usize);
        let load = Load::of(statuses, telling.map(|status| status as usize), notes.chop(seat).is_some());
        load.feature(grid, distance, self.worth_of(notes.chop(seat)))
    }
}

pub fn note(sight: &Sight, features: &mut MoveFeatures) -> SeenCards {
    let (notes, view) = (sight.notes, sight.notes.view());
    let mut seen = SeenCards { worths: ById([Worth::Trash; 64]), statuses: ById([NoteStatus::Unclued; 64]) };
    for (distance, seat) in view.others(notes.seat).enumerate() {
        let far = distance.min(DISTANCES - 1);
        for (id, face) in sight.cards(seat) {
            (seen.worths[id], seen.statuses[id]) = (sight.worth(id, face), notes.status(id, face));
            features.note(CARD.cell(far * WORTHS + seen.worths[id] as usize, seen.statuses[id] as usize));
        }
        features.note(seen.summary(HAND, notes, seat, distance));
        features.note(useful_held(HAND_USEFUL, &view, distance, notes.faces(notes.hand(seat))));
        if distance < 2 {
            features.note(SECOND_CHOP.cell(seen.worth_of(notes.unprotected(seat).iter().nth(1)), distance));
        }
    }
    seen
}
