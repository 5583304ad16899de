//! Choosing among the moves that the conventions allow, while a partner may be a stranger.

use crate::agent::partners::impression::Impression;
use crate::agent::scoring::ScoredMoves;
use crate::game::{Move, View};

/// What a stranger's misplay takes off a move's score, with two players, three, or more. More would cost too much in self-play.
const CARE: [f32; 3] = [20.0, 3.0, 1.0];
/// What multiplies that in a game of one life. With small hands too few moves are safe, and care would lose the game too.
const ONE_LIFE: f32 = 4.0;
const ONE_LIFE_AND_SMALL_HANDS: f32 = 0.15;
/// What a misplay of its own counts for, beside one that its clue causes.
const OWN_MISPLAY: f32 = 0.3;
/// The most misplays that a clue is taken to cause.
const MOST_HARM: f32 = 2.0;

/// Marks each move down by the harm that it would do beside a stranger, who has the probability `doubt`.
pub fn hedged(view: &View, mut moves: ScoredMoves, doubt: f32, impression: &Impression) -> ScoredMoves {
    let stake = match (view.rules().lives, view.rules().hand_size) {
        (1, ..=2) => ONE_LIFE_AND_SMALL_HANDS,
        (1, _) => ONE_LIFE,
        _ => 1.0,
    };
    // The cost grows with the odds of a stranger, up to a bound.
    let cost = stake * CARE[view.players().min(4) - 2] * doubt / (1.1 - doubt);
    let (response, best, own_odds) = (impression.response(), best_score(&moves), impression.own_odds(view));
    for (action, score) in moves.iter_mut() {
        let harm = match *action {
            // It would not be chosen anyway, and the forecast is slow.
            _ if *score < best - f64::from(cost * MOST_HARM) => MOST_HARM,
            Move::Play(index) => OWN_MISPLAY * (1.0 - own_odds.chance(index.into(), view.playable())),
            _ => response.misplays_after(view, *action),
        };
        *score -= f64::from(cost * harm);
    }
    moves
}

pub fn best_score(moves: &ScoredMoves) -> f64 {
    moves.iter().map(|it| it.1).fold(f64::MIN, f64::max)
}
