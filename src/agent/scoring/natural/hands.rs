//! What each partner holds, and what they will do if left alone.

use super::layout::*;
use crate::agent::cards::{GRADES, Guess};
use crate::agent::conventions::Worth;
use crate::agent::conventions::natural::{CardStatus, HandNotes, PrivateBeliefs, Reasoning};
use crate::agent::scoring::shared::{Load, WORTHS, useful_held};
use crate::agent::scoring::{Feature, FeatureGrid, MoveFeatures};
use crate::game::{MAX_HAND, MAX_PLAYERS};
use crate::knowledge::Copies;

/// The class of each card in a partner's hand, and what the partner makes of it.
#[derive(Clone, Copy, Default)]
pub struct HandClasses {
    pub worths: [Worth; MAX_HAND],
    pub statuses: [CardStatus; MAX_HAND],
}

impl HandClasses {
    /// The feature of `grid` for the hand's load and chop, at a distance from the mover.
    #[inline]
    pub fn summary(&self, grid: FeatureGrid, notes: &HandNotes, distance: usize) -> Feature {
        let telling = [CardStatus::WillMisplay, CardStatus::Plays, CardStatus::PlaysExact, CardStatus::Trash];
        let statuses = self.statuses.iter().map(|&status| status as usize);
        let load = Load::of(statuses, telling.map(|status| status as usize), notes.chop().is_some());
        load.feature(grid, distance, self.worth_at(notes.chop()))
    }

    /// A card's worth as a number, with one more for no card.
    #[inline]
    fn worth_at(&self, index: Option<usize>) -> usize {
        index.map_or(WORTHS, |index| self.worths[index] as usize)
    }

    /// What a seat that only counts would discard, and what it would risk playing.
    pub fn leanings(
        &self,
        grids: [FeatureGrid; 2],
        beliefs: &PrivateBeliefs,
        seat: usize,
        notes: &HandNotes,
    ) -> [Feature; 2] {
        let (view, hand) = (beliefs.view, &beliefs.hands[seat]);
        let held = notes.held();
        let mut unseen =
            if beliefs.common.reasoning < Reasoning::Nested { Copies::new(view.all_left()) } else { beliefs.unseen };
        if beliefs.common.reasoning >= Reasoning::Nested {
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
            grids[0].cell(later * WORTHS + self.worths[safest] as usize, (2.5 * danger(safest)).ceil() as usize),
            grids[1].cell(later * GRADES + guess(boldest).grade(view.playable()), fate.unwrap_or(3)),
        ]
    }
}

pub struct PartnerHands(pub [HandClasses; MAX_PLAYERS]);

impl PartnerHands {
    #[inline]
    pub fn new(beliefs: &PrivateBeliefs) -> PartnerHands {
        let mut hands = [HandClasses::default(); MAX_PLAYERS];
        for seat in beliefs.view.others(beliefs.view.seat()) {
            let (notes, classes) = (&beliefs.common.notes[seat], &mut hands[seat]);
            for index in 0..notes.held() {
                classes.worths[index] = beliefs.worth(beliefs.hands[seat].faces[index], notes.touched.contains(index));
                classes.statuses[index] = beliefs.status(seat, notes, index);
            }
        }
        PartnerHands(hands)
    }

    #[inline]
    pub fn note(&self, beliefs: &PrivateBeliefs, features: &mut MoveFeatures) {
        let view = beliefs.view;
        for (distance, seat) in view.others(view.seat()).enumerate() {
            let (notes, classes) = (&beliefs.common.notes[seat], &self.0[seat]);
            let grid = if distance == 0 { NEXT_CARD } else { LATER_CARD };
            for index in 0..notes.held() {
                features.note(grid.cell(classes.worths[index] as usize, classes.statuses[index] as usize));
            }
            features.note(classes.summary(HAND, notes, distance));
            if !beliefs.common.is_binding() {
                classes
                    .leanings([SAFEST, BOLDEST], beliefs, seat, notes)
                    .into_iter()
                    .for_each(|feature| features.note(feature));
            }
            features.note(useful_held(HAND_USEFUL, view, distance, beliefs.hands[seat].cards));
            if distance == 0 {
                features.note(SECOND_CHOP.at(classes.worth_at(notes.untouched().iter().nth(1))));
            }
        }
    }
}
