//! A turn as a line of JSON.

use serde_json::{Value, json};

use crate::{
    game::{CardId, Event, Game, Outcome, Variant},
    request::Result,
    wire::{decode, history, pb},
};

pub(super) fn turn_line(turn: &pb::BotTurn, finished_games: Vec<String>) -> Result<(Value, Variant)> {
    let observation = decode::required("observation", turn.observation.as_ref())?;
    let game: Game = history::from_observation(observation)?;
    let (view, variant) = (game.state().view(game.table().to_move()), game.rules().variant);
    let held = |&id: &CardId| {
        json!({
            "id": id,
            "card": view.card(id).map(|card| variant.card_code(card)),
            "possible": Vec::from_iter(view.possible(id).iter().map(|card| variant.card_code(card))),
            "touched": view.is_touched(id),
        })
    };
    let stacks = (0..variant.suits()).map(|suit| (variant.suit_letter(suit).to_string(), json!(view.stacks()[suit])));
    let line = json!({
        "legal_moves": Vec::from_iter(view.legal_moves().into_iter().map(|action| action.text(variant))),
        "game_id": turn.game_id,
        "seat": view.seat(),
        "turn": view.turn(),
        "clue_tokens": view.clue_tokens(),
        "strikes": view.strikes(),
        "deck_size": view.deck_left(),
        "turns_left": view.turns_left(),
        "stacks": Value::Object(stacks.collect()),
        "playable": Vec::from_iter(view.playable().iter().map(|card| variant.card_code(card))),
        "discards": Vec::from_iter(view.discards().map(|card| variant.card_code(card))),
        "hands": Vec::from_iter((0..view.players()).map(|seat| Vec::from_iter(view.hand(seat).iter().map(held)))),
        "moves": Vec::from_iter(game.events().iter().map(|event| past_move(event, variant))),
        "rules": game.rules(),
        "agent_seed": observation.agent_seed,
        "refusal": Some(&turn.refusal).filter(|refusal| !refusal.is_empty()),
        "finished_games": finished_games,
    });
    Ok((line, variant))
}

fn past_move(event: &Event, variant: Variant) -> Value {
    let mut line = json!({ "seat": event.seat, "move": event.action.text(variant) });
    if let Outcome::Clued { touched, .. } = event.outcome {
        line["touched_slots"] = touched.iter().map(|index| index + 1).collect();
    } else {
        line["card"] = json!(event.revealed().map(|(_, card)| variant.card_code(card)));
        line["misplayed"] = matches!(event.outcome, Outcome::Misplayed { .. }).into();
    }
    line
}
