//! The sentences and tables that the terminal and the page share.

use super::{Report, TournamentState};
use crate::arena::tournament::scoreboard::Cell;
use crate::arena::tournament::{Difference, Faults, Mode};
use crate::game::seat_name;
use crate::stats::{Estimate, TestVerdict};

pub(super) struct TextTable {
    pub title: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns after these hold numbers.
    pub text_columns: usize,
    pub notes: Vec<String>,
}

impl TextTable {
    fn new(title: &'static str, header: &[&str], text_columns: usize, rows: Vec<Vec<String>>) -> TextTable {
        TextTable {
            title,
            header: header.iter().map(|&it| it.to_owned()).collect(),
            rows,
            text_columns,
            notes: Vec::new(),
        }
    }
}

/// A row of line-ups for each ranked bot, with the same partners in each.
pub(super) struct Matrix<'a>(pub Vec<&'a [Cell]>);

impl Matrix<'_> {
    pub const TITLE: &'static str = "Mean score of each row's bot, with the column's bot in the other seats";

    pub fn sheet(&self) -> TextTable {
        let header: Vec<&str> = [""].into_iter().chain(self.0[0].iter().map(|cell| cell.partner.as_str())).collect();
        let row = |cells: &&[Cell]| {
            [cells[0].bot.clone()].into_iter().chain(cells.iter().map(|cell| value(cell.figures.mean))).collect()
        };
        TextTable::new(Matrix::TITLE, &header, 1, self.0.iter().map(row).collect())
    }
}

fn or_dash(estimate: Option<Estimate>, write: impl Fn(Estimate) -> String) -> String {
    estimate.map_or_else(|| "-".to_owned(), write)
}

pub(super) fn value(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |it| format!("{:.2}", it.value))
}

pub(super) fn interval(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |it| format!("{:.2} to {:.2}", it.low, it.high))
}

fn rate(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |it| format!("{:.1}% ({:.1}-{:.1})", 100.0 * it.value, 100.0 * it.low, 100.0 * it.high))
}

impl Report<'_> {
    pub(super) fn preamble(&self) -> Vec<String> {
        let (roster, status) = (&self.schedule.roster, self.status);
        let (format, rules, planned) = (roster.format, &roster.rules, self.schedule.games().len());
        let mode = match roster.mode {
            Mode::Trusted => "Trusted: the same deals for all, and paired statistics.",
            Mode::Untrusted => "Untrusted: secret deals that never repeat, and unpaired statistics.",
        };
        let mut lines = vec![
            format!(
                "Tournament {}, {}: {format}, {} players, {}, {} of {planned} games.",
                self.id,
                status.word(),
                rules.players,
                rules.variant,
                status.games
            ),
            format!("{mode} Advice is {}.", if roster.advice { "allowed" } else { "not allowed" }),
        ];
        lines.extend((status.state == TournamentState::Failed).then(|| format!("It failed: {}.", status.failure)));
        lines.extend(self.results.test.iter().map(|test| {
            let verdict = match test.verdict {
                TestVerdict::FirstBetter => format!("{} is better than {}", test.first, test.second),
                TestVerdict::SecondBetter => format!("{} is better than {}", test.second, test.first),
                TestVerdict::Equivalent => {
                    format!("{} and {} are within {} points", test.first, test.second, test.margin)
                }
                TestVerdict::Inconclusive => "inconclusive".to_owned(),
            };
            format!("Sequential test, after {} deals: {verdict}.", test.deals)
        }));
        lines
    }

    pub(super) fn ranking(&self) -> TextTable {
        let standings = &self.results.standings;
        let rows = standings.iter().map(|standing| {
            let shared = standings.iter().filter(|other| other.rank == standing.rank).count() > 1;
            let figures = standing.figures;
            vec![
                format!("{}{}", standing.rank, if shared { "=" } else { "" }),
                standing.bot.clone(),
                figures.games.to_string(),
                value(figures.mean),
                interval(figures.mean),
                rate(figures.perfect_rate),
                rate(figures.strikeout_rate),
            ]
        });
        let header = ["Rank", "Bot", "Games", "Mean", "95% interval", "Perfect", "Strike-outs"];
        let notes = standings.iter().filter(|standing| standing.forfeits > 0).map(|standing| {
            let (bot, forfeits, games) = (&standing.bot, standing.forfeits, standing.figures.games);
            let played = standing.figures.mean.filter(|_| forfeits < games);
            let rest = played.map(|mean| mean.value * f64::from(games) / f64::from(games - forfeits));
            let rest = rest.map(|mean| format!(" The others average about {mean:.2}.")).unwrap_or_default();
            format!("{bot} forfeited {forfeits} of these {games} games, which count as 0.{rest}")
        });
        TextTable { notes: notes.collect(), ..TextTable::new("Ranking", &header, 2, rows.collect()) }
    }

    /// `None` if every bot plays only with itself.
    pub(super) fn matrix(&self) -> Option<Matrix<'_>> {
        let cells = &self.results.lineups;
        let mixed = cells.iter().any(|cell| cell.bot != cell.partner);
        mixed.then(|| Matrix(cells.chunk_by(|one, next| one.bot == next.bot).collect()))
    }

    pub(super) fn differences(&self) -> Option<TextTable> {
        let row = |difference: &Difference| {
            let (Difference { bot, other, points, .. }, tie) = (difference, if difference.tied { "tie" } else { "" });
            vec![bot.clone(), other.clone(), value(Some(*points)), interval(Some(*points)), tie.to_owned()]
        };
        let against_next = self.results.differences.chunk_by(|one, next| one.bot == next.bot);
        let rows: Vec<_> = against_next.map(|differences| row(&differences[0])).collect();
        let header = ["Bot", "Over", "Points", "95% interval", ""];
        (!rows.is_empty()).then(|| TextTable::new("Each bot's lead over the next", &header, 2, rows))
    }

    pub(super) fn faults(&self) -> Option<TextTable> {
        let faults = &self.results.faults;
        let row = |it: &Faults| {
            vec![it.bot.clone(), it.timeouts.to_string(), it.disconnects.to_string(), it.illegal_moves.to_string()]
        };
        let notes = faults.iter().flat_map(|faults| {
            faults.examples.iter().map(|example| {
                let seat = seat_name(example.forfeit.seat.into());
                format!("{}, in seat {seat} of game {}: {}", faults.bot, example.game, example.forfeit.detail)
            })
        });
        let title = "Forfeits, which count as 0 for the bot at fault and not at all for its partner";
        let sheet = TextTable::new(title, &["Bot", "Timeouts", "Disconnects", "Illegal moves"], 1, Vec::new());
        (!faults.is_empty()).then(|| TextTable {
            rows: faults.iter().map(row).collect(),
            notes: notes.chain(self.remedies()).collect(),
            ..sheet
        })
    }

    /// What the organiser can do about forfeits that may be no fault of a bot's play.
    fn remedies(&self) -> impl Iterator<Item = String> {
        let total = |count: fn(&Faults) -> u32| self.results.faults.iter().map(count).sum::<u32>();
        let (timeouts, disconnects) = (total(|it| it.timeouts), total(|it| it.disconnects));
        let seconds = self.schedule.roster.move_time.as_secs_f64();
        let slow = format!("Most forfeits are timeouts. For slow bots, raise `move_seconds`, which is {seconds}.");
        let again = "`hanabi tournament ROSTER --replay-forfeits` plays the forfeited games again.".to_owned();
        [
            (timeouts >= disconnects + total(|it| it.illegal_moves)).then_some(slow),
            (timeouts + disconnects > 0 && !self.for_entrant).then_some(again),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn worst_games(&self) -> Option<TextTable> {
        let games = self.results.worst_games.iter();
        let rows: Vec<_> = games
            .map(|it| vec![it.names.join(", "), it.game.to_string(), it.score.to_string(), it.stack_sum.to_string()])
            .collect();
        (!rows.is_empty()).then(|| TextTable::new("Worst games", &["Seats", "Game", "Score", "Stack sum"], 1, rows))
    }
}
