//! `hanabi encode`.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::json;

use super::input;
use crate::{
    formats::hle::{self, Encoder},
    game::{Game, Move, State},
};

#[derive(clap::Args)]
pub struct EncodeArgs {
    /// hanab.live games or positions; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Changes nothing: the output is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: EncodeArgs) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let encoded =
        input::each_record(&args.files, |path, index, record| encode(&mut out, path, index.unwrap_or(0), &record.game));
    out.flush()?;
    encoded
}

/// A line for each move. A position has none, and gets one line with no action.
fn encode(out: &mut impl Write, path: &Path, index: usize, game: &Game) -> Result<()> {
    let rules = game.rules();
    let bits = hle::observation_bits(rules);
    let (mut packed, mut hidden) = (vec![0; bits.div_ceil(8)], 0);
    let mut write = |encoder: &Encoder, state: &State, action: Option<Move>| {
        let seat = state.table().to_move();
        if state.check_shows(seat).is_err() {
            hidden += 1;
            return Ok(());
        }
        let view = state.view(seat);
        encoder.write(&view, &mut packed);
        let line = json!({
            "file": path.to_string_lossy(),
            "game": index,
            "turn": view.turn(),
            "seat": seat,
            "observation": String::from_iter(hle::unpack(&packed, bits).map(|bit| if bit { '1' } else { '0' })),
            "legal_actions": Vec::from_iter(hle::legal_actions(&view)),
            "action": action.map(|action| hle::action_number(rules, seat, action)),
        });
        writeln!(out, "{line}")
    };
    let mut state = *game.start();
    let mut encoder = Encoder::new(state.table());
    for event in game.events() {
        write(&encoder, &state, Some(event.action))?;
        state.redo(event);
        encoder.observe(event, state.table());
    }
    if game.events().is_empty() && game.end().is_none() {
        write(&encoder, &state, None)?;
    }
    if hidden > 0 {
        eprintln!(
            "{}: {hidden} turns are left out, since the file hides cards that their mover saw",
            input::name(path)
        );
    }
    Ok(())
}
