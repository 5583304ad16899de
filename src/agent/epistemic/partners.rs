//! What each partner holds, and what they will do if left alone.

use super::Reasoning;
use super::features::*;
use super::notes::Notes;
use super::outlook::{Outlook, WORTHS, status};
use crate::agent::playbook::cards::{GRADES, Guess};
use crate::agent::playbook::{Family, Feature, Sheet};
use crate::game::{MAX_HAND, MAX_PLAYERS};
use crate::knowledge::Copies;

/// The class of each card in a partner's hand, and what the partner makes of it.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub worths: [u8; MAX_HAND],
    pub statuses: [u8; MAX_HAND],
}

impl Reading {
    /// The feature of `family` for the hand's load and chop, at a distance from the mover.
    #[inline]
    pub fn summary(&self, family: Family, notes: &Notes, distance: usize) -> Feature {
        // Four bits a status hold how many cards have it.
        let counts = self.statuses.iter().fold(0u64, |counts, status| counts + (1 << (4 * status)));
        let count = |status: usize| (counts >> (4 * status) & 15) as usize;
        let plays = count(status::PLAYS) + count(status::PLAYS_EXACT);
        let load = match notes.chop() {
            _ if count(status::WILL_MISPLAY) > 0 => 4,
            _ if plays > 0 => 1 + plays.min(2),
            _ if count(status::TRASH) > 0 => 1,
            Some(_) => 0,
            None => 5,
        };
        family.cell(
            distance.min(DISTANCES - 1) * LOADS + load,
            notes.chop().map_or(WORTHS, |chop| self.worths[chop].into()),
        )
    }

    /// What a seat that only counts would discard, and what it would risk playing.
    pub fn leanings(&self, families: [Family; 2], outlook: &Outlook, seat: usize, notes: &Notes) -> [Feature; 2] {
        let (view, hand) = (outlook.view, &outlook.hands[seat]);
        let held = usize::from(notes.len);
        let mut unseen =
            if outlook.ground.reasoning < Reasoning::Nested { Copies::new(view.all_left()) } else { outlook.unseen };
        if outlook.ground.reasoning >= Reasoning::Nested {
            hand.faces[..held].iter().for_each(|&card| unseen.add(card));
        }
        let guess = |index: usize| Guess::new(notes.masks[index], unseen);
        let danger = |index| 4.0 * guess(index).chance(view.critical()) + guess(index).chance(view.useful());
        let promise = |index| -guess(index).chance(view.playable());
        let least = |key: &dyn Fn(usize) -> f64| {
            (0..held).map(|index| (key(index), index)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |least| least.1)
        };
        let (safest, boldest) = (least(&danger), least(&promise));
        let later = usize::from(seat != view.seat_after(view.seat(), 1));
        let face = hand.faces[boldest];
        let fate = [view.playable(), view.trash(), view.critical()].iter().position(|set| set.contains(face));
        [
            families[0].cell(later * WORTHS + usize::from(self.worths[safest]), (2.5 * danger(safest)).ceil() as usize),
            families[1].cell(later * GRADES + guess(boldest).grade(view.playable()), fate.unwrap_or(3)),
        ]
    }
}

pub struct Partners(pub [Reading; MAX_PLAYERS]);

impl Partners {
    #[inline]
    pub fn new(outlook: &Outlook) -> Partners {
        let mut readings = [Reading::default(); MAX_PLAYERS];
        for seat in outlook.view.others(outlook.view.seat()) {
            let (notes, reading) = (&outlook.ground.notes[seat], &mut readings[seat]);
            for index in 0..usize::from(notes.len) {
                reading.worths[index] =
                    outlook.worth(outlook.hands[seat].faces[index], notes.touched >> index & 1 != 0) as u8;
                reading.statuses[index] = outlook.status(seat, notes, index) as u8;
            }
        }
        Partners(readings)
    }

    #[inline]
    pub fn note(&self, outlook: &Outlook, sheet: &mut Sheet) {
        let view = outlook.view;
        for (distance, seat) in view.others(view.seat()).enumerate() {
            let (notes, reading) = (&outlook.ground.notes[seat], &self.0[seat]);
            let family = if distance == 0 { NEXT_CARD } else { LATER_CARD };
            for index in 0..usize::from(notes.len) {
                sheet.note(family.cell(reading.worths[index].into(), reading.statuses[index].into()));
            }
            sheet.note(reading.summary(HAND, notes, distance));
            if !outlook.ground.trust.holds(seat) {
                reading
                    .leanings([SAFEST, BOLDEST], outlook, seat, notes)
                    .into_iter()
                    .for_each(|feature| sheet.note(feature));
            }
            let useful = outlook.hands[seat].cards & view.useful();
            sheet.note(
                HAND_USEFUL
                    .cell(distance.min(DISTANCES - 1) * 5 + useful.len().min(4), (useful & view.playable()).len()),
            );
            if distance == 0 {
                let without_chop = Notes { touched: notes.touched | (notes.touched + 1), ..*notes };
                sheet.note(SECOND_CHOP.at(without_chop.chop().map_or(WORTHS, |index| reading.worths[index].into())));
            }
        }
    }
}
