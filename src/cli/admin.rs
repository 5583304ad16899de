//! `hanabi admin`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use comfy_table::{Table, presets::NOTHING};

use super::{input, show::plain};
use crate::{
    client::{Client, ClientError},
    runtime::keys::file::key_name,
    store::{BackupSource, PruneFilter, Store, StoreError, now_ms},
    wire::pb,
};

const DAY_MS: i64 = 24 * 3600 * 1000;

#[derive(clap::Args)]
pub struct AdminArgs {
    #[command(subcommand)]
    task: AdminTask,
}

#[derive(clap::Subcommand)]
enum AdminTask {
    /// Show what each key holds open on a server
    List {
        /// Only this key, with the ids of its things. Another's needs an operator's key
        #[arg(value_name = "NAME", value_parser = key_name)]
        key: Option<String>,
        #[command(flatten)]
        server: ServerArg,
    },
    /// End what a key holds open on a server. What is stored of it is kept
    Clear {
        /// Whose things [default: your own]. Another's needs an operator's key
        #[arg(value_name = "NAME", value_parser = key_name)]
        key: Option<String>,
        #[command(flatten)]
        kinds: ClearKinds,
        #[command(flatten)]
        server: ServerArg,
    },
    /// Delete games that ended long ago from a database
    Prune {
        /// Keep what ended within this many days
        #[arg(long, value_name = "N")]
        keep_days: u32,
        /// Only what this key made
        #[arg(long, value_name = "NAME", value_parser = key_name)]
        key: Option<String>,
        /// Delete tournaments too, with their games
        #[arg(long)]
        with_tournaments: bool,
        /// Only say how many would be deleted
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        db: DatabaseArg,
    },
    /// Copy a database as it is at one moment
    Backup {
        /// The copy. An earlier one is replaced once the new one is whole
        file: PathBuf,
        #[command(flatten)]
        db: DatabaseArg,
    },
}

#[derive(clap::Args)]
struct ServerArg {
    /// The server, as host:port or a URL
    #[arg(long, value_name = "ADDR", env = "HANABI_SERVER", default_value = "127.0.0.1:50051")]
    server: String,
}

#[derive(clap::Args)]
struct DatabaseArg {
    /// The SQLite database, which a server may be using
    #[arg(long, value_name = "FILE", env = "HANABI_DB", default_value = "hanabi.db")]
    db: PathBuf,
}

#[derive(clap::Args)]
#[group(required = true)]
struct ClearKinds {
    /// Abandon its games
    #[arg(long)]
    games: bool,
    /// Close its environments
    #[arg(long)]
    environments: bool,
    /// Cancel its tournaments
    #[arg(long)]
    tournaments: bool,
    /// End its watches, exports and bots' connections
    #[arg(long)]
    streams: bool,
    /// All of these
    #[arg(long)]
    all: bool,
}

pub fn run(args: AdminArgs) -> Result<()> {
    let text = super::block_on(async {
        match args.task {
            AdminTask::List { key, server } => list(&Client::connect(&server.server).await?, key).await,
            AdminTask::Clear { key, kinds, server } => clear(&Client::connect(&server.server).await?, key, kinds).await,
            AdminTask::Prune { keep_days, key, with_tournaments, dry_run, db } => {
                let filter = PruneFilter { ended_before_ms: now_ms() - i64::from(keep_days) * DAY_MS, owner: key };
                prune(&db.db, filter, with_tournaments, dry_run).await
            }
            AdminTask::Backup { file, db } => back_up(&db.db, &file),
        }
    })?;
    Ok(writeln!(io::stdout(), "{text}")?)
}

async fn list(client: &Client, key_name: Option<String>) -> Result<String> {
    let listed = client.admin().list_open(pb::ListOpenRequest { key_name }).await.map_err(ClientError::from)?;
    let (keys, mut table) = (listed.into_inner().keys, Table::new());
    if keys.is_empty() {
        return Ok("Nothing is open.".to_owned());
    }
    table.load_style(NOTHING).set_header(["Key", "Games", "Environments", "Tournaments", "Streams"]);
    let mut ids = String::new();
    for it in &keys {
        let name = if it.key_name.is_empty() { "(no key)".to_owned() } else { plain(&it.key_name) };
        let counts = [it.games(), it.environments(), it.tournaments(), it.streams()];
        table.add_row([name].into_iter().chain(counts.map(|count| count.to_string())));
        for (kind, listed) in [("game", &it.game_ids), ("environment", &it.env_ids), ("tournament", &it.tournament_ids)]
        {
            ids.extend(listed.iter().map(|id| format!("\n {kind} {}", plain(id))));
        }
    }
    Ok(table.trim_fmt() + &ids)
}

async fn clear(client: &Client, key_name: Option<String>, kinds: ClearKinds) -> Result<String> {
    let [games, environments, tournaments, streams] =
        [kinds.games, kinds.environments, kinds.tournaments, kinds.streams].map(|wanted| wanted || kinds.all);
    let request = pb::ClearRequest { key_name, games, environments, tournaments, streams };
    let ended =
        client.admin().clear(request).await.map_err(ClientError::from)?.into_inner().cleared.unwrap_or_default();
    let (games, environments) =
        (counted(ended.games() as usize, "game"), counted(ended.environments() as usize, "environment"));
    let (tournaments, streams) =
        (counted(ended.tournaments() as usize, "tournament"), counted(ended.streams() as usize, "stream"));
    Ok(format!("Ended {games}, {environments}, {tournaments} and {streams}."))
}

async fn prune(db: &Path, filter: PruneFilter, with_tournaments: bool, dry_run: bool) -> Result<String> {
    let store = input::database(db, if dry_run { Store::open_to_read } else { Store::open_beside_server })?;
    let games = store.prunable("games", filter.clone()).await?;
    let tournaments = if with_tournaments { store.prunable("tournaments", filter).await? } else { Vec::new() };
    if !dry_run {
        store.delete_games(&games).await?;
        for &key in &tournaments {
            store.delete_tournament(key).await?;
        }
    }
    let (games, tournaments) = (counted(games.len(), "game"), counted(tournaments.len(), "tournament"));
    Ok(format!("{} {games} and {tournaments}.", if dry_run { "Would delete" } else { "Deleted" }))
}

fn back_up(db: &Path, file: &Path) -> Result<String> {
    let (source, name) = (input::database(db, BackupSource::open)?, input::name(file));
    ensure!(file.canonicalize().ok() != Some(db.canonicalize()?), "{name} is the database itself; name another file");
    if file.metadata().is_ok_and(|it| it.len() > 0) {
        let refusal = |_| anyhow!("{name} exists, and is no earlier backup that can be replaced; name another file");
        BackupSource::open(file).map_err(refusal)?;
    }
    match source.copy_to(file) {
        Ok(()) => Ok(format!("Copied {} to {name}.", input::name(db))),
        Err(StoreError::InUse) => bail!("a server or another program has {name} open; stop it, or name another file"),
        Err(cause) => bail!("cannot write {name}: {cause}"),
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
