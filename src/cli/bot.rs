//! `hanabi bot`.

use std::time::Duration;

use anyhow::Result;

use crate::{agent::AgentSpec, client::run_bot};

#[derive(clap::Args)]
pub struct BotArgs {
    /// The agent that plays, as NAME[:key=value]...
    #[arg(long, default_value_t)]
    agent: AgentSpec,
    /// The bot's name in rosters [default: the agent]
    #[arg(long, env = "HANABI_BOT_NAME")]
    name: Option<String>,
    /// The server, as host:port or a URL
    #[arg(long, value_name = "ADDR", env = "HANABI_SERVER", default_value = "127.0.0.1:50051")]
    server: String,
    /// How long to keep trying a server that cannot be reached
    #[arg(long, value_name = "N", default_value_t = 30)]
    retry_seconds: u64,
}

pub fn run(args: BotArgs) -> Result<()> {
    args.agent.build()?;
    let (name, patience) =
        (args.name.unwrap_or_else(|| args.agent.to_string()), Duration::from_secs(args.retry_seconds));
    super::block_on(async { Ok(run_bot(&args.server, &name, &args.agent, patience).await?) })
}
