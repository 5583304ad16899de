//! `ArenaService`.

use std::{sync::Arc, time::Duration};

use tokio::{sync::mpsc, time::timeout};
use tokio_stream::StreamExt;
use tonic::{Request, Response, Streaming, codegen::BoxStream};

use super::{
    Reply, accept, page,
    streams::{StreamSender, Streams, revoked},
};
use crate::{
    arena::tournament::{Roster, check_name, report::TournamentState},
    request::{ErrorCode, Refusal, fields},
    runtime::{
        Runtime,
        keys::KeyHolder,
        tournament::{BotBatch, Export, NewTournament, Tournament},
    },
    wire::{bot, decode, pb, tournament},
};

const HELLO_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Arena {
    pub runtime: Arc<Runtime>,
    pub streams: Streams,
}

fn whole(found: &Tournament) -> Option<pb::Tournament> {
    Some(tournament::whole(&found.record, found.snapshot()))
}

#[tonic::async_trait]
impl pb::arena_service_server::ArenaService for Arena {
    type ConnectStream = BoxStream<crate::wire::encoded::ConnectResponse>;

    async fn connect(&self, request: Request<Streaming<pb::ConnectRequest>>) -> Reply<Self::ConnectStream> {
        let (revoked, (caller, mut incoming), runtime) = (revoked(&request), accept(request), self.runtime.clone());
        let first = timeout(HELLO_TIMEOUT, incoming.message()).await.unwrap_or(Ok(None))?;
        let no_hello =
            || Refusal::new(ErrorCode::InvalidRequest, "a bot's first message must hold `hello`, with its name");
        let hello = first.and_then(|first| first.hello).ok_or_else(no_hello)?;
        let encoding: pb::BotEncoding = decode::known("hello.encoding", hello.encoding)?;
        // The lobby says what is wrong with a bad name.
        if let (Some(keys), Ok(name)) = (&runtime.keys, check_name(&hello.name)) {
            keys.claim_bot_name(&runtime.store, &caller.name, &name).await?;
        }
        let holder = KeyHolder { name: caller.name.clone(), revoked: revoked.0.clone() };
        let connection = runtime.tournaments.lobby.admit(&hello.name, &hello.version, holder)?;
        tracing::debug!(bot = hello.name.trim(), "connected");

        let answers = incoming.map(|message| match message {
            Ok(pb::ConnectRequest { hello: None, answers }) => Ok(answers.into_iter().map(bot::answer).collect()),
            Ok(_) => Err(Refusal::new(ErrorCode::InvalidRequest, "`hello` belongs in the first message alone")),
            Err(status) => Err(Refusal::new(ErrorCode::InvalidRequest, status.message())),
        });
        let serve = |outgoing: mpsc::Sender<_>| async move {
            let _ = outgoing.send(Ok(BotBatch::default())).await;
            let serving = connection.serve(answers, &outgoing, &runtime.tournaments.lobby.dismissed);
            let Some(keys) = &runtime.keys else { return serving.await };
            tokio::select! {
                served = serving => served,
                error = keys.until_name_is_lost(&caller.name, hello.name.trim()) => Err(error),
            }
        };
        self.streams.start(revoked, serve, move |batch| bot::batch(batch, encoding))
    }

    async fn create_tournament(
        &self,
        request: Request<pb::CreateTournamentRequest>,
    ) -> Reply<pb::CreateTournamentResponse> {
        let (caller, request) = accept(request);
        let roster = Roster::parse(&request.roster).map_err(ErrorCode::InvalidRoster.wrap())?;
        let new = NewTournament { roster, request_id: fields::given(request.request_id), resume: request.resume };
        let (created, resumed) = self.runtime.create_tournament(&caller, new).await?;
        Ok(Response::new(pb::CreateTournamentResponse { tournament: whole(&created), resumed }))
    }

    async fn get_tournament(&self, request: Request<pb::GetTournamentRequest>) -> Reply<pb::GetTournamentResponse> {
        let (caller, request) = accept(request);
        let found = self.runtime.own_tournament(&caller, &request.tournament_id).await?;
        Ok(Response::new(pb::GetTournamentResponse { tournament: whole(&found) }))
    }

    type WatchTournamentStream = BoxStream<pb::WatchTournamentResponse>;

    async fn watch_tournament(
        &self,
        request: Request<pb::WatchTournamentRequest>,
    ) -> Reply<Self::WatchTournamentStream> {
        let (revoked, (caller, request)) = (revoked(&request), accept(request));
        let found = self.runtime.own_tournament(&caller, &request.tournament_id).await?;
        let mut now = found.subscribe();
        let watch = |stream_sender: StreamSender<_>| async move {
            loop {
                let snapshot = now.borrow_and_update().clone();
                let over = snapshot.status.state != TournamentState::Running;
                stream_sender.send(snapshot).await?;
                if over {
                    return Ok(());
                }
                now.changed().await.map_err(|_| Refusal::shutting_down())?;
            }
        };
        self.streams.limited(revoked, watch, move |now| pb::WatchTournamentResponse {
            tournament: Some(tournament::whole(&found.record, now)),
        })
    }

    async fn list_tournaments(
        &self,
        request: Request<pb::ListTournamentsRequest>,
    ) -> Reply<pb::ListTournamentsResponse> {
        let (caller, request) = accept(request);
        let (before, size) = page(&request.page_token, request.page_size)?;
        let (listed, next) = self.runtime.list_tournaments(&caller, before, size).await?;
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
        let cancelled = self.runtime.cancel_tournament(&caller, &request.tournament_id).await?;
        Ok(Response::new(pb::CancelTournamentResponse { tournament: whole(&cancelled) }))
    }

    async fn delete_tournament(
        &self,
        request: Request<pb::DeleteTournamentRequest>,
    ) -> Reply<pb::DeleteTournamentResponse> {
        let (caller, request) = accept(request);
        self.runtime.delete_tournament(&caller, &request.tournament_id).await?;
        Ok(Response::new(pb::DeleteTournamentResponse {}))
    }

    type ExportResultsStream = BoxStream<pb::ExportResultsResponse>;

    async fn export_results(&self, request: Request<pb::ExportResultsRequest>) -> Reply<Self::ExportResultsStream> {
        let (revoked, (caller, request), runtime) = (revoked(&request), accept(request), self.runtime.clone());
        let export_options = tournament::export_options(&request)?;
        let found = runtime.own_tournament(&caller, &request.tournament_id).await?;
        let mut export = Export::new(&found, export_options)?;
        let write = |stream_sender: StreamSender<_>| async move {
            while let Some(text) = export.next_piece(&runtime.store).await? {
                stream_sender.send(text).await?;
            }
            Ok(())
        };
        self.streams.limited(revoked, write, |text| pb::ExportResultsResponse { text })
    }
}
