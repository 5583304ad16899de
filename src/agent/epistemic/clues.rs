//! The clues that the conventions allow: those whose announcement is true.

use super::conventions::{Announcement, Convention, Hint, read_clue};
use super::features::*;
use super::finesse::{is_ambiguous, responder};
use super::notes::Notes;
use super::outlook::{Outlook, status};
use super::partners::{Partners, Reading};
use crate::agent::playbook::Sheet;
use crate::agent::playbook::cards::{indexes, successors};
use crate::agent::playbook::common::LAST_DRAWS;
use crate::game::{CardSet, Clue, Move};

/// A clue, and how its receiver would take it.
pub struct Effect {
    pub to: usize,
    pub hint: Hint,
    pub after: Notes,
    /// What it announces, if giver and receiver both follow the conventions.
    pub announcement: Option<Announcement>,
    /// The seat and hand index of the card that it asks for as a finesse.
    pub finesse: Option<(usize, usize)>,
    /// Whether it announces something false.
    pub misleads: bool,
}

#[inline]
pub fn effect(outlook: &Outlook, to: usize, clue: Clue) -> Effect {
    let (view, ground, faces) = (outlook.view, outlook.ground, &outlook.hands[to].faces);
    let (fitting, notes) = (view.variant().touched_by(clue), &ground.notes[to]);
    let touched = faces.iter().rev().fold(0, |bits, &face| bits << 1 | u8::from(fitting.contains(face))) & notes.all();
    let (hint, setting) = (Hint { clue, fitting, touched }, ground.setting_for(view.seat(), to));
    let (after, announcement) = read_clue(notes, view.hand(to), |id| view.possible(id), hint, &setting);
    let announcement = announcement.filter(|_| setting.binding);
    let mut effect = Effect { to, hint, after, announcement, finesse: None, misleads: false };
    if let Some(Announcement { convention, index, cards }) = announcement {
        let face = faces[index];
        let is_play_clue = convention == Convention::PlayClue;
        effect.misleads = !cards.contains(face) || (is_play_clue && !outlook.ahead.contains(face));
        if !cards.contains(face)
            && is_play_clue
            && view.deck_left() > LAST_DRAWS + view.players()
            && !outlook.clued.contains(face)
        {
            let needed = outlook.missing_link(face);
            effect.finesse = if needed.is_empty() { None } else { responder(outlook, to, needed) };
            effect.finesse =
                effect.finesse.filter(|&(seat, _)| !is_ambiguous(outlook, [view.seat(), seat, to], needed));
            effect.misleads = effect.finesse.is_none();
        }
    }
    effect
}

#[inline]
pub fn offer(outlook: &Outlook, partners: &Partners, sheet: &mut Sheet) {
    let view = outlook.view;
    let variant = view.variant();
    // The mover's clued cards that are known to one of two identities, to one of three, and at all.
    let mut own = [CardSet::EMPTY; 3];
    for cards in indexes(outlook.own_notes().touched).map(|index| outlook.believed[index]) {
        own[cards.len().clamp(2, 4) - 2] |= cards & view.useful();
    }
    for (distance, to) in view.others(view.seat()).enumerate() {
        let before = partners.0[to].summary(HAND_BEFORE, &outlook.ground.notes[to], distance);
        let stranger = (!outlook.ground.trust.holds(to))
            .then(|| partners.0[to].leanings([SAFEST_BEFORE, BOLDEST_BEFORE], outlook, to, &outlook.ground.notes[to]));
        let mut stalls = false;
        for clue in variant.clues_touching(outlook.hands[to].cards) {
            let effect = effect(outlook, to, clue);
            // All clues that change nothing are the same move.
            let idle = effect.after == outlook.ground.notes[to];
            if effect.misleads || (idle && stalls) {
                continue;
            }
            stalls |= idle;
            sheet.offer(Move::Clue { to: to as u8, clue });
            sheet.add(before);
            if let Some(before) = stranger {
                let after = partners.0[to].leanings([SAFEST_AFTER, BOLDEST_AFTER], outlook, to, &effect.after);
                before.into_iter().chain(after).for_each(|feature| sheet.add(feature));
            }
            add_features(outlook, &effect, &partners.0[to], distance, &own, sheet);
        }
    }
}

#[inline]
fn add_features(
    outlook: &Outlook,
    effect: &Effect,
    reading: &Reading,
    distance: usize,
    own: &[CardSet; 3],
    sheet: &mut Sheet,
) {
    let (view, to, after) = (outlook.view, effect.to, &effect.after);
    let (before, hand) = (&outlook.ground.notes[to], &outlook.hands[to]);
    let fresh = after.touched & !before.touched;
    let kind = match effect.announcement.map(|announcement| announcement.convention) {
        _ if effect.finesse.is_some() => 4,
        Some(Convention::SaveClue) => 3,
        Some(_) => 2,
        None => usize::from(fresh != 0),
    };
    sheet.add(CLUE_KIND.cell(kind, distance));
    sheet.add(CLUE_FRESH.cell(fresh.count_ones() as usize, matches!(effect.hint.clue, Clue::Rank(_)).into()));
    if let Some((seat, index)) = effect.finesse {
        let blind = outlook.ground.notes[seat].touched >> index & 1 == 0;
        sheet.add(FINESSE.cell(view.others(view.seat()).take_while(|&other| other != seat).count(), blind.into()));
    }

    let mut changed = *reading;
    let mut newly_clued = CardSet::EMPTY;
    let narrowed = after.matching(|index, mask| mask != before.masks[index]);
    // An unclued card's status changes only once it is seen to be trash or playable.
    let telling = after.matching(|_, mask| {
        let mask = mask - hand.ruled_out;
        mask.is_subset(view.trash()) | mask.is_subset(view.playable())
    });
    let affected = fresh | narrowed & (after.touched | telling);
    // Newest first, so that of two equal cards the older counts as the copy.
    for index in indexes(affected.reverse_bits()).map(|place| 7 - place) {
        let (face, is_fresh) = (hand.faces[index], fresh >> index & 1 != 0);
        let is_focus = effect.announcement.is_some_and(|announcement| announcement.index == index);
        let now = if is_focus && effect.finesse.is_some() { status::QUEUED } else { outlook.status(to, after, index) };
        let (worth, was) = (usize::from(reading.worths[index]), usize::from(reading.statuses[index]));
        if now == was {
            continue;
        }
        changed.statuses[index] = now as u8;
        sheet.add(CARD_BEFORE.cell(worth, was));
        sheet.add(CARD_AFTER.cell(if worth > 1 && newly_clued.contains(face) { 1 } else { worth }, now));
        let coming = |status| (status::QUEUED..=status::PLAYS_EXACT).contains(&status);
        if coming(now) && !coming(was) {
            let next = successors(CardSet::of(face));
            let place = if next.intersects(outlook.clued) {
                3
            } else if next.intersects(hand.cards) {
                1
            } else {
                2 * usize::from(next.intersects(outlook.in_sight))
            };
            sheet.add(NEW_PLAY.cell(face.rank() - 1, place));
        }
        if is_fresh {
            newly_clued |= CardSet::of(face);
            if let Some(risk) = own.iter().position(|cards| cards.contains(face)) {
                sheet.add(COPY_RISK.at(risk));
            }
        }
    }
    sheet.add(NARROWED.at((narrowed & before.touched).count_ones() as usize));
    sheet.add(changed.summary(HAND_AFTER, after, distance));
}
