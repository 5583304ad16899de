use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// Ranks in a suit.
pub const RANKS: usize = 5;
/// Suits in the largest variant.
pub const MAX_SUITS: usize = 6;
/// Identities in the largest variant.
pub const IDENTITIES: usize = MAX_SUITS * RANKS;
/// Physical cards in the largest variant.
pub const MAX_CARDS: usize = 60;

/// A physical card: its index in the deck, top card first.
pub type CardId = u8;

/// An identity, such as the red 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// Stands for a card that the writer of a record could not see. It is in no variant's sets.
    pub(super) const UNSEEN: Card = Card(31);

    /// The card of a suit (from 0) and a rank (from 1). [`Variant::card`](super::Variant::card) checks its input.
    #[doc(hidden)]
    #[inline]
    pub const fn new(suit: usize, rank: usize) -> Card {
        debug_assert!(suit < MAX_SUITS && rank >= 1 && rank <= RANKS);
        Card((suit * RANKS + rank - 1) as u8)
    }

    /// The inverse of [`Card::index`].
    #[doc(hidden)]
    #[inline]
    pub const fn from_index(index: usize) -> Card {
        debug_assert!(index < IDENTITIES);
        Card(index as u8)
    }

    /// `5 * suit + rank - 1`.
    #[doc(hidden)]
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 31) as usize
    }

    /// The suit, from 0.
    #[inline]
    pub const fn suit(self) -> usize {
        self.index() / RANKS
    }

    /// The rank, from 1.
    #[inline]
    pub const fn rank(self) -> usize {
        self.index() % RANKS + 1
    }

    pub(super) fn seen(self) -> Option<Card> {
        (self != Card::UNSEEN).then_some(self)
    }
}

/// A set of identities, with the operators `&`, `|` and `-`.
// Bit `i` is the card of index `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardSet(#[doc(hidden)] pub u32);

impl CardSet {
    #[doc(hidden)]
    pub const EMPTY: CardSet = CardSet(0);

    #[doc(hidden)]
    #[inline]
    pub const fn of(card: Card) -> CardSet {
        CardSet(1 << card.index())
    }

    #[doc(hidden)]
    #[inline]
    pub const fn of_suit(suit: usize) -> CardSet {
        CardSet(0b11111 << (suit * RANKS))
    }

    /// The cards of a rank in all six suits.
    #[doc(hidden)]
    #[inline]
    pub const fn of_rank(rank: usize) -> CardSet {
        CardSet(0x0210_8421 << (rank - 1))
    }

    /// This set or the empty one, without a branch.
    #[doc(hidden)]
    #[inline]
    pub const fn only_if(self, condition: bool) -> CardSet {
        CardSet(self.0 * condition as u32)
    }

    /// What a clue that touches these identities allows a card to be, given whether it touched that card.
    #[doc(hidden)]
    #[inline]
    pub const fn or_complement(self, touched: bool) -> CardSet {
        CardSet(self.0 ^ (touched as u32).wrapping_sub(1))
    }

    /// Whether `card` is in the set.
    #[inline]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.index() & 1 != 0
    }

    /// Whether the set has no identity.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of identities.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether every member is in `other` too.
    #[inline]
    pub const fn is_subset(self, other: CardSet) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether some member is in `other` too.
    #[inline]
    pub const fn intersects(self, other: CardSet) -> bool {
        self.0 & other.0 != 0
    }

    /// The only member, if there is exactly one.
    #[inline]
    pub const fn single(self) -> Option<Card> {
        if self.0 != 0 && self.0 & (self.0 - 1) == 0 { Some(Card(self.0.trailing_zeros() as u8)) } else { None }
    }

    /// The members, by suit and then rank.
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| Card(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }

    /// The suits that some member has.
    #[doc(hidden)]
    pub fn suits(self) -> impl Iterator<Item = usize> {
        (0..MAX_SUITS).filter(move |&suit| self.intersects(CardSet::of_suit(suit)))
    }

    /// Bit `r - 1` is set if some member has rank `r`.
    #[doc(hidden)]
    #[inline]
    pub const fn rank_bits(self) -> u32 {
        let folded = self.0 | self.0 >> 15;
        (folded | folded >> 5 | folded >> 10) & 31
    }

    /// The set as products of suits and ranks, one for each set of ranks that some suit has.
    #[doc(hidden)]
    pub fn products(self) -> impl Iterator<Item = CardSet> {
        let ranks_of = move |suit| (self & CardSet::of_suit(suit)).rank_bits();
        let firsts = self.suits().filter(move |&suit| (0..suit).all(|earlier| ranks_of(earlier) != ranks_of(suit)));
        firsts.map(move |first| self.iter().filter(|card| ranks_of(card.suit()) == ranks_of(first)).collect())
    }

    /// The set as whole suits, then whole ranks, then single cards, where `all` is every identity.
    #[doc(hidden)]
    pub fn groups(self, all: CardSet) -> impl Iterator<Item = CardGroup> {
        let suits = all.suits().map(|suit| (CardGroup::Suit(suit), CardSet::of_suit(suit)));
        let ranks = all.ranks().map(move |rank| (CardGroup::Rank(rank), CardSet::of_rank(rank) & all));
        let singles = self.iter().map(|card| (CardGroup::Single(card), CardSet::of(card)));
        let mut left = self;
        suits.chain(ranks).chain(singles).filter(move |group| group.1.is_subset(self)).filter_map(
            move |(group, cards)| {
                let is_needed = cards.intersects(left);
                left -= cards;
                is_needed.then_some(group)
            },
        )
    }

    /// The ranks that some member has.
    #[doc(hidden)]
    pub fn ranks(self) -> impl Iterator<Item = usize> {
        (1..=RANKS).filter(move |&rank| self.intersects(CardSet::of_rank(rank)))
    }
}

/// Identities that one word names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardGroup {
    Suit(usize),
    Rank(usize),
    Single(Card),
}

impl FromIterator<Card> for CardSet {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> CardSet {
        cards.into_iter().fold(CardSet::EMPTY, |set, card| set | CardSet::of(card))
    }
}

/// Gives a set of bits `&`, `|` and `-`, and their assigning forms.
macro_rules! set_operators {
    ($set:ident) => {
        set_operators!($set BitAnd bitand BitAndAssign bitand_assign, |a, b| a & b);
        set_operators!($set BitOr bitor BitOrAssign bitor_assign, |a, b| a | b);
        set_operators!($set Sub sub SubAssign sub_assign, |a, b| a & !b);
    };
    ($set:ident $op:ident $method:ident $assign_op:ident $assign:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $op for $set {
            type Output = $set;
            #[inline]
            fn $method(self, other: $set) -> $set {
                let ($a, $b) = (self.0, other.0);
                $set($bits)
            }
        }
        impl $assign_op for $set {
            #[inline]
            fn $assign(&mut self, other: $set) {
                *self = $op::$method(*self, other);
            }
        }
    };
}
pub(super) use set_operators;

set_operators!(CardSet);
