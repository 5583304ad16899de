//! The conventions that people play on hanab.live: levels 1 to 11, as <https://hanabi.github.io> describes them.
//!
//! Seats can read one clue differently, so each keeps notes of its own.

mod allowed;
mod beliefs;
mod clues;
mod discards;
mod level;
mod links;
mod notes;
mod outcome;
mod promise;
mod reasons;
mod responses;
mod sight;
mod stalls;

pub use level::{LEVEL, Level};
pub use notes::{HGroupNotes, Signal};
pub use outcome::ClueOutcome;
pub use sight::{NoteStatus, Sight};

use super::Conventions;
use crate::agent::{CardNote, HeldNotes, Reason};
use crate::game::{CardSet, Event, Move, View};

/// One seat that keeps these conventions.
#[derive(Clone, Default)]
pub struct HGroup {
    /// `None` until a game starts.
    pub notes: Option<HGroupNotes>,
    /// The level with which a game starts.
    pub level: Level,
    /// Whether it is told that every partner is `epistemic`.
    pub is_among_own_kind: bool,
}

impl Conventions for HGroup {
    const IS_PRIVATE: bool = true;

    fn start(&mut self, view: &View) {
        self.notes = Some(HGroupNotes::new(view, self.level));
    }

    fn observe(&mut self, event: &Event, view: &View) {
        if let Some(notes) = &mut self.notes {
            notes.observe(event, view);
        }
    }

    fn belief(&self, seat: usize, index: usize) -> CardSet {
        self.notes.as_ref().map_or(CardSet::EMPTY, |notes| notes.believed[notes.table().hand(seat)[index]])
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        self.notes
            .as_ref()
            .map_or_else(|| CardNote::of_hand(view, holder, |_, clues| clues), |it| it.held_notes(holder))
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn explain(&self, _view: &View, action: Move) -> Vec<Reason> {
        self.notes.as_ref().map(|notes| Sight::new(notes).explain(action)).unwrap_or_default()
    }
}
