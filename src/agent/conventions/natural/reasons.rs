//! What the conventions say about a move, in sentences.

use super::{ClueMeaning, PrivateBeliefs};
use crate::agent::Reason;
use crate::agent::conventions::{Conventions, GOOD_TOUCH};
use crate::agent::explain::{ClueAim, ClueStory, OwnNotes, after_clue};
use crate::game::{Clue, Move, who};

pub fn explain(beliefs: &PrivateBeliefs, action: Move) -> Vec<Reason> {
    let (view, common) = (beliefs.view, beliefs.common);
    let conventions = match common.is_binding() {
        true => "epistemic".to_owned(),
        false => format!("epistemic:reasoning={}", <&str>::from(common.reasoning)),
    };
    if let Move::Clue { to, clue } = action {
        return about_clue(beliefs, &conventions, to.into(), clue).unwrap_or_default();
    }
    let (own, notes) =
        (OwnNotes { view, conventions: &conventions, notes: beliefs.held_notes(view.seat()) }, beliefs.own_notes());
    let chop = own.explain_chop(action, notes.chop().is_some_and(|chop| notes.unwarned.contains(chop)));
    own.explain(action, |index| basis(beliefs, index)).into_iter().chain(chop.filter(|_| common.is_binding())).collect()
}

fn basis(beliefs: &PrivateBeliefs, index: usize) -> String {
    match beliefs.common.claims[usize::from(beliefs.view.own_hand()[index])] {
        Some(claim) if beliefs.announced[index] != beliefs.known[index] => {
            format!("{}'s clue on turn {} was {}", who(claim.giver.into()), claim.turn, claim.meaning.name())
        }
        _ => GOOD_TOUCH.to_owned(),
    }
}

fn about_clue(beliefs: &PrivateBeliefs, conventions: &str, to: usize, clue: Clue) -> Option<Vec<Reason>> {
    let (view, effect, mut common) = (beliefs.view, beliefs.effect(to, clue), *beliefs.common);
    let (event, state) = after_clue(view, to, clue)?;
    let later = state.view(view.seat());
    common.observe(&event, &later);
    let notes = view.others(view.seat()).map(|seat| (seat, [beliefs.held_notes(seat), common.notes(&later, seat)]));
    let aim = |meaning| if meaning == ClueMeaning::SaveClue { ClueAim::Keep } else { ClueAim::Play };
    let (kind, notes) = (effect.announcement.map(|said| (said.meaning.name(), aim(said.meaning))), notes.collect());
    Some(ClueStory { view, to, clue, conventions, kind, misleads: effect.misleads, notes }.reasons())
}
