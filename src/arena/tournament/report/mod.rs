//! A tournament as files: its results for people and programs, and its games a line each.

mod games;
mod html;
mod words;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use games::{GameFormat, read_game};

use super::{Results, Roster, Schedule};
use crate::game::Seed;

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

/// What played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    pub hanabi: String,
    /// By place in the roster. An outside bot's is what it said on joining, if anything.
    pub bots: Vec<String>,
}

impl Versions {
    pub fn of(roster: &Roster) -> Versions {
        let bots = roster.bots.iter().map(|bot| bot.agent().map(|spec| spec.info().version.to_string()));
        Versions { hanabi: env!("CARGO_PKG_VERSION").to_owned(), bots: bots.map(Option::unwrap_or_default).collect() }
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
    /// Whether the reader only has a bot in it, and so is shown neither the seed nor the commands.
    pub for_entrant: bool,
}

impl Report<'_> {
    /// The seed gives away every deck, so it is shown only once nobody plays.
    pub fn seed(&self) -> Option<&Seed> {
        (self.status.state != TournamentState::Running && !self.for_entrant).then_some(&self.schedule.seed)
    }

    /// The manifest: a roster that repeats the run, under comments that say what played.
    pub fn roster(&self) -> Option<String> {
        let roster = Roster { seed: Some(self.seed()?.clone()), ..self.schedule.roster.clone() };
        let mut text = format!("# Played by hanabi {}\n", self.status.versions.hanabi);
        for (bot, version) in self.versions().filter(|(_, version)| !version.is_empty()) {
            text += &format!("# {bot}: version {version}\n");
        }
        Some(text + &roster.to_toml())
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
            "manifest": {
                "hanabi_version": self.status.versions.hanabi,
                "bots": bots,
                "seed": self.seed().map(Seed::text),
                "roster": self.roster(),
            },
        });
        format!("{report}\n")
    }

    pub fn table(&self) -> String {
        let mut text = format!("{}\n{}\n", self.schedule.roster.name, self.preamble().join("\n"));
        let matrix = self.matrix().map(|matrix| matrix.sheet());
        for sheet in [Some(self.ranking()), matrix, self.differences(), self.faults()].into_iter().flatten() {
            let mut table = comfy_table::Table::new();
            table.load_style(comfy_table::presets::NOTHING).set_header(&sheet.header).add_rows(&sheet.rows);
            for column in table.column_iter_mut().skip(sheet.text_columns) {
                column.set_cell_alignment(comfy_table::CellAlignment::Right);
            }
            text += &format!("\n{}\n{}\n", sheet.title, table.trim_fmt());
            text.extend(sheet.notes.iter().map(|note| format!(" {note}\n")));
        }
        text
    }
}
