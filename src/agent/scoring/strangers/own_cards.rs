//! The plays and discards on offer beside strangers.

use super::add_ending;
use super::hands::OtherHands;
use super::layout::*;
use crate::agent::cards::{GAMBLING_DECK, predecessors};
use crate::agent::partners::Assessment;
use crate::agent::scoring::MoveFeatures;
use crate::game::{CardSet, Move, RANKS, View};

/// The least odds at which a card is tried, with a life to spare and before the last draws.
const LEAST_ODDS: f32 = 0.3;
/// The last life is not staked on a reading in doubt.
pub const LEAST_ODDS_ON_LAST_LIFE: f32 = 0.95;

/// An own card, by its odds given the readings.
pub struct OwnCard {
    pub playable: f32,
    critical: f32,
    trash: f32,
    /// The odds that it is trash, or that a copy is in sight.
    spare: f32,
    /// The expected points that its loss puts out of reach.
    cost: f32,
}

pub fn classify<'a>(
    view: &'a View,
    assessment: &'a Assessment,
    hands: &'a OtherHands,
) -> impl Iterator<Item = OwnCard> + 'a {
    let odds = &assessment.believed;
    (0..odds.held).map(move |index| {
        let points = |card: crate::game::Card| {
            (view.useful() & CardSet::of_suit(card.suit())).iter().filter(|&it| it >= card).count()
        };
        OwnCard {
            playable: odds.chance(index, view.playable()),
            critical: odds.chance(index, view.critical()),
            trash: odds.chance(index, view.trash()),
            spare: odds.chance(index, view.trash() | hands.in_sight),
            cost: view.critical().iter().map(|card| odds.cards[index][card.index()] * points(card) as f32).sum(),
        }
    })
}

pub fn note(own: &[OwnCard], features: &mut MoveFeatures) {
    let best = |value: fn(&OwnCard) -> f32| own.iter().map(value).fold(0.0, f32::max);
    let is_likely = |card: &&OwnCard| card.playable >= 0.8;
    features.note(OWN_BEST_PLAY.cell(level(best(|it| it.playable)), own.iter().filter(is_likely).count()));
    features.note(OWN_SAFEST.cell(level(1.0 - best(|it| 1.0 - it.critical)), third(best(|it| it.trash))));
    let waiting: f32 = own.iter().filter(|card| !is_likely(card)).map(|card| card.playable).sum();
    features.note(OWN_WAITING.at((3.0 * waiting) as usize));
}

pub fn offer_plays(
    view: &View,
    assessment: &Assessment,
    hands: &OtherHands,
    own: &[OwnCard],
    features: &mut MoveFeatures,
) {
    let least = match view.lives_left() {
        1 => LEAST_ODDS_ON_LAST_LIFE,
        _ if view.deck_left() <= GAMBLING_DECK => 0.01,
        _ => LEAST_ODDS,
    };
    let (odds, playable) = (&assessment.believed, view.playable());
    for (index, card) in own.iter().enumerate().filter(|(_, card)| card.playable >= least) {
        let if_it_plays = |cards: CardSet| odds.chance(index, cards & playable) / card.playable;
        let rank: f32 = (2..=RANKS).map(|rank| (rank - 1) as f32 * if_it_plays(CardSet::of_rank(rank))).sum();
        let previous = &assessment.partners[assessment.partners.len() - 1];
        features.offer(Move::Play(index as u8));
        add_ending(view, assessment, true, features);
        features.add(PLAY_BELIEVED.cell(level(card.playable), view.lives_left() - 1));
        features.add(PLAY_COUNTED.at(level(assessment.counted.chance(index, playable))));
        features.add(PLAY_LOSES_CRITICAL.at(level(odds.chance(index, view.critical() - playable))));
        features.add(PLAY_RANK.at((rank + 0.5) as usize));
        let leads_to = |cards| fifth(if_it_plays(predecessors(cards)));
        features.add(PLAY_LEADS_ON.cell(leads_to(hands.in_sight), leads_to(hands.known_exactly)));
        features.add(PLAY_COPIED.cell(fifth(if_it_plays(hands.coming)), third(if_it_plays(hands.in_sight))));
        features.add(
            PLAY_EXPECTED.cell(third(previous.expects_play[index]), view.touched(view.seat()).contains(index).into()),
        );
        features.add(PLAY_CRITICAL.at(third(if_it_plays(view.critical()))));
        features.add(PLAY_ORDER.at(own.iter().filter(|other| other.playable > card.playable + 0.01).count()));
    }
}

pub fn offer_discards(
    view: &View,
    assessment: &Assessment,
    hands: &OtherHands,
    own: &[OwnCard],
    features: &mut MoveFeatures,
) {
    let (odds, previous) = (&assessment.believed, &assessment.partners[assessment.partners.len() - 1]);
    let low = (view.useful() - hands.in_sight - CardSet::of_rank(4)) - CardSet::of_rank(RANKS);
    let harm = |card: &OwnCard| card.cost + 0.2 * (1.0 - card.spare);
    // A partner that watches one card may take the discard of another, if that was playable, for a signal.
    let watched = previous.guards.iter().copied().fold(0.0, f32::max);
    let may_signal =
        |index: usize, card: &OwnCard| watched > 0.5 && previous.guards[index] < 0.05 && card.playable > 0.1;
    for (index, card) in own.iter().enumerate().filter(|&(index, card)| !may_signal(index, card)) {
        features.offer(Move::Discard(index as u8));
        add_ending(view, assessment, true, features);
        features.add(DISCARD_CRITICAL.at(level(card.critical)));
        features.add(DISCARD_COST.at(level(card.cost / 2.0)));
        features.add(DISCARD_TRASH.at(level(card.trash)));
        features.add(DISCARD_SPARE.at(level(card.spare)));
        features.add(DISCARD_PLAYABLE.at(level(card.playable)));
        features.add(DISCARD_LOW.at(level(odds.chance(index, low))));
        features.add(DISCARD_AGE.cell(index, view.touched(view.seat()).contains(index).into()));
        features.add(DISCARD_EXPECTED.cell(third(previous.guards[index]), third(previous.expects_play[index])));
        features.add(DISCARD_ORDER.at(own.iter().filter(|other| harm(other) < harm(card) - 0.002).count()));
    }
}
