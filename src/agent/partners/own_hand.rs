//! What a partner's moves say about the own hand, under one model of that partner.
//!
//! Each card has a weight for each identity. A model is judged with hindsight: its weight is the mean of those weights
//! over what the cards can still be, so a clue that turns out a lie counts against it once the card is seen.

use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::game::{Card, CardSet, MAX_HAND, SlotSet, View};
use crate::knowledge::{Copies, clue_masks, narrow};

/// The probability of each identity of each own card. Each card is taken alone.
#[derive(Clone, Copy, Default)]
pub struct HandOdds {
    pub held: usize,
    pub cards: [PerIdentity; MAX_HAND],
}

impl HandOdds {
    #[inline]
    pub fn by_counting(view: &View) -> HandOdds {
        let (counts, mut masks) = (view.unseen(), clue_masks(view, view.seat()));
        if !narrow(&mut masks, Copies::new(&counts)) {
            masks = clue_masks(view, view.seat());
        }
        let mut odds = HandOdds { held: masks.len(), cards: [counts.map(f32::from); MAX_HAND] };
        masks.iter().enumerate().for_each(|(index, &mask)| odds.weigh(index, &indicator(mask)));
        odds
    }

    /// Multiplies a card's odds by `weights`, and brings their sum back to 1.
    #[inline]
    pub fn weigh(&mut self, index: usize, weights: &PerIdentity) {
        let scale = 1.0 / dot(&self.cards[index], weights).max(f32::MIN_POSITIVE);
        self.cards[index].iter_mut().zip(weights).for_each(|(odds, weight)| *odds *= weight * scale);
    }

    #[inline]
    pub fn chance(&self, index: usize, set: CardSet) -> f32 {
        dot(&self.cards[index], &indicator(set))
    }
}

/// How a move's likelihood depends on which cards of one hand are playable. It is the sum of three explanations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandEvidence {
    /// The move has the likelihood `hit` if all of `all` are playable, and one of `any` unless that is empty.
    pub all: SlotSet,
    pub any: SlotSet,
    pub hit: f32,
    /// It has the likelihood `quiet` if the mover saw nothing to tell. Each playable card of `tellable` would have
    /// been told with the probability `eagerness`.
    pub tellable: SlotSet,
    pub eagerness: f32,
    pub quiet: f32,
    /// It is a slip.
    pub slip: f32,
}

impl HandEvidence {
    pub const NONE: HandEvidence = HandEvidence {
        all: SlotSet::EMPTY,
        any: SlotSet::EMPTY,
        hit: 0.0,
        tellable: SlotSet::EMPTY,
        eagerness: 0.0,
        quiet: 0.0,
        slip: 1.0,
    };

    /// The likelihood, when each card is playable with the probability that `playable` gives.
    #[inline]
    pub fn likelihood(&self, playable: impl Fn(usize) -> f32) -> f32 {
        let product =
            |slots: SlotSet, factor: &dyn Fn(f32) -> f32| slots.iter().map(|it| factor(playable(it))).product::<f32>();
        let some = if self.any.is_empty() { 1.0 } else { 1.0 - product(self.any, &|odds| 1.0 - odds) };
        let nothing = product(self.tellable, &|odds| 1.0 - self.eagerness * odds);
        self.hit * product(self.all, &|odds| odds) * some + self.quiet * nothing + self.slip
    }
}

/// A move's likelihood if one card is among `cards`, and if it is not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardEvidence {
    pub index: usize,
    pub cards: CardSet,
    pub inside: f32,
    pub outside: f32,
}

#[derive(Clone, Copy)]
pub struct HandWeights {
    pub cards: [PerIdentity; MAX_HAND],
    /// The likelihood that is settled, as the cards' weights leave it out.
    pub settled: f32,
}

/// No identity is ruled out for good, which also keeps the numbers from turning denormal.
const LEAST_WEIGHT: f32 = 1e-4;

impl HandWeights {
    pub const EVEN: HandWeights = HandWeights { cards: [[1.0; 32]; MAX_HAND], settled: 1.0 };

    /// The likelihood of all the evidence, as the own cards stand now.
    #[inline]
    pub fn likelihood(&self, odds: &HandOdds) -> f32 {
        (0..odds.held).fold(self.settled, |product, index| product * dot(&self.cards[index], &odds.cards[index]))
    }

    /// Takes in a move. What it says of several cards together is kept as what it says of each alone.
    #[inline]
    pub fn update(&mut self, odds: &HandOdds, playable: &PerIdentity, hand: &HandEvidence, card: Option<CardEvidence>) {
        let (slots, mut chances) = (hand.all | hand.any | hand.tellable, [0.0; MAX_HAND]);
        for index in slots.iter() {
            let weighed: PerIdentity = std::array::from_fn(|it| self.cards[index][it] * odds.cards[index][it]);
            chances[index] = dot(&weighed, playable) / dot(&weighed, &[1.0; 32]).max(f32::MIN_POSITIVE);
        }
        let total = hand.likelihood(|index| chances[index]);
        self.settled *= total;
        for index in slots.iter() {
            let given = |value: f32| hand.likelihood(|it| if it == index { value } else { chances[it] }) / total;
            self.scale(index, playable, given(1.0), given(0.0));
        }
        if let Some(CardEvidence { index, cards, inside, outside }) = card {
            self.scale(index, &indicator(cards), inside, outside);
        }
    }

    #[inline]
    fn scale(&mut self, index: usize, set: &PerIdentity, inside: f32, outside: f32) {
        for (weight, member) in self.cards[index].iter_mut().zip(set) {
            *weight = (*weight * (outside + member * (inside - outside))).max(LEAST_WEIGHT);
        }
    }

    /// The own card at `index` has left the hand, and was `card`.
    #[inline]
    pub fn reveal(&mut self, index: usize, card: Card) {
        self.settled *= self.cards[index][card.index()];
        self.cards.copy_within(index + 1.., index);
        self.cards[MAX_HAND - 1] = [1.0; 32];
    }
}
