//! What bots said of their moves: as the site's notes on cards, and exactly under our own key.

use serde_json::{Value, json};

use super::OWN_KEY;
use crate::formats::json::JsonNode;
use crate::formats::{BotTrace, FormatError};
use crate::game::{CardId, Game, Move, State};

/// The note on a legal move goes on the card that it gives up, or on the newest that its clue touches.
pub fn noted_card(before: &State, action: Move) -> CardId {
    let view = before.view(before.table().to_move());
    match action {
        Move::Play(index) | Move::Discard(index) => view.own_hand()[usize::from(index)],
        Move::PlayDeck => view.drawn() as CardId,
        Move::Clue { to, clue } => {
            let newest = view.touches(to.into(), clue).newest().unwrap_or(0);
            view.hand(to.into()).get(newest).copied().unwrap_or_default()
        }
    }
}

/// Adds `trace` to a `file` that was written of `game`.
pub fn add_trace(file: &mut Value, game: &Game, trace: &BotTrace) {
    if !trace.agent_seeds.is_empty() {
        let seeds = trace.agent_seeds.iter().map(|(seat, seed)| (seat.to_string(), seed.to_string()));
        file[OWN_KEY]["agentSeeds"] = Value::from_iter(seeds);
    }
    let written = file["actions"].as_array().map_or(0, Vec::len);
    let mut by_card = vec![vec![String::new(); game.deck().len()]; game.table().players()];
    for (turn, (before, event)) in (1..=written).zip(game.steps()) {
        let Some(note) = trace.notes.get(&turn) else { continue };
        let text = &mut by_card[event.seat][usize::from(noted_card(&before, event.action))];
        *text += &format!("{}#{turn}: {note}", if text.is_empty() { "" } else { " | " });
        file[OWN_KEY]["notes"][turn.to_string()] = json!(note);
    }
    if by_card.iter().flatten().any(|text| !text.is_empty()) {
        file["notes"] = json!(by_card);
    }
}

pub(super) fn read_trace(root: &JsonNode) -> Result<BotTrace, FormatError> {
    let numbered = |key| -> Result<Vec<(usize, JsonNode)>, FormatError> {
        let Some(table) = root.get(&[OWN_KEY]).and_then(|own| own.get(&[key])) else { return Ok(Vec::new()) };
        let entry = |name: &str| {
            let number = name.parse().map_err(|_| table.error("each key must be a whole number"))?;
            Ok((number, table.require(&[name])?))
        };
        table.keys().map(entry).collect()
    };
    let mut trace = BotTrace::default();
    for (turn, note) in numbered("notes")? {
        trace.notes.insert(turn, note.text()?);
    }
    for (seat, seed) in numbered("agentSeeds")? {
        trace.agent_seeds.insert(seat, seed.seed()?);
    }
    Ok(trace)
}
