//! Keeping to conventions while a partner may yet turn out to be a stranger.

use crate::agent::Candidate;
use crate::agent::partners::{Assessment, HandForecast};
use crate::game::{MAX_PLAYERS, Move, View};

/// By table size, what a unit of harm takes off a move's score at even odds of a stranger. More would cost in self-play.
const CARE: [f32; MAX_PLAYERS - 1] = [10.0, 2.5, 5.0, 6.0, 6.0];

/// The harm of a misplay, the own or a partner's, in a game of one life. More would cost in self-play.
const FATAL_PLAY: f32 = 2.0;
const FATAL_CLUE: f32 = 3.0;

/// With lives to spare, one misplay is the price of finding a stranger out. Two at once, or a lost card, ruin its game.
fn harm_of(forecast: HandForecast, is_fatal: bool) -> f32 {
    let of_one = if is_fatal { FATAL_CLUE } else { 0.3 };
    of_one * forecast.misplays + 10.0 * forecast.misplays_twice + 2.0 * forecast.misplays_critical
}

/// Marks each allowed move down by the harm that it would do beside a stranger, of which the probability is `doubt`.
pub fn with_care(view: &View, candidates: Vec<Candidate>, as_strangers: &Assessment, doubt: f32) -> Vec<Candidate> {
    // The cost grows with the odds of a stranger, up to a bound.
    let cost = CARE[view.players() - 2] * doubt / (1.1 - doubt);
    let is_fatal = view.rules().lives == 1;
    let harm = |action| match action {
        Move::Clue { to, clue } => {
            let [now, after] = as_strangers.forecasts(view, to.into(), clue).map(|it| harm_of(it, is_fatal));
            after - now
        }
        Move::Play(index) if is_fatal => {
            FATAL_PLAY * (1.0 - as_strangers.believed.chance(index.into(), view.playable()))
        }
        _ => 0.0,
    };
    let scores = candidates.iter().filter_map(|it| Some((it.action, -it.gap? - f64::from(cost * harm(it.action)))));
    Candidate::from_scores(view, scores)
}
