//! Other-Play's symmetry: a seat sees the suits in an order of its own.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::game::{Card, CardSet, Clue, MAX_SUITS, Move, RANKS, SplitMix, Variant};

/// By suit, the suit that it is shown as. Its colour goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colouring([u8; MAX_SUITS]);

impl Colouring {
    const PLAIN: Colouring = Colouring([0, 1, 2, 3, 4, 5]);

    /// The first suit, and those that can change places with it and leave the rules as they are.
    pub fn alike_suits(variant: Variant) -> ArrayVec<u8, MAX_SUITS> {
        let is_alike = |&suit: &u8| {
            let mut swap = Colouring::PLAIN;
            swap.0.swap(0, suit.into());
            variant.cards().iter().all(|card| variant.copies(card) == variant.copies(swap.card(card)))
                && variant.clues().all(|it| swap.cards(variant.touched_by(it)) == variant.touched_by(swap.clue(it)))
        };
        (0..variant.suits().min(variant.colours()) as u8).filter(is_alike).collect()
    }

    /// Every order of `suits` is equally likely, and the others keep their places.
    pub fn shuffled(suits: &ArrayVec<u8, MAX_SUITS>, rng: &mut SplitMix) -> Colouring {
        let (mut colouring, mut shown) = (Colouring::PLAIN, suits.clone());
        rng.shuffle(&mut shown);
        suits.iter().zip(shown).for_each(|(&suit, shown)| colouring.0[usize::from(suit)] = shown);
        colouring
    }

    pub fn inverse(self) -> Colouring {
        let mut inverse = self;
        (0..).zip(self.0).for_each(|(suit, shown)| inverse.0[usize::from(shown)] = suit);
        inverse
    }

    #[inline]
    pub fn suit(self, suit: usize) -> usize {
        self.0[suit].into()
    }

    #[inline]
    pub fn card(self, card: Card) -> Card {
        Card::new(self.suit(card.suit()), card.rank())
    }

    #[inline]
    pub fn cards(self, cards: CardSet) -> CardSet {
        CardSet(self.groups(cards.0, RANKS))
    }

    /// Moves the groups of `width` bits, of which each suit has one.
    #[inline]
    pub(super) fn groups(self, bits: u32, width: usize) -> u32 {
        let moved = |suit| (bits >> (suit * width) & ((1 << width) - 1)) << (self.suit(suit) * width);
        (0..MAX_SUITS).map(moved).fold(0, |all, group| all | group)
    }

    #[inline]
    pub fn clue(self, clue: Clue) -> Clue {
        match clue {
            Clue::Colour(colour) => Clue::Colour(self.0[usize::from(colour)]),
            Clue::Rank(_) => clue,
        }
    }

    #[inline]
    pub fn action(self, action: Move) -> Move {
        match action {
            Move::Clue { to, clue } => Move::Clue { to, clue: self.clue(clue) },
            _ => action,
        }
    }
}
