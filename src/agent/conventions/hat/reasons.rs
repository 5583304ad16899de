//! What the code says about a move, in sentences.

use super::HatBeliefs;
use super::code::HatCode;
use crate::agent::conventions::Conventions;
use crate::agent::explain::{OwnNotes, believes, in_sight, mover_knows};
use crate::agent::{Reason, Stance};
use crate::game::{Move, View, who};
use crate::knowledge::Fact;

pub fn explain(code: &HatCode, view: &View, action: Move) -> Vec<Reason> {
    if !matches!(action, Move::Clue { .. }) {
        let own = OwnNotes { view, conventions: "hat", notes: code.notes(view, view.seat()) };
        return own.explain(action, |_| "The moves so far were in code".to_owned()).into_iter().collect();
    }
    if !code.is_in_code(view, action) {
        let text = "Its number is not the sum of the hands' answers, so it would mislead every seat.";
        return vec![Reason::opinion(Stance::Against, text)];
    }
    let text = "Its number is the sum of the hands' answers, from which each seat works out its own.";
    let mut reasons = vec![Reason::opinion(Stance::For, text)];
    let Some((_, after)) = HatBeliefs::new(code, view).coded_clue().filter(|coded| coded.0 == action) else {
        return reasons;
    };
    for seat in view.others(view.seat()) {
        for (index, (was, now)) in code.hand(seat).iter().zip(after.hand(seat).iter()).enumerate() {
            if now.is_subset(view.playable()) && !was.is_subset(view.playable()) {
                let text = format!("{} learns that {} is playable.", who(seat), view.slot(seat, index));
                let (action, believes) = (action.text(view.variant()), believes(view, seat, Some("hat")));
                let formula = format!("[{action}] {believes} {}", Fact::Playable.formula(view.variant(), seat, index));
                let reason = Reason::believed(text, formula).or_else(mover_knows(view, Fact::Playable, seat, index));
                reasons.extend([reason.taking(Stance::For)].into_iter().chain(in_sight(view, seat, index)));
            }
        }
    }
    reasons
}
