//! `hanabi tournament`.

mod bots;
mod slices;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::time::timeout;
use tonic::Streaming;

use super::{access::AccessArgs, export, host::Host, input, programs::Programs, show::plain, signals::stop_signal};
use crate::{
    arena::tournament::{BotSource, Roster},
    client::{Client, ClientError, Patience, Target},
    runtime::Caller,
    wire::pb::{self, TournamentState},
};
use bots::{PauseAsked, RosterBots};

const INTERRUPTED: &str = "interrupted; the same command resumes the tournament";
/// How long a command that is ending waits for the server to pause or delete its tournament.
const PARTING_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct TournamentArgs {
    /// A TOML roster; its commands run in its folder
    roster: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    venue: Venue,
}

/// Where and how a tournament is run.
#[derive(clap::Args, Default)]
pub struct Venue {
    /// The SQLite database, created if it is missing; `:memory:` keeps nothing
    #[arg(long, value_name = "FILE", env = "HANABI_DB", default_value = "hanabi.db")]
    db: PathBuf,
    /// Where bots connect [default: 127.0.0.1:50051 if the roster has remote bots, or else any free port]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// Run it on this server, given as host:port or a URL; commands still run here
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["listen", "merge"])]
    server: Option<String>,
    /// Start a new tournament, even if one with this roster is unfinished
    #[arg(long, conflicts_with = "merge")]
    fresh: bool,
    /// Play the forfeited games of this roster's newest tournament again, even if it is over
    #[arg(long, conflicts_with_all = ["fresh", "merge"])]
    replay_forfeits: bool,
    /// How long to keep trying a server that is lost
    #[arg(long, value_name = "N", default_value_t = 300, requires = "server")]
    retry_seconds: u64,
    /// Take games from the JSON Lines exports of this roster's slices, and play only those after them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    access: AccessArgs,
}

impl Venue {
    /// A server in this process.
    pub fn here(db: PathBuf, listen: Option<String>, access: AccessArgs) -> Self {
        Self { db, listen, access, ..Self::default() }
    }
}

pub fn run(args: TournamentArgs) -> Result<()> {
    let folder = args.roster.parent().unwrap_or(Path::new(""));
    let read_file = |path: &str| input::text(&folder.join(path)).map_err(|error| format!("{error:#}"));
    let roster = Roster::parse_with_files(&input::text(&args.roster)?, &read_file);
    let roster = roster.with_context(|| input::name(&args.roster))?;
    let format = if args.json { pb::ExportFormat::Json } else { pb::ExportFormat::Table };
    super::block_on(conduct(&args.venue, &roster, folder, async |client, tournament_id| {
        let request = pb::ExportResultsRequest { tournament_id, format: format.into(), ..Default::default() };
        export::from_server(client, request, &mut std::io::stdout()).await
    }))
}

/// The server, which is `--server` or else one in this process.
async fn reach(args: &Venue, roster: &Roster) -> Result<(Target, Client, Option<Host>)> {
    let (target, host) = match &args.server {
        Some(address) => (Target::new(address), None),
        None => {
            let has_remote = roster.bots.iter().any(|bot| bot.source == BotSource::Remote);
            let usual = if has_remote && args.merge.is_empty() { "127.0.0.1:50051" } else { "127.0.0.1:0" };
            let host = Host::start(args.listen.as_deref().unwrap_or(usual), &args.access, &args.db).await?;
            if !args.merge.is_empty() {
                host.runtime.import_games(&Caller::default(), roster.clone(), slices::slices(&args.merge)?).await?;
            }
            (host.local.clone(), Some(host))
        }
    };
    Ok((target.clone(), target.connect().await?, host))
}

/// Plays a roster whose commands run in `folder`, and has `report` write up the tournament of that id.
pub async fn conduct(
    args: &Venue,
    roster: &Roster,
    folder: &Path,
    report: impl AsyncFnOnce(&Client, String) -> Result<()>,
) -> Result<()> {
    let mut stop = Box::pin(stop_signal()?);
    let (target, client, host) = unless(&mut stop, reach(args, roster)).await?;
    let address = host.as_ref().map_or(&target.address, |host| &host.public_address).clone();
    let mut bots = RosterBots::new(roster, Programs::new(folder)?, address);
    // A server in this process plays no other tournament, so without keys there is nothing to keep apart.
    let needs_keys = (host.is_none() || target.key.is_some())
        && roster.bots.iter().any(|bot| matches!(bot.source, BotSource::Command(_)));
    let request = pb::CreateTournamentRequest {
        roster: roster.to_toml(),
        resume: !args.fresh,
        replay_forfeits: args.replay_forfeits,
        commands_folder: if needs_keys {
            bots.programs.folder.canonicalize()?.display().to_string()
        } else {
            String::new()
        },
        ..Default::default()
    };
    let create = async { Ok(client.arena().create_tournament(request).await.map_err(ClientError::from)?.into_inner()) };
    let pb::CreateTournamentResponse { tournament, resumed, bot_keys } = unless(&mut stop, create).await?;
    let mut last = tournament.unwrap_or_default();
    if last.state() != TournamentState::Running && args.replay_forfeits {
        eprintln!("No game of this roster's newest tournament was forfeited.");
    } else if resumed {
        eprintln!("Resuming after {} of {} games.", last.games_played(), last.games_planned);
    }
    let patience = Patience::new(Duration::from_secs(args.retry_seconds));
    let played = tokio::select! {
        biased;
        () = &mut stop => None,
        played = async {
            bots.prepare(&target, &client, &bot_keys).await?;
            follow(&client, &patience, &mut last, &mut bots).await
        } => Some(played),
    };
    let never_began = !resumed && last.games_played() == 0 && !last.waiting_for.is_empty();
    match played {
        Some(Ok(())) => {}
        Some(Err(error)) if error.is::<ClientError>() => return Err(error),
        // It would wait on the server, and be the newest for `hanabi export`.
        Some(Err(error)) if never_began && !error.is::<PauseAsked>() => {
            let request = pb::DeleteTournamentRequest { tournament_id: last.tournament_id };
            let _ = timeout(PARTING_TIME, client.arena().delete_tournament(request)).await;
            return Err(error);
        }
        unfinished => {
            let error = unfinished.and_then(Result::err).unwrap_or_else(|| anyhow!(INTERRUPTED));
            // A pause also stores the games that have just ended, which an outside bot may have paid for.
            let needs_pause = host.is_none() || roster.bots.iter().any(|bot| bot.agent().is_none());
            return Err(if needs_pause { pause(&client, last.tournament_id, error).await } else { error });
        }
    }
    unless(&mut stop, report(&client, last.tournament_id.clone())).await?;
    drop(client);
    if let Some(host) = host {
        host.close(&mut bots.programs).await;
    }
    ensure!(last.state() != TournamentState::Failed, "the tournament failed: {}", plain(&last.failure));
    ensure!(last.state() == TournamentState::Finished, "the tournament was cancelled");
    Ok(())
}

async fn unless<T>(stop: impl Future<Output = ()>, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        biased;
        () = stop => bail!(INTERRUPTED),
        done = work => done,
    }
}

/// Left running, the server would forfeit the games of the programs that end with this command.
async fn pause(client: &Client, tournament_id: String, why: anyhow::Error) -> anyhow::Error {
    match timeout(PARTING_TIME, client.arena().pause_tournament(pb::PauseTournamentRequest { tournament_id })).await {
        Ok(Ok(_)) => eprintln!("The tournament is paused."),
        _ => eprintln!("The tournament could not be paused. If it forfeits games meanwhile, add --replay-forfeits."),
    }
    why
}

/// Shows progress, and keeps the programs running, until the tournament is over.
async fn follow(
    client: &Client,
    patience: &Patience,
    now: &mut pb::Tournament,
    bots: &mut RosterBots<'_>,
) -> Result<()> {
    let request = pb::WatchTournamentRequest { tournament_id: now.tournament_id.clone() };
    let watch =
        || async { Ok::<Streaming<_>, _>(client.arena().watch_tournament(request.clone()).await?.into_inner()) };
    let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} games, {eta} left\n{msg}")?;
    let bar = ProgressBar::new(now.games_planned.into()).with_style(style);
    let tell = |note: &str| bar.suspend(|| eprintln!("{note}"));
    let mut steps = patience.repeat(watch).await?;
    while now.state() == TournamentState::Running {
        bar.set_position(now.games_played().into());
        bar.set_message(progress(now));
        bots.summon(&now.waiting_for)?.iter().for_each(|note| tell(note));
        tokio::select! {
            biased;
            step = steps.message() => match step.map_err(ClientError::from) {
                Ok(Some(step)) => *now = step.tournament.unwrap_or_default(),
                Err(error) if !patience.bears(&error) => return Err(error.into()),
                _ => {
                    tell("The server is lost; trying again.");
                    steps = patience.repeat(watch).await?;
                    tell("The server is back.");
                }
            },
            exited = bots.programs.exited() => {
                let (program, status) = exited?;
                tell(&bots.restart(program, status)?);
            }
        }
    }
    Ok(())
}

/// What it waits for, and the top of the ranking so far.
fn progress(now: &pb::Tournament) -> String {
    let waiting = (!now.waiting_for.is_empty()).then(|| format!("waiting for {}", plain(&now.waiting_for.join(", "))));
    let state = now.paused.then(|| "paused; run this command again to resume it".to_owned()).or(waiting);
    let lines = now.results.iter().flat_map(|results| &results.standings).take(10).filter_map(|standing| {
        let (mean, rank, bot) = (standing.figures?.mean?, standing.rank, plain(&standing.bot));
        Some(format!("{rank:>3} {:>6.2} ({:.2} to {:.2})  {bot}", mean.value(), mean.low(), mean.high()))
    });
    state.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}
