//! The features of the situation, and of the plays and discards that the natural conventions allow.

mod clues;
mod hands;
pub(super) mod layout;

use hands::PartnerHands;
use layout::*;

use super::{FeatureLayout, MoveFeatures, Network, Scored, clock, shipped};
use crate::agent::cards::{Guess, lowest_rank, predecessors};
use crate::agent::conventions::Conventions;
use crate::agent::conventions::natural::{CommonBeliefs, PrivateBeliefs};
use crate::game::{CardSet, Move, Outcome, SlotSet, Variant, View};

impl Scored for CommonBeliefs {
    const LAYOUT: FeatureLayout = LAYOUT;

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        let beliefs = &PrivateBeliefs::new(self, view);
        let hands = PartnerHands::new(beliefs);
        note_situation(beliefs, features);
        hands.note(beliefs, features);
        offer_plays(beliefs, features);
        offer_discards(beliefs, features);
        if view.clue_tokens() > 0 {
            clues::offer(beliefs, &hands, features);
        }
        features.offer_any_if_none(view);
    }

    #[inline]
    fn network(&self, variant: Variant) -> &'static Network {
        match (self.is_followed(), variant.is_named()) {
            (true, true) => shipped!("two", LAYOUT),
            (true, false) => shipped!("two-variants", LAYOUT),
            (false, _) => shipped!("literal", LAYOUT),
        }
    }
}

#[inline]
fn note_situation(beliefs: &PrivateBeliefs, features: &mut MoveFeatures) {
    let (view, notes) = (beliefs.view, beliefs.own_notes());
    clock::note(view, features);
    let missing = view.useful() - beliefs.in_sight - beliefs.clued;
    let missing_count = missing.len();
    features.note(MISSING.cell(
        if missing_count < 5 { missing_count } else { 4 + missing_count / 5 },
        (missing & view.playable()).len(),
    ));
    let last_move = match beliefs.common.last_event.map(|event| event.outcome) {
        Some(Outcome::Clued { to, .. }) if to == view.seat() => LastMove::ClueToMover,
        Some(Outcome::Clued { .. }) => LastMove::ClueToAnother,
        Some(Outcome::Discarded { .. }) if view.clue_tokens() > 1 => LastMove::Discard,
        Some(Outcome::Discarded { .. }) => LastMove::DiscardForOnlyToken,
        Some(_) if view.clue_tokens() > 0 => LastMove::Play,
        Some(_) => LastMove::PlayWithoutTokens,
        None => LastMove::None,
    };
    features.note(LAST_MOVE.at(last_move as usize));
    let within = |set: CardSet| SlotSet::matching(notes.held(), |index| beliefs.believed[index].is_subset(set));
    let (plays, queued) = (within(view.playable()), beliefs.common.queued[view.seat()]);
    features.note(OWN_PLAYS.cell(plays.len(), usize::from(!(plays - queued).is_empty())));
    features.note(OWN_CLUED.cell(notes.touched.len(), usize::from(!within(view.trash()).is_empty())));
    features.note(OWN_QUEUED.at((queued - plays).len()));
}

#[inline]
fn offer_plays(beliefs: &PrivateBeliefs, features: &mut MoveFeatures) {
    let (view, notes) = (beliefs.view, beliefs.own_notes());
    let playable = view.playable();
    let mut older_plays = 0;
    for index in beliefs.allowed_plays().iter() {
        let cards = beliefs.believed[index];
        let believed = Guess::new(cards, beliefs.unseen);
        features.offer(Move::Play(index as u8));
        let announced = Guess::new(beliefs.announced[index], beliefs.unseen);
        let success = Guess::new(cards & playable, beliefs.unseen);
        let own = (notes.touched - SlotSet::of(index)).iter().map(|other| beliefs.believed[other]);
        let own = own.filter(|cards| cards.len() <= 2).fold(CardSet::EMPTY, |all, cards| all | cards);
        let next = &beliefs.hands[view.seat_after(view.seat(), 1)];
        let clued_in_sight = beliefs.hands.iter().fold(CardSet::EMPTY, |all, hand| all | hand.clued);
        let before = |cards| success.maybe(predecessors(cards));
        features.add(PLAY_BELIEVED.cell(believed.grade(playable), view.lives_left() - 1));
        features.add(PLAY_ANNOUNCED.at(announced.grade(playable)));
        features.add(PLAY_KNOWN.at(Guess::new(beliefs.known[index], beliefs.unseen).grade(playable)));
        features.add(PLAY_LOSES_CRITICAL.at(believed.grade(view.critical() - playable)));
        features.add(PLAY_RANK.cell(lowest_rank(success.cards), cards.single().is_some().into()));
        features.add(PLAY_LEADS_ON.cell(before(next.cards), before(clued_in_sight)));
        features.add(PLAY_FOLLOWED.cell(before(beliefs.in_sight), before(own)));
        features.add(PLAY_COPIED.cell(success.maybe(beliefs.in_sight), success.maybe(clued_in_sight)));
        features.add(PLAY_CRITICAL.at(success.maybe(view.critical())));
        let standing = usize::from(notes.touched.contains(index)) + usize::from(notes.promised.contains(index));
        features.add(PLAY_STANDING.cell(standing, beliefs.common.queued[view.seat()].contains(index).into()));
        features.add(PLAY_ORDER.at(older_plays));
        older_plays += usize::from(beliefs.is_sure_play(index));
    }
}

#[inline]
fn offer_discards(beliefs: &PrivateBeliefs, features: &mut MoveFeatures) {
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
    }
}
