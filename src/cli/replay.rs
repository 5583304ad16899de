//! `hanabi replay`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{input, show};
use crate::game::{End, Game};

#[derive(clap::Args)]
pub struct Args {
    /// hanab.live games or positions; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List every move, and show the last table
    #[arg(long, conflicts_with = "json")]
    moves: bool,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
}

/// A bad file is reported, and the rest are still read.
pub fn run(args: Args) -> Result<()> {
    let mut out = io::stdout().lock();
    let mut refused = 0;
    for path in &args.files {
        let record = match input::record(path) {
            Ok(record) => record,
            Err(error) if args.files.len() == 1 => return Err(error),
            Err(error) => {
                super::report(&error);
                refused += 1;
                continue;
            }
        };
        let game = &record.game;
        if args.json {
            writeln!(out, "{}", to_json(path, game))?;
            continue;
        }
        writeln!(out, "{}: {}", input::name(path), show::outcome(game))?;
        if args.moves {
            for (turn, event) in (1..).zip(game.events()) {
                writeln!(out, "{turn:>4}. {}", event.text(game.rules().variant))?;
            }
            show::table(&mut out, game, &record.names, None)?;
        }
    }
    ensure!(refused == 0, "{refused} of {} files were refused", args.files.len());
    Ok(())
}

fn to_json(path: &Path, game: &Game) -> serde_json::Value {
    json!({
        "file": path.to_string_lossy(),
        "turns": game.events().len(),
        "stack_sum": game.table().stack_sum(),
        "score": game.score(),
        "strikes": game.table().strikes(),
        "clue_tokens": game.table().clue_tokens(),
        "end": game.end().map_or("unfinished", End::name),
        "rules": game.rules(),
    })
}
