//! A port on loopback for one run of a bot's program. It passes calls on to the server, tells the server about the
//! program, and notes how the program fares.

use std::{
    convert::Infallible,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::Request,
    http::{HeaderMap, HeaderValue, header::AUTHORIZATION},
    response::Response,
};
use http_body::Frame;
use http_body_util::{BodyStream, StreamBody};
use tokio::{net::TcpListener, sync::mpsc, time::interval};
use tokio_stream::{
    Stream, StreamExt,
    wrappers::{IntervalStream, UnboundedReceiverStream},
};
use tokio_util::sync::CancellationToken;
use tonic::{
    Status, Streaming,
    codec::{Codec, EncodeBody},
    transport::{Channel, Server, server::TcpIncoming},
};
use tower::ServiceExt;

use super::{Client, ProgramLog};
use crate::{
    request::ErrorCode,
    wire::{REASON_KEY, codec::SliceCodec, pb},
};

const CONNECT_PATH: &str = "/hanabi.v1.ArenaService/Connect";
/// How often the log of a program that sends nothing is passed on.
const LOG_EVERY: Duration = Duration::from_millis(100);

/// One run of a program, as its relay sees it.
#[derive(Default)]
pub struct ProgramRun {
    pub program: pb::BotProgram,
    pub log: ProgramLog,
    pub has_connected: AtomicBool,
    pub has_answered: AtomicBool,
    /// Whether it has ended its newest stream itself.
    pub has_hung_up: AtomicBool,
    /// Whether the server has ended its stream, as it needs it no more.
    pub is_dismissed: AtomicBool,
    /// Cancelled once the server has given up waiting for its answer.
    pub stalled: CancellationToken,
}

impl Client {
    /// Gives the port's address, and what serves it until it is dropped. A `key` is added to each call.
    pub async fn relay(
        &self,
        key: Option<&str>,
        run: Arc<ProgramRun>,
    ) -> io::Result<(SocketAddr, impl Future<Output = ()> + use<>)> {
        let (listener, channel) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?, self.channel());
        let bearer =
            key.map(|key| HeaderValue::try_from(format!("Bearer {key}"))).transpose().map_err(io::Error::other)?;
        let routes = Router::new().fallback(move |mut request: Request| {
            request.headers_mut().extend(bearer.clone().map(|bearer| (AUTHORIZATION, bearer)));
            forward(channel.clone(), request, run.clone())
        });
        let (address, incoming) = (listener.local_addr()?, TcpIncoming::from(listener).with_nodelay(Some(true)));
        let serving = Server::builder().add_routes(routes.into()).serve_with_incoming(incoming);
        Ok((address, async { _ = serving.await }))
    }
}

/// A lost server looks as it would without the relay, so that the bot connects again.
async fn forward(channel: Channel, request: Request, run: Arc<ProgramRun>) -> Response {
    let (lost, is_play) =
        (|| Status::unavailable("the connection to the server was lost"), request.uri().path() == CONNECT_PATH);
    let request = request.map(|body| if is_play { annotated(body, run.clone()) } else { tonic::body::Body::new(body) });
    let Ok(response) = channel.oneshot(request).await else { return lost().into_http() };
    let last = move |_| {
        let mut trailers = HeaderMap::new();
        let _ = lost().add_header(&mut trailers);
        Frame::trailers(trailers)
    };
    if response.headers().contains_key("grpc-status") {
        return response.map(|_| Body::empty());
    }
    response.map(|body| {
        let frames = BodyStream::new(body).map(move |frame| frame.unwrap_or_else(last));
        if is_play { body_of(read_ahead(frames, run)) } else { body_of(frames) }
    })
}

fn body_of(frames: impl Stream<Item = Frame<Bytes>> + Send + 'static) -> Body {
    Body::new(StreamBody::new(frames.map(Ok::<_, Infallible>)))
}

/// A bot's messages, with what its starter knows.
fn annotated(body: Body, run: Arc<ProgramRun>) -> tonic::body::Body {
    run.has_connected.store(true, Ordering::Relaxed);
    run.has_hung_up.store(false, Ordering::Relaxed);
    let mut codec = SliceCodec::<pb::ConnectRequest, pb::ConnectRequest>::default();
    let messages = Streaming::new_request(codec.decoder(), body, None, None).map(Result::ok);
    let beats = IntervalStream::new(interval(LOG_EVERY)).map(|_| Some(pb::ConnectRequest::default()));
    let (mut has_begun, mut log_sent) = (false, 0);
    let messages = messages.chain(tokio_stream::once(None)).merge(beats).map_while({
        let run = run.clone();
        move |message| {
            message.or_else(|| {
                run.has_hung_up.store(true, Ordering::Relaxed);
                None
            })
        }
    });
    let messages = messages.filter_map(move |mut message| {
        if let Some(hello) = &mut message.hello {
            (hello.program, has_begun) = (Some(run.program.clone()), true);
        } else if has_begun {
            message.log = run.log.text_if_newer(&mut log_sent).unwrap_or_default();
        }
        if message.answers.iter().any(|answer| !matches!(answer.choice, Some(pb::bot_answer::Choice::Failure(_)))) {
            run.has_answered.store(true, Ordering::Relaxed);
        }
        (message != pb::ConnectRequest::default()).then_some(Ok(message))
    });
    tonic::body::Body::new(EncodeBody::new_client(codec.encoder(), messages, None, None))
}

/// A program that hangs reads nothing, and the end of its stream must be seen all the same.
fn read_ahead(
    mut frames: impl Stream<Item = Frame<Bytes>> + Unpin + Send + 'static,
    run: Arc<ProgramRun>,
) -> UnboundedReceiverStream<Frame<Bytes>> {
    let (sender, unread) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Some(frame) = tokio::select! { frame = frames.next() => frame, () = sender.closed() => None } {
            let says = |key, value| frame.trailers_ref().and_then(|it| it.get(key)).is_some_and(|it| it == value);
            if says(REASON_KEY, ErrorCode::BotStalled.name()) {
                run.stalled.cancel();
            } else if says("grpc-status", "0") && !run.has_hung_up.load(Ordering::Relaxed) {
                run.is_dismissed.store(true, Ordering::Relaxed);
            }
            // A broken stream would go on giving its error.
            if frame.is_trailers() | sender.send(frame).is_err() {
                break;
            }
        }
    });
    UnboundedReceiverStream::new(unread)
}
