//! Behaviour cloning: fitting a policy to the partner's moves.

use super::RealGame;
use crate::agent::conventions::learnt::{LearntNotes, Reader};
use crate::agent::profile::features::describe;
use crate::agent::scoring::float::FloatNetwork;
use crate::train::Decision;

/// Goes over the partner's moves in a game, and adds the gradient of their log likelihood if that is wanted. Gives how
/// many of them were the policy's likeliest, and how many there were.
pub fn follow(
    reader: Reader,
    policy: &FloatNetwork,
    example: &RealGame,
    mut gradient: Option<&mut FloatNetwork>,
) -> (u32, u32) {
    let (mut foreseen, mut moves) = (0, 0);
    let (mut state, mut decision) = (*example.game.start(), Decision::default());
    let mut notes = LearntNotes::new(reader, state.table());
    for event in example.game.events() {
        if example.is_partner(event.seat) && state.check_shows(event.seat).is_ok() {
            decision.offered.clear();
            describe(reader, &notes, &state.view(event.seat), &mut decision.offered);
            moves += 1;
            foreseen += u32::from(decision.imitate(event.action, policy, gradient.as_deref_mut()));
        }
        state.redo(event);
        notes.observe(reader, event, state.table());
    }
    (foreseen, moves)
}
