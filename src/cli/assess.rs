//! `hanabi assess`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::{
    access::AccessArgs,
    export,
    programs::CommandArgs,
    rules::RuleArgs,
    tournament::{EarlierArgs, Venue, conduct},
};
use crate::{
    agent::AgentSpec,
    arena::tournament::{BotSource, Faults, Roster, STANDARD_POOL, check_new_name},
    client::Client,
    game::Seed,
    wire::pb::{self, ExportFormat},
};

/// How long the games of a command wait for it, besides the time to start it.
const ABSENT_SECONDS: i64 = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("bot").args(["agent", "command", "name"]).required(true).multiple(true))]
pub struct AssessArgs {
    /// Assess a built-in agent, as NAME[:key=value]...
    #[arg(long, conflicts_with = "command")]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    command: CommandArgs,
    /// The bot's name in the report. With no agent and no command, it waits for a bot to connect under this name
    #[arg(long, value_parser = check_new_name)]
    name: Option<String>,
    /// Seats at the table
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: u8,
    /// Games with itself, and with each partner
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    deals: u32,
    /// Fixes every deal [default: a random one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Write report.html, report.json, tables.tex and the games to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    earlier: EarlierArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The time for a move
    #[arg(long, value_name = "N", default_value_t = 10.0)]
    move_seconds: f64,
    /// How long the command may take to start
    #[arg(long, value_name = "N", default_value_t = 120.0)]
    start_seconds: f64,
    /// `trusted` gives every line-up the same deals, and lets one program hold every seat
    #[arg(long, default_value = "fair", ignore_case = true, value_parser = ["fair", "trusted"])]
    mode: String,
    /// How often a turn is asked again after an illegal answer
    #[arg(long, value_name = "N", default_value_t = 0)]
    illegal_retries: u8,
    /// Discard or clue in place of an illegal answer, and count it; without this, the game is forfeited
    #[arg(long)]
    replace_illegal: bool,
    /// Where the bot connects [default: 127.0.0.1:50051, or with an agent or a command any free port]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    access: AccessArgs,
}

pub fn run(args: AssessArgs) -> Result<()> {
    let roster = roster(&args)?;
    ensure!(args.out.is_some() || !args.earlier.goes_on(), "only a run with --out DIR is kept; give that folder");
    if let Some(folder) = &args.out {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let db = args.out.as_ref().map_or(":memory:".into(), |folder| folder.join("results.db"));
    let venue = Venue::for_one_bot(&roster, db, args.listen, args.earlier, args.access);
    super::block_on(conduct(&venue, &roster, Path::new(""), async |client, id| {
        let assessment = assessment(&serde_json::from_str(&exported(client, &id, ExportFormat::Json).await?)?);
        let text =
            if args.json { format!("{assessment}\n") } else { exported(client, &id, ExportFormat::Table).await? };
        match &args.out {
            Some(folder) => save(client, &id, &assessment, folder).await?,
            None if args.json => {}
            None => eprintln!("For the page with figures and example turns, add --out DIR."),
        }
        Ok(io::stdout().write_all(text.as_bytes())?)
    }))
}

fn roster(args: &AssessArgs) -> Result<Roster> {
    let (source, usual_name) = match (&args.agent, args.command.given()?) {
        (Some(agent), _) => (BotSource::Agent(agent.clone()), agent.info().name),
        (None, command) => (command.map_or(BotSource::Remote, BotSource::Command), "bot"),
    };
    let is_remote = source == BotSource::Remote;
    let roster = Roster {
        rules: args.rules.for_players(args.players)?,
        deals: args.deals,
        seed: args.seed.as_ref().map(Seed::new),
        illegal_retries: args.illegal_retries,
        replace_illegal: args.replace_illegal,
        ..Roster::assessment(args.name.as_deref().unwrap_or(usual_name), source)?
    };
    // It is read back as a file would be, which checks each value.
    let mut file: toml::Table = roster.to_toml().parse()?;
    file.insert("move_seconds".to_owned(), args.move_seconds.into());
    file.insert("start_seconds".to_owned(), args.start_seconds.into());
    file.insert("mode".to_owned(), args.mode.as_str().into());
    file.extend((!is_remote).then(|| ("absent_seconds".to_owned(), ABSENT_SECONDS.into())));
    Roster::parse(&file.to_string()).map_err(|cause| anyhow!("these flags make no assessment: {cause}"))
}

async fn exported(client: &Client, id: &str, format: ExportFormat) -> Result<String> {
    let request =
        pb::ExportResultsRequest { tournament_id: id.to_owned(), format: format.into(), ..Default::default() };
    let mut bytes = Vec::new();
    export::from_server(client, request, &mut bytes).await?;
    Ok(String::from_utf8(bytes)?)
}

/// The tournament's report, arranged around its one ranked bot.
fn assessment(report: &Value) -> Value {
    let (results, analysis, manifest) = (&report["results"], &report["analysis"], &report["manifest"]);
    let (standing, bot) = (&results["standings"][0], &analysis["bots"][0]);
    // Line-up `n` has the roster's bot `n` as its partner.
    let lineup = |place: usize| {
        let (mut cell, losses) = (results["lineups"][place].clone(), &analysis["lineups"][place]);
        cell["version"] = manifest["bots"][place]["version"].clone();
        ["seats", "deck_points"].into_iter().for_each(|key| cell[key] = losses[key].clone());
        cell
    };
    let no_faults = || json!(Faults { bot: bot["bot"].as_str().unwrap_or_default().to_owned(), ..Faults::default() });
    let faults = results["faults"].as_array().into_iter().flatten().find(|it| it["bot"] == bot["bot"]);
    let mut pool = standing["cross_play"].clone();
    pool["name"] = STANDARD_POOL.into();
    json!({
        "bot": bot["bot"],
        "rules": report["rules"],
        "self_play": lineup(0),
        "pool": pool,
        "gap": standing["gap"],
        "partners": Vec::from_iter((1..results["lineups"].as_array().map_or(0, Vec::len)).map(lineup)),
        "findings": bot["findings"],
        "moves": bot["moves"],
        "errors": bot["errors"],
        "behaviour": bot["behaviour"],
        "worst_games": bot["worst_games"],
        "forfeits": bot["forfeits"],
        "faults": faults.cloned().unwrap_or_else(no_faults),
        "manifest": manifest,
    })
}

async fn save(client: &Client, id: &str, assessment: &Value, folder: &Path) -> Result<()> {
    let write = |name: &str, text: String| {
        fs::write(folder.join(name), text).with_context(|| format!("cannot write {}", folder.join(name).display()))
    };
    write("report.json", format!("{assessment:#}\n"))?;
    for (name, format) in [
        ("report.html", ExportFormat::Html),
        ("tables.tex", ExportFormat::Latex),
        ("roster.toml", ExportFormat::Roster),
    ] {
        let remark = "# A command runs in its roster's folder, so move this file to where `hanabi assess` was run.\n";
        let remark = if format == ExportFormat::Roster { remark } else { "" };
        write(name, remark.to_owned() + &exported(client, id, format).await?)?;
    }
    eprintln!("The report is in {}.", folder.join("report.html").display());
    Ok(())
}
