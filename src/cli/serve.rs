//! `hanabi serve`.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use crate::{
    runtime::{Limits, Runtime},
    server,
    store::Store,
    text::excerpt,
};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; port 0 takes any free port
    #[arg(long, value_name = "HOST:PORT", env = "HANABI_LISTEN", default_value = "127.0.0.1:50051")]
    listen: String,
    /// The SQLite database, created if it is missing; `:memory:` keeps nothing
    #[arg(long, value_name = "FILE", env = "HANABI_DB", default_value = "hanabi.db")]
    db: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let filter = EnvFilter::try_from_env("HANABI_LOG").unwrap_or_else(|_| EnvFilter::new("info"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .init();
    super::block_on(serve(args))
}

async fn serve(args: Args) -> Result<()> {
    // Before the port opens, so that no signal after that can kill the server outright.
    let stop = stop_signal()?;
    let (runtime, listener) = open(&args.listen, &args.db).await?;
    runtime.resume_tournaments().await?;

    let address = listener.local_addr()?;
    tracing::info!(%address, db = ?args.db, open_games = runtime.open_games(), "serving");
    // Programs that start a server read its port from this line. One that does not is no reason to stop.
    let _ = writeln!(io::stdout(), "listening on {address}");

    let stopping = runtime.stopping.clone();
    tokio::spawn(async move {
        stop.await;
        tracing::info!("draining");
        stopping.cancel();
    });
    server::serve(runtime, listener).await
}

/// Takes the port and the database.
pub(super) async fn open(listen: &str, db: &Path) -> Result<(Arc<Runtime>, TcpListener)> {
    let listener = TcpListener::bind(listen)
        .await
        .map_err(|cause| anyhow!("cannot listen on {}: {cause}; choose another --listen HOST:PORT", excerpt(listen)))?;
    let database = || format!("cannot open the database {}", db.display());
    let store = Store::open(db).map_err(|cause| anyhow!("{cause}")).with_context(database)?;
    Ok((Runtime::start(store, Limits::default()).await.with_context(database)?, listener))
}

#[cfg(unix)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
