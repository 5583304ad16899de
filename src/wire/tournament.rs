//! Tournaments and their results as messages.

use super::{decode, encode, pb};
use crate::{
    arena::tournament::{
        Fault, Figures, Forfeit, Results,
        report::{TournamentState, TournamentStatus},
    },
    request::Result,
    runtime::tournament::{ExportFormat, ExportOptions, Snapshot},
    stats::{Estimate, TestVerdict},
    store::TournamentRecord,
};

/// A tournament without its results. `entered` is whether the reader only has a bot in it.
pub fn summary(record: &TournamentRecord, status: &TournamentStatus, entered: bool) -> pb::Tournament {
    let (schedule, roster) = (&record.schedule, &record.schedule.roster);
    pb::Tournament {
        tournament_id: record.id.clone(),
        name: roster.name.clone(),
        format: roster.format.to_string(),
        mode: roster.mode.to_string(),
        advice_allowed: roster.advice,
        rules: Some(roster.rules.into()),
        create_time: Some(encode::timestamp(record.created_ms)),
        state: pb::TournamentState::from(status.state).into(),
        games_played: Some(status.games),
        games_planned: schedule.games().len() as u32,
        seed: if status.state == TournamentState::Running || entered { "" } else { schedule.seed.text() }.to_owned(),
        failure: status.failure.clone(),
        paused: status.paused,
        entered,
        command_bots: roster.bots.iter().filter(|bot| bot.is_command()).map(|bot| bot.name.clone()).collect(),
        ..Default::default()
    }
}

pub fn whole(record: &TournamentRecord, now: Snapshot, entered: bool) -> pb::Tournament {
    pb::Tournament {
        results: Some(results(if entered { now.results.without_logs() } else { Results::clone(&now.results) })),
        waiting_for: now.waiting_for,
        turned_away: now.turned_away,
        ..summary(record, &now.status, entered)
    }
}

fn results(results: Results) -> pb::TournamentResults {
    let Results { standings, lineups, differences, faults, worst_games, test, groups } = results;
    let standings = standings.into_iter().map(|it| pb::Standing {
        rank: it.rank.unwrap_or_default(),
        bot: it.bot,
        figures: figures(it.figures),
        forfeits: Some(it.forfeits),
        self_play: it.self_play.and_then(figures),
        cross_play: it.cross_play.and_then(figures),
        gap: it.gap.map(Into::into),
    });
    let groups = groups.into_iter().map(|it| {
        let [mean, self_play, cross_play, gap] =
            [it.mean, it.self_play, it.cross_play, it.gap].map(|it| it.map(Into::into));
        pb::GroupStanding { group: it.group, bots: it.bots, mean, self_play, cross_play, gap }
    });
    let lineups = lineups.into_iter().map(|it| pb::Lineup {
        bot: it.bot,
        partner: it.partner,
        figures: figures(it.figures),
        unranked: it.unranked,
    });
    let differences = differences.into_iter().map(|it| pb::Difference {
        bot: it.bot,
        other: it.other,
        points: Some(it.points.into()),
        tied: it.tied,
    });
    let faults = faults.into_iter().map(|it| pb::FaultCount {
        bot: it.bot,
        timeouts: Some(it.timeouts),
        disconnects: Some(it.disconnects),
        illegal_moves: Some(it.illegal_moves),
        retried_moves: Some(it.retried_moves),
        replaced_moves: Some(it.replaced_moves),
        examples: it.examples.iter().map(|example| forfeit(example.game, &example.forfeit)).collect(),
    });
    let worst_games = worst_games.into_iter().map(|it| pb::NotableGame {
        game: Some(it.game),
        names: it.names,
        score: Some(it.score.into()),
        stack_sum: Some(it.stack_sum.into()),
    });
    pb::TournamentResults {
        standings: standings.collect(),
        groups: groups.collect(),
        lineups: lineups.collect(),
        differences: differences.collect(),
        faults: faults.collect(),
        worst_games: worst_games.collect(),
        test: test.map(|it| pb::SequentialTest {
            first: it.first,
            second: it.second,
            verdict: pb::TestVerdict::from(it.verdict).into(),
            deals: Some(it.deals),
            margin: it.margin,
        }),
    }
}

fn figures(figures: Figures) -> Option<pb::ScoreFigures> {
    Some(pb::ScoreFigures {
        games: Some(figures.games),
        mean: figures.mean.map(Into::into),
        perfect_rate: figures.perfect_rate.map(Into::into),
        strikeout_rate: figures.strikeout_rate.map(Into::into),
        stack_sum: figures.stack_sum.map(Into::into),
        shared_seats: figures.shared_seats,
    })
}

pub fn forfeit(game: u32, forfeit: &Forfeit) -> pb::Forfeit {
    let fault = match forfeit.fault {
        Fault::Timeout => pb::Fault::Timeout,
        Fault::Disconnect => pb::Fault::Disconnect,
        Fault::IllegalMove => pb::Fault::IllegalMove,
    };
    pb::Forfeit {
        game: Some(game),
        seat: Some(forfeit.seat.into()),
        fault: fault.into(),
        detail: forfeit.detail.clone(),
    }
}

impl From<Estimate> for pb::Estimate {
    fn from(estimate: Estimate) -> Self {
        Self { value: Some(estimate.value), low: Some(estimate.low), high: Some(estimate.high) }
    }
}

impl From<TournamentState> for pb::TournamentState {
    fn from(state: TournamentState) -> Self {
        match state {
            TournamentState::Running => Self::Running,
            TournamentState::Finished => Self::Finished,
            TournamentState::Cancelled => Self::Cancelled,
            TournamentState::Failed => Self::Failed,
        }
    }
}

impl From<TestVerdict> for pb::TestVerdict {
    fn from(verdict: TestVerdict) -> Self {
        match verdict {
            TestVerdict::Inconclusive => Self::Inconclusive,
            TestVerdict::FirstBetter => Self::FirstBetter,
            TestVerdict::SecondBetter => Self::SecondBetter,
            TestVerdict::Equivalent => Self::Equivalent,
        }
    }
}

pub fn export_options(request: &pb::ExportResultsRequest) -> Result<ExportOptions> {
    let format: pb::ExportFormat = decode::known("format", request.format)?;
    Ok(ExportOptions { format: format.into(), only: request.game, for_site: request.for_site, holds_database: false })
}

impl From<pb::ExportFormat> for ExportFormat {
    fn from(format: pb::ExportFormat) -> Self {
        match format {
            pb::ExportFormat::Unspecified | pb::ExportFormat::Table => Self::Table,
            pb::ExportFormat::Json => Self::Json,
            pb::ExportFormat::Html => Self::Html,
            pb::ExportFormat::Latex => Self::Latex,
            pb::ExportFormat::Csv => Self::Csv,
            pb::ExportFormat::Jsonl => Self::Jsonl,
            pb::ExportFormat::HanabLive => Self::HanabLive,
            pb::ExportFormat::Roster => Self::Roster,
        }
    }
}
