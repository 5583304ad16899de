//! What the code says about a move, in sentences.

use super::HatBeliefs;
use super::code::HatCode;
use crate::agent::Reason;
use crate::agent::explain::{in_sight, one_of, one_of_formula};
use crate::game::{Move, View, seat_name};

/// A longer list of identities tells a reader nothing.
const MOST_NAMED: usize = 8;

pub fn explain(code: &HatCode, view: &View, action: Move) -> Vec<Reason> {
    let (sight, variant) = (HatBeliefs::new(code, view), view.variant());
    match action {
        Move::Play(index) | Move::Discard(index) => {
            let (index, cards) = (usize::from(index), sight.own[usize::from(index)]);
            let what = match () {
                () if cards.is_subset(view.trash()) => "trash".to_owned(),
                () if cards.is_subset(view.playable()) => format!("{}, which is playable", one_of(variant, cards)),
                () if cards.len() <= MOST_NAMED => one_of(variant, cards),
                () => {
                    return vec![Reason::believed(
                        format!("The code says little about slot {} so far.", index + 1),
                        None,
                    )];
                }
            };
            let text = format!("By the coded moves so far, slot {} is {what}.", index + 1);
            vec![Reason::believed(text, one_of_formula(variant, view.seat(), index, cards))]
        }
        _ if !code.is_in_code(view, action) => {
            vec![Reason::believed(
                "Its number is not the sum of the hands' answers, so it would mislead every seat.",
                None,
            )]
        }
        _ => {
            let text = "Its number is the sum of the hands' answers, from which each seat works out its own.";
            let mut reasons = vec![Reason::believed(text, None)];
            let Some((_, after)) = sight.coded_clue().filter(|coded| coded.0 == action) else { return reasons };
            for seat in view.others(view.seat()) {
                for (index, (was, now)) in code.hand(seat).iter().zip(after.hand(seat)).enumerate() {
                    if now.is_subset(view.playable()) && !was.is_subset(view.playable()) {
                        reasons.extend(in_sight(view, seat, index));
                        let text = format!("{} learns that slot {} is playable.", seat_name(seat), index + 1);
                        reasons.push(Reason::believed(text, None));
                    }
                }
            }
            reasons
        }
    }
}
