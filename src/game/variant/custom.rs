//! A variant that a caller describes, such as `custom:red,blue,pink/11111;1=1+pink;5=none`.

use super::definition::{Blueprint, ClueRule, USUAL_COPIES, letters};
use crate::game::{Card, CardGroup, CardSet, InvalidInput, MAX_CARDS, MAX_SUITS, RANKS};
use crate::text::excerpt;

pub(super) const PREFIX: &str = "custom:";
const LONGEST_NAME: usize = 16;
/// Stands for no card, and so takes a clue away.
const NONE: &str = "none";

/// `text` is in lower case, with no spaces and no prefix.
pub(super) fn blueprint(text: &str) -> Result<Blueprint, InvalidInput> {
    let mut parts = text.split(';').filter(|part| !part.is_empty());
    let suits: Vec<_> = parts.next().unwrap_or_default().split(',').map(read_suit).collect::<Result<_, _>>()?;
    let cards: usize = suits.iter().flat_map(|suit| suit.1).map(usize::from).sum();
    if suits.len() > MAX_SUITS || cards > MAX_CARDS {
        let count = suits.len();
        return Err(InvalidInput(format!(
            "it has {count} suits and {cards} cards; the most are {MAX_SUITS} and {MAX_CARDS}"
        )));
    } else if let Some(twice) = (1..suits.len()).find(|&suit| suits[..suit].iter().any(|it| it.0 == suits[suit].0)) {
        return Err(InvalidInput(format!("the suit {} is listed twice", excerpt(suits[twice].0))));
    }
    let all = CardSet((1 << (suits.len() * RANKS)) - 1);
    let lettered = suits.iter().zip(letters(suits.iter().map(|suit| suit.0)));
    let mut it = Blueprint {
        id: String::new(),
        site_name: None,
        clue_rule: ClueRule::Usual,
        suits: lettered.map(|(&(name, copies), letter)| (name.to_owned(), letter, copies)).collect(),
        colours: (0..).zip(&suits).map(|(index, suit)| (suit.0.to_owned(), CardSet::of_suit(index))).collect(),
        ranks: std::array::from_fn(|index| Some(CardSet::of_rank(index + 1) & all)),
    };
    let mut described = Vec::new();
    parts.try_for_each(|part| set_clue(&mut it, part, &mut described))?;
    if it.colours.len() > MAX_SUITS {
        return Err(InvalidInput(format!(
            "it has {} colours, and the most is {MAX_SUITS}; drop one with NAME=none",
            it.colours.len()
        )));
    }
    Ok(Blueprint { id: id(&it), ..it })
}

fn checked_name(name: &str) -> Result<&str, InvalidInput> {
    if name == NONE {
        return Err(InvalidInput(format!("`{NONE}` takes a clue away, and so cannot name a suit or a colour")));
    } else if (2..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_lowercase()) {
        return Ok(name);
    }
    Err(InvalidInput(format!("{} is no name for a suit or a colour; use 2 to {LONGEST_NAME} letters", excerpt(name))))
}

fn read_suit(text: &str) -> Result<(&str, [u8; RANKS]), InvalidInput> {
    let Some((name, digits)) = text.split_once('/') else { return Ok((checked_name(text)?, USUAL_COPIES)) };
    match <[u8; RANKS]>::try_from(digits.as_bytes()) {
        Ok(digits) if digits.iter().all(|digit| (b'1'..=b'3').contains(digit)) => {
            Ok((checked_name(name)?, digits.map(|digit| digit - b'0')))
        }
        _ => Err(InvalidInput(format!("{} needs 1 to 3 copies of each of five ranks, as in red/32221", excerpt(text)))),
    }
}

/// `described` holds the clues that earlier parts gave cards to.
fn set_clue<'a>(it: &mut Blueprint, text: &'a str, described: &mut Vec<&'a str>) -> Result<(), InvalidInput> {
    let (clue, listed) = text
        .split_once('=')
        .ok_or_else(|| InvalidInput(format!("{} must say what a clue touches, as in red=red+blue5", excerpt(text))))?;
    let touched = listed.split('+').try_fold(CardSet::EMPTY, |cards, item| Ok(cards | read_cards(it, item)?))?;
    let touched = Some(touched).filter(|cards| !cards.is_empty());
    if described.contains(&clue) {
        return Err(InvalidInput(format!("the clue {} is described twice; join its cards with +", excerpt(clue))));
    }
    described.extend(touched.map(|_| clue));
    if let Ok(rank) = clue.parse::<usize>() {
        let place = it.ranks.get_mut(rank.wrapping_sub(1));
        *place.ok_or_else(|| InvalidInput(format!("there is no rank {rank}; a rank is from 1 to {RANKS}")))? = touched;
        return Ok(());
    }
    let name = checked_name(clue)?;
    match (it.colours.iter().position(|colour| colour.0 == name), touched) {
        (Some(colour), Some(touched)) => it.colours[colour].1 = touched,
        (Some(colour), None) => drop(it.colours.remove(colour)),
        (None, Some(touched)) => it.colours.push((name.to_owned(), touched)),
        (None, None) => return Err(InvalidInput(format!("there is no colour {} to take away", excerpt(name)))),
    }
    Ok(())
}

/// A suit, a rank or one card.
fn read_cards(it: &Blueprint, text: &str) -> Result<CardSet, InvalidInput> {
    let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_named = |suit: &(String, char, _)| name == suit.0 || name.eq_ignore_ascii_case(&suit.1.to_string());
    match (it.suits.iter().position(is_named), text[name.len()..].parse()) {
        _ if text == NONE => Ok(CardSet::EMPTY),
        (Some(suit), _) if name == text => Ok(CardSet::of_suit(suit)),
        (Some(suit), Ok(rank @ 1..=RANKS)) => Ok(CardSet::of(Card::new(suit, rank))),
        (None, Ok(rank @ 1..=RANKS)) if name.is_empty() => {
            Ok((0..it.suits.len()).map(|it| Card::new(it, rank)).collect())
        }
        _ => Err(InvalidInput(format!("{} is none of its suits, ranks or cards", excerpt(text)))),
    }
}

/// The one description that all ways of writing this variant share.
fn id(it: &Blueprint) -> String {
    let suit = |(name, _, copies): &(String, char, [u8; RANKS])| match *copies {
        USUAL_COPIES => name.clone(),
        _ => format!("{name}/{}", copies.map(|count| count.to_string()).concat()),
    };
    let mut parts = vec![Vec::from_iter(it.suits.iter().map(suit)).join(",")];
    // Suits' colours keep their places while they come in the suits' order. The rest are dropped, and added again.
    let mut colours = it.colours.iter().peekable();
    for (index, (name, ..)) in it.suits.iter().enumerate() {
        let touched = colours.next_if(|colour| colour.0 == *name).map_or(CardSet::EMPTY, |colour| colour.1);
        parts.extend((touched != CardSet::of_suit(index)).then(|| format!("{name}={}", cards_text(it, touched))));
    }
    parts.extend(colours.map(|(name, touched)| format!("{name}={}", cards_text(it, *touched))));
    for (rank, touched) in (1..).zip(it.ranks) {
        let text = cards_text(it, touched.unwrap_or_default());
        parts.extend((text != rank.to_string()).then(|| format!("{rank}={text}")));
    }
    PREFIX.to_owned() + &parts.join(";")
}

fn cards_text(it: &Blueprint, cards: CardSet) -> String {
    let item = |group| match group {
        CardGroup::Suit(suit) => it.suits[suit].0.clone(),
        CardGroup::Rank(rank) => rank.to_string(),
        CardGroup::Single(card) => format!("{}{}", it.suits[card.suit()].0, card.rank()),
    };
    let items = Vec::from_iter(cards.groups(CardSet((1 << (it.suits.len() * RANKS)) - 1)).map(item));
    if items.is_empty() { NONE.to_owned() } else { items.join("+") }
}
