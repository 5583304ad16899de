//! A variant as data: its suits, their copies, its clues, and what each clue touches.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use super::ClueSet;
use crate::game::{Card, CardSet, Clue, InvalidInput, MAX_CARDS, MAX_SUITS, RANKS};

pub(super) const USUAL_COPIES: [u8; RANKS] = [3, 2, 2, 2, 1];

/// Asked before a new custom variant is kept. That is for good, since states refer to it, so a server must ration them.
pub static ADMIT_CUSTOM: OnceLock<fn() -> Result<(), String>> = OnceLock::new();

/// How a suit or a colour is written.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub name: &'static str,
    pub letter: char,
}

/// The identities that some clue touches, by the kind of clue.
#[derive(Clone, Copy)]
pub struct Coverage {
    pub by_own_rank: CardSet,
    pub by_any_clue: CardSet,
}

/// When a clue may be given, and how its token is won back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ClueRule {
    Usual,
    /// Each clue is of the other kind than the team's last.
    Alternating,
    /// A discard or a finished stack returns half a token.
    Starved,
}

impl ClueRule {
    /// A sentence on how it differs from the usual.
    pub fn text(self) -> Option<&'static str> {
        match self {
            ClueRule::Usual => None,
            ClueRule::Alternating => {
                Some("After a colour clue the team's next clue must name a rank, and the reverse.")
            }
            ClueRule::Starved => {
                Some("A discard or a played 5 returns only half a token, and a clue needs a whole one.")
            }
        }
    }
}

pub(super) struct Definition {
    pub id: &'static str,
    pub site_name: Option<&'static str>,
    pub clue_rule: ClueRule,
    pub suit_count: usize,
    pub suits: [Label; MAX_SUITS],
    pub colour_count: usize,
    pub colours: [Label; MAX_SUITS],
    pub clues: ClueSet,
    /// Clues that touch no identity at all. They may be given all the same.
    pub blank_clues: ClueSet,
    /// By a clue's place in a [`ClueSet`].
    pub touched: [CardSet; ClueSet::PLACES],
    pub coverage: Coverage,
    pub is_plain_but_for_rainbows: bool,
    pub copies: [u8; 32],
    pub cards: CardSet,
    pub unique: CardSet,
    pub deck: [Card; MAX_CARDS],
    pub deck_size: usize,
}

impl Definition {
    /// Each suit has a colour of its own, and each rank clue touches its rank.
    pub const fn plain(
        id: &'static str,
        site_name: Option<&'static str>,
        suits: &[(Label, [u8; RANKS])],
    ) -> Definition {
        let cards = CardSet((1 << (suits.len() * RANKS)) - 1);
        let mut it = Definition {
            id,
            site_name,
            clue_rule: ClueRule::Usual,
            suit_count: suits.len(),
            suits: [suits[0].0; MAX_SUITS],
            colour_count: suits.len(),
            colours: [suits[0].0; MAX_SUITS],
            clues: ClueSet::all(suits.len()),
            blank_clues: ClueSet::EMPTY,
            touched: [CardSet::EMPTY; ClueSet::PLACES],
            copies: [0; 32],
            coverage: Coverage { by_own_rank: cards, by_any_clue: cards },
            is_plain_but_for_rainbows: true,
            cards,
            unique: CardSet::EMPTY,
            deck: [Card::UNSEEN; MAX_CARDS],
            deck_size: 0,
        };
        let mut index = 0;
        while index < suits.len() * RANKS {
            let card = Card::from_index(index);
            let (label, copies) = (suits[card.suit()].0, suits[card.suit()].1[card.rank() - 1]);
            (it.suits[card.suit()], it.colours[card.suit()], it.copies[index]) = (label, label, copies);
            it.unique.0 |= ((copies == 1) as u32) << index;
            it.touched[card.suit()].0 |= 1 << index;
            it.touched[MAX_SUITS + card.rank() - 1].0 |= 1 << index;
            let end = it.deck_size + copies as usize;
            while it.deck_size < end {
                it.deck[it.deck_size] = card;
                it.deck_size += 1;
            }
            index += 1;
        }
        it
    }

    /// The last suit loses its colour, and every other colour touches it.
    pub const fn with_rainbow(mut self) -> Definition {
        self.colour_count -= 1;
        self.clues = ClueSet::all(self.colour_count);
        let mut colour = 0;
        while colour < self.colour_count {
            self.touched[colour].0 |= self.touched[self.colour_count].0;
            colour += 1;
        }
        self.touched[self.colour_count] = CardSet::EMPTY;
        self
    }
}

/// A definition in the making, of one to six suits and up to six colours.
pub(super) struct Blueprint {
    pub id: String,
    pub site_name: Option<String>,
    pub clue_rule: ClueRule,
    /// Each one's name, letter and copies.
    pub suits: Vec<(String, char, [u8; RANKS])>,
    /// Each one's name, and what it touches.
    pub colours: Vec<(String, CardSet)>,
    /// `None` for a rank that no clue names.
    pub ranks: [Option<CardSet>; RANKS],
}

impl Blueprint {
    /// Equal ids give the very same definition.
    pub fn keep(self) -> Result<Kept, InvalidInput> {
        static KEPT: LazyLock<Mutex<HashMap<&str, Kept>>> = LazyLock::new(Mutex::default);
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&earlier) = kept.get(self.id.as_str()) {
            return Ok(earlier);
        } else if let Some(admit) = ADMIT_CUSTOM.get().filter(|_| self.site_name.is_none()) {
            admit().map_err(InvalidInput)?;
        }
        let definition: &'static Definition = Box::leak(Box::new(self.build()));
        kept.insert(definition.id, Kept(definition));
        Ok(Kept(definition))
    }

    fn build(self) -> Definition {
        let suit = |(name, letter, copies): (String, _, _)| (Label { name: name.leak(), letter }, copies);
        let suits = Vec::from_iter(self.suits.into_iter().map(suit));
        let mut it = Definition::plain(self.id.leak(), self.site_name.map(|name| &*name.leak()), &suits);
        (it.clue_rule, it.colour_count, it.touched) = (self.clue_rule, self.colours.len(), Default::default());
        it.clues = ClueSet::all(it.colour_count);
        for (colour, (name, touched)) in self.colours.into_iter().enumerate() {
            let namesake = suits.iter().map(|suit| suit.0).find(|suit| suit.name == name);
            it.colours[colour] = namesake.unwrap_or_else(|| Label { letter: usual_letter(&name), name: name.leak() });
            it.touched[colour] = touched;
        }
        for (place, touched) in (MAX_SUITS..).zip(self.ranks) {
            it.touched[place] = touched.unwrap_or_default();
            it.clues.0 &= !(u32::from(touched.is_none()) << place);
        }
        it.coverage = Coverage {
            by_own_rank: it
                .cards
                .iter()
                .filter(|&card| it.touched[MAX_SUITS + card.rank() - 1].contains(card))
                .collect(),
            by_any_clue: it.touched.iter().fold(CardSet::EMPTY, |all, &cards| all | cards),
        };
        it.blank_clues = ClueSet(it.clues.0 & !ClueSet::touching(&it.touched, it.cards).0);
        let rainbows = it.cards - CardSet((1 << (RANKS * it.colour_count)) - 1);
        let usual = |clue| match clue {
            Clue::Colour(colour) => CardSet::of_suit(colour.into()) | rainbows,
            Clue::Rank(rank) => CardSet::of_rank(rank.into()) & it.cards,
        };
        it.is_plain_but_for_rainbows = it.colour_count > 0
            && ClueSet::all(it.colour_count).all(|clue| it.touched[ClueSet::place(clue)] == usual(clue));
        it
    }
}

/// The letter that hanab.live gives a suit or a colour, where no earlier suit has taken it.
pub(super) fn usual_letter(name: &str) -> char {
    match name.rsplit('-').next().unwrap_or_default() {
        "black" => 'K',
        "rainbow" => 'M',
        "pink" | "prism" => 'I',
        "brown" => 'N',
        "null" => 'U',
        "gray" => 'A',
        word => word.chars().next().map_or('?', |first| first.to_ascii_uppercase()),
    }
}

/// A letter for each suit: its usual one, or the first free one of its name, or of the alphabet.
pub(super) fn letters<'a>(names: impl Iterator<Item = &'a str>) -> Vec<char> {
    let mut taken = Vec::new();
    for name in names {
        let own = name.trim_start_matches("dark-").chars().filter(char::is_ascii_alphabetic);
        let mut choices =
            [usual_letter(name)].into_iter().chain(own.map(|it| it.to_ascii_uppercase())).chain('A'..='Z');
        taken.extend(choices.find(|letter| !taken.contains(letter)));
    }
    taken
}

/// A definition that lasts as long as the process.
#[derive(Clone, Copy)]
pub struct Kept(pub(super) &'static Definition);

impl PartialEq for Kept {
    fn eq(&self, other: &Kept) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Kept {}

impl std::hash::Hash for Kept {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl std::fmt::Debug for Kept {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.id)
    }
}
