//! `hanabi assess --baseline`.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};

use super::input;
use crate::{
    arena::tournament::{AssessedRun, BaselineReport, Roster, Schedule, Versions, report::TournamentState},
    game::Rules,
    store::{SavedTournament, Store, TournamentFilter},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Two versions")]
pub struct BaselineArgs {
    /// Play the deals of the run in this --out folder, under its rules, and report the gain over it
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Stop as soon as a sequential test finds the bot better, worse, or within the margin
    #[arg(long, requires = "baseline")]
    until_decided: bool,
    /// The smallest difference that matters, in points a game [default: 0.25]
    #[arg(long, value_name = "N", requires = "until_decided")]
    margin: Option<f64>,
}

/// What the command line has said of the settings that a baseline fixes.
pub struct GivenSettings<'a> {
    pub deals: Option<u32>,
    pub players: u8,
    /// `None` for the standard game, which is what no flag means.
    pub rules: Option<Rules>,
    pub mode: Option<&'a str>,
}

impl BaselineArgs {
    /// The folder's newest run with the line-ups of `roster`. The new run goes to `out`.
    pub fn load(&self, roster: &Roster, out: Option<&Path>) -> Result<Option<AssessedRun>> {
        let Some(folder) = &self.baseline else { return Ok(None) };
        let is_same = |out: &Path| out.canonicalize().is_ok_and(|out| folder.canonicalize().is_ok_and(|it| it == out));
        ensure!(!out.is_some_and(is_same), "--out would replace the report of --baseline; give it a folder of its own");
        super::block_on(load(folder, roster)).map(Some).with_context(|| format!("--baseline {}", input::name(folder)))
    }

    /// Gives `roster` the baseline's deals.
    pub fn apply(&self, baseline: &AssessedRun, given: GivenSettings, roster: &mut Roster) -> Result<()> {
        let (Schedule { roster: then, seed, .. }, played) = (&baseline.schedule, baseline.deals() as u32);
        let differs = |what: &dyn Display| anyhow!("the baseline was played with {what}; leave it to --baseline");
        ensure!(roster.seed.as_ref().is_none_or(|it| it.text() == seed.text()), differs(&"another --seed"));
        ensure!(given.players == then.rules.players, differs(&format_args!("--players {}", then.rules.players)));
        ensure!(given.rules.is_none_or(|it| it == then.rules), differs(&"another set of rules"));
        let is_same_mode = given.mode.is_none_or(|it| it.eq_ignore_ascii_case(&then.mode.to_string()));
        ensure!(is_same_mode, differs(&format_args!("--mode {}", then.mode)));
        (roster.seed, roster.rules, roster.mode) = (Some(seed.clone()), then.rules, then.mode);
        roster.deals = given.deals.unwrap_or(played);
        if self.until_decided {
            ensure!(roster.deals <= played, "the baseline has only {played} deals to test on; lower --deals");
            roster.scores_to_beat = baseline.scores(roster.deals as usize).into();
            roster.test.margin = self.margin.unwrap_or(roster.test.margin);
        }
        Ok(())
    }
}

async fn load(folder: &Path, roster: &Roster) -> Result<AssessedRun> {
    let fix = "give the --out folder of an assessment that has finished";
    let store = Store::open_to_read(&folder.join("results.db"));
    let store = store.map_err(|cause| anyhow!("cannot read its results.db: {cause}; {fix}"))?;
    let all = TournamentFilter::Page { owner: None, with_entered: false, before_key: i64::MAX, limit: u32::MAX };
    let is_assessment = |it: &SavedTournament| {
        let then = &it.record.schedule.roster;
        then.listed == roster.listed
            && then.bots[1..] == roster.bots[1..]
            && then.first_deal == 0
            && then.decks.is_empty()
    };
    let newest = store.tournaments(all).await?.into_iter().find(is_assessment);
    let SavedTournament { record, status } = newest.with_context(|| format!("it holds no assessment; {fix}"))?;
    ensure!(status.state == TournamentState::Finished, "its newest run is not finished; {fix}");
    let games = store.tournament_games(record.key, 0, status.games).await?;
    let is_whole = !games.is_empty() && games.iter().map(|it| it.game).eq(0..status.games);
    ensure!(is_whole, "games are missing from its results.db; assess that bot again");
    let (tournament_id, schedule) = (record.id.clone(), record.schedule.clone());
    Ok(AssessedRun { tournament_id, schedule, versions: status.versions, games })
}

/// Compares the tournament that has played `roster`, from its export as JSON `lines`.
pub fn compare(baseline: &AssessedRun, roster: &Roster, tournament_id: &str, lines: &str) -> Result<BaselineReport> {
    let (schedule, versions) = (Schedule::new(roster.clone(), baseline.schedule.seed.clone()), Versions::of(roster));
    let games = lines.lines().filter_map(|line| schedule.read_game(line, &versions).transpose());
    let games = games.collect::<Result<_, _>>()?;
    Ok(AssessedRun { tournament_id: tournament_id.to_owned(), schedule, versions, games }.compared_with(baseline)?)
}
