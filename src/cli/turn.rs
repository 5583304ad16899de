//! `hanabi turn`.

use std::{
    io::{self, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;

use super::{
    access::AccessArgs,
    host::Host,
    input::FileTurn,
    programs::{CommandArgs, Program, Programs, RunEnd},
    show::plain,
    signals::stop_signal,
};
use crate::{
    agent::{AgentSpec, catch_up},
    arena::tournament::{BotCommand, check_new_name},
    formats::{
        Record,
        turn_line::{LineContext, TurnWriter},
    },
    game::{Game, Move},
    runtime::tournament::LONE_GAME_ID,
};

#[derive(clap::Args)]
pub struct TurnArgs {
    #[command(flatten)]
    moment: FileTurn,
    /// Ask a built-in agent, as NAME[:key=value]...
    #[arg(long, value_parser = AgentSpec::parse_with_files, conflicts_with_all = ["command", "name"])]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    command: CommandArgs,
    /// The name that the bot connects with. Without a command, start the bot yourself
    #[arg(long, value_parser = check_new_name)]
    name: Option<String>,
    /// Where the bot connects [default: 127.0.0.1:50051, or with a command any free port]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// The time for the move. It is long, so that a debugger may hold the bot
    #[arg(long, value_name = "N", default_value_t = 3600)]
    move_seconds: u32,
    /// How long the bot may take to start
    #[arg(long, value_name = "N", default_value_t = 120)]
    start_seconds: u32,
    /// Print the bot's answer as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    access: AccessArgs,
}

pub fn run(args: TurnArgs) -> Result<()> {
    let (record, _) = args.moment.file.read()?;
    let game = before_turn(&record, args.moment.turn(&record)).with_context(|| args.moment.file.name())?;
    let (turn, seat, variant) = (game.table().turn(), game.table().to_move(), game.rules().variant);
    let seed = record.trace.agent_seeds.get(&seat).copied().unwrap_or_default();
    let (action, note) = match (&args.agent, args.command.given()?) {
        (Some(spec), _) => {
            spec.check_rules(game.rules())?;
            let mut agent = spec.build()?;
            catch_up(&mut *agent, &game, seat, seed);
            (agent.act(&game.state().view(seat)), String::new())
        }
        (None, None) if args.name.is_none() => {
            let context = LineContext { game_id: LONE_GAME_ID, agent_seed: &seed.to_string(), ..Default::default() };
            return Ok(io::stdout().write_all(TurnWriter::default().write(&game, &context))?);
        }
        (None, command) => super::block_on(ask_bot(&args, command, game, seed))?,
    };
    let (answer, note) = (action.text(variant), Some(note).filter(|note| !note.is_empty()));
    let line = if args.json {
        let recorded = record.game.events().get(turn - 1).map(|event| event.action.text(variant));
        json!({ "turn": turn, "seat": seat, "move": answer, "note": note, "recorded": recorded }).to_string()
    } else {
        answer + &note.map(|note| format!(" # {}", plain(&note))).unwrap_or_default()
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// The game as its mover saw it. One that was cut short opens at the turn that was never answered.
fn before_turn(record: &Record, turn: Option<u32>) -> Result<Game> {
    let moves = record.game.events().len();
    let game = record.game.at_turn(turn.map_or(moves + 1, |turn| turn as usize))?;
    ensure!(game.starts_at_deal(), "a bot needs the moves since the deal, which a position lacks; give a game");
    ensure!(!game.table().is_over(), "the game is over after its {moves} moves; choose one of them with --turn");
    game.state().check_shows(game.table().to_move())?;
    Ok(game.seen_by(Some(game.table().to_move())))
}

async fn ask_bot(args: &TurnArgs, command: Option<BotCommand>, game: Game, seed: u64) -> Result<(Move, String)> {
    let (stop, name) = (stop_signal()?, args.name.as_deref().unwrap_or("bot"));
    let times = [args.move_seconds, args.start_seconds].map(|seconds| Duration::from_secs(seconds.into()));
    let usual = if command.is_none() { "127.0.0.1:50051" } else { "127.0.0.1:0" };
    let host = Host::start(args.listen.as_deref().unwrap_or(usual), &args.access, Path::new(":memory:")).await?;
    let (mut programs, connected) = (Programs::new(Path::new(""))?, host.runtime.tournaments.lobby.connected(name));
    match command {
        Some(command) => programs.start(Program::new(name, command, host.local.clone(), times[1], Duration::ZERO)),
        None => eprintln!("Waiting for {name} to connect to {}.", host.public_address),
    }
    let answer = tokio::select! {
        biased;
        () = stop => bail!("interrupted"),
        answer = connected.ask_once(game, seed, times) => answer.map_err(|what| anyhow!("the bot {}", plain(&what))),
        ended = programs.ended() => match ended?.1 {
            RunEnd::Exited(what) | RunEnd::Stalled(what) | RunEnd::Broken(what) => bail!("the command {what}"),
            RunEnd::Done | RunEnd::AsksForPause => bail!("the command ended without answering"),
        },
    };
    host.close(&mut programs).await;
    answer
}
