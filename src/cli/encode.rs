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
    /// For a recurrent policy: a line for each seat on every turn, and not for the mover alone
    #[arg(long)]
    every_turn: bool,
    /// Changes nothing: the output is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: EncodeArgs) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let encoded = input::each_record(&args.files, |path, index, record| {
        encode(&mut out, path, index.unwrap_or(0), &record.game, args.every_turn)
    });
    out.flush()?;
    encoded
}

/// A line for each move. A position has none, and gets one line with no action.
fn encode(out: &mut impl Write, path: &Path, index: usize, game: &Game, every_turn: bool) -> Result<()> {
    let rules = game.rules();
    let bits = hle::observation_bits(rules);
    let (mut packed, mut hidden) = (vec![0; bits.div_ceil(8)], 0);
    let mut write_seat = |encoder: &Encoder, state: &State, seat: usize, action: Option<Move>| {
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
    let mut write = |encoder: &Encoder, state: &State, action: Option<Move>| {
        let mover = state.table().to_move();
        let mut seats = (0..state.table().players()).filter(|&seat| every_turn || seat == mover);
        seats.try_for_each(|seat| write_seat(encoder, state, seat, action.filter(|_| seat == mover)))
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
        eprintln!("{}: {hidden} turns are left out, since the file hides cards that their seat saw", input::name(path));
    }
    Ok(())
}
