//! A port on loopback that passes calls on to a server with a key added, for a bot that sends none.

use std::{
    convert::Infallible,
    io,
    net::{Ipv4Addr, SocketAddr},
};

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{HeaderMap, header::AUTHORIZATION},
    response::Response,
};
use http_body::Frame;
use http_body_util::{BodyStream, StreamBody};
use tokio::net::TcpListener;
use tokio_stream::StreamExt;
use tonic::{
    Status,
    transport::{Channel, Server, server::TcpIncoming},
};
use tower::ServiceExt;

use super::Client;

impl Client {
    /// Gives the port's address, and what serves it until it is dropped.
    pub async fn relay(&self, key: &str) -> io::Result<(SocketAddr, impl Future<Output = ()> + use<>)> {
        let (listener, channel) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?, self.channel());
        let bearer = axum::http::HeaderValue::try_from(format!("Bearer {key}")).map_err(io::Error::other)?;
        let routes = Router::new().fallback(move |mut request: Request| {
            request.headers_mut().insert(AUTHORIZATION, bearer.clone());
            forward(channel.clone(), request)
        });
        let (address, incoming) = (listener.local_addr()?, TcpIncoming::from(listener).with_nodelay(Some(true)));
        let serving = Server::builder().add_routes(routes.into()).serve_with_incoming(incoming);
        Ok((address, async { _ = serving.await }))
    }
}

/// A lost server looks as it would without the relay, so that the bot connects again.
async fn forward(channel: Channel, request: Request) -> Response {
    let lost = || Status::unavailable("the connection to the server was lost");
    let Ok(response) = channel.oneshot(request.map(tonic::body::Body::new)).await else { return lost().into_http() };
    let last = move |_| {
        let mut trailers = HeaderMap::new();
        let _ = lost().add_header(&mut trailers);
        Frame::trailers(trailers)
    };
    if response.headers().contains_key("grpc-status") {
        return response.map(|_| Body::empty());
    }
    let frames = |body| BodyStream::new(body).map(move |frame| Ok::<_, Infallible>(frame.unwrap_or_else(last)));
    response.map(|body| Body::new(StreamBody::new(frames(body))))
}
