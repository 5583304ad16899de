//! A ladder's standings, for the terminal and as a page.

use maud::html;

use super::TournamentState;
use super::html::{cells, page};
use super::table::{TextTable, interval, rank_text, value};
use crate::arena::tournament::{LadderSettings, LadderStandings, Rung, VersionResult};

const FIGURES: [&str; 4] = ["Mean", "95% interval", "Games", "Forfeits"];
/// The newest that a line of the standings shows. The page and JSON have them all.
const OTHER_VERSIONS: usize = 4;

fn figures(it: &VersionResult) -> [String; 4] {
    let mean = match it.state {
        TournamentState::Finished => value(it.mean),
        TournamentState::Running => "unfinished".to_owned(),
        TournamentState::Cancelled | TournamentState::Failed => "given up".to_owned(),
    };
    [mean, interval(it.mean), it.games.to_string(), it.forfeits.to_string()]
}

fn ranking(title: &str, rungs: &[Rung]) -> TextTable {
    let row = |rung: &Rung| {
        let rank = rank_text(rung.rank, rungs.iter().map(|other| other.rank));
        let name =
            rung.standing.agent.as_ref().map_or(rung.name.clone(), |it| format!("{} (built in: {it})", rung.name));
        let others = rung.history.iter().rev().filter(|it| it.version != rung.standing.version).take(OTHER_VERSIONS);
        let others = Vec::from_iter(others.map(|it| format!("{}: {}", it.version, figures(it)[0]))).join(", ");
        [&[rank, name, rung.standing.version.to_string()][..], &figures(&rung.standing), &[others]].concat()
    };
    let has_others = rungs.iter().any(|rung| rung.history.len() > 1);
    let header = [&["Rank", "Name", "Version"][..], &FIGURES, &["Other versions"][..has_others.into()]].concat();
    let rows = rungs.iter().map(|rung| row(rung)[..header.len()].to_vec());
    TextTable::new(title, &header, 2, rows.collect())
}

impl LadderStandings {
    fn preamble(&self) -> Vec<String> {
        let (LadderSettings { deals, submissions, .. }, rules) = (&self.settings, &self.rules);
        let (players, variant, pool) = (rules.players, rules.variant, self.pool);
        let mut lines = vec![
            format!(
                "Each entry plays {deals} fresh deals with each partner of the pool {pool}: {players} players, {variant}."
            ),
            format!(
                "A name stands by its newest version, of up to {submissions}. A rank is one more than the number of names that are clearly better, and = marks a shared one."
            ),
        ];
        lines.extend(self.entries.is_empty().then(|| "It has no entry yet.".to_owned()));
        lines.extend(self.final_deals.map(|deals| {
            let finished = self.final_entries.iter().filter(|it| it.rank.is_some()).count();
            let names = self.entries.len();
            format!("It is closed. {finished} of {names} names have played the final, all on the same {deals} deals with each partner.")
        }));
        lines
    }

    fn rankings(&self) -> impl Iterator<Item = TextTable> {
        let tables = [ranking("The final", &self.final_entries), ranking("Standings", &self.entries)];
        tables.into_iter().filter_map(TextTable::unless_empty)
    }

    pub fn table(&self) -> String {
        let tables = String::from_iter(self.rankings().map(|table| table.plain()));
        format!("{}\n{}\n{tables}", self.settings.title, self.preamble().join("\n"))
    }

    pub fn json(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }

    pub fn html(&self) -> String {
        let history = |rung: &Rung| {
            let row = |it: &VersionResult| [&[it.version.to_string(), it.date.clone()][..], &figures(it)].concat();
            let header = [&["Version", "Entered"][..], &FIGURES].concat();
            cells(&TextTable::new("", &header, 2, rung.history.iter().map(row).collect()))
        };
        let body = html! {
            @for line in self.preamble() { p { (line) } }
            @for table in self.rankings() { h2 { (table.title) } (cells(&table)) }
            @if !self.entries.is_empty() { h2 { "Each name's versions" } }
            @for rung in &self.entries { details { summary { (rung.name) } (history(rung)) } }
        };
        page(&self.settings.title, &body)
    }
}
