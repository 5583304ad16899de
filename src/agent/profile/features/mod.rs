//! Describes every legal move from the learnt notes. A profile's two policies share these features.

mod clues;
mod layout;
mod other_hands;
mod own_cards;

use arrayvec::ArrayVec;
use multiversion::multiversion;

pub use layout::LAYOUT;
use layout::*;
use other_hands::{CLASSES, Faces, Prospects};
use own_cards::OwnOdds;

use crate::agent::cards::pace;
use crate::agent::conventions::learnt::{
    COARSE, HandWorkings, LearntNotes, Reader, coarse, grade, greatest, pending_play,
};
use crate::agent::scoring::ending::LastDraws;
use crate::agent::scoring::{MoveFeatures, clock};
use crate::game::{CardSet, Clue, MAX_HAND, MAX_PLAYERS, Move, Outcome, View};

/// What the mover makes of the table.
struct Appraisal<'a> {
    reader: Reader<'a>,
    notes: &'a LearntNotes,
    view: &'a View<'a>,
    own: ArrayVec<OwnOdds, MAX_HAND>,
    faces: Faces,
    /// In turn order.
    others: ArrayVec<(usize, Prospects), MAX_PLAYERS>,
    last_draws: Option<LastDraws<'a>>,
    /// The columns of the grids that every move has a cell of.
    columns: [usize; 5],
    rows: [usize; 2],
}

/// Lists the legal moves of the seat to move, with their features.
#[multiversion(targets("x86_64+avx2+avx512f+avx512bw+avx512vl+bmi1+bmi2+lzcnt", "x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn describe(reader: Reader, notes: &LearntNotes, view: &View, features: &mut MoveFeatures) {
    let (appraisal, legal) = (Appraisal::new(reader, notes, view), view.legal_moves());
    let mut workings = HandWorkings::default();
    appraisal.note_situation(features);
    appraisal.offer_own_cards(&legal, &mut workings, features);
    appraisal.offer_clues(&legal, &mut workings, features);
}

/// Only the features of the situation, which a critic shares.
pub fn describe_situation(reader: Reader, notes: &LearntNotes, view: &View, features: &mut MoveFeatures) {
    Appraisal::new(reader, notes, view).note_situation(features);
}

impl<'a> Appraisal<'a> {
    #[inline(always)]
    fn new(reader: Reader<'a>, notes: &'a LearntNotes, view: &'a View<'a>) -> Appraisal<'a> {
        let own = OwnOdds::of_hand(notes, view);
        let held = own.iter().fold(CardSet::EMPTY, |all, card| all | card.likely);
        let faces = Faces::new(view, notes, held);
        let mut others = ArrayVec::new();
        for seat in view.others(view.seat()) {
            others.push((seat, faces.prospects(seat, &notes.hands[seat], view.playable())));
        }
        let last_draws =
            LastDraws::of(
                view,
                |seat| if seat == view.seat() { held } else { view.cards(seat).map(|it| it.1).collect() },
            );
        let next: &Prospects = &others[0].1;
        let columns = [
            if view.may_discard() { view.clue_tokens().min(7) } else { 8 },
            coarse(next.bad),
            view.turns_left()
                .map_or(3 + view.deck_left().min(6) / 2 + usize::from(view.deck_left() > 1), |it| it.clamp(1, 3) - 1),
            grade(own.iter().map(|it| it.playable).fold(0.0, f32::max)),
            cost_grade(own.iter().map(|it| it.cost).fold(f32::MAX, f32::min)),
        ];
        let rows = [coarse(next.loss), (pace(view).clamp(0, 5) as usize).div_ceil(2)];
        Appraisal { reader, notes, view, own, faces, others, last_draws, columns, rows }
    }

    /// `kind` is as in [`KIND_AND_TOKENS`].
    #[inline(always)]
    fn offer(&self, action: Move, kind: usize, features: &mut MoveFeatures) {
        let ([tokens, next_misplays, ending, best_play, least_cost], [next_loses, pace]) = (self.columns, self.rows);
        features.offer(action);
        features.add(KIND_AND_TOKENS.cell(kind, tokens));
        features.add(KIND_AND_DANGER.cell(COARSE * kind + next_loses, next_misplays));
        features.add(KIND_AND_ENDING.cell(4 * kind + pace, ending));
        features.add(KIND_AND_BEST_PLAY.cell(kind, best_play));
        features.add(KIND_AND_LEAST_COST.cell(kind, least_cost));
    }

    #[inline(always)]
    fn note_situation(&self, features: &mut MoveFeatures) {
        let Appraisal { notes, view, own, faces, others, .. } = self;
        self.last_draws.iter().for_each(|it| it.note(features));
        clock::note(view, features);
        let (last, is_for_me) = match notes.last_event.map(|event| event.outcome) {
            None => (0, false),
            Some(Outcome::Clued { to, clue, .. }) => {
                (1 + usize::from(matches!(clue, Clue::Rank(_))), to == view.seat())
            }
            Some(Outcome::Played { .. }) => (3, false),
            Some(Outcome::Misplayed { .. }) => (4, false),
            Some(Outcome::Discarded { .. }) => (5, false),
        };
        let most = |of: fn(&OwnOdds) -> f32| own.iter().map(of).fold(0.0, f32::max);
        let pending = pending_play(&notes.hands[view.seat()]);
        features.note(LAST_MOVE.cell(last, is_for_me.into()));
        features.note(BEST_PLAY.cell(grade(most(|it| it.playable)), coarse(pending)));
        features.note(
            BEST_DISCARD.cell(grade(own.iter().map(|it| it.loss).fold(1.0, f32::min)), coarse(most(|it| it.trash))),
        );
        features.note(
            SURE_CARDS.cell(
                own.iter().filter(|it| it.playable > 0.85).count(),
                usize::from(most(|it| it.counted[0]) > 0.999),
            ),
        );
        let count = |of: fn(&OwnOdds) -> bool| own.iter().filter(|it| of(it)).count().min(3);
        features.note(
            OWN_HAND.cell(4 * count(|it| it.trash > 0.8) + count(|it| it.cost > 0.6), count(|it| it.playable > 0.3)),
        );
        let note_late = |features: &mut MoveFeatures, place: usize, useful: usize| {
            if view.deck_left() < 6 {
                features.note(LATE_CARDS.cell(6 * place + view.deck_left(), useful));
            }
        };
        note_late(features, 0, own.iter().map(|it| 1.0 - it.trash).sum::<f32>() as usize);
        for (distance, (seat, prospects)) in others.iter().enumerate() {
            let (distance, hand) = (distance.min(DISTANCES - 1), &notes.hands[*seat]);
            features.note(THEY_PLAY.cell(distance, grade(prospects.good)));
            features.note(THEY_MISPLAY.cell(distance, grade(prospects.bad)));
            features.note(THEY_LOSE.cell(distance, grade(prospects.loss)));
            features.note(THEIR_COST.cell(2 * distance, cost_grade(prospects.cost)));
            features.note(THEIR_COST.cell(2 * distance + 1, cost_grade(prospects.chop_cost)));
            features.note(
                THEIR_PLAYS
                    .cell(4 * distance + ((prospects.plays + 0.5) as usize).min(3), faces.uncalled_plays(*seat, hand)),
            );
            let at_risk =
                view.cards(*seat).filter(|&(id, card)| view.critical().contains(card) && !view.is_touched(id));
            let trash = (0..hand.len()).filter(|&index| faces.class(*seat, index) == 0).count();
            features.note(THEIR_RISKS.cell(4 * distance + at_risk.count().min(3), trash));
            note_late(features, 1 + distance, hand.len() - trash);
            let chop = greatest(hand, |it| it.chop);
            let class = hand.get(chop).map_or(0, |_| faces.class(*seat, chop));
            features.note(THEIR_CHOP.cell(CLASSES * distance + class, coarse(prospects.good + prospects.bad)));
        }
    }
}
