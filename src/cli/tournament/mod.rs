//! `hanabi tournament`.

mod bots;
mod practice;
mod profiles;
mod slices;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::time::timeout;
use tonic::Streaming;

use super::{access::AccessArgs, export, host::Host, input, programs::Programs, show::plain, signals::stop_signal};
use crate::{
    agent::AgentSpec,
    arena::tournament::{BotSource, Roster},
    client::{Client, ClientError, Patience, Target, reason},
    request::ErrorCode,
    runtime::{
        Caller,
        tournament::{EarlierRun, NewTournament, clock},
    },
    wire::pb::{self, TournamentState},
};
use bots::{NeverWorked, RosterBots};
pub use practice::{Afterwards, practise};

/// How long a command that is ending waits for the server to pause or delete its tournament.
const PARTING_TIME: Duration = Duration::from_secs(5);
/// The least time that a started program tries a server that is lost.
const PROGRAM_PATIENCE: Duration = Duration::from_secs(30);
/// How long a server that is lost is tried, by default.
const RETRY_SECONDS: u64 = 300;
/// How long the games of a lone command wait for it, besides the time to start it.
const ABSENT_SECONDS: i64 = 10;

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
    #[command(flatten)]
    earlier: EarlierArgs,
    /// How long to keep trying a server that is lost
    #[arg(long, value_name = "N", default_value_t = RETRY_SECONDS, requires = "server")]
    retry_seconds: u64,
    /// Take games from the JSON Lines exports of this roster's slices, and play only those after them
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "replay_forfeits")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    access: AccessArgs,
    /// How long a remote bot may be lost before the run is stopped. Without it, the bot forfeits its games.
    #[arg(skip)]
    stop_after_loss: Option<Duration>,
    /// Set if the tournament is this entry of the ladder, which then gives the settings.
    #[arg(skip)]
    entry: Option<pb::EnterLadderRequest>,
}

/// What becomes of an earlier run with the same settings.
#[derive(clap::Args, Clone, Copy, Default)]
#[group(multiple = false)]
pub struct EarlierArgs {
    /// Go on with an unfinished run, since its bots have not changed. A run of built-in agents goes on by itself
    #[arg(long)]
    resume: bool,
    /// Start anew, even if a run with these settings is unfinished
    #[arg(long)]
    fresh: bool,
    /// Play the forfeited games of the newest run with these settings again, even if it is over
    #[arg(long)]
    replay_forfeits: bool,
}

impl EarlierArgs {
    pub fn of(resume: bool, fresh: bool) -> Self {
        Self { resume, fresh, replay_forfeits: false }
    }

    pub fn replays_forfeits(self) -> bool {
        self.replay_forfeits
    }

    fn choice(self) -> EarlierRun {
        match self {
            Self { fresh: true, .. } => EarlierRun::Ignore,
            Self { resume: true, .. } => EarlierRun::Resume,
            Self { replay_forfeits: true, .. } => EarlierRun::ReplayForfeits,
            _ => EarlierRun::ResumeIfBuiltIn,
        }
    }

    /// Whether it needs a run that was kept.
    pub fn goes_on(self) -> bool {
        self.resume || self.replay_forfeits
    }
}

impl Venue {
    /// A server in this process, for one bot. If that is lost, the games that it could not play must not count as 0.
    pub fn for_one_bot(
        roster: &Roster,
        db: PathBuf,
        listen: Option<String>,
        earlier: EarlierArgs,
        access: AccessArgs,
    ) -> Self {
        let stop_after_loss = Some(roster.reconnect_time.saturating_sub(PARTING_TIME));
        Self { db, listen, earlier, access, stop_after_loss, ..Self::default() }
    }

    /// The same for an entry of the ladder, which may be on a `server`.
    pub fn on_ladder(self, server: Option<String>, entry: pb::EnterLadderRequest) -> Self {
        match server {
            // It may not be paused there, so a lost bot forfeits its games.
            Some(_) => Self { server, entry: Some(entry), retry_seconds: RETRY_SECONDS, stop_after_loss: None, ..self },
            None => Self { entry: Some(entry), ..self },
        }
    }

    /// Adds to `why` a run has stopped how to go on with it.
    fn with_way_on(&self, why: anyhow::Error, roster: &Roster) -> anyhow::Error {
        match roster.bots.iter().all(|bot| bot.agent().is_some()) {
            _ if self.server.is_none() && self.db == Path::new(":memory:") => why,
            true if self.earlier.fresh => anyhow!("{why:#}; the same command without --fresh resumes the run"),
            true => anyhow!("{why:#}; the same command resumes the run"),
            false => {
                anyhow!("{why:#}. If no bot has changed, the same command with --resume goes on; --fresh starts anew")
            }
        }
    }
}

/// The roster with the seconds for a move and for a start, and the mode. It is read back as a file would be, which checks each value.
pub fn roster_for_one_bot(roster: &Roster, [move_seconds, start_seconds]: [f64; 2], mode: &str) -> Result<Roster> {
    roster.bots.iter().filter_map(|bot| bot.agent()).try_for_each(|agent| agent.check_rules(&roster.rules))?;
    let mut file: toml::Table = roster.to_toml().parse()?;
    file.insert("move_seconds".to_owned(), move_seconds.into());
    file.insert("start_seconds".to_owned(), start_seconds.into());
    file.insert("mode".to_owned(), mode.into());
    let is_remote = roster.bots[0].source == BotSource::Remote;
    file.extend((!is_remote).then(|| ("absent_seconds".to_owned(), ABSENT_SECONDS.into())));
    let find = |id: &str| roster.profile_files().find(|file| file.id() == id).cloned().ok_or_else(String::new);
    Roster::parse_with_profiles(&file.to_string(), &find).map_err(|cause| anyhow!("these flags make no run: {cause}"))
}

/// Adds to the refusal of an earlier run what can be done about it.
fn with_choices(reason: Option<&str>, message: impl Display) -> anyhow::Error {
    let choices = match reason {
        Some(reason) if reason == ErrorCode::TournamentUnfinished.name() => {
            "If no bot has changed since, add --resume to go on with it; to start anew, add --fresh"
        }
        Some(reason) if reason == ErrorCode::InvalidAgent.name() => {
            "Finish it with that release, or add --fresh to start anew"
        }
        _ => return anyhow!("{message}"),
    };
    anyhow!("{message}. {choices}")
}

pub fn run(mut args: TournamentArgs) -> Result<()> {
    let folder = args.roster.parent().unwrap_or(Path::new(""));
    let read_file = |path: &str| input::text(&folder.join(path)).map_err(|error| format!("{error:#}"));
    let roster = Roster::parse_with_files(&input::text(&args.roster)?, &read_file, &|name| {
        profiles::find(folder, name, &args.venue)
    });
    let mut roster = roster.with_context(|| input::name(&args.roster))?;
    let practises = roster.practice.is_some();
    give_profiles(&mut args.venue, &mut roster, folder)?;
    let format = if args.json { pb::ExportFormat::Json } else { pb::ExportFormat::Table };
    super::block_on(conduct(&args.venue, &roster, folder, async |client, tournament_id| {
        let request = pb::ExportResultsRequest { tournament_id, format: format.into(), ..Default::default() };
        export::from_server(client, request, &mut std::io::stdout()).await
    }))?;
    if practises {
        args.venue.drop_practice();
    }
    Ok(())
}

/// Carries out the roster's `practice`, if it has that.
fn give_profiles(venue: &mut Venue, roster: &mut Roster, folder: &Path) -> Result<()> {
    let Some(budgets) = roster.practice.take() else { return Ok(()) };
    let fix = "give the run's manifest, from `hanabi export --format roster`, which names its profiles";
    ensure!(venue.merge.is_empty() && !venue.earlier.replay_forfeits, "`practice` would learn new profiles; {fix}");
    roster.check_new()?;
    let places = roster.practised_bots();
    let bots = Vec::from_iter(places.iter().map(|&place| &roster.bots[place]));
    let (profiles, _) = practise(venue, roster, folder, &bots, budgets, Afterwards::Compete)?;
    for (place, profile) in places.into_iter().zip(profiles) {
        let Some(profile) = profile else { continue };
        eprintln!("{}", super::learn::report::text(&profile.about));
        roster.bots[place].profile = Some(AgentSpec::of_profile(profile.into()));
    }
    Ok(())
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
                let new = NewTournament { earlier: args.earlier.choice(), ..NewTournament::of(roster.clone()) };
                let merged = host.runtime.import_games(&Caller::default(), new, slices::slices(&args.merge)?).await;
                merged.map_err(|refusal| with_choices(Some(refusal.reason.name()), refusal))?;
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
    unless(&mut stop, async { Ok(client.send_profiles(Vec::from_iter(roster.profile_files())).await?) }).await?;
    let address = host.as_ref().map_or(&target.address, |host| &host.public_address).clone();
    let mut bots = RosterBots::new(roster, Programs::new(folder)?, address);
    // A server in this process plays no other tournament, so without keys there is nothing to keep apart.
    let needs_keys = (host.is_none() || target.key.is_some())
        && roster.bots.iter().any(|bot| matches!(bot.source, BotSource::Command(_)));
    let earlier = if args.merge.is_empty() { args.earlier.choice() } else { EarlierRun::Resume };
    let request = pb::CreateTournamentRequest {
        roster: roster.to_toml(),
        resume: earlier != EarlierRun::Ignore,
        only_if_built_in: earlier == EarlierRun::ResumeIfBuiltIn,
        replay_forfeits: earlier == EarlierRun::ReplayForfeits,
        commands_folder: if needs_keys {
            bots.programs.folder.canonicalize()?.display().to_string()
        } else {
            String::new()
        },
        ..Default::default()
    };
    let pb::CreateTournamentResponse { tournament, resumed, bot_keys } =
        unless(&mut stop, create(&client, request, args.entry.clone())).await?;
    let mut last = tournament.unwrap_or_default();
    if last.state() != TournamentState::Running && earlier == EarlierRun::ReplayForfeits {
        eprintln!("No game of the newest run with these settings was forfeited.");
    } else if resumed {
        eprintln!("Resuming after {} of {} games.", last.games_played(), last.games_planned);
    } else if args.earlier.resume {
        refuse_beside_unfinished(&client, last.tournament_id.clone()).await?;
        eprintln!("No run with these settings is unfinished, so a new one starts.");
    }
    let retry_time = Duration::from_secs(args.retry_seconds);
    bots.prepare(&target, &bot_keys, retry_time.max(PROGRAM_PATIENCE));
    let patience = Patience::new(retry_time);
    match unless(&mut stop, follow(&client, &patience, args.stop_after_loss, &mut last, &mut bots)).await {
        Ok(()) => {}
        Err(error) if error.is::<ClientError>() => return Err(error),
        // It would wait on the server, be the newest for `hanabi export`, and stand in the way of the mended bot.
        Err(error) if error.is::<NeverWorked>() && !resumed => {
            let _ = timeout(PARTING_TIME, discard(&client, last.tournament_id)).await;
            return Err(error);
        }
        Err(error) => {
            // A pause also stores the games that have just ended, which an outside bot may have paid for.
            if host.is_none() || roster.bots.iter().any(|bot| bot.agent().is_none()) {
                pause(&client, last.tournament_id).await;
            }
            return Err(args.with_way_on(error, roster));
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

/// Starts or finds the tournament, which is the ladder's `entry` if there is one.
async fn create(
    client: &Client,
    request: pb::CreateTournamentRequest,
    entry: Option<pb::EnterLadderRequest>,
) -> Result<pb::CreateTournamentResponse> {
    let refused = |status: tonic::Status| with_choices(reason(&status), ClientError::from(status.clone()));
    let Some(entry) = entry else {
        return Ok(client.arena().create_tournament(request).await.map_err(refused)?.into_inner());
    };
    let entry = pb::EnterLadderRequest { commands_folder: request.commands_folder, ..entry };
    // An entry's agent may be refused for other causes than a change, and the server says what to do.
    let refused = |status: tonic::Status| match reason(&status) == Some(ErrorCode::InvalidAgent.name()) {
        true => ClientError::from(status).into(),
        false => refused(status),
    };
    let pb::EnterLadderResponse { tournament, resumed, bot_keys } =
        client.arena().enter_ladder(entry).await.map_err(refused)?.into_inner();
    Ok(pb::CreateTournamentResponse { tournament, resumed, bot_keys })
}

/// A ladder's entrant may only cancel.
async fn discard(client: &Client, tournament_id: String) {
    let request = pb::DeleteTournamentRequest { tournament_id: tournament_id.clone() };
    if client.arena().delete_tournament(request).await.is_err() {
        let _ = client.arena().cancel_tournament(pb::CancelTournamentRequest { tournament_id }).await;
    }
}

/// Deletes the `new` tournament if the one before it is unfinished, since a request to resume most likely meant that one.
async fn refuse_beside_unfinished(client: &Client, new: String) -> Result<()> {
    let request = pb::ListTournamentsRequest { page_size: 2, ..Default::default() };
    let listed = client.arena().list_tournaments(request).await.map_err(ClientError::from)?.into_inner().tournaments;
    let Some(other) = listed.iter().find(|it| it.tournament_id != new && it.state() == TournamentState::Running) else {
        return Ok(());
    };
    client
        .arena()
        .delete_tournament(pb::DeleteTournamentRequest { tournament_id: new })
        .await
        .map_err(ClientError::from)?;
    let (id, mode) = (&other.tournament_id, &other.mode);
    bail!(
        "the unfinished run {id}, in {mode} mode, has other settings or bots; give those again, or drop --resume to start anew"
    )
}

async fn unless<T>(stop: impl Future<Output = ()>, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        biased;
        () = stop => bail!("interrupted"),
        done = work => done,
    }
}

/// Left running, the server would forfeit the games of the programs that end with this command.
async fn pause(client: &Client, tournament_id: String) {
    match timeout(PARTING_TIME, client.arena().pause_tournament(pb::PauseTournamentRequest { tournament_id })).await {
        Ok(Ok(_)) => eprintln!("The tournament is paused."),
        Ok(Err(status)) if reason(&status) == Some(ErrorCode::NotOwner.name()) => {
            eprintln!("An entrant cannot pause its entry. It plays on, and forfeits games if its bot stays away.");
        }
        _ => eprintln!("The tournament could not be paused. If it forfeits games meanwhile, add --replay-forfeits."),
    }
}

/// Shows progress, and keeps the programs running, until the tournament is over.
async fn follow(
    client: &Client,
    patience: &Patience,
    stop_after_loss: Option<Duration>,
    now: &mut pb::Tournament,
    bots: &mut RosterBots<'_>,
) -> Result<()> {
    let request = pb::WatchTournamentRequest { tournament_id: now.tournament_id.clone() };
    let watch =
        || async { Ok::<Streaming<_>, _>(client.arena().watch_tournament(request.clone()).await?.into_inner()) };
    let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} games, {eta} left\n{msg}")?;
    let bar = ProgressBar::new(now.games_planned.into()).with_style(style);
    let tell = |note: &str| bar.suspend(|| eprintln!("{note}"));
    let (mut steps, mut lost_since) = (patience.repeat(watch).await?, None);
    while now.state() == TournamentState::Running {
        bar.set_position(now.games_played().into());
        bar.set_message(progress(now));
        bots.summon(&now.waiting_for).iter().for_each(|note| tell(note));
        bots.hear_of(&now.turned_away)?.iter().for_each(|note| tell(note));
        lost_since = bots.has_lost_remote(&now.waiting_for).then(|| lost_since.unwrap_or_else(clock::now));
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
            ended = bots.programs.ended() => {
                let (program, end) = ended?;
                bots.go_on(program, end)?.iter().for_each(|note| tell(note));
            }
            () = clock::until(lost_since.zip(stop_after_loss).map(|(since, time)| since + time)) => {
                bail!("{} has stopped answering or lost its connection, and has not come back", plain(&now.waiting_for.join(", ")));
            }
        }
    }
    Ok(())
}

/// What it waits for, and the top of the ranking so far.
fn progress(now: &pb::Tournament) -> String {
    let waiting = (!now.waiting_for.is_empty()).then(|| format!("waiting for {}", plain(&now.waiting_for.join(", "))));
    let state = now.paused.then(|| "paused; run this command with --resume to go on".to_owned()).or(waiting);
    let lines = now.results.iter().flat_map(|results| &results.standings).take(10).filter_map(|standing| {
        let (mean, rank, bot) = (standing.figures?.mean?, standing.rank, plain(&standing.bot));
        Some(format!("{rank:>3} {:>6.2} ({:.2} to {:.2})  {bot}", mean.value(), mean.low(), mean.high()))
    });
    state.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}
