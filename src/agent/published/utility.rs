//! The utility of a state. The study gives no weights; these are ours, in thousandths of a point.

use arrayvec::ArrayVec;

use super::Method;
use crate::game::{Card, CardSet, End, MAX_HAND, Table};
use crate::knowledge::{Calculus, Copies, KnowledgeBase, Masks};

pub const POINT: i64 = 1_000;
/// Losing costs this much on top of the score.
const STRIKEOUT: i64 = 10_000;
/// Each strike, while the deck lasts.
const STRIKE: i64 = 1_000;
/// Each point that the discards have put out of reach.
const LOST_POINT: i64 = 400;
const CLUE_TOKEN: i64 = 50;
/// Each distinct card that its holder knows to be playable.
const KNOWN_PLAYABLE: i64 = 250;
/// For `modal`, each of those whose colour and rank its holder knows too.
const KNOWN_IDENTITY: i64 = 20;
/// Each other playable card in sight, times its holder's odds that it is playable.
const LIKELY_PLAYABLE: i64 = 250;
const KNOWN_TRASH: i64 = 30;
const KNOWN_CRITICAL: i64 = 100;
/// Drawing a playable card.
const PLAYABLE_DRAW: i64 = 50;
/// Each formula in a knowledge base.
const FORMULA: i64 = 3;

/// What a seat knows of its hand, as far as the mover can tell.
pub struct SeatKnowledge {
    /// What the knowledge base and the cards in sight leave to each slot.
    pub masks: Masks,
    pub unseen: Copies,
    /// Empty for the mover's own hand.
    pub faces: ArrayVec<Card, MAX_HAND>,
    pub formulas: usize,
}

impl SeatKnowledge {
    #[inline]
    pub fn new(
        table: &Table,
        seat: usize,
        unseen: Copies,
        faces: ArrayVec<Card, MAX_HAND>,
        method: Method,
    ) -> SeatKnowledge {
        let mut base = KnowledgeBase::from_clues(table, seat);
        if let Some(counting) = method.closure {
            base.close(&Calculus { unseen, counting });
        }
        let masks = base.masks().iter().map(|&cards| cards & unseen.cards()).collect();
        SeatKnowledge { masks, unseen, faces, formulas: base.size() }
    }

    /// The card's odds on its own, as a part of `whole`.
    pub fn odds(&self, index: usize, set: CardSet, whole: u32) -> u32 {
        let cards = self.masks[index];
        whole * self.unseen.count(cards & set) / self.unseen.count(cards).max(1)
    }
}

#[inline]
pub fn of<'a>(table: &Table, minds: impl Iterator<Item = &'a SeatKnowledge> + Clone, method: Method) -> i64 {
    let score = POINT * table.score() as i64;
    if table.end() == Some(End::Strikeout) {
        return score - STRIKEOUT;
    }
    let mut utility = score + CLUE_TOKEN * table.clue_tokens() as i64;
    if table.deck_left() > 0 {
        utility -= STRIKE * table.strikes() as i64;
    }
    utility -= LOST_POINT * (table.variant().max_score() - table.reachable_score()) as i64;
    if method.counts_size {
        utility += FORMULA * minds.clone().map(|mind| mind.formulas as i64).sum::<i64>();
    }
    utility + knowledge(table, minds, method)
}

/// The worth of knowing cards to be playable, trash or critical. Two copies of a playable card count once.
#[inline]
fn knowledge<'a>(table: &Table, minds: impl Iterator<Item = &'a SeatKnowledge> + Clone, method: Method) -> i64 {
    let (playable, mut utility) = (table.playable(), 0);
    let mut uncounted = playable;
    for mind in minds.clone() {
        for (index, &cards) in mind.masks.iter().enumerate().filter(|(_, cards)| !cards.is_empty()) {
            if cards.is_subset(playable) {
                let face = mind.faces.get(index).copied().or(cards.single());
                if face.is_none_or(|card| uncounted.contains(card)) {
                    utility +=
                        KNOWN_PLAYABLE + KNOWN_IDENTITY * i64::from(method.identity_bonus && cards.single().is_some());
                }
                uncounted -= face.map_or(CardSet::EMPTY, CardSet::of);
            } else if cards.is_subset(table.trash()) {
                utility += KNOWN_TRASH;
            }
            utility += KNOWN_CRITICAL * i64::from(cards.is_subset(table.critical()));
        }
    }
    for mind in minds {
        for (index, &card) in mind.faces.iter().enumerate() {
            if uncounted.contains(card) {
                uncounted -= CardSet::of(card);
                utility += i64::from(mind.odds(index, playable, LIKELY_PLAYABLE as u32));
            }
        }
    }
    utility
}

/// The utility of the drawn card, summed over every copy that it may be.
#[inline]
pub fn of_draws(table: &Table, unseen: Copies) -> i64 {
    PLAYABLE_DRAW * i64::from(unseen.count(table.playable()))
}
