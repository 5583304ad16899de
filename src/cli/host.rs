//! A server inside this process.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    sync::Arc,
    time::Duration,
};

use anyhow::Result;
use tokio::{net::TcpListener, task::JoinSet, time::timeout};
use tonic::service::Routes;

use super::{access::AccessArgs, logs, programs::Programs, serve};
use crate::{
    client::Target,
    runtime::{Runtime, keys},
    server::{self, Access},
};

/// How long bots may take to leave by themselves.
const EXIT_TIME: Duration = Duration::from_secs(2);

pub struct Host {
    pub runtime: Arc<Runtime>,
    /// Where it listens, with the port that it was given.
    pub bound: SocketAddr,
    /// What to tell those who start their bots themselves.
    pub public_address: String,
    /// How this process and its programs get in.
    pub local: Target,
    serving: JoinSet<Result<()>>,
}

impl Host {
    pub async fn start(listen: &str, flags: &AccessArgs, db: &Path) -> Result<Self> {
        logs::warnings_only();
        let (key, hash) = keys::file::generate()?;
        let (access, keys) = flags.load(Some(hash))?;
        let (runtime, listener) = serve::open(listen, flags, db, keys).await?;
        let (mut address, mut serving) = (listener.local_addr()?, JoinSet::new());
        let bound = address;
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
        Ok(Self { runtime, bound, public_address, local, serving })
    }

    /// Tells the bots that they are no longer needed, and gives them a moment to exit.
    pub async fn close(self, programs: &mut Programs) {
        self.runtime.tournaments.lobby.dismissed.cancel();
        programs.let_exit(EXIT_TIME).await;
        self.stop().await;
    }

    /// To its bots this is a restart, so they connect again.
    pub async fn stop(self) {
        self.runtime.stopping.cancel();
        let _ = timeout(EXIT_TIME, self.serving.join_all()).await;
    }
}
