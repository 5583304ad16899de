//! Taking new connections.

use std::{io, time::Duration};

use tokio::net::{TcpListener, TcpStream};
use tokio_stream::{Stream, StreamExt};
use tonic::transport::server::TcpIncoming;

/// The wait after a failure, such as a lack of file descriptors. tonic would try again at once, and say nothing.
const RETRY: Duration = Duration::from_millis(250);

pub fn incoming(listener: TcpListener) -> impl Stream<Item = io::Result<TcpStream>> {
    TcpIncoming::from(listener).with_nodelay(Some(true)).then(|accepted| async {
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
