//! Share links, which hold a whole game: `PLAYERS DECK,ACTIONS,VARIANT` and, in newer ones, `,SEED`.
//!
//! The deck and the actions each start with two digits, the least and greatest rank or action type.
//! Then a base-62 digit is `suit * ranks + rank - least`; and a pair of them is
//! `(value + 1) * types + type - least` and the target. Hyphens only let the text wrap.

use serde_json::{Value, json};

use super::read_game;
use crate::formats::{FormatError, Record, Records, at, numbered};
use crate::game::seat_name;
use crate::text::excerpt;

/// Ends the path of both `/replay-json/` and `/shared-replay-json/`.
const ROUTE: &str = "replay-json/";
const DIGITS: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The deck and the actions of the longest game take under 400.
const MOST_DIGITS: usize = 1000;

/// Whether `line` is a link, or the part of a share link that holds the game.
pub fn is_link(line: &str) -> bool {
    let line = line.trim();
    let bare = line.bytes().take_while(u8::is_ascii_digit).count() >= 3 && line.contains(',');
    !line.starts_with('#') && (bare || line.contains(ROUTE) || line.starts_with("https://"))
}

/// Reads every share link in `text`.
pub fn read_links(text: &str) -> Result<Records<'static>, FormatError> {
    let text = text.replace("-\n", "-").replace("%2C", ",").replace("%2c", ",");
    let text = text.replace(", ", " ").replace(",https://", " https://");
    let links = Vec::from_iter(text.lines().filter(|line| is_link(line)).flat_map(links_in).map(Box::<str>::from));
    numbered(links.into_iter().map(|link| at("the share link", read_link(&link))))
}

fn read_link(link: &str) -> Result<Record, FormatError> {
    let record = read_payload(&payload(link)?)?;
    let digits = link.rsplit_once('#').and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
    // A turn that the game lacks is no reason to refuse the game.
    let turn =
        digits.and_then(|digits| digits.parse().ok()).filter(|turn| (1..=record.game.events().len()).contains(turn));
    Ok(Record { turn, ..record })
}

fn links_in(line: &str) -> Vec<&str> {
    let words = line.split(|c: char| c.is_whitespace() || "\"'[]()<>;".contains(c));
    let mut links = Vec::from_iter(words.filter(|word| word.contains(ROUTE) || is_link(word) && word.contains(',')));
    // Markdown may give a link as its own label.
    links.dedup();
    if links.is_empty() { vec![line.trim()] } else { links }
}

fn payload(line: &str) -> Result<String, FormatError> {
    let rest = match line.rsplit_once(ROUTE) {
        Some((_, rest)) => rest,
        None if line.starts_with("https://") => {
            return Err(FormatError(format!(
                "{} holds no game, and nothing is downloaded; give a /shared-replay-json/ link, or save the game's \
                 JSON from the site's /export/ID page",
                excerpt(line)
            )));
        }
        None => line,
    };
    Ok(rest.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '-' || c == ',').filter(|&c| c != '-').collect())
}

fn read_payload(payload: &str) -> Result<Record, FormatError> {
    let parts: Vec<&str> = payload.splitn(5, ',').collect();
    let [deck, actions, variant, seed @ ..] = &parts[..] else { return Err(cut_short()) };
    if deck.len() + actions.len() > MOST_DIGITS {
        return Err(FormatError(format!(
            "it has over {MOST_DIGITS} digits, which is more than any game has; copy it again"
        )));
    }
    let (players, deck) = deck.split_at_checked(1).ok_or_else(cut_short)?;
    let players: usize = players.parse().map_err(|_| cut_short())?;
    let variant: u32 = variant.parse().map_err(|_| cut_short())?;
    let names: Vec<char> = (0..players).map(seat_name).collect();
    let deck = read_deck(deck)?;
    let read = |first_target| {
        let actions = read_actions(actions, first_target)?;
        read_game(&json!({ "players": names, "deck": deck, "actions": actions, "variant": variant }))
    };
    // Targets once counted from digit 0. Since some time after links gained a seed, 0 has meant none.
    if seed.is_empty() { read(0) } else { read(1).or_else(|error| read(0).map_err(|_| error)) }
}

fn cut_short() -> FormatError {
    FormatError(
        "it is cut short or damaged; copy all of it, through the variant's number after the second comma".into(),
    )
}

/// The least value, the number of values, and the base-62 digits after them.
fn section(text: &str) -> Result<(i64, i64, Vec<i64>), FormatError> {
    let [least @ b'0'..=b'9', most @ b'0'..=b'9', rest @ ..] = text.as_bytes() else { return Err(cut_short()) };
    let count = most.checked_sub(*least).ok_or_else(cut_short)? + 1;
    let digits = rest.iter().filter_map(|&digit| DIGITS.find(char::from(digit))).map(|digit| digit as i64);
    Ok(((least - b'0').into(), count.into(), digits.collect()))
}

fn read_deck(text: &str) -> Result<Vec<Value>, FormatError> {
    let (least, ranks, digits) = section(text)?;
    if digits.is_empty() {
        return Err(FormatError("it has no deck; export the game from the site with its cards".to_owned()));
    }
    Ok(digits.iter().map(|digit| json!({ "suitIndex": digit / ranks, "rank": digit % ranks + least })).collect())
}

fn read_actions(text: &str, first_target: i64) -> Result<Vec<Value>, FormatError> {
    let (least, types, digits) = section(text)?;
    let (pairs, []) = digits.as_chunks() else { return Err(cut_short()) };
    let action = |[digit, target]: &[i64; 2]| {
        let (kind, value) = (digit % types + least, digit / types - 1);
        json!({ "type": kind, "value": value, "target": target - first_target })
    };
    Ok(pairs.iter().map(action).collect())
}
