//! What the games of a tournament show, in memory that does not grow with their number.

use super::results::{Cell, Difference, Faults, Figures, Results, Standing, TestResult, WorstGame};
use super::{Ending, Format, Mode, Played, Schedule, groups};
use crate::game::End;
use crate::stats::{Estimate, Moments, SequentialTest, TestVerdict, wilson};

const WORST_GAMES: usize = 10;

/// The score, whether the game was perfect and struck out, and the stack sum; or the means of these over a round.
type Sample = [f64; 4];

#[derive(Clone, Copy, Default)]
struct Sums {
    games: u32,
    /// An entry for each round, since games on one deal are not independent.
    rounds: [Moments; 4],
}

impl Sums {
    fn add(&mut self, games: u32, sample: Sample) {
        self.games += games;
        self.rounds.iter_mut().zip(sample).for_each(|(moments, value)| moments.add(value));
    }

    /// Adds the mean of a round's games, if it has any, and gives their mean score.
    fn add_round<'a>(&mut self, samples: impl Iterator<Item = &'a Sample> + Clone) -> Option<f64> {
        let games = Some(samples.clone().count() as u32).filter(|&games| games > 0)?;
        let mean = std::array::from_fn(|index| samples.clone().map(|it| it[index]).sum::<f64>() / f64::from(games));
        self.add(games, mean);
        Some(mean[0])
    }

    fn figures(&self, max_score: f64) -> Figures {
        let [score, perfect, strikeout, stack_sum] = &self.rounds;
        let rate = |moments: &Moments| (self.games > 0).then(|| wilson(moments.mean(), moments.count()));
        let [mean, stack_sum] = [score, stack_sum].map(|it| Some(it.estimate()?.within(0.0, max_score)));
        Figures { games: self.games, mean, perfect_rate: rate(perfect), strikeout_rate: rate(strikeout), stack_sum }
    }
}

/// A ranked bot.
#[derive(Clone, Default)]
struct Row {
    /// Its place in the roster.
    bot: usize,
    /// Its ranked line-ups.
    lineups: Vec<usize>,
    self_play: Option<usize>,
    all: Sums,
    cross_play: Sums,
    gap: Moments,
    /// The games in `all` that it forfeited.
    forfeits: u32,
}

impl Row {
    fn new(schedule: &Schedule, bot: usize) -> Row {
        let own = || schedule.lineups.iter().enumerate().filter(|(_, lineup)| lineup.bot() == bot);
        let lineups = own().filter(|(_, lineup)| lineup.ranked).map(|(place, _)| place).collect();
        let self_play = own().find(|(_, lineup)| lineup.is_self_play()).map(|(place, _)| place);
        Row { bot, lineups, self_play, ..Row::default() }
    }

    /// Gives the round's mean score.
    fn add_round(&mut self, round: &[Option<Sample>], forfeited: &[usize]) -> Option<f64> {
        self.forfeits += forfeited.iter().filter(|lineup| self.lineups.contains(lineup)).count() as u32;
        let others = self.lineups.iter().filter(|&&lineup| Some(lineup) != self.self_play);
        let with_others = self.cross_play.add_round(others.flat_map(|&lineup| &round[lineup]));
        if let Some((alone, with_others)) = self.self_play.and_then(|lineup| round[lineup]).zip(with_others) {
            self.gap.add(alone[0] - with_others);
        }
        self.all.add_round(self.lineups.iter().flat_map(|&lineup| &round[lineup]))
    }
}

/// Takes games in the order of their numbers, so that the same games always give the same figures. A round that
/// lacks a game counts for its line-ups alone, since the ranking compares bots on the same deals.
#[derive(Clone)]
pub struct Scoreboard {
    next: u32,
    rows: Vec<Row>,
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
        let ranked = schedule.ranked_bots();
        let range = roster.rules.variant.max_score() as f64;
        Scoreboard {
            next: schedule.games().start,
            rows: ranked.iter().map(|&bot| Row::new(schedule, bot)).collect(),
            cells: vec![Sums::default(); schedule.lineups.len()],
            round: Vec::new(),
            round_forfeits: Vec::new(),
            paired: (0..ranked.len()).map(|row| vec![Moments::default(); row]).collect(),
            faults: roster.bots.iter().map(|bot| Faults { bot: bot.name.clone(), ..Faults::default() }).collect(),
            worst: Vec::new(),
            test: (roster.format == Format::Versus).then(|| SequentialTest::new(roster.test, range)),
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
        let rules = &schedule.roster.rules;
        let mover = |turn: &u8| {
            let moves = usize::from(turn.saturating_sub(1));
            schedule.seated(game, (usize::from(rules.first_seat) + moves) % usize::from(rules.players))
        };
        played.corrections.retried.iter().map(mover).for_each(|bot| self.faults[bot].retried_moves += 1);
        played.corrections.replaced.iter().map(mover).for_each(|bot| self.faults[bot].replaced_moves += 1);
        let sample = match &played.ending {
            &Ending::Scored { end, score } => {
                self.note_score(schedule, played, score);
                Some([
                    score.into(),
                    (end == End::Perfect).into(),
                    (end == End::Strikeout).into(),
                    played.stack_sum.into(),
                ])
            }
            Ending::Forfeited(forfeit) => {
                let culprit = schedule.seated(game, forfeit.seat.into());
                self.faults[culprit].add(game, forfeit);
                let is_own = culprit == schedule.lineup(game).bot();
                self.round_forfeits.extend(is_own.then_some(place));
                is_own.then_some([0.0; 4])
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
        let scores = Vec::from_iter(self.rows.iter_mut().map(|row| row.add_round(&self.round, &self.round_forfeits)));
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
        let row_name = |row: usize| name(self.rows[row].bot);
        let scores = |row: usize| &self.rows[row].all.rounds[0];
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
        let standing = |&place: &usize| {
            let row = &self.rows[place];
            let has_others = row.lineups.iter().any(|&lineup| Some(lineup) != row.self_play);
            Standing {
                rank: ranks[place],
                bot: name(row.bot),
                figures: row.all.figures(max_score),
                forfeits: row.forfeits,
                self_play: row.self_play.map(|lineup| self.cells[lineup].figures(max_score)),
                cross_play: has_others.then(|| row.cross_play.figures(max_score)),
                gap: row.gap.estimate().map(|gap| gap.within(-max_score, max_score)),
            }
        };
        let cells = schedule.lineups.iter().zip(&self.cells).map(|(&lineup, sums)| Cell {
            bot: name(lineup.bot()),
            partner: roster.partner_label(lineup),
            figures: sums.figures(max_score),
            unranked: !lineup.ranked,
        });
        let (standings, lineups) = (Vec::from_iter(order.iter().map(standing)), Vec::from_iter(cells));
        Results {
            groups: groups::standings(schedule, &standings, &lineups),
            standings,
            lineups,
            differences,
            faults: self.faults.iter().filter(|faults| faults.has_any()).cloned().collect(),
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
