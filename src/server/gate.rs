//! What every call passes first: its key is checked, and it is counted, timed and logged.

use std::{sync::Arc, time::Instant};

use axum::{
    extract::{Request, State},
    http::{
        StatusCode,
        header::{AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use tokio_util::sync::CancellationToken;
use tonic::{
    Status,
    transport::server::{TcpConnectInfo, TlsConnectInfo},
};

use super::{
    metrics::{self, Metrics},
    rate::{Rate, RateKey},
};
use crate::{
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, keys::Keys},
    wire::REASON_KEY,
};

const HEALTH: &str = "/grpc.health.v1.Health/";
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
    pub keys: Option<Arc<Keys>>,
    pub rate: Rate,
    pub metrics: Metrics,
}

/// In a request's extensions: cancelled when its key is revoked.
#[derive(Clone, Default)]
pub struct Revoked(pub CancellationToken);

impl Gate {
    /// Puts the request's [`Caller`] in its extensions, or refuses it.
    fn admit(&self, request: &mut Request) -> Result<()> {
        let path = request.uri().path();
        let given = request.headers().get(AUTHORIZATION).map(|value| bearer(value.as_bytes()));
        let given = given.filter(|key| !key.is_empty());
        let holder = self.keys.as_ref().zip(given).and_then(|(keys, key)| keys.holder(key));
        self.rate.count(holder.as_ref().map_or_else(|| address(request), |it| RateKey::Key(it.name.clone())))?;
        let caller = match holder {
            Some(holder) => {
                request.extensions_mut().insert(Revoked(holder.revoked));
                Caller { name: holder.name, stranger: false }
            }
            None if self.keys.is_none() || path.starts_with(HEALTH) => return Ok(()),
            None if given.is_some() => return Err(Refusal::wrong_key()),
            None if OPEN_TO_TOKENS.contains(&path) => Caller { name: String::new(), stranger: true },
            None => return Err(Refusal::key_required()),
        };
        request.extensions_mut().insert(caller);
        Ok(())
    }
}

/// The key in a header's value. A value of another form stays whole, and so is a wrong key.
fn bearer(value: &[u8]) -> &[u8] {
    match value.split_at_checked("bearer".len()) {
        Some((scheme, key)) if scheme.eq_ignore_ascii_case(b"bearer") => key.trim_ascii(),
        _ => value,
    }
}

fn address(request: &Request) -> RateKey {
    let extensions = request.extensions();
    let secured = || extensions.get::<TlsConnectInfo<TcpConnectInfo>>().map(TlsConnectInfo::get_ref);
    let peer = extensions.get::<TcpConnectInfo>().or_else(secured).and_then(TcpConnectInfo::remote_addr);
    RateKey::Address(peer.map(|peer| peer.ip()))
}

/// Neither the log nor the metrics get any text that the caller wrote, since that may hold a secret.
pub async fn call(State(gate): State<Arc<Gate>>, mut request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), gate.metrics.method(request.uri().path()));
    let admitted = gate.admit(&mut request);
    let caller = request.extensions().get::<Caller>().map(|caller| caller.name.clone());
    let response = match admitted {
        Ok(()) => next.run(request).await,
        Err(error) => Status::from(error).into_http(),
    };
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let failed = header("grpc-status").is_some_and(|status| status != "0");
    let refusal = failed.then(|| header(REASON_KEY).unwrap_or("OTHER"));
    let seconds = started.elapsed().as_secs_f64();
    gate.metrics.record(method, refusal, seconds);
    tracing::debug!(method = method.name, caller, reason = refusal, seconds, "answered");
    response
}

/// `GET /metrics`.
pub async fn scrape(State(gate): State<Arc<Gate>>, mut request: Request) -> Response {
    match gate.admit(&mut request) {
        Ok(()) => ([(CONTENT_TYPE, metrics::CONTENT_TYPE)], gate.metrics.text()).into_response(),
        Err(error) if error.reason == ErrorCode::RateLimited => {
            (StatusCode::TOO_MANY_REQUESTS, format!("{error}\n")).into_response()
        }
        Err(error) => (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], format!("{error}\n")).into_response(),
    }
}
