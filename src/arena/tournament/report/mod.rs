//! A tournament as files: its results for people and programs, and its games a line each.

mod bot_section;
mod causes;
mod comparison;
mod figures;
mod games;
mod html;
mod ladder;
mod table;
mod words;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use games::GameFormat;

use super::analysis::Analysis;
use super::findings::Weaknesses;
use super::{Results, Roster, Schedule, Versions};
use crate::game::Seed;
use table::TextTable;

/// The terminal leaves what is said of each bot and line-up to the page, once there are more than these.
const MOST_BOTS_IN_TERMINAL: usize = 4;
const MOST_LINEUPS_IN_TERMINAL: usize = 16;
const FINDINGS_IN_TERMINAL: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TournamentState {
    Running,
    Finished,
    Cancelled,
    Failed,
}

impl TournamentState {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How far a tournament has come.
#[derive(Clone, Debug)]
pub struct TournamentStatus {
    pub state: TournamentState,
    pub paused: bool,
    pub failure: String,
    /// The games that are stored. Their numbers may have gaps, until it is finished.
    pub games: u32,
    pub versions: Versions,
}

impl TournamentStatus {
    pub fn word(&self) -> &'static str {
        if self.paused { "paused" } else { self.state.name() }
    }
}

pub struct Report<'a> {
    pub id: &'a str,
    pub schedule: &'a Schedule,
    pub status: &'a TournamentStatus,
    pub results: &'a Results,
    pub analysis: &'a Analysis,
    pub weaknesses: &'a Weaknesses,
    /// The reader's bots, if it only has bots in it. It is then shown neither the seed nor the commands.
    pub entered: Option<&'a [usize]>,
}

impl Report<'_> {
    /// The seed gives away every deck, so it is shown only once nobody plays.
    pub fn seed(&self) -> Option<&Seed> {
        (self.status.state != TournamentState::Running && self.entered.is_none()).then_some(&self.schedule.seed)
    }

    /// The manifest: a roster that repeats the run, under comments that say what played.
    pub fn roster(&self) -> Option<String> {
        let roster = Roster { seed: Some(self.seed()?.clone()), ..self.schedule.roster.clone() };
        Some(roster.manifest(&self.status.versions))
    }

    fn versions(&self) -> impl Iterator<Item = (&String, &String)> {
        self.schedule.roster.bots.iter().map(|bot| &bot.name).zip(&self.status.versions.bots)
    }

    pub fn json(&self) -> String {
        let roster = &self.schedule.roster;
        let bots: Vec<_> = self.versions().map(|(bot, version)| json!({ "bot": bot, "version": version })).collect();
        let report = json!({
            "tournament_id": self.id,
            "name": roster.name,
            "format": roster.format,
            "mode": roster.mode,
            "advice_allowed": roster.advice,
            "rules": roster.rules,
            "state": self.status.state,
            "paused": self.status.paused,
            "games_played": self.status.games,
            "games_planned": self.schedule.games().len(),
            "results": self.results,
            "analysis": self.analysis_json(),
            "manifest": {
                "hanabi_version": self.status.versions.hanabi,
                "bots": bots,
                "seed": self.seed().map(Seed::text),
                "roster": self.roster(),
            },
        });
        format!("{report}\n")
    }

    fn score_tables(&self) -> impl Iterator<Item = TextTable> {
        let matrix = self.matrix().map(|matrix| matrix.sheet());
        [Some(self.ranking()), self.gaps(), self.groups(), matrix, self.listed_lineups(), self.differences()]
            .into_iter()
            .flatten()
    }

    pub fn table(&self) -> String {
        let mut text = format!("{}\n{}\n", self.schedule.roster.name, self.preamble().join("\n"));
        let losses = self.losses().filter(|losses| losses.rows.len() <= MOST_LINEUPS_IN_TERMINAL);
        let others = [losses, self.errors_and_behaviour(), self.faults(), self.corrections()].into_iter().flatten();
        text.extend(self.score_tables().chain(others).map(|sheet| sheet.plain()));
        let subjects = Some(self.subjects()).filter(|subjects| subjects.len() <= MOST_BOTS_IN_TERMINAL);
        for bot in subjects.into_iter().flatten() {
            let findings = self.findings(bot).into_iter().take(FINDINGS_IN_TERMINAL);
            let findings = Vec::from_iter(findings.map(|it| it.headline() + &it.text));
            let habits = self.analysis.bots[bot].behaviour.habits();
            for (title, lines) in [("How {} plays", habits), ("What {} should fix first", findings)] {
                if !lines.is_empty() {
                    text += &format!("\n{}\n {}\n", title.replace("{}", self.name(bot)), lines.join("\n "));
                }
            }
        }
        text
    }

    pub fn latex(&self) -> String {
        let tables = self.score_tables().chain([self.losses(), self.errors_and_behaviour()].into_iter().flatten());
        "% These tables need \\usepackage{booktabs}.\n".to_owned()
            + &String::from_iter(tables.map(|sheet| sheet.latex()))
    }
}
