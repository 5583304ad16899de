//! The flags that name one bot, and putting a turn to such a bot.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail};

use super::{
    access::AccessArgs,
    host::Host,
    programs::{CommandArgs, Program, Programs, RunEnd},
    show::plain,
    signals::stop_signal,
};
use crate::{
    agent::AgentSpec,
    arena::tournament::{BotCommand, BotSource, check_new_name},
    game::Game,
    runtime::tournament::{BotConnections, LONE_GAME_ID, LoneAnswer, LoneSeat},
};

#[derive(clap::Args)]
#[command(next_help_heading = "The bot")]
pub struct OneBotArgs {
    /// The bot is this built-in agent, as NAME[:key=value]...
    #[arg(long, value_parser = AgentSpec::parse_with_files, conflicts_with = "command")]
    pub agent: Option<AgentSpec>,
    #[command(flatten)]
    command: CommandArgs,
    /// The name that the bot connects with. With no agent and no command, start the bot yourself
    #[arg(long, value_parser = check_new_name)]
    pub name: Option<String>,
    /// Where the bot connects [default: 127.0.0.1:50051, or with an agent or a command any free port]
    #[arg(long, value_name = "HOST:PORT")]
    pub listen: Option<String>,
    #[command(flatten)]
    pub access: AccessArgs,
}

impl OneBotArgs {
    pub fn source(&self) -> Result<BotSource> {
        let command = self.command.given()?.map(BotSource::Command);
        Ok(self.agent.clone().map(BotSource::Agent).or(command).unwrap_or(BotSource::Remote))
    }
}

#[derive(clap::Args)]
pub struct ClockArgs {
    /// The time for a move
    #[arg(long, value_name = "N", default_value_t = 10.0)]
    move_seconds: f64,
    /// How long the bot may take to start
    #[arg(long, value_name = "N", default_value_t = 120.0)]
    start_seconds: f64,
}

impl ClockArgs {
    /// For a move, and for a start.
    pub fn seconds(&self) -> [f64; 2] {
        [self.move_seconds, self.start_seconds]
    }

    pub fn times(&self) -> Result<[Duration; 2]> {
        let time = |flag: &str, seconds: f64| {
            let time =
                Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0 && seconds <= u32::MAX.into());
            time.with_context(|| format!("--{flag} is {seconds}; give more than 0 seconds, and at most {}", u32::MAX))
        };
        Ok([time("move-seconds", self.move_seconds)?, time("start-seconds", self.start_seconds)?])
    }
}

/// An outside bot on a server of its own.
pub struct LoneBot<'a> {
    pub name: &'a str,
    /// `None` if someone else starts it.
    pub command: Option<BotCommand>,
    pub listen: Option<&'a str>,
    pub access: &'a AccessArgs,
    /// For a move, and for a start.
    pub times: [Duration; 2],
}

impl LoneBot<'_> {
    /// Starts the server, and any command as `prepare` leaves it.
    pub async fn start(self, prepare: fn(Program) -> Program) -> Result<(Host, Programs, Arc<BotConnections>)> {
        let LoneBot { name, command, listen, access, times } = self;
        let usual = if command.is_none() { "127.0.0.1:50051" } else { "127.0.0.1:0" };
        let host = Host::start(listen.unwrap_or(usual), access, Path::new(":memory:")).await?;
        let (mut programs, connected) = (Programs::new(Path::new(""))?, host.runtime.tournaments.lobby.connected(name));
        match command {
            Some(command) => {
                programs.start(prepare(Program::new(name, command, host.local.clone(), times[1], Duration::ZERO)))
            }
            None => eprintln!("Waiting for {name} to connect to {}.", host.public_address),
        }
        Ok((host, programs, connected))
    }

    /// Puts one turn to it. Fails if the bot gives no answer at all.
    pub async fn ask(self, game: Game, seed: u64) -> Result<LoneAnswer> {
        let (stop, times) = (stop_signal()?, self.times);
        let (host, mut programs, connected) = self.start(Program::only_once).await?;
        let asked = async {
            connected.arrived(times[1]).await?;
            LoneSeat::new(LONE_GAME_ID, game.table().to_move(), seed).ask(&connected, &game, times).await
        };
        let answer = tokio::select! {
            biased;
            () = stop => bail!("interrupted"),
            answer = asked => answer.map_err(|what| anyhow!("the bot {}", plain(&what))),
            ended = programs.ended() => match ended?.1 {
                RunEnd::Exited(what) | RunEnd::Stalled(what) | RunEnd::Broken(what) => bail!("the command {what}"),
                RunEnd::Done | RunEnd::AsksForPause => bail!("the command ended without answering"),
            },
        };
        host.close(&mut programs).await;
        answer
    }
}
