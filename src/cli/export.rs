//! `hanabi export`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{input, limits, show::plain};
use crate::{
    client::{Client, ClientError},
    runtime::{
        Pool,
        tournament::{Export, ExportOptions, ExportThreads, ShownTournament, Tournament},
    },
    store::{Store, TournamentFilter},
    wire::{pb, tournament},
};

const FORMATS: [&str; 8] = ["table", "json", "html", "latex", "csv", "jsonl", "hanab-live", "roster"];
const LISTED: u32 = 1000;

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The tournament's id [default: your newest, or else the newest that a bot of yours is in]
    tournament: Option<String>,
    /// Results (table, json, html, latex), games (csv, jsonl, hanab-live), or the roster that repeats the run
    #[arg(long, default_value = "table", ignore_case = true, value_parser = format())]
    #[arg(default_value_if("for_site", "true", "hanab-live"))]
    format: pb::ExportFormat,
    /// Only the game with this number
    #[arg(long, value_name = "N")]
    game: Option<u32>,
    /// Write games for hanab.live to load: they stop where the site does. Implies --format hanab-live
    #[arg(long)]
    for_site: bool,
    /// List the tournaments instead, newest first
    #[arg(long, conflicts_with_all = ["tournament", "format", "game", "for_site"])]
    list: bool,
    /// The SQLite database, which a server may be using
    #[arg(long, value_name = "FILE", env = "HANABI_DB", default_value = "hanabi.db")]
    db: PathBuf,
    /// Read from this server, given as host:port or a URL
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
}

fn format() -> impl TypedValueParser<Value = pb::ExportFormat> {
    PossibleValuesParser::new(FORMATS).map(|name| {
        let name = format!("EXPORT_FORMAT_{}", name.to_uppercase().replace('-', "_"));
        pb::ExportFormat::from_str_name(&name).unwrap_or_default()
    })
}

pub fn run(args: ExportArgs) -> Result<()> {
    let (out, limit) = (&mut io::stdout(), if args.list { LISTED } else { 1 });
    let (format, game, for_site) = (args.format.into(), args.game, args.for_site);
    let request_for = |tournament_id| pb::ExportResultsRequest { tournament_id, format, game, for_site };
    super::block_on(async {
        if let Some(address) = &args.server {
            let client = Client::connect(address).await?;
            let list = async |with_entered| {
                let request = pb::ListTournamentsRequest { page_size: limit, with_entered, ..Default::default() };
                anyhow::Ok(
                    client.arena().list_tournaments(request).await.map_err(ClientError::from)?.into_inner().tournaments,
                )
            };
            let mut listed = list(args.list).await?;
            if listed.is_empty() {
                listed = list(true).await?;
            }
            let Some(id) = choose(&args, &listed, out)? else { return Ok(()) };
            return from_server(&client, request_for(id), out).await;
        }
        let store = input::database(&args.db, Store::open_to_read)?;
        let listed =
            store.tournaments(TournamentFilter::Page { owner: None, with_entered: false, before_key: i64::MAX, limit });
        let listed: Vec<_> =
            listed.await?.iter().map(|it| tournament::summary(&it.record, &it.status, false)).collect();
        let Some(id) = choose(&args, &listed, out)? else { return Ok(()) };
        let shown = ShownTournament { tournament: Tournament::load(&store, &id).await?, entered: None };
        let pool = Pool::new("export", limits::get().move_threads, usize::MAX).into();
        let threads = ExportThreads { pool, caller: String::new() };
        let options = ExportOptions { holds_database: true, ..tournament::export_options(&request_for(id))? };
        let mut export = Export::new(&store, threads, shown, options).await?;
        while let Some(piece) = export.next_piece(&store).await? {
            out.write_all(piece.as_bytes())?;
        }
        Ok(())
    })
}

/// The tournament to export, or with `--list` none, after listing them.
fn choose(args: &ExportArgs, listed: &[pb::Tournament], out: &mut impl Write) -> Result<Option<String>> {
    if args.list {
        for it in listed {
            let state = it.state().as_str_name().trim_start_matches("TOURNAMENT_STATE_").to_lowercase();
            let state = if it.paused { "paused" } else { &state };
            let created = prost_types::Timestamp { nanos: 0, ..it.create_time.unwrap_or_default() };
            let line =
                format!("{}  {created}  {state:<9}  {:>8} games  {}", it.tournament_id, it.games_played(), it.name);
            writeln!(out, "{}", plain(&line))?;
        }
        return Ok(None);
    }
    let id = args.tournament.clone().or(listed.first().map(|newest| newest.tournament_id.clone()));
    id.context("there is no tournament yet; run one with `hanabi tournament`").map(Some)
}

pub async fn from_server(client: &Client, request: pb::ExportResultsRequest, out: &mut impl Write) -> Result<()> {
    let mut pieces = client.arena().export_results(request).await.map_err(ClientError::from)?.into_inner();
    while let Some(piece) = pieces.message().await.map_err(ClientError::from)? {
        out.write_all(piece.text.as_bytes())?;
    }
    Ok(())
}
