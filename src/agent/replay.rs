//! Takes one seat through moves that have been made.

use super::{Agent, Policy};
use crate::game::{Event, Game, State, View};

/// A game's moves as one seat sees them, and how far it has come.
pub struct SeatReplay<'a> {
    state: State,
    events: &'a [Event],
    seat: usize,
    shown: usize,
}

impl<'a> SeatReplay<'a> {
    pub fn new(first: State, events: &'a [Event], seat: usize) -> SeatReplay<'a> {
        SeatReplay { state: first, events, seat, shown: 0 }
    }

    pub fn of(game: &'a Game, seat: usize) -> SeatReplay<'a> {
        SeatReplay::new(*game.start(), game.events(), seat)
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn view(&self) -> View<'_> {
        self.state.view(self.seat)
    }

    /// Goes on until `moves` have been made, and gives `observe` each with the view after it.
    pub fn until(&mut self, moves: usize, mut observe: impl FnMut(&Event, &View)) {
        for event in &self.events[self.shown..moves] {
            self.state.redo(event);
            observe(event, &self.view());
        }
        self.shown = moves;
    }

    pub fn finish(mut self, observe: impl FnMut(&Event, &View)) {
        self.until(self.events.len(), observe);
    }

    /// Starts `policy` here, and takes it through the remaining moves.
    pub fn feed(self, policy: &mut dyn Policy) {
        policy.start(&self.view());
        self.finish(|event, view| policy.observe(event, view));
    }
}

/// Starts `agent` in `seat` and takes it through the moves of `game`.
pub fn catch_up(agent: &mut dyn Agent, game: &Game, seat: usize, seed: u64) {
    let replay = SeatReplay::of(game, seat);
    agent.start(&replay.view(), seed);
    replay.finish(|event, view| agent.observe(event, view));
}
