//! `hanabi replay`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::json;

use super::{input, show};
use crate::{
    formats::{Record, hanab_live},
    game::{End, Wording},
};

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// hanab.live games or positions; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List every move, and show the last table
    #[arg(long, conflicts_with = "json")]
    moves: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    /// Print each game for hanab.live to load: it stops where the site does
    #[arg(long, conflicts_with_all = ["json", "moves"])]
    for_site: bool,
}

pub fn run(args: ReplayArgs) -> Result<()> {
    let mut out = io::stdout().lock();
    input::each_record(&args.files, |path, index, record| {
        let game = &record.game;
        if args.json {
            return Ok(writeln!(out, "{}", to_json(path, index, record))?);
        }
        let number = index.map(|index| format!(", game {index}")).unwrap_or_default();
        if args.for_site {
            let file = hanab_live::write_for_site(game, &record.names);
            let mut file = file.with_context(|| format!("{}{number}", input::name(path)))?;
            hanab_live::add_trace(&mut file, game, &record.trace);
            return Ok(writeln!(out, "{file}")?);
        }
        writeln!(out, "{}{number}: {}", input::name(path), show::outcome(game))?;
        if args.moves {
            for (turn, event) in (1..).zip(game.events()) {
                let note = record.trace.notes.get(&turn).map(|note| format!("  # {}", show::plain(note)));
                writeln!(out, "{turn:>4}. {}{}", event.text(game.rules().variant), note.unwrap_or_default())?;
            }
            show::table(&mut out, game, &Wording::new(&record.names, false), None)?;
        }
        Ok(())
    })
}

fn to_json(path: &Path, index: Option<usize>, Record { names, game, .. }: &Record) -> serde_json::Value {
    json!({
        "file": path.to_string_lossy(),
        "game": index.unwrap_or(0),
        "names": names,
        "turns": game.events().len(),
        "stack_sum": game.table().stack_sum(),
        "score": game.score(),
        "strikes": game.table().strikes(),
        "clue_tokens": game.table().clue_tokens(),
        "half_token": game.table().has_half_token(),
        "end": game.end().map_or("unfinished", End::name),
        "rules": game.rules(),
    })
}
