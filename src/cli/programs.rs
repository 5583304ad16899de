//! The bots' programs that a command starts.

use std::{
    io,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result};
use tokio::{process::Command, task::JoinSet, time::timeout};

use crate::{
    client::{KEY_VARIABLE, Target},
    text::excerpt,
};

#[derive(Clone)]
pub struct Program {
    pub bot: String,
    /// The program and its arguments.
    pub words: Vec<String>,
    /// Where it connects, and with what key.
    pub server: Target,
    pub restarts: u32,
}

/// Dropping this kills them.
pub struct Programs {
    /// Where they run.
    pub folder: PathBuf,
    running: JoinSet<(Program, io::Result<ExitStatus>)>,
}

impl Programs {
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self { folder: std::path::absolute(Path::new(".").join(folder))?, running: JoinSet::new() })
    }

    pub fn start(&mut self, program: Program) -> Result<()> {
        let (name, arguments) = program.words.split_first().context("the command is empty")?;
        // Systems differ in where they look for a relative path.
        let path = if Path::new(name).components().count() > 1 { self.folder.join(name) } else { name.into() };
        let mut command = Command::new(path);
        command.args(arguments).current_dir(&self.folder);
        command.env("HANABI_SERVER", &program.server.address).env("HANABI_BOT_NAME", &program.bot);
        command.env_remove(KEY_VARIABLE).envs(program.server.key.iter().map(|key| (KEY_VARIABLE, key)));
        // Standard output is for results.
        let started = command.stdin(Stdio::null()).stdout(io::stderr()).kill_on_drop(true).spawn();
        let mut child =
            started.with_context(|| format!("cannot start {} for the bot {}", excerpt(name), program.bot))?;
        self.running.spawn(async move { (program, child.wait().await) });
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
