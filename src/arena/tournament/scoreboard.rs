//! The sums of a tournament's games, in memory that does not grow with their number.

use super::results::{Faults, WorstGame};
use super::{Ending, Mode, Played, Schedule};
use crate::game::End;
use crate::stats::{Moments, SequentialTest, TestVerdict};

const WORST_GAMES: usize = 10;

/// The score, whether the game was perfect and struck out, and the stack sum; or the means of these over a round.
type Sample = [f64; 4];

/// Of each part of a [`Sample`].
#[derive(Clone, Copy, Default)]
pub(super) struct Sums(pub [Moments; 4]);

impl Sums {
    pub fn count(&self) -> u64 {
        self.0[0].count()
    }

    /// Adds the mean of these, if there are any, and gives their mean score.
    fn add<'a>(&mut self, samples: impl Iterator<Item = &'a Sample> + Clone) -> Option<f64> {
        let count = Some(samples.clone().count()).filter(|&count| count > 0)?;
        let mean: Sample = std::array::from_fn(|part| samples.clone().map(|it| it[part]).sum::<f64>() / count as f64);
        self.0.iter_mut().zip(mean).for_each(|(moments, value)| moments.add(value));
        Some(mean[0])
    }
}

/// A line-up's games, but those that a partner forfeited.
#[derive(Clone, Default)]
pub(super) struct Column {
    pub all: Sums,
    /// Those of the rounds that are complete.
    pub ranked: Sums,
    /// How many of the latter its bot forfeited.
    pub forfeits: u32,
}

/// A ranked bot. Its sums have an entry for each round, since games on one deal are not independent.
#[derive(Clone, Default)]
pub(super) struct Row {
    /// Its place in the roster.
    pub bot: usize,
    /// Its ranked line-ups, in the order of their partners.
    pub lineups: Vec<usize>,
    pub self_play: Option<usize>,
    pub all: Sums,
    pub cross_play: Sums,
    pub gap: Moments,
}

impl Row {
    fn new(schedule: &Schedule, bot: usize) -> Row {
        let own = || schedule.lineups.iter().enumerate().filter(|(_, lineup)| lineup.bot() == bot);
        let mut lineups = Vec::from_iter(own().filter(|(_, lineup)| lineup.ranked).map(|(place, _)| place));
        lineups.sort_by_key(|&place| schedule.company(place));
        let self_play = own().find(|(_, lineup)| lineup.is_self_play()).map(|(place, _)| place);
        Row { bot, lineups, self_play, ..Row::default() }
    }

    /// Gives the round's mean score.
    fn add_round(&mut self, round: &[Option<Sample>]) -> Option<f64> {
        let others = self.lineups.iter().filter(|&&lineup| Some(lineup) != self.self_play);
        let with_others = self.cross_play.add(others.flat_map(|&lineup| &round[lineup]));
        if let Some((alone, with_others)) = self.self_play.and_then(|lineup| round[lineup]).zip(with_others) {
            self.gap.add(alone[0] - with_others);
        }
        self.all.add(self.lineups.iter().flat_map(|&lineup| &round[lineup]))
    }
}

/// One row minus an earlier one, on the games that both have.
#[derive(Clone)]
pub(super) struct Lead {
    pub by_round: Moments,
    /// In the order of the rows' line-ups. It is empty unless they have the same partners.
    pub by_lineup: Vec<Moments>,
}

impl Lead {
    fn new(schedule: &Schedule, rows: [&Row; 2]) -> Lead {
        let [one, other] = rows.map(|row| Vec::from_iter(row.lineups.iter().map(|&place| schedule.company(place))));
        let common = if one == other { one.len() } else { 0 };
        Lead { by_round: Moments::default(), by_lineup: vec![Moments::default(); common] }
    }

    /// Gives the round's lead. `means` are the rows' own in this round.
    fn add_round(&mut self, rows: [&Row; 2], round: &[Option<Sample>], means: [Option<f64>; 2]) -> Option<f64> {
        let (mut sum, mut count) = (0.0, 0.0);
        for (place, leads) in self.by_lineup.iter_mut().enumerate() {
            if let [Some([one, ..]), Some([other, ..])] = rows.map(|row| round[row.lineups[place]]) {
                leads.add(one - other);
                (sum, count) = (sum + one - other, count + 1.0);
            }
        }
        let lead =
            if self.by_lineup.is_empty() { means[0]? - means[1]? } else { (count > 0.0).then(|| sum / count)? };
        self.by_round.add(lead);
        Some(lead)
    }
}

/// Takes games in the order of their numbers, so that the same games always give the same figures. A round that
/// lacks a game counts for its line-ups alone, since the ranking compares bots on the same deals.
#[derive(Clone)]
pub struct Scoreboard {
    next: u32,
    pub(super) rows: Vec<Row>,
    /// By place in the schedule.
    pub(super) columns: Vec<Column>,
    /// The round so far, by line-up. A game that the partner forfeited is `None`.
    round: Vec<Option<Sample>>,
    /// The line-ups whose bots forfeited in this round.
    round_forfeits: Vec<usize>,
    /// Of row `i` over an earlier row `j`, at `[i][j]`.
    pub(super) leads: Vec<Vec<Lead>>,
    pub(super) faults: Vec<Faults>,
    pub(super) worst: Vec<WorstGame>,
    pub(super) test: Option<SequentialTest>,
}

impl Scoreboard {
    pub fn new(schedule: &Schedule) -> Scoreboard {
        let roster = &schedule.roster;
        let rows = Vec::from_iter(schedule.ranked_bots().into_iter().map(|bot| Row::new(schedule, bot)));
        let leads = |row: usize| rows[..row].iter().map(|earlier| Lead::new(schedule, [&rows[row], earlier])).collect();
        let range = roster.rules.variant.max_score() as f64;
        Scoreboard {
            next: schedule.games().start,
            leads: (0..rows.len()).map(leads).collect(),
            rows,
            columns: vec![Column::default(); schedule.lineups.len()],
            round: Vec::new(),
            round_forfeits: Vec::new(),
            faults: roster.bots.iter().map(|bot| Faults { bot: bot.name.clone(), ..Faults::default() }).collect(),
            worst: Vec::new(),
            test: roster.is_tested().then(|| SequentialTest::new(roster.test, range)),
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
        let (game, place) = (played.game, played.game as usize % self.columns.len());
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
        self.columns[place].all.add(sample.iter());
        self.round.push(sample);
        if self.round.len() == self.columns.len() {
            self.close_round();
            self.test_against_scores(schedule);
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

    /// Tests the round that has just closed against the roster's `scores_to_beat`, if it has those.
    fn test_against_scores(&mut self, schedule: &Schedule) {
        let end = (self.next - schedule.games().start) as usize;
        let to_beat = schedule.roster.scores_to_beat.get(end - self.round.len()..end);
        let Some((test, to_beat)) = self.test.as_mut().zip(to_beat) else { return };
        let gain = |&place: &usize| Some(self.round[place]?[0] - f64::from(to_beat[place]));
        let gains = Vec::from_iter(self.rows[0].lineups.iter().filter_map(gain));
        match schedule.roster.mode {
            // Its games share a deal, so they are not independent.
            Mode::Trusted if !gains.is_empty() => test.add(gains.iter().sum::<f64>() / gains.len() as f64),
            _ => test.add_round(&gains),
        }
    }

    fn close_round(&mut self) {
        self.columns.iter_mut().zip(&self.round).for_each(|(column, sample)| _ = column.ranked.add(sample.iter()));
        self.round_forfeits.iter().for_each(|&place| self.columns[place].forfeits += 1);
        let means = Vec::from_iter(self.rows.iter_mut().map(|row| row.add_round(&self.round)));
        for (row, leads) in self.leads.iter_mut().enumerate() {
            for (earlier, lead) in leads.iter_mut().enumerate() {
                let lead =
                    lead.add_round([row, earlier].map(|it| &self.rows[it]), &self.round, [means[row], means[earlier]]);
                // A test between rows has just these two.
                if let Some((test, second_over_first)) = self.test.as_mut().zip(lead) {
                    test.add(0.0 - second_over_first);
                }
            }
        }
    }
}
