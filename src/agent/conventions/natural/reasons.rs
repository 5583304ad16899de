//! What the conventions say about a move, in sentences.

use super::{CardStatus, ClueEffect, ClueMeaning, FinesseDuty, PrivateBeliefs};
use crate::agent::Reason;
use crate::agent::explain::{in_sight, one_of, one_of_formula};
use crate::game::{Move, seat_name};

pub fn explain(beliefs: &PrivateBeliefs, action: Move) -> Vec<Reason> {
    match action {
        Move::Play(index) => about_own_card(beliefs, index.into()).into_iter().collect(),
        Move::Discard(index) => {
            about_own_card(beliefs, index.into()).into_iter().chain(about_chop(beliefs, index.into())).collect()
        }
        Move::Clue { to, clue } => about_clue(beliefs, &beliefs.effect(to.into(), clue)),
        Move::PlayDeck => Vec::new(),
    }
}

fn about_own_card(beliefs: &PrivateBeliefs, index: usize) -> Option<Reason> {
    let (view, slot) = (beliefs.view, index + 1);
    let (cards, basis) = match (beliefs.duty(), beliefs.common.claims[usize::from(view.own_hand()[index])]) {
        (Some(FinesseDuty::Play { index: asked, needed, to }), _) if asked == index => {
            (needed, format!("The card just clued to {} is one away from playable, which is a finesse", seat_name(to)))
        }
        _ if beliefs.believed[index] == beliefs.known[index] => return None,
        (_, Some(claim)) if beliefs.announced[index] != beliefs.known[index] => {
            let (giver, name) = (seat_name(claim.giver.into()), claim.meaning.name());
            (beliefs.believed[index], format!("{giver}'s clue on turn {} was a {name}", claim.turn))
        }
        _ => (beliefs.believed[index], "Clued cards are presumed useful and not to copy each other".to_owned()),
    };
    let verdict = match () {
        () if cards.is_subset(view.playable()) => ", which is playable",
        () if cards.is_subset(view.trash()) => ", which is no longer needed",
        () if cards.is_subset(view.critical()) => ", which is critical",
        () if cards.is_subset(beliefs.ahead) => ", which may have to wait for other announced cards",
        () => "",
    };
    let text = format!("{basis}, so slot {slot} should be {}{verdict}.", one_of(view.variant(), cards));
    Some(Reason::believed(text, one_of_formula(view.variant(), view.seat(), index, cards)))
}

fn about_chop(beliefs: &PrivateBeliefs, index: usize) -> Option<Reason> {
    let (notes, slot) = (beliefs.own_notes(), index + 1);
    let text = match notes.chop() {
        _ if !beliefs.common.is_binding() => return None,
        Some(chop) if chop == index && notes.unwarned.contains(index) => {
            format!(
                "Slot {slot} is the chop, the oldest unclued card, and a partner with a token gave no warning of it."
            )
        }
        Some(chop) if chop == index => {
            format!("Slot {slot} is the chop, the oldest unclued card, which partners watch.")
        }
        Some(chop) => format!("Partners expect a discard of the chop, slot {}, and watch only that card.", chop + 1),
        None => "Every card is clued, so there is no chop to discard.".to_owned(),
    };
    Some(Reason::believed(text, None))
}

fn about_clue(beliefs: &PrivateBeliefs, effect: &ClueEffect) -> Vec<Reason> {
    let (view, to) = (beliefs.view, effect.to);
    let (variant, receiver, before) = (view.variant(), seat_name(to), &beliefs.common.notes[to]);
    let mut reasons: Vec<Reason> =
        effect.received.touched.iter().filter_map(|index| in_sight(view, to, index)).collect();
    let mut say = |text: String, formula| reasons.push(Reason::believed(text, formula));
    if let Some(announcement) = effect.announcement {
        let (slot, face) = (announcement.index + 1, variant.card_name(beliefs.hands[to].faces[announcement.index]));
        let (name, taken_for) = (announcement.meaning.name(), one_of(variant, announcement.cards));
        let text = match (effect.finesse, announcement.meaning) {
            (Some((seat, index)), _) => format!(
                "It is a finesse: {} sees that the {face} is one away, and should play slot {} to supply the missing card.",
                seat_name(seat),
                index + 1
            ),
            _ if effect.misleads => format!(
                "It would mislead: as a {name} it says that {receiver}'s slot {slot} is {taken_for}, but that card is the {face}."
            ),
            (_, ClueMeaning::SaveClue) => {
                format!("It is a save clue: {receiver} should keep slot {slot}, the chop, as {taken_for}.")
            }
            _ => format!("It is a play clue: {receiver} should take slot {slot} for {taken_for}, and play it."),
        };
        say(
            text,
            one_of_formula(variant, to, announcement.index, announcement.cards).filter(|_| effect.finesse.is_none()),
        );
    }
    let mut informs = effect.announcement.is_some();
    for index in (0..before.held()).filter(|&index| effect.announcement.is_none_or(|said| said.index != index)) {
        let (was, now) = (beliefs.status(to, before, index), beliefs.status(to, &effect.after, index));
        let lesson = match now {
            _ if now == was => continue,
            CardStatus::Plays | CardStatus::PlaysExact => "should then see that it can play",
            CardStatus::Trash => "should then see that it can discard",
            CardStatus::Exact | CardStatus::Queued => "should then know what to do with",
            CardStatus::WillMisplay => "would then misplay",
            CardStatus::Mistaken => "would then be mistaken about",
            _ if was == CardStatus::WillMisplay => "should then no longer misplay",
            _ if was == CardStatus::Unclued => "should then keep",
            _ => "should then know more about",
        };
        say(format!("{receiver} {lesson} slot {}.", index + 1), None);
        informs = true;
    }
    if !informs {
        say(format!("It changes little for {receiver}, and passes the turn without drawing a card."), None);
    }
    reasons
}
