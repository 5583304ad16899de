//! `hanabi tournament`.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressStyle};

use super::{
    access::AccessArgs,
    export,
    host::{Host, Program, Programs},
    input,
    serve::stop_signal,
    show::plain,
};
use crate::{
    arena::tournament::{BotSource, Roster},
    client::{Client, ClientError, Target},
    request::ErrorCode,
    runtime::Caller,
    wire::pb::{self, TournamentState},
};

/// How often one program is started again after it has exited.
const MAX_RESTARTS: u32 = 20;

#[derive(clap::Args)]
pub struct TournamentArgs {
    /// A TOML roster; its commands run in its folder
    roster: PathBuf,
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
    /// Take games from the JSON Lines exports of this roster's slices, and play only those after them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    access: AccessArgs,
}

pub fn run(args: TournamentArgs) -> Result<()> {
    let roster = Roster::parse(&input::text(&args.roster)?).with_context(|| input::name(&args.roster))?;
    super::block_on(async {
        let stop = stop_signal()?;
        tokio::select! {
            biased;
            () = stop => bail!("interrupted; the same command resumes the tournament"),
            done = conduct(&args, &roster) => done,
        }
    })
}

async fn conduct(args: &TournamentArgs, roster: &Roster) -> Result<()> {
    let (target, host) = match &args.server {
        Some(address) => (Target::new(address), None),
        None => {
            let has_remote = roster.bots.iter().any(|bot| bot.source == BotSource::Remote);
            let usual = if has_remote && args.merge.is_empty() { "127.0.0.1:50051" } else { "127.0.0.1:0" };
            let host = Host::start(args.listen.as_deref().unwrap_or(usual), &args.access, &args.db).await?;
            if !args.merge.is_empty() {
                host.runtime.import_games(&Caller::default(), roster.clone(), slices(&args.merge)?).await?;
            }
            (host.local.clone(), Some(host))
        }
    };
    let address = host.as_ref().map_or(&target.address, |host| &host.public_address);
    let client = target.connect().await?;
    let mut programs = Programs::new(args.roster.parent().unwrap_or(Path::new("")), &target)?;
    let request = pb::CreateTournamentRequest { roster: roster.to_toml(), resume: !args.fresh, ..Default::default() };
    let created = client.arena().create_tournament(request).await.map_err(ClientError::from)?;
    let pb::CreateTournamentResponse { tournament, resumed } = created.into_inner();
    let mut last = tournament.unwrap_or_default();
    if resumed {
        eprintln!("Resuming after {} of {} games.", last.games_played(), last.games_planned);
    }
    let played = async {
        start_bots(roster, &last.waiting_for, address, &mut programs)?;
        follow(&client, &mut last, &mut programs).await
    };
    if let Err(error) = played.await {
        // One that never began would wait on the server, and be the newest for `hanabi export`.
        if !resumed && !last.waiting_for.is_empty() && error.downcast_ref::<ClientError>().is_none() {
            let request = pb::DeleteTournamentRequest { tournament_id: last.tournament_id };
            let _ = client.arena().delete_tournament(request).await;
        }
        return Err(error);
    }
    let format = if args.json { pb::ExportFormat::Json } else { pb::ExportFormat::Table };
    let request = pb::ExportResultsRequest {
        tournament_id: last.tournament_id.clone(),
        format: format.into(),
        ..Default::default()
    };
    export::from_server(&client, request, &mut std::io::stdout()).await?;
    drop(client);
    if let Some(host) = host {
        host.close(&mut programs).await;
    }
    ensure!(last.state() != TournamentState::Failed, "the tournament failed: {}", plain(&last.failure));
    ensure!(last.state() == TournamentState::Finished, "the tournament was cancelled");
    Ok(())
}

/// Starts the commands of the bots that are `wanted`, and asks for the others.
fn start_bots(roster: &Roster, wanted: &[String], address: &str, programs: &mut Programs) -> Result<()> {
    for name in wanted {
        match roster.bots.iter().find(|bot| bot.name == *name).map(|bot| &bot.source) {
            Some(BotSource::Command(words)) => {
                programs.start(Program { bot: name.clone(), words: words.clone(), restarts: 0 })?;
            }
            _ => eprintln!("Waiting for {} to connect to {address}.", plain(name)),
        }
    }
    Ok(())
}

/// Shows progress, and keeps the programs running, until the tournament is over.
async fn follow(client: &Client, now: &mut pb::Tournament, programs: &mut Programs) -> Result<()> {
    let request = pb::WatchTournamentRequest { tournament_id: now.tournament_id.clone() };
    let mut steps = client.arena().watch_tournament(request).await.map_err(ClientError::from)?.into_inner();
    let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} games, {eta} left\n{msg}")?;
    let bar = ProgressBar::new(now.games_planned.into()).with_style(style);
    loop {
        bar.set_position(now.games_played().into());
        bar.set_message(progress(now));
        tokio::select! {
            biased;
            step = steps.message() => match step.map_err(ClientError::from)? {
                Some(step) => *now = step.tournament.unwrap_or_default(),
                None => return Ok(()),
            },
            exited = programs.exited() => {
                let (program, status) = exited?;
                let (bot, restarts) = (&program.bot, program.restarts + 1);
                // The news that it connected may still be on its way, so it gets a second try.
                if now.waiting_for.contains(bot) && restarts > 1 {
                    bail!("the command of {bot} ended ({status}) without connecting; try it with `hanabi check-bot`");
                }
                let next = if restarts <= MAX_RESTARTS { "starting it again" } else { "giving it up" };
                bar.suspend(|| eprintln!("The command of {bot} ended ({status}); {next}."));
                if restarts <= MAX_RESTARTS {
                    programs.start(Program { restarts, ..program })?;
                }
            }
        }
    }
}

/// The top of the ranking so far.
fn progress(now: &pb::Tournament) -> String {
    if !now.waiting_for.is_empty() {
        return format!("waiting for {}", plain(&now.waiting_for.join(", ")));
    }
    let lines = now.results.iter().flat_map(|results| &results.standings).take(10).filter_map(|standing| {
        let (mean, rank, bot) = (standing.figures?.mean?, standing.rank, plain(&standing.bot));
        Some(format!("{rank:>3} {:>6.2} ({:.2} to {:.2})  {bot}", mean.value(), mean.low(), mean.high()))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The lines of the files, each after its place, with the files in the order of their first games.
fn slices(paths: &[PathBuf]) -> Result<impl Iterator<Item = crate::request::Result<(String, String)>>> {
    let mut files = Vec::new();
    for path in paths {
        let lines = |file| BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file)).lines();
        let open = || File::open(path).map(lines).with_context(|| input::name(path));
        let first = open()?.next().and_then(|line| serde_json::from_str::<serde_json::Value>(&line.ok()?).ok());
        files.push((first.and_then(|game| game["game"].as_u64()), input::name(path), open()?));
    }
    files.sort_by_key(|(first, ..)| *first);
    let numbered = files.into_iter().flat_map(|(_, name, lines)| {
        (1..).zip(lines).map(move |(number, line)| {
            let place = format!("{name}, line {number}: ");
            let line = line.map_err(|cause| format!("{place}{cause}")).map_err(ErrorCode::InvalidRequest.wrap())?;
            Ok((place, line))
        })
    });
    Ok(numbered.filter(|line| !matches!(line, Ok((_, line)) if line.trim().is_empty())))
}
