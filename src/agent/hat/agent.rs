use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Code;
use crate::agent::epistemic::{self, Ground, Reasoning};
use crate::agent::playbook::Player;
use crate::agent::search::Budget;
use crate::agent::{Agent, RankedMove};
use crate::game::{Event, Move, State, Table, View};

/// Plays the code while the table keeps to it, and as `epistemic` otherwise.
pub struct Hat {
    coded: Player<Code>,
    natural: Player<Ground>,
    in_code: bool,
    /// The game so far, for `epistemic` to catch up on.
    start: Option<(Table, u64)>,
    events: Vec<Event>,
}

impl Hat {
    pub fn new(budget: Budget) -> Hat {
        let natural = epistemic::player(Reasoning::Conventions, budget);
        Hat { coded: Player::new(Code::new, budget), natural, in_code: false, start: None, events: Vec::new() }
    }

    fn current(&mut self) -> &mut dyn Agent {
        if self.in_code { &mut self.coded } else { &mut self.natural }
    }

    #[cold]
    fn leave_the_code(&mut self, view: &View) {
        self.in_code = false;
        let Some((table, seed)) = &self.start else { return };
        let mut state = State::supposing(table, |id| view.card(id));
        self.natural.start(&state.view(view.seat()), *seed);
        for event in &self.events {
            state.redo(event);
            self.natural.observe(event, &state.view(view.seat()));
        }
    }
}

impl Agent for Hat {
    fn start(&mut self, view: &View, seed: u64) {
        self.in_code = view.players() > 2;
        self.start = Some((*view.table(), seed));
        self.events.clear();
        self.current().start(view, seed);
    }

    fn observe(&mut self, event: &Event, view: &View) {
        self.current().observe(event, view);
        if self.in_code {
            self.events.push(*event);
            if !self.coded.is_followed() {
                self.leave_the_code(view);
            }
        }
    }

    fn act(&mut self, view: &View) -> Move {
        self.current().act(view)
    }

    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        self.current().rank(view)
    }

    fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.coded.cancel_on(flag.clone());
        self.natural.cancel_on(flag);
    }
}
