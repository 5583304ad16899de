//! The study: the published method's five experiments, and what each layer of reasoning is worth.

mod layers;
mod plot;
mod published;
mod report;

use serde::Serialize;

use super::{ArenaError, Evaluation, GameResult, Progress};
use crate::game::{Rules, Seed, Variant};
use crate::stats::{Estimate, Moments};

/// Every experiment plays the first deals of one seed, so all comparisons are paired.
pub struct Study {
    pub seed: Seed,
    /// Cuts the large runs to a fiftieth: enough to check the study, too few to settle it.
    pub quick: bool,
}

/// One experiment, and what came of it.
#[derive(Serialize)]
pub struct Finding {
    /// The stem of its files.
    pub name: &'static str,
    pub title: &'static str,
    pub published: Option<Published>,
    pub conclusion: String,
    pub summary: Rows,
    /// The games behind the summary.
    #[serde(skip)]
    data: Rows,
    #[serde(skip)]
    plot: plot::Plot,
}

/// A published result, and whether ours agrees with it.
#[derive(Serialize)]
pub struct Published {
    pub result: &'static str,
    pub agrees: bool,
}

/// A table of text.
#[derive(Serialize)]
pub struct Rows {
    columns: &'static [&'static str],
    rows: Vec<Vec<String>>,
}

impl Rows {
    fn new(columns: &'static [&'static str]) -> Rows {
        Rows { columns, rows: Vec::new() }
    }

    fn push(&mut self, cells: &[&dyn std::fmt::Display]) {
        self.rows.push(cells.iter().map(ToString::to_string).collect());
    }

    /// A table for [`Rows::push_games`].
    fn of_games() -> Rows {
        Rows::new(&["agent", "players", "deal", "score", "stack_sum", "turns", "strikes"])
    }

    fn push_games(&mut self, agent: &str, players: u8, results: &[GameResult]) {
        for (deal, result) in results.iter().enumerate() {
            self.push(&[&agent, &players, &deal, &result.score, &result.stack_sum, &result.turns, &result.strikes]);
        }
    }
}

/// A study under way.
struct Bench<'a> {
    study: &'a Study,
    progress: Progress<'a>,
}

impl Bench<'_> {
    fn size(&self, full: u64) -> u64 {
        if self.study.quick { (full / 50).max(4) } else { full }
    }

    fn evaluation(&self, agent: &str, rules: Rules) -> Result<Evaluation, ArenaError> {
        Ok(Evaluation { rules, agents: vec![agent.parse()?], seed: self.study.seed.clone() })
    }

    fn play(&self, agent: &str, rules: Rules, games: u64) -> Result<Vec<GameResult>, ArenaError> {
        Ok(self.evaluation(agent, rules)?.results(0..games, self.progress)?)
    }
}

impl Study {
    /// Runs every experiment on the current rayon pool. `found` is told of each as it ends.
    pub fn run(&self, progress: Progress, mut found: impl FnMut(&Finding)) -> Result<Vec<Finding>, ArenaError> {
        let bench = Bench { study: self, progress };
        let experiments = [
            published::random_games,
            published::probability_scores,
            published::probability_against_modal,
            published::knowledge_base_size,
            published::without_the_size_term,
            layers::modal_with_more_players,
            layers::worth_of_each_layer,
        ];
        experiments.iter().map(|experiment| experiment(&bench).inspect(&mut found)).collect()
    }
}

/// The published game: the original rules, under which a clue may touch nothing.
fn published_rules(players: u8) -> Rules {
    Rules { empty_clues: true, ..Rules::new(Variant::Standard, players) }
}

fn mean(values: impl IntoIterator<Item = f64>) -> Estimate {
    let mut moments = Moments::default();
    values.into_iter().for_each(|value| moments.add(value));
    moments.estimate().unwrap_or(Estimate { value: f64::NAN, low: f64::NAN, high: f64::NAN })
}

fn mean_score(results: &[GameResult]) -> Estimate {
    mean(results.iter().map(|result| result.score.into()))
}

/// What `upper` scores above `lower`, on the deals that both played.
fn gain(upper: &[GameResult], lower: &[GameResult]) -> Estimate {
    mean(upper.iter().zip(lower).map(|(upper, lower)| f64::from(upper.score) - f64::from(lower.score)))
}

/// A mean and half its 95% interval.
fn show(estimate: Estimate) -> String {
    format!("{:.3} ± {:.3}", estimate.value, estimate.high - estimate.value)
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}
