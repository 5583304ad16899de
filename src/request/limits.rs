//! Every bound on what callers may ask. docs/operations.md has them as a table.

use std::{
    sync::{Arc, atomic::AtomicBool},
    thread::available_parallelism,
    time::Duration,
};

use super::{ErrorCode, Refusal, Result};
use crate::agent::{AgentSpec, search::Budget};
use crate::formats::MAX_FILE_BYTES;
use crate::logic;
use crate::text::excerpt;

#[derive(Clone, Debug)]
pub struct ServiceLimits {
    /// Bytes in a file that the command line reads.
    pub file_bytes: usize,
    /// Bytes in a request. A request can take 100 times its size once decoded.
    pub request_bytes: usize,
    /// Bytes in a request to `AdvisorService`.
    pub advice_request_bytes: usize,
    /// Bytes in a batch of advice or an environment's step. Clients refuse a reply over 4 MiB.
    pub reply_bytes: usize,
    /// Bytes in a name, a seed or a request id.
    pub text_bytes: usize,
    /// How deeply a formula may nest.
    pub formula_depth: usize,
    /// Steps of work on one formula.
    pub formula_work: u64,
    /// The `search` option of any agent.
    pub search_budget: u64,
    /// That option times the decisions of one call.
    pub search_per_call: u64,
    /// Positions in a call of `BatchRecommend`.
    pub batch_positions: usize,
    /// Items in a page of a list.
    pub page_size: u32,
    /// Games that are not over.
    pub open_games: usize,
    /// How long a game may go without a move.
    pub game_idle: Duration,
    /// Games in all environments together.
    pub env_games: usize,
    /// How long an unused environment is sure to be kept.
    pub env_idle: Duration,
    /// Tournaments that are not over.
    pub open_tournaments: usize,
    /// Games in one tournament's schedule.
    pub tournament_games: u64,
    /// How long a tournament may wait for its bots, or for its key.
    pub tournament_idle: Duration,
    /// Streams of `Connect`.
    pub bot_connections: usize,
    /// Other streams: watches and exports.
    pub open_streams: usize,
    /// How long such a stream's reader may leave it full.
    pub stream_stall: Duration,
    /// Calls in flight on one connection.
    pub calls_per_connection: u32,
    /// Calls with one key, or without a key from one address.
    pub calls_per_second: u32,
    /// Built-in seats that think at once without search.
    pub move_threads: usize,
    /// Threads for the seats that search, in games outside tournaments.
    pub search_threads: usize,
    /// Calls for advice, answers or proofs that run at once. Environments have as many again.
    pub advice_threads: usize,
    /// Such calls that may wait for their turn.
    pub advice_queue: usize,
    /// How long calls in flight may take to finish once the server is told to stop.
    pub drain: Duration,
}

impl Default for ServiceLimits {
    fn default() -> Self {
        let cores = available_parallelism().map_or(1, usize::from);
        // One core is left for moves.
        let spare_cores = (cores - 1).max(1);
        Self {
            file_bytes: MAX_FILE_BYTES,
            request_bytes: 256 << 10,
            advice_request_bytes: 1 << 20,
            reply_bytes: 4_000_000,
            text_bytes: 256,
            formula_depth: logic::Limits::DEFAULT_DEPTH,
            formula_work: logic::Limits::DEFAULT_WORK,
            search_budget: 4_000_000,
            search_per_call: 200_000_000,
            batch_positions: 4096,
            page_size: 1000,
            open_games: 100_000,
            game_idle: Duration::from_secs(7 * 24 * 3600),
            env_games: 1 << 17,
            env_idle: Duration::from_secs(3600),
            open_tournaments: 256,
            tournament_games: 100_000_000,
            tournament_idle: Duration::from_secs(7 * 24 * 3600),
            bot_connections: 4096,
            open_streams: 16_384,
            stream_stall: Duration::from_secs(60),
            calls_per_connection: 1024,
            calls_per_second: 100_000,
            move_threads: cores,
            search_threads: spare_cores,
            advice_threads: spare_cores,
            advice_queue: 1024,
            drain: Duration::from_secs(3),
        }
    }
}

/// A limit's name, its highest value, and how to set it.
type Setting = (&'static str, u64, fn(&mut ServiceLimits, u64));

/// Fits every integer type here, with room to add to it.
const LARGE: u64 = 2_000_000_000;
/// Short of tokio's pool for blocking work, which all of ours share with the store.
const MOST_THREADS: u64 = 256;
/// What `runtime::STACK_BYTES` holds.
const MOST_DEPTH: u64 = 4000;

/// Users write these names, so they never change.
const SETTINGS: [Setting; 28] = [
    ("file_bytes", LARGE, |it, value| it.file_bytes = value as usize),
    ("request_bytes", LARGE, |it, value| it.request_bytes = value as usize),
    ("advice_request_bytes", LARGE, |it, value| it.advice_request_bytes = value as usize),
    ("reply_bytes", LARGE, |it, value| it.reply_bytes = value as usize),
    ("text_bytes", LARGE, |it, value| it.text_bytes = value as usize),
    ("formula_depth", MOST_DEPTH, |it, value| it.formula_depth = value as usize),
    ("formula_work", u64::MAX, |it, value| it.formula_work = value),
    ("search_budget", u64::MAX, |it, value| it.search_budget = value),
    ("search_per_call", u64::MAX, |it, value| it.search_per_call = value),
    ("batch_positions", LARGE, |it, value| it.batch_positions = value as usize),
    ("page_size", LARGE, |it, value| it.page_size = value as u32),
    ("open_games", LARGE, |it, value| it.open_games = value as usize),
    ("game_idle_seconds", LARGE, |it, value| it.game_idle = Duration::from_secs(value)),
    ("env_games", LARGE, |it, value| it.env_games = value as usize),
    ("env_idle_seconds", LARGE, |it, value| it.env_idle = Duration::from_secs(value)),
    ("open_tournaments", LARGE, |it, value| it.open_tournaments = value as usize),
    ("tournament_games", u64::MAX, |it, value| it.tournament_games = value),
    ("tournament_idle_seconds", LARGE, |it, value| it.tournament_idle = Duration::from_secs(value)),
    ("bot_connections", LARGE, |it, value| it.bot_connections = value as usize),
    ("open_streams", LARGE, |it, value| it.open_streams = value as usize),
    ("stream_stall_seconds", LARGE, |it, value| it.stream_stall = Duration::from_secs(value)),
    ("calls_per_connection", LARGE, |it, value| it.calls_per_connection = value as u32),
    ("calls_per_second", LARGE, |it, value| it.calls_per_second = value as u32),
    ("move_threads", MOST_THREADS, |it, value| it.move_threads = value as usize),
    ("search_threads", MOST_THREADS, |it, value| it.search_threads = value as usize),
    ("advice_threads", MOST_THREADS, |it, value| it.advice_threads = value as usize),
    ("advice_queue", LARGE, |it, value| it.advice_queue = value as usize),
    ("drain_seconds", LARGE, |it, value| it.drain = Duration::from_secs(value)),
];

impl ServiceLimits {
    pub fn names() -> impl Iterator<Item = &'static str> {
        SETTINGS.iter().map(|(name, ..)| *name)
    }

    /// Applies one `NAME=VALUE`.
    pub fn set(&mut self, text: &str) -> std::result::Result<(), String> {
        let (given, value) = text.split_once('=').unwrap_or((text, ""));
        let wanted = given.trim().to_lowercase().replace('-', "_");
        let Some((name, most, set)) = SETTINGS.iter().find(|(name, ..)| *name == wanted) else {
            let names = Self::names().collect::<Vec<_>>().join(", ");
            return Err(format!("there is no limit {}; there are {names}", excerpt(given.trim())));
        };
        let number = value.trim().replace('_', "").parse().ok().filter(|number| (1..=*most).contains(number));
        let wrong = || format!("{}: write {name}=N, with a whole number from 1 to {most}", excerpt(text));
        set(self, number.ok_or_else(wrong)?);
        Ok(())
    }

    pub fn for_formula(&self, cancelled: &Arc<AtomicBool>) -> logic::Limits {
        logic::Limits { depth: self.formula_depth, work: self.formula_work, cancel: Some(cancelled.clone()) }
    }

    pub fn check_text(&self, field: &str, text: &str) -> Result<()> {
        if text.len() > self.text_bytes {
            let message = format!("`{field}` has {} bytes; the limit is {}", text.len(), self.text_bytes);
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        Ok(())
    }

    /// Refuses a call in which `agent` would search too much, for one decision or for all of them.
    pub fn check_search(&self, agent: &AgentSpec, decisions: usize) -> Result<()> {
        let Budget(budget) = Budget::of(agent);
        let message = if budget > self.search_budget {
            format!("`{agent}` is over the limit of search={} (search_budget)", self.search_budget)
        } else if budget.saturating_mul(decisions as u64) > self.search_per_call {
            let most = self.search_per_call / budget;
            format!("`{agent}` may make {most} decisions in a call, not {decisions}; ask for fewer, or search less")
        } else {
            return Ok(());
        };
        Err(Refusal::new(ErrorCode::LimitExceeded, message))
    }
}
