//! The features of the plays and discards that the conventions allow.

use super::hands::SeenCards;
use super::layout::*;
use super::lives_as_trained;
use crate::agent::cards::{Guess, lowest_rank};
use crate::agent::conventions::h_group::Sight;
use crate::agent::scoring::MoveFeatures;
use crate::agent::scoring::shared::PlayContext;
use crate::game::{CardIds, Move};

pub fn offer_plays(sight: &Sight, seen: &SeenCards, features: &mut MoveFeatures) {
    let (notes, view) = (sight.notes, sight.notes.view());
    let (hand, playable) = (notes.hand(notes.seat), view.playable());
    let next_hand = sight.cards(view.seat_after(notes.seat, 1)).map(|(_, face)| face).collect();
    let clued_in_sight = notes.faces(notes.gotten());
    let context = PlayContext { playable, unseen: sight.unseen, next_hand, in_sight: sight.in_sight, clued_in_sight };
    for id in sight.allowed_plays().iter() {
        let cards = notes.believed[id];
        let (believed, success) = (Guess::new(cards, sight.unseen), Guess::new(cards & playable, sight.unseen));
        let own = ((hand & notes.clued) - CardIds::of(id)).iter().map(|other| notes.believed[other]);
        let standing = [notes.clued, notes.told, notes.prompted, notes.finessed].iter().rposition(|it| it.contains(id));
        features.offer(Move::Play(hand.older_than(id).len() as u8));
        features.add(PLAY_BELIEVED.cell(believed.grade(playable), lives_as_trained(&view, 3) - 1));
        features.add(PLAY_KNOWN.at(Guess::new(notes.known(notes.seat, id), sight.unseen).grade(playable)));
        context.describe([PLAY_RANK, PLAY_LEADS_ON, PLAY_FOLLOWED, PLAY_COPIED], cards, own, features);
        features.add(PLAY_STANDING.cell(standing.map_or(0, |place| place + 1), success.maybe(view.critical())));
        features.add(PLAY_ORDER.at(notes.plays(notes.seat).older_than(id).len()));
        if let Some(chop) = notes.chop_moved_by_playing(notes.seat, id) {
            features.add(MOVES_CHOP.cell(seen.worth_of(Some(chop)), 0));
        }
    }
}

pub fn offer_discards(sight: &Sight, seen: &SeenCards, features: &mut MoveFeatures) {
    let (notes, view) = (sight.notes, sight.notes.view());
    for id in sight.allowed_discards().iter() {
        let (believed, spare) = (Guess::new(notes.believed[id], sight.unseen), sight.spare(id));
        let standing = match () {
            () if notes.chop(notes.seat) == Some(id) => 0,
            () if !notes.clued.contains(id) => 1,
            () => 2 + usize::from(notes.on_their_way().contains(id)),
        };
        features.offer(Move::Discard(notes.hand(notes.seat).older_than(id).len() as u8));
        features.add(DISCARD_STANDING.cell(standing, believed.cards.is_subset(view.trash()).into()));
        features.add(DISCARD_SPARE.at(believed.grade(spare)));
        features.add(DISCARD_CRITICAL.cell(believed.grade(view.critical()), notes.clued.contains(id).into()));
        features.add(DISCARD_PLAYABLE.at(believed.grade(view.playable())));
        features.add(DISCARD_RANK.at(lowest_rank(believed.cards - spare)));
        if let Some(chop) = notes.chop_moved_by_discarding(notes.seat, id) {
            features.add(MOVES_CHOP.cell(seen.worth_of(Some(chop)), 1));
        }
    }
}
