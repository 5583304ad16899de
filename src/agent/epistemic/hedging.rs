//! Choosing among the moves that the conventions allow, while a partner may be a stranger.

use crate::agent::blunders::without_blunders;
use crate::agent::partners::impression::Impression;
use crate::agent::scoring::ScoredMoves;
use crate::game::{MAX_PLAYERS, Move, View};

/// What a stranger's misplay takes off a move's score, by table size from two. More would cost too much in self-play.
const CARE: [f32; MAX_PLAYERS - 1] = [20.0, 2.5, 4.0, 4.0, 4.0];
const CARE_WITH_ONE_LIFE: f32 = 12.0;
/// What a misplay of its own counts for, beside one that its clue causes.
const OWN_MISPLAY: f32 = 0.3;
/// The most misplays that a clue is taken to cause.
const MOST_HARM: f32 = 2.0;
/// From this doubt on, the response to strangers has a growing say, and a blunder no longer passes for a signal.
const DEEP_DOUBT: f32 = 0.8;
/// The response counts against a move by at most this gap in its scores.
const MOST_DISLIKE: f64 = 10.0;

/// Marks each move down by the harm that it would do beside a stranger, who has the probability `doubt`.
pub fn hedged(view: &View, mut moves: ScoredMoves, doubt: f32, impression: &Impression) -> ScoredMoves {
    let care = if view.rules().lives == 1 { CARE_WITH_ONE_LIFE } else { CARE[view.players() - 2] };
    // The cost grows with the odds of a stranger, up to a bound.
    let (cost, say) = (care * doubt / (1.1 - doubt), (doubt - DEEP_DOUBT).max(0.0) / (1.0 - DEEP_DOUBT));
    let (response, best, own_odds) = (impression.response(), best_score(&moves), impression.own_odds(view));
    let liked = if say > 0.0 { response.scored_moves(view) } else { ScoredMoves::new() };
    let most = best_score(&liked);
    for (action, score) in moves.iter_mut() {
        let harm = match *action {
            // It would not be chosen anyway, and the forecast is slow.
            _ if *score < best - f64::from(cost * MOST_HARM) && liked.is_empty() => MOST_HARM,
            Move::Play(index) => OWN_MISPLAY * (1.0 - own_odds.chance(index.into(), view.playable())),
            _ => response.misplays_after(view, *action),
        };
        let dislike = liked.iter().find(|it| it.0 == *action).map_or(f64::MAX, |it| most - it.1).min(MOST_DISLIKE);
        *score -= f64::from(cost * harm) + f64::from(say) * dislike;
    }
    if say > 0.0 { without_blunders(view, moves) } else { moves }
}

pub fn best_score(moves: &ScoredMoves) -> f64 {
    moves.iter().map(|it| it.1).fold(f64::MIN, f64::max)
}
