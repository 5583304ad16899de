use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Card, CardSet, Clue, Invalid, MAX_CARDS, MAX_SUITS, RANKS};
use crate::text::{excerpt, fold};

#[derive(Clone, Copy)]
struct Suit {
    name: &'static str,
    letter: char,
    copies: [u8; RANKS],
    /// Touched by every colour clue, with no colour of its own.
    rainbow: bool,
}

const fn plain(name: &'static str, letter: char) -> Suit {
    Suit { name, letter, copies: [3, 2, 2, 2, 1], rainbow: false }
}

const RED: Suit = plain("red", 'R');
const YELLOW: Suit = plain("yellow", 'Y');
const GREEN: Suit = plain("green", 'G');
const WHITE: Suit = plain("white", 'W');
const BLUE: Suit = plain("blue", 'B');
const PURPLE: Suit = plain("purple", 'P');
const TEAL: Suit = plain("teal", 'T');
const BLACK: Suit = Suit { copies: [1; RANKS], ..plain("black", 'K') };
const RAINBOW: Suit = Suit { rainbow: true, ..plain("rainbow", 'M') };
const DARK_RAINBOW: Suit = Suit { copies: [1; RANKS], ..RAINBOW };

/// A variant's suits, and the tables that follow from them.
struct Definition {
    id: &'static str,
    site_name: Option<&'static str>,
    suits: &'static [Suit],
    copies: [u8; 32],
    cards: CardSet,
    unique: CardSet,
    colours: usize,
    touched_by_colour: [CardSet; MAX_SUITS],
    deck: [Card; MAX_CARDS],
    deck_size: usize,
}

const fn define(id: &'static str, site_name: Option<&'static str>, suits: &'static [Suit]) -> Definition {
    let mut d = Definition {
        id,
        site_name,
        suits,
        copies: [0; 32],
        cards: CardSet((1 << (suits.len() * RANKS)) - 1),
        unique: CardSet::EMPTY,
        colours: suits.len(),
        touched_by_colour: [CardSet::EMPTY; MAX_SUITS],
        deck: [Card::UNSEEN; MAX_CARDS],
        deck_size: 0,
    };
    // A rainbow suit comes last, so that a colour's number is its suit's.
    let mut rainbow = 0;
    if suits[suits.len() - 1].rainbow {
        d.colours -= 1;
        rainbow = CardSet::of_suit(d.colours).0;
    }
    let mut index = 0;
    while index < suits.len() * RANKS {
        let card = Card::from_index(index);
        let copies = suits[card.suit()].copies[card.rank() - 1];
        d.copies[index] = copies;
        d.unique.0 |= ((copies == 1) as u32) << index;
        d.touched_by_colour[card.suit()] = CardSet(CardSet::of_suit(card.suit()).0 | rainbow);
        let end = d.deck_size + copies as usize;
        while d.deck_size < end {
            d.deck[d.deck_size] = card;
            d.deck_size += 1;
        }
        index += 1;
    }
    d
}

/// In the order of [`Variant`]'s cases.
static DEFINITIONS: [Definition; 10] = [
    define("standard", None, &[RED, YELLOW, GREEN, WHITE, BLUE]),
    define("small", None, &[RED, YELLOW]),
    define("very-small", None, &[RED]),
    define("no-variant", Some("No Variant"), &[RED, YELLOW, GREEN, BLUE, PURPLE]),
    define("6-suits", Some("6 Suits"), &[RED, YELLOW, GREEN, BLUE, PURPLE, TEAL]),
    define("black-5", Some("Black (5 Suits)"), &[RED, YELLOW, GREEN, BLUE, BLACK]),
    define("black-6", Some("Black (6 Suits)"), &[RED, YELLOW, GREEN, BLUE, PURPLE, BLACK]),
    define("rainbow-5", Some("Rainbow (5 Suits)"), &[RED, YELLOW, GREEN, BLUE, RAINBOW]),
    define("rainbow-6", Some("Rainbow (6 Suits)"), &[RED, YELLOW, GREEN, BLUE, PURPLE, RAINBOW]),
    define("dark-rainbow-6", Some("Dark Rainbow (6 Suits)"), &[RED, YELLOW, GREEN, BLUE, PURPLE, DARK_RAINBOW]),
];

/// The suits in play. Parses from an id or from hanab.live's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
#[non_exhaustive]
pub enum Variant {
    #[default]
    Standard,
    Small,
    VerySmall,
    NoVariant,
    SixSuits,
    Black5,
    Black6,
    Rainbow5,
    Rainbow6,
    DarkRainbow6,
}

impl Variant {
    /// Every variant.
    #[doc(hidden)]
    pub const ALL: &'static [Variant] = &[
        Variant::Standard,
        Variant::Small,
        Variant::VerySmall,
        Variant::NoVariant,
        Variant::SixSuits,
        Variant::Black5,
        Variant::Black6,
        Variant::Rainbow5,
        Variant::Rainbow6,
        Variant::DarkRainbow6,
    ];

    #[inline]
    fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    #[doc(hidden)]
    pub fn id(self) -> &'static str {
        self.definition().id
    }

    /// The name on hanab.live, for the variants that come from there.
    #[doc(hidden)]
    pub fn site_name(self) -> Option<&'static str> {
        self.definition().site_name
    }

    /// The number of suits.
    #[inline]
    pub fn suits(self) -> usize {
        self.definition().suits.len()
    }

    /// How many colours can be named in a clue. Colour `i` belongs to suit `i`.
    #[inline]
    pub fn colours(self) -> usize {
        self.definition().colours
    }

    /// The score of a perfect game.
    #[inline]
    pub fn max_score(self) -> usize {
        self.suits() * RANKS
    }

    /// Every identity.
    #[inline]
    pub fn cards(self) -> CardSet {
        self.definition().cards
    }

    /// The identities that have one copy.
    #[doc(hidden)]
    #[inline]
    pub fn unique(self) -> CardSet {
        self.definition().unique
    }

    /// The copies of `card` in the deck.
    #[inline]
    pub fn copies(self, card: Card) -> u8 {
        self.definition().copies[card.index()]
    }

    /// Copies by [`Card::index`].
    #[doc(hidden)]
    #[inline]
    pub fn all_copies(self) -> &'static [u8; 32] {
        &self.definition().copies
    }

    /// Every physical card, by suit and then rank.
    #[doc(hidden)]
    #[inline]
    pub fn deck(self) -> &'static [Card] {
        let definition = self.definition();
        &definition.deck[..definition.deck_size]
    }

    /// The identities that a clue of this variant touches.
    #[inline]
    pub fn touched_by(self, clue: Clue) -> CardSet {
        match clue {
            Clue::Colour(colour) => self.definition().touched_by_colour[usize::from(colour)],
            Clue::Rank(rank) => CardSet::of_rank(rank.into()) & self.cards(),
        }
    }

    /// Every clue: colours, then ranks.
    #[doc(hidden)]
    #[inline]
    pub fn clues(self) -> impl Iterator<Item = Clue> + Clone {
        let colours = (0..self.colours() as u8).map(Clue::Colour);
        colours.chain((1..=RANKS as u8).map(Clue::Rank))
    }

    /// The clues that touch any of `cards`: colours, then ranks.
    #[doc(hidden)]
    #[inline]
    pub fn clues_touching(self, cards: CardSet) -> impl Iterator<Item = Clue> {
        let by_colour = self.definition().touched_by_colour;
        let colours =
            (0..MAX_SUITS).fold(0, |bits, colour| bits | u32::from(by_colour[colour].intersects(cards)) << colour);
        let mut rest = colours & ((1 << self.colours()) - 1) | cards.rank_bits() << MAX_SUITS;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros() as u8)?;
            rest &= rest - 1;
            Some(bit.checked_sub(MAX_SUITS as u8).map_or(Clue::Colour(bit), |rank| Clue::Rank(rank + 1)))
        })
    }

    /// The card of a suit (from 0) and a rank (from 1), if this variant has it.
    pub fn card(self, suit: usize, rank: usize) -> Option<Card> {
        (suit < self.suits() && (1..=RANKS).contains(&rank)).then(|| Card::new(suit, rank))
    }

    #[doc(hidden)]
    pub fn suit_name(self, suit: usize) -> &'static str {
        self.definition().suits[suit].name
    }

    #[doc(hidden)]
    pub fn suit_letter(self, suit: usize) -> char {
        self.definition().suits[suit].letter
    }

    /// The name of a colour that a clue may give.
    #[doc(hidden)]
    pub fn colour_name(self, colour: usize) -> &'static str {
        self.suit_name(colour)
    }

    /// `R5`.
    #[doc(hidden)]
    pub fn card_code(self, card: Card) -> String {
        format!("{}{}", self.suit_letter(card.suit()), card.rank())
    }

    /// `red 5`.
    pub fn card_name(self, card: Card) -> String {
        format!("{} {}", self.suit_name(card.suit()), card.rank())
    }

    /// Reads a suit's letter or name, in any letter case.
    #[doc(hidden)]
    pub fn parse_suit(self, text: &str) -> Result<usize, Invalid> {
        let text = text.trim();
        let suits = self.definition().suits;
        let matches = |suit: &Suit| {
            text.eq_ignore_ascii_case(suit.name) || text.eq_ignore_ascii_case(suit.letter.encode_utf8(&mut [0; 4]))
        };
        suits.iter().position(matches).ok_or_else(|| {
            let known: Vec<String> = suits.iter().map(|s| format!("{} ({})", s.letter, s.name)).collect();
            Invalid(format!("{} is no suit of {self}; use {}", excerpt(text), known.join(", ")))
        })
    }

    /// Reads `R5`, `r5` or `red 5`.
    #[doc(hidden)]
    pub fn parse_card(self, text: &str) -> Result<Card, Invalid> {
        let text = text.trim();
        let suit = text.trim_end_matches(|c: char| c.is_ascii_digit());
        match text[suit.len()..].parse::<usize>() {
            Ok(rank @ 1..=RANKS) if !suit.is_empty() => Ok(Card::new(self.parse_suit(suit)?, rank)),
            _ => Err(Invalid(format!(
                "{} is not a card; write a suit and a rank from 1 to 5, such as R5",
                excerpt(text)
            ))),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl FromStr for Variant {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Variant, Invalid> {
        let wanted = fold(text);
        let named = |v: &Variant| fold(v.id()) == wanted || v.site_name().is_some_and(|name| fold(name) == wanted);
        Variant::ALL.iter().copied().find(named).ok_or_else(|| {
            let describe = |v: &Variant| match v.site_name() {
                Some(name) => format!("{v} (\"{name}\")"),
                None => v.to_string(),
            };
            let known: Vec<String> = Variant::ALL.iter().map(describe).collect();
            Invalid(format!("the variant {} is not supported; use one of {}", excerpt(text), known.join(", ")))
        })
    }
}

impl TryFrom<String> for Variant {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Variant, Invalid> {
        text.parse()
    }
}

impl From<Variant> for &'static str {
    fn from(variant: Variant) -> &'static str {
        variant.id()
    }
}
