//! Games as the site's classic JSON.

use serde_json::{Map, Value, json};

use super::OWN_KEY;
use crate::formats::FormatError;
use crate::game::{Clue, End, Event, Game, Move, Outcome, Rules, State, Table, Variant, seat_name};

/// Writes every move, and a key of ours that restores the variant and rules. Unseen cards are `null`.
///
/// # Errors
/// If the game starts from a position, which the format cannot hold.
pub fn write(game: &Game, names: &[String]) -> Result<Value, FormatError> {
    if !game.starts_at_deal() {
        return Err(FormatError("the game starts from a position, which hanab.live's format cannot hold".to_owned()));
    }
    let deck = game.deck();
    let partial = deck.contains(&None);
    let mut actions: Vec<Value> = game.steps().map(|(before, event)| write_action(&before, event, partial)).collect();
    if game.end() == Some(End::Terminated) {
        // The site loads an early end without a seat only as a vote.
        actions.push(match game.terminator() {
            Some(seat) => json!({ "type": 4, "target": seat, "value": 4 }),
            None => json!({ "type": 5, "target": -1, "value": 10 }),
        });
    }
    let cards = deck.iter().map(|card| card.map(|card| json!({ "suitIndex": card.suit(), "rank": card.rank() })));
    Ok(json!({
        "players": names,
        "deck": cards.collect::<Vec<_>>(),
        "actions": actions,
        "options": write_options(game.rules()),
        OWN_KEY: { "rules": game.rules() },
    }))
}

/// Writes a game that the site can load: it stops where the site does, once nothing more can be played.
///
/// # Errors
/// If the game needs a rule that the site lacks, or has unseen cards or no action.
pub fn write_for_site(game: &Game, names: &[String]) -> Result<Value, FormatError> {
    let stop = game.steps().position(|(before, _)| before.nothing_playable_left());
    let trimmed = stop.map(|moves| game.at_turn(moves + 1)).transpose()?;
    let game = trimmed.as_ref().unwrap_or(game);
    let rules = game.rules();
    let site = Rules::new(Variant::NoVariant, rules.players);
    let discards_at_max = |(before, event): (State, &Event)| {
        matches!(event.action, Move::Discard(_)) && before.table().clue_tokens() == usize::from(site.max_clue_tokens)
    };
    let obstacles = [
        (rules.variant != Variant::Standard && rules.variant.site_name().is_none(), "its variant"),
        (rules.max_clue_tokens != site.max_clue_tokens, "its number of clue tokens"),
        (rules.lives != site.lives, "its number of lives"),
        (rules.hand_size.abs_diff(site.hand_size) > 1, "its hand size"),
        (game.steps().any(discards_at_max), "a discard at eight tokens"),
        (game.deck().contains(&None), "unseen cards"),
        (game.events().is_empty() && game.end().is_none(), "its lack of moves"),
    ];
    match obstacles.iter().find(|obstacle| obstacle.0) {
        Some((_, cause)) => Err(FormatError(format!("hanab.live cannot load this game because of {cause}"))),
        None => write(game, &told_apart(names)),
    }
}

/// The site shows names alone, so a name that several seats share gets each one's letter.
fn told_apart(names: &[String]) -> Vec<String> {
    let name = |(seat, name): (usize, &String)| match names.iter().filter(|other| *other == name).count() {
        1 => name.clone(),
        _ => format!("{name} ({})", seat_name(seat)),
    };
    names.iter().enumerate().map(name).collect()
}

/// A legal move of the seat to move, as a file and a live game both have it.
pub fn write_move(table: &Table, action: Move) -> Value {
    let card = |index| table.hand(table.to_move())[usize::from(index)];
    let (kind, target, value) = match action {
        Move::Play(index) => (0, card(index), 0),
        Move::PlayDeck => (0, table.drawn() as u8, 0),
        Move::Discard(index) => (1, card(index), 0),
        Move::Clue { to, clue: Clue::Colour(colour) } => (2, to, colour),
        Move::Clue { to, clue: Clue::Rank(rank) } => (3, to, rank),
    };
    json!({ "type": kind, "target": target, "value": value })
}

fn write_action(before: &State, event: &Event, list_touched: bool) -> Value {
    let mut action = write_move(before.table(), event.action);
    if list_touched && let Outcome::Clued { to, touched, .. } = event.outcome {
        action["touched"] = touched.iter().map(|index| before.table().hand(to)[index]).collect();
    }
    action
}

fn write_options(rules: &Rules) -> Map<String, Value> {
    let mut options = Map::new();
    let variant = if rules.variant == Variant::Standard { Variant::NoVariant } else { rules.variant };
    options.insert("variant".to_owned(), variant.site_name().unwrap_or(variant.id()).into());
    if rules.first_seat != 0 {
        options.insert("startingPlayer".to_owned(), rules.first_seat.into());
    }
    let usual_hand = Rules::new(variant, rules.players).hand_size;
    let switches = [
        ("oneExtraCard", rules.hand_size == usual_hand + 1),
        ("oneLessCard", rules.hand_size + 1 == usual_hand),
        ("emptyClues", rules.empty_clues),
        ("deckPlays", rules.deck_plays),
    ];
    options.extend(switches.iter().filter(|switch| switch.1).map(|switch| (switch.0.to_owned(), true.into())));
    options
}
