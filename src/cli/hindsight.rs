//! A review's figures for each turn, and its verdict on the deck.

use serde_json::{Value, json};

use crate::{game::Game, wire::pb};

pub const HEADINGS: &str = "max pace  eff.";

/// What stands under [`HEADINGS`] in the row of a turn.
pub fn columns(reply: &pb::ReviewResponse, turn: u32) -> String {
    let after = reply.progress.iter().find(|it| it.turn == turn).copied().unwrap_or_default();
    let best = after.best_score.map(|best| best.to_string()).unwrap_or_default();
    let pace = after.pace.map(|pace| format!("{pace:+}")).unwrap_or_default();
    let efficiency = after.efficiency.map(|cards| format!("{cards:.2}")).unwrap_or_default();
    format!("{best:>3} {pace:>4} {efficiency:>5}")
}

/// Whole lines.
pub fn preface(reply: &pb::ReviewResponse, game: &Game) -> String {
    let most = game.rules().variant.max_score();
    let deck = match reply.winnability() {
        pb::Winnability::Winnable if game.score() != Some(most) => {
            format!("A team that saw every card, and the order of the deck, could have scored {most}.\n")
        }
        pb::Winnability::NotWinnable => format!("No team could have scored {most} with this deck.\n"),
        pb::Winnability::Undecided => {
            format!("The solver could not tell whether this deck allows a score of {most}.\n")
        }
        _ => String::new(),
    };
    deck + "After each move, max is the best score left, pace the discards to spare, and eff. the cards gotten for a clue.\n"
}

pub fn progress_json(reply: &pb::ReviewResponse) -> Value {
    let entry = |it: &pb::TurnProgress| json!({ "turn": it.turn, "best_score": it.best_score, "pace": it.pace, "efficiency": it.efficiency });
    reply.progress.iter().map(entry).collect()
}

pub fn winnability_word(reply: &pb::ReviewResponse) -> Option<&'static str> {
    match reply.winnability() {
        pb::Winnability::Winnable => Some("winnable"),
        pb::Winnability::NotWinnable => Some("not_winnable"),
        pb::Winnability::Undecided => Some("undecided"),
        pb::Winnability::Unspecified => None,
    }
}
