//! A game's figures and its deck's verdict as messages.

use super::pb;
use crate::{
    game::{End, Game},
    hindsight::{DEFAULT_POSITIONS, DeckVerdict, TurnFigures, solve, turn_figures},
};

pub fn progress(game: &Game) -> Vec<pb::TurnProgress> {
    let message = |TurnFigures { turn, best_score, pace, efficiency }| pb::TurnProgress {
        turn: turn as u32,
        best_score: Some(best_score as u32),
        pace: pace.map(|pace| pace as i32),
        efficiency,
    };
    turn_figures(game).into_iter().map(message).collect()
}

/// It searches, so a server runs it on a pool's thread.
pub fn winnability(game: &Game) -> pb::Winnability {
    if !game.has_whole_deck() {
        return pb::Winnability::Unspecified;
    }
    if game.end() == Some(End::Perfect) {
        return pb::Winnability::Winnable;
    }
    solve(game.start(), DEFAULT_POSITIONS).map_or(pb::Winnability::Unspecified, |verdict| match verdict {
        DeckVerdict::Winnable(_) => pb::Winnability::Winnable,
        DeckVerdict::NotWinnable => pb::Winnability::NotWinnable,
        DeckVerdict::Undecided => pb::Winnability::Undecided,
    })
}
