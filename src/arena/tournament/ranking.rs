//! From a tournament's sums to its means, intervals and ranks.

use std::collections::HashSet;

use super::results::{Cell, Difference, Figures, Results, Standing, TestResult};
use super::scoreboard::{Row, Sums};
use super::{Mode, Schedule, Scoreboard, groups};
use crate::stats::{BoundedMean, Estimate, wilson};

/// The games behind one figure. Each line-up weighs the same, however many of its games a partner forfeited.
struct Basis<'a> {
    schedule: &'a Schedule,
    /// Those that have a game, each after its place in the schedule.
    lineups: Vec<(usize, &'a Sums)>,
    /// The means of its rounds, if each is over just these line-ups.
    rounds: Option<&'a Sums>,
}

impl<'a> Basis<'a> {
    fn of_one(schedule: &'a Schedule, place: usize, sums: &'a Sums) -> Self {
        Basis { schedule, lineups: Vec::from_iter((sums.count() > 0).then_some((place, sums))), rounds: Some(sums) }
    }

    fn most(&self) -> f64 {
        self.schedule.roster.rules.variant.max_score() as f64
    }

    /// Whether its line-ups play different deals.
    fn is_independent(&self) -> bool {
        self.schedule.roster.mode != Mode::Trusted
    }

    fn mean(&self, part: usize) -> Option<BoundedMean> {
        let means = self.lineups.iter().filter_map(|(_, sums)| BoundedMean::of(&sums.0[part], self.most()));
        let mean = BoundedMean::average(&Vec::from_iter(means), self.is_independent())?;
        self.rounds.map_or(Some(mean), |rounds| mean.measured_by(&rounds.0[part]))
    }

    fn rate(&self, part: usize) -> Option<Estimate> {
        let (counts, width) = (self.lineups.iter().map(|(_, sums)| sums.count()), self.lineups.len() as f64);
        let fewest = counts.clone().min()?;
        let worth = width * width / counts.map(|count| 1.0 / count as f64).sum::<f64>();
        let rate = self.lineups.iter().map(|(_, sums)| sums.0[part].mean()).sum::<f64>() / width;
        Some(wilson(rate, if self.is_independent() { worth.round() as u64 } else { fewest }))
    }

    fn figures(&self) -> Figures {
        let [mean, stack_sum] = [0, 3].map(|part| Some(self.mean(part)?.estimate().within(0.0, self.most())));
        Figures {
            games: self.lineups.iter().map(|(_, sums)| sums.count() as u32).sum(),
            mean,
            perfect_rate: self.rate(1),
            strikeout_rate: self.rate(2),
            stack_sum,
            shared_seats: self.lineups.iter().any(|&(place, _)| self.schedule.shares_seats(place)),
        }
    }

    fn difference(&self, points: BoundedMean) -> Estimate {
        points.estimate().within(-self.most(), self.most())
    }
}

/// From each bot's mean, and the number of bots that are clearly better. One whose scores vary too much to be clearly
/// behind must not pass those whose means are as high or higher.
pub(super) fn ranks(means: &[f64], clearly_better: &[u32]) -> Vec<u32> {
    let level_or_above = |mean: f64| clearly_better.iter().zip(means).filter(move |(_, other)| **other >= mean);
    means.iter().map(|&mean| level_or_above(mean).fold(0, |most, (&better, _)| better.max(most)) + 1).collect()
}

impl Scoreboard {
    pub fn results(&self, schedule: &Schedule) -> Results {
        let (roster, counted) = (&schedule.roster, self.counted_lineups(schedule));
        let name = |row: usize| roster.bots[self.rows[row].bot].name.clone();
        let bases = self.rows.iter().map(|row| self.basis(schedule, &counted, row.lineups.iter().copied(), &row.all));
        let bases = Vec::from_iter(bases);
        let mut standings = Vec::from_iter(
            self.rows.iter().zip(&bases).map(|(row, basis)| self.standing(&counted, row, basis)).enumerate(),
        );
        let mean = |standing: &Standing| standing.figures.mean.map_or(-1.0, |mean| mean.value);
        standings.sort_by(|(_, one), (_, other)| mean(other).total_cmp(&mean(one)));
        let (order, mut standings): (Vec<usize>, Vec<Standing>) = standings.into_iter().unzip();

        let (mut clearly_better, mut differences) = (vec![0; order.len()], Vec::new());
        for (place, &upper) in order.iter().enumerate() {
            for (lower_place, &lower) in order.iter().enumerate().skip(place + 1) {
                let lead = match upper > lower {
                    true => self.lead(&bases, upper, lower),
                    false => self.lead(&bases, lower, upper).map(Estimate::negated),
                };
                let Some(points) = lead else { continue };
                clearly_better[lower_place] += u32::from(points.low > 0.0);
                differences.push(Difference { bot: name(upper), other: name(lower), points, tied: points.holds(0.0) });
            }
        }
        let ranks = ranks(&Vec::from_iter(standings.iter().map(mean)), &clearly_better);
        for (standing, rank) in standings.iter_mut().zip(ranks) {
            standing.rank = (standing.figures.games > 0).then_some(rank);
        }

        let cells = schedule.lineups.iter().zip(&self.columns).enumerate().map(|(place, (&lineup, column))| Cell {
            bot: roster.bots[lineup.bot()].name.clone(),
            partner: roster.partner_label(lineup),
            figures: Basis::of_one(schedule, place, &column.all).figures(),
            unranked: !lineup.ranked,
        });
        let lineups = Vec::from_iter(cells);
        Results {
            groups: groups::standings(schedule, &standings, &lineups),
            standings,
            lineups,
            differences,
            faults: self.faults.iter().filter(|faults| faults.has_any()).cloned().collect(),
            worst_games: self.worst.clone(),
            test: self.test.as_ref().map(|test| TestResult {
                first: name(0),
                second: if self.rows.len() > 1 { name(1) } else { "the baseline".to_owned() },
                verdict: test.verdict(),
                deals: test.count() as u32,
                margin: roster.test.margin,
            }),
        }
    }

    /// The line-ups that the ranking counts. Partners that forfeited every game with one bot count for none, so that
    /// all means are over the same partners. That leaves aside a bot that has only its own forfeits, which score 0 with anyone.
    fn counted_lineups(&self, schedule: &Schedule) -> HashSet<usize> {
        let games = |place: usize| self.columns[place].ranked.count();
        let has_played = |row: &&Row| row.lineups.iter().any(|&it| games(it) > self.columns[it].forfeits.into());
        let empty = self.rows.iter().filter(has_played).flat_map(|row| &row.lineups).filter(|&&it| games(it) == 0);
        let lacking = HashSet::<_>::from_iter(empty.map(|&place| schedule.company(place)));
        let mut counted = HashSet::new();
        for row in &self.rows {
            let is_exempt = !has_played(&row);
            let counts = |&&it: &&usize| games(it) > 0 && (is_exempt || !lacking.contains(&schedule.company(it)));
            counted.extend(row.lineups.iter().filter(counts));
        }
        counted
    }

    /// `rounds` are the sums of the line-ups at `places`.
    fn basis<'a>(
        &'a self,
        schedule: &'a Schedule,
        counted: &HashSet<usize>,
        places: impl Iterator<Item = usize>,
        rounds: &'a Sums,
    ) -> Basis<'a> {
        let all = places.map(|place| (place, &self.columns[place].ranked));
        let (lineups, others): (Vec<_>, Vec<_>) = all.partition(|(place, _)| counted.contains(place));
        let is_whole = lineups.iter().all(|(_, sums)| sums.count() == rounds.count())
            && others.iter().all(|(_, sums)| sums.count() == 0);
        Basis { schedule, lineups, rounds: is_whole.then_some(rounds) }
    }

    /// It has no rank yet.
    fn standing(&self, counted: &HashSet<usize>, row: &Row, all: &Basis) -> Standing {
        let others = || row.lineups.iter().copied().filter(|&lineup| Some(lineup) != row.self_play);
        let cross_play = self.basis(all.schedule, counted, others(), &row.cross_play);
        let self_play = row.self_play.map(|place| Basis::of_one(all.schedule, place, &self.columns[place].all));
        let gap = || {
            let gap = self_play.as_ref()?.mean(0)?.minus(cross_play.mean(0)?);
            cross_play.rounds.map_or(Some(gap), |_| gap.measured_by(&row.gap))
        };
        Standing {
            rank: None,
            bot: all.schedule.roster.bots[row.bot].name.clone(),
            figures: all.figures(),
            forfeits: all.lineups.iter().map(|&(place, _)| self.columns[place].forfeits).sum(),
            gap: gap().map(|gap| all.difference(gap)),
            self_play: self_play.as_ref().map(Basis::figures),
            cross_play: others().next().map(|_| cross_play.figures()),
        }
    }

    /// Of a row over an earlier one, on the games that both have.
    fn lead(&self, bases: &[Basis], row: usize, earlier: usize) -> Option<Estimate> {
        let (one, other, lead) = (&bases[row], &bases[earlier], &self.leads[row][earlier]);
        let unpaired = one.mean(0)?.minus(other.mean(0)?);
        let of_lineup = |position: usize| {
            let places = [row, earlier].map(|it| self.rows[it].lineups[position]);
            let [first, second] = [(one, places[0]), (other, places[1])].map(|(basis, place)| {
                BoundedMean::of(&basis.lineups.iter().find(|it| it.0 == place)?.1.0[0], basis.most())
            });
            first?.minus(second?).measured_by(&lead.by_lineup[position])
        };
        let points = match one.rounds.and(other.rounds) {
            _ if one.schedule.roster.mode == Mode::Untrusted => unpaired,
            Some(_) => unpaired.measured_by(&lead.by_round)?,
            None if lead.by_lineup.is_empty() => unpaired,
            None => {
                let leads = Vec::from_iter((0..lead.by_lineup.len()).filter_map(of_lineup));
                BoundedMean::average(&leads, one.is_independent())?
            }
        };
        Some(one.difference(points))
    }
}
