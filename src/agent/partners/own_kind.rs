//! How well a partner's move fits `epistemic`'s own policy, at a table of two. Its network is asked under sampled own hands.

use arrayvec::ArrayVec;

use super::{HandOdds, index_at};
use crate::agent::cards::{may_mislead, prefer};
use crate::agent::conventions::natural::CommonBeliefs;
use crate::agent::identities::indicator;
use crate::agent::scoring::{MoveFeatures, Scored};
use crate::game::{Card, Event, MAX_MOVES, Move, SplitMix, State, View};
use crate::knowledge::{Copies, broken_fact};

/// Own hands are tried until one explains the move. So many nearly always find one, if the mover is of our kind.
const MOST_HANDS: usize = 24;
/// The scale of how far a move's score falls short of the best. After these come a clue that changes nothing, and a move
/// that the conventions rule out.
const GAPS: [f64; 5] = [0.1, 0.5, 1.5, 3.0, 6.0];
pub const FITS: usize = GAPS.len() + 3;
/// The weight of an identity that the table does not believe in, when hands are drawn.
const UNBELIEVED: f32 = 0.1;

/// A partner's move, and the common beliefs before and after it.
pub struct OwnKindMove<'a> {
    pub beliefs: [&'a CommonBeliefs; 2],
    pub before: &'a State,
    pub event: &'a Event,
    pub view: &'a View<'a>,
}

impl OwnKindMove<'_> {
    /// The best fit under own hands that are drawn from `odds`, from 0, and the hands that it took to find a perfect one.
    pub fn best_fit(&self, mut odds: HandOdds) -> (usize, usize) {
        let view = self.view;
        for (index, &id) in view.own_hand().iter().enumerate() {
            let believed = self.beliefs[1].notes[view.seat()].belief(index, view.trash());
            odds.weigh(index, &indicator(prefer(view.possible(id), believed)).map(|it| it.max(UNBELIEVED)));
        }
        let (unseen, mut rng) = (Copies::new(&view.unseen()), SplitMix::new(0, view.turn() as u64));
        let (mut state, mut offered, mut best) = (*self.before, MoveFeatures::default(), FITS - 1);
        for tried in 1..=MOST_HANDS {
            let mut left = unseen;
            let mut draw = |(index, &id): (usize, &u8)| {
                let card = Card::from_index(index_at(&odds.cards[index], rng.unit() as f32));
                let card = if left.of(card) > 0 { card } else { (view.possible(id) & left.cards()).iter().next()? };
                left.remove(card);
                state.suppose(id, card);
                Some(())
            };
            if view.own_hand().iter().enumerate().try_for_each(&mut draw).is_some() {
                best = best.min(self.fit(&state, &mut offered));
            }
            if best == 0 {
                return (0, tried);
            }
        }
        (best, 0)
    }

    fn fit(&self, state: &State, offered: &mut MoveFeatures) -> usize {
        let ([before, after], action, mover) = (self.beliefs, self.event.action, state.view(self.event.seat));
        offered.clear();
        before.describe(&mover, offered);
        let Some(index) = offered.moves().iter().position(|&offer| offer == action) else {
            // Of the clues that change nothing, only one is offered.
            return FITS - 1 - usize::from(matches!(action, Move::Clue { .. }) && before.notes == after.notes);
        };
        let scores: ArrayVec<f64, MAX_MOVES> = before.network(mover.variant()).scores(offered).collect();
        // While it doubts us, it may pass over a better clue that a stranger could misread. A search passes over a proved error.
        let is_passed_over = |offer: Move| may_mislead(&mover, offer) || broken_fact(&mover, offer).is_some();
        let rivals = offered.moves().iter().zip(&scores).filter(|it| *it.1 > scores[index] && !is_passed_over(*it.0));
        let gap = rivals.map(|(_, score)| score - scores[index]).fold(0.0, f64::max);
        GAPS.iter().filter(|&&step| gap > step).count()
    }
}
