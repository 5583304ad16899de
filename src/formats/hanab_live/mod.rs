//! hanab.live's JSON games.

mod actions;
mod export;
mod feed;
mod link;
mod notes;
mod options;

pub use export::{write, write_for_site, write_move};
pub use feed::{ActionFeed, table_options};
pub use link::{is_link, read_links};
pub use notes::{add_trace, noted_card};

use actions::Numbering;
use serde_json::Value;

use super::json::JsonNode;
use super::{FormatError, Record, at};
use crate::game::{Card, Game, State, Variant};

/// The key under which our exports keep the variant and rules that the site's options cannot express.
const OWN_KEY: &str = "hanabiArena";
/// Advice repeats a name in every reason.
const MOST_NAME_CHARS: usize = 256;

pub(super) fn read_game(value: &Value) -> Result<Record, FormatError> {
    let root = JsonNode::root(value);
    let names = root.require(&["players", "playerNames"])?.items()?.map(|name| read_name(&name));
    let names: Vec<String> = names.collect::<Result<_, _>>()?;
    let rules = options::read_rules(&root, names.len())?;
    let deck = root.require(&["deck"])?.items()?.map(|card| read_card(&card, rules.variant));
    let mut game = Game::new(State::from_deck(rules, &deck.collect::<Result<Vec<_>, _>>()?)?);
    let numbering = Numbering::of(&root);
    for action in root.require(&["actions"])?.items()? {
        actions::replay(&action, numbering, &mut game)?;
    }
    if options::is_on(&root, "speedrun")? && game.table().reachable_score() < rules.variant.max_score() {
        game.terminate();
    }
    at("the clues contradict the card counts", game.state().check_unseen_cards())?;
    game.finish_if_nothing_playable();
    Ok(Record { trace: notes::read_trace(&root)?, ..Record::new(names, game) })
}

fn read_name(name: &JsonNode) -> Result<String, FormatError> {
    let text = name.text()?;
    match text.chars().count() {
        ..=MOST_NAME_CHARS => Ok(text),
        count => Err(name.error(format!("the name has {count} characters; use up to {MOST_NAME_CHARS}"))),
    }
}

fn read_card(card: &JsonNode, variant: Variant) -> Result<Option<Card>, FormatError> {
    if card.is_null() {
        return Ok(None);
    }
    let rank = card.require(&["rank"])?.integer()?;
    // The site's schema lets a card leave out suit 0.
    let suit = if card.keys().count() == 1 { 0 } else { card.require(&["suitIndex", "suit"])?.integer()? };
    // The site's own mark for a card that a player cannot see.
    if (suit, rank) == (-1, -1) {
        return Ok(None);
    }
    let known = usize::try_from(suit).ok().zip(usize::try_from(rank).ok()).and_then(|(s, r)| variant.card(s, r));
    known.map(Some).ok_or_else(|| {
        let last = variant.suits() - 1;
        card.error(format!(
            "suit {suit}, rank {rank} is no card of {variant}, which has suits 0 to {last} and ranks 1 to 5"
        ))
    })
}
