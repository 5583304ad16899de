//! What each partner holds, and what they will do if left alone.

use super::layout::*;
use crate::agent::conventions::h_group::{HGroupNotes, NoteStatus, Sight};
use crate::agent::learned::{Feature, FeatureGrid, MoveFeatures};
use crate::game::CardId;

/// A card's worth as a number, with one more for no card.
#[inline]
pub fn worth_of(sight: &Sight, id: Option<CardId>) -> usize {
    id.and_then(|id| Some(sight.worth(id, sight.notes.view().card(id)?) as usize)).unwrap_or(WORTHS)
}

/// The feature of `grid` for a hand's load and chop under `notes`, at a distance from the mover.
#[inline]
pub fn summary(grid: FeatureGrid, sight: &Sight, notes: &HGroupNotes, seat: usize, distance: usize) -> Feature {
    let statuses = sight.cards(seat).fold(0u64, |all, (id, face)| all + (1 << (4 * notes.status(id, face) as usize)));
    // Four bits a status hold how many cards have it.
    let count = |status: NoteStatus| statuses >> (4 * status as usize) & 15;
    let load = match count(NoteStatus::Plays) + count(NoteStatus::PlaysBlind) {
        _ if count(NoteStatus::WillMisplay) > 0 => Load::Misplays,
        2.. => Load::PlaysTwice,
        1 => Load::Plays,
        _ if count(NoteStatus::Trash) > 0 => Load::DiscardsTrash,
        _ if notes.chop(seat).is_some() => Load::DiscardsChop,
        _ => Load::Locked,
    };
    grid.cell(distance.min(DISTANCES - 1) * LOADS + load as usize, worth_of(sight, notes.chop(seat)))
}

pub fn note(sight: &Sight, features: &mut MoveFeatures) {
    let (notes, view) = (sight.notes, sight.notes.view());
    for (distance, seat) in view.others(notes.seat).enumerate() {
        let far = distance.min(DISTANCES - 1);
        for (id, face) in sight.cards(seat) {
            features.note(CARD.cell(far * WORTHS + sight.worth(id, face) as usize, notes.status(id, face) as usize));
        }
        features.note(summary(HAND, sight, notes, seat, distance));
        let useful = view.useful() & sight.cards(seat).map(|(_, face)| face).collect();
        features.note(HAND_USEFUL.cell(far * 5 + useful.len().min(4), (useful & view.playable()).len()));
        if distance < 2 {
            features.note(SECOND_CHOP.cell(worth_of(sight, notes.unprotected(seat).iter().nth(1)), distance));
        }
    }
}
