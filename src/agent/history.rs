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

    /// The first state, with the card faces that `now` has.
    pub fn first_state(&self, now: &State) -> State {
        State::supposing(self.start.as_ref().unwrap_or(now.table()), |id| now.card(id))
    }

    /// Restarts `policy` in `seat`, and takes it through the game with the card faces that `now` has.
    pub fn replay(&self, now: &State, seat: usize, policy: &mut dyn super::Policy) {
        let mut state = self.first_state(now);
        policy.start(&state.view(seat));
        for event in &self.events {
            state.redo(event);
            policy.observe(event, &state.view(seat));
        }
    }

    /// As [`History::replay`], for the seat of `view` and with what it has seen.
    pub fn catch_up(&self, view: &View, policy: &mut dyn super::Policy) {
        self.replay(&view.to_state(), view.seat(), policy);
    }
}
