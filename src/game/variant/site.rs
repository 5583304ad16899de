//! hanab.live's variants. A name says what a variant is: `Pink-Ones & Rainbow (5 Suits)` is a rule for the 1s, a special
//! suit, and as many plain suits as make five.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use super::definition::{Blueprint, ClueRule, Kept, USUAL_COPIES, letters};
use super::site_suits::{Reach, SiteSuit, family, mix, special_suit};
use crate::game::{Card, CardSet, InvalidInput, MAX_SUITS, RANKS};
use crate::text::fold;

/// Words in the names of the variants that a table of touches cannot describe, and the rule that each needs.
const LACKING: [(&str, &str); 7] = [
    ("Up or Down", "stacks that may be built in either direction"),
    ("Reversed", "a stack that is built from 5 down"),
    ("Sudoku", "stacks that start at any rank"),
    ("Cow & Pig", "clues that hide their colour or rank"),
    ("Duck", "clues that hide their colour or rank"),
    ("Throw It in a Hole", "plays that stay hidden"),
    ("Orange", "a suit for which playing and discarding are swapped"),
];

pub(super) struct Listing {
    pub number: u32,
    pub name: String,
    /// The name without its count of suits.
    stem: &'static str,
    suits: Option<usize>,
    definition: OnceLock<Result<Kept, InvalidInput>>,
}

pub(super) static LISTINGS: LazyLock<Vec<Listing>> = LazyLock::new(|| {
    let mut listings = Vec::new();
    for line in include_str!("site_numbers.txt").lines().filter(|line| !line.starts_with('#')) {
        let (stem, numbers) = line.split_once([':', '=']).unwrap_or_default();
        let counts = (3..=MAX_SUITS).rev().map(|suits| Some(suits).filter(|_| line.contains(':')));
        for (suits, number) in counts.zip(numbers.split_whitespace()) {
            let stem = stem.trim();
            let name = suits.map_or(stem.to_owned(), |suits| format!("{stem} ({suits} Suits)"));
            listings.extend(number.parse().map(|number| Listing {
                number,
                name,
                stem,
                suits,
                definition: OnceLock::new(),
            }));
        }
    }
    listings.sort_by_key(|listing| listing.number);
    listings
});

/// By its name, its id or its number.
pub(super) fn find(text: &str) -> Option<&'static Listing> {
    static BY_KEY: LazyLock<HashMap<String, &Listing>> =
        LazyLock::new(|| LISTINGS.iter().map(|listing| (key(&listing.name), listing)).collect());
    match text.trim().parse::<u32>() {
        Ok(number) => LISTINGS.iter().find(|listing| listing.number == number),
        Err(_) => BY_KEY.get(&key(text)).copied(),
    }
}

/// What a name and an id have in common. Old files spell out the number of suits.
fn key(text: &str) -> String {
    let spellings = [
        ("colour", "color"),
        ("grey", "gray"),
        ("sixsuits", "6suits"),
        ("foursuits", "4suits"),
        ("threesuits", "3suits"),
    ];
    let key = spellings.iter().fold(fold(&text.replace('&', "and")), |key, (old, new)| key.replace(old, new));
    key.strip_suffix("suits").filter(|rest| rest.len() > 1).unwrap_or(&key).to_owned()
}

/// What a name's first part may do besides listing suits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Twist {
    None,
    /// Clues treat the cards of one rank as they treat a special suit.
    Rank {
        rank: usize,
        colours: Reach,
        ranks: Reach,
    },
    Copies {
        rank: usize,
        copies: u8,
    },
    Blind {
        colours: bool,
        ranks: bool,
    },
    NoColourClues,
    NoRankClues,
    OddsAndEvens,
    Synesthesia,
    Funnels,
    Chimneys,
    Rule(ClueRule),
}

impl Twist {
    fn named(name: &str) -> Option<Twist> {
        Some(match name {
            "Critical Fours" => Twist::Copies { rank: 4, copies: 1 },
            "Scarce Ones" => Twist::Copies { rank: 1, copies: 2 },
            "Color Blind" => Twist::Blind { colours: true, ranks: false },
            "Number Blind" => Twist::Blind { colours: false, ranks: true },
            "Totally Blind" => Twist::Blind { colours: true, ranks: true },
            "Color Mute" => Twist::NoColourClues,
            "Number Mute" => Twist::NoRankClues,
            "Odds and Evens" => Twist::OddsAndEvens,
            "Synesthesia" => Twist::Synesthesia,
            "Funnels" => Twist::Funnels,
            "Chimneys" => Twist::Chimneys,
            "Alternating Clues" => Twist::Rule(ClueRule::Alternating),
            "Clue Starved" => Twist::Rule(ClueRule::Starved),
            _ => {
                let (like, rank) = name.rsplit_once('-')?;
                let rank = [("Ones", 1), ("Fives", RANKS)].into_iter().find(|named| named.0 == rank)?.1;
                match like {
                    "Deceptive" => Twist::Rank { rank, colours: Reach::Own, ranks: Reach::Rotating },
                    _ => special_suit(&like.replace('-', " ")).map(|SiteSuit { colours, ranks, .. }| Twist::Rank {
                        rank,
                        colours,
                        ranks,
                    })?,
                }
            }
        })
    }

    fn offers_rank(self, clue: usize) -> bool {
        match self {
            Twist::Rank { rank, ranks, .. } => clue != rank || ranks == Reach::Own,
            Twist::NoRankClues | Twist::Synesthesia => false,
            Twist::OddsAndEvens => clue <= 2,
            _ => true,
        }
    }
}

/// A suit's own rule goes before its rank's.
struct Touches {
    suits: Vec<SiteSuit>,
    twist: Twist,
    colours: Vec<&'static str>,
    rank_clues: Vec<usize>,
}

impl Touches {
    fn by_colour(&self, colour: usize, card: Card) -> bool {
        let (suit, is_its_turn) = (&self.suits[card.suit()], (card.rank() - 1) % self.colours.len() == colour);
        match (self.twist, suit.colours) {
            (Twist::Blind { colours: true, .. }, _) | (_, Reach::None) => false,
            (_, Reach::All) => true,
            (Twist::Synesthesia, _) if is_its_turn && suit.ranks != Reach::None => true,
            (Twist::Rank { rank, colours, .. }, _) if rank == card.rank() && colours != Reach::Own => {
                colours == Reach::All
            }
            (_, Reach::Rotating) => is_its_turn,
            (_, Reach::Own) => suit.own_colours.contains(&self.colours[colour]),
        }
    }

    fn by_rank(&self, clue: usize, card: Card) -> bool {
        match (self.twist, self.suits[card.suit()].ranks) {
            (Twist::Blind { ranks: true, .. }, _) | (_, Reach::None) => false,
            (_, Reach::All) => true,
            (Twist::Funnels, _) => card.rank() <= clue,
            (Twist::Chimneys, _) => card.rank() >= clue,
            (Twist::OddsAndEvens, _) => card.rank() % 2 == clue % 2,
            (Twist::Rank { rank, ranks, .. }, _) if rank == card.rank() && ranks != Reach::Own => match ranks {
                Reach::Rotating => self.rank_clues[card.suit() % self.rank_clues.len()] == clue,
                _ => ranks == Reach::All,
            },
            _ => card.rank() == clue,
        }
    }

    fn cards(&self, is_touched: impl Fn(Card) -> bool) -> CardSet {
        (0..self.suits.len() * RANKS).map(Card::from_index).filter(|&card| is_touched(card)).collect()
    }

    fn copies(&self, suit: &SiteSuit) -> [u8; RANKS] {
        std::array::from_fn(|index| match self.twist {
            _ if suit.is_dark => 1,
            Twist::Copies { rank, copies } if rank == index + 1 => copies,
            _ => USUAL_COPIES[index],
        })
    }
}

impl Listing {
    /// Such as `pink-ones-and-rainbow-5`.
    pub fn id(&self) -> String {
        let stem = self.stem.to_lowercase().replace('&', "and").replace(' ', "-");
        self.suits.map_or(stem.clone(), |suits| format!("{stem}-{suits}"))
    }

    /// The rule that it needs and this engine lacks.
    pub fn lacking_rule(&self) -> Option<&'static str> {
        LACKING.iter().find(|(words, _)| self.stem.contains(words)).map(|lacking| lacking.1)
    }

    fn suits_and_twist(&self) -> Option<(Vec<SiteSuit>, Twist)> {
        if let Some(suits) = mix(&self.name) {
            return Some((suits, Twist::None));
        }
        let (mut special, mut twist, mut kind) = (Vec::new(), Twist::None, "");
        for part in self.stem.split(" & ") {
            match (special_suit(part), Twist::named(part)) {
                (Some(suit), _) => special.push(suit),
                (_, Some(named)) => twist = named,
                _ => kind = part,
            }
        }
        Some(([family(kind, self.suits?.checked_sub(special.len())?)?, special].concat(), twist))
    }

    pub fn definition(&self) -> Result<Kept, InvalidInput> {
        self.definition.get_or_init(|| self.blueprint()?.keep()).clone()
    }

    fn blueprint(&self) -> Result<Blueprint, InvalidInput> {
        let (suits, twist) = self.suits_and_twist().filter(|_| self.lacking_rule().is_none()).ok_or_else(|| {
            let (name, rule) = (&self.name, self.lacking_rule().unwrap_or("suits of its own"));
            InvalidInput(format!(
                "the variant `{name}` is not supported, since this engine lacks {rule}; {}",
                super::SUPPORTED
            ))
        })?;
        let mut colours = Vec::new();
        for &colour in suits.iter().flat_map(|suit| &suit.own_colours).filter(|_| twist != Twist::NoColourClues) {
            colours.extend((!colours.contains(&colour)).then_some(colour));
        }
        let it =
            Touches { suits, twist, colours, rank_clues: (1..=RANKS).filter(|&it| twist.offers_rank(it)).collect() };
        let names = Vec::from_iter(it.suits.iter().map(|suit| suit.name.to_lowercase().replace(' ', "-")));
        let suits = names.iter().zip(letters(names.iter().map(String::as_str))).zip(&it.suits);
        let colour =
            |(colour, name): (usize, &&str)| (name.to_lowercase(), it.cards(|card| it.by_colour(colour, card)));
        let rank = |index| twist.offers_rank(index + 1).then(|| it.cards(|card| it.by_rank(index + 1, card)));
        Ok(Blueprint {
            id: self.id(),
            site_name: Some(self.name.clone()),
            clue_rule: if let Twist::Rule(rule) = twist { rule } else { ClueRule::Usual },
            suits: suits.map(|((name, letter), suit)| (name.clone(), letter, it.copies(suit))).collect(),
            colours: it.colours.iter().enumerate().map(colour).collect(),
            ranks: std::array::from_fn(rank),
        })
    }
}
