//! The knowledge base of the published method: a seat's necessities about its own cards.

use super::{Calculus, Copies, Counting, Fact, Masks, clue_masks};
use crate::game::{CardSet, RANKS, Table, Variant, View};

/// A list of literals, held as the identities that they leave to each card. Whatever contradicts
/// none of them is possible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnowledgeBase {
    variant: Variant,
    seat: usize,
    masks: Masks,
    /// Bits of the cards whose one remaining colour or rank is stated, not just left over.
    affirmed: u8,
    closed: bool,
}

impl KnowledgeBase {
    /// What the clues have said to a seat, which is common knowledge.
    #[inline]
    pub fn from_clues(table: &Table, seat: usize) -> KnowledgeBase {
        let affirmed = table.hand(seat).iter().rev().fold(0, |bits, &id| bits << 1 | u8::from(table.is_touched(id)));
        KnowledgeBase { variant: table.variant(), seat, masks: clue_masks(table, seat), affirmed, closed: false }
    }

    /// A seat's base as `probability` holds it (`None`), or as `modal` does.
    pub fn of(view: &View, counting: Option<Counting>) -> KnowledgeBase {
        let mut base = KnowledgeBase::from_clues(view, view.seat());
        if let Some(counting) = counting {
            base.close(&Calculus { unseen: Copies::new(&view.unseen()), counting });
        }
        base
    }

    /// Adds what the calculus derives.
    #[inline]
    pub fn close(&mut self, calculus: &Calculus) {
        calculus.derive(&mut self.masks);
        (self.affirmed, self.closed) = (u8::MAX, true);
    }

    #[inline]
    pub fn masks(&self) -> &[CardSet] {
        &self.masks
    }

    /// The length of [`KnowledgeBase::formulas`], without building them.
    #[inline]
    pub fn size(&self) -> usize {
        let aspects = self.variant.suits() + RANKS;
        let size = |(index, &cards): (usize, &CardSet)| {
            let (suits, ranks) = count_suits_and_ranks(cards);
            let denied = aspects - suits - ranks + (suits * ranks - cards.len());
            let affirmed = usize::from(suits == 1) + usize::from(ranks == 1);
            denied + affirmed * usize::from(self.affirmed >> index & 1) + usize::from(self.closed && affirmed == 2)
        };
        self.masks.iter().enumerate().map(size).sum()
    }

    /// For each card: the colours and ranks ruled out, the identities ruled out besides, and the
    /// colour, rank and identity that it is known to have.
    pub fn formulas(&self) -> Vec<String> {
        let mut formulas = Vec::new();
        for (index, &cards) in self.masks.iter().enumerate() {
            let atom = |fact: Fact| fact.formula(self.variant, self.seat, index);
            let suits = (0..self.variant.suits()).map(|suit| (Fact::Suit(suit), CardSet::of_suit(suit)));
            let ranks = (1..=RANKS).map(|rank| (Fact::Rank(rank), CardSet::of_rank(rank)));
            let mut undenied = self.variant.cards();
            for (fact, fitting) in suits.chain(ranks) {
                if !cards.intersects(fitting) {
                    undenied -= fitting;
                    formulas.push(format!("!{}", atom(fact)));
                } else if cards.is_subset(fitting) && self.affirmed >> index & 1 != 0 {
                    formulas.push(atom(fact));
                }
            }
            formulas.extend((undenied - cards).iter().map(|card| format!("!{}", atom(Fact::Is(card)))));
            formulas.extend(cards.single().filter(|_| self.closed).map(|card| atom(Fact::Is(card))));
        }
        formulas
    }
}

#[inline]
fn count_suits_and_ranks(CardSet(bits): CardSet) -> (usize, usize) {
    let suits = CardSet(bits | bits >> 1 | bits >> 2 | bits >> 3 | bits >> 4) & CardSet::of_rank(1);
    let folded = bits | bits >> 15;
    let ranks = CardSet(folded | folded >> 5 | folded >> 10) & CardSet::of_suit(0);
    (suits.len(), ranks.len())
}
