//! The mover's private picture: what the table believes, sharpened by the cards in sight.

use super::Reasoning;
use super::common_beliefs::CommonBeliefs;
use super::notes::HandNotes;
use crate::agent::cards::{avoid, prefer, reach};
use crate::agent::conventions::HandMasks;
use crate::game::{Card, CardSet, MAX_HAND, MAX_PLAYERS, SlotSet, View};
use crate::knowledge::{Copies, narrow};

/// Another seat's hand, as the mover sees it.
#[derive(Clone, Copy)]
pub struct VisibleHand {
    pub faces: [Card; MAX_HAND],
    /// The same, each as a set of one.
    pub masks: HandMasks,
    pub cards: CardSet,
    /// The identities of its clued cards.
    pub clued: CardSet,
    /// Identities that the mover knows its holder to rule out, by counting.
    pub ruled_out: CardSet,
    /// Identities that the mover knows its holder to see clued in other hands.
    pub clued_elsewhere: CardSet,
}

pub struct PrivateBeliefs<'a> {
    pub common: &'a CommonBeliefs,
    pub view: &'a View<'a>,
    pub unseen: Copies,
    pub hands: [VisibleHand; MAX_PLAYERS],
    /// For each own card, what rules, clues and sight allow.
    pub known: [CardSet; MAX_HAND],
    /// What announcements also allow.
    pub announced: [CardSet; MAX_HAND],
    /// What is left once clued cards are presumed to be useful and to be no copies of each other.
    pub believed: [CardSet; MAX_HAND],
    /// Identities in other hands.
    pub in_sight: CardSet,
    /// Identities that are surely held as a clued card, by anyone.
    pub clued: CardSet,
    /// Identities that are held twice in sight, clued or not.
    pub doubled: CardSet,
    pub clued_twice: CardSet,
    /// Identities of the cards that are surely on their way to the stacks.
    pub queued: CardSet,
    /// What is playable, now or after those.
    pub ahead: CardSet,
}

impl<'a> PrivateBeliefs<'a> {
    #[inline]
    pub fn new(common: &'a CommonBeliefs, view: &'a View<'a>) -> PrivateBeliefs<'a> {
        let none = CardSet::EMPTY;
        let blank = VisibleHand {
            faces: [Card::from_index(0); MAX_HAND],
            masks: HandMasks::default(),
            cards: none,
            clued: none,
            ruled_out: none,
            clued_elsewhere: none,
        };
        let mut beliefs = PrivateBeliefs {
            common,
            view,
            unseen: Copies::new(view.all_left()),
            hands: [blank; MAX_PLAYERS],
            known: [none; MAX_HAND],
            announced: [none; MAX_HAND],
            believed: [none; MAX_HAND],
            in_sight: none,
            clued: none,
            doubled: none,
            clued_twice: none,
            queued: none,
            ahead: none,
        };
        beliefs.look_at_others();
        beliefs.work_out_own_hand();
        beliefs.work_out_what_others_know();
        beliefs
    }

    #[inline]
    pub fn own_notes(&self) -> &'a HandNotes {
        &self.common.notes[self.view.seat()]
    }

    #[inline]
    pub fn next_seat(&self) -> usize {
        self.view.seat_after(self.view.seat(), 1)
    }

    /// What an own card is likely to be, since partners would have clued it otherwise.
    #[inline]
    pub fn likely(&self, index: usize) -> CardSet {
        avoid(self.believed[index], self.common.passed_over[self.view.own_hand()[index]])
    }

    #[inline]
    fn look_at_others(&mut self) {
        for seat in self.view.others(self.view.seat()) {
            let (hand, touched) = (&mut self.hands[seat], self.common.notes[seat].touched);
            for (index, (_, card)) in self.view.cards(seat).enumerate() {
                let face = CardSet::of(card);
                let if_in = |slots: SlotSet| face.only_if(slots.contains(index));
                hand.faces[index] = card;
                hand.masks.push(face);
                hand.cards |= face;
                hand.clued |= if_in(touched);
                self.unseen.remove(card);
                self.doubled |= self.in_sight & face;
                self.in_sight |= face;
                self.clued_twice |= self.clued & if_in(touched);
                self.clued |= if_in(touched);
                self.queued |= if_in(self.common.queued[seat]);
            }
        }
    }

    #[inline]
    fn work_out_own_hand(&mut self) {
        let (view, notes) = (self.view, self.own_notes());
        let (held, playable, trash) = (view.own_hand().len(), view.playable(), view.trash());
        for (known, &id) in self.known.iter_mut().zip(view.own_hand()) {
            *known = view.possible(id) & self.unseen.cards();
        }
        if self.common.reasoning >= Reasoning::Hand && !notes.touched.is_empty() {
            narrow(&mut self.known[..held], self.unseen);
        }
        let mut exact = CardSet::EMPTY;
        for index in 0..held {
            self.announced[index] = prefer(self.known[index], notes.masks[index]);
            self.believed[index] = self.announced[index];
        }
        for index in notes.presumed.iter() {
            self.believed[index] = avoid(avoid(self.announced[index], trash), self.clued);
        }
        for index in notes.touched.iter() {
            if self.believed[index].single().is_some() {
                self.clued_twice |= (self.clued | exact) & self.believed[index];
                exact |= self.believed[index];
            }
        }
        let own_queue = self.common.queued[view.seat()];
        for index in notes.presumed.iter() {
            let mut believed = avoid(self.believed[index], exact);
            if notes.promised.contains(index) && !believed.is_subset(playable) {
                let links =
                    (own_queue - SlotSet::of(index)).iter().fold(self.queued, |links, own| links | self.believed[own]);
                believed = prefer(believed, reach(playable, links));
            }
            self.believed[index] = believed;
        }
        for index in own_queue.iter().filter(|&index| self.believed[index].single().is_some()) {
            self.queued |= self.believed[index];
        }
        self.clued |= exact;
        self.ahead = reach(playable, self.queued);
    }

    /// A partner sees all that the mover sees but their own hand, and the mover's hand besides.
    #[inline]
    fn work_out_what_others_know(&mut self) {
        if self.common.reasoning < Reasoning::Nested {
            return;
        }
        let view = self.view;
        let mut unseen = self.unseen;
        for card in self.known.iter().filter_map(|known| known.single()) {
            if unseen.of(card) > 0 {
                unseen.remove(card);
            }
        }
        for seat in view.others(view.seat()) {
            let others = view.others(seat).fold(CardSet::EMPTY, |clued, other| clued | self.hands[other].clued);
            let hand = &mut self.hands[seat];
            hand.ruled_out = view.variant().cards() - unseen.cards() - hand.cards;
            hand.clued_elsewhere = others;
        }
    }
}
