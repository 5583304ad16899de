//! The bots' programs that a command starts.

use std::{
    io,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result};
use tokio::{
    process::{Child, Command},
    task::JoinSet,
    time::timeout,
};

use crate::{
    arena::tournament::{BotCommand, split_command},
    client::{KEY_VARIABLE, LinePipes, Patience, Target},
    text::excerpt,
};

/// How long a program that speaks JSON lines may take to exit once its input has ended.
const EXIT_TIME: Duration = Duration::from_secs(1);

/// A bot's command, as the last arguments of a command line.
#[derive(clap::Args)]
pub struct CommandArgs {
    /// The command that starts the bot
    #[arg(trailing_var_arg = true)]
    command: Vec<String>,
    /// The command reads a line of JSON for each turn and writes its move, and so needs no gRPC
    #[arg(long, requires = "command")]
    jsonl: bool,
}

impl CommandArgs {
    pub fn given(&self) -> Result<Option<BotCommand>> {
        let words = match &self.command[..] {
            [] => return Ok(None),
            // One quoted line is split, as in a roster.
            [line] if !Path::new(line).exists() => {
                split_command(line).context("the command has a quote that is not closed")?
            }
            words => words.to_vec(),
        };
        Ok(Some(BotCommand { words, jsonl: self.jsonl }))
    }
}

#[derive(Clone)]
pub struct Program {
    pub bot: String,
    pub command: BotCommand,
    /// Where it connects, and with what key.
    pub server: Target,
    pub restarts: u32,
    /// For a program that speaks JSON lines, whose bridge connects whether it works or not.
    pub has_answered: bool,
    /// How long the bridge to a program that speaks JSON lines tries a server that is lost.
    pub patience: Duration,
}

impl Program {
    pub fn new(bot: &str, command: BotCommand, server: Target) -> Self {
        Self {
            bot: bot.to_owned(),
            command,
            server,
            restarts: 0,
            has_answered: false,
            patience: Duration::from_secs(30),
        }
    }

    async fn run(&mut self, mut child: Child) -> Result<ExitStatus> {
        if let Some((input, output)) = child.stdin.take().zip(child.stdout.take()) {
            let (patience, mut pipes) = (Patience::new(self.patience), LinePipes::new(&self.bot, input, output));
            tokio::select! {
                status = child.wait() => drop(status?),
                played = pipes.play(&self.server, &patience) => played?,
            }
            self.has_answered |= pipes.has_answered;
            // The end of its input tells the program to exit.
            drop(pipes);
            if timeout(EXIT_TIME, child.wait()).await.is_err() {
                child.start_kill()?;
            }
        }
        Ok(child.wait().await?)
    }
}

/// Dropping this kills them.
pub struct Programs {
    /// Where they run.
    pub folder: PathBuf,
    running: JoinSet<(Program, Result<ExitStatus>)>,
}

impl Programs {
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self { folder: std::path::absolute(Path::new(".").join(folder))?, running: JoinSet::new() })
    }

    pub fn start(&mut self, mut program: Program) -> Result<()> {
        let (name, arguments) = program.command.words.split_first().context("the command is empty")?;
        // Systems differ in where they look for a relative path.
        let path = if Path::new(name).components().count() > 1 { self.folder.join(name) } else { name.into() };
        let mut command = Command::new(path);
        command.args(arguments).current_dir(&self.folder);
        command.env("HANABI_SERVER", &program.server.address).env("HANABI_BOT_NAME", &program.bot);
        command.env_remove(KEY_VARIABLE).envs(program.server.key.iter().map(|key| (KEY_VARIABLE, key)));
        match program.command.jsonl {
            true => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
            // Standard output is for results.
            false => command.stdin(Stdio::null()).stdout(io::stderr()),
        };
        // Ctrl-C is for this program, which pauses the run and then ends its bots.
        #[cfg(unix)]
        command.process_group(0);
        let started = command.kill_on_drop(true).spawn();
        let child = started.with_context(|| format!("cannot start {} for the bot {}", excerpt(name), program.bot))?;
        self.running.spawn(async move {
            let status = program.run(child).await;
            (program, status)
        });
        Ok(())
    }

    /// Waits for a program to exit, for ever if there is none.
    pub async fn exited(&mut self) -> Result<(Program, ExitStatus)> {
        let Some(exited) = self.running.join_next().await else { return std::future::pending().await };
        let (program, status) = exited?;
        Ok((program, status?))
    }

    /// Gives them some `time` to exit by themselves.
    pub async fn let_exit(&mut self, time: Duration) {
        let _ = timeout(time, async { while self.running.join_next().await.is_some() {} }).await;
    }
}
