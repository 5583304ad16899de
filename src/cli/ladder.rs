//! `hanabi ladder`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    access::AccessArgs,
    host::Host,
    input,
    one_bot::{LoneBot, OneBotArgs},
    rules::RuleArgs,
    tournament::{EarlierArgs, Venue, conduct},
};
use crate::{
    agent::AgentSpec,
    arena::tournament::{BotCommand, BotSource, Entrant, Ladder, LadderSettings, Roster, check_new_name},
    client::{Client, ClientError},
    game::{Game, Rules, Seed, State, Variant},
    runtime::tournament::stored_ladder,
    store::Store,
    wire::{ladder, pb, rules},
};

#[derive(clap::Args)]
pub struct LadderArgs {
    #[command(subcommand)]
    task: LadderTask,
    /// The SQLite database
    #[arg(long, value_name = "FILE", env = "HANABI_DB", default_value = "hanabi.db", global = true)]
    db: PathBuf,
    /// The ladder of this server, given as host:port or a URL; a command still runs here
    #[arg(long, value_name = "ADDR", global = true)]
    server: Option<String>,
    /// Print the standings as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Print the standings as a page that needs no other file
    #[arg(long, global = true, conflicts_with = "json")]
    html: bool,
}

#[derive(clap::Subcommand)]
enum LadderTask {
    /// Enter a name's next version. The first entry starts a ladder with the default settings
    Add(Box<EntryArgs>),
    /// Print the standings
    Show,
    /// Start a ladder with other settings. Once it has entries, only its title and its submissions may change
    Open(OpenArgs),
    /// Take no more versions, and draw one fresh set of deals for `add --final`
    Close {
        /// The final's games with each partner [default: four times the ladder's]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        deals: Option<u32>,
    },
    /// Take a name's newest entry off the ladder, which gives it that submission back
    Remove {
        #[arg(value_parser = check_new_name)]
        name: String,
    },
}

#[derive(clap::Args)]
#[command(mut_arg("listen", |arg| arg.conflicts_with("server")))]
struct EntryArgs {
    /// The name on the ladder. With no agent and no command, it waits for a bot to connect under this name
    #[arg(value_name = "NAME", value_parser = check_new_name)]
    entry: String,
    /// Play the final of a closed ladder, which a name may do once
    #[arg(long = "final")]
    in_final: bool,
    /// Go on with the name's unfinished entry, since its bot has not changed
    #[arg(long)]
    resume: bool,
    /// Give that entry up, and enter a new version
    #[arg(long, conflicts_with = "resume")]
    fresh: bool,
    #[command(flatten)]
    bot: OneBotArgs,
}

#[derive(clap::Args)]
struct OpenArgs {
    /// The heading of its standings
    #[arg(long, default_value_t = LadderSettings::default().title, value_parser = check_new_name)]
    title: String,
    /// An entry's games with each partner
    #[arg(long, value_name = "N", default_value_t = LadderSettings::default().deals)]
    deals: u32,
    /// The most versions of one name
    #[arg(long, value_name = "N", default_value_t = LadderSettings::default().submissions)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    submissions: u32,
    /// The time for a move
    #[arg(long, value_name = "N", default_value_t = LadderSettings::default().move_seconds)]
    move_seconds: f64,
    /// Seats at the table
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: u8,
    #[command(flatten)]
    rules: RuleArgs,
}

pub fn run(args: LadderArgs) -> Result<()> {
    let format = match (args.json, args.html) {
        (true, _) => pb::ExportFormat::Json,
        (_, true) => pb::ExportFormat::Html,
        _ => pb::ExportFormat::Table,
    };
    let LadderArgs { task, db, server, .. } = args;
    super::block_on(async {
        match (task, server) {
            (LadderTask::Add(entry), server) => add(*entry, db, server, format).await,
            // A server may be using the database.
            (LadderTask::Show, None) => {
                let standings = stored_ladder(&input::database(&db, Store::open_to_read)?).await?.standings();
                Ok(io::stdout().write_all(ladder::shown(standings, format)?.text.as_bytes())?)
            }
            (task, Some(address)) => organise(task, &Client::connect(&address).await?, format).await,
            (task, None) => {
                if !matches!(task, LadderTask::Open(_)) {
                    input::database(&db, Store::open_to_read)?;
                }
                let host = Host::start("127.0.0.1:0", &AccessArgs::default(), &db).await?;
                let done = organise(task, &host.local.connect().await?, format).await;
                host.stop().await;
                done
            }
        }
    })
}

async fn organise(task: LadderTask, client: &Client, format: pb::ExportFormat) -> Result<()> {
    let done = match task {
        LadderTask::Open(OpenArgs { title, deals, submissions, move_seconds, players, rules }) => {
            let rules = rules.for_players(players)?;
            // The server would take a 0 for the default.
            Ladder::new(LadderSettings { title: title.clone(), deals, submissions, move_seconds }, rules)?;
            let request = pb::OpenLadderRequest { title, deals, submissions, move_seconds, rules: Some(rules.into()) };
            client.arena().open_ladder(request).await.map(drop)
        }
        LadderTask::Close { deals } => {
            client.arena().close_ladder(pb::CloseLadderRequest { deals: deals.unwrap_or_default() }).await.map(drop)
        }
        LadderTask::Remove { name } => {
            client.arena().remove_ladder_entry(pb::RemoveLadderEntryRequest { name }).await.map(drop)
        }
        LadderTask::Add(_) | LadderTask::Show => Ok(()),
    };
    done.map_err(ClientError::from)?;
    show(client, format).await
}

async fn show(client: &Client, format: pb::ExportFormat) -> Result<()> {
    let shown = client.arena().get_ladder(pb::GetLadderRequest { format: format.into() }).await;
    Ok(io::stdout().write_all(shown.map_err(ClientError::from)?.into_inner().text.as_bytes())?)
}

async fn add(args: EntryArgs, db: PathBuf, server: Option<String>, format: pb::ExportFormat) -> Result<()> {
    let (source, bot_name) = (args.bot.source()?, args.bot.name.unwrap_or_else(|| args.entry.clone()));
    let command = if let BotSource::Command(command) = &source { Some(command) } else { None };
    if let Some(command) = command {
        let tried = try_command(&bot_name, command.clone(), &db, server.as_deref()).await;
        tried.context("nothing was entered, since the bot failed a trial turn")?;
    }
    let request = pb::EnterLadderRequest {
        name: args.entry,
        bot_name: bot_name.clone(),
        agent: args.bot.agent.as_ref().map(AgentSpec::portable).unwrap_or_default(),
        command: command.iter().flat_map(|it| it.words.clone()).collect(),
        jsonl: command.is_some_and(|it| it.jsonl),
        in_final: args.in_final,
        resume: args.resume,
        fresh: args.fresh,
        ..Default::default()
    };
    // This one only says how to keep the bot running, which is the same on any ladder.
    let mut roster = Ladder::new(LadderSettings::default(), Rules::new(Variant::default(), 2))?.roster;
    roster.bots[0] = Entrant::new(&bot_name, source);
    let venue =
        Venue::for_one_bot(&roster, db, args.bot.listen, EarlierArgs::of(args.resume, args.fresh), args.bot.access);
    conduct(&venue.on_ladder(server, request), &roster, Path::new(""), async |client, id| {
        eprintln!("For its own report, run `hanabi export {id}` on the same database or server.");
        show(client, format).await
    })
    .await
}

/// Puts a turn of no real game to a command, so that one which cannot start uses up no submission and sees no deal.
async fn try_command(name: &str, command: BotCommand, db: &Path, server: Option<&str>) -> Result<()> {
    // Entering starts a ladder that is missing, and reports one that cannot be read.
    let settings = match ladder_settings(db, server).await {
        Ok(settings) => settings,
        Err(_) => Ladder::new(LadderSettings::default(), Rules::new(Variant::default(), 2))?,
    };
    let Roster { rules, move_time, start_time, .. } = settings.roster;
    let game = Game::new(State::from_deal(&Seed::new("trial").deal(rules, 0)?));
    let (command, access, times) = (Some(command), &AccessArgs::default(), [move_time, start_time]);
    LoneBot { name, command, listen: None, access, times }
        .ask(game.seen_by(Some(game.table().to_move())), 0)
        .await
        .map(drop)
}

/// Of a server's ladder, only the rules and the clock.
async fn ladder_settings(db: &Path, server: Option<&str>) -> Result<Ladder> {
    let Some(address) = server else { return Ok(stored_ladder(&input::database(db, Store::open_to_read)?).await?) };
    let shown = Client::connect(address).await?.arena().get_ladder(pb::GetLadderRequest::default()).await?;
    let pb::Ladder { rules, move_seconds, .. } = shown.into_inner().ladder.unwrap_or_default();
    Ok(Ladder::new(
        LadderSettings { move_seconds, ..Default::default() },
        rules::decode(&rules.unwrap_or_default(), 2)?,
    )?)
}
