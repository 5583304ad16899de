//! `hanabi serve`.

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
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
    let listener = TcpListener::bind(&args.listen).await.map_err(|cause| {
        anyhow!("cannot listen on {}: {cause}; choose another --listen HOST:PORT", excerpt(&args.listen))
    })?;
    let database = || format!("cannot open the database {}", args.db.display());
    let store = Store::open(&args.db).map_err(|cause| anyhow!("{cause}")).with_context(database)?;
    let runtime = Runtime::start(store, Limits::default()).await.with_context(database)?;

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

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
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
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
