//! Replies whose observation is already encoded, so that a game's history is encoded only once.
//!
//! On the wire, a message in a field is the same as its bytes, and two encodings of a message, one
//! after the other, are the message with the fields of both.

use prost::{Message, encoding::message};

use super::{
    encode::{Viewer, event_count},
    pb,
};
use crate::{
    game::Game,
    runtime::{GameAccess, ObservationCache, ObservationParts},
};

// Field numbers.
const OBSERVATION_VARIANT: u32 = 4;
const OBSERVATION_EVENTS: u32 = 15;
pub(super) const BOT_TURN_OBSERVATION: u32 = 6;
pub(super) const GAME_OVER_VIEWS: u32 = 4;

#[derive(Clone, Message)]
pub struct ObserveResponse {
    #[prost(bytes = "vec", tag = "1")]
    pub observation: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct ActResponse {
    #[prost(message, optional, tag = "1")]
    pub event: Option<pb::Event>,
    #[prost(bytes = "vec", tag = "2")]
    pub observation: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct ConnectResponse {
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub turns: Vec<Vec<u8>>,
    #[prost(bytes = "vec", repeated, tag = "2")]
    pub games_over: Vec<Vec<u8>>,
    #[prost(string, repeated, tag = "3")]
    pub warnings: Vec<String>,
}

/// An encoded `Observation`, for a seat with its agent's seed or for a spectator. `game` is the game of `cache`
/// at any point.
pub fn observation(
    cache: &ObservationCache,
    game_id: &str,
    game: &Game,
    seat: Option<(usize, u64)>,
    brief: bool,
) -> Vec<u8> {
    let (seat, agent_seed) = seat.unzip();
    let (viewer, count) = (Viewer::from(seat), event_count(game));
    let (mut latest, mut earlier) = (cache.lock(seat), ObservationParts::default());
    // A repeated call may look back.
    let parts = if count < latest.table_events { &mut earlier } else { &mut *latest };
    if parts.table_events != count {
        let agent_seed = agent_seed.map(|seed| seed.to_string()).unwrap_or_default();
        let table = pb::Observation { game_id: game_id.to_owned(), agent_seed, ..viewer.observation(game, true) };
        (parts.table, parts.table_events) = (table.encode_to_vec(), count);
    }
    if brief {
        return parts.table.clone();
    }
    if parts.history_events == 0 {
        message::encode(OBSERVATION_VARIANT, &pb::Variant::from(game.rules().variant), &mut parts.history);
    }
    if parts.history_events != count {
        let events = viewer.events(game, parts.history_events);
        message::encode_repeated(OBSERVATION_EVENTS, &events, &mut parts.history);
        parts.history_events = count;
    }
    [&parts.table[..], &parts.history].concat()
}

/// What a caller at a table sees of `game`.
pub fn callers_observation(access: &GameAccess, game: &Game, brief: bool) -> Vec<u8> {
    let seat = access.role.seat().map(|seat| (seat, access.table.agent_seed(seat)));
    observation(&access.table.observations, &access.table.record.id, game, seat, brief)
}
