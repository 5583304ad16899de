//! `hanabi study`.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::threads::ThreadArgs;
use crate::{
    arena::study::{Finding, Study},
    game::Seed,
};

#[derive(clap::Args)]
pub struct StudyArgs {
    /// The folder for report.html, study.json, data/ and plots/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Play a fiftieth of the games: enough to try the study, too few to settle it
    #[arg(long)]
    quick: bool,
    /// Fixes every game
    #[arg(long, default_value = "study", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: String,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: StudyArgs) -> Result<()> {
    // A folder that cannot be made should fail now, not after the games.
    for folder in ["data", "plots"].map(|name| args.out.join(name)) {
        fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let study = Study { seed: Seed::new(args.seed), quick: args.quick };
    let bar =
        ProgressBar::no_length().with_style(ProgressStyle::with_template("{spinner} {human_pos} games, {elapsed}")?);
    let pool = args.threads.pool()?;
    let findings =
        pool.install(|| study.run(&|games| bar.inc(games), |finding| bar.println(format!("done: {}", finding.title))))?;
    bar.finish_and_clear();
    for (name, contents) in study.files(&findings)? {
        let path = args.out.join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
    }
    findings.iter().try_for_each(print)?;
    Ok(writeln!(io::stdout(), "The report is {}", args.out.join("report.html").display())?)
}

fn print(finding: &Finding) -> io::Result<()> {
    let verdict = finding.published.as_ref().map_or("", |published| match published.agrees {
        true => " (agrees with the published result)",
        false => " (differs from the published result)",
    });
    writeln!(io::stdout(), "{}{verdict}\n  {}\n", finding.title, finding.conclusion)
}
