//! The report as one page, with no script and nothing from elsewhere.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use super::words::{Matrix, TextTable, interval, value};

impl Report<'_> {
    pub fn html(&self) -> String {
        let name = &self.schedule.roster.name;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (name) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { (name) }
                    @for line in self.preamble() { p { (line) } }
                    (sheet(&self.ranking()))
                    @if let Some(matrix) = self.matrix() {
                        (heat_map(&matrix, self.schedule.roster.rules.variant.max_score()))
                    }
                    @for part in [self.differences(), self.faults(), self.worst_games()].iter().flatten() {
                        (sheet(part))
                    }
                    @if let Some(roster) = self.roster() {
                        h2 { "Manifest" }
                        details { summary { "The roster that repeats this run" } pre { (roster) } }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn sheet(sheet: &TextTable) -> Markup {
    html! {
        h2 { (sheet.title) }
        .scroll { table {
            thead { tr {
                @for (column, text) in sheet.header.iter().enumerate() {
                    th.number[column >= sheet.text_columns] scope="col" { (text) }
                }
            } }
            @for row in &sheet.rows { tr {
                @for (column, text) in row.iter().enumerate() { td.number[column >= sheet.text_columns] { (text) } }
            } }
        } }
        @for note in &sheet.notes { p { (note) } }
    }
}

/// One hue from light to dark, with the text in whichever of black and white stands out.
fn shade(share: f64) -> String {
    let lightness = 97.0 - 72.0 * share;
    format!("background:hsl(212 70% {lightness:.0}%);color:{}", if lightness < 49.0 { "#fff" } else { "#000" })
}

fn heat_map(matrix: &Matrix, max_score: usize) -> Markup {
    html! {
        h2 { (Matrix::TITLE) }
        .scroll { table.heat {
            thead { tr { td {} @for cell in matrix.0[0] { th scope="col" { (cell.partner) } } } }
            @for row in &matrix.0 { tr {
                th scope="row" { (row[0].bot) }
                @for cell in *row {
                    @let mean = cell.figures.mean;
                    td style=[mean.map(|mean| shade(mean.value / max_score as f64))] {
                        b { (value(mean)) }
                        small { @if mean.is_some() { (interval(mean)) } @else { "no game counts" } }
                    }
                }
            } }
        } }
        p.scale {
            @for step in 0..=5 { span style=(shade(f64::from(step) / 5.0)) { (max_score / 5 * step as usize) } }
        }
    }
}
