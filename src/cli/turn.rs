//! `hanabi turn`.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::{
    input::FileTurn,
    one_bot::{ClockArgs, LoneBot, OneBotArgs},
    show::plain,
};
use crate::{
    agent::catch_up,
    arena::tournament::BotSource,
    formats::{
        Record,
        turn_line::{LineContext, TurnWriter},
    },
    game::Game,
    runtime::tournament::LONE_GAME_ID,
};

#[derive(clap::Args)]
// The time for the move is long, so that a debugger may hold the bot.
#[command(mut_arg("move_seconds", |arg| arg.default_value("3600")), mut_arg("name", |arg| arg.conflicts_with("agent")))]
pub struct TurnArgs {
    #[command(flatten)]
    moment: FileTurn,
    #[command(flatten)]
    clock: ClockArgs,
    /// Print the bot's answer as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    bot: OneBotArgs,
}

pub fn run(args: TurnArgs) -> Result<()> {
    let (record, _) = args.moment.file.read()?;
    let game = before_turn(&record, args.moment.turn(&record)).with_context(|| args.moment.file.name())?;
    let (turn, seat, variant) = (game.table().turn(), game.table().to_move(), game.rules().variant);
    let seed = record.trace.agent_seeds.get(&seat).copied().unwrap_or_default();
    let ask = |command| {
        let OneBotArgs { name, listen, access, .. } = &args.bot;
        let (name, listen, times) = (name.as_deref().unwrap_or("bot"), listen.as_deref(), args.clock.times()?);
        let answer = super::block_on(LoneBot { name, command, listen, access, times }.ask(game.clone(), seed))?;
        answer.map_err(|what| anyhow!("the bot {}", plain(&what)))
    };
    let (action, note) = match args.bot.source()? {
        BotSource::Agent(spec) => {
            spec.check_rules(game.rules())?;
            let mut agent = spec.build()?;
            catch_up(&mut *agent, &game, seat, seed);
            (agent.act(&game.state().view(seat)), String::new())
        }
        BotSource::Remote if args.bot.name.is_none() => {
            let context = LineContext { game_id: LONE_GAME_ID, agent_seed: &seed.to_string(), ..Default::default() };
            return Ok(io::stdout().write_all(TurnWriter::default().write(&game, &context))?);
        }
        BotSource::Remote => ask(None)?,
        BotSource::Command(command) => ask(Some(command))?,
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
