//! `hanabi eval`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::{input, rules::RuleArgs, threads::ThreadArgs};
use crate::{
    agent::{AGENTS, AgentSpec},
    arena::{Evaluation, Summary},
    client::Client,
    formats::{decks, hanab_live},
    game::{Rules, Seed},
};

#[derive(clap::Args)]
pub struct EvalArgs {
    #[arg(long = "agent", value_name = "AGENT", required = true, value_parser = AgentSpec::parse_with_files, help = agent_help())]
    agents: Vec<AgentSpec>,
    /// Seats at the table
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: u8,
    /// Games to play [default: 1000, or one for each of --decks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Deal these decks: one a line, such as `R1 G3 B1 ...`, or those of hanab.live games
    #[arg(long, value_name = "FILE")]
    decks: Option<PathBuf>,
    /// Fixes every game [default: a random one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Play the same games on this server, given as host:port or a URL
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// Save the games that scored least in this folder, as hanab.live files
    #[arg(long, value_name = "DIR", conflicts_with = "server")]
    save_worst: Option<PathBuf>,
    /// How many games --save-worst saves
    #[arg(long, value_name = "N", default_value_t = 10, requires = "save_worst")]
    worst: u16,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

fn agent_help() -> String {
    let names: Vec<_> = AGENTS.iter().map(|agent| agent.name).collect();
    format!(
        "One of {}, or @FILE for a profile, then any :key=value. Several fill the seats in turn, repeating",
        names.join(", ")
    )
}

#[derive(Serialize)]
struct EvalReport<'a> {
    #[serde(flatten)]
    summary: Summary,
    agents: Vec<AgentUsed>,
    rules: Rules,
    seed: &'a str,
    seconds: f64,
}

#[derive(Serialize)]
struct AgentUsed {
    agent: String,
    agent_version: u32,
    ceiling: bool,
}

pub fn run(args: EvalArgs) -> Result<()> {
    let seed = args.seed.map_or_else(Seed::secret, |text| Ok(Seed::new(text)))?;
    let rules = args.rules.for_players(args.players)?;
    args.agents.iter().try_for_each(|agent| agent.check_rules(&rules))?;
    let read = |path: &PathBuf| decks::read(&input::text(path)?, rules.variant).with_context(|| input::name(path));
    let decks = args.decks.as_ref().map(read).transpose()?.unwrap_or_default();
    let given = Some(decks.len() as u64).filter(|&count| count > 0);
    let games = args.games.or(given).unwrap_or(1000);
    ensure!(given.is_none_or(|count| games <= count), "--games is {games}, but --decks holds only {}", decks.len());
    let evaluation = Evaluation { rules, agents: args.agents, seed: seed.with_decks(decks.into()) };
    if let Some(folder) = &args.save_worst {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta} left")?;
    let bar = ProgressBar::new(games).with_style(style).with_finish(ProgressFinish::AndClear);
    let (deals, progress) = (0..games, |games| bar.inc(games));
    let pool = args.threads.pool()?;
    let started = Instant::now();
    let (tally, worst) = match &args.server {
        Some(address) => super::block_on(async {
            Ok((Client::connect(address).await?.evaluate(&evaluation, deals, &progress).await?, Vec::new()))
        })?,
        None => {
            let count = if args.save_worst.is_some() { args.worst.into() } else { 0 };
            pool.install(|| evaluation.run_keeping_worst(deals, count, &progress))?
        }
    };
    bar.finish_and_clear();

    let used = |spec: &AgentSpec| AgentUsed {
        agent: spec.to_string(),
        agent_version: spec.info().version,
        ceiling: spec.has_full_sight(),
    };
    let report = EvalReport {
        summary: tally.summary(),
        agents: evaluation.agents.iter().map(used).collect(),
        rules: evaluation.rules,
        seed: evaluation.seed.text(),
        seconds: started.elapsed().as_secs_f64(),
    };
    writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { report.text() })?;
    args.save_worst.map_or(Ok(()), |folder| pool.install(|| save(&evaluation, &worst, &folder)))
}

fn save(evaluation: &Evaluation, deals: &[u64], folder: &Path) -> Result<()> {
    let seats = evaluation.agents.iter().cycle().take(evaluation.rules.players.into());
    let names: Vec<String> = seats.map(AgentSpec::to_string).collect();
    for &deal in deals {
        let (game, path) = (evaluation.record(deal)?, folder.join(format!("deal-{deal}.json")));
        fs::write(&path, hanab_live::write(&game, &names)?.to_string() + "\n")
            .with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("saved {}, score {}", path.display(), game.table().score());
    }
    Ok(())
}

impl EvalReport<'_> {
    fn text(&self) -> String {
        let Summary { games, mean, mean_stack_sum, mean_turns, points_lost: lost, .. } = self.summary;
        let label = |used: &AgentUsed| {
            format!("{}{}", used.agent, if used.ceiling { " (a full-sight baseline: it sees its hand)" } else { "" })
        };
        let error = self.summary.std_error.map(|error| format!(" ± {error:.3} (standard error)")).unwrap_or_default();
        [
            format!("agents       {}", self.agents.iter().map(label).collect::<Vec<_>>().join(", ")),
            format!(
                "games        {games} of {} for {}, seed {}",
                self.rules.variant,
                self.rules.players,
                self.seed.escape_debug()
            ),
            format!("mean score   {mean:.3}{error}"),
            format!("perfect      {:.2}%", 100.0 * self.summary.perfect_rate),
            format!("struck out   {:.2}%", 100.0 * self.summary.strikeout_rate),
            format!("stack sum    {mean_stack_sum:.3}"),
            format!("turns        {mean_turns:.2}"),
            format!(
                "points lost  {:.3} to strike-outs, {:.3} to critical discards, {:.3} to the deck running out",
                lost.strikeouts, lost.critical_discards, lost.deck_ran_out
            ),
            format!("speed        {:.1} games a second", games as f64 / self.seconds),
        ]
        .join("\n")
    }
}
