//! Replies that stream: how many there may be, and when one is cut off.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};
use tokio_stream::{StreamExt, wrappers::ReceiverStream};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{Reply, gate::Revoked};
use crate::{
    request::{ErrorCode, Refusal, Result},
    runtime::Runtime,
};

/// Messages that wait for a reader. A slow one holds up nobody else.
const BUFFER: usize = 4;

#[derive(Clone)]
pub struct Streams {
    runtime: Arc<Runtime>,
    /// By key name: cancelled to end that key's streams.
    cleared: Arc<Mutex<HashMap<String, CancellationToken>>>,
}

/// Where a watch or an export puts its messages.
pub struct StreamSender<T> {
    sender: mpsc::Sender<Result<T>>,
    patience: Duration,
}

impl<T> StreamSender<T> {
    pub async fn send(&self, message: T) -> Result<()> {
        // If the reader has left, the whole task is about to end.
        timeout(self.patience, self.sender.send(Ok(message))).await.map(drop).map_err(|_| {
            let message = format!("the stream was not read for {:?}; call again to resume it", self.patience);
            Refusal::new(ErrorCode::StreamStalled, message)
        })
    }
}

pub fn revoked<T>(request: &Request<T>) -> Revoked {
    request.extensions().get().cloned().unwrap_or_default()
}

impl Streams {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, cleared: Arc::default() }
    }

    /// Ends the streams that `key` has now.
    pub fn clear(&self, key: &str) {
        self.cleared.lock().remove(key).unwrap_or_default().cancel();
    }

    /// A watch or an export, which takes one of `key`'s places for them until it ends or stalls.
    pub fn limited<T: Send + 'static, U, F: Future<Output = Result<()>> + Send + 'static>(
        &self,
        key: &str,
        revoked: Revoked,
        produce: impl FnOnce(StreamSender<T>) -> F,
        encode: impl Fn(T) -> U + Send + 'static,
    ) -> Reply<BoxStream<U>> {
        let (limits, place) = (&self.runtime.limits, self.runtime.quotas.streams.claim(key, 1)?);
        let produce = |sender| {
            let producing = produce(StreamSender { sender, patience: limits.stream_stall });
            async move {
                let _place = place;
                producing.await
            }
        };
        self.start(key, revoked, produce, encode)
    }

    /// Streams what `produce` sends, and then its error if it has one, unless the reader leaves first.
    pub fn start<T: Send + 'static, U, F: Future<Output = Result<()>> + Send + 'static>(
        &self,
        key: &str,
        Revoked(revoked): Revoked,
        produce: impl FnOnce(mpsc::Sender<Result<T>>) -> F,
        encode: impl Fn(T) -> U + Send + 'static,
    ) -> Reply<BoxStream<U>> {
        let ((sender, receiver), runtime) = (mpsc::channel(BUFFER), self.runtime.clone());
        // The error has a way of its own, so that the task need not wait for a reader who has stalled.
        let (failed, mut failure) = oneshot::channel();
        let (producing, cleared) =
            (produce(sender.clone()), self.cleared.lock().entry(key.to_owned()).or_default().clone());
        tokio::spawn(async move {
            let produced = tokio::select! {
                produced = runtime.unless_stopping(producing) => produced,
                () = revoked.cancelled() => Err(Refusal::wrong_key()),
                () = cleared.cancelled() => Err(Refusal::new(ErrorCode::StreamCleared, "this key's streams were cleared")),
                () = sender.closed() => Ok(()),
            };
            if let Err(error) = produced {
                let _ = failed.send(error);
            }
        });
        let last = tokio_stream::once(()).filter_map(move |()| failure.try_recv().ok().map(Err));
        let messages = ReceiverStream::new(receiver).chain(last);
        Ok(Response::new(Box::pin(messages.map(move |item| item.map(&encode).map_err(Status::from)))))
    }
}
