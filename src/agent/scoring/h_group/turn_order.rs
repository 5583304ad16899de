//! Marks down the moves after which the deck may run out too soon. The features of `h-group` do not show that.

use crate::agent::conventions::h_group::HGroupNotes;
use crate::agent::scoring::ScoredMoves;
use crate::agent::scoring::ending::LastDraws;
use crate::agent::scoring::forecast::Forecast;
use crate::game::{Move, View};

/// What a card that stays unplayed takes off a move's score: if the draws are blanks, and if they bring what is missing.
const COSTS: [f64; 2] = [6.0, 2.0];

pub fn ending<'a>(notes: &HGroupNotes, view: &'a View<'a>) -> Option<LastDraws<'a>> {
    let own = || notes.hand(notes.seat).iter().filter_map(|id| notes.believed[id].single()).collect();
    LastDraws::of(view, |seat| if seat == notes.seat { own() } else { notes.faces(notes.hand(seat)) })
}

pub fn mark_down(notes: &HGroupNotes, ending: &LastDraws, moves: &mut ScoredMoves) {
    let mut of_any_clue = None;
    for (action, score) in moves {
        *score -= match *action {
            Move::Clue { .. } => *of_any_clue.get_or_insert_with(|| cost(notes, ending, *action)),
            _ => cost(notes, ending, *action),
        };
    }
}

fn cost(notes: &HGroupNotes, ending: &LastDraws, action: Move) -> f64 {
    let view = notes.view();
    let own = |index: u8| notes.believed[view.own_hand()[usize::from(index)]];
    let [unlucky, lucky] = ending.stranded(|forecast: Forecast| match action {
        Move::Play(index) => forecast.play(own(index) & view.playable()),
        Move::Discard(index) => forecast.discard(own(index)),
        _ => forecast.clue(),
    });
    COSTS[0] * unlucky as f64 + COSTS[1] * lucky as f64
}
