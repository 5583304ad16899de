//! The features of the clues that the natural conventions allow.

use arrayvec::ArrayVec;

use super::hands::{HandClasses, PartnerHands};
use super::layout::*;
use crate::agent::conventions::Worth;
use crate::agent::conventions::natural::{ClueEffect, ClueMeaning, PrivateBeliefs};
use crate::agent::scoring::ending::LastDraws;
use crate::agent::scoring::forecast::Forecast;
use crate::agent::scoring::shared::new_play;
use crate::agent::scoring::{Feature, MoveFeatures};
use crate::game::{CardSet, Clue, Move};

#[inline]
pub fn offer(beliefs: &PrivateBeliefs, hands: &PartnerHands, ending: Option<&LastDraws>, features: &mut MoveFeatures) {
    let view = beliefs.view;
    // The mover's clued cards that are known to one of two identities, to one of three, and at all.
    let mut own = [CardSet::EMPTY; 3];
    for cards in beliefs.own_notes().touched.iter().map(|index| beliefs.believed[index]) {
        own[cards.len().clamp(2, 4) - 2] |= cards & view.useful();
    }
    let mut forecast = ArrayVec::<Feature, 2>::new();
    LastDraws::foresee(ending, Forecast::clue, |feature| forecast.push(feature));
    for (distance, to) in view.others(view.seat()).enumerate() {
        let (classes, notes) = (&hands.0[to], &beliefs.common.notes[to]);
        let before = classes.summary(HAND_BEFORE, notes, distance);
        let stranger = (!beliefs.common.is_binding())
            .then(|| classes.leanings([SAFEST_BEFORE, BOLDEST_BEFORE], beliefs, to, notes));
        beliefs.for_allowed_clues(to, |effect| {
            features.offer(Move::Clue { to: to as u8, clue: effect.received.clue });
            features.add(before);
            forecast.iter().for_each(|&feature| features.add(feature));
            if let Some(before) = stranger {
                let after = classes.leanings([SAFEST_AFTER, BOLDEST_AFTER], beliefs, to, &effect.after);
                before.into_iter().chain(after).for_each(|feature| features.add(feature));
            }
            add_features(beliefs, effect, classes, distance, &own, features);
        });
    }
}

#[inline]
fn add_features(
    beliefs: &PrivateBeliefs,
    effect: &ClueEffect,
    classes: &HandClasses,
    distance: usize,
    own: &[CardSet; 3],
    features: &mut MoveFeatures,
) {
    let (view, to, after) = (beliefs.view, effect.to, &effect.after);
    let (before, hand) = (&beliefs.common.notes[to], &beliefs.hands[to]);
    let fresh = after.touched - before.touched;
    let kind = match effect.announcement.map(|announcement| announcement.meaning) {
        Some(ClueMeaning::SaveClue) => ClueKind::Save,
        Some(ClueMeaning::PlayClue) => ClueKind::Play,
        Some(ClueMeaning::Push) => ClueKind::Push,
        Some(ClueMeaning::ChopMove | ClueMeaning::Scream) => ClueKind::ChopMove,
        None if fresh.is_empty() => ClueKind::NoNewCard,
        None => ClueKind::NoAnnouncement,
    };
    features.add(CLUE_KIND.cell(kind as usize, distance));
    features.add(CLUE_FRESH.cell(fresh.len(), matches!(effect.received.clue, Clue::Rank(_)).into()));

    let mut changed = *classes;
    let mut newly_clued = CardSet::EMPTY;
    let narrowed = after.masks.changed_from(&before.masks);
    // An unclued card's status changes only once it is seen to be trash or playable.
    let telling =
        after.masks.within(view.trash() | hand.ruled_out) | after.masks.within(view.playable() | hand.ruled_out);
    // Newest first, so that of two equal cards the older counts as the copy.
    for index in (fresh | narrowed & (after.touched | telling)).newest_first() {
        let face = hand.faces[index];
        let now = beliefs.status(to, after, index);
        let (worth, was) = (classes.worths[index], classes.statuses[index]);
        if now == was {
            continue;
        }
        changed.statuses[index] = now;
        let worth_now = if worth != Worth::Trash && newly_clued.contains(face) { Worth::CluedElsewhere } else { worth };
        features.add(CARD_BEFORE.cell(worth as usize, was as usize));
        features.add(CARD_AFTER.cell(worth_now as usize, now as usize));
        if now.is_coming() && !was.is_coming() {
            features.add(new_play(NEW_PLAY, face, beliefs.clued, hand.cards, beliefs.in_sight));
        }
        if fresh.contains(index) {
            newly_clued |= CardSet::of(face);
            if let Some(risk) = own.iter().position(|cards| cards.contains(face)) {
                features.add(COPY_RISK.at(risk));
            }
        }
    }
    features.add(NARROWED.at((narrowed & before.touched).len()));
    features.add(changed.summary(HAND_AFTER, after, distance));
}
