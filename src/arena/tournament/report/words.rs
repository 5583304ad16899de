//! The sentences and tables on scores and faults, which the terminal, the page and LaTeX share.

use super::table::{TextTable, interval, rank_text, rate, value, value_and_interval};
use super::{Report, TournamentState};
use crate::arena::tournament::results::Cell;
use crate::arena::tournament::{Difference, Faults, Figures, Format, Mode, Pairing};
use crate::game::seat_name;
use crate::stats::TestVerdict;

/// A row of line-ups for each ranked bot, with the same partners in each.
pub(super) struct Matrix<'a>(pub Vec<&'a [Cell]>);

impl Matrix<'_> {
    pub const TITLE: &'static str = "Mean score of each row's bot, with the column's bot in the other seats";

    pub fn sheet(&self) -> TextTable {
        let header: Vec<&str> = [""].into_iter().chain(self.0[0].iter().map(|cell| cell.partner.as_str())).collect();
        let row = |cells: &&[Cell]| {
            let means = cells.iter().map(|cell| marked(value(cell.figures.mean), cell.figures));
            [cells[0].bot.clone()].into_iter().chain(means).collect()
        };
        let sheet = TextTable::new(Matrix::TITLE, &header, 1, self.0.iter().map(row).collect());
        TextTable { notes: self.note().into_iter().collect(), ..sheet }
    }

    pub fn note(&self) -> Option<String> {
        mark_note(self.0.iter().copied().flatten().map(|cell| cell.figures))
    }
}

const FIGURES: [&str; 6] = ["Games", "Mean", "95% interval", "Stack sum", "Perfect", "Strike-outs"];

const SHARED_SEATS: &str = "† One program may have held several seats of a game, and so could have seen its own hand.";

/// Marks a figure of which [`SHARED_SEATS`] is true.
pub(super) fn marked(text: String, figures: Figures) -> String {
    if figures.shared_seats { text + "†" } else { text }
}

/// What to say under these figures.
pub(super) fn mark_note(mut figures: impl Iterator<Item = Figures>) -> Option<String> {
    figures.any(|it| it.shared_seats).then(|| SHARED_SEATS.to_owned())
}

fn with_figures(labels: &[&str], figures: Figures) -> Vec<String> {
    let Figures { games, mean, stack_sum, perfect_rate, strikeout_rate, .. } = figures;
    let (games, score) = (games.to_string(), marked(value(mean), figures));
    let cells = [games, score, interval(mean), value(stack_sum), rate(perfect_rate), rate(strikeout_rate)];
    labels.iter().map(|&label| label.to_owned()).chain(cells).collect()
}

impl Report<'_> {
    pub(super) fn preamble(&self) -> Vec<String> {
        let (roster, status) = (&self.schedule.roster, self.status);
        let (format, rules, planned) = (roster.format, &roster.rules, self.schedule.games().len());
        let mode = match roster.mode {
            Mode::Fair => "Fair: no bot meets a deal twice, unless it is built in.",
            Mode::Trusted if roster.bots.iter().any(|bot| bot.agent().is_none()) => {
                "Trusted: the same deals for all, so a bot that remembers cards scores too much."
            }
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
            let rank = rank_text(standing.rank, standings.iter().map(|other| other.rank));
            with_figures(&[&rank, &standing.bot], standing.figures)
        });
        let header = [&["Rank", "Bot"][..], &FIGURES].concat();
        let notes = standings.iter().filter(|standing| standing.forfeits > 0).map(|standing| {
            let (bot, forfeits, games) = (&standing.bot, standing.forfeits, standing.figures.games);
            let played = standing.figures.mean.filter(|_| forfeits < games);
            let rest = played.map(|mean| mean.value * f64::from(games) / f64::from(games - forfeits));
            let rest = rest.map(|mean| format!(" The others average about {mean:.2}.")).unwrap_or_default();
            format!("{bot} forfeited {forfeits} of these {games} games, which count as 0.{rest}")
        });
        let is_mixed = self.schedule.lineups.iter().any(|it| it.ranked && it.is_self_play()) && self.has_cross_play();
        let mixed =
            is_mixed.then(|| "These means include each bot's self-play; the next table keeps it apart.".to_owned());
        let is_ahead = |bot| {
            self.results
                .lineups
                .iter()
                .filter(|it| it.bot == bot && !it.unranked)
                .map(|it| it.figures.games)
                .sum::<u32>()
        };
        let is_finished = self.status.state == TournamentState::Finished;
        let partial = !is_finished && standings.iter().any(|it| is_ahead(it.bot.as_str()) > it.figures.games);
        let partial = partial.then(|| "It counts only the deals that every line-up has played.".to_owned());
        let lineups = &self.schedule.lineups;
        let planned = self.status.games / lineups.len() as u32 * lineups.iter().filter(|it| it.ranked).count() as u32;
        let uneven = (is_finished && standings.iter().map(|it| it.figures.games).sum::<u32>() < planned).then(|| {
            "Games that a partner forfeited are left out. Each partner still weighs the same, and one that has no game \
             with some bot counts for none."
                .to_owned()
        });
        let shared = mark_note(standings.iter().map(|it| it.figures));
        TextTable {
            notes: notes.chain(mixed).chain(partial).chain(uneven).chain(shared).collect(),
            ..TextTable::new("Ranking", &header, 2, rows.collect())
        }
    }

    fn has_cross_play(&self) -> bool {
        self.results.standings.iter().any(|standing| standing.cross_play.is_some())
    }

    pub(super) fn gaps(&self) -> Option<TextTable> {
        let both = self.results.standings.iter().filter_map(|it| Some((it, [it.self_play?, it.cross_play?])));
        let rows = both.clone().map(|(standing, figures)| {
            let [alone, with_others] = figures.map(|it| marked(value_and_interval(it.mean), it));
            vec![standing.bot.clone(), alone, with_others, value_and_interval(standing.gap)]
        });
        let title = "Self-play, and cross-play without it, with 95% intervals";
        let sheet = TextTable::new(title, &["Bot", "Self-play", "Cross-play", "Gap"], 1, rows.collect());
        TextTable { notes: mark_note(both.flat_map(|it| it.1)).into_iter().collect(), ..sheet }.unless_empty()
    }

    pub(super) fn groups(&self) -> Option<TextTable> {
        let rows = self.results.groups.iter().map(|it| {
            let figures = [it.mean, it.self_play, it.cross_play, it.gap].map(value_and_interval);
            [it.group.clone(), it.bots.len().to_string()].into_iter().chain(figures).collect()
        });
        let header = ["Group", "Bots", "Mean", "Self-play", "Cross-play in the group", "Gap"];
        TextTable::new("Groups, with 95% intervals over their bots", &header, 1, rows.collect()).unless_empty()
    }

    /// `None` if every bot plays only with itself, or if the line-ups are listed.
    pub(super) fn matrix(&self) -> Option<Matrix<'_>> {
        let is_matrix = self.schedule.roster.format != Format::Lineups && self.has_cross_play();
        is_matrix.then(|| Matrix(self.results.lineups.chunk_by(|one, next| one.bot == next.bot).collect()))
    }

    /// A line-up's partners, for a column beside its bot.
    pub(super) fn partners(&self, lineup: Pairing) -> String {
        if lineup.is_self_play() { "itself".to_owned() } else { self.schedule.roster.partner_label(lineup) }
    }

    pub(super) fn listed_lineups(&self) -> Option<TextTable> {
        let roster = &self.schedule.roster;
        let rows = roster.listed.iter().zip(&self.results.lineups).map(|(&lineup, cell)| {
            let partners = self.partners(lineup) + if cell.unranked { " *" } else { "" };
            with_figures(&[&cell.bot, &partners], cell.figures)
        });
        let mut sheet = TextTable::new("Line-ups", &[&["Bot", "With"][..], &FIGURES].concat(), 2, rows.collect());
        let unranked = Vec::from_iter(roster.listed.iter().filter(|lineup| !lineup.ranked));
        let versions = unranked.iter().filter_map(|lineup| lineup.only_partner()).filter_map(|bot| {
            roster.bots[bot].agent()?;
            Some(format!(" {} is at version {}.", roster.bots[bot].name, self.status.versions.bots.get(bot)?))
        });
        let note = "* Not counted in the ranking.".to_owned() + &String::from_iter(versions);
        sheet.notes.extend((!unranked.is_empty()).then_some(note));
        sheet.notes.extend(mark_note(self.results.lineups.iter().map(|cell| cell.figures)));
        sheet.unless_empty()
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
        let faults = Vec::from_iter(self.results.faults.iter().filter(|faults| !faults.examples.is_empty()));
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
        let sheet = TextTable::new(title, &["Bot", "Timeouts", "Exits or disconnects", "Illegal moves"], 1, Vec::new());
        (!faults.is_empty()).then(|| TextTable {
            rows: faults.iter().copied().map(row).collect(),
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
        let again = "If no bot has changed, the same command with --replay-forfeits plays the forfeited games again."
            .to_owned();
        [
            (timeouts >= disconnects + total(|it| it.illegal_moves)).then_some(slow),
            (timeouts + disconnects > 0 && self.entered.is_none()).then_some(again),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn corrections(&self) -> Option<TextTable> {
        let faults = self.results.faults.iter().filter(|it| it.retried_moves + it.replaced_moves > 0);
        let rows = faults.map(|it| vec![it.bot.clone(), it.retried_moves.to_string(), it.replaced_moves.to_string()]);
        TextTable::new("Illegal moves that the roster let pass", &["Bot", "Retried", "Replaced"], 1, rows.collect())
            .unless_empty()
    }
}
