//! The plays and discards that the conventions allow, and the features of the situation.

use super::features::*;
use super::finesse::{Duty, duty};
use super::outlook::Outlook;
use super::{clues, partners::Partners};
use crate::agent::playbook::Sheet;
use crate::agent::playbook::cards::{GRADES, Guess, indexes, lowest_rank, predecessors};
use crate::agent::playbook::common::{self, LAST_DRAWS};
use crate::game::{CardSet, Move, Outcome};

const EVEN_ODDS: usize = GRADES / 2;
const FOUR_IN_FIVE: usize = GRADES - 2;

#[inline]
pub fn describe(outlook: &Outlook, sheet: &mut Sheet) {
    let view = outlook.view;
    let duty = if view.players() > 2 { duty(outlook) } else { None };
    if let Some(Duty::Play { index, .. }) = duty {
        return sheet.offer(Move::Play(index as u8));
    }
    let partners = Partners::new(outlook);
    note_situation(outlook, sheet);
    partners.note(outlook, sheet);
    offer_plays(outlook, sheet);
    if view.may_discard() {
        offer_discards(outlook, sheet);
    }
    if view.clue_tokens() > 0 && (duty.is_none() || sheet.moves().is_empty()) {
        clues::offer(outlook, &partners, sheet);
    }
    if sheet.moves().is_empty() {
        sheet.offer(view.legal_moves().pop().unwrap_or(Move::Play(0)));
    }
}

#[inline]
fn note_situation(outlook: &Outlook, sheet: &mut Sheet) {
    let (view, notes) = (outlook.view, outlook.own_notes());
    common::note(view, sheet);
    let missing = view.useful() - outlook.in_sight - outlook.clued;
    let missing_count = missing.len();
    sheet.note(MISSING.cell(
        if missing_count < 5 { missing_count } else { 4 + missing_count / 5 },
        (missing & view.playable()).len(),
    ));
    sheet.note(LAST_MOVE.at(match outlook.ground.last_event.map(|event| event.outcome) {
        Some(Outcome::Clued { to, .. }) => usize::from(to == view.seat()),
        Some(Outcome::Discarded { .. }) => 2 + usize::from(view.clue_tokens() > 1),
        Some(_) => 4 + usize::from(view.clue_tokens() > 0),
        None => 6,
    }));
    let (mut plays, mut trash) = (0u8, false);
    for (index, believed) in outlook.believed.iter().enumerate().take(notes.len.into()) {
        plays |= u8::from(believed.is_subset(view.playable())) << index;
        trash |= believed.is_subset(view.trash());
    }
    let queued = outlook.ground.queued[view.seat()];
    sheet.note(OWN_PLAYS.cell(plays.count_ones() as usize, usize::from(plays & !queued != 0)));
    sheet.note(OWN_CLUED.cell(notes.touched.count_ones() as usize, trash.into()));
    sheet.note(OWN_QUEUED.at((queued & !plays).count_ones() as usize));
}

/// A sure play is always allowed. With a life to spare, so is a clued card at even odds, and any card at the end.
#[inline]
fn offer_plays(outlook: &Outlook, sheet: &mut Sheet) {
    let (view, notes) = (outlook.view, outlook.own_notes());
    let playable = view.playable();
    let last_draws = view.deck_left() <= LAST_DRAWS;
    let may_gamble = view.lives_left() > 1;
    // The last life is not staked on a table that has broken its word.
    let takes_on_trust = may_gamble || outlook.ground.trust.is_spotless();
    // A stranger's misplays cannot be foreseen, so lives are spent more carefully beside one.
    let least_odds = if outlook.ground.trust.is_spotless() { EVEN_ODDS } else { FOUR_IN_FIVE };
    let mut older_plays = 0;
    for index in 0..usize::from(notes.len) {
        let (cards, clued) = (outlook.believed[index], notes.touched >> index & 1 != 0);
        let sure = if takes_on_trust { cards } else { outlook.known[index] }.is_subset(playable);
        if !(sure || may_gamble && (clued || last_draws) && cards.intersects(playable)) {
            continue;
        }
        let believed = Guess::new(cards, outlook.unseen);
        let grade = believed.grade(playable);
        if grade < least_odds && !last_draws {
            continue;
        }
        sheet.offer(Move::Play(index as u8));
        let announced = Guess::new(outlook.announced[index], outlook.unseen);
        let success = Guess::new(cards & playable, outlook.unseen);
        let own = indexes(notes.touched & !(1 << index)).map(|other| outlook.believed[other]);
        let own = own.filter(|cards| cards.len() <= 2).fold(CardSet::EMPTY, |all, cards| all | cards);
        let next = &outlook.hands[view.seat_after(view.seat(), 1)];
        let clued_in_sight = outlook.hands.iter().fold(CardSet::EMPTY, |all, hand| all | hand.clued);
        let before = |cards| success.maybe(predecessors(cards));
        sheet.add(PLAY_BELIEVED.cell(grade, view.lives_left() - 1));
        sheet.add(PLAY_ANNOUNCED.at(announced.grade(playable)));
        sheet.add(PLAY_KNOWN.at(Guess::new(outlook.known[index], outlook.unseen).grade(playable)));
        sheet.add(PLAY_LOSES_CRITICAL.at(believed.grade(view.critical() - playable)));
        sheet.add(PLAY_RANK.cell(lowest_rank(success.cards), cards.single().is_some().into()));
        sheet.add(PLAY_LEADS_ON.cell(before(next.cards), before(clued_in_sight)));
        sheet.add(PLAY_FOLLOWED.cell(before(outlook.in_sight), before(own)));
        sheet.add(PLAY_COPIED.cell(success.maybe(outlook.in_sight), success.maybe(clued_in_sight)));
        sheet.add(PLAY_CRITICAL.at(success.maybe(view.critical())));
        let expected = outlook.ground.queued[view.seat()] >> index & 1;
        sheet.add(PLAY_STANDING.cell(usize::from(clued) + usize::from(notes.promised >> index & 1), expected.into()));
        sheet.add(PLAY_ORDER.at(older_plays));
        older_plays += usize::from(sure);
    }
}

/// The chop, and a clued card that may well be spare. With no chop to discard, any clued card.
#[inline]
fn offer_discards(outlook: &Outlook, sheet: &mut Sheet) {
    let (view, ground, notes) = (outlook.view, outlook.ground, outlook.own_notes());
    let (seat, trash) = (view.seat(), view.trash());
    let bound = ground.trust.holds(seat) && outlook.doubted == 0;
    let spare = trash | outlook.in_sight | outlook.clued_twice;
    let chop = notes.chop();
    for index in 0..usize::from(notes.len) {
        let clued = notes.touched >> index & 1 != 0;
        let cards = outlook.announced[index];
        if if clued { chop.is_some() && !cards.intersects(spare) } else { bound && ground.is_odd_discard(seat, index) }
        {
            continue;
        }
        let announced = Guess::new(cards, outlook.unseen);
        let spare_grade = announced.grade(spare);
        if clued && chop.is_some() && spare_grade < EVEN_ODDS {
            continue;
        }
        let standing = match clued {
            true => 3 + usize::from(notes.promised >> index & 1),
            false if chop == Some(index) => usize::from(notes.unwarned >> index & 1),
            false => 2,
        };
        let believed = Guess::new(outlook.believed[index], outlook.unseen);
        sheet.offer(Move::Discard(index as u8));
        sheet.add(DISCARD_STANDING.cell(standing, notes.masks[index].is_subset(trash).into()));
        sheet.add(DISCARD_TRASH.at(announced.grade(trash)));
        sheet.add(DISCARD_SPARE.at(spare_grade));
        sheet.add(DISCARD_CRITICAL.cell(believed.grade(view.critical()), clued.into()));
        sheet.add(DISCARD_PLAYABLE.at(believed.grade(view.playable())));
        sheet.add(DISCARD_RANK.at(lowest_rank(believed.cards - spare)));
    }
}
