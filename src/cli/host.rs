//! A server inside this process, and the bots' programs that are started beside it.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use tokio::{process::Command, task::JoinSet, time::timeout};

use super::serve;
use crate::{runtime::Runtime, server, text::excerpt};

/// How long bots may take to leave by themselves.
const FAREWELL: Duration = Duration::from_secs(2);

pub struct Host {
    pub runtime: Arc<Runtime>,
    /// Where a program on this machine finds it.
    pub address: String,
    serving: tokio::task::JoinHandle<Result<()>>,
}

impl Host {
    pub async fn start(listen: &str, db: &Path) -> Result<Self> {
        let (runtime, listener) = serve::open(listen, db).await?;
        let mut address = listener.local_addr()?;
        if address.ip().is_unspecified() {
            address = SocketAddr::new(Ipv4Addr::LOCALHOST.into(), address.port());
        }
        let serving = tokio::spawn(server::serve(runtime.clone(), listener));
        Ok(Self { runtime, address: address.to_string(), serving })
    }

    /// Sends the bots home, and gives them a moment to go.
    pub async fn close(self, programs: &mut Programs) {
        self.runtime.arena.lobby.dismissed.cancel();
        let _ = timeout(FAREWELL, async { while programs.running.join_next().await.is_some() {} }).await;
        self.runtime.stopping.cancel();
        let _ = timeout(FAREWELL, self.serving).await;
    }
}

#[derive(Clone)]
pub struct Program {
    pub bot: String,
    /// The program and its arguments.
    pub words: Vec<String>,
    pub restarts: u32,
}

/// Dropping this kills them.
pub struct Programs {
    folder: PathBuf,
    server: String,
    running: JoinSet<(Program, io::Result<ExitStatus>)>,
}

impl Programs {
    /// They run in `folder`, and dial `server`.
    pub fn new(folder: &Path, server: &str) -> Result<Self> {
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        Ok(Self { folder, server: server.to_owned(), running: JoinSet::new() })
    }

    pub fn start(&mut self, program: Program) -> Result<()> {
        let (name, arguments) = program.words.split_first().context("the command is empty")?;
        // Systems differ in where they look for a relative path.
        let path = if Path::new(name).components().count() > 1 { self.folder.join(name) } else { name.into() };
        let mut command = Command::new(path);
        command.args(arguments).current_dir(&self.folder);
        command.env("HANABI_SERVER", &self.server).env("HANABI_BOT_NAME", &program.bot);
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
}
