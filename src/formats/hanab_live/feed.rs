//! A running game, as the site sends it to one seat.

use serde_json::{Value, json};

use super::{options, read_game};
use crate::formats::FormatError;
use crate::formats::json::JsonNode;
use crate::game::{Game, MAX_CARDS, Variant};
use crate::text::excerpt;

/// No game has as many.
const MOST_MOVES: usize = 1000;

/// The site's `options` of a table as a file has them.
///
/// # Errors
/// If they need a rule that we lack. The message is for the table's players.
pub fn table_options(given: &Value) -> Result<Value, FormatError> {
    let given = JsonNode::root(given);
    // The site does not set `variantID` for a table that people open.
    let variant = given.require(&["variantName"])?.text()?.parse::<Variant>();
    let variant = variant.map_err(|cause| FormatError(cause.0.split(';').next().unwrap_or_default().to_owned()))?;
    let mut kept = json!({ "variant": variant });
    for key in given.keys().filter(|&key| given.value[key] == true && key != "timed") {
        // Any switch that is new to us may change the rules.
        if !options::READ.contains(&key) {
            return Err(FormatError(format!("the option {} is not supported", excerpt(key))));
        }
        kept[key] = true.into();
    }
    kept["startingPlayer"] = given.value["startingPlayer"].clone();
    Ok(kept)
}

/// Gathers the actions into a file's form, for the one reader.
#[derive(Clone)]
pub struct ActionFeed {
    names: Vec<String>,
    options: Value,
    deck: Vec<Value>,
    moves: Vec<Value>,
    ending: Option<Value>,
}

impl ActionFeed {
    /// # Errors
    /// As [`table_options`], or if no game can be dealt to that table.
    pub fn new(names: &[String], options: &Value) -> Result<ActionFeed, FormatError> {
        let (deck, moves, ending) = Default::default();
        let feed = ActionFeed { names: names.to_vec(), options: table_options(options)?, deck, moves, ending };
        feed.game(None).map(|_| feed)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn moves(&self) -> usize {
        self.moves.len()
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// Starts again from the deal.
    pub fn take_all(&mut self, actions: &[Value]) -> Result<(), FormatError> {
        (self.deck, self.moves, self.ending) = Default::default();
        actions.iter().try_for_each(|action| self.take(action).map(drop))
    }

    /// Says whether the action closes a turn.
    ///
    /// # Errors
    /// If it is malformed, or shows that an earlier one was missed.
    pub fn take(&mut self, value: &Value) -> Result<bool, FormatError> {
        let (action, missed) = (JsonNode::root(value), || FormatError("an action was missed".to_owned()));
        let face = json!({ "suitIndex": value["suitIndex"], "rank": value["rank"] });
        let order = || action.require(&["order"])?.byte().map(usize::from);
        match value["type"].as_str().unwrap_or_default() {
            _ if self.moves() > MOST_MOVES || self.deck.len() > MAX_CARDS => return Err(missed()),
            "draw" if order()? == self.deck.len() => self.deck.push(face),
            "draw" => return Err(missed()),
            kind @ ("play" | "discard") => {
                *self.deck.get_mut(order()?).ok_or_else(missed)? = face;
                let kind = if value["failed"] == true { "play" } else { kind };
                self.moves.push(json!({ "type": kind, "order": value["order"] }));
            }
            "clue" => self.moves.push(
                json!({ "type": "clue", "clue": value["clue"], "target": value["target"], "touched": value["list"] }),
            ),
            "gameOver" => self.ending = Some(value.clone()),
            "turn" => {
                // Stopping a game counts as a turn there.
                let is_stopped = self.ending.as_ref().is_some_and(|end| end["endCondition"].as_u64() > Some(2));
                let unseen = usize::from(action.require(&["num"])?.byte()?).checked_sub(self.moves());
                return unseen.filter(|&turns| turns <= is_stopped.into()).map(|_| true).ok_or_else(missed);
            }
            _ => {}
        }
        Ok(false)
    }

    /// The game so far, with the whole `deck` once the site has shown it.
    pub fn game(&self, deck: Option<&[Value]>) -> Result<Game, FormatError> {
        let (deck, actions) = (deck.unwrap_or(&self.deck), Vec::from_iter(self.moves.iter().chain(&self.ending)));
        let file = json!({ "players": self.names, "options": self.options, "deck": deck, "actions": actions });
        Ok(read_game(&file)?.game)
    }
}
