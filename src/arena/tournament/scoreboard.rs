//! What the games of a tournament show, in memory that does not grow with their number.

use serde::Serialize;

use super::{Ending, Fault, Forfeit, Format, Mode, Played, Schedule};
use crate::game::End;
use crate::stats::{Estimate, Moments, SequentialTest, TestVerdict, wilson};

const WORST_GAMES: usize = 10;

/// The score, and whether the game was perfect and struck out; or the means of these over a round.
type Sample = [f64; 3];

#[derive(Clone, Copy, Default)]
struct Sums {
    games: u32,
    /// An entry for each round, since games on one deal are not independent.
    rounds: [Moments; 3],
}

impl Sums {
    fn add(&mut self, games: u32, sample: Sample) {
        self.games += games;
        self.rounds.iter_mut().zip(sample).for_each(|(moments, value)| moments.add(value));
    }

    fn figures(&self, max_score: f64) -> Figures {
        let [score, perfect, strikeout] = &self.rounds;
        let rate = |moments: &Moments| (self.games > 0).then(|| wilson(moments.mean(), moments.count()));
        let mean = score.estimate().map(|mean| mean.within(0.0, max_score));
        Figures { games: self.games, mean, perfect_rate: rate(perfect), strikeout_rate: rate(strikeout) }
    }
}

/// Takes games in the order of their numbers, so that the same games always give the same figures. A round that
/// lacks a game counts for its line-ups alone, since the ranking compares bots on the same deals.
#[derive(Clone)]
pub struct Scoreboard {
    next: u32,
    /// The ranked bots, as places in the roster.
    ranked: Vec<usize>,
    rows: Vec<Sums>,
    /// By row, the games in `rows` that its bot forfeited.
    forfeits: Vec<u32>,
    cells: Vec<Sums>,
    /// The round so far, by line-up. A game that the partner forfeited is `None`.
    round: Vec<Option<Sample>>,
    /// The line-ups whose bots forfeited in this round.
    round_forfeits: Vec<usize>,
    /// Row `i` minus an earlier row `j`, deal by deal, at `[i][j]`.
    paired: Vec<Vec<Moments>>,
    faults: Vec<Faults>,
    worst: Vec<WorstGame>,
    test: Option<SequentialTest>,
}

impl Scoreboard {
    pub fn new(schedule: &Schedule) -> Scoreboard {
        let roster = &schedule.roster;
        let ranked: Vec<usize> = (0..roster.bots.len()).filter(|&bot| !roster.bots[bot].partner).collect();
        let range = roster.rules.variant.max_score() as f64;
        Scoreboard {
            next: schedule.games().start,
            rows: vec![Sums::default(); ranked.len()],
            cells: vec![Sums::default(); schedule.lineups.len()],
            forfeits: vec![0; ranked.len()],
            round: Vec::new(),
            round_forfeits: Vec::new(),
            paired: (0..ranked.len()).map(|row| vec![Moments::default(); row]).collect(),
            faults: roster.bots.iter().map(|bot| Faults { bot: bot.name.clone(), ..Faults::default() }).collect(),
            worst: Vec::new(),
            test: (roster.format == Format::Versus).then(|| SequentialTest::new(roster.test, range)),
            ranked,
        }
    }

    /// The number of the game to add next, or `None` if the tournament needs no more.
    pub fn wanted(&self, schedule: &Schedule) -> Option<u32> {
        let decided = self.test.as_ref().is_some_and(|test| test.verdict() != TestVerdict::Inconclusive);
        (!decided && self.next < schedule.games().end).then_some(self.next)
    }

    /// The number after that of the last game added.
    pub fn end(&self) -> u32 {
        self.next
    }

    /// Adds the game that is [wanted](Scoreboard::wanted), or a later one if those between are missing.
    pub fn add(&mut self, schedule: &Schedule, played: &Played) {
        let (game, place) = (played.game, played.game as usize % self.cells.len());
        if game != self.next || place == 0 {
            self.round.clear();
            self.round_forfeits.clear();
        }
        self.next = game + 1;
        let sample = match &played.ending {
            &Ending::Scored { end, score } => {
                self.note_score(schedule, played, score);
                Some([score.into(), (end == End::Perfect).into(), (end == End::Strikeout).into()])
            }
            Ending::Forfeited(forfeit) => {
                let culprit = schedule.seated(game, forfeit.seat.into());
                self.faults[culprit].add(game, forfeit);
                let is_own = culprit == schedule.lineup(game).bot;
                self.round_forfeits.extend(is_own.then_some(place));
                is_own.then_some([0.0; 3])
            }
        };
        if let Some(sample) = sample {
            self.cells[place].add(1, sample);
        }
        self.round.push(sample);
        if self.round.len() == self.cells.len() {
            self.close_round();
        }
    }

    fn note_score(&mut self, schedule: &Schedule, played: &Played, score: u8) {
        let Played { game, stack_sum, .. } = *played;
        let place = self.worst.partition_point(|worse| (worse.score, worse.stack_sum) <= (score, stack_sum));
        if place < WORST_GAMES {
            self.worst.insert(place, WorstGame { game, names: schedule.names(game), score, stack_sum });
            self.worst.truncate(WORST_GAMES);
        }
    }

    fn close_round(&mut self) {
        let mut scores = Vec::with_capacity(self.rows.len());
        let width = self.cells.len() / self.rows.len();
        for (row, samples) in self.rows.iter_mut().zip(self.round.chunks(width)) {
            let games = samples.iter().flatten().count() as u32;
            let mean = |index: usize| samples.iter().flatten().map(|it| it[index]).sum::<f64>() / f64::from(games);
            if games > 0 {
                row.add(games, std::array::from_fn(mean));
            }
            scores.push((games > 0).then(|| mean(0)));
        }
        self.round_forfeits.iter().for_each(|lineup| self.forfeits[lineup / width] += 1);
        for (differences, score) in self.paired.iter_mut().zip(&scores) {
            for (difference, earlier) in differences.iter_mut().zip(&scores) {
                if let (Some(score), Some(earlier)) = (score, earlier) {
                    difference.add(score - earlier);
                }
            }
        }
        if let (Some(test), [Some(first), Some(second)]) = (&mut self.test, &scores[..]) {
            test.add(first - second);
        }
    }

    pub fn results(&self, schedule: &Schedule) -> Results {
        let roster = &schedule.roster;
        let max_score = roster.rules.variant.max_score() as f64;
        let name = |bot: usize| roster.bots[bot].name.clone();
        let row_name = |row: usize| name(self.ranked[row]);
        let scores = |row: usize| &self.rows[row].rounds[0];
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        order.sort_by(|&one, &other| scores(other).mean().total_cmp(&scores(one).mean()));

        let mut ranks = vec![1; order.len()];
        let mut differences = Vec::new();
        for (place, &upper) in order.iter().enumerate() {
            for &lower in &order[place + 1..] {
                let points = match roster.mode {
                    Mode::Untrusted => scores(upper).minus(scores(lower)),
                    Mode::Trusted if upper > lower => self.paired[upper][lower].estimate(),
                    Mode::Trusted => self.paired[lower][upper].estimate().map(Estimate::negated),
                };
                let Some(points) = points.map(|points| points.within(-max_score, max_score)) else { continue };
                ranks[lower] += u32::from(points.low > 0.0);
                ranks[upper] += u32::from(points.high < 0.0);
                let tied = points.holds(0.0);
                differences.push(Difference { bot: row_name(upper), other: row_name(lower), points, tied });
            }
        }
        let standing = |&row: &usize| Standing {
            rank: ranks[row],
            bot: row_name(row),
            figures: self.rows[row].figures(max_score),
            forfeits: self.forfeits[row],
        };
        let cells = schedule.lineups.iter().zip(&self.cells).map(|(lineup, sums)| Cell {
            bot: name(lineup.bot),
            partner: name(lineup.partner),
            figures: sums.figures(max_score),
        });
        Results {
            standings: order.iter().map(standing).collect(),
            lineups: cells.collect(),
            differences,
            faults: self.faults.iter().filter(|faults| !faults.examples.is_empty()).cloned().collect(),
            worst_games: self.worst.clone(),
            test: self.test.as_ref().map(|test| TestResult {
                first: row_name(0),
                second: row_name(1),
                verdict: test.verdict(),
                deals: test.count() as u32,
                margin: roster.test.margin,
            }),
        }
    }
}

/// As `TournamentResults` in the protocol, which describes each field.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Results {
    pub standings: Vec<Standing>,
    pub lineups: Vec<Cell>,
    pub differences: Vec<Difference>,
    pub faults: Vec<Faults>,
    pub worst_games: Vec<WorstGame>,
    pub test: Option<TestResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub games: u32,
    pub mean: Option<Estimate>,
    pub perfect_rate: Option<Estimate>,
    pub strikeout_rate: Option<Estimate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub rank: u32,
    pub bot: String,
    #[serde(flatten)]
    pub figures: Figures,
    pub forfeits: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    pub bot: String,
    pub partner: String,
    #[serde(flatten)]
    pub figures: Figures,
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
}

impl Faults {
    fn add(&mut self, game: u32, forfeit: &Forfeit) {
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
