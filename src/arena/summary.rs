use serde::Serialize;

use crate::game::{End, Table};

/// The figures of one finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub score: u8,
    pub stack_sum: u8,
    pub max_score: u8,
    /// The best stack sum that the discards still allowed at the end.
    pub reachable: u8,
    pub strikes: u8,
    pub turns: u16,
    pub struck_out: bool,
}

impl GameResult {
    /// Reads the last table of a game.
    #[inline]
    pub fn of(table: &Table) -> GameResult {
        GameResult {
            score: table.score() as u8,
            stack_sum: table.stack_sum() as u8,
            max_score: table.variant().max_score() as u8,
            reachable: table.reachable_score() as u8,
            strikes: table.strikes() as u8,
            turns: table.turn() as u16 - 1,
            struck_out: table.end() == Some(End::Strikeout),
        }
    }
}

/// Sums over games. They are whole numbers, so the order in which games are added changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    games: u64,
    score: u64,
    score_squared: u64,
    perfect: u64,
    strikeouts: u64,
    strikes: u64,
    stack_sum: u64,
    turns: u64,
    lost_to_strikeouts: u64,
    lost_to_discards: u64,
    lost_to_deck: u64,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, result: &GameResult) {
        let score = u64::from(result.score);
        self.games += 1;
        self.score += score;
        self.score_squared += score * score;
        self.perfect += u64::from(result.score == result.max_score);
        self.strikes += u64::from(result.strikes);
        self.stack_sum += u64::from(result.stack_sum);
        self.turns += u64::from(result.turns);
        if result.struck_out {
            self.strikeouts += 1;
            self.lost_to_strikeouts += u64::from(result.max_score - result.score);
        } else {
            self.lost_to_discards += u64::from(result.max_score - result.reachable);
            self.lost_to_deck += u64::from(result.reachable - result.score);
        }
    }

    pub fn merged(self, other: Tally) -> Tally {
        Tally {
            games: self.games + other.games,
            score: self.score + other.score,
            score_squared: self.score_squared + other.score_squared,
            perfect: self.perfect + other.perfect,
            strikeouts: self.strikeouts + other.strikeouts,
            strikes: self.strikes + other.strikes,
            stack_sum: self.stack_sum + other.stack_sum,
            turns: self.turns + other.turns,
            lost_to_strikeouts: self.lost_to_strikeouts + other.lost_to_strikeouts,
            lost_to_discards: self.lost_to_discards + other.lost_to_discards,
            lost_to_deck: self.lost_to_deck + other.lost_to_deck,
        }
    }

    pub fn summary(&self) -> Summary {
        let games = self.games as f64;
        let per_game = |sum: u64| sum as f64 / games.max(1.0);
        let spread = u128::from(self.games) * u128::from(self.score_squared) - u128::from(self.score).pow(2);
        Summary {
            games: self.games,
            mean: per_game(self.score),
            std_error: (self.games > 1).then(|| (spread as f64 / (games - 1.0)).sqrt() / games),
            perfect_rate: per_game(self.perfect),
            strikeout_rate: per_game(self.strikeouts),
            mean_stack_sum: per_game(self.stack_sum),
            mean_turns: per_game(self.turns),
            mean_strikes: per_game(self.strikes),
            points_lost: Losses {
                strikeouts: per_game(self.lost_to_strikeouts),
                critical_discards: per_game(self.lost_to_discards),
                deck_ran_out: per_game(self.lost_to_deck),
            },
        }
    }
}

/// Means and rates over games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of games.
    pub games: u64,
    /// The mean score. A strike-out scores 0 unless the rules keep the score.
    pub mean: f64,
    /// The standard error of `mean`; one game has none.
    pub std_error: Option<f64>,
    /// The fraction of games with the full score.
    pub perfect_rate: f64,
    /// The fraction of games that lost every life.
    pub strikeout_rate: f64,
    /// The mean number of cards on the stacks at the end, strike-out or not.
    pub mean_stack_sum: f64,
    /// The mean number of moves.
    pub mean_turns: f64,
    /// The mean number of misplays.
    pub mean_strikes: f64,
    /// Where the rest of the full score went.
    pub points_lost: Losses,
}

/// Points lost a game. With the mean score they add up to the full score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// All that was lost in games that struck out.
    pub strikeouts: f64,
    /// Cards that could no longer be played because a last copy was discarded or misplayed.
    pub critical_discards: f64,
    /// Cards that were still to be had when the final round ended.
    pub deck_ran_out: f64,
}
