//! The report as one page, with no script and nothing from elsewhere.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Report;
use super::figures::shade;
use super::table::{TextTable, interval, value};
use super::words::{Matrix, marked};

/// What would end a `data:` link, or be read as an escape.
const NOT_IN_LINKS: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'"').add(b'<').add(b'>').add(b'&');

impl Report<'_> {
    pub fn html(&self) -> String {
        let body = html! {
            @for line in self.preamble() { p { (line) } }
            p {
                "Save " (download("the figures as JSON", "report.json", "application/json", &self.json()))
                " or " (download("the tables as LaTeX", "tables.tex", "text/plain", &self.latex())) "."
            }
            @for part in [Some(self.ranking()), self.gaps(), self.groups()].iter().flatten() { (sheet(part)) }
            @if let Some(matrix) = self.matrix() {
                (heat_map(&matrix, self.schedule.roster.rules.variant.max_score()))
            }
            @for part in [self.differences(), self.faults(), self.corrections()].iter().flatten() { (sheet(part)) }
            @for bot in self.subjects() { (self.bot_section(bot)) }
            h2 { "All figures" }
            @for part in [self.listed_lineups(), self.losses(), self.errors_and_behaviour()].iter().flatten() {
                (sheet(part))
            }
            @if let Some(roster) = self.roster() {
                h3 { "Manifest" }
                details { summary { "The roster that repeats this run" } pre { (roster) } }
            }
        };
        page(&self.schedule.roster.name, &body)
    }
}

pub(super) fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string() + "\n"
}

/// A link that holds its file.
pub(super) fn download(label: &str, file: &str, kind: &str, text: &str) -> Markup {
    html! { a download=(file) href={ "data:" (kind) ";charset=utf-8," (utf8_percent_encode(text, NOT_IN_LINKS)) } { (label) } }
}

pub(super) fn sheet(sheet: &TextTable) -> Markup {
    html! { h3 { (sheet.title) } (cells(sheet)) }
}

pub(super) fn cells(sheet: &TextTable) -> Markup {
    html! {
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
        @for note in &sheet.notes { p.note { (note) } }
    }
}

fn heat(share: f64) -> String {
    let (background, ink) = shade(share);
    format!("background:{background};color:{ink}")
}

fn heat_map(matrix: &Matrix, max_score: usize) -> Markup {
    html! {
        h3 { (Matrix::TITLE) }
        .scroll { table.heat {
            thead { tr { td {} @for cell in matrix.0[0] { th scope="col" { (cell.partner) } } } }
            @for row in &matrix.0 { tr {
                th scope="row" { (row[0].bot) }
                @for cell in *row {
                    @let mean = cell.figures.mean;
                    td style=[mean.map(|mean| heat(mean.value / max_score as f64))] {
                        b { (marked(value(mean), cell.figures)) }
                        small { @if mean.is_some() { (interval(mean)) } @else { "no game counts" } }
                    }
                }
            } }
        } }
        @if let Some(note) = matrix.note() { p.note { (note) } }
        p.scale {
            @for step in 0..=5 { span style=(heat(f64::from(step) / 5.0)) { (max_score / 5 * step as usize) } }
        }
    }
}
