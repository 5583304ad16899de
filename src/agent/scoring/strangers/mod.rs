//! The features of the moves beside partners that are not known to keep our conventions.
//!
//! Each move comes with its likely consequences under the models of the partners.

mod hands;
mod judge;
mod layout;
mod own_cards;
mod policy;

use arrayvec::ArrayVec;
use hands::OtherHands;
use layout::*;
pub use own_cards::LEAST_ODDS_ON_LAST_LIFE;
use own_cards::OwnCard;
pub use policy::BesideStrangers;

use super::{FeatureLayout, MoveFeatures, Network, clock, shipped};
use crate::agent::partners::{Assessment, GambleHabit, PartnerReader};
use crate::game::{MAX_HAND, View};

pub const LAYOUT: FeatureLayout = layout::LAYOUT;

pub fn network() -> &'static Network {
    shipped!("strangers", LAYOUT)
}

/// Notes the situation, and gives the hands as they were worked out for that.
fn note<'a>(
    view: &'a View<'a>,
    reader: &PartnerReader,
    assessment: &'a Assessment,
    features: &mut MoveFeatures,
) -> (OtherHands<'a>, ArrayVec<OwnCard, MAX_HAND>) {
    let hands = OtherHands::new(view, assessment);
    let own: ArrayVec<_, _> = own_cards::classify(view, assessment, &hands).collect();
    clock::note(view, features);
    note_habits(view, reader, assessment, features);
    hands.note(features);
    own_cards::note(&own, features);
    (hands, own)
}

/// Lists the moves that are not plainly bad, at least one, with their features.
fn describe(view: &View, reader: &PartnerReader, assessment: &Assessment, features: &mut MoveFeatures) {
    let (hands, own) = note(view, reader, assessment, features);
    own_cards::offer_plays(view, assessment, &hands, &own, features);
    if view.may_discard() {
        own_cards::offer_discards(view, assessment, &hands, &own, features);
    }
    if view.clue_tokens() > 0 {
        hands.offer_clues(&own, features);
    }
    features.offer_any_if_none(view);
}

/// Who draws the last card decides how many turns a partner gets to gamble in.
#[inline]
fn add_ending(view: &View, assessment: &Assessment, draws: bool, features: &mut MoveFeatures) {
    if (1..=ENDING.rows / 2).contains(&view.deck_left()) {
        let desperate = third(assessment.partners[0].gambles.0[GambleHabit::Desperate as usize]);
        let danger = THIRDS * (view.lives_left().min(3) - 1) + desperate;
        features.add(ENDING.cell(2 * (view.deck_left() - 1) + usize::from(draws), danger));
    }
}

fn note_habits(view: &View, reader: &PartnerReader, assessment: &Assessment, features: &mut MoveFeatures) {
    let (next, previous) = (&assessment.partners[0], &assessment.partners[assessment.partners.len() - 1]);
    let focus = (0..next.focus.len()).fold(0, |best, it| if next.focus[it] > next.focus[best] { it } else { best });
    features.note(FOCUS.cell(focus, fifth(next.focus[focus])));
    features.note(LITERAL.at(fifth(next.literal)));
    features.note(UNKNOWN.at(fifth(next.unknown)));
    features.note(WARNS.at(fifth(next.warns)));
    features.note(PREVIOUS_WARNS.at(fifth(previous.warns)));
    features.note(BLIND.at(fifth(next.blind)));
    let (discards, gambles) = (next.discards.likeliest() as usize, next.gambles.likeliest() as usize);
    features.note(DISCARDS.cell(discards, third(next.discards.0[discards])));
    features.note(GAMBLES.cell(gambles, third(next.gambles.0[gambles])));
    features.note(CHATTER.cell(fifth(next.chatter), fifth(next.eagerness)));
    features.note(DEFERS.at(fifth(next.defers)));
    let partners = view.others(view.seat()).map(|seat| &reader.partners[seat]);
    let foresight = partners.clone().map(|partner| partner.foresight).fold(1.0, f32::min);
    features.note(FORESIGHT.cell((12.0 * foresight) as usize, partners.map(|it| usize::from(it.misplays)).sum()));
    features.note(TURN.at(view.turn() / 3));
}
