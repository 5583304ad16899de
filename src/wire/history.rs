//! Rebuilds a game, as far as it was seen, from the events that were sent of it.

use super::{
    decode,
    pb::{self, event::Kind},
    rules,
};
use crate::{
    game::{Card, Game, MAX_HAND, Move, Rules, SlotSet, State, Variant},
    request::{ErrorCode, Refusal, Result},
};

/// The game that an observation's seat has seen.
pub fn from_observation(observation: &pb::Observation) -> Result<Game> {
    let rules = rules::decode(decode::required("observation.rules", observation.rules.as_ref())?, 0)?;
    from_events(rules, vec![None; rules.variant.deck().len()], &observation.events)
}

/// The game with its whole deck.
pub fn from_replay(replay: pb::GetReplayResponse) -> Result<Game> {
    let rules = rules::decode(&decode::required("game.rules", replay.game.and_then(|game| game.rules))?, 0)?;
    let cards = decode::required("deck", replay.deck)?.cards;
    let deck =
        cards.iter().map(|card| decode::card(card, rules.variant).map(Some).map_err(ErrorCode::InvalidDeck.wrap()));
    from_events(rules, deck.collect::<Result<_>>()?, &replay.events)
}

/// `events` start with the deal. A card whose face neither they nor `deck` show stays unseen.
fn from_events(rules: Rules, mut deck: Vec<Option<Card>>, events: &[pb::Event]) -> Result<Game> {
    let at =
        |index: usize| move |cause| Refusal::new(ErrorCode::InvalidSituation, format!("`events[{index}]`: {cause}"));
    if !matches!(events.first(), Some(pb::Event { kind: Some(Kind::Dealt(_)), .. })) {
        let message = "`events` must start with the deal; send a whole observation, not a brief one";
        return Err(Refusal::new(ErrorCode::InvalidSituation, message));
    }
    for (index, event) in events.iter().enumerate() {
        cards(event).try_for_each(|card| note(&mut deck, card, rules.variant)).map_err(at(index))?;
    }
    let mut game = Game::new(State::from_deck(rules, &deck).map_err(ErrorCode::InvalidSituation.wrap())?);
    for (index, event) in events.iter().enumerate().skip(1) {
        match &event.kind {
            Some(Kind::Moved(moved)) => redo(&mut game, moved).map_err(at(index))?,
            Some(Kind::Ended(_)) => game.terminate(),
            Some(Kind::Dealt(_)) => return Err(at(index)("the cards are dealt a second time".to_owned())),
            None => {}
        }
    }
    game.state().check_unseen_cards().map_err(ErrorCode::InvalidSituation.wrap())?;
    Ok(game)
}

fn cards(event: &pb::Event) -> impl Iterator<Item = &pb::Card> {
    let (hands, moved) = match &event.kind {
        Some(Kind::Dealt(dealt)) => (&dealt.hands[..], [None, None]),
        Some(Kind::Moved(moved)) => (&[][..], [moved.card.as_ref(), moved.drawn.as_ref()]),
        Some(Kind::Ended(_)) | None => (&[][..], [None, None]),
    };
    hands.iter().flat_map(|hand| &hand.cards).chain(moved.into_iter().flatten())
}

fn note(deck: &mut [Option<Card>], card: &pb::Card, variant: Variant) -> std::result::Result<(), String> {
    let Some(identity) = &card.identity else { return Ok(()) };
    let (id, face, size) = (card.id(), decode::card(identity, variant)?, deck.len());
    let entry = deck.get_mut(id as usize).ok_or_else(|| format!("there is no card {id} in a deck of {size}"))?;
    match entry.replace(face) {
        Some(earlier) if earlier != face => {
            Err(format!("card {id} is the {}, but was the {}", variant.card_name(face), variant.card_name(earlier)))
        }
        _ => Ok(()),
    }
}

fn redo(game: &mut Game, moved: &pb::Moved) -> std::result::Result<(), String> {
    let action = decode::action(moved.r#move).map_err(|error| error.message)?;
    let event = if let Move::Clue { to, clue } = action {
        let mut touched = SlotSet::EMPTY;
        for &slot in &moved.touched_slots {
            if !(1..=MAX_HAND as u32).contains(&slot) {
                return Err(format!("there is no slot {slot}"));
            }
            touched |= SlotSet::of(slot as usize - 1);
        }
        game.apply_clue(to, clue, touched)
    } else {
        game.apply(action)
    };
    let event = event.map_err(|cause| format!("`{}` is illegal: {cause}", action.text(game.rules().variant)))?;
    match moved.seat {
        Some(seat) if seat as usize != event.seat => Err(format!("seat {seat} moves on seat {}'s turn", event.seat)),
        _ => Ok(()),
    }
}
