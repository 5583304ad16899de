//! The study's files: data, plots, a summary for programs and one page for people.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;

use super::{Finding, Rows, Study, published_rules};
use crate::agent::AGENTS;
use crate::arena::ArenaError;
use crate::game::{Rules, Variant};

const STYLE: &str = "
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1f24; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
section { margin-top: 3rem } svg { max-width: 100%; height: auto } .scrolls { overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #d0d7de; text-align: left; white-space: nowrap }
.agrees, .differs { padding: .1rem .5rem; border-radius: .3rem } .agrees { background: #d8f3dc } .differs { background: #ffe3b3 }";

impl Study {
    /// Each file's path within the study's folder, and its contents.
    pub fn files(&self, findings: &[Finding]) -> Result<Vec<(String, Vec<u8>)>, ArenaError> {
        let (mut files, mut sections) = (Vec::new(), Vec::new());
        for finding in findings {
            let unwritable =
                |cause: &dyn std::fmt::Display| ArenaError(format!("cannot write up {}: {cause}", finding.name));
            let svg = finding.plot.to_svg().map_err(|error| unwritable(&error))?;
            sections.push(section(finding, &svg));
            files.push((
                format!("data/{}.csv", finding.name),
                to_csv(&finding.data).map_err(|error| unwritable(&error))?,
            ));
            files.push((format!("plots/{}.svg", finding.name), svg.into_bytes()));
        }
        let agents: Vec<_> = AGENTS.iter().map(|it| json!({ "agent": it.name, "agent_version": it.version })).collect();
        let summary = json!({
            "hanabi_version": env!("CARGO_PKG_VERSION"),
            "seed": self.seed.text(),
            "quick": self.quick,
            "agents": agents,
            "rules": { "published": published_rules(2), "layers": Rules::new(Variant::Standard, 2) },
            "findings": findings,
        });
        files.push(("study.json".to_owned(), format!("{summary:#}\n").into_bytes()));
        files.push(("report.html".to_owned(), self.page(&sections).into_string().into_bytes()));
        Ok(files)
    }

    fn page(&self, sections: &[Markup]) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "What modal logic is worth in Hanabi" }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { "What modal logic is worth in Hanabi" }
                    p {
                        "hanabi-arena " (env!("CARGO_PKG_VERSION")) " on the seed " code { (self.seed.text()) } ". "
                        "Every comparison is on the same deals, ± is half a 95% interval, and a strike-out scores 0. "
                        "The published agents play the published game, in which a clue may touch nothing; "
                        "the last section uses the default rules."
                    }
                    @if self.quick { p { strong { "This is a quick run. Its samples are too small to settle anything." } } }
                    @for section in sections { (section) }
                }
            }
        }
    }
}

fn section(finding: &Finding, svg: &str) -> Markup {
    html! {
        section {
            h2 { (finding.title) }
            @if let Some(published) = &finding.published {
                p {
                    "Published: " (published.result) " "
                    @if published.agrees { strong.agrees { "Ours agrees." } } @else { strong.differs { "Ours differs." } }
                }
            }
            p { (finding.conclusion) }
            div.scrolls { table {
                tr { @for column in finding.summary.columns { th { (column) } } }
                @for row in &finding.summary.rows { tr { @for cell in row { td { (cell) } } } }
            } }
            (PreEscaped(svg))
        }
    }
}

fn to_csv(table: &Rows) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(table.columns)?;
    table.rows.iter().try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|error| error.into_error())
}
