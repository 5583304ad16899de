//! The bots' programs that a command starts.

mod process;
mod program;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use tokio::{task::JoinSet, time::timeout};

use crate::arena::tournament::{BotCommand, split_command};
pub use program::{Program, RunEnd};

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
        bot_command(&self.command, self.jsonl)
    }
}

/// `None` for no words.
pub fn bot_command(words: &[String], jsonl: bool) -> Result<Option<BotCommand>> {
    let words = match words {
        [] => return Ok(None),
        // One quoted line is split, as in a roster.
        [line] if !Path::new(line).exists() => {
            split_command(line).context("the command has a quote that is not closed")?
        }
        words => words.to_vec(),
    };
    Ok(Some(BotCommand { words, jsonl, ..BotCommand::default() }))
}

/// Dropping this kills them.
pub struct Programs {
    /// Where they run.
    pub folder: PathBuf,
    running: JoinSet<Result<(Program, RunEnd)>>,
}

impl Programs {
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self { folder: std::path::absolute(Path::new(".").join(folder))?, running: JoinSet::new() })
    }

    pub fn start(&mut self, mut program: Program) {
        let folder = program.command.folder.as_ref().map_or_else(|| self.folder.clone(), |own| self.folder.join(own));
        self.running.spawn(async move { program.run(&folder).await.map(|end| (program, end)) });
    }

    /// Has the games of a program forfeited, for `what` it did.
    pub fn stand_in(&mut self, program: Program, what: String) {
        self.running.spawn(async move { program.stand_in(&what).await.map(|end| (program, end)) });
    }

    /// Waits for a program's run to end, for ever if there is none.
    pub async fn ended(&mut self) -> Result<(Program, RunEnd)> {
        let Some(ended) = self.running.join_next().await else { return std::future::pending().await };
        ended?
    }

    /// Starts each again whenever it ends, until the server needs it no more or that is of no use.
    pub async fn keep_running(&mut self) -> Result<()> {
        loop {
            let (program, end) = self.ended().await?;
            match end {
                RunEnd::Done => return Ok(()),
                RunEnd::AsksForPause => bail!("the command asks for a pause"),
                RunEnd::Broken(what) => bail!("the command {what}"),
                RunEnd::Exited(what) | RunEnd::Stalled(what) => eprintln!("The command {what}; starting it again."),
            }
            self.start(program);
        }
    }

    /// Gives them some `time` to exit by themselves.
    pub async fn let_exit(&mut self, time: Duration) {
        let _ = timeout(time, async { while self.running.join_next().await.is_some() {} }).await;
    }
}
