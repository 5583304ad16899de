//! The figures that players follow through a game. They rest only on what every seat sees.

use crate::agent::cards::pace;
use crate::game::{Game, Outcome, Table};

/// How a game stands after a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnFigures {
    pub turn: usize,
    /// The most that the discards and the turns that are left allow. Once the rules end the game, its score.
    pub best_score: usize,
    /// The discards that the team can still afford. `None` once the rules end the game.
    pub pace: Option<isize>,
    /// Cards gotten for each token spent. `None` until one is spent.
    pub efficiency: Option<f64>,
}

pub fn turn_figures(game: &Game) -> Vec<TurnFigures> {
    let (mut state, mut halves_spent) = (*game.start(), 0);
    let mut figures = Vec::new();
    for event in game.events() {
        let turn = state.table().turn();
        state.redo(event);
        let table = state.table();
        halves_spent += match event.outcome {
            Outcome::Clued { .. } => 2,
            // It gives up what a discard would have earned.
            Outcome::Misplayed { .. } => table.halves_returned(),
            _ => 0,
        };
        let pace = (!table.is_over()).then(|| pace(table));
        figures.push(TurnFigures {
            turn,
            best_score: pace.map_or(table.score(), |pace| table.reachable_score().saturating_add_signed(pace.min(0))),
            pace,
            efficiency: (halves_spent > 0).then(|| 2.0 * gotten(table) as f64 / halves_spent as f64),
        });
    }
    figures
}

/// The cards that are played, and the touched ones that their clues do not show to be trash.
fn gotten(table: &Table) -> usize {
    let held = (0..table.players()).flat_map(|seat| table.hand(seat));
    table.stack_sum()
        + held.filter(|&&id| table.is_touched(id) && table.possible(id).intersects(table.useful())).count()
}
