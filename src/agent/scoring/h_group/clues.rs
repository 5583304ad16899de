//! The features of the clues that the conventions allow.

use super::hands::summary;
use super::layout::*;
use crate::agent::conventions::Worth;
use crate::agent::conventions::h_group::{ClueOutcome, Sight, Signal};
use crate::agent::scoring::MoveFeatures;
use crate::agent::scoring::shared::new_play;
use crate::game::{Card, CardSet, Clue, MAX_PLAYERS, Move};

pub fn offer(sight: &Sight, features: &mut MoveFeatures) {
    let (notes, mut stalls) = (sight.notes, [false; MAX_PLAYERS]);
    for (to, clue) in sight.hopeful_clues() {
        let outcome = sight.outcome(to, clue);
        let Some(outcome) = outcome.as_ref().filter(|outcome| sight.is_allowed(outcome)) else { continue };
        // All clues to one seat that change nothing are the same move.
        let is_unchanged = |id| outcome.after.believed[id] == notes.believed[id];
        let is_idle = outcome.signal == Signal::Stall
            && outcome.after.clued == notes.clued
            && (notes.hand(outcome.to) & notes.clued).iter().all(is_unchanged);
        if !(is_idle && std::mem::replace(&mut stalls[outcome.to], true)) {
            describe(sight, outcome, features);
        }
    }
    // The rules may leave nothing but clues that mislead.
    if features.moves().is_empty() {
        for outcome in sight.clues().filter_map(|(to, clue)| sight.outcome(to, clue)) {
            describe(sight, &outcome, features);
            features.add(MISLEADS.at(0));
        }
    }
}

fn describe(sight: &Sight, outcome: &ClueOutcome, features: &mut MoveFeatures) {
    let (before, after, view) = (sight.notes, &outcome.after, sight.notes.view());
    let distance_of = |seat| view.others(before.seat).take_while(|&other| other != seat).count();
    let (fresh, newly_gotten) = (after.clued - before.clued, after.gotten() - before.gotten());
    features.offer(Move::Clue { to: outcome.to as u8, clue: outcome.clue });
    features.add(CLUE_SIGNAL.cell(outcome.signal as usize, distance_of(outcome.to)));
    features.add(CLUE_FRESH.cell(fresh.len(), matches!(outcome.clue, Clue::Rank(_)).into()));
    let changed = after.changed_from(before);
    let (mut gotten, mut played, mut taken) = (0, 0, CardSet::EMPTY);
    for (distance, seat) in view.others(before.seat).enumerate() {
        let mut has_changed = seat == outcome.to;
        for (id, face) in sight.cards(seat).filter(|&(id, _)| changed.contains(id)) {
            let (was, now) = (before.status(id, face), after.status(id, face));
            if was == now {
                continue;
            }
            has_changed = true;
            let worth = sight.worth(id, face);
            let is_copy = worth != Worth::Trash && newly_gotten.contains(id) && taken.contains(face);
            let worth_now = if is_copy { Worth::CluedElsewhere } else { worth };
            features.add(CARD_BEFORE.cell(worth as usize, was as usize));
            features.add(CARD_AFTER.cell(worth_now as usize, now as usize));
            if now.is_coming() && !was.is_coming() {
                played += 1;
                let held = sight.cards(seat).map(|(_, card)| card).collect();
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
            features.add(summary(HAND_BEFORE, sight, before, seat, distance));
            features.add(summary(HAND_AFTER, sight, after, seat, distance));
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
