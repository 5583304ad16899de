//! The mover's private picture: the common ground, sharpened by the cards in sight.

use super::Reasoning;
use super::ground::Ground;
use super::notes::Notes;
use crate::agent::playbook::cards::{avoid, indexes, predecessors, prefer, reach, successors};
use crate::game::{Card, CardSet, MAX_HAND, MAX_PLAYERS, View};
use crate::knowledge::{Copies, narrow};

/// The values of [`Outlook::worth`].
pub const WORTHS: usize = 14;
/// The values of [`Outlook::status`].
pub const STATUSES: usize = 11;

/// What a holder makes of a card.
pub mod status {
    pub const UNCLUED: usize = 0;
    pub const VAGUE: usize = 1;
    pub const ONE_OF_TWO: usize = 2;
    pub const EXACT: usize = 3;
    pub const QUEUED: usize = 4;
    pub const PLAYS: usize = 5;
    pub const PLAYS_EXACT: usize = 6;
    pub const TRASH: usize = 7;
    pub const MISTAKEN: usize = 8;
    pub const WILL_MISPLAY: usize = 9;
    pub const MAYBE_PLAYS: usize = 10;
}

/// Another seat's hand, as the mover sees it.
#[derive(Clone, Copy)]
pub struct Seen {
    pub faces: [Card; MAX_HAND],
    pub cards: CardSet,
    /// The identities of its clued cards.
    pub clued: CardSet,
    /// Identities that the mover knows its holder to rule out, by counting.
    pub ruled_out: CardSet,
    /// Identities that the mover knows its holder to see clued in other hands.
    pub clued_elsewhere: CardSet,
}

pub struct Outlook<'a> {
    pub ground: &'a Ground,
    pub view: &'a View<'a>,
    pub unseen: Copies,
    pub hands: [Seen; MAX_PLAYERS],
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
    /// The seats, as bits, whose announcement about a card in sight is false.
    pub misleaders: u8,
    /// The own hand indexes, as bits, about which such a seat made an announcement.
    pub doubted: u8,
}

impl<'a> Outlook<'a> {
    #[inline]
    pub fn new(ground: &'a Ground, view: &'a View<'a>) -> Outlook<'a> {
        let none = CardSet::EMPTY;
        let blank = Seen {
            faces: [Card::from_index(0); MAX_HAND],
            cards: none,
            clued: none,
            ruled_out: none,
            clued_elsewhere: none,
        };
        let mut outlook = Outlook {
            ground,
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
            misleaders: 0,
            doubted: 0,
        };
        outlook.look_at_others();
        if view.players() > 2 {
            outlook.check_claims_in_sight();
        }
        outlook.work_out_own_hand();
        outlook.work_out_what_others_know();
        outlook
    }

    #[inline]
    pub fn own_notes(&self) -> &'a Notes {
        &self.ground.notes[self.view.seat()]
    }

    #[inline]
    fn look_at_others(&mut self) {
        for seat in self.view.others(self.view.seat()) {
            let (hand, touched) = (&mut self.hands[seat], self.ground.notes[seat].touched);
            for (index, (_, card)) in self.view.cards(seat).enumerate() {
                let face = CardSet::of(card);
                let if_set = |bits: u8| CardSet(face.0 * u32::from(bits >> index & 1));
                hand.faces[index] = card;
                hand.cards |= face;
                hand.clued |= if_set(touched);
                self.unseen.remove(card);
                self.doubled |= self.in_sight & face;
                self.in_sight |= face;
                self.clued_twice |= self.clued & if_set(touched);
                self.clued |= if_set(touched);
                self.queued |= if_set(self.ground.queued[seat]);
            }
        }
    }

    /// A partner whose clue to a third seat is plainly false is not believed about the mover's cards either.
    #[inline]
    fn check_claims_in_sight(&mut self) {
        let (view, ground) = (self.view, self.ground);
        let claim = |seat: usize, index: usize| ground.claims[usize::from(view.hand(seat)[index])];
        for seat in view.others(view.seat()) {
            for index in indexes(ground.notes[seat].touched) {
                let maybe_finesse = ground.fresh_promise[seat] == Some(view.hand(seat)[index]);
                if let Some(claim) = claim(seat, index).filter(|_| !maybe_finesse) {
                    self.misleaders |= u8::from(!claim.cards.contains(self.hands[seat].faces[index])) << claim.giver;
                }
            }
        }
        for index in indexes(if self.misleaders == 0 { 0 } else { self.own_notes().touched }) {
            self.doubted |= claim(view.seat(), index).map_or(0, |claim| self.misleaders >> claim.giver & 1) << index;
        }
    }

    #[inline]
    fn work_out_own_hand(&mut self) {
        let (view, notes) = (self.view, self.own_notes());
        let (held, playable, trash) = (view.own_hand().len(), view.playable(), view.trash());
        for (known, &id) in self.known.iter_mut().zip(view.own_hand()) {
            *known = view.possible(id) & self.unseen.cards();
        }
        if self.ground.reasoning >= Reasoning::Hand && notes.touched != 0 {
            narrow(&mut self.known[..held], self.unseen);
        }
        let mut exact = CardSet::EMPTY;
        for index in 0..held {
            let doubted = self.doubted >> index & 1 != 0;
            self.announced[index] =
                if doubted { self.known[index] } else { prefer(self.known[index], notes.masks[index]) };
            self.believed[index] = self.announced[index];
        }
        for index in indexes(notes.presumed) {
            self.believed[index] = avoid(avoid(self.announced[index], trash), self.clued);
        }
        for index in indexes(notes.touched) {
            if self.believed[index].single().is_some() {
                self.clued_twice |= (self.clued | exact) & self.believed[index];
                exact |= self.believed[index];
            }
        }
        let own_queue = self.ground.queued[view.seat()];
        for index in indexes(notes.presumed) {
            let mut believed = avoid(self.believed[index], exact);
            if (notes.promised & !self.doubted) >> index & 1 != 0 && !believed.is_subset(playable) {
                let links =
                    indexes(own_queue & !(1 << index)).fold(self.queued, |links, own| links | self.believed[own]);
                believed = prefer(believed, reach(playable, links));
            }
            self.believed[index] = believed;
        }
        for index in indexes(own_queue).filter(|&index| self.believed[index].single().is_some()) {
            self.queued |= self.believed[index];
        }
        self.clued |= exact;
        self.ahead = reach(playable, self.queued);
    }

    /// A partner sees all that the mover sees but their own hand, and the mover's hand besides.
    #[inline]
    fn work_out_what_others_know(&mut self) {
        if self.ground.reasoning < Reasoning::Nested {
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

    /// What a card in sight is worth to the team, as a class.
    #[inline]
    pub fn worth(&self, card: Card, clued: bool) -> usize {
        let view = self.view;
        let critical = view.critical().contains(card);
        let soon = successors(self.ahead).contains(card);
        match card.rank() {
            _ if view.trash().contains(card) => 0,
            _ if (if clued { self.clued_twice } else { self.clued }).contains(card) => 1,
            _ if view.playable().contains(card) && self.doubled.contains(card) => 2,
            _ if view.playable().contains(card) => 3 + usize::from(critical),
            _ if self.ahead.contains(card) => 5,
            5 => 6,
            _ if critical => 7,
            _ if self.doubled.contains(card) => 8,
            4 => 9 + usize::from(soon),
            3 => 11 + usize::from(soon),
            _ => 13,
        }
    }

    /// What `seat`, with these notes, makes of its card at `index`.
    #[inline]
    pub fn status(&self, seat: usize, notes: &Notes, index: usize) -> usize {
        let (view, hand) = (self.view, &self.hands[seat]);
        let mut belief = avoid(notes.masks[index], hand.ruled_out);
        if belief.is_subset(view.trash()) {
            return status::TRASH;
        }
        if notes.touched >> index & 1 == 0 && !belief.is_subset(view.playable()) {
            return status::UNCLUED;
        }
        if notes.presumed >> index & 1 != 0 {
            belief = avoid(belief - view.trash(), hand.clued_elsewhere);
        }
        let promised = notes.promised >> index & 1 != 0;
        if promised {
            belief = prefer(belief, self.ahead);
        }
        let (face, others) = (hand.faces[index], belief.0 & (belief.0 - 1));
        if belief.is_subset(view.playable()) {
            return if view.playable().contains(face) {
                status::PLAYS + usize::from(others == 0)
            } else {
                status::WILL_MISPLAY
            };
        }
        match others {
            _ if !belief.contains(face) => status::MISTAKEN,
            _ if belief.is_subset(self.ahead) => status::QUEUED,
            0 => status::EXACT,
            _ if 2 * (belief & view.playable()).len() >= belief.len() => status::MAYBE_PLAYS,
            _ if others & (others - 1) == 0 => status::ONE_OF_TWO,
            _ => status::VAGUE,
        }
    }

    /// The playable identity that `card` is waiting for, if no announced card supplies it.
    #[inline]
    pub fn missing_link(&self, card: Card) -> CardSet {
        (predecessors(CardSet::of(card)) & self.view.playable()) - self.queued
    }
}
