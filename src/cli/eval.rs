//! `hanabi eval`.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
};

use anyhow::Result;
use indicatif::ProgressBar;

use super::rules::RuleArgs;
use crate::{agent::AgentSpec, arena::Evaluation, client::Client, game::Seed};

#[derive(clap::Args)]
pub struct Args {
    /// NAME[:key=value]...; several fill the seats in turn, repeating
    #[arg(long = "agent", value_name = "AGENT", required = true)]
    agents: Vec<AgentSpec>,
    /// Seats at the table
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: u8,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Fixes every game [default: a random one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Threads to play on [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Play the same games on this server, given as host:port or a URL
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

pub fn run(args: Args) -> Result<()> {
    let seed = args.seed.map_or_else(Seed::secret, |text| Ok(Seed::new(text)))?;
    let evaluation = Evaluation { rules: args.rules.for_players(args.players)?, agents: args.agents, seed };
    let bar = ProgressBar::new(args.games);
    let (deals, progress) = (0..args.games, |games| bar.inc(games));
    let tally = match &args.server {
        Some(address) => super::block_on(async {
            Ok(Client::connect(address).await?.evaluate(&evaluation, deals, &progress).await?)
        })?,
        None => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build()?;
            pool.install(|| evaluation.run(deals, &progress))?
        }
    };
    bar.finish_and_clear();

    let summary = tally.summary();
    if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&summary)?)?;
    } else {
        let (games, mean, error) = (summary.games, summary.mean, summary.std_error.unwrap_or_default());
        writeln!(io::stdout(), "{games} games, mean score {mean:.2} ± {error:.2}, seed {}", evaluation.seed.text())?;
    }
    Ok(())
}
