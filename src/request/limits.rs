//! Every bound on what callers may ask. docs/operations.md has them as a table.

use std::{
    sync::{Arc, atomic::AtomicBool},
    thread::available_parallelism,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use smart_default::SmartDefault;

use super::{ErrorCode, Refusal, Result};
use crate::agent::{AgentSpec, search::SearchBudget};
use crate::formats::{MAX_FILE_BYTES, toml_file};
use crate::logic;
use crate::text::excerpt;

/// Users write the names of these fields, so they never change.
#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize)]
pub struct ServiceLimits {
    /// Bytes in a file that the command line reads.
    #[default(MAX_FILE_BYTES)]
    pub file_bytes: usize,
    /// Bytes in a request. A request can take 250 times its size while it is decoded.
    #[default(256 << 10)]
    pub request_bytes: usize,
    /// Bytes in a request to `AdvisorService`.
    #[default(1 << 20)]
    pub advice_request_bytes: usize,
    /// Bytes in a request to `CreateTournament`, whose roster lists its decks.
    #[default(2 << 20)]
    pub roster_bytes: usize,
    /// Bytes in a request to `ProfileService`: a profile, or the games to learn one from.
    #[default(4_000_000)]
    pub profile_request_bytes: usize,
    /// Bytes in a batch of advice or an environment's step. gRPC clients refuse a reply over 4 MiB by default.
    #[default(4_000_000)]
    pub reply_bytes: usize,
    /// The memory that large calls may hold while they wait or run.
    #[default(512 << 20)]
    pub waiting_bytes: usize,
    /// Bytes in a name, a seed or a request id.
    #[default(256)]
    pub text_bytes: usize,
    /// How deeply a formula may nest.
    #[default(logic::Limits::DEFAULT_DEPTH)]
    pub formula_depth: usize,
    /// Steps of work on one formula.
    #[default(logic::Limits::DEFAULT_WORK)]
    pub formula_work: u64,
    /// The `search` option of any agent.
    #[default(4_000_000)]
    pub search_budget: u64,
    /// That option times the decisions of one call.
    #[default(200_000_000)]
    pub search_per_call: u64,
    /// Positions in a call of `BatchRecommend`.
    #[default(4096)]
    pub batch_positions: usize,
    /// Real games in a call of `LearnProfile`.
    #[default(10_000)]
    pub learn_games: u32,
    /// Its effort.
    #[default(300)]
    pub learn_effort: u32,
    /// Items in a page of a list.
    #[default(1000)]
    pub page_size: u32,
    /// How much one key may hold of each limit on open things.
    #[default(25)]
    pub key_share_percent: usize,
    /// Different custom variants that calls bring in. Each is held until the server stops.
    #[default(1 << 16)]
    pub custom_variants: usize,
    /// Profiles in the database.
    #[default(256)]
    pub stored_profiles: usize,
    /// Games that are not over.
    #[default(100_000)]
    pub open_games: usize,
    /// How long a game may go without a move.
    #[default(WEEK)]
    #[serde(rename = "game_idle_seconds", with = "seconds")]
    pub game_idle: Duration,
    /// Games in all environments together.
    #[default(1 << 17)]
    pub env_games: usize,
    /// Built-in seats in those games that read their partners.
    #[default(1 << 14)]
    pub env_readers: usize,
    /// How long an unused environment is sure to be kept.
    #[default(Duration::from_secs(3600))]
    #[serde(rename = "env_idle_seconds", with = "seconds")]
    pub env_idle: Duration,
    /// Tournaments that are not over.
    #[default(256)]
    pub open_tournaments: usize,
    /// Games in one tournament's schedule.
    #[default(100_000_000)]
    pub tournament_games: u64,
    /// Versions on the ladder, of all names together.
    #[default(10_000)]
    pub ladder_entries: usize,
    /// Bytes that are kept of a bot's note on a move, which is as many as hanab.live keeps.
    #[default(300)]
    pub note_bytes: usize,
    /// The first games of a tournament, whose notes are kept.
    #[default(10_000)]
    pub noted_games: u32,
    /// How long a tournament may wait for its bots, or for its key.
    #[default(WEEK)]
    #[serde(rename = "tournament_idle_seconds", with = "seconds")]
    pub tournament_idle: Duration,
    /// Streams of `Connect`.
    #[default(4096)]
    pub bot_connections: usize,
    /// Other streams: watches and exports.
    #[default(16_384)]
    pub open_streams: usize,
    /// How long such a stream's reader may leave it full.
    #[default(Duration::from_secs(60))]
    #[serde(rename = "stream_stall_seconds", with = "seconds")]
    pub stream_stall: Duration,
    /// Calls in flight on one connection.
    #[default(1024)]
    pub calls_per_connection: u32,
    /// Calls with one key, or without a key from one address.
    #[default(100_000)]
    pub calls_per_second: u32,
    /// Built-in seats that think at once without search.
    #[default(cores())]
    pub move_threads: usize,
    /// Threads for the seats that search, in games outside tournaments.
    #[default(spare_cores())]
    pub search_threads: usize,
    /// Calls for advice, answers or proofs that run at once. Environments and lessons each have as many again.
    #[default(spare_cores())]
    pub advice_threads: usize,
    /// Such calls of one caller that may wait for their turn.
    #[default(1024)]
    pub advice_queue: usize,
    /// How long calls in flight may take to finish once the server is told to stop.
    #[default(Duration::from_secs(3))]
    #[serde(rename = "drain_seconds", with = "seconds")]
    pub drain: Duration,
}

/// The most threads in a pool. It is short of tokio's pool for blocking work, which quick jobs share with the store.
pub const MAX_THREADS: usize = 256;

const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);

fn cores() -> usize {
    available_parallelism().map_or(1, usize::from)
}

/// One core is left for moves.
fn spare_cores() -> usize {
    (cores() - 1).max(1)
}

/// The most that a limit may be set to.
fn highest(name: &str) -> u64 {
    match name {
        // What `runtime::STACK_BYTES` holds.
        "formula_depth" => 4000,
        "key_share_percent" => 100,
        "formula_work" | "search_budget" | "search_per_call" | "tournament_games" => u64::MAX,
        _ if name.ends_with("_threads") => MAX_THREADS as u64,
        // Fits every integer type here, with room to add to it.
        _ => 2_000_000_000,
    }
}

mod seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_f64(time.as_secs_f64())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(value: D) -> Result<Duration, D::Error> {
        f64::deserialize(value).map(Duration::from_secs_f64)
    }
}

impl ServiceLimits {
    pub fn names() -> Vec<String> {
        toml_file::keys::<Self>()
    }

    /// Applies one `NAME=VALUE`.
    pub fn set(&mut self, text: &str) -> std::result::Result<(), String> {
        let (given, value) = text.split_once('=').unwrap_or((text, ""));
        let (name, mut all) = (given.trim().to_lowercase().replace('-', "_"), json!(self));
        let Some(limit) = all.get_mut(&name) else {
            return Err(format!("there is no limit {}; there are {}", excerpt(given.trim()), Self::names().join(", ")));
        };
        let most = highest(&name);
        let number = value.trim().replace('_', "").parse::<u64>().ok().filter(|number| (1..=most).contains(number));
        let wrong = || format!("{}: write {name}=N, with a whole number from 1 to {most}", excerpt(text));
        *limit = number.ok_or_else(wrong)?.into();
        *self = serde_json::from_value(all).map_err(|_| wrong())?;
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
        let SearchBudget(budget) = SearchBudget::of(agent);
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
