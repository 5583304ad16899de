//! What a lane shows of its game.

use super::lane::{Lane, LaneContext};
use super::world::true_state;
use super::{Batch, Setup};
use crate::formats::hle::{self, Encoder, VectorStyle};
use crate::game::State;

impl Lane {
    /// The seats whose views make the game's rows. Once it is over, the mover is the caller's seat that would be next.
    #[inline]
    pub fn viewers(&self, setup: &Setup) -> impl Iterator<Item = usize> {
        let (table, rows) = (self.state.table(), if setup.all_seats { usize::MAX } else { 1 });
        let first = if setup.all_seats { 0 } else { table.to_move() };
        let seats = (0..table.players()).map(move |steps| table.seat_after(first, steps));
        seats.filter(|&seat| self.progress.game.partner_in(seat, setup).is_none()).take(rows)
    }

    #[inline]
    fn write_row(&self, state: &State, encoder: &Encoder, seat: usize, setup: &Setup, row: &mut [u8]) {
        let style = VectorStyle { colouring: self.progress.game.past.colouring(seat), with_greedy: setup.greedy_input };
        encoder.write_styled(&state.view(seat), style, row);
    }

    #[inline]
    pub fn write_rows(&self, context: &LaneContext, rows: &mut [u8]) {
        for (index, seat) in self.viewers(&context.setup).enumerate() {
            let row = &mut rows[index * context.row_bytes..][..context.row_bytes];
            self.write_row(&self.state, &self.encoder, seat, &context.setup, row);
        }
    }

    fn push_row(&self, state: &State, encoder: &Encoder, seat: usize, context: &LaneContext, rows: &mut Vec<u8>) {
        let start = rows.len();
        rows.resize(start + context.row_bytes, 0);
        self.write_row(state, encoder, seat, &context.setup, &mut rows[start..]);
    }

    pub fn push_movers_row(&self, context: &LaneContext, rows: &mut Vec<u8>) {
        self.push_row(&self.state, &self.encoder, self.state.table().to_move(), context, rows);
    }

    /// What `seat` has seen since its last row.
    pub fn show_earlier(&self, seat: usize, context: &LaneContext, batch: &mut Batch) {
        let (past, shown) = (&self.progress.game.past, usize::from(self.progress.shown[seat]));
        batch.earlier_counts.push((self.state.table().turn() - 1 - shown) as u8);
        let mut state = past.start(&self.state);
        let mut encoder = Encoder::new(state.table());
        for [action, greedy] in past.actions() {
            if state.table().turn() > shown {
                self.push_row(&state, &encoder, seat, context, &mut batch.earlier_observations);
            }
            let before = state;
            let Ok(event) = state.apply(action) else { break };
            encoder.observe(&event, state.table());
            if greedy != action {
                encoder.observe_greedy(before, greedy);
            }
        }
    }

    /// The fields that only some environments have.
    pub fn show_extras(&self, context: &LaneContext, batch: &mut Batch) {
        let (setup, past, seat) = (&context.setup, &self.progress.game.past, self.state.table().to_move());
        batch.partners.extend(past.drawn.map(|(_, partner)| partner));
        let taught = self.taught.map(|action| past.colouring(seat).map_or(action, |it| it.action(action)));
        batch.teacher_actions.extend(taught.map(|action| hle::action_number(&setup.rules, seat, action) as u8));
        if setup.every_turn {
            self.viewers(setup).for_each(|seat| self.show_earlier(seat, context, batch));
        }
        if setup.true_state {
            batch.true_states.extend(true_state(&self.state, past.colouring(seat)));
        }
    }
}
