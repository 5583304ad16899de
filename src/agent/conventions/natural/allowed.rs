//! The plays, discards and clues that the conventions allow the mover.

use super::{ClueEffect, PrivateBeliefs};
use crate::agent::cards::{EVEN_ODDS, FOUR_IN_FIVE, GAMBLING_DECK, Guess};
use crate::game::{CardSet, SlotSet};

impl PrivateBeliefs<'_> {
    /// Whether an own card is as good as certain to play.
    #[inline]
    pub fn is_sure_play(&self, index: usize) -> bool {
        // The last life is not staked on a table that has broken its word.
        let takes_on_trust = self.view.lives_left() > 1 || (self.common.is_spotless && !self.common.is_wary);
        if takes_on_trust { self.believed[index] } else { self.known[index] }.is_subset(self.view.playable())
    }

    /// A sure play is always allowed. With a life to spare, so is a clued card at even odds, and any card at the end.
    #[inline]
    pub fn allowed_plays(&self) -> SlotSet {
        let (view, notes) = (self.view, self.own_notes());
        let ending = view.deck_left() <= GAMBLING_DECK;
        // A stranger's misplays cannot be foreseen, so lives are spent more carefully beside one.
        let least_odds = if self.common.is_spotless { EVEN_ODDS } else { FOUR_IN_FIVE };
        SlotSet::matching(notes.held(), |index| {
            let cards = self.believed[index];
            let may_gamble = view.lives_left() > 1 && (ending || notes.touched.contains(index));
            (self.is_sure_play(index) || may_gamble && cards.intersects(view.playable()))
                && (ending || Guess::new(cards, self.unseen).grade(view.playable()) >= least_odds)
        })
    }

    /// Identities that are trash, or of which another copy is in a hand.
    #[inline]
    pub fn spare(&self) -> CardSet {
        self.view.trash() | self.in_sight | self.clued_twice
    }

    /// The chop, and a clued card that may well be spare. With no chop to discard, any clued card.
    #[inline]
    pub fn allowed_discards(&self) -> SlotSet {
        let (seat, notes, spare) = (self.view.seat(), self.own_notes(), self.spare());
        let bound = self.common.is_binding();
        let may_be_spare =
            |cards: CardSet| cards.intersects(spare) && Guess::new(cards, self.unseen).grade(spare) >= EVEN_ODDS;
        let is_allowed = |index| match self.scream(index) {
            Some(scream) => !self.is_false(self.next_seat(), scream),
            None if notes.touched.contains(index) => notes.chop().is_none() || may_be_spare(self.announced[index]),
            None => !(bound && self.common.is_odd_discard(seat, index)),
        };
        if self.view.may_discard() { SlotSet::matching(notes.held(), is_allowed) } else { SlotSet::EMPTY }
    }

    /// Calls `offer` with each clue to `to` that announces nothing false.
    #[inline]
    pub fn for_allowed_clues(&self, to: usize, mut offer: impl FnMut(&ClueEffect)) {
        let mut stalls = false;
        for clue in self.view.clues_touching(self.hands[to].cards) {
            let effect = self.effect(to, clue);
            // All clues that change nothing are the same move.
            let idle = effect.after.says_no_more_than(&self.common.notes[to]);
            if !(effect.misleads | (idle & stalls)) {
                stalls |= idle;
                offer(&effect);
            }
        }
    }
}
