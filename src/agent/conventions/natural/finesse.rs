//! Prompts and finesses: a play clue on a card one away from playable asks a seat in between for the missing card.

use super::PrivateBeliefs;
use super::announcements::finesse_card;
use crate::agent::cards::predecessors;
use crate::game::{Card, CardId, CardSet};

/// What a finesse in progress asks of the mover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FinesseDuty {
    /// Play the own card at `index`, which must be `needed`, for the card that seat `to` was clued.
    Play { index: usize, needed: CardSet, to: usize },
    /// A later seat holds the missing card; give no clue that would change what it plays.
    Wait,
}

impl PrivateBeliefs<'_> {
    /// The playable identity that `card` is waiting for, if no announced card supplies it.
    #[inline]
    pub(super) fn missing_link(&self, card: Card) -> CardSet {
        (predecessors(CardSet::of(card)) & self.view.playable()) - self.queued
    }

    /// The last seat before `to` whose finesse card is `needed`, and that card's index.
    #[inline]
    pub(super) fn responder(&self, to: usize, needed: CardSet) -> Option<(usize, usize)> {
        let (view, common) = (self.view, self.common);
        let holds_it = |seat: usize| {
            let index = finesse_card(&common.notes[seat], needed, view.playable(), view.trash())?;
            (common.is_spotless && needed.contains(self.hands[seat].faces[index])).then_some((seat, index))
        };
        view.others(view.seat()).take_while(|&seat| seat != to).filter_map(holds_it).last()
    }

    /// Whether `responder` could think that another seat is meant, as at tables that also finesse out of turn.
    #[inline]
    pub(super) fn is_ambiguous(&self, [giver, responder, to]: [usize; 3], needed: CardSet) -> bool {
        let may_be_meant = |seat: usize| {
            let (hand, newest) = (&self.hands[seat], self.common.notes[seat].untouched().newest());
            hand.clued.intersects(needed) || newest.is_some_and(|index| needed.contains(hand.faces[index]))
        };
        self.view.others(responder).filter(|&seat| seat != giver && seat != to).any(may_be_meant)
    }

    /// Looks for a play clue, since the mover's last turn, on a card that is not what the clue announced.
    #[inline]
    pub fn duty(&self) -> Option<FinesseDuty> {
        let (view, common) = (self.view, self.common);
        let asks = |to: usize, id: CardId| {
            let (card, claim) = (view.card(id)?, common.claims[usize::from(id)]?);
            let (needed, giver) = (predecessors(CardSet::of(card)) & view.playable(), usize::from(claim.giver));
            if claim.cards.contains(card) || needed.is_empty() || !common.is_spotless {
                return None;
            }
            // The clue must have come from a seat that moves after its receiver; else the mover is not in between.
            if view.others(view.seat()).take_while(|&seat| seat != to).any(|seat| seat == giver) {
                return None;
            }
            if self.responder(to, needed).is_some() {
                return Some(FinesseDuty::Wait);
            }
            if self.misleaders[giver] || self.is_ambiguous([giver, view.seat(), to], needed) {
                return None;
            }
            let index = finesse_card(self.own_notes(), needed, view.playable(), view.trash())?;
            self.known[index].intersects(needed).then_some(FinesseDuty::Play { index, needed, to })
        };
        view.others(view.seat()).find_map(|to| asks(to, common.fresh_promise[to]?))
    }
}
