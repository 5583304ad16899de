//! Taking new connections.

use std::{future::ready, io, sync::Arc, time::Duration};

use futures_util::{Stream, StreamExt};
use rustls::ServerConfig;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{TlsAcceptor, server::TlsStream};
use tonic::transport::server::TcpIncoming;

/// The wait after a failure, such as a lack of file descriptors. tonic would try again at once, and say nothing.
const RETRY: Duration = Duration::from_millis(250);
/// The peer's system answers these probes however busy its program is. A peer that is gone is dropped within a minute.
const PROBE_AFTER: Duration = Duration::from_secs(20);
const PROBE_EVERY: Duration = Duration::from_secs(10);
const PROBES: u32 = 3;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub fn incoming(listener: TcpListener) -> impl Stream<Item = io::Result<TcpStream>> {
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true)).with_keepalive(Some(PROBE_AFTER));
    incoming.with_keepalive_interval(Some(PROBE_EVERY)).with_keepalive_retries(Some(PROBES)).then(|accepted| async {
        use io::ErrorKind::{ConnectionAborted, ConnectionReset};
        if let Some(error) =
            accepted.as_ref().err().filter(|it| !matches!(it.kind(), ConnectionAborted | ConnectionReset))
        {
            tracing::warn!(%error, "cannot accept a connection");
            tokio::time::sleep(RETRY).await;
        }
        accepted
    })
}

/// The connections whose handshakes succeed. tonic's own TLS would turn away every client of HTTP/1.1.
pub fn secured(listener: TcpListener, mut tls: ServerConfig) -> impl Stream<Item = io::Result<TlsStream<TcpStream>>> {
    tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    let acceptor = TlsAcceptor::from(Arc::new(tls));
    let shake = move |stream| tokio::time::timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream));
    let handshakes = incoming(listener).filter_map(|accepted| ready(accepted.ok())).map(shake);
    handshakes.buffer_unordered(usize::MAX).filter_map(|shaken| ready(shaken.ok().filter(Result::is_ok)))
}
