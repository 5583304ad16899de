//! `hanabi assess`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    baseline::{self, BaselineArgs, GivenSettings},
    export,
    learn::{self, report},
    one_bot::{ClockArgs, OneBotArgs},
    rules::RuleArgs,
    tournament::{Afterwards, EarlierArgs, Venue, conduct, practise, roster_for_one_bot},
};
use crate::{
    agent::ProfileFile,
    arena::tournament::{AssessedRun, BaselineReport, Faults, PracticeBudgets, Roster, STANDARD_POOL},
    client::Client,
    game::{Rules, Seed, Variant},
    wire::pb::{self, ExportFormat},
};

const PRACTICE_HEADING: &str = "How far a partner gets that understands this bot";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("assessed").args(["agent", "command", "name"]).required(true).multiple(true))]
pub struct AssessArgs {
    /// Seats at the table [default: 2]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// Games with itself, and with each partner [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    deals: Option<u32>,
    /// Fixes every deal [default: a random one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Write report.html, report.json, tables.tex and the games to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    earlier: EarlierArgs,
    /// Let `epistemic` learn the bot first, on unscored deals, and report how far a partner that understands it gets
    #[arg(long)]
    practice: bool,
    /// The most real games to practise on [default: as `hanabi learn`]
    #[arg(long, value_name = "N", requires = "practice", value_parser = learn::games_budget())]
    practice_games: Option<u32>,
    /// The work to spend on that [default: as `hanabi learn`]
    #[arg(long, value_name = "N", requires = "practice", value_parser = learn::effort_budget())]
    practice_effort: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    clock: ClockArgs,
    /// `trusted` gives every line-up the same deals, and lets one program hold every seat [default: fair]
    #[arg(long, ignore_case = true, value_parser = ["fair", "trusted"])]
    mode: Option<String>,
    /// How often a turn is asked again after an illegal answer
    #[arg(long, value_name = "N", default_value_t = 0)]
    illegal_retries: u8,
    /// Discard or clue in place of an illegal answer, and count it; without this, the game is forfeited
    #[arg(long)]
    replace_illegal: bool,
    #[command(flatten)]
    baseline: BaselineArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    bot: OneBotArgs,
}

pub fn run(args: AssessArgs) -> Result<()> {
    let (roster, baseline) = roster(&args)?;
    ensure!(args.out.is_some() || !args.earlier.goes_on(), "only a run with --out DIR is kept; give that folder");
    if let Some(folder) = &args.out {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let db = args.out.as_ref().map_or(":memory:".into(), |folder| folder.join("results.db"));
    let mut venue = Venue::for_one_bot(&roster, db, args.bot.listen, args.earlier, args.bot.access);
    let mut learnt = None;
    if args.practice {
        ensure!(!args.earlier.replays_forfeits(), "--replay-forfeits replays only scored games; drop --practice");
        let budgets = PracticeBudgets { games: args.practice_games, effort: args.practice_effort };
        let (mut profiles, _) =
            practise(&mut venue, &roster, Path::new(""), &[&roster.bots[0]], budgets, Afterwards::Play)?;
        learnt = profiles.pop().flatten().map(|profile| ProfileFile::of(profile.into()));
    }
    super::block_on(conduct(&venue, &roster, Path::new(""), async |client, id| {
        let report: Value = serde_json::from_str(&exported(client, &id, ExportFormat::Json).await?)?;
        let mut assessment = assessment(&report);
        let mut comparison = None;
        // A run that was stopped has gaps.
        if let Some(baseline) = baseline.as_ref().filter(|_| report["state"] == "finished") {
            let games = exported(client, &id, ExportFormat::Jsonl).await?;
            assessment["baseline"] = json!(comparison.insert(baseline::compare(baseline, &roster, &id, &games)?));
            assessment["baseline"]["test"] = report["results"]["test"].clone();
        }
        let (mut practice, gains) = (String::new(), comparison.as_ref().map(BaselineReport::table).unwrap_or_default());
        if let Some(file) = &learnt {
            assessment["practice"] = report::json(file).into();
            practice = format!("\n{PRACTICE_HEADING}\n{}", report::text(&file.profile.about));
        }
        let text = match args.json {
            true => format!("{assessment}\n"),
            false => exported(client, &id, ExportFormat::Table).await? + &practice + &gains,
        };
        match &args.out {
            Some(folder) => save(client, &id, &assessment, learnt.as_deref(), comparison.as_ref(), folder).await?,
            None if args.json => {}
            None => eprintln!("For the page with figures and example turns, add --out DIR."),
        }
        Ok(io::stdout().write_all(text.as_bytes())?)
    }))?;
    if args.practice {
        venue.drop_practice();
    }
    Ok(())
}

/// Also gives the baseline, whose deals it plays.
fn roster(args: &AssessArgs) -> Result<(Roster, Option<AssessedRun>)> {
    let usual_name = args.bot.agent.as_ref().map_or("bot", |agent| agent.info().name);
    let mut roster = Roster {
        rules: args.rules.for_players(args.players.unwrap_or(2))?,
        deals: args.deals.unwrap_or(100),
        seed: args.seed.as_ref().map(Seed::new),
        illegal_retries: args.illegal_retries,
        replace_illegal: args.replace_illegal,
        ..Roster::assessment(args.bot.name.as_deref().unwrap_or(usual_name), args.bot.source()?)?
    };
    let baseline = args.baseline.load(&roster, args.out.as_deref())?;
    if let Some(baseline) = &baseline {
        let players = args.players.unwrap_or(baseline.schedule.roster.rules.players);
        let rules = Some(args.rules.for_players(players)?).filter(|it| *it != Rules::new(Variant::default(), players));
        let given = GivenSettings { deals: args.deals, players, rules, mode: args.mode.as_deref() };
        args.baseline.apply(baseline, given, &mut roster)?;
    }
    let mode = args.mode.clone().unwrap_or_else(|| roster.mode.to_string());
    Ok((roster_for_one_bot(&roster, args.clock.seconds(), &mode)?, baseline))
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

async fn save(
    client: &Client,
    id: &str,
    assessment: &Value,
    learnt: Option<&ProfileFile>,
    comparison: Option<&BaselineReport>,
    folder: &Path,
) -> Result<()> {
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
        let mut text = remark.to_owned() + &exported(client, id, format).await?;
        if let Some((file, end)) = learnt.zip(text.rfind("</body>")).filter(|_| format == ExportFormat::Html) {
            let section = maud::html! { h2 { (PRACTICE_HEADING) } pre style="white-space: pre-wrap" { (report::text(&file.profile.about)) } };
            text.insert_str(end, &section.into_string());
        }
        match (comparison, format, text.find("<h2")) {
            (Some(comparison), ExportFormat::Html, Some(place)) => text.insert_str(place, &comparison.html()),
            (Some(comparison), ExportFormat::Latex, _) => text += &comparison.latex(),
            _ => {}
        }
        write(name, text)?;
    }
    learnt.map_or(Ok(()), |file| learn::save(file, &folder.join("bot.partner")))?;
    eprintln!("The report is in {}.", folder.join("report.html").display());
    Ok(())
}
