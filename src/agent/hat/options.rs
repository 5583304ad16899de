//! The moves that the code allows, with their features.

use super::code::Code;
use super::features::*;
use crate::agent::playbook::cards::{GRADES, Guess, indexes, lowest_rank, prefer, successors};
use crate::agent::playbook::common::{self, LAST_DRAWS};
use crate::agent::playbook::forecast::{Forecast, HORIZON};
use crate::agent::playbook::{Family, Feature, Sheet};
use crate::game::{Card, CardSet, MAX_HAND, MAX_PLAYERS, Move, View};
use crate::knowledge::{Copies, narrow};

/// The mover's picture: the public table, sharpened by the cards in sight.
pub struct Sight<'a> {
    code: &'a Code,
    view: &'a View<'a>,
    pub unseen: Copies,
    pub own: [CardSet; MAX_HAND],
    faces: [[Card; MAX_HAND]; MAX_PLAYERS],
    /// Each seat's useful identities; the mover's as far as it knows them.
    useful: [CardSet; MAX_PLAYERS],
    in_sight: CardSet,
    /// Useful identities that are held twice.
    doubled: CardSet,
    /// Useful identities that are not known to be in a hand.
    missing: CardSet,
}

impl<'a> Sight<'a> {
    #[inline]
    pub fn new(code: &'a Code, view: &'a View<'a>) -> Sight<'a> {
        let (none, wanted) = (CardSet::EMPTY, view.useful());
        let mut sight = Sight {
            code,
            view,
            unseen: Copies::new(view.all_left()),
            own: [none; MAX_HAND],
            faces: [[Card::from_index(0); MAX_HAND]; MAX_PLAYERS],
            useful: [none; MAX_PLAYERS],
            in_sight: none,
            doubled: none,
            missing: none,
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
        sight.missing = wanted - sight.in_sight - sight.useful[view.seat()];
        sight
    }

    #[inline]
    fn own(&self) -> &[CardSet] {
        &self.own[..self.view.own_hand().len()]
    }

    #[inline]
    pub fn describe(&self, sheet: &mut Sheet) {
        self.note_situation(sheet);
        self.offer_plays(sheet);
        if self.view.may_discard() {
            self.offer_discards(sheet);
        }
        if self.view.clue_tokens() > 0 {
            self.offer_clue(sheet);
        }
        if sheet.moves().is_empty() {
            sheet.offer(self.view.legal_moves().pop().unwrap_or(Move::Play(0)));
        }
    }

    #[inline]
    fn note_situation(&self, sheet: &mut Sheet) {
        let view = self.view;
        let late = view.deck_left() <= HORIZON;
        let count = |test: &dyn Fn(CardSet) -> bool| self.own().iter().filter(|&&own| test(own)).count();
        let plays = count(&|own| own.is_subset(view.playable()));
        let wait = |card: Card| card.rank() - 1 - usize::from(view.stacks()[card.suit()]);
        common::note(view, sheet);
        sheet.note(OWN_PLAYS.cell(plays, count(&|own| own.is_subset(view.trash()))));
        sheet.note(
            OWN_USEFUL.cell(
                count(&|own| !own.intersects(view.trash())),
                count(&|own| own.intersects(view.playable())) - plays,
            ),
        );
        for (distance, seat) in view.others(view.seat()).enumerate() {
            sheet.note(self.summary(HAND, self.code, seat, distance));
            sheet.note(HAND_BURDEN.cell(distance * 5 + (self.useful[seat] - self.doubled).len().min(4), late.into()));
            if late {
                self.useful[seat]
                    .iter()
                    .for_each(|card| sheet.note(HELD_CARD.cell(distance * 5 + card.rank() - 1, wait(card))));
            }
        }
        if late {
            self.useful[view.seat()].iter().for_each(|card| sheet.note(OWN_CARD.cell(card.rank() - 1, wait(card))));
            self.missing
                .iter()
                .for_each(|card| sheet.note(MISSING_CARD.cell(card.rank() - 1, usize::from(view.left(card)) - 1)));
        }
    }

    /// What a seat can do with what `code` tells it.
    #[inline]
    fn summary(&self, family: Family, code: &Code, seat: usize, distance: usize) -> Feature {
        let view = self.view;
        let (mut known, mut unknown, mut discard) = (0, 0, 0);
        for (mask, &face) in code.hand(seat).iter().zip(&self.faces[seat]) {
            let plays = mask.is_subset(view.playable());
            known += usize::from(plays);
            unknown += usize::from(view.playable().contains(face) & !plays);
            let safety = match () {
                () if mask.is_subset(view.trash()) => 3,
                () if mask.is_subset(view.trash() | self.doubled) => 2,
                () => usize::from(!mask.intersects(view.critical())),
            };
            discard = discard.max(safety);
        }
        family.cell(distance * 9 + known.min(2) * 3 + unknown.min(2), discard)
    }

    #[inline]
    fn add_forecast(&self, sheet: &mut Sheet, first: impl Fn(Forecast) -> Forecast) {
        if self.view.deck_left() <= HORIZON {
            let forecast = Forecast::new(self.view, self.useful);
            for (family, drawn) in [(STRANDED, CardSet::EMPTY), (STRANDED_IF_LUCKY, self.missing)] {
                let (stranded, spare) = first(forecast.drawing(drawn)).finish();
                sheet.add(family.cell(stranded.len(), spare));
                if self.missing.is_empty() {
                    break;
                }
            }
        }
    }

    /// A sure play is always allowed. With a life to spare, so is a likely one, and any chance at the end.
    #[inline]
    fn offer_plays(&self, sheet: &mut Sheet) {
        let view = self.view;
        let least = match view.lives_left() {
            1 => GRADES - 1,
            _ if view.deck_left() <= LAST_DRAWS => 1,
            _ => GRADES / 2,
        };
        for (index, &own) in self.own().iter().enumerate().filter(|(_, own)| own.intersects(view.playable())) {
            let guess = Guess::new(own, self.unseen);
            let grade = guess.grade(view.playable());
            if grade < least {
                continue;
            }
            let success = Guess::new(own & view.playable(), self.unseen);
            let next = successors(success.cards);
            let heir =
                (1..=view.players()).find(|&steps| self.useful[view.seat_after(view.seat(), steps)].intersects(next));
            let heir_knows = heir.is_some_and(|steps| {
                self.code.hand(view.seat_after(view.seat(), steps)).iter().any(|mask| mask.is_subset(next))
            });
            let heir = heir.map_or(0, |steps| 1 + steps % view.players());
            sheet.offer(Move::Play(index as u8));
            sheet.add(PLAY_CHANCE.cell(grade, view.lives_left() - 1));
            sheet.add(PLAY_LOSES_CRITICAL.at(guess.grade(view.critical() - view.playable())));
            sheet.add(PLAY_RANK.cell(lowest_rank(success.cards), success.cards.single().is_some().into()));
            sheet.add(PLAY_LEADS_TO.cell(heir, heir_knows.into()));
            sheet.add(PLAY_COPIED.cell(success.maybe(self.in_sight), success.maybe(view.critical())));
            self.add_forecast(sheet, |forecast| forecast.play(success.cards));
        }
    }

    /// Of the cards that all know to be trash, only the one whose place among them is the sum of the answers.
    #[inline]
    fn offer_discards(&self, sheet: &mut Sheet) {
        let view = self.view;
        let public = self.code.public_trash(view.seat());
        let choices = public.count_ones();
        let number = if choices > 1 { self.code.clone().answer_visible(view, view.seat(), choices) } else { 0 };
        let safe = indexes(public)
            .nth(number as usize)
            .or_else(|| self.own().iter().position(|own| own.is_subset(view.trash())));
        let spare = view.trash() | self.in_sight | self.doubled;
        for (index, &own) in self.own().iter().enumerate() {
            // A known copy of a partner's card may be worth shedding even when trash is at hand.
            if safe.is_some_and(|safe| safe != index && !own.is_subset(self.doubled)) {
                continue;
            }
            let guess = Guess::new(own, self.unseen);
            sheet.offer(Move::Discard(index as u8));
            sheet.add(DISCARD_CODED.at(if safe == Some(index) { choices as usize } else { 0 }));
            sheet.add(DISCARD_TRASH.at(guess.grade(view.trash())));
            if safe != Some(index) {
                sheet.add(DISCARD_SPARE.at(guess.grade(spare)));
                sheet.add(DISCARD_CRITICAL.at(guess.grade(view.critical())));
                sheet.add(DISCARD_PLAYABLE.at(guess.grade(view.playable())));
                sheet.add(DISCARD_RANK.at(lowest_rank(own - spare)));
            }
            self.add_forecast(sheet, |forecast| {
                forecast.discard(if own.single().is_some() { own } else { CardSet::EMPTY })
            });
        }
    }

    #[inline]
    fn offer_clue(&self, sheet: &mut Sheet) {
        let view = self.view;
        let Some((action, after)) = self.coded_clue() else { return };
        sheet.offer(action);
        let mut need = 0;
        for (distance, seat) in view.others(view.seat()).enumerate() {
            sheet.add(self.summary(HAND_AFTER, &after, seat, distance));
            let cards = self.code.hand(seat).iter().zip(&self.faces[seat]);
            need += cards.filter(|&(mask, &face)| mask.single().is_none() && !view.trash().contains(face)).count();
        }
        sheet.add(CLUE_NEED.at(need));
        self.add_forecast(sheet, Forecast::clue);
    }

    /// Of the clues that stand for the sum of the answers, the one that says most by itself; and the table after it.
    #[inline]
    pub fn coded_clue(&self) -> Option<(Move, Code)> {
        let (view, variant) = (self.view, self.view.variant());
        let (channel, mut after) = (self.code.channel(view, view.seat()), *self.code);
        let number = after.answer_visible(view, view.seat(), channel.size().max(1));
        let to = channel.receiver(number)?;
        let faces = &self.faces[to][..view.hand(to).len()];
        let fits = |&clue: &_| {
            let touched =
                faces.iter().rev().fold(0, |bits, &face| bits << 1 | u8::from(variant.touched_by(clue).contains(face)));
            touched != 0 && channel.number(to, clue, touched) == Some(number)
        };
        let allowed = |clue, face| {
            if variant.touched_by(clue).contains(face) {
                variant.touched_by(clue)
            } else {
                variant.cards() - variant.touched_by(clue)
            }
        };
        let doubt = |&clue: &_| {
            let left = after.hand(to).iter().zip(faces).map(|(&mask, &face)| mask & allowed(clue, face));
            left.map(|mask| (mask & view.useful()).len() + usize::from(mask.intersects(view.trash())))
                .product::<usize>()
        };
        let clue = variant.clues().filter(fits).min_by_key(doubt)?;
        after.hand_mut(to).iter_mut().zip(faces).for_each(|(mask, &face)| *mask &= allowed(clue, face));
        Some((Move::Clue { to: to as u8, clue }, after))
    }
}
