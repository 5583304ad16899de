//! `ArenaService`.

use std::{sync::Arc, time::Duration};

use tokio::{sync::mpsc, time::timeout};
use tokio_stream::{StreamExt, wrappers::ReceiverStream};
use tonic::{Request, Response, Status, Streaming, codegen::BoxStream};

use super::{Reply, accept, page};
use crate::{
    arena::tournament::{Roster, report::State},
    runtime::{
        Error, Reason, Result, Runtime,
        arena::{Batch, Export, NewTournament, Tournament},
    },
    wire::{bot, decode, pb, tournament},
};

/// Messages that wait for a reader. A slow one holds up nobody else.
const STREAM_BUFFER: usize = 2;
const HELLO_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Arena(pub Arc<Runtime>);

impl Arena {
    /// Streams what `produce` sends, and then its error if it has one, unless the reader leaves first.
    fn stream<T: Send + 'static, U, F: Future<Output = Result<()>> + Send + 'static>(
        &self,
        produce: impl FnOnce(mpsc::Sender<Result<T>>) -> F,
        encode: impl Fn(T) -> U + Send + 'static,
    ) -> Reply<BoxStream<U>> {
        let ((sender, receiver), runtime) = (mpsc::channel(STREAM_BUFFER), self.0.clone());
        let producing = produce(sender.clone());
        tokio::spawn(async move {
            let produced = tokio::select! {
                produced = runtime.unless_stopping(producing) => produced,
                () = sender.closed() => Ok(()),
            };
            if let Err(error) = produced {
                let _ = sender.send(Err(error)).await;
            }
        });
        Ok(Response::new(Box::pin(
            ReceiverStream::new(receiver).map(move |item| item.map(&encode).map_err(Status::from)),
        )))
    }
}

fn whole(found: &Tournament) -> Option<pb::Tournament> {
    Some(tournament::whole(&found.record, found.snapshot()))
}

fn known<T: TryFrom<i32>>(field: &str, value: i32) -> Result<T> {
    let unknown =
        |_| Error::new(Reason::InvalidRequest, format!("`{field}` is {value}, which this server does not know"));
    T::try_from(value).map_err(unknown)
}

#[tonic::async_trait]
impl pb::arena_service_server::ArenaService for Arena {
    type ConnectStream = BoxStream<crate::wire::encoded::ConnectResponse>;

    async fn connect(&self, request: Request<Streaming<pb::ConnectRequest>>) -> Reply<Self::ConnectStream> {
        let (mut incoming, runtime) = (request.into_inner(), self.0.clone());
        let first = timeout(HELLO_TIMEOUT, incoming.message()).await.unwrap_or(Ok(None))?;
        let no_hello = || Error::new(Reason::InvalidRequest, "a bot's first message must hold `hello`, with its name");
        let hello = first.and_then(|first| first.hello).ok_or_else(no_hello)?;
        let encoding: pb::BotEncoding = known("hello.encoding", hello.encoding)?;
        let connection = runtime.arena.lobby.admit(&hello.name, &hello.version)?;
        tracing::debug!(bot = hello.name.trim(), "connected");

        let answers = incoming.map(|message| match message {
            Ok(pb::ConnectRequest { hello: None, answers }) => Ok(answers.into_iter().map(bot::answer).collect()),
            Ok(_) => Err(Error::new(Reason::InvalidRequest, "`hello` belongs in the first message alone")),
            Err(status) => Err(Error::new(Reason::InvalidRequest, status.message())),
        });
        let serve = |outgoing: mpsc::Sender<_>| async move {
            let _ = outgoing.send(Ok(Batch::default())).await;
            connection.serve(answers, &outgoing, &runtime.arena.lobby.dismissed).await
        };
        self.stream(serve, move |batch| bot::batch(batch, encoding))
    }

    async fn create_tournament(
        &self,
        request: Request<pb::CreateTournamentRequest>,
    ) -> Reply<pb::CreateTournamentResponse> {
        let (caller, request) = accept(request);
        let roster = Roster::parse(&request.roster).map_err(Reason::InvalidRoster.wrap())?;
        let new = NewTournament { roster, request_id: decode::given(request.request_id), resume: request.resume };
        let created = self.0.create_tournament(&caller, new).await?;
        Ok(Response::new(pb::CreateTournamentResponse { tournament: whole(&created) }))
    }

    async fn get_tournament(&self, request: Request<pb::GetTournamentRequest>) -> Reply<pb::GetTournamentResponse> {
        let found = self.0.tournament(&request.get_ref().tournament_id).await?;
        Ok(Response::new(pb::GetTournamentResponse { tournament: whole(&found) }))
    }

    type WatchTournamentStream = BoxStream<pb::WatchTournamentResponse>;

    async fn watch_tournament(
        &self,
        request: Request<pb::WatchTournamentRequest>,
    ) -> Reply<Self::WatchTournamentStream> {
        let found = self.0.tournament(&request.get_ref().tournament_id).await?;
        let mut now = found.subscribe();
        let watch = |sender: mpsc::Sender<_>| async move {
            loop {
                let snapshot = now.borrow_and_update().clone();
                let over = snapshot.status.state != State::Running;
                if sender.send(Ok(snapshot)).await.is_err() || over {
                    return Ok(());
                }
                now.changed().await.map_err(|_| Error::shutting_down())?;
            }
        };
        self.stream(watch, move |now| pb::WatchTournamentResponse {
            tournament: Some(tournament::whole(&found.record, now)),
        })
    }

    async fn list_tournaments(
        &self,
        request: Request<pb::ListTournamentsRequest>,
    ) -> Reply<pb::ListTournamentsResponse> {
        let (caller, request) = accept(request);
        let (before, size) = page(&request.page_token, request.page_size)?;
        let (listed, next) = self.0.list_tournaments(&caller, before, size).await?;
        Ok(Response::new(pb::ListTournamentsResponse {
            tournaments: listed.iter().map(|saved| tournament::summary(&saved.record, &saved.status)).collect(),
            next_page_token: next.map(|key| key.to_string()).unwrap_or_default(),
        }))
    }

    async fn cancel_tournament(
        &self,
        request: Request<pb::CancelTournamentRequest>,
    ) -> Reply<pb::CancelTournamentResponse> {
        let (caller, request) = accept(request);
        let cancelled = self.0.cancel_tournament(&caller, &request.tournament_id).await?;
        Ok(Response::new(pb::CancelTournamentResponse { tournament: whole(&cancelled) }))
    }

    type ExportResultsStream = BoxStream<pb::ExportResultsResponse>;

    async fn export_results(&self, request: Request<pb::ExportResultsRequest>) -> Reply<Self::ExportResultsStream> {
        let (request, runtime) = (request.into_inner(), self.0.clone());
        let format: pb::ExportFormat = known("format", request.format)?;
        let mut export = Export::new(&runtime.tournament(&request.tournament_id).await?, format.into(), request.game)?;
        let write = |sender: mpsc::Sender<_>| async move {
            while let Some(text) = export.next_piece(&runtime.store).await? {
                let _ = sender.send(Ok(text)).await;
            }
            Ok(())
        };
        self.stream(write, |text| pb::ExportResultsResponse { text })
    }
}
