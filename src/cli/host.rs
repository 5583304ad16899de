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
use tokio::{net::TcpListener, process::Command, task::JoinSet, time::timeout};
use tonic::service::Routes;

use super::{access::AccessArgs, serve};
use crate::{
    client::{KEY_VARIABLE, Target},
    runtime::{Runtime, keys},
    server::{self, Access},
    text::excerpt,
};

/// How long bots may take to leave by themselves.
const EXIT_TIME: Duration = Duration::from_secs(2);

pub struct Host {
    pub runtime: Arc<Runtime>,
    /// What to tell those who start their bots themselves.
    pub public_address: String,
    /// How this process and its programs get in.
    pub local: Target,
    serving: JoinSet<Result<()>>,
}

impl Host {
    pub async fn start(listen: &str, flags: &AccessArgs, db: &Path) -> Result<Self> {
        let (key, hash) = keys::file::generate()?;
        let (access, keys) = flags.load(Some(hash))?;
        let (runtime, listener) = serve::open(listen, flags, db, keys).await?;
        let (mut address, mut serving) = (listener.local_addr()?, JoinSet::new());
        let public_address = format!("{}{address}", if access.tls.is_some() { "https://" } else { "" });
        let mut serve = |listener, access| {
            serving.spawn(server::serve_guarded(runtime.clone(), listener, Routes::default(), access));
        };
        if access.tls.is_some() {
            // The certificate need not name this machine, so programs here get a plain port on loopback.
            let plain = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
            address = plain.local_addr()?;
            serve(plain, Access { tls: None, ..access.clone() });
        } else if address.ip().is_unspecified() {
            address = SocketAddr::new(Ipv4Addr::LOCALHOST.into(), address.port());
        }
        let local = Target { address: address.to_string(), key: runtime.keys.is_some().then_some(key) };
        serve(listener, access);
        Ok(Self { runtime, public_address, local, serving })
    }

    /// Tells the bots that they are no longer needed, and gives them a moment to exit.
    pub async fn close(self, programs: &mut Programs) {
        self.runtime.tournaments.lobby.dismissed.cancel();
        let _ = timeout(EXIT_TIME, async { while programs.running.join_next().await.is_some() {} }).await;
        self.runtime.stopping.cancel();
        let _ = timeout(EXIT_TIME, self.serving.join_all()).await;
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
    server: Target,
    running: JoinSet<(Program, io::Result<ExitStatus>)>,
}

impl Programs {
    /// They run in `folder`, and dial `server`.
    pub fn new(folder: &Path, server: &Target) -> Result<Self> {
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        Ok(Self { folder, server: server.clone(), running: JoinSet::new() })
    }

    pub fn start(&mut self, program: Program) -> Result<()> {
        let (name, arguments) = program.words.split_first().context("the command is empty")?;
        // Systems differ in where they look for a relative path.
        let path = if Path::new(name).components().count() > 1 { self.folder.join(name) } else { name.into() };
        let mut command = Command::new(path);
        command.args(arguments).current_dir(&self.folder);
        command.env("HANABI_SERVER", &self.server.address).env("HANABI_BOT_NAME", &program.bot);
        command.envs(self.server.key.iter().map(|key| (KEY_VARIABLE, key)));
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
