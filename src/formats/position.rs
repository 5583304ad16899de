//! Position files: TOML with stacks, discards and hands.

use std::ops::Range;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use toml::Value;

use super::{FormatError, at, toml_file};
use crate::game::{
    Card, CardSet, ClueType, HeldCard, InvalidInput, MAX_HAND, MAX_PLAYERS, Position, RANKS, Rules, State, Variant,
    parse_seat, seat_name,
};
use crate::text::{excerpt, fold};

const MOST_BYTES: usize = 64 << 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PositionFile {
    #[serde(deserialize_with = "text")]
    stacks: Option<String>,
    #[serde(deserialize_with = "text")]
    discards: Option<String>,
    hands: Option<Value>,
    #[serde(deserialize_with = "text")]
    variant: Option<String>,
    clue_tokens: Option<Value>,
    #[serde(deserialize_with = "text")]
    last_clue: Option<String>,
    #[serde(deserialize_with = "number")]
    strikes: Option<u8>,
    #[serde(deserialize_with = "text")]
    to_move: Option<String>,
    #[serde(deserialize_with = "number")]
    turns_left: Option<u8>,
}

/// Whether some line starts with a key of a position, or nearly, so that an error in it should be told as such.
pub fn is_meant(text: &str) -> bool {
    let keys = toml_file::keys::<PositionFile>();
    let is_key = |word: &str| keys.iter().any(|key| strsim::damerau_levenshtein(&fold(word), &fold(key)) <= 1);
    let text = text.trim();
    let lines = text[..text.floor_char_boundary(MOST_BYTES)].lines();
    lines
        .filter_map(|line| line.trim().split(['=', ':', ' ']).next())
        .any(|word| (4..40).contains(&word.len()) && is_key(word))
}

/// Reads and checks a position.
pub fn read(text: &str) -> Result<State, FormatError> {
    if text.trim().len() > MOST_BYTES {
        return Err(FormatError(format!("the position is over {MOST_BYTES} bytes, which is more than any needs")));
    }
    let file: PositionFile = toml_file::read(toml_file::parse(text)?)?;
    let variant = match file.variant {
        Some(name) => at("`variant`", name.parse())?,
        None => Variant::Standard,
    };
    let hands = read_hands(file.hands.as_ref(), variant)?;
    let mut rules = Rules::new(variant, hands.len() as u8);
    rules.hand_size = hands.iter().map(Vec::len).max().unwrap_or(0).clamp(1, MAX_HAND) as u8;

    let mut stacks = vec![0; variant.suits()];
    for word in words(&file.stacks.unwrap_or_default()) {
        let (suit, top) = match word.strip_suffix('0').map(|suit| variant.parse_suit(suit)) {
            Some(Ok(suit)) => (suit, 0),
            _ => at("`stacks`", read_face(word, variant)).map(|card| (card.suit(), card.rank() as u8))?,
        };
        if std::mem::replace(&mut stacks[suit], top) != 0 {
            let name = variant.suit_name(suit);
            return Err(FormatError(format!("`stacks`: {name} is given twice; give only each stack's top card")));
        }
    }
    let discards = words(file.discards.as_deref().unwrap_or_default());
    let halves =
        file.clue_tokens.as_ref().map(|tokens| at("`clue_tokens` is wrong", read_halves(tokens))).transpose()?;
    let position = Position {
        rules,
        stacks,
        discards: discards.iter().map(|word| at("`discards`", read_face(word, variant))).collect::<Result<_, _>>()?,
        hands,
        clue_tokens: halves.map_or(rules.max_clue_tokens, |halves| (halves / 2) as u8),
        has_half_token: halves.is_some_and(|halves| halves % 2 == 1),
        barred_kind: file.last_clue.map(|kind| at("`last_clue`", read_kind(&kind))).transpose()?,
        strikes: file.strikes.unwrap_or(0),
        to_move: file.to_move.map_or(Ok(0), |seat| at("`to_move`", parse_seat(&seat)))? as u8,
        turns_left: file.turns_left,
    };
    Ok(position.to_state()?)
}

/// A file that [`read`] reads back, if the rules are the usual ones of the variant.
pub fn write(position: &Position) -> String {
    let variant = position.rules.variant;
    let stacks = position.stacks.iter().enumerate().map(|(suit, top)| format!("{}{top}", variant.suit_letter(suit)));
    let discards = position.discards.iter().map(|&card| variant.card_code(card));
    let hand = |hand: &Vec<HeldCard>| {
        Vec::from_iter(hand.iter().map(|&held| card_text(held, variant, &|_, text| text))).join(" ")
    };
    let file = PositionFile {
        variant: Some(variant.to_string()),
        stacks: Some(Vec::from_iter(stacks).join(" ")),
        discards: Some(Vec::from_iter(discards).join(" ")),
        hands: Some(Vec::from_iter(position.hands.iter().map(hand)).into()),
        clue_tokens: Some(match position.has_half_token {
            true => (f64::from(position.clue_tokens) + 0.5).into(),
            false => position.clue_tokens.into(),
        }),
        last_clue: position.barred_kind.map(|kind| kind.to_string()),
        strikes: Some(position.strikes),
        to_move: Some(seat_name(position.to_move.into()).to_string()),
        turns_left: position.turns_left,
    };
    toml::to_string(&file).expect("a position holds only values that TOML has")
}

/// A held card as a file writes it. `paint` may colour the text that stands for a suit.
pub fn card_text(held: HeldCard, variant: Variant, paint: &dyn Fn(usize, String) -> String) -> String {
    let face = held.card.map_or("?".to_owned(), |card| paint(card.suit(), variant.card_code(card)));
    let mark = match (held.touched, looks_touched(held.possible, variant)) {
        (false, true) => "~",
        (true, false) => "!",
        (_, _) if held.possible == variant.cards() => return face,
        _ => "",
    };
    let or_any = |left: Vec<String>, all| if left.len() == all { "*".to_owned() } else { left.concat() };
    let product = |cards: CardSet| {
        let suits = cards.suits().map(|suit| paint(suit, variant.suit_letter(suit).to_string())).collect();
        let ranks = cards.ranks().map(|rank| rank.to_string()).collect();
        format!("={}:{}", or_any(suits, variant.suits()), or_any(ranks, RANKS))
    };
    format!("{face}{}{mark}", String::from_iter(held.possible.products().map(product)))
}

/// Whether one clue touches all that the card may be.
fn looks_touched(possible: CardSet, variant: Variant) -> bool {
    variant
        .clues()
        .map(|clue| variant.touched_by(clue))
        .any(|cards| cards != variant.cards() && possible.is_subset(cards))
}

fn text<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    as_text(&Value::deserialize(value)?).map(Some).map_err(D::Error::custom)
}

fn number<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u8>, D::Error> {
    let wrong = |text: &str| D::Error::custom(format!("{} is not a small whole number", excerpt(text)));
    text(value)?.map(|text| text.trim().parse().map_err(|_| wrong(&text))).transpose()
}

fn read_halves(tokens: &Value) -> Result<u16, String> {
    let text = tokens.as_float().map_or_else(|| as_text(tokens), |number| Ok(number.to_string()))?;
    let (whole, half) = text.trim().strip_suffix(".5").map_or((text.trim(), 0), |whole| (whole, 1));
    let whole =
        whole.parse::<u8>().map_err(|_| format!("{} is not a small whole number, or a half", excerpt(&text)))?;
    Ok(2 * u16::from(whole) + half)
}

fn read_kind(text: &str) -> Result<ClueType, String> {
    match fold(text).as_str() {
        "colour" | "color" => Ok(ClueType::Colour),
        "rank" | "number" => Ok(ClueType::Rank),
        _ => Err(format!("{} is no kind of clue; write \"colour\" or \"rank\"", excerpt(text))),
    }
}

/// A list of words reads like one string of them.
fn as_text(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Array(items) => Ok(items.iter().map(as_text).collect::<Result<Vec<_>, _>>()?.join(" ")),
        other => Err(format!("expected text in quotes or a whole number, but found a {}", other.type_str())),
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// Splits at spaces and commas, but keeps `red 5`, `dark pink 5` and `G5 = RGB : 5` together.
/// Each word is a part of `text` as it was typed, so that an error can quote it.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut end): (Vec<Range<usize>>, _) = (Vec::new(), 0);
    for piece in text.split(is_separator).filter(|piece| !piece.is_empty()) {
        let start = text.len() - text[end..].trim_start_matches(is_separator).len();
        end = start + piece.len();
        match words.last_mut() {
            Some(word) if word.len() < 80 && continues(&text[word.clone()], piece) => word.end = end,
            _ => words.push(start..end),
        }
    }
    words.into_iter().map(|word| &text[word]).collect()
}

/// Whether `piece` is more of the card that `word` begins.
fn continues(word: &str, piece: &str) -> bool {
    let is_name = word.len() > 1 && word.chars().all(char::is_alphabetic);
    let starts_card =
        piece.split(':').next().is_some_and(|head| head.contains(|c: char| c.is_ascii_digit() || c == '?'));
    let (in_colours, is_rank) = (word.rfind('=') > word.rfind(':'), piece.starts_with(|c: char| c.is_ascii_digit()));
    piece.starts_with(['=', ':', '~', '!'])
        || (is_name && piece.starts_with(char::is_alphabetic))
        || (in_colours && !starts_card)
        || (word.ends_with(':') && (is_rank || piece.starts_with('*')))
        || (word.ends_with(char::is_alphabetic) && is_rank)
}

/// Also reads `red, 5`. An error quotes the word as it is.
fn read_face(word: &str, variant: Variant) -> Result<Card, InvalidInput> {
    variant.parse_card(word).or_else(|error| variant.parse_card(&word.replace([',', ';'], " ")).map_err(|_| error))
}

fn read_hands(hands: Option<&Value>, variant: Variant) -> Result<Vec<Vec<HeldCard>>, FormatError> {
    let hands = hands.and_then(Value::as_array).filter(|hands| (2..=MAX_PLAYERS).contains(&hands.len()));
    let hands = hands.ok_or_else(|| {
        FormatError(r#"`hands` must list 2 to 6 hands, such as hands = ["? ? ? ? ?", "B1 Y1=*:1 Y4 W1 W4"]"#.to_owned())
    })?;
    let read_hand = |(seat, hand)| {
        let place = format!("`hands`, seat {}", seat_name(seat));
        let read_slot = |(word, slot): (&str, usize)| at(format!("{place}, slot {slot}"), read_card(word, variant));
        words(&at(&place, as_text(hand))?).into_iter().zip(1..).map(read_slot).collect()
    };
    hands.iter().enumerate().map(read_hand).collect()
}

fn read_card(word: &str, variant: Variant) -> Result<HeldCard, FormatError> {
    let marked = word.trim_end_matches(|c| matches!(c, '~' | '!') || is_separator(c));
    let (face, clues) = marked.split_once('=').map_or((marked, None), |(face, clues)| (face, Some(clues)));
    let face = face.trim_end_matches(is_separator);
    let card = if face == "?" { None } else { Some(read_face(face, variant)?) };
    let Some(clues) = clues else {
        return Ok(HeldCard { card, possible: variant.cards(), touched: false });
    };
    let mut possible = CardSet::EMPTY;
    for product in clues.split('=') {
        let Some((colours, ranks)) = product.split_once(':') else {
            return Err(FormatError(format!("{} needs colours and ranks, as in G5=RGB:5 or ?=R:*", excerpt(word))));
        };
        possible |=
            read_colours(colours.trim_matches(is_separator), variant)? & read_ranks(ranks.trim_matches(is_separator))?;
    }
    if possible.is_empty() {
        return Err(FormatError(format!("{} leaves no colour or no rank; write * for any", excerpt(word))));
    }
    Ok(HeldCard { card, possible, touched: word.ends_with('!') || marked == word && looks_touched(possible, variant) })
}

fn read_colours(text: &str, variant: Variant) -> Result<CardSet, FormatError> {
    if text == "*" {
        return Ok(variant.cards());
    }
    let mut colours = CardSet::EMPTY;
    for part in text.split(|c| matches!(c, '/' | '+' | '|') || is_separator(c)).filter(|part| !part.is_empty()) {
        let letters = part.chars().map(|letter| variant.parse_suit(&letter.to_string()));
        let suits = letters.collect::<Result<Vec<_>, _>>().or_else(|_| variant.parse_suit(part).map(|suit| vec![suit]));
        colours = suits?.into_iter().fold(colours, |set, suit| set | CardSet::of_suit(suit));
    }
    Ok(colours)
}

fn read_ranks(text: &str) -> Result<CardSet, FormatError> {
    let ranks = if text == "*" { "12345" } else { text };
    ranks.chars().try_fold(CardSet::EMPTY, |set, digit| match digit.to_digit(10).map(|rank| rank as usize) {
        Some(rank @ 1..=RANKS) => Ok(set | CardSet::of_rank(rank)),
        _ => Err(FormatError(format!("{} is not a list of ranks; use digits from 1 to 5, or *", excerpt(text)))),
    })
}
