//! The hat code: one clue tells every other seat about its hand, as a sum modulo the number of clues.
//!
//! All seats keep one public table of each card's identities, from which each hand gets a question with as many answers
//! as there are classes of clue. The giver adds up the other hands' answers, and each receiver subtracts those that it sees.
//! A discard carries a sum too, modulo the number of cards that all know to be trash.

mod beliefs;
mod channel;
mod code;
mod question;
mod reasons;

pub use beliefs::HatBeliefs;
pub use code::HatCode;

use super::Conventions;
use crate::agent::{CardNote, HeldNotes, Reason};
use crate::game::{CardSet, Event, Move, View};

impl Conventions for HatCode {
    fn start(&mut self, view: &View) {
        *self = HatCode::new(view);
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.follow(event, view);
    }

    fn belief(&self, seat: usize, index: usize) -> CardSet {
        self.hand(seat)[index]
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        let own = (holder == view.seat()).then(|| HatBeliefs::new(self, view).own);
        CardNote::of_hand(view, holder, |index, _| own.map_or(self.belief(holder, index), |own| own[index]))
    }

    fn is_followed(&self) -> bool {
        !self.is_broken()
    }

    fn explain(&self, view: &View, action: Move) -> Vec<Reason> {
        reasons::explain(self, view, action)
    }

    fn stays_common(&self, view: &View, action: Move) -> bool {
        self.is_in_code(view, action)
    }
}
