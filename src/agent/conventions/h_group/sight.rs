//! What the mover makes of the cards that it sees, and of what their holders take them for.

use strum::EnumCount;

use super::notes::HGroupNotes;
use crate::agent::cards::{reach, successors};
use crate::agent::conventions::{HeldCards, Worth};
use crate::game::{Card, CardId, CardIds, CardSet};
use crate::knowledge::Copies;

/// What a holder makes of a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub enum NoteStatus {
    Unclued,
    Moved,
    Vague,
    OneOfTwo,
    Exact,
    /// It could be played now, but its holder must first see whether others play into it.
    Waits,
    /// It is to be played after other cards.
    Queued,
    Plays,
    PlaysBlind,
    Trash,
    Mistaken,
    WillMisplay,
}

impl NoteStatus {
    /// Whether the card will be played with no further clue.
    #[inline]
    pub fn is_coming(self) -> bool {
        matches!(self, NoteStatus::Waits | NoteStatus::Queued | NoteStatus::Plays | NoteStatus::PlaysBlind)
    }
}

pub struct Sight<'a> {
    pub notes: &'a HGroupNotes,
    pub holdings: HeldCards,
    pub in_sight: CardSet,
    pub unseen: Copies,
    /// For people a scream is a last resort. Pure self-play gains by screaming sooner.
    pub screams_freely: bool,
}

impl<'a> Sight<'a> {
    pub fn new(notes: &'a HGroupNotes) -> Sight<'a> {
        let (view, gotten, on_their_way) = (notes.view(), notes.gotten(), notes.on_their_way());
        let (mut holdings, mut in_sight, mut queued) = (HeldCards::default(), CardSet::EMPTY, CardSet::EMPTY);
        for id in notes.held().iter() {
            let (face, note) = (notes.face(id), notes.believed[id].single().filter(|_| gotten.contains(id)));
            let Some(card) = face.or(note).map(CardSet::of) else { continue };
            holdings.doubled |= in_sight & card;
            in_sight |= card.only_if(face.is_some());
            holdings.clued_twice |= holdings.clued & card.only_if(gotten.contains(id));
            holdings.clued |= card.only_if(gotten.contains(id));
            queued |= card.only_if(on_their_way.contains(id));
        }
        holdings.ahead = reach(view.playable(), queued);
        Sight { notes, holdings, in_sight, unseen: Copies::new(&view.unseen()), screams_freely: false }
    }

    /// The cards in other hands.
    #[inline]
    pub fn cards(&self, seat: usize) -> impl Iterator<Item = (CardId, Card)> + Clone + use<'a> {
        self.notes.view().cards(seat)
    }

    #[inline]
    pub fn worth(&self, id: CardId, face: Card) -> Worth {
        self.holdings.worth(self.notes.table(), face, self.notes.gotten().contains(id))
    }

    /// Identities of which the team can spare one that the mover holds as the card `id`.
    pub fn spare(&self, id: CardId) -> CardSet {
        let (notes, others) = (self.notes, self.notes.gotten() - CardIds::of(id));
        notes.table().trash() | notes.faces(others) | notes.exact_notes(others & notes.hand(notes.seat))
    }
}

impl HGroupNotes {
    /// The cards in other hands whose status may differ from that in the notes `before` a clue.
    pub(super) fn changed_from(&self, before: &HGroupNotes) -> CardIds {
        let marked = |notes: &HGroupNotes| notes.told | notes.prompted | notes.finessed | notes.stopped;
        let is_changed = |id| self.believed[id] != before.believed[id];
        let protected = (self.clued - before.clued) | (self.moved - before.moved);
        let foci = self.links.iter().chain(&before.links).map(|link| link.focus).collect();
        let others = self.held() - self.hand(self.seat);
        others.matching(is_changed) | (others & (marked(self) | marked(before) | protected | foci))
    }

    /// What the holder of a card in sight makes of it.
    #[inline]
    pub fn status(&self, id: CardId, face: Card) -> NoteStatus {
        let (table, belief) = (self.table(), self.believed[id]);
        let (plays, is_blind) = (table.playable().contains(face), self.finessed.contains(id));
        // Its holder will learn better from a blind play before it acts.
        let is_corrected = || self.links.iter().any(|link| link.focus == id && link.reading == face);
        let is_under_layer = || {
            let layers = (self.finessed - self.finessed.older_than(id)).matching(|it| self.believed[it] == belief);
            successors(self.faces(layers)).contains(face)
        };
        match belief.len() {
            _ if self.stopped.contains(id) => NoteStatus::Trash,
            _ if !belief.contains(face) && is_corrected() => NoteStatus::OneOfTwo,
            _ if is_blind && !plays && is_under_layer() => NoteStatus::Queued,
            _ if belief.is_subset(table.playable()) && !plays => NoteStatus::WillMisplay,
            _ if belief.is_subset(table.playable()) && is_blind => NoteStatus::PlaysBlind,
            _ if belief.is_subset(table.playable()) => NoteStatus::Plays,
            _ if belief.is_subset(table.trash()) => NoteStatus::Trash,
            _ if is_blind && plays => NoteStatus::Queued,
            _ if !belief.contains(face) => NoteStatus::Mistaken,
            _ if self.told.contains(id) && plays => NoteStatus::Waits,
            _ if (self.told | self.prompted | self.finessed).contains(id) => NoteStatus::Queued,
            _ if !self.clued.contains(id) && self.moved.contains(id) => NoteStatus::Moved,
            _ if !self.clued.contains(id) => NoteStatus::Unclued,
            1 => NoteStatus::Exact,
            2 => NoteStatus::OneOfTwo,
            _ => NoteStatus::Vague,
        }
    }
}
