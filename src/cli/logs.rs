//! The server's log, on standard error.

use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow, bail};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use crate::text::excerpt;

#[derive(clap::Args)]
pub struct LogArgs {
    /// What to log: a level, or a filter such as `info,hanabi_arena=debug`, which adds each call
    #[arg(long, value_name = "FILTER", env = "HANABI_LOG", default_value = "info")]
    log: String,
    /// How to write each line of the log
    #[arg(long, value_name = "FORMAT", env = "HANABI_LOG_FORMAT", default_value = "text", ignore_case = true)]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    pub fn start(&self) -> Result<()> {
        // The library would take such a word for a module's name, and log nothing.
        let is_typo = |part: &&str| !part.contains('=') && part.trim().parse::<LevelFilter>().is_err();
        if let Some(word) = self.log.split(',').find(is_typo) {
            bail!("--log: {} is no level; use off, error, warn, info, debug or trace, or MODULE=LEVEL", excerpt(word));
        }
        let filter = EnvFilter::try_new(self.log.trim()).map_err(|cause| anyhow!("--log: {cause}"))?;
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
        // A failed write would be reported with `eprintln!`, which panics on the same full disk.
        let log = log.log_internal_errors(false);
        match self.log_format {
            LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
            LogFormat::Json => log.json().flatten_event(true).init(),
        }
        Ok(())
    }
}

/// For a server inside another command, whose troubles would else show only as a stall.
pub fn warnings_only() {
    let log = tracing_subscriber::fmt().with_env_filter("hanabi_arena=warn").with_writer(io::stderr);
    let log = log.log_internal_errors(false).without_time().with_target(false).with_ansi(io::stderr().is_terminal());
    // A command that practises first starts a second server.
    let _ = log.try_init();
}
