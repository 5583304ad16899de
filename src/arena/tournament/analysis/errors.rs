//! Moves that the mover's own knowledge proves wrong.

use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{Lowest, add_up};
use crate::arena::tournament::Played;
use crate::game::{Move, State};
use crate::knowledge::{Fact, broken_fact};

const EXAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
pub enum ErrorKind {
    #[strum(serialize = "known_misplay")]
    Misplay,
    #[strum(serialize = "known_critical_discard")]
    CriticalDiscard,
    #[strum(serialize = "known_playable_discard")]
    PlayableDiscard,
}

impl ErrorKind {
    pub fn words(self) -> &'static str {
        match self {
            ErrorKind::Misplay => "Played a card known not to play",
            ErrorKind::CriticalDiscard => "Discarded a card known to be critical",
            ErrorKind::PlayableDiscard => "Discarded a card known to play",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProvedErrors {
    counts: [u64; ErrorKind::COUNT],
    /// The first error in each of the first games that have one, by game and turn.
    examples: [Lowest<(u32, usize), EXAMPLES>; ErrorKind::COUNT],
}

impl ProvedErrors {
    /// `action` is legal in `state`.
    #[inline]
    pub(super) fn add(&mut self, state: &State, action: Move, played: &Played) {
        let (table, seat) = (state.table(), state.table().to_move());
        // What is known is true, so only a move that turns out badly needs the reasoning.
        let (index, harmful) = match action {
            Move::Play(index) => (index, table.variant().cards() - table.playable()),
            Move::Discard(index) => (index, table.critical() | table.playable()),
            _ => return,
        };
        if !state.card(table.hand(seat)[usize::from(index)]).is_some_and(|card| harmful.contains(card)) {
            return;
        }
        let kind = match broken_fact(&state.view(seat), action) {
            Some(Fact::Critical) => ErrorKind::CriticalDiscard,
            Some(Fact::Playable) => ErrorKind::PlayableDiscard,
            Some(_) => ErrorKind::Misplay,
            None => return,
        };
        self.counts[kind as usize] += 1;
        self.examples[kind as usize].offer((played.game, table.turn()), played);
    }

    pub(super) fn merge(&mut self, other: &ProvedErrors) {
        add_up(&mut self.counts, &other.counts);
        self.examples.iter_mut().zip(&other.examples).for_each(|(kept, more)| kept.merge(more));
    }

    pub fn count(&self, kind: ErrorKind) -> u64 {
        self.counts[kind as usize]
    }

    /// Each one's game and turn.
    pub fn examples(&self, kind: ErrorKind) -> impl Iterator<Item = (&Played, usize)> {
        self.examples[kind as usize].iter().map(|((_, turn), played)| (played, turn))
    }
}
