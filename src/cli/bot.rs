//! `hanabi bot`.

use std::{path::Path, time::Duration};

use anyhow::{Result, bail};

use super::{
    programs::{CommandArgs, Program, Programs},
    signals::stop_signal,
};
use crate::{
    agent::AgentSpec,
    client::{Target, run_bot},
};

#[derive(clap::Args)]
pub struct BotArgs {
    /// The agent that plays, as NAME[:key=value]...
    #[arg(long, default_value_t, value_parser = AgentSpec::parse_with_files, conflicts_with = "command")]
    agent: AgentSpec,
    /// The bot's name in rosters [default: the agent, or `bot` for a command]
    #[arg(long, env = "HANABI_BOT_NAME")]
    name: Option<String>,
    /// The server, as host:port or a URL
    #[arg(long, value_name = "ADDR", env = "HANABI_SERVER", default_value = "127.0.0.1:50051")]
    server: String,
    /// How long to keep trying a server that cannot be reached
    #[arg(long, value_name = "N", default_value_t = 30)]
    retry_seconds: u64,
    /// How long the command may take to connect
    #[arg(long, value_name = "N", default_value_t = 120)]
    start_seconds: u32,
    #[command(flatten)]
    command: CommandArgs,
}

pub fn run(args: BotArgs) -> Result<()> {
    let patience = Duration::from_secs(args.retry_seconds);
    let Some(command) = args.command.given()? else {
        args.agent.build()?;
        let name = args.name.unwrap_or_else(|| args.agent.bot_name());
        return super::block_on(async { Ok(run_bot(&args.server, &name, &args.agent, patience).await?) });
    };
    let (name, start_time) = (args.name.as_deref().unwrap_or("bot"), Duration::from_secs(args.start_seconds.into()));
    super::block_on(async {
        let (mut programs, stop) = (Programs::new(Path::new(""))?, stop_signal()?);
        programs.start(Program::new(name, command, Target::new(&args.server), start_time, patience));
        // The program is in a group of its own, which no Ctrl-C reaches.
        tokio::select! { ended = programs.keep_running() => ended, () = stop => bail!("interrupted") }
    })
}
