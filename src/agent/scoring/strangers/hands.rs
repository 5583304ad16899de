//! The strangers' hands, and the clues on offer to them.

use arrayvec::ArrayVec;

use super::add_ending;
use super::layout::*;
use super::own_cards::OwnCard;
use crate::agent::cards::successors;
use crate::agent::partners::{Assessment, Forecaster, HandForecast};
use crate::agent::scoring::MoveFeatures;
use crate::game::{Card, CardSet, Clue, MAX_HAND, MAX_PLAYERS, Move, SlotSet, View};

struct OtherHand<'a> {
    forecaster: Forecaster<'a>,
    now: HandForecast,
    worths: [CardWorth; MAX_HAND],
}

pub struct OtherHands<'a> {
    view: &'a View<'a>,
    assessment: &'a Assessment,
    /// In turn order.
    hands: ArrayVec<OtherHand<'a>, { MAX_PLAYERS - 1 }>,
    pub in_sight: CardSet,
    /// Playable identities that a partner will probably play.
    pub coming: CardSet,
    /// Identities whose holder knows them.
    pub known_exactly: CardSet,
}

impl<'a> OtherHands<'a> {
    pub fn new(view: &'a View<'a>, assessment: &'a Assessment) -> OtherHands<'a> {
        let none = CardSet::EMPTY;
        let mut all =
            OtherHands { view, assessment, hands: ArrayVec::new(), in_sight: none, coming: none, known_exactly: none };
        let mut doubled = none;
        for (seat, picture) in view.others(view.seat()).zip(&assessment.partners) {
            let forecaster = Forecaster::new(view, seat, picture);
            let now = forecaster.as_it_stands();
            for index in now.facts.all.iter() {
                let face = CardSet::of(forecaster.faces[index]);
                doubled |= all.in_sight & face;
                all.in_sight |= face;
                all.coming |= (face & view.playable()).only_if(now.play[index] > 0.5);
                all.known_exactly |= face.only_if(now.facts.masks[index] == face);
            }
            all.hands.push(OtherHand { forecaster, now, worths: Default::default() });
        }
        let own = &assessment.believed;
        let is_own_play = |card: &Card| own.cards[..own.held].iter().any(|odds| odds[card.index()] > 0.7);
        let underway = all.coming | view.playable().iter().filter(is_own_play).collect();
        for OtherHand { forecaster, now, worths } in &mut all.hands {
            for index in now.facts.all.iter() {
                let covered = underway.only_if(now.play[index] <= 0.5);
                worths[index] = worth(view, forecaster.faces[index], covered, underway, doubled);
            }
        }
        all
    }

    pub fn note(&self, features: &mut MoveFeatures) {
        let view = self.view;
        let missing = view.useful() - self.in_sight;
        features.note(MISSING.cell(missing.len().min(4 + missing.len() / 5), (missing & view.playable()).len()));
        for (distance, hand) in self.hands.iter().enumerate() {
            let (later, now) = (distance.min(1), &hand.now);
            for index in now.facts.all.iter() {
                let worth = hand.worths[index] as usize;
                features.note(CARD.cell(later * CARD.rows / 2 + worth, standing(now, index)));
                if fifth(now.discard[index]) > 0 {
                    features.note(CARD_DISCARD.cell(later * CARD_DISCARD.rows / 2 + worth, fifth(now.discard[index])));
                }
                if distance == 0 {
                    features.note(CARD_AGE.cell(worth, index));
                }
            }
            features.note(NEXT_MOVE.cell(later * NEXT_MOVE.rows / 2 + fifth(now.plays_next), fifth(now.misplays_next)));
            features.note(MISPLAYS.cell(later * MISPLAYS.rows / 2 + level(now.misplays), view.lives_left() - 1));
            features.note(LOSES_CRITICAL.cell(later, level(self.loses_critical(hand, now))));
        }
    }

    #[inline]
    fn loses_critical(&self, hand: &OtherHand, forecast: &HandForecast) -> f32 {
        hand.forecaster.holding(self.view.critical()).iter().map(|index| forecast.discard[index]).sum()
    }

    pub fn offer_clues(&self, own: &[OwnCard], features: &mut MoveFeatures) {
        for (distance, hand) in self.hands.iter().enumerate() {
            for clue in self.view.variant().clues_touching(hand.forecaster.cards(hand.now.facts.all)) {
                let after = hand.forecaster.after(clue);
                features.offer(Move::Clue { to: hand.forecaster.seat as u8, clue });
                add_ending(self.view, self.assessment, false, features);
                self.add_clue(hand, distance, clue, &after, features);
                self.add_cards(hand, own, &after, features);
                self.add_forecast(hand, distance.min(1), &after, features);
            }
        }
    }

    #[inline]
    fn add_clue(
        &self,
        hand: &OtherHand,
        distance: usize,
        clue: Clue,
        after: &HandForecast,
        features: &mut MoveFeatures,
    ) {
        let (view, before, picture) = (self.view, &hand.now.facts, &self.assessment.partners[distance]);
        let (touched, playable) =
            (hand.forecaster.holding(view.variant().touched_by(clue)), hand.forecaster.holding(view.playable()));
        let narrowed = SlotSet::matching(MAX_HAND, |index| after.facts.masks[index] != before.masks[index]);
        let plays = |index: Option<usize>| usize::from(index.is_some_and(|index| playable.contains(index)));
        let tempting = (touched & after.facts.maybe_playable) - playable;
        features.add(CLUE_RECEIVER.cell(distance, matches!(clue, Clue::Rank(_)).into()));
        features.add(CLUE_RECEIVER_LITERAL.cell(fifth(picture.literal), third(picture.unknown)));
        features.add(CLUE_FRESH.cell((touched - before.touched).len(), narrowed.len()));
        features.add(CLUE_TEMPTS.cell(tempting.len(), 2 * plays(touched.newest()) + plays(touched.oldest())));
    }

    #[inline]
    fn add_cards(&self, hand: &OtherHand, own: &[OwnCard], after: &HandForecast, features: &mut MoveFeatures) {
        let now = &hand.now;
        for index in now.facts.all.iter() {
            let (worth, face) = (hand.worths[index] as usize, hand.forecaster.faces[index]);
            let (was, is) = (standing(now, index), standing(after, index));
            if was != is {
                features.add(CARD_BEFORE.cell(worth, was));
                features.add(CARD_AFTER.cell(worth, is));
            }
            let (was, is) = (fifth(now.discard[index]), fifth(after.discard[index]));
            if was != is {
                features.add(DISCARD_BEFORE.cell(worth, was));
                features.add(DISCARD_AFTER.cell(worth, is));
            }
            if after.play[index] > now.play[index] + 0.4 && self.view.playable().contains(face) {
                let odds = own.iter().zip(&self.assessment.believed.cards).filter(|(card, _)| card.playable > 0.5);
                features.add(
                    NEW_PLAY.cell(face.rank() - 1, successors(CardSet::of(face)).intersects(self.in_sight).into()),
                );
                features.add(COPY_RISK.at(fifth(odds.map(|(_, odds)| odds[face.index()]).sum())));
            }
        }
    }

    #[inline]
    fn add_forecast(&self, hand: &OtherHand, later: usize, after: &HandForecast, features: &mut MoveFeatures) {
        let (now, lives) = (&hand.now, self.view.lives_left() - 1);
        features.add(NEXT_MOVE_BEFORE.cell(fifth(now.plays_next), fifth(now.misplays_next)));
        features.add(NEXT_MOVE_AFTER.cell(fifth(after.plays_next), fifth(after.misplays_next)));
        features.add(NEW_PLAYS.cell((4.0 * (after.plays - now.plays) + 0.5) as usize, later));
        features.add(match after.misplays - now.misplays {
            change if change < -0.05 => FEWER_MISPLAYS.cell(fifth(-change), lives),
            change => NEW_MISPLAYS.cell(level(change), lives),
        });
        if after.held_back > now.held_back {
            features.add(HELD_BACK.at(fifth(after.held_back - now.held_back)));
        }
        if after.misplays > 0.005 {
            features.add(MISPLAYS_TWICE.at(level(after.misplays_twice)));
            features.add(MISPLAYS_CRITICAL.at(level(after.misplays_critical)));
        }
        let (was, is) = (level(self.loses_critical(hand, now)), level(self.loses_critical(hand, after)));
        if was != is {
            features.add(LOSES_CRITICAL_BEFORE.cell(was, later));
            features.add(LOSES_CRITICAL_AFTER.cell(is, later));
        }
    }
}

#[inline]
fn worth(view: &View, card: Card, covered: CardSet, underway: CardSet, doubled: CardSet) -> CardWorth {
    let (playable, critical) = (view.playable().contains(card), view.critical().contains(card));
    let (next_in_line, one_away) = (successors(underway).contains(card), successors(view.playable()).contains(card));
    match card.rank() {
        _ if view.trash().contains(card) => CardWorth::Trash,
        _ if covered.contains(card) => CardWorth::Covered,
        _ if playable && doubled.contains(card) => CardWorth::PlayableAndHeldTwice,
        _ if playable && critical => CardWorth::PlayableLastCopy,
        _ if playable => CardWorth::Playable,
        _ if next_in_line && critical => CardWorth::NextInLineLastCopy,
        _ if next_in_line => CardWorth::NextInLine,
        _ if one_away && critical => CardWorth::LastCopyOneAway,
        5 => CardWorth::Five,
        _ if critical => CardWorth::LastCopy,
        _ if doubled.contains(card) => CardWorth::HeldTwice,
        _ if one_away => CardWorth::OneAway,
        4 => CardWorth::Four,
        _ => CardWorth::Three,
    }
}

/// What the holder can prove of a card, by whether it will play it.
#[inline]
fn standing(forecast: &HandForecast, index: usize) -> usize {
    let (mask, counted) = (forecast.facts.masks[index], &forecast.counted);
    let insight = match mask.len() {
        _ if counted.sure_plays.contains(index) => Insight::Playable,
        _ if counted.sure_trash.contains(index) => Insight::Trash,
        _ if counted.playable[index] >= 0.6 => Insight::LikelyPlayable,
        1 => Insight::Exact,
        2 => Insight::OneOfTwo,
        _ if !forecast.facts.touched.contains(index) => Insight::Unclued,
        _ if mask.rank_bits().is_power_of_two() => Insight::Rank,
        _ => Insight::Colour,
    };
    3 * insight as usize + third(forecast.play[index])
}
