//! What each partner holds, and what they will do if left alone.

use super::layout::*;
use crate::agent::conventions::h_group::{HGroupNotes, NoteStatus, Sight};
use crate::agent::scoring::shared::{DISTANCES, Load, WORTHS, useful_held};
use crate::agent::scoring::{Feature, FeatureGrid, MoveFeatures};
use crate::game::CardId;

/// A card's worth as a number, with one more for no card.
#[inline]
pub fn worth_of(sight: &Sight, id: Option<CardId>) -> usize {
    id.and_then(|id| Some(sight.worth(id, sight.notes.view().card(id)?) as usize)).unwrap_or(WORTHS)
}

/// The feature of `grid` for a hand's load and chop under `notes`, at a distance from the mover.
#[inline]
pub fn summary(grid: FeatureGrid, sight: &Sight, notes: &HGroupNotes, seat: usize, distance: usize) -> Feature {
    let telling = [NoteStatus::WillMisplay, NoteStatus::Plays, NoteStatus::PlaysBlind, NoteStatus::Trash];
    let statuses = sight.cards(seat).map(|(id, face)| notes.status(id, face) as usize);
    let load = Load::of(statuses, telling.map(|status| status as usize), notes.chop(seat).is_some());
    load.feature(grid, distance, worth_of(sight, notes.chop(seat)))
}

pub fn note(sight: &Sight, features: &mut MoveFeatures) {
    let (notes, view) = (sight.notes, sight.notes.view());
    for (distance, seat) in view.others(notes.seat).enumerate() {
        let far = distance.min(DISTANCES - 1);
        for (id, face) in sight.cards(seat) {
            features.note(CARD.cell(far * WORTHS + sight.worth(id, face) as usize, notes.status(id, face) as usize));
        }
        features.note(summary(HAND, sight, notes, seat, distance));
        features.note(useful_held(HAND_USEFUL, &view, distance, sight.cards(seat).map(|(_, face)| face).collect()));
        if distance < 2 {
            features.note(SECOND_CHOP.cell(worth_of(sight, notes.unprotected(seat).iter().nth(1)), distance));
        }
    }
}
