//! How likely a partner's move is if that partner is `epistemic` too, at a table of two.
//!
//! The move first says something of the own hand. The network is then asked under a few hands that fit.

use arrayvec::ArrayVec;

use super::habits::index_at;
use super::likelihood::MoveLikelihood;
use super::own_hand::{CardEvidence, HandEvidence, HandOdds, HandWeights};
use crate::agent::cards::{may_mislead, prefer};
use crate::agent::conventions::natural::CommonBeliefs;
use crate::agent::identities::indicator;
use crate::agent::scoring::{MoveFeatures, Scored};
use crate::game::{Card, Event, MAX_MOVES, Move, SplitMix, State, View};
use crate::knowledge::Copies;

/// Own hands are tried until one explains the move. So many nearly always find one, if the mover is of our kind.
const MOST_HANDS: usize = 32;
/// A move whose score falls this far short of the best is as good as the best.
const CLOSE_GAP: f32 = 0.5;
/// The likelihood of a move that some hand explains. The share of hands that do would be too noisy to go by.
const FITTING_CLUE: f32 = 0.27;
const FITTING_CARD: f32 = 0.7;
/// The share of that which is left to a move that the network shuns, and to one that the conventions rule out.
const SHUNNED: f32 = 0.005;
const FORBIDDEN: f32 = 0.00003;
/// A partner that is this surely of our kind may search, and so make moves that the network shuns.
const PROVEN: f32 = 0.9;
const SEARCHED: f32 = 0.3;
/// The weight of an identity that the table does not believe in, when hands are drawn.
const UNBELIEVED: f32 = 0.1;
/// An announcement that is false.
const LIE: f32 = 0.005;

/// A partner's move, and the common beliefs before and after it.
pub struct OwnKindMove<'a> {
    pub beliefs: [&'a CommonBeliefs; 2],
    pub before: &'a State,
    pub event: &'a Event,
    pub view: &'a View<'a>,
    /// The odds so far that the mover is of our kind.
    pub odds: f32,
}

impl OwnKindMove<'_> {
    /// What the move says of the own hand. Silence means what it does from a rule-based bot, which is `by_rules`.
    pub fn evidence(&self, by_rules: MoveLikelihood) -> MoveLikelihood {
        let announced = self.beliefs[1].latest_announcement(self.view, self.view.seat());
        let card = announced.map(|(index, cards)| CardEvidence { index, cards, inside: 1.0, outside: LIE });
        match self.event.action {
            Move::Clue { .. } => MoveLikelihood { factor: 1.0, hand: HandEvidence::NONE, card },
            _ => MoveLikelihood { factor: 1.0, ..by_rules },
        }
    }

    /// How likely the move is under own hands that are drawn by `weights`.
    pub fn plausibility(&self, counted: &HandOdds, weights: &HandWeights) -> f32 {
        let (view, mut odds) = (self.view, *counted);
        for (index, &id) in view.own_hand().iter().enumerate() {
            let believed = self.beliefs[1].notes[view.seat()].belief(index, view.trash());
            odds.weigh(index, &weights.cards[index]);
            odds.weigh(index, &indicator(prefer(view.possible(id), believed)).map(|it| it.max(UNBELIEVED)));
        }
        let (unseen, mut rng) = (Copies::new(&view.unseen()), SplitMix::new(0, view.turn() as u64));
        let (mut state, mut offered) = (*self.before, MoveFeatures::default());
        let mut best = 0.0f32;
        for _ in 0..MOST_HANDS {
            let mut left = unseen;
            let mut draw = |(index, &id): (usize, &u8)| {
                let card = Card::from_index(index_at(&odds.cards[index], rng.unit() as f32));
                let card = if left.of(card) > 0 { card } else { (view.possible(id) & left.cards()).iter().next()? };
                left.remove(card);
                state.suppose(id, card);
                Some(())
            };
            if view.own_hand().iter().enumerate().try_for_each(&mut draw).is_some() {
                best = best.max(self.fit(&state, &mut offered));
            }
            if best >= 1.0 {
                break;
            }
        }
        best.max(FORBIDDEN) * if matches!(self.event.action, Move::Clue { .. }) { FITTING_CLUE } else { FITTING_CARD }
    }

    /// 1 if it would make the move in this world, and less the more it would shun it.
    fn fit(&self, state: &State, offered: &mut MoveFeatures) -> f32 {
        let ([before, after], action, mover) = (self.beliefs, self.event.action, state.view(self.event.seat));
        offered.clear();
        before.describe(&mover, offered);
        let Some(index) = offered.moves().iter().position(|&offer| offer == action) else {
            // Of the clues that change nothing, only one is offered.
            return if matches!(action, Move::Clue { .. }) && before.notes == after.notes { SHUNNED } else { 0.0 };
        };
        let scores: ArrayVec<f64, MAX_MOVES> = before.network(mover.variant()).scores(offered).collect();
        // While it doubts us, it may pass over a better clue that a stranger could misread.
        let rivals = offered.moves().iter().zip(&scores).filter(|(offer, _)| !may_mislead(&mover, **offer));
        let gap = rivals.map(|(_, score)| (score - scores[index]) as f32).fold(CLOSE_GAP, f32::max);
        libm::expf(CLOSE_GAP - gap).max(if self.odds >= PROVEN { SEARCHED } else { SHUNNED })
    }
}
