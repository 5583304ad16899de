//! What the conventions say about a move, in sentences.

use super::{ClueMeaning, PrivateBeliefs};
use crate::agent::conventions::{Conventions, GOOD_TOUCH};
use crate::agent::explain::{ClueAim, ClueStory, OwnNotes, after_clue, mover_knows};
use crate::agent::{Reason, Stance};
use crate::game::{Clue, Move, who};
use crate::knowledge::Fact;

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
    let belief = own.explain(action, |index| basis(beliefs, index));
    about_scream(beliefs, action).into_iter().chain(belief).chain(chop.filter(|_| common.is_binding())).collect()
}

fn about_scream(beliefs: &PrivateBeliefs, action: Move) -> Option<Reason> {
    let Move::Discard(index) = action else { return None };
    let (scream, partner) = (beliefs.scream(index.into())?, beliefs.next_seat());
    let (view, face) = (beliefs.view, beliefs.hands[partner].faces[scream.index]);
    let (slot, name) = (view.slot(partner, scream.index), view.variant().card_name(face));
    let is_false = beliefs.is_false(partner, scream);
    let lead = if is_false { "It would mislead" } else { "It is a scream" };
    let text = format!("{lead}: a discard in place of a play tells {} to keep {slot}, the {name}.", who(partner));
    Some(
        Reason::believed(text, mover_knows(view, Fact::Is(face), partner, scream.index))
            .taking(Stance::for_if(!is_false)),
    )
}

fn basis(beliefs: &PrivateBeliefs, index: usize) -> String {
    match beliefs.common.claims[usize::from(beliefs.view.own_hand()[index])] {
        Some(claim) if beliefs.announced[index] != beliefs.known[index] => {
            let what = if claim.meaning == ClueMeaning::Scream { "discard" } else { "clue" };
            format!("{}'s {what} on turn {} was {}", who(claim.giver.into()), claim.turn, claim.meaning.name())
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
    let aim = |meaning| match meaning {
        ClueMeaning::PlayClue | ClueMeaning::Push => ClueAim::Play,
        ClueMeaning::SaveClue => ClueAim::Keep,
        ClueMeaning::ChopMove | ClueMeaning::Scream => ClueAim::MoveChop,
    };
    let (kind, notes) = (effect.announcement.map(|said| (said.meaning.name(), aim(said.meaning))), notes.collect());
    Some(ClueStory { view, to, clue, conventions, kind, misleads: effect.misleads, notes }.reasons())
}
