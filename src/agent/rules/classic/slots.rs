use arrayvec::ArrayVec;

use crate::agent::rules::Memory;
use crate::game::{Event, MAX_HAND, MAX_PLAYERS, Move, Table};

/// The order in which the classic agents scan a hand. In their framework a drawn card fills the slot that was emptied.
#[derive(Clone, Default)]
pub struct SlotOrder([ArrayVec<u8, MAX_HAND>; MAX_PLAYERS]);

impl SlotOrder {
    /// A seat's hand indexes, first slot first.
    #[inline]
    pub fn of(&self, seat: usize) -> impl Iterator<Item = usize> + '_ {
        self.0[seat].iter().map(|&index| index.into())
    }
}

impl Memory for SlotOrder {
    fn start(&mut self, table: &Table) {
        (0..table.players()).for_each(|seat| self.0[seat] = (0..table.hand(seat).len() as u8).collect());
    }

    #[inline]
    fn observe(&mut self, event: &Event, _table: &Table) {
        let (Move::Play(gone) | Move::Discard(gone)) = event.action else { return };
        let order = &mut self.0[event.seat];
        let newest = order.len() as u8 - 1;
        order.retain(|index| {
            let emptied = *index == gone;
            *index = if emptied { newest } else { *index - u8::from(*index > gone) };
            !emptied || event.drawn.is_some()
        });
    }
}
