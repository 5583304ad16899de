//! The conventions of `epistemic` with two players, which docs/conventions.md teaches: plays, saves and signals.

mod allowed;
mod announcements;
mod classes;
mod clues;
mod common_beliefs;
mod notes;
mod private_beliefs;
mod reasons;
mod signals;

pub use announcements::{Announcement, ClueMeaning};
pub use classes::CardStatus;
pub use clues::ClueEffect;
pub use common_beliefs::CommonBeliefs;
pub use notes::HandNotes;
pub use private_beliefs::PrivateBeliefs;
use serde::Deserialize;
use strum::{EnumString, IntoStaticStr, VariantNames};

use super::Conventions;
use crate::agent::{HeldNotes, Reason};
use crate::game::{CardSet, Event, Move, View};

/// The layers of reasoning, each on top of the last.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, EnumString, IntoStaticStr, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reasoning {
    /// Conventions, with every seat that keeps to them. It comes first, as an option's default does.
    #[default]
    Conventions = 3,
    /// Each card's odds on its own.
    Card = 0,
    /// Exact knowledge over the whole hand.
    Hand = 1,
    /// What the others know, when choosing clues.
    Nested = 2,
}

impl Conventions for CommonBeliefs {
    fn start(&mut self, view: &View) {
        *self = CommonBeliefs::new(self.reasoning);
        self.take_at_face_value(view);
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.follow(event, view);
    }

    fn belief(&self, seat: usize, index: usize) -> CardSet {
        self.notes[seat].masks[index]
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        PrivateBeliefs::new(self, view).held_notes(holder)
    }

    #[inline]
    fn is_followed(&self) -> bool {
        self.is_binding()
    }

    fn is_unbroken(&self) -> bool {
        self.is_binding() && self.is_spotless
    }

    fn explain(&self, view: &View, action: Move) -> Vec<Reason> {
        reasons::explain(&PrivateBeliefs::new(self, view), action)
    }
}
