//! What a seat may do when it cannot, or must not, discard.

use super::level::Chapter;
use super::notes::HGroupNotes;
use crate::game::{Card, CardId, CardIds};

impl HGroupNotes {
    /// Whether the seat to move has all tokens in hand, other than at the start.
    fn is_at_full_tokens(&self) -> bool {
        !self.table().may_discard() && self.table().turn() > 1
    }

    /// Whether the seat to move may give a clue that says nothing.
    pub(super) fn may_stall(&self, seat: usize) -> bool {
        self.must_not_discard || self.is_at_full_tokens() || self.is_locked(seat)
    }

    /// The cards of `to` that `giver` may save whatever they are: with all tokens any but the newest, and from a locked
    /// hand the chop. A play clue for a third seat would have come first.
    pub(super) fn savable_by_stall(&self, giver: usize, to: usize) -> CardIds {
        let (unprotected, others) = (self.unprotected(to), self.held() - self.hand(giver) - self.hand(to));
        let savable = match () {
            () if self.is_at_full_tokens() => unprotected - self.hand(to).newest().into_iter().collect(),
            () if unprotected.len() > 1 && self.is_locked(giver) => unprotected.oldest().into_iter().collect(),
            () => return CardIds::EMPTY,
        };
        let has_better = (self.faces(others) - self.faces(self.gotten())).intersects(self.table().playable());
        if has_better || !self.level.has(Chapter::Stalls) { CardIds::EMPTY } else { savable }
    }

    /// Whether the chop of the seat to move may be the last copy of a card that has just been lost.
    pub(super) fn risks_double_discard(&self, card: Card) -> bool {
        let (table, seat) = (self.table(), self.table().to_move());
        self.level.has(Chapter::Stalls)
            && table.critical().contains(card)
            && !self.faces(self.held() - self.hand(seat)).contains(card)
            && self.is_idle(seat)
            && self.chop(seat).is_some_and(|chop| table.possible(chop).contains(card))
    }

    /// A seat that is left with no token and nothing to discard plays its likeliest card, the newest of equals.
    pub(super) fn anxiety_play(&self, seat: usize) -> Option<CardId> {
        let table = self.table();
        if table.clue_tokens() > 0 || !self.level.has(Chapter::Stalls) || !self.is_locked(seat) {
            return None;
        }
        let odds = |id: CardId| 100 * (self.believed[id] & table.playable()).len() / self.believed[id].len().max(1);
        self.hand(seat).iter().filter(|&id| odds(id) > 0).max_by_key(|&id| odds(id))
    }
}
