//! Every bound on what callers may ask of the server.

use std::{
    sync::{Arc, atomic::AtomicBool},
    thread::available_parallelism,
    time::Duration,
};

use super::{Error, Reason, Result};
use crate::logic;

#[derive(Clone, Debug)]
pub struct Limits {
    /// Bytes in a request to `GameService`. A request can take 100 times its size once decoded.
    pub game_request_bytes: usize,
    /// Bytes in a request to `AdvisorService`.
    pub advisor_request_bytes: usize,
    /// Bytes in a name, a seed or a request id.
    pub text_bytes: usize,
    /// How deeply a formula may nest.
    pub formula_depth: usize,
    /// Steps of work on one formula.
    pub formula_work: u64,
    /// The `search` option of an adviser or of an environment's partner.
    pub search_budget: u64,
    /// That option times the decisions of one call.
    pub search_per_call: u64,
    /// Positions in a call of `BatchRecommend`.
    pub batch_positions: usize,
    /// Bytes in a batch of advice or an environment's step. Clients refuse a reply over 4 MiB.
    pub reply_bytes: usize,
    /// Games in all environments together.
    pub env_games: usize,
    /// How long an unused environment is sure to be kept.
    pub env_idle: Duration,
    /// Games that are not over.
    pub open_games: usize,
    /// Bytes in a request to `ArenaService`.
    pub arena_request_bytes: usize,
    /// Tournaments that are not over.
    pub open_tournaments: usize,
    /// Streams of `Connect`.
    pub bot_connections: usize,
    /// Games in a page of `ListGames`.
    pub page_size: u32,
    /// Calls in flight on one connection.
    pub streams_per_connection: u32,
    /// Built-in seats that think at once.
    pub move_threads: usize,
    /// Calls for advice, answers or proofs that run at once.
    pub advice_threads: usize,
    /// Such calls that may wait for their turn.
    pub advice_queue: usize,
    /// How long calls in flight may take to finish once the server is told to stop.
    pub drain: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        let cores = available_parallelism().map_or(1, usize::from);
        Self {
            game_request_bytes: 256 << 10,
            advisor_request_bytes: 1 << 20,
            text_bytes: 256,
            formula_depth: logic::Limits::DEFAULT_DEPTH,
            formula_work: logic::Limits::DEFAULT_WORK,
            search_budget: 4_000_000,
            search_per_call: 200_000_000,
            batch_positions: 4096,
            reply_bytes: 4_000_000,
            env_games: 1 << 17,
            env_idle: Duration::from_secs(3600),
            open_games: 100_000,
            arena_request_bytes: 256 << 10,
            open_tournaments: 256,
            bot_connections: 4096,
            page_size: 1000,
            streams_per_connection: 1024,
            move_threads: cores,
            // One core is left for moves.
            advice_threads: (cores - 1).max(1),
            advice_queue: 1024,
            drain: Duration::from_secs(3),
        }
    }
}

impl Limits {
    pub fn for_formula(&self, cancelled: &Arc<AtomicBool>) -> logic::Limits {
        logic::Limits { depth: self.formula_depth, work: self.formula_work, cancel: Some(cancelled.clone()) }
    }

    pub fn check_text(&self, field: &str, text: &str) -> Result<()> {
        if text.len() > self.text_bytes {
            let message = format!("`{field}` has {} bytes; the limit is {}", text.len(), self.text_bytes);
            return Err(Error::new(Reason::LimitExceeded, message));
        }
        Ok(())
    }
}
