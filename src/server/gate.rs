//! What every call passes first: its key, its size and its deadline are checked, and it is counted, timed and logged.

use std::{net::SocketAddr, sync::Arc, time::Instant};

use axum::{
    extract::{Request, State},
    http::{
        StatusCode,
        header::{AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use tokio::time::timeout_at;
use tokio_util::sync::CancellationToken;
use tonic::{
    Status,
    transport::server::{TcpConnectInfo, TlsConnectInfo},
};

use super::{
    connect,
    deadline::Deadline,
    metrics::{self, Metrics},
    rate::{Rate, RateKey},
    room,
};
use crate::{
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, Runtime, keys::KeyHolder, tournament::is_bot_key},
    wire::REASON_KEY,
};

const HEALTH: &str = "/grpc.health.v1.Health/";
pub const ADVISOR: &str = "/hanabi.v1.AdvisorService/";
pub const PROFILES: &str = "/hanabi.v1.ProfileService/";
pub const CREATE_TOURNAMENT: &str = "/hanabi.v1.ArenaService/CreateTournament";
const CONNECT: &str = "/hanabi.v1.ArenaService/Connect";
/// The calls in which a game's token can stand in for a key. Their handlers refuse a stranger who has none.
const OPEN_TO_TOKENS: [&str; 7] = [
    "/hanabi.v1.GameService/Observe",
    "/hanabi.v1.GameService/Act",
    "/hanabi.v1.GameService/Watch",
    "/hanabi.v1.GameService/AbandonGame",
    "/hanabi.v1.GameService/GetReplay",
    "/hanabi.v1.AdvisorService/Recommend",
    "/hanabi.v1.AdvisorService/Ask",
];

pub struct Gate {
    pub runtime: Arc<Runtime>,
    pub rate: Rate,
    pub metrics: Metrics,
}

/// In a request's extensions: cancelled when its key is revoked.
#[derive(Clone, Default)]
pub struct Revoked(pub CancellationToken);

impl Gate {
    /// Finds who sends a request, or refuses it.
    fn admit(&self, request: &mut Request) -> Result<Caller> {
        let (keys, peer, header) = (&self.runtime.keys, peer(request), request.headers().get(AUTHORIZATION).cloned());
        let given = header.as_ref().map(|value| bearer(value.as_bytes())).filter(|key| !key.is_empty());
        // Without keys, one matters only in telling whose bot connects.
        let bot_key = given.filter(|key| is_bot_key(key) && (keys.is_some() || request.uri().path() == CONNECT));
        let holder = match bot_key {
            Some(key) => self.started_bot(key, request),
            None => keys.as_ref().zip(given).and_then(|(keys, key)| keys.holder(key)),
        };
        let address = || RateKey::Address(peer.map(|peer| peer.ip()));
        self.rate.count(holder.as_ref().map_or_else(address, |it| RateKey::Key(it.name.clone())))?;
        let path = request.uri().path();
        let (name, stranger) = match holder {
            _ if path.starts_with(HEALTH) => (String::new(), false),
            Some(_) if bot_key.is_some() && path != CONNECT && !path.starts_with(ADVISOR) => {
                return Err(Refusal::new(ErrorCode::NotOwner, "a started bot's key may only play and ask for advice"));
            }
            Some(holder) => {
                request.extensions_mut().insert(Revoked(holder.revoked));
                (holder.name, false)
            }
            None if bot_key.is_some() => {
                return Err(Refusal::new(ErrorCode::WrongKey, "this bot's key is of no tournament that is running"));
            }
            None if keys.is_none() => (String::new(), false),
            None if given.is_some() => return Err(Refusal::wrong_key()),
            None if OPEN_TO_TOKENS.contains(&path) => (String::new(), true),
            None => return Err(Refusal::key_required()),
        };
        Ok(Caller { name, stranger, peer })
    }

    /// Puts the bot in the request's extensions. Its key goes with its owner's, under a name that owns nothing.
    fn started_bot(&self, key: &[u8], request: &mut Request) -> Option<KeyHolder> {
        let bot = self.runtime.tournaments.started_bot(key)?;
        let owner = &bot.tournament.record.owner;
        let revoked = match &self.runtime.keys {
            Some(keys) if !owner.is_empty() => keys.revocation(owner)?,
            _ => CancellationToken::new(),
        };
        let name = format!("{owner}/bots");
        request.extensions_mut().insert(bot);
        Some(KeyHolder { name, revoked })
    }

    async fn pass(&self, caller: Caller, mut request: Request, next: Next) -> Result<Response> {
        let path = request.uri().path();
        let _room;
        if path.starts_with("/hanabi.") && path != CONNECT {
            (request, _room) = room::claim(&self.runtime, &caller, request).await?;
        }
        request.extensions_mut().insert(caller.clone());
        Ok(self.runtime.charging_variants(&caller, next.run(request)).await)
    }
}

/// The key in a header's value. A value of another form stays whole, and so is a wrong key.
fn bearer(value: &[u8]) -> &[u8] {
    match value.split_at_checked("bearer".len()) {
        Some((scheme, key)) if scheme.eq_ignore_ascii_case(b"bearer") => key.trim_ascii(),
        _ => value,
    }
}

fn peer(request: &Request) -> Option<SocketAddr> {
    let extensions = request.extensions();
    let secured = || extensions.get::<TlsConnectInfo<TcpConnectInfo>>().map(TlsConnectInfo::get_ref);
    extensions.get::<TcpConnectInfo>().or_else(secured).and_then(TcpConnectInfo::remote_addr)
}

/// Neither the log nor the metrics get any text that the caller wrote, since that may hold a secret.
pub async fn call(State(gate): State<Arc<Gate>>, mut request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), gate.metrics.method(request.uri().path()));
    let (admitted, deadline) = (gate.admit(&mut request), request.extensions().get::<Deadline>().copied());
    let caller = admitted.as_ref().ok().map(|caller| caller.name.clone()).filter(|name| !name.is_empty());
    let is_plain = connect::is_plain(request.headers());
    let answering = async { gate.pass(admitted?, request, next).await };
    let late = |_| Err(Refusal::new(ErrorCode::DeadlineExceeded, "the call's deadline passed; allow it more time"));
    let answered = match deadline {
        Some(deadline) => timeout_at(deadline.at, answering).await.unwrap_or_else(late),
        None => answering.await,
    };
    let response = answered
        .unwrap_or_else(|error| if is_plain { connect::refused(error) } else { Status::from(error).into_http() });
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let failed = !response.status().is_success() || header("grpc-status").is_some_and(|status| status != "0");
    let refusal = failed.then(|| header(REASON_KEY).unwrap_or("OTHER"));
    let seconds = started.elapsed().as_secs_f64();
    gate.metrics.record(method, refusal, seconds);
    tracing::debug!(method = method.name, caller, reason = refusal, seconds, "answered");
    response
}

/// `GET /metrics`.
pub async fn scrape(State(gate): State<Arc<Gate>>, mut request: Request) -> Response {
    match gate.admit(&mut request) {
        Ok(_) => ([(CONTENT_TYPE, metrics::CONTENT_TYPE)], gate.metrics.text()).into_response(),
        Err(error) if error.reason == ErrorCode::RateLimited => {
            (StatusCode::TOO_MANY_REQUESTS, format!("{error}\n")).into_response()
        }
        Err(error) => (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], format!("{error}\n")).into_response(),
    }
}
