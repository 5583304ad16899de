//! What may be said of a move and of its turn, as tests and in words.

use strum::{EnumCount, VariantArray};

use super::choices::MoveChoice;
use crate::game::{MAX_HAND, MAX_SUITS, RANKS, Rules};
use MoveFact::*;
use MoveScale::*;

/// A clue's *focus* is the newest card that it newly touches, or else the newest that it touches.
#[derive(Clone, Copy, PartialEq, Eq, EnumCount, VariantArray)]
pub enum MoveFact {
    IsPlay,
    IsDiscard,
    IsClue,

    // Of a card that is played or discarded.
    Newest,
    Touched,
    /// The oldest untouched card, or else the oldest.
    Chop,
    /// Neither that nor trash.
    OffChop,
    NewestUntouched,
    Proved,
    ProvedByClues,
    ProvedByTouches,
    /// Unproved, unless a misplay would cost nothing.
    Gamble,
    CannotPlay,
    Trash,
    TrashByClues,
    Critical,
    MayBeCritical,
    LikeliestPlay,
    LikeliestTrash,
    KnowsRank,
    KnowsSuit,
    Identified,
    /// It was some clue's focus when it could have been playable.
    Called,
    JustCalled,
    Fresh,
    Stale,

    // Of a card, for the last clue that touched it.
    Focus,
    NewestTouched,
    OldestTouched,
    OldestNew,
    OnlyTouched,
    /// It was the chop, and could have been a last copy.
    Warned,

    // Likewise, and of a clue.
    OfRank,
    OfColour,
    ProvesPlay,

    // Of a clue.
    ToNext,
    ToBusy,
    Idle,
    Wasted,
    Repeats,
    TouchesNew,
    TouchesMost,
    TouchesPlayable,
    /// It says something new of a playable card that nobody is about to play.
    Helps,
    Informs,
    Finishes,
    FocusPlays,
    FocusWanted,
    /// The focus is not playable, but its holder cannot tell.
    FocusMisleads,
    AnyMisleads,
    TouchesChop,
    SavesChop,
    /// It saves the chop by rank, tells of no playable card, and misleads nobody. Its receiver has nothing to play.
    Warns,
    TouchesTrash,
    TouchesOneAway,
}

const _: () = assert!(MoveFact::COUNT <= 64);

impl MoveFact {
    /// What follows "a card that", if it holds and if it does not. What is empty is never said.
    fn of_card(self) -> [&'static str; 2] {
        match self {
            Newest => ["is its newest", ""],
            Touched => ["has been clued", "no clue has touched"],
            Chop => ["is its oldest unclued one", "is not its oldest unclued one"],
            OffChop => ["is neither proved trash nor its oldest unclued one", ""],
            NewestUntouched => ["is its newest unclued one", ""],
            Proved => ["is proved playable", "is not proved playable"],
            ProvedByClues => ["its clues alone prove playable", "its clues do not prove playable without counting"],
            ProvedByTouches => ["", "is not proved playable by just the clues that touched it"],
            Gamble => ["is not proved playable", ""],
            CannotPlay => ["it can tell is not playable", ""],
            Trash => ["is proved to be trash", "may still be needed"],
            TrashByClues => ["its clues alone prove to be trash", ""],
            Critical => ["it knows to be a last copy", ""],
            MayBeCritical => ["may be a last copy", "cannot be a last copy"],
            LikeliestPlay => ["is its likeliest to play", "is not its likeliest to play"],
            KnowsRank => ["is of known rank", "is of unknown rank"],
            KnowsSuit => ["is of known colour", "is of unknown colour"],
            Identified => ["it knows by both colour and rank", "it does not know by both colour and rank"],
            Called => ["", "was never the newest which a clue touched"],
            JustCalled => ["is the newest which a clue has just touched", ""],
            Fresh => ["has just been clued", "has not been clued since its last turn"],
            Stale => ["may be a copy of one that was played since its clue", ""],
            OldestTouched => ["was the oldest that its clue touched", ""],
            OnlyTouched => ["was clued alone", "was not clued alone"],
            Warned => ["got a rank clue, perhaps as a warning, when it was next to be discarded", ""],
            OfRank => ["was last clued by rank", ""],
            OfColour => ["was last clued by colour", ""],
            _ => ["", ""],
        }
    }

    /// The same after "a clue that".
    fn of_clue(self) -> [&'static str; 2] {
        match self {
            OfRank => ["names a rank", ""],
            OfColour => ["names a colour", ""],
            ProvesPlay => ["proves a card playable", ""],
            ToNext => ["goes to the next seat", "goes past the next seat"],
            ToBusy => ["goes to a seat with a card to play", "goes to a seat with nothing to play"],
            Idle => ["tells nothing new", ""],
            Wasted => ["neither tells of a playable card nor saves a last copy", ""],
            Repeats => ["points at a card which is already about to be played", ""],
            TouchesNew => ["touches an unclued card", "touches only cards which were clued before"],
            TouchesMost => ["touches as many cards as any clue could", ""],
            TouchesPlayable => ["touches a playable card", ""],
            Informs => ["tells something new of a playable card", ""],
            Finishes => ["tells the rest of a playable card which was clued before", ""],
            FocusWanted => ["has a playable card as the newest which it touches", ""],
            FocusMisleads => {
                ["has an unplayable card as the newest which it touches", "cannot be taken for an order to misplay"]
            }
            TouchesChop => ["touches the oldest unclued card", ""],
            SavesChop => ["saves a last copy which is next to be discarded", ""],
            Warns => ["warns of a last copy which its holder is about to discard", ""],
            TouchesTrash => ["touches trash, such as a card which has been played already", ""],
            TouchesOneAway => ["touches a card which is one short of playable", ""],
            _ => ["", ""],
        }
    }
}

/// Something with several values, which count from 0. A clue is *about* the playable cards that it tells of, or else its focus.
#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum MoveScale {
    // Of a clue.
    NamedRank,
    NamedColour,
    Touches,
    // Of a card as far as it is known, or of those that a clue is about.
    Rank,
    Suit,
    Slot,
    /// A card's odds of playing, by counting, in tenths.
    Tenths,
    // Of the turn.
    Tokens,
    Lives,
    Deck,
    Stacked,
    OwnLastMove,
    LastMove,
    HoldsPlay,
    HoldsUnclued,
}

/// The most cards in the deck, for each value of [`Deck`] but the last.
pub const DECK_SIZES: [usize; 9] = [0, 1, 3, 5, 10, 15, 20, 25, 30];
/// The cards on the stacks that one value of [`Stacked`] stands for.
pub const STACKED_STEP: usize = 5;

impl MoveScale {
    /// The last stands for all larger ones too.
    const fn values(self) -> usize {
        match self {
            NamedRank | Rank | Stacked => RANKS,
            NamedColour | Suit => MAX_SUITS,
            Slot => MAX_HAND,
            Tenths => 10,
            Tokens => 9,
            Deck => DECK_SIZES.len() + 1,
            LastMove => 4,
            Touches | Lives | OwnLastMove => 3,
            HoldsPlay | HoldsUnclued => 2,
        }
    }

    const fn is_of_turn(self) -> bool {
        self as usize >= Tokens as usize
    }

    /// The bits of the values from `low` to `high`. A move's scales share one word, and a turn's another.
    #[inline]
    fn bits(self, low: usize, high: usize) -> u64 {
        const FIRST_BITS: [usize; MoveScale::VARIANTS.len()] = {
            let (mut firsts, mut place) = ([0; MoveScale::VARIANTS.len()], 1);
            while place < firsts.len() {
                if place != Tokens as usize {
                    firsts[place] = firsts[place - 1] + MoveScale::VARIANTS[place - 1].values();
                }
                assert!(firsts[place] + MoveScale::VARIANTS[place].values() <= 64);
                place += 1;
            }
            firsts
        };
        ((2 << high) - (1 << low)) << FIRST_BITS[self as usize]
    }

    #[inline]
    pub fn bit(self, value: usize) -> u64 {
        let value = value.min(self.values() - 1);
        self.bits(value, value)
    }

    /// The runs of values that are worth naming.
    fn ranges(self) -> impl Iterator<Item = (usize, usize)> {
        let last = self.values() - 1;
        let has_order = !matches!(self, NamedColour | Suit | OwnLastMove | LastMove);
        let names_each = !matches!(self, Tenths | Deck | Stacked);
        let all = (0..=last).flat_map(move |length| (0..=last - length).map(move |low| (low, low + length)));
        all.filter(move |&(low, high)| names_each && low == high || has_order && (low == 0) != (high == last))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveCondition {
    Is(MoveFact),
    Not(MoveFact),
    /// It has a value from the first to the second, and no other.
    Within(MoveScale, usize, usize),
}

use MoveCondition::*;

impl MoveCondition {
    /// All that have words, for clues or for cards. Of two that fit equally well, the first is the plainer.
    pub fn all(of_clue: bool) -> Vec<MoveCondition> {
        let facts = MoveFact::VARIANTS.iter().flat_map(|&fact| [Is(fact), Not(fact)]);
        let scales =
            MoveScale::VARIANTS.iter().flat_map(|&it| it.ranges().map(move |(low, high)| Within(it, low, high)));
        facts.filter(|it| !it.fact_words(of_clue).is_empty()).chain(scales).collect()
    }

    #[inline]
    pub fn holds(self, choice: &MoveChoice) -> bool {
        match self {
            Is(fact) => choice.is(fact),
            Not(fact) => !choice.is(fact),
            Within(scale, low, high) => {
                let values = if scale.is_of_turn() { choice.setting } else { choice.scales };
                let values = values & scale.bits(0, scale.values() - 1);
                values != 0 && values & !scale.bits(low, high) == 0
            }
        }
    }

    pub fn is_of_turn(self) -> bool {
        matches!(self, Within(scale, ..) if scale.is_of_turn())
    }

    /// Whether it bears on how good a move is, so that an author may well have meant the bot to go by it.
    pub fn is_a_reason(self) -> bool {
        match self {
            Within(scale, ..) => matches!(scale, Tenths | HoldsPlay | HoldsUnclued),
            Is(fact) | Not(fact) => {
                matches!(fact, Proved | ProvedByClues | ProvedByTouches | Gamble | LikeliestPlay | Trash | TrashByClues)
                    || matches!(fact, Called | JustCalled)
                    || matches!(fact, ProvesPlay | Informs | FocusWanted | FocusMisleads | Repeats | ToBusy | ToNext)
                    || matches!(fact, Finishes | TouchesNew)
            }
        }
    }

    fn fact_words(self, of_clue: bool) -> &'static str {
        let words = |fact: MoveFact| if of_clue { fact.of_clue() } else { fact.of_card() };
        match self {
            Is(fact) => words(fact)[0],
            Not(fact) => words(fact)[1],
            Within(..) => "",
        }
    }

    /// What follows "a card that" or "a clue that"; or, if it is of the turn, what opens a sentence.
    pub fn words(self, of_clue: bool, rules: &Rules) -> String {
        let Within(scale, low, high) = self else { return self.fact_words(of_clue).to_owned() };
        let is_open = high + 1 == scale.values();
        // As in "3 or more", where the value 0 stands for `first`.
        let count = |first: usize, noun: &str| match (low + first, high + first) {
            (low, _) if is_open => format!("{low} or more {noun}s"),
            (0, 0) => format!("no {noun}"),
            (1, 1) => format!("one {noun}"),
            (low, high) if low == high => format!("{low} {noun}s"),
            (_, high) => format!("{high} or fewer {noun}s"),
        };
        let lower = Vec::from_iter((low + 1..=high).map(|rank| rank.to_string())).join(", ");
        let ranks = if low == high { format!("a {}", low + 1) } else { format!("a {lower} or {}", high + 1) };
        let slots = match (low + 1, (high + 1).min(rules.hand_size.into())) {
            (1, 1) => "slot 1, the oldest".to_owned(),
            (low, high) if low >= high => format!("slot {low}"),
            (low, high) => format!("slots {low} to {high}"),
        };
        match scale {
            NamedRank => format!("names {ranks}"),
            NamedColour => format!("names {}", rules.variant.colour_name(low)),
            Touches => format!("touches {}", count(1, "card")),
            Rank if of_clue => format!("is about {ranks}"),
            Rank => format!("it knows to be {ranks}"),
            Suit if of_clue => format!("is about a {} card", rules.variant.suit_name(low)),
            Suit => format!("it knows to be {}", rules.variant.suit_name(low)),
            Slot if of_clue => format!("is about a card in {slots}"),
            Slot => format!("is in {slots}"),
            Tenths if is_open => format!("plays at odds of {}% or more", 10 * low),
            Tenths => format!("plays at odds under {}%", 10 * (high + 1)),
            Tokens if low == usize::from(rules.max_clue_tokens) => "with every clue token in hand".to_owned(),
            Tokens if (low, high) == (0, 1) => "with one clue token or none".to_owned(),
            Tokens => format!("with {}", count(0, "clue token")),
            Lives => format!("with {} left", count(1, "life").replace("lifes", "lives")),
            Deck if high == 0 => "in the final round".to_owned(),
            Deck if low == 1 => "before the final round".to_owned(),
            Deck if is_open => format!("with over {} cards in the deck", DECK_SIZES[low - 1]),
            Deck => format!("with {} or fewer cards in the deck", DECK_SIZES[high]),
            Stacked if is_open => format!("once {} cards have been played", STACKED_STEP * low),
            Stacked => format!("until {} cards have been played", STACKED_STEP * (high + 1)),
            OwnLastMove => format!("when its last move was {}", ["a play", "a discard", "a clue"][low]),
            LastMove => format!("right after a partner's {}", ["play", "discard", "clue", "misplay"][low]),
            HoldsPlay => format!("while it holds {} sure play", ["no", "a"][low]),
            HoldsUnclued => format!("while it holds {} unclued card", ["no", "an"][low]),
        }
    }
}
