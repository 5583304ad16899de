//! The features of the clues that the conventions allow.

use super::hands::SeenCards;
use super::layout::*;
use crate::agent::conventions::Worth;
use crate::agent::conventions::h_group::{ClueOutcome, Sight, Signal};
use crate::agent::scoring::MoveFeatures;
use crate::agent::scoring::shared::new_play;
use crate::game::{Card, CardSet, Clue, MAX_PLAYERS, Move};

pub fn offer(sight: &Sight, seen: &SeenCards, features: &mut MoveFeatures) {
    let (notes, mut stalls) = (sight.notes, [false; MAX_PLAYERS]);
    for (to, clue) in sight.hopeful_clues() {
        sight.try_clue(to, clue, |outcome| {
            // All clues to one seat that change nothing are the same move.
            let is_unchanged = |id| outcome.after.believed[id] == notes.believed[id];
            let is_idle = outcome.signal == Signal::Stall
                && outcome.after.clued == notes.clued
                && (notes.hand(to) & notes.clued).iter().all(is_unchanged);
            if !(is_idle && stalls[to]) && sight.is_allowed(outcome) {
                stalls[to] |= is_idle;
                describe(sight, seen, outcome, features);
            }
        });
    }
    // The rules may leave nothing but clues that mislead.
    if features.moves().is_empty() {
        for (to, clue) in sight.clues() {
            sight.try_clue(to, clue, |outcome| {
                describe(sight, seen, outcome, features);
                features.add(MISLEADS.at(0));
            });
        }
    }
}

fn describe(sight: &Sight, seen: &SeenCards, outcome: &ClueOutcome, features: &mut MoveFeatures) {
    let (before, after, view, mut later) = (sight.notes, outcome.after, sight.notes.view(), *seen);
    let distance_of = |seat| view.seat_after(seat, view.players() - before.seat - 1);
    let (fresh, newly_gotten) = (after.clued - before.clued, after.gotten() - before.gotten());
    features.offer(Move::Clue { to: outcome.to as u8, clue: outcome.clue });
    features.add(CLUE_SIGNAL.cell(outcome.signal as usize, distance_of(outcome.to)));
    features.add(CLUE_FRESH.cell(fresh.len(), matches!(outcome.clue, Clue::Rank(_)).into()));
    let (mut gotten, mut played, mut taken) = (0, 0, CardSet::EMPTY);
    for (distance, seat) in view.others(before.seat).enumerate() {
        let mut has_changed = seat == outcome.to;
        for (id, face) in (before.hand(seat) & outcome.changed).iter().filter_map(|id| Some((id, before.face(id)?))) {
            let (was, now) = (seen.statuses[id], after.status(id, face));
            if was == now {
                continue;
            }
            (has_changed, later.statuses[id]) = (true, now);
            let worth = seen.worths[id];
            let is_copy = worth != Worth::Trash && newly_gotten.contains(id) && taken.contains(face);
            let worth_now = if is_copy { Worth::CluedElsewhere } else { worth };
            features.add(CARD_BEFORE.cell(worth as usize, was as usize));
            features.add(CARD_AFTER.cell(worth_now as usize, now as usize));
            if now.is_coming() && !was.is_coming() {
                played += 1;
                let held = before.faces(before.hand(seat));
                features.add(new_play(NEW_PLAY, face, sight.holdings.clued, held, sight.in_sight));
            }
            if newly_gotten.contains(id) {
                taken |= CardSet::of(face);
                gotten += usize::from(!matches!(worth_now, Worth::Trash | Worth::CluedElsewhere));
                copy_risk(sight, face).into_iter().for_each(|risk| features.add(COPY_RISK.at(risk)));
                features.add(match fresh.contains(id) {
                    true => VAGUENESS.at(after.believed[id].len().saturating_sub(1)),
                    false => BLIND.cell(distance, usize::from(distance_of(outcome.to) < distance)),
                });
            }
        }
        if has_changed {
            features.add(seen.summary(HAND_BEFORE, before, seat, distance));
            features.add(later.summary(HAND_AFTER, after, seat, distance));
        }
    }
    let narrowed = (before.hand(outcome.to) & before.clued).matching(|id| after.believed[id] != before.believed[id]);
    features.add(NARROWED.at(narrowed.len()));
    features.add(CLUE_GAIN.cell(gotten, played));
}

/// If one of the mover's clued cards may be `face`, how many other identities the likeliest of them has, from 0.
fn copy_risk(sight: &Sight, face: Card) -> Option<usize> {
    let notes = sight.notes;
    let own = (notes.hand(notes.seat) & notes.gotten()).iter().map(|id| notes.believed[id]);
    own.filter(|cards| cards.contains(face)).map(|cards| cards.len().saturating_sub(2)).min()
}
