//! The features of the plays and discards that the natural conventions allow.

use super::hands::PartnerHands;
use super::layout::*;
use crate::agent::cards::{Guess, lowest_rank};
use crate::agent::conventions::natural::PrivateBeliefs;
use crate::agent::scoring::MoveFeatures;
use crate::agent::scoring::ending::LastDraws;
use crate::agent::scoring::shared::PlayContext;
use crate::game::{CardSet, Move, SlotSet};

#[inline]
pub fn offer_plays(beliefs: &PrivateBeliefs, ending: Option<&LastDraws>, features: &mut MoveFeatures) {
    let (view, notes) = (beliefs.view, beliefs.own_notes());
    let playable = view.playable();
    let context = PlayContext {
        playable,
        unseen: beliefs.unseen,
        next_hand: beliefs.hands[beliefs.next_seat()].cards,
        in_sight: beliefs.in_sight,
        clued_in_sight: beliefs.hands.iter().fold(CardSet::EMPTY, |all, hand| all | hand.clued),
    };
    let mut older_plays = 0;
    for index in beliefs.allowed_plays().iter() {
        let cards = beliefs.believed[index];
        let believed = Guess::new(cards, beliefs.unseen);
        features.offer(Move::Play(index as u8));
        let announced = Guess::new(beliefs.announced[index], beliefs.unseen);
        let success = Guess::new(cards & playable, beliefs.unseen);
        let own = (notes.touched - SlotSet::of(index)).iter().map(|other| beliefs.believed[other]);
        features.add(PLAY_BELIEVED.cell(believed.grade(playable), view.lives_left() - 1));
        features.add(PLAY_LIKELY.at(Guess::new(beliefs.likely(index), beliefs.unseen).grade(playable)));
        features.add(PLAY_ANNOUNCED.at(announced.grade(playable)));
        features.add(PLAY_KNOWN.at(Guess::new(beliefs.known[index], beliefs.unseen).grade(playable)));
        features.add(PLAY_LOSES_CRITICAL.at(believed.grade(view.critical() - playable)));
        context.describe([PLAY_RANK, PLAY_LEADS_ON, PLAY_FOLLOWED, PLAY_COPIED], cards, own, features);
        features.add(PLAY_CRITICAL.at(success.maybe(view.critical())));
        let standing = usize::from(notes.touched.contains(index)) + usize::from(notes.promised.contains(index));
        features.add(PLAY_STANDING.cell(standing, beliefs.common.queued[view.seat()].contains(index).into()));
        features.add(PLAY_ORDER.at(older_plays));
        LastDraws::foresee(ending, |forecast| forecast.play(success.cards), |feature| features.add(feature));
        older_plays += usize::from(beliefs.is_sure_play(index));
    }
}

#[inline]
pub fn offer_discards(
    beliefs: &PrivateBeliefs,
    hands: &PartnerHands,
    ending: Option<&LastDraws>,
    features: &mut MoveFeatures,
) {
    let (view, notes) = (beliefs.view, beliefs.own_notes());
    let (trash, spare) = (view.trash(), beliefs.spare());
    for index in beliefs.allowed_discards().iter() {
        let clued = notes.touched.contains(index);
        let standing = match clued {
            true if notes.promised.contains(index) => DiscardStanding::Promised,
            true => DiscardStanding::Clued,
            false if notes.chop() != Some(index) => DiscardStanding::OtherUnclued,
            false if notes.unwarned.contains(index) => DiscardStanding::UnwarnedChop,
            false => DiscardStanding::Chop,
        };
        let announced = Guess::new(beliefs.announced[index], beliefs.unseen);
        let believed = Guess::new(beliefs.believed[index], beliefs.unseen);
        features.offer(Move::Discard(index as u8));
        features.add(DISCARD_STANDING.cell(standing as usize, notes.masks[index].is_subset(trash).into()));
        features.add(DISCARD_TRASH.at(announced.grade(trash)));
        features.add(DISCARD_SPARE.at(announced.grade(spare)));
        features.add(DISCARD_CRITICAL.cell(believed.grade(view.critical()), clued.into()));
        features.add(DISCARD_PLAYABLE.at(believed.grade(view.playable())));
        features.add(DISCARD_RANK.at(lowest_rank(believed.cards - spare)));
        if !clued {
            let likely = Guess::new(beliefs.likely(index), beliefs.unseen);
            features.add(DISCARD_LIKELY_SPARE.at(likely.grade(spare)));
            features.add(DISCARD_LIKELY_CRITICAL.at(likely.grade(view.critical())));
            features.add(DISCARD_LIKELY_PLAYABLE.at(likely.grade(view.playable())));
        }
        if let Some(scream) = beliefs.scream(index) {
            features.add(SCREAM.at(hands.0[beliefs.next_seat()].worths[scream.index] as usize));
        }
        LastDraws::foresee(ending, |forecast| forecast.discard(believed.cards), |feature| features.add(feature));
    }
}
