//! What the mover believes under the code, and the moves that the code allows it.

use super::HatCode;
use crate::agent::cards::{CERTAIN, EVEN_ODDS, GAMBLING_DECK, Guess, prefer};
use crate::agent::conventions::HandMasks;
use crate::game::{Card, CardSet, Clue, MAX_HAND, MAX_PLAYERS, Move, SlotSet, View};
use crate::knowledge::{Copies, narrow};

/// With more cards in the deck, nothing is gained by putting off a play.
const CALM_DECK: usize = 10;

/// The mover's picture: the public table, sharpened by the cards in sight.
pub struct HatBeliefs<'a> {
    pub code: &'a HatCode,
    pub view: &'a View<'a>,
    pub unseen: Copies,
    pub own: [CardSet; MAX_HAND],
    pub faces: [[Card; MAX_HAND]; MAX_PLAYERS],
    /// Each seat's useful identities; the mover's as far as it knows them.
    pub useful: [CardSet; MAX_PLAYERS],
    pub in_sight: CardSet,
    /// Useful identities that are held twice.
    pub doubled: CardSet,
}

impl<'a> HatBeliefs<'a> {
    #[inline]
    pub fn new(code: &'a HatCode, view: &'a View<'a>) -> HatBeliefs<'a> {
        let (none, wanted) = (CardSet::EMPTY, view.useful());
        let mut sight = HatBeliefs {
            code,
            view,
            unseen: Copies::new(view.all_left()),
            own: [none; MAX_HAND],
            faces: [[Card::from_index(0); MAX_HAND]; MAX_PLAYERS],
            useful: [none; MAX_PLAYERS],
            in_sight: none,
            doubled: none,
        };
        for seat in view.others(view.seat()) {
            for (index, (_, card)) in view.cards(seat).enumerate() {
                let useful = CardSet::of(card) & wanted;
                sight.faces[seat][index] = card;
                sight.unseen.remove(card);
                sight.doubled |= sight.in_sight & useful;
                sight.in_sight |= useful;
                sight.useful[seat] |= useful;
            }
        }
        let public = code.hand(view.seat());
        sight.own[..public.len()].copy_from_slice(public);
        if !narrow(&mut sight.own[..public.len()], sight.unseen) {
            for (own, &id) in sight.own.iter_mut().zip(view.own_hand()) {
                *own = prefer(view.possible(id), sight.unseen.cards());
            }
        }
        for own in sight.own.iter().filter(|own| own.single().is_some()) {
            sight.doubled |= (sight.in_sight | sight.useful[view.seat()]) & *own;
            sight.useful[view.seat()] |= *own & wanted;
        }
        sight
    }

    #[inline]
    pub fn own(&self) -> &[CardSet] {
        &self.own[..self.view.own_hand().len()]
    }

    /// A sure play is always allowed. With a life to spare, so is a likely one, and any chance at the end.
    #[inline]
    pub fn allowed_plays(&self) -> SlotSet {
        let view = self.view;
        let least = match view.lives_left() {
            1 => CERTAIN,
            _ if view.deck_left() <= GAMBLING_DECK => 1,
            _ => EVEN_ODDS,
        };
        let is_likely = |own: CardSet| Guess::new(own, self.unseen).grade(view.playable()) >= least;
        SlotSet::matching(self.own().len(), |index| {
            self.own[index].intersects(view.playable()) && is_likely(self.own[index])
        })
    }

    /// Whether to play is surely best: a card is sure to play, the end is far, and the next seat can go on safely.
    #[inline]
    pub fn just_plays(&self) -> bool {
        let (view, next) = (self.view, self.code.hand(self.view.seat_after(self.view.seat(), 1)));
        let is_next_safe = !(next.within(view.playable()) | next.within(view.trash())).is_empty();
        is_next_safe && view.deck_left() > CALM_DECK && self.own().iter().any(|own| own.is_subset(view.playable()))
    }

    /// Of the cards that all know to be trash, the one whose place among them is the sum of the answers; else any
    /// card that the mover knows to be trash.
    #[inline]
    pub fn safe_discard(&self) -> Option<usize> {
        let view = self.view;
        let public = self.code.public_trash(view.seat());
        let choices = public.len() as u32;
        let number = if choices > 1 { { *self.code }.answer_visible(view, view.seat(), choices) } else { 0 };
        public.iter().nth(number as usize).or_else(|| self.own().iter().position(|own| own.is_subset(view.trash())))
    }

    /// With a `safe` discard, only that, or a known copy of a partner's card, which may be worth shedding first.
    #[inline]
    pub fn allowed_discards(&self, safe: Option<usize>) -> SlotSet {
        let is_allowed =
            |index: usize| safe.is_none_or(|safe| safe == index || self.own[index].is_subset(self.doubled));
        SlotSet::matching(self.own().len(), is_allowed)
    }

    /// Of the clues that stand for the sum of the answers, the one that says most by itself; and the table after it.
    #[inline]
    pub fn coded_clue(&self) -> Option<(Move, HatCode)> {
        let (view, variant) = (self.view, self.view.variant());
        let (channel, mut after) = (self.code.channel(view, view.seat()), *self.code);
        let number = after.answer_visible(view, view.seat(), channel.size().max(1));
        let to = channel.receiver(number)?;
        let faces = &self.faces[to][..view.hand(to).len()];
        let shown: HandMasks = faces.iter().map(|&face| CardSet::of(face)).collect();
        let touched = |clue| shown.meeting(variant.touched_by(clue));
        let fits = |&clue: &Clue| channel.number(to, clue, touched(clue)) == Some(number);
        let marked = |clue| {
            let mut hand = *after.hand(to);
            hand.mark(touched(clue), variant.touched_by(clue));
            hand
        };
        let doubt = |&clue: &Clue| {
            let cases = |&mask: &CardSet| (mask & view.useful()).len() + usize::from(mask.intersects(view.trash()));
            marked(clue).iter().map(cases).product::<usize>()
        };
        let clue = variant.clues_touching(faces.iter().copied().collect()).filter(fits).min_by_key(doubt)?;
        *after.hand_mut(to) = marked(clue);
        Some((Move::Clue { to: to as u8, clue }, after))
    }
}
