//! A comparison with a baseline, for the terminal, the page and LaTeX.

use maud::html;

use super::html::sheet;
use super::table::{TextTable, interval};
use crate::arena::tournament::comparison::{BaselineReport, Change, ChangedGame};

const HEADING: &str = "Against the baseline";

impl BaselineReport {
    fn summary(&self) -> String {
        let Change { gain, changed_games, .. } = self.pool;
        let verdict = match () {
            () if changed_games == 0 => {
                return "With the pool, it makes the baseline's moves in every game.".to_owned();
            }
            () if gain.low > 0.0 => "It is better",
            () if gain.high < 0.0 => "It is worse",
            () => "These deals do not tell the two apart",
        };
        let (interval, deals) = (interval(Some(gain)), self.deals);
        format!("{verdict}: {:+.2} points a game with the pool ({interval}), on {deals} deals each.", gain.value)
    }

    fn gains(&self) -> TextTable {
        let row = |label: &str, it: &Change| {
            let means = [it.before, it.after].map(|mean| format!("{mean:.2}"));
            let gain = [format!("{:+.2}", it.gain.value), interval(Some(it.gain))];
            [&[label.to_owned()][..], &means, &gain, &[format!("{} of {}", it.changed_games, it.games)]].concat()
        };
        let mut rows = vec![row("The pool", &self.pool), row("Itself", &self.self_play)];
        let mut notes = Vec::new();
        for it in &self.partners {
            match &it.change {
                Some(change) if it.unranked => rows.push(row(&format!("{} (beside the pool)", it.partner), change)),
                Some(change) => rows.push(row(&it.partner, change)),
                None => notes.push(format!("{} has changed since the baseline, so it is left out.", it.partner)),
            }
        }
        let header = ["With", "Before", "After", "Gain", "95% interval", "Games that differ"];
        TextTable { notes, ..TextTable::new("Gain over the baseline, paired by deal", &header, 1, rows) }
    }

    fn games(&self) -> Option<TextTable> {
        let row = |it: &ChangedGame| {
            let words = [&it.game.to_string(), &it.partner, &it.move_before, &it.move_after].map(String::clone);
            [&words[..], &[it.turn, it.before.into(), it.after.into()].map(|number| number.to_string())].concat()
        };
        let header = ["Game", "With", "Move before", "Move after", "Turn", "Score before", "Score after"];
        let title = "The games that changed most, and the first move that differs";
        TextTable::new(title, &header, 4, self.changed_most.iter().map(row).collect()).unless_empty()
    }

    pub fn table(&self) -> String {
        let games = self.games().map(|games| games.plain()).unwrap_or_default();
        format!("{}{games}\n{HEADING}\n {}\n", self.gains().plain(), self.summary())
    }

    /// A section of the page.
    pub fn html(&self) -> String {
        let section = html! {
            h2 { (HEADING) }
            p { (self.summary()) }
            (sheet(&self.gains()))
            @if let Some(games) = self.games() { (sheet(&games)) }
        };
        section.into_string()
    }

    pub fn latex(&self) -> String {
        self.gains().latex()
    }
}
