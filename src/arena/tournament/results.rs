//! The figures that rank a tournament's bots.

use serde::Serialize;

use super::groups::GroupStanding;
use super::{Fault, Forfeit};
use crate::stats::{Estimate, TestVerdict};

/// As `TournamentResults` in the protocol, which describes each field.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Results {
    pub standings: Vec<Standing>,
    pub lineups: Vec<Cell>,
    pub differences: Vec<Difference>,
    pub faults: Vec<Faults>,
    pub worst_games: Vec<WorstGame>,
    pub test: Option<TestResult>,
    pub groups: Vec<GroupStanding>,
}

impl Results {
    /// For a reader who did not start the bots.
    pub fn without_logs(&self) -> Results {
        let mut results = self.clone();
        results.faults.iter_mut().flat_map(|it| &mut it.examples).for_each(|it| it.forfeit.drop_log());
        results
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub games: u32,
    pub mean: Option<Estimate>,
    pub perfect_rate: Option<Estimate>,
    pub strikeout_rate: Option<Estimate>,
    pub stack_sum: Option<Estimate>,
    pub shared_seats: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub rank: Option<u32>,
    pub bot: String,
    #[serde(flatten)]
    pub figures: Figures,
    pub forfeits: u32,
    pub self_play: Option<Figures>,
    pub cross_play: Option<Figures>,
    pub gap: Option<Estimate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    pub bot: String,
    pub partner: String,
    #[serde(flatten)]
    pub figures: Figures,
    pub unranked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub bot: String,
    pub other: String,
    pub points: Estimate,
    pub tied: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Faults {
    pub bot: String,
    pub timeouts: u32,
    pub disconnects: u32,
    pub illegal_moves: u32,
    pub examples: Vec<Example>,
    pub retried_moves: u32,
    pub replaced_moves: u32,
}

impl Faults {
    pub(super) fn has_any(&self) -> bool {
        !self.examples.is_empty() || self.retried_moves + self.replaced_moves > 0
    }

    pub(super) fn add(&mut self, game: u32, forfeit: &Forfeit) {
        let count = match forfeit.fault {
            Fault::Timeout => &mut self.timeouts,
            Fault::Disconnect => &mut self.disconnects,
            Fault::IllegalMove => &mut self.illegal_moves,
        };
        *count += 1;
        if *count == 1 {
            self.examples.push(Example { game, forfeit: forfeit.clone() });
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Example {
    pub game: u32,
    #[serde(flatten)]
    pub forfeit: Forfeit,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorstGame {
    pub game: u32,
    pub names: Vec<String>,
    pub score: u8,
    pub stack_sum: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TestResult {
    pub first: String,
    pub second: String,
    pub verdict: TestVerdict,
    pub deals: u32,
    pub margin: f64,
}
