//! The public table of each card's identities, and how coded moves narrow it.

use super::channel::ClueChannel;
use super::question::{QuestionBasis, decode, encode};
use crate::agent::conventions::HandMasks;
use crate::game::{CardSet, Event, MAX_PLAYERS, Move, Outcome, SlotSet, Table, View};
use crate::knowledge::Copies;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HatCode {
    masks: [HandMasks; MAX_PLAYERS],
    /// As they stood before the coming move, on which its questions are based.
    playable: CardSet,
    trash: CardSet,
    free: Copies,
    must_clue: bool,
    /// The table has contradicted the code.
    broken: bool,
}

impl HatCode {
    pub fn new(table: &Table) -> HatCode {
        let mut code = HatCode::default();
        for seat in 0..table.players() {
            code.masks[seat] = table.hand(seat).iter().map(|&id| table.possible(id)).collect();
        }
        code.settle(table);
        code
    }

    #[inline]
    pub fn is_broken(&self) -> bool {
        self.broken
    }

    #[inline]
    pub fn hand(&self, seat: usize) -> &HandMasks {
        &self.masks[seat]
    }

    #[inline]
    pub(super) fn hand_mut(&mut self, seat: usize) -> &mut HandMasks {
        &mut self.masks[seat]
    }

    #[inline]
    pub(super) fn channel(&self, table: &Table, giver: usize) -> ClueChannel {
        ClueChannel::new(table, giver, self.must_clue, |seat| self.hand(seat))
    }

    /// The hand indexes that everyone knows to be trash. The choice among them stands for a number.
    #[inline]
    pub fn public_trash(&self, seat: usize) -> SlotSet {
        self.masks[seat].within(self.trash)
    }

    /// Answers the question for each hand that `view` sees, but the sender's, and gives their sum.
    #[inline]
    pub(super) fn answer_visible(&mut self, view: &View, sender: usize, answers: u32) -> u32 {
        let basis = self.basis(answers);
        let mut sum = 0;
        for seat in view.others(sender).filter(|&seat| seat != view.seat()) {
            sum += encode(self.hand_mut(seat), |index| view.face(seat, index), &basis);
        }
        sum % answers
    }

    #[inline]
    fn basis(&self, answers: u32) -> QuestionBasis {
        QuestionBasis { playable: self.playable, trash: self.trash, free: self.free, answers }
    }

    /// Takes in a number from `sender`: what is left after the visible hands' answers is the own hand's.
    #[inline]
    fn receive(&mut self, view: &View, sender: usize, number: u32, answers: u32) {
        let own = (number + answers - self.answer_visible(view, sender, answers)) % answers;
        if view.seat() == sender {
            self.broken |= own != 0;
        } else {
            let basis = self.basis(answers);
            self.broken |= decode(self.hand_mut(view.seat()), own, &basis) != own;
        }
    }

    /// Whether a move of the viewer stands for the right number, or for none.
    pub(super) fn is_in_code(&self, view: &View, action: Move) -> bool {
        let sum = |answers| self.clone().answer_visible(view, view.seat(), answers);
        match action {
            Move::Clue { to, clue } => {
                let channel = self.channel(view, view.seat());
                channel
                    .number(to.into(), clue, view.touches(to.into(), clue))
                    .is_some_and(|number| number == sum(channel.size()))
            }
            Move::Discard(index) => {
                self.discard_number(view.seat(), index).is_none_or(|(number, answers)| number == sum(answers))
            }
            _ => true,
        }
    }

    /// The number that a discard stands for, and how many there are, if it is a choice among public trash.
    #[inline]
    fn discard_number(&self, seat: usize, index: u8) -> Option<(u32, u32)> {
        let trash = self.public_trash(seat);
        let number = trash.iter().position(|choice| choice == usize::from(index))?;
        (trash.len() > 1).then(|| (number as u32, trash.len() as u32))
    }

    /// Follows a move; `view` is the view after it.
    #[inline]
    pub fn follow(&mut self, event: &Event, view: &View) {
        let mover = event.seat;
        match (event.outcome, event.action, event.revealed()) {
            (Outcome::Clued { to, clue, touched }, ..) => {
                let channel = self.channel(view, mover);
                match channel.number(to, clue, touched) {
                    Some(number) => self.receive(view, mover, number, channel.size()),
                    None => self.broken = true,
                }
                self.masks[to].mark(touched, view.variant().touched_by(clue));
            }
            (_, Move::Play(index) | Move::Discard(index), Some((_, card))) => {
                if let (Move::Discard(_), Some((number, answers))) = (event.action, self.discard_number(mover, index)) {
                    self.receive(view, mover, number, answers);
                }
                let index = usize::from(index);
                self.broken |= !self.masks[mover][index].contains(card);
                self.masks[mover].remove(index);
                if event.drawn.is_some() {
                    self.masks[mover].push(view.variant().cards());
                }
            }
            _ => {}
        }
        self.settle(view);
    }

    /// Counts: a copy that one card is known to be, no other card is.
    #[inline]
    fn settle(&mut self, table: &Table) {
        (self.playable, self.trash, self.must_clue) = (table.playable(), table.trash(), !table.may_discard());
        let mut free = Copies::new(table.all_left());
        let hands = &mut self.masks[..table.players()];
        let mut exact = [SlotSet::EMPTY; MAX_PLAYERS];
        for (hand, exact) in hands.iter().zip(&mut exact) {
            *exact = hand.exact();
            exact.iter().for_each(|index| self.broken |= !free.take(hand[index]));
        }
        for (hand, exact) in hands.iter_mut().zip(exact) {
            hand.narrow(exact, CardSet(u32::MAX), free.cards());
            self.broken |= !hand.within(CardSet::EMPTY).is_empty();
        }
        self.free = free;
    }
}
