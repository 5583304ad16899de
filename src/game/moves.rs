use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use super::{InvalidInput, MAX_HAND, MAX_PLAYERS, MAX_SUITS, Phrase, RANKS, Table, Variant, slot_number, who};
use crate::text::{excerpt, fold};

/// What a clue names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clue {
    /// A colour, by its place among the variant's colours. In the usual variants, that is the index of its suit.
    Colour(u8),
    /// A rank, from 1.
    Rank(u8),
}

/// Whether a clue names a colour or a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum ClueType {
    Colour,
    Rank,
}

impl Clue {
    #[doc(hidden)]
    #[inline]
    pub fn kind(self) -> ClueType {
        match self {
            Clue::Colour(_) => ClueType::Colour,
            Clue::Rank(_) => ClueType::Rank,
        }
    }

    /// `red` or `5`.
    #[doc(hidden)]
    pub fn text(self, variant: Variant) -> String {
        match self {
            Clue::Colour(colour) if usize::from(colour) < variant.colours() => {
                variant.colour_name(colour.into()).to_owned()
            }
            Clue::Colour(colour) => format!("colour {colour}"),
            Clue::Rank(rank) => rank.to_string(),
        }
    }
}

/// A turn's choice. A hand index counts from 0, oldest card first: index 0 is slot 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Plays the card at a hand index.
    Play(u8),
    /// Discards the card at a hand index.
    Discard(u8),
    /// Spends a token to tell seat `to` which of its cards fit `clue`.
    Clue { to: u8, clue: Clue },
    /// Plays the deck's last card blind, under [`Rules::deck_plays`](super::Rules::deck_plays).
    PlayDeck,
}

/// The most legal moves that a turn can have.
pub const MAX_MOVES: usize = 2 * MAX_HAND + (MAX_PLAYERS - 1) * (MAX_SUITS + RANKS) + 1;

/// A list of moves that needs no allocation. It dereferences to a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(pub(super) ArrayVec<Move, MAX_MOVES>);

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = arrayvec::IntoIter<Move, MAX_MOVES>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Move {
    /// `play 1`, `discard 3`, `clue b red`, `clue b 5` or `play deck`.
    pub fn text(self, variant: Variant) -> String {
        match self {
            Move::Play(index) => format!("play {}", usize::from(index) + 1),
            Move::Discard(index) => format!("discard {}", usize::from(index) + 1),
            Move::Clue { to, clue } => format!("clue {} {}", seat_name(to.into()), clue.text(variant)),
            Move::PlayDeck => "play deck".to_owned(),
        }
    }

    /// [`Move::text`] for any wording, as the seat to move makes it.
    #[doc(hidden)]
    pub fn phrase(self, table: &Table) -> Phrase {
        let number = |index: u8| slot_number(index.into(), table.hand(table.to_move()).len());
        Phrase(match self {
            Move::Play(index) => format!("play {}", number(index)),
            Move::Discard(index) => format!("discard {}", number(index)),
            Move::Clue { to, clue } => format!("clue {} {}", who(to.into()), clue.text(table.variant())),
            Move::PlayDeck => self.text(table.variant()),
        })
    }

    /// Reads [`Move::text`]'s notation in any letter case; a verb may be cut to its first letter.
    #[doc(hidden)]
    pub fn parse(text: &str, variant: Variant) -> Result<Move, InvalidInput> {
        Move::parse_among(text, variant, &[])
    }

    /// The same at a table whose players have these names, which may stand for their seats.
    #[doc(hidden)]
    pub fn parse_among(text: &str, variant: Variant, names: &[String]) -> Result<Move, InvalidInput> {
        let not_a_move = || {
            InvalidInput(format!(
                "{} is not a move; write `play 1`, `discard 3`, `clue b red` or `clue b 5`",
                excerpt(text)
            ))
        };
        let index = |slot: &str| match slot.parse::<u8>() {
            Ok(0) => Err(InvalidInput("there is no slot 0; slots count from 1, oldest card first".to_owned())),
            Ok(slot) => Ok(slot - 1),
            Err(_) => Err(not_a_move()),
        };
        let lower = text.to_lowercase();
        let words = lower.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        match words.take(4).collect::<Vec<_>>()[..] {
            ["play" | "p", "deck"] => Ok(Move::PlayDeck),
            ["play" | "p", slot] => index(slot).map(Move::Play),
            ["discard" | "d", slot] => index(slot).map(Move::Discard),
            ["clue" | "c", seat, value] => {
                let clue = match value.parse() {
                    Ok(rank) => Clue::Rank(rank),
                    Err(_) => Clue::Colour(variant.parse_colour(value)?),
                };
                Ok(Move::Clue { to: find_seat(seat, names)? as u8, clue })
            }
            _ => Err(not_a_move()),
        }
    }
}

/// The letter of a seat: `a` for 0.
pub fn seat_name(seat: usize) -> char {
    (b'a'..=b'z').nth(seat).map_or('?', char::from)
}

/// Reads a seat's letter, in either case, or its number from 0.
pub fn parse_seat(text: &str) -> Result<usize, InvalidInput> {
    match text.trim().to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'f'] => Ok(usize::from(letter - b'a')),
        [digit @ b'0'..=b'5'] => Ok(usize::from(digit - b'0')),
        _ => Err(InvalidInput(format!("{} is not a seat; use a letter from a to f", excerpt(text)))),
    }
}

/// As [`parse_seat`], or a player's name. Its case, spaces and signs count only to tell two names apart.
pub fn find_seat(text: &str, names: &[String]) -> Result<usize, InvalidInput> {
    let seats = |fits: &dyn Fn(&str) -> bool| Vec::from_iter((0..names.len()).filter(|&seat| fits(names[seat].trim())));
    let (exact, folded) = (seats(&|name| name == text.trim()), fold(text));
    let found = if exact.is_empty() { seats(&|name| !folded.is_empty() && fold(name) == folded) } else { exact };
    let listed = |seats: &[usize]| {
        Vec::from_iter(seats.iter().map(|&seat| format!("{} for {}", seat_name(seat), excerpt(&names[seat]))))
            .join(", ")
    };
    let has_names = (0..names.len()).any(|seat| parse_seat(&names[seat]) != Ok(seat));
    match (parse_seat(text), &found[..]) {
        (Ok(seat), _) if seat < names.len() => Ok(seat),
        (_, &[seat]) => Ok(seat),
        (_, [_, _, ..]) => Err(InvalidInput(format!("{} names several seats; use {}", excerpt(text), listed(&found)))),
        (Err(_), []) if has_names => {
            Err(InvalidInput(format!("{} is no seat or player here; use {}", excerpt(text), listed(&seats(&|_| true)))))
        }
        (by_letter, []) => by_letter,
    }
}

/// Why a move is refused. No case depends on a card that the mover cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("the game is over")]
    GameOver,
    #[error("it is another seat's turn")]
    OutOfTurn,
    #[error("there is no slot {slot}; the hand holds {held} cards")]
    NoSuchSlot { slot: usize, held: usize },
    #[error("it discards with all {tokens} clue tokens in hand, which only the rule option --discard-at-max allows")]
    DiscardAtMax { tokens: u8 },
    #[error("no clue token is left; play or discard")]
    NoClueTokens,
    #[error("a clue needs a whole token, and only half of one is left; play or discard")]
    HalfAToken,
    #[error("the last clue was of the same kind; in this variant, colour and rank clues take turns")]
    RepeatedClueKind,
    #[error("it clues the mover; a clue goes to another seat")]
    ClueToSelf,
    #[error("there is no such seat at a table of {players}")]
    NoSuchSeat { players: u8 },
    #[error("no clue in {variant} names that colour")]
    NoSuchColour { variant: Variant },
    #[error("a rank is from 1 to 5")]
    NoSuchRank,
    #[error("no clue in {variant} names that rank; `hanabi variants {variant}` lists its clues")]
    RankWithoutClue { variant: Variant },
    #[error("the clue touches no card, which only the rule option --empty-clues allows")]
    EmptyClue,
    #[error("the deck can be played only under the rule option --deck-plays, with one card left in it")]
    NoDeckPlay,
    #[doc(hidden)]
    #[error("the record does not show a card that this move reveals or clues")]
    UnseenCard,
    #[doc(hidden)]
    #[error("the cards that the clue is said to touch contradict what is known of slot {slot}")]
    WrongTouch { slot: usize },
}
