use super::SeatReplay;
use crate::game::{Event, State, Table, View};

/// The public record of a game so far, for a policy that has to catch up on it.
#[derive(Clone, Debug, Default)]
pub struct History {
    start: Option<Table>,
    events: Vec<Event>,
}

impl History {
    pub fn restart(&mut self, table: &Table) {
        self.start = Some(*table);
        self.events.clear();
    }

    #[inline]
    pub fn push(&mut self, event: &Event) {
        self.events.push(*event);
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The game for `seat`, with the card faces that `now` has.
    pub fn replay_in(&self, now: &State, seat: usize) -> SeatReplay<'_> {
        let first = State::supposing(self.start.as_ref().unwrap_or(now.table()), |id| now.card(id));
        SeatReplay::new(first, &self.events, seat)
    }

    /// The game for the seat of `view`, with what it has seen.
    pub fn replay(&self, view: &View) -> SeatReplay<'_> {
        self.replay_in(&view.to_state(), view.seat())
    }
}
