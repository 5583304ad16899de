//! `hanabi serve`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use clap::builder::BoolishValueParser;
use tokio::net::TcpListener;
use tonic::service::Routes;

use super::{access::AccessArgs, limits, logs::LogArgs, signals};
use crate::{
    runtime::{Runtime, keys::Keys},
    server,
    store::Store,
};

const OPEN_FILES: u64 = 1 << 16;

#[derive(clap::Args)]
pub struct ServeArgs {
    /// Where to listen; port 0 takes any free port
    #[arg(long, value_name = "HOST:PORT", env = "HANABI_LISTEN", default_value = "127.0.0.1:50051")]
    listen: String,
    /// The SQLite database, created if it is missing; `:memory:` keeps nothing
    #[arg(long, value_name = "FILE", env = "HANABI_DB", default_value = "hanabi.db")]
    db: PathBuf,
    /// Also stop when standard input closes, so that the server ends with the program that started it
    #[arg(long, env = "HANABI_UNTIL_STDIN_CLOSES", value_parser = BoolishValueParser::new())]
    until_stdin_closes: bool,
    #[command(flatten)]
    logs: LogArgs,
    #[command(flatten)]
    access: AccessArgs,
}

pub fn run(args: ServeArgs) -> Result<()> {
    args.logs.start()?;
    super::block_on(serve(args))
}

async fn serve(args: ServeArgs) -> Result<()> {
    // Before the port opens, so that no signal after that can kill the server outright.
    let (signal, until_stdin_closes) = (signals::stop_signal()?, args.until_stdin_closes);
    let mut stop = Box::pin(async move {
        tokio::select! {
            () = signal => {}
            () = signals::stdin_closed(), if until_stdin_closes => {}
        }
    });
    let (access, keys) = args.access.load(None)?;
    let starting = async {
        let (runtime, listener) = open(&args.listen, &args.access, &args.db, keys).await?;
        runtime.resume_tournaments().await?;
        anyhow::Ok((runtime, listener))
    };
    // Reading a large database takes a while.
    let (runtime, listener) = tokio::select! {
        started = starting => started?,
        () = &mut stop => return Ok(()),
    };
    tokio::spawn(runtime.clone().expire_idle_games());

    let address = listener.local_addr()?;
    let (keys, tls) = (runtime.keys.is_some(), access.tls.is_some());
    tracing::info!(%address, db = ?args.db, keys, tls, open_games = runtime.open_games(), "serving");
    // Programs that start a server read its port from this line. One that does not is no reason to stop.
    let _ = writeln!(io::stdout(), "listening on {address}");

    let stopping = runtime.stopping.clone();
    tokio::spawn(async move {
        stop.await;
        tracing::info!("draining");
        stopping.cancel();
    });
    server::serve_guarded(runtime, listener, Routes::default(), access).await
}

/// Takes the port and the database.
pub(super) async fn open(
    listen: &str,
    access: &AccessArgs,
    db: &Path,
    keys: Option<Arc<Keys>>,
) -> Result<(Arc<Runtime>, TcpListener)> {
    // Each connection takes a file, and the usual soft limit is 1,024. If it cannot rise, it stays.
    let _ = rlimit::increase_nofile_limit(OPEN_FILES);
    #[cfg(unix)]
    signals::log_file_size_limit()?;
    let listener = access.bind(listen).await?;
    let database = || format!("cannot open the database {}", db.display());
    let store = Store::open(db).map_err(|cause| anyhow!("{cause}")).with_context(database)?;
    Ok((Runtime::start_with_keys(store, limits::get().clone(), keys).await.with_context(database)?, listener))
}
