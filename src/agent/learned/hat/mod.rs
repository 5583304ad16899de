//! The features of the moves that the hat code allows.

mod forecast;
mod layout;

use forecast::{Forecast, HORIZON};
use layout::*;

use super::{Feature, FeatureGrid, FeatureLayout, MoveFeatures, Network, Scored, clock, shipped};
use crate::agent::cards::{Guess, lowest_rank, successors};
use crate::agent::conventions::hat::{HatBeliefs, HatCode};
use crate::game::{Card, CardSet, Move, Variant, View};

impl Scored for HatCode {
    const LAYOUT: FeatureLayout = LAYOUT;

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        let beliefs = HatBeliefs::new(self, view);
        beliefs.note_situation(features);
        beliefs.offer_plays(features);
        if view.may_discard() {
            beliefs.offer_discards(features);
        }
        if view.clue_tokens() > 0 {
            beliefs.offer_clue(features);
        }
        features.offer_any_if_none(view);
    }

    #[inline]
    fn network(&self, _variant: Variant) -> &'static Network {
        shipped!("hat", LAYOUT)
    }
}

impl HatBeliefs<'_> {
    #[inline]
    fn note_situation(&self, features: &mut MoveFeatures) {
        let view = self.view;
        let late = view.deck_left() <= HORIZON;
        let count = |test: &dyn Fn(CardSet) -> bool| self.own().iter().filter(|&&own| test(own)).count();
        let plays = count(&|own| own.is_subset(view.playable()));
        let wait = |card: Card| card.rank() - 1 - usize::from(view.stacks()[card.suit()]);
        clock::note(view, features);
        features.note(OWN_PLAYS.cell(plays, count(&|own| own.is_subset(view.trash()))));
        features.note(
            OWN_USEFUL.cell(
                count(&|own| !own.intersects(view.trash())),
                count(&|own| own.intersects(view.playable())) - plays,
            ),
        );
        for (distance, seat) in view.others(view.seat()).enumerate() {
            features.note(self.summary(HAND, self.code, seat, distance));
            features
                .note(HAND_BURDEN.cell(distance * 5 + (self.useful[seat] - self.doubled).len().min(4), late.into()));
            if late {
                self.useful[seat]
                    .iter()
                    .for_each(|card| features.note(HELD_CARD.cell(distance * 5 + card.rank() - 1, wait(card))));
            }
        }
        if late {
            self.useful[view.seat()].iter().for_each(|card| features.note(OWN_CARD.cell(card.rank() - 1, wait(card))));
            self.missing
                .iter()
                .for_each(|card| features.note(MISSING_CARD.cell(card.rank() - 1, usize::from(view.left(card)) - 1)));
        }
    }

    /// What a seat can do with what `code` tells it.
    #[inline]
    fn summary(&self, grid: FeatureGrid, code: &HatCode, seat: usize, distance: usize) -> Feature {
        let view = self.view;
        let (mut known, mut unknown, mut discard) = (0, 0, DiscardSafety::MayBeCritical);
        for (mask, &face) in code.hand(seat).iter().zip(&self.faces[seat]) {
            let plays = mask.is_subset(view.playable());
            known += usize::from(plays);
            unknown += usize::from(view.playable().contains(face) & !plays);
            let safety = match () {
                () if mask.is_subset(view.trash()) => DiscardSafety::Trash,
                () if mask.is_subset(view.trash() | self.doubled) => DiscardSafety::Spare,
                () if mask.intersects(view.critical()) => DiscardSafety::MayBeCritical,
                () => DiscardSafety::NotCritical,
            };
            discard = discard.max(safety);
        }
        grid.cell(distance * 9 + known.min(2) * 3 + unknown.min(2), discard as usize)
    }

    #[inline]
    fn add_forecast(&self, features: &mut MoveFeatures, first: impl Fn(Forecast) -> Forecast) {
        if self.view.deck_left() <= HORIZON {
            let forecast = Forecast::new(self.view, self.useful);
            for (grid, drawn) in [(STRANDED, CardSet::EMPTY), (STRANDED_IF_LUCKY, self.missing)] {
                let (stranded, spare) = first(forecast.drawing(drawn)).finish();
                features.add(grid.cell(stranded.len(), spare));
                if self.missing.is_empty() {
                    break;
                }
            }
        }
    }

    #[inline]
    fn offer_plays(&self, features: &mut MoveFeatures) {
        let view = self.view;
        for index in self.allowed_plays().iter() {
            let own = self.own[index];
            let guess = Guess::new(own, self.unseen);
            let success = Guess::new(own & view.playable(), self.unseen);
            let next = successors(success.cards);
            let heir =
                (1..=view.players()).find(|&steps| self.useful[view.seat_after(view.seat(), steps)].intersects(next));
            let heir_knows = heir.is_some_and(|steps| {
                self.code.hand(view.seat_after(view.seat(), steps)).iter().any(|mask| mask.is_subset(next))
            });
            let heir = heir.map_or(0, |steps| 1 + steps % view.players());
            features.offer(Move::Play(index as u8));
            features.add(PLAY_CHANCE.cell(guess.grade(view.playable()), view.lives_left() - 1));
            features.add(PLAY_LOSES_CRITICAL.at(guess.grade(view.critical() - view.playable())));
            features.add(PLAY_RANK.cell(lowest_rank(success.cards), success.cards.single().is_some().into()));
            features.add(PLAY_LEADS_TO.cell(heir, heir_knows.into()));
            features.add(PLAY_COPIED.cell(success.maybe(self.in_sight), success.maybe(view.critical())));
            self.add_forecast(features, |forecast| forecast.play(success.cards));
        }
    }

    #[inline]
    fn offer_discards(&self, features: &mut MoveFeatures) {
        let (view, safe) = (self.view, self.safe_discard());
        let choices = self.code.public_trash(view.seat()).len();
        let spare = view.trash() | self.in_sight | self.doubled;
        for index in self.allowed_discards(safe).iter() {
            let own = self.own[index];
            let guess = Guess::new(own, self.unseen);
            features.offer(Move::Discard(index as u8));
            features.add(DISCARD_CODED.at(if safe == Some(index) { choices } else { 0 }));
            features.add(DISCARD_TRASH.at(guess.grade(view.trash())));
            if safe != Some(index) {
                features.add(DISCARD_SPARE.at(guess.grade(spare)));
                features.add(DISCARD_CRITICAL.at(guess.grade(view.critical())));
                features.add(DISCARD_PLAYABLE.at(guess.grade(view.playable())));
                features.add(DISCARD_RANK.at(lowest_rank(own - spare)));
            }
            self.add_forecast(features, |forecast| forecast.discard(own.only_if(own.single().is_some())));
        }
    }

    #[inline]
    fn offer_clue(&self, features: &mut MoveFeatures) {
        let view = self.view;
        let Some((action, after)) = self.coded_clue() else { return };
        features.offer(action);
        let mut need = 0;
        for (distance, seat) in view.others(view.seat()).enumerate() {
            features.add(self.summary(HAND_AFTER, &after, seat, distance));
            let cards = self.code.hand(seat).iter().zip(&self.faces[seat]);
            need += cards.filter(|&(mask, &face)| mask.single().is_none() && !view.trash().contains(face)).count();
        }
        features.add(CLUE_NEED.at(need));
        self.add_forecast(features, Forecast::clue);
    }
}
