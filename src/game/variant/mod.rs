//! Variants: ten that have a name in code, those of hanab.live, and those that a caller describes.

mod clue_set;
mod custom;
mod definition;
mod notation;
mod site;
mod site_suits;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub use clue_set::ClueSet;
pub use definition::{ADMIT_CUSTOM, ClueRule};

use super::{Card, CardSet, Clue, InvalidInput, RANKS};
use crate::text::{excerpt, fold, suggest};
use definition::{Coverage, Definition, Kept, Label, USUAL_COPIES};

const SUPPORTED: &str = "`hanabi variants` lists the supported ones, such as No Variant, 6 Suits and Pink (5 Suits)";

/// The longest description takes about 6,000.
const MOST_BYTES: usize = 8192;

const fn suit(name: &'static str, letter: char) -> (Label, [u8; RANKS]) {
    (Label { name, letter }, USUAL_COPIES)
}

/// In the order of [`Variant`]'s cases.
static NAMED: [Definition; 10] = {
    let (red, yellow, green) = (suit("red", 'R'), suit("yellow", 'Y'), suit("green", 'G'));
    let (white, blue, purple, teal) = (suit("white", 'W'), suit("blue", 'B'), suit("purple", 'P'), suit("teal", 'T'));
    let rainbow = suit("rainbow", 'M');
    let (black, dark) = ((suit("black", 'K').0, [1; RANKS]), (rainbow.0, [1; RANKS]));
    [
        Definition::plain("standard", None, &[red, yellow, green, white, blue]),
        Definition::plain("small", None, &[red, yellow]),
        Definition::plain("very-small", None, &[red]),
        Definition::plain("no-variant", Some("No Variant"), &[red, yellow, green, blue, purple]),
        Definition::plain("6-suits", Some("6 Suits"), &[red, yellow, green, blue, purple, teal]),
        Definition::plain("black-5", Some("Black (5 Suits)"), &[red, yellow, green, blue, black]),
        Definition::plain("black-6", Some("Black (6 Suits)"), &[red, yellow, green, blue, purple, black]),
        Definition::plain("rainbow-5", Some("Rainbow (5 Suits)"), &[red, yellow, green, blue, rainbow]).with_rainbow(),
        Definition::plain("rainbow-6", Some("Rainbow (6 Suits)"), &[red, yellow, green, blue, purple, rainbow])
            .with_rainbow(),
        Definition::plain("dark-rainbow-6", Some("Dark Rainbow (6 Suits)"), &[red, yellow, green, blue, purple, dark])
            .with_rainbow(),
    ]
};

/// The suits in play, their copies, and what each clue touches.
///
/// A variant parses from an id, from a name or number on hanab.live, or from a description.
///
/// ```
/// use hanabi_arena::{Clue, Variant};
///
/// let pink: Variant = "Pink (5 Suits)".parse()?;
/// assert_eq!(pink.touched_by(Clue::Rank(1)).len(), 9);
/// assert_eq!("custom:red,yellow,green".parse::<Variant>()?.max_score(), 15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    #[doc(hidden)]
    Other(Kept),
}

impl Variant {
    /// Those that have a case of their own.
    #[doc(hidden)]
    pub const NAMED: &'static [Variant] = &[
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

    /// Every variant that has an id, with its number on hanab.live if it has one.
    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = (Variant, Option<u32>)> {
        let own = Variant::NAMED.iter().filter(|it| it.site_name().is_none()).map(|&it| (it, None));
        own.chain(site::LISTINGS.iter().filter_map(|it| Some((Variant::of_site(it).ok()?, Some(it.number)))))
    }

    fn of_site(listing: &site::Listing) -> Result<Variant, InvalidInput> {
        match Variant::NAMED.iter().find(|named| named.site_name() == Some(&listing.name)) {
            Some(&named) => Ok(named),
            None => listing.definition().map(Variant::Other),
        }
    }

    #[inline]
    fn definition(self) -> &'static Definition {
        // As numbers, the cases compile to one comparison and no jump table.
        let case = match self {
            Variant::Standard => 0,
            Variant::Small => 1,
            Variant::VerySmall => 2,
            Variant::NoVariant => 3,
            Variant::SixSuits => 4,
            Variant::Black5 => 5,
            Variant::Black6 => 6,
            Variant::Rainbow5 => 7,
            Variant::Rainbow6 => 8,
            Variant::DarkRainbow6 => 9,
            Variant::Other(kept) => return kept.0,
        };
        &NAMED[case]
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
        self.definition().suit_count
    }

    /// How many colours can be named in a clue. Where all suits are plain, colour `i` belongs to suit `i`.
    #[inline]
    pub fn colours(self) -> usize {
        self.definition().colour_count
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
        self.definition().touched[ClueSet::place(clue)]
    }

    #[doc(hidden)]
    #[inline]
    pub fn coverage(self) -> &'static Coverage {
        &self.definition().coverage
    }

    #[doc(hidden)]
    #[inline]
    pub fn clue_rule(self) -> ClueRule {
        self.definition().clue_rule
    }

    /// Every clue.
    #[doc(hidden)]
    #[inline]
    pub fn clues(self) -> ClueSet {
        self.definition().clues
    }

    /// The clues that touch any of `cards`.
    #[doc(hidden)]
    #[inline]
    pub fn clues_touching(self, cards: CardSet) -> ClueSet {
        ClueSet::touching(&self.definition().touched, cards)
    }

    /// The clues that a hand of `cards` allows, whatever clue came before.
    #[inline]
    pub(super) fn legal_clues(self, cards: CardSet, empty_clues: bool) -> ClueSet {
        if empty_clues { self.clues() } else { ClueSet(self.clues_touching(cards).0 | self.definition().blank_clues.0) }
    }

    /// Whether each clue touches just its own suit or rank, but for last suits that every colour touches.
    #[doc(hidden)]
    #[inline]
    pub fn is_plain_but_for_rainbows(self) -> bool {
        self.definition().is_plain_but_for_rainbows
    }

    /// Whether it differs from the standard game only in its suits' names.
    #[doc(hidden)]
    #[inline]
    pub fn is_like_standard(self) -> bool {
        let standard = Variant::Standard;
        self.is_plain_but_for_rainbows()
            && self.clue_rule() == ClueRule::Usual
            && self.colours() == standard.colours()
            && self.all_copies() == standard.all_copies()
    }

    /// The card of a suit (from 0) and a rank (from 1), if this variant has it.
    pub fn card(self, suit: usize, rank: usize) -> Option<Card> {
        (suit < self.suits() && (1..=RANKS).contains(&rank)).then(|| Card::new(suit, rank))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl FromStr for Variant {
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Variant, InvalidInput> {
        if text.len() > MOST_BYTES {
            return Err(InvalidInput(format!("the variant {} is over {MOST_BYTES} bytes; {SUPPORTED}", excerpt(text))));
        }
        let (wanted, packed) = (fold(text), text.split_whitespace().collect::<String>().to_lowercase());
        if let Some(&named) = Variant::NAMED.iter().find(|named| fold(named.id()) == wanted) {
            return Ok(named);
        } else if let Some(description) = packed.strip_prefix(custom::PREFIX) {
            let wrong = |cause| InvalidInput(format!("the variant {} is wrong: {cause}", excerpt(text)));
            return custom::blueprint(description).map_err(wrong)?.keep().map(Variant::Other);
        }
        site::find(text).map(Variant::of_site).unwrap_or_else(|| {
            let meant = reworded(text).unwrap_or(&packed);
            // Comparing with every id takes milliseconds, and a batch may hold thousands of wrong names.
            let is_near = |id: &&str| id.get(..1) == meant.get(..1) && id.len().abs_diff(meant.len()) <= 8;
            let near = Vec::from_iter(IDS.iter().map(String::as_str).filter(is_near));
            let hint = Some(suggest(meant, &near)).filter(|hint| hint.ends_with('?')).map(|hint| hint + " ");
            Err(InvalidInput(format!("there is no variant {}; {}{SUPPORTED}", excerpt(text), hint.unwrap_or_default())))
        })
    }
}

/// Of every variant that has one and can be played.
static IDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let of_site = site::LISTINGS.iter().filter(|it| it.lacking_rule().is_none()).map(|it| it.id());
    Variant::NAMED.iter().map(Variant::to_string).chain(of_site).collect()
});

/// The id that has the words of `text` in another order, or lacks only the usual number of suits.
fn reworded(text: &str) -> Option<&'static str> {
    fn words(text: &str) -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).map(fold);
        words.filter(|word| !["", "and", "suits"].contains(&word.as_str())).collect()
    }
    static BY_WORDS: LazyLock<HashMap<BTreeSet<String>, &str>> =
        LazyLock::new(|| IDS.iter().rev().map(|id| (words(id), id.as_str())).collect());
    ["", " 5", " 6"].iter().find_map(|suits| BY_WORDS.get(&words(&format!("{text}{suits}"))).copied())
}

impl TryFrom<String> for Variant {
    type Error = InvalidInput;

    fn try_from(text: String) -> Result<Variant, InvalidInput> {
        text.parse()
    }
}

impl From<Variant> for &'static str {
    fn from(variant: Variant) -> &'static str {
        variant.id()
    }
}
