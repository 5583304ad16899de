//! A server with an echo service beside ours, as the baseline.

use std::{
    convert::Infallible,
    task::{Context, Poll},
};

use hanabi_arena::{request::ServiceLimits, runtime::Runtime, server, store::Store};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tonic::{
    Request, Response, Status,
    body::Body,
    codegen::{BoxFuture, Service, http},
    server::NamedService,
    service::Routes,
};
use tonic_prost::ProstCodec;

// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Gives the server's address, and the folder of its database.
pub async fn serve() -> anyhow::Result<(String, TempDir)> {
    // Not the system's temporary folder, which may be in memory.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let runtime = Runtime::start(Store::open(&folder.path().join("bench.db"))?, ServiceLimits::default()).await?;
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?.to_string();
    tokio::spawn(server::serve_with(runtime, listener, Routes::new(Echo)));
    Ok((address, folder))
}

#[derive(Clone)]
struct Echo;

impl NamedService for Echo {
    const NAME: &'static str = "bench.Echo";
}

impl Service<http::Request<Body>> for Echo {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let echo =
            tower::service_fn(|call: Request<Vec<u8>>| async { Ok::<_, Status>(Response::new(call.into_inner())) });
        Box::pin(async move { Ok(tonic::server::Grpc::new(ProstCodec::default()).unary(echo, request).await) })
    }
}
