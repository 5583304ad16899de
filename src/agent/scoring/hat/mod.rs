//! The features of the moves that the hat code allows.

mod layout;

use layout::*;

use super::ending::LastDraws;
use super::forecast::Forecast;
use super::{Feature, FeatureGrid, FeatureLayout, MoveFeatures, Network, Scored, clock, shipped};
use crate::agent::cards::{Guess, first_case, lowest_rank, successors};
use crate::agent::conventions::hat::{HatBeliefs, HatCode};
use crate::game::{CardSet, MAX_HAND, Move, SlotSet, Variant, View};

impl Scored for HatCode {
    const LAYOUT: FeatureLayout = LAYOUT;

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        HatBeliefs::new(self, view).describe(features);
    }

    #[inline]
    fn best_move(&self, view: &View) -> Move {
        let (beliefs, mut features) = (HatBeliefs::new(self, view), MoveFeatures::default());
        let plays = beliefs.allowed_plays();
        // Many turns leave no choice.
        if let Some(index) = plays.oldest().filter(|_| plays.len() == 1 && beliefs.just_plays()) {
            return Move::Play(index as u8);
        }
        beliefs.describe(&mut features);
        self.network(view.variant()).best(&features)
    }

    #[inline]
    fn network(&self, _variant: Variant) -> &'static Network {
        shipped!("hat", LAYOUT)
    }
}

impl HatBeliefs<'_> {
    #[inline]
    fn describe(&self, features: &mut MoveFeatures) {
        let view = self.view;
        let ending = LastDraws::of(view, |seat| self.useful[seat]);
        self.note_situation(ending.as_ref(), features);
        self.offer_plays(ending.as_ref(), features);
        if self.just_plays() {
            return;
        }
        if view.may_discard() {
            self.offer_discards(ending.as_ref(), features);
        }
        if view.clue_tokens() > 0 {
            self.offer_clue(ending.as_ref(), features);
        }
        features.offer_any_if_none(view);
    }

    #[inline]
    fn note_situation(&self, ending: Option<&LastDraws>, features: &mut MoveFeatures) {
        let view = self.view;
        let late = ending.is_some();
        let count = |test: &dyn Fn(CardSet) -> bool| self.own().iter().filter(|&&own| test(own)).count();
        let plays = count(&|own| own.is_subset(view.playable()));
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
        }
        if let Some(ending) = ending {
            ending.note(features);
        }
    }

    /// What a seat can do with what `code` tells it.
    #[inline]
    fn summary(&self, grid: FeatureGrid, code: &HatCode, seat: usize, distance: usize) -> Feature {
        let view = self.view;
        let (hand, faces) = (code.hand(seat), &self.faces[seat]);
        let plays = hand.within(view.playable());
        let playable = SlotSet::matching(MAX_HAND, |index| view.playable().contains(faces[index])) & hand.slots();
        let (known, unknown) = (plays.len(), (playable - plays).len());
        let safeties = [
            (view.trash(), DiscardSafety::Trash),
            (view.trash() | self.doubled, DiscardSafety::Spare),
            (view.variant().cards() - view.critical(), DiscardSafety::NotCritical),
        ];
        let discard = first_case(safeties, |cards| !hand.within(cards).is_empty(), DiscardSafety::MayBeCritical);
        grid.cell(distance * 9 + known.min(2) * 3 + unknown.min(2), discard as usize)
    }

    #[inline]
    fn offer_plays(&self, ending: Option<&LastDraws>, features: &mut MoveFeatures) {
        let view = self.view;
        for index in self.allowed_plays().iter() {
            let own = self.own[index];
            let guess = Guess::new(own, self.unseen);
            let success = Guess::new(own & view.playable(), self.unseen);
            let next = successors(success.cards);
            let heir =
                (1..=view.players()).find(|&steps| self.useful[view.seat_after(view.seat(), steps)].intersects(next));
            let heir_knows =
                heir.is_some_and(|steps| !self.code.hand(view.seat_after(view.seat(), steps)).within(next).is_empty());
            let heir = heir.map_or(0, |steps| 1 + steps % view.players());
            features.offer(Move::Play(index as u8));
            features.add(PLAY_CHANCE.cell(guess.grade(view.playable()), view.lives_left() - 1));
            features.add(PLAY_LOSES_CRITICAL.at(guess.grade(view.critical() - view.playable())));
            features.add(PLAY_RANK.cell(lowest_rank(success.cards), success.cards.single().is_some().into()));
            features.add(PLAY_LEADS_TO.cell(heir, heir_knows.into()));
            features.add(PLAY_COPIED.cell(success.maybe(self.in_sight), success.maybe(view.critical())));
            LastDraws::foresee(ending, |forecast| forecast.play(success.cards), |feature| features.add(feature));
        }
    }

    #[inline]
    fn offer_discards(&self, ending: Option<&LastDraws>, features: &mut MoveFeatures) {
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
            LastDraws::foresee(ending, |forecast| forecast.discard(own), |feature| features.add(feature));
        }
    }

    #[inline]
    fn offer_clue(&self, ending: Option<&LastDraws>, features: &mut MoveFeatures) {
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
        LastDraws::foresee(ending, Forecast::clue, |feature| features.add(feature));
    }
}
