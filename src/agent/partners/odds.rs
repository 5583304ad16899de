//! The odds of the own cards.

use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::game::{Card, CardSet, MAX_HAND, View};
use crate::knowledge::{Copies, clue_masks, known_masks, narrow};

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

    /// For each card, every identity that knowledge allows, with a probability above 0.
    pub fn listed(&self, view: &View) -> Vec<Vec<(Card, f64)>> {
        let list = |(cards, odds): (&CardSet, &PerIdentity)| {
            let weight = |card: Card| f64::from(odds[card.index()]).max(1e-9);
            let total: f64 = cards.iter().map(weight).sum();
            cards.iter().map(|card| (card, weight(card) / total)).collect()
        };
        known_masks(view).iter().zip(&self.cards).map(list).collect()
    }
}

/// Where the running sum of `odds` passes `point`. Rounding may leave it short, and then the likeliest is taken.
pub fn index_at(odds: &[f32], point: f32) -> usize {
    let mut left = point;
    let passes = |odds: &f32| {
        left -= odds;
        left < 0.0
    };
    odds.iter().position(passes).or_else(|| (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b]))).unwrap_or(0)
}
