//! The gRPC server: thin handlers over the runtime, with health, reflection, gRPC-Web and Connect on one port.

mod accept;
mod admin;
mod advisor;
mod arena;
mod connect;
mod deadline;
mod env;
mod game;
mod gate;
mod health;
mod hosts;
mod metrics;
mod page;
mod profile;
mod rate;
mod room;
mod status;
mod streams;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    http::{self, StatusCode},
    middleware,
    response::IntoResponse,
    routing::get,
};
use tokio::net::TcpListener;
use tonic::{Request, Response, Status, service::Routes, transport::Server};
use tower::util::MapRequestLayer;
use tower_http::catch_panic::CatchPanicLayer;

pub use hosts::host_name;

use crate::{
    arena::tournament::LONGEST_MOVE,
    request::{ErrorCode, Refusal},
    runtime::{Caller, Runtime, environments::Environments},
    wire::{
        DESCRIPTORS,
        pb::{
            admin_service_server, advisor_service_server, arena_service_server, env_service_server,
            game_service_server, profile_service_server,
        },
    },
};

const DEFAULT_PAGE_SIZE: u32 = 100;
/// Pings keep proxies from closing a quiet stream.
const PING_INTERVAL: Duration = Duration::from_secs(30);
/// A bot that thinks on its only thread answers no ping, so this is over any `move_seconds`. TCP finds dead peers.
const PING_TIMEOUT: Duration = LONGEST_MOVE.saturating_mul(2);

type Reply<T> = Result<Response<T>, Status>;

/// By what names a server may be reached, and how. The default suits loopback.
#[derive(Clone, Default)]
pub struct Access {
    /// The server's names, from [`host_name`].
    pub hosts: Vec<String>,
    pub tls: Option<rustls::ServerConfig>,
}

/// Splits a request into who sent it and what they ask. The gate puts the [`Caller`] in the extensions.
fn accept<T>(request: Request<T>) -> (Caller, T) {
    let (_, mut extensions, message) = request.into_parts();
    (extensions.remove().unwrap_or_default(), message)
}

/// The key before which a page of a list starts, and its size.
fn page(token: &str, size: u32) -> Result<(Option<i64>, u32), Refusal> {
    let bad_token = |_| Refusal::new(ErrorCode::InvalidRequest, "`page_token` is not one that this call returned");
    let before = (!token.is_empty()).then(|| token.parse()).transpose().map_err(bad_token)?;
    Ok((before, if size == 0 { DEFAULT_PAGE_SIZE } else { size }))
}

/// Serves until `runtime.stopping` is cancelled, and then lets calls in flight finish.
pub async fn serve(runtime: Arc<Runtime>, listener: TcpListener) -> anyhow::Result<()> {
    serve_with(runtime, listener, Routes::default()).await
}

/// As [`serve`], with more services behind the same layers, such as a benchmark's baseline.
pub async fn serve_with(runtime: Arc<Runtime>, listener: TcpListener, more: Routes) -> anyhow::Result<()> {
    serve_guarded(runtime, listener, more, Access::default()).await
}

/// As [`serve_with`], to those whom `access` lets in.
pub async fn serve_guarded(
    runtime: Arc<Runtime>,
    listener: TcpListener,
    more: Routes,
    access: Access,
) -> anyhow::Result<()> {
    let (health, health_service) = tonic_health::server::health_reporter();
    health::report(&health, |_| true).await;
    let app = grpc(&runtime, more.add_service(health_service))?.merge(page::routes()).fallback(no_route);
    let app = app.layer(middleware::from_fn_with_state(Arc::<[String]>::from(access.hosts), hosts::guard));
    let server = Server::builder()
        .accept_http1(true)
        .max_concurrent_streams(runtime.limits.calls_per_connection)
        .http2_keepalive_interval(Some(PING_INTERVAL))
        .http2_keepalive_timeout(Some(PING_TIMEOUT))
        .layer(MapRequestLayer::new(deadline::stamp))
        .add_routes(app.into());
    let stopping = health::follow(&runtime, &health);
    let serving = async {
        match access.tls {
            Some(tls) => server.serve_with_incoming_shutdown(accept::secured(listener, tls), stopping).await,
            None => server.serve_with_incoming_shutdown(accept::incoming(listener), stopping).await,
        }
    };
    // A stream that its client keeps open, such as a health watch, would hold the server for ever.
    let deadline = async {
        runtime.stopping.cancelled().await;
        tokio::time::sleep(runtime.limits.drain).await;
    };
    tokio::select! {
        served = serving => served?,
        () = deadline => tracing::warn!("closing connections that are still open"),
    }
    Ok(())
}

/// The gRPC routes and their metrics. The layers cover them alone, so that pages can be merged in beside them.
fn grpc(runtime: &Arc<Runtime>, routes: Routes) -> anyhow::Result<Router> {
    let limits = &runtime.limits;
    let streams = streams::Streams::new(runtime.clone());
    let metrics = metrics::Metrics::new(runtime.clone())?;
    let gate =
        Arc::new(gate::Gate { runtime: runtime.clone(), rate: rate::Rate::new(limits.calls_per_second), metrics });
    let plain_calls = Arc::new(connect::PlainCalls::new(runtime.clone())?);
    let games = game_service_server::GameServiceServer::new(game::Games(runtime.clone(), streams.clone()));
    let advisor = advisor_service_server::AdvisorServiceServer::new(advisor::Advisor(runtime.clone()));
    let profiles = profile_service_server::ProfileServiceServer::new(profile::Profiles(runtime.clone()));
    let environments = Arc::new(Environments::new(runtime.clone())?);
    let envs = env_service_server::EnvServiceServer::new(env::Envs(environments.clone()));
    let admin = admin::Admin { runtime: runtime.clone(), environments, streams: streams.clone() };
    let arena = arena_service_server::ArenaServiceServer::new(arena::Arena { runtime: runtime.clone(), streams });
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(routes
        .add_service(games.max_decoding_message_size(limits.request_bytes))
        .add_service(advisor.max_decoding_message_size(limits.advice_request_bytes))
        .add_service(profiles.max_decoding_message_size(limits.profile_request_bytes))
        .add_service(envs.max_decoding_message_size(limits.request_bytes))
        .add_service(arena.clone().max_decoding_message_size(limits.request_bytes))
        .add_service(
            admin_service_server::AdminServiceServer::new(admin).max_decoding_message_size(limits.request_bytes),
        )
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .into_axum_router()
        .route_service(gate::CREATE_TOURNAMENT, arena.max_decoding_message_size(limits.roster_bytes))
        .route_layer(CatchPanicLayer::custom(|_| {
            Status::from(Refusal::internal("a handler panicked")).into_http::<Body>()
        }))
        .route_layer(middleware::from_fn_with_state(plain_calls, connect::answer))
        .route_layer(middleware::from_fn_with_state(gate.clone(), gate::call))
        .route_layer(tonic_web::GrpcWebLayer::new())
        .route_layer(middleware::map_request(connect::let_through))
        .route("/metrics", get(gate::scrape).with_state(gate)))
}

async fn no_route(headers: http::HeaderMap) -> axum::response::Response {
    if connect::is_plain(&headers) {
        let text = "Not found. This is a hanabi server. POST JSON to /hanabi.v1.SERVICE/METHOD, or use gRPC.\n";
        (StatusCode::NOT_FOUND, text).into_response()
    } else {
        Status::unimplemented("no such service").into_http()
    }
}
