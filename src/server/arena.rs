//! `ArenaService`.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_stream::StreamExt;
use tonic::{Request, Response, Streaming, codegen::BoxStream};

use super::{
    Reply, accept, page,
    streams::{StreamSender, Streams, revoked},
};
use crate::{
    arena::tournament::{Roster, check_new_name, report::TournamentState},
    request::{ErrorCode, Refusal, Result, fields},
    runtime::{
        Caller, Effort, Runtime,
        keys::KeyHolder,
        tournament::{
            BotBatch, EarlierRun, Export, ExportThreads, Instruction, NewTournament, ShownTournament, StartedBot,
            Tournament, bot_keys, stored_ladder,
        },
    },
    store::SavedTournament,
    text::excerpt,
    wire::{bot, decode, ladder, pb, tournament},
};

const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a started bot is kept after its tournament, so that whoever started it hears of the end first.
const KEPT_AFTER_END: Duration = Duration::from_secs(2);

pub struct Arena {
    pub runtime: Arc<Runtime>,
    pub streams: Streams,
}

fn whole(found: &Tournament) -> Option<pb::Tournament> {
    Some(tournament::whole(&found.record, found.snapshot(), false))
}

/// Those of its commands, if the caller starts them or its maker did.
fn needed_keys(Tournament { record, .. }: &Tournament, starts_bots: bool) -> HashMap<String, String> {
    if starts_bots || record.commands_folder.is_some() { bot_keys(record) } else { HashMap::new() }
}

impl Arena {
    /// Refuses a name that is not the caller's. Gives the key for which the connection counts.
    async fn check_bot_name(&self, caller: Caller, started: Option<&StartedBot>, name: &str) -> Result<String> {
        match (started, &self.runtime.keys, check_new_name(name)) {
            (Some(bot), ..) if bot.name.to_lowercase() != name.trim().to_lowercase() => {
                let message =
                    format!("this key plays the bot {}; use $HANABI_BOT_NAME in the hello", excerpt(&bot.name));
                return Err(Refusal::new(ErrorCode::NotOwner, message));
            }
            (Some(bot), ..) => return Ok(bot.tournament.record.owner.clone()),
            (None, Some(keys), Ok(name)) => keys.claim_bot_name(&self.runtime.store, &caller.name, &name).await?,
            // The lobby says what is wrong with a bad name.
            _ => {}
        }
        Ok(caller.name)
    }
}

#[tonic::async_trait]
impl pb::arena_service_server::ArenaService for Arena {
    type ConnectStream = BoxStream<crate::wire::encoded::ConnectResponse>;

    async fn connect(&self, request: Request<Streaming<pb::ConnectRequest>>) -> Reply<Self::ConnectStream> {
        let started = request.extensions().get::<StartedBot>().cloned();
        let (revoked, (caller, mut incoming), runtime) = (revoked(&request), accept(request), self.runtime.clone());
        let first = timeout(HELLO_TIMEOUT, incoming.message()).await.unwrap_or(Ok(None))?;
        let no_hello =
            || Refusal::new(ErrorCode::InvalidRequest, "a bot's first message must hold `hello`, with its name");
        let hello = first.and_then(|first| first.hello).ok_or_else(no_hello)?;
        let format = bot::TurnFormat {
            encoding: decode::known("hello.encoding", hello.encoding)?,
            every_turn: hello.every_turn,
        };
        let key = self.check_bot_name(caller, started.as_ref(), &hello.name).await?;
        let (holder, place) = (
            KeyHolder { name: key.clone(), revoked: revoked.0.clone() },
            runtime.quotas.bot_connections.claim(&key, 1)?,
        );
        let only_for = started.as_ref().map(|bot| bot.tournament.record.key);
        let connection =
            runtime.tournaments.lobby.admit(&hello.name, bot::hello(&hello), holder.clone(), only_for, place)?;
        tracing::debug!(bot = hello.name.trim(), "connected");

        let answers = incoming.map(|message| match message {
            Ok(message) if message.hello.is_none() => Ok(bot::message(message)),
            Ok(_) => Err(Refusal::new(ErrorCode::InvalidRequest, "`hello` belongs in the first message alone")),
            Err(status) => Err(Refusal::new(ErrorCode::InvalidRequest, status.message())),
        });
        let serve = |outgoing: mpsc::Sender<_>| async move {
            let _ = outgoing.send(Ok(BotBatch::default())).await;
            let serving = connection.serve(answers, &outgoing, &runtime.tournaments.lobby.dismissed);
            let unwanted = async {
                match (started, &runtime.keys) {
                    (Some(bot), _) => {
                        bot.tournament.until_over().await?;
                        sleep(KEPT_AFTER_END).await;
                        Ok(())
                    }
                    (None, Some(keys)) => Err(keys.until_name_is_lost(&holder.name, hello.name.trim()).await),
                    (None, None) => std::future::pending().await,
                }
            };
            tokio::select! {
                served = serving => served,
                ended = unwanted => ended,
            }
        };
        self.streams.start(&key, revoked, serve, move |batch| format.batch(batch))
    }

    async fn create_tournament(
        &self,
        request: Request<pb::CreateTournamentRequest>,
    ) -> Reply<pb::CreateTournamentResponse> {
        let (caller, request) = accept(request);
        let name_agents = move |_: &_| Ok((Roster::agents_named(&request.roster), request.roster));
        let (agents, text) = self.runtime.think(&caller, Effort::Quick, name_agents).await?;
        let profiles = self.runtime.profiles_in(&caller, Vec::from_iter(&agents)).await?;
        let parse = move |_: &_| {
            Roster::parse_with_profiles(&text, &|name| profiles.find(name)).map_err(ErrorCode::InvalidRoster.wrap())
        };
        let roster = self.runtime.think(&caller, Effort::Quick, parse).await?;
        let (request_id, commands_folder) = (fields::given(request.request_id), fields::given(request.commands_folder));
        let earlier = match (request.replay_forfeits, request.resume, request.only_if_built_in) {
            (true, ..) => EarlierRun::ReplayForfeits,
            (_, true, true) => EarlierRun::ResumeIfBuiltIn,
            (_, true, false) => EarlierRun::Resume,
            (_, false, _) => EarlierRun::Ignore,
        };
        let starts_bots = commands_folder.is_some();
        let new = NewTournament { roster, request_id, earlier, commands_folder, submission: None };
        let (created, resumed) = self.runtime.create_tournament(&caller, new).await?;
        let bot_keys = needed_keys(&created, starts_bots);
        Ok(Response::new(pb::CreateTournamentResponse { tournament: whole(&created), resumed, bot_keys }))
    }

    async fn get_tournament(&self, request: Request<pb::GetTournamentRequest>) -> Reply<pb::GetTournamentResponse> {
        let (caller, request) = accept(request);
        let ShownTournament { tournament: found, entered } =
            self.runtime.shown_tournament(&caller, &request.tournament_id).await?;
        let tournament = Some(tournament::whole(&found.record, found.snapshot(), entered.is_some()));
        Ok(Response::new(pb::GetTournamentResponse { tournament }))
    }

    type WatchTournamentStream = BoxStream<pb::WatchTournamentResponse>;

    async fn watch_tournament(
        &self,
        request: Request<pb::WatchTournamentRequest>,
    ) -> Reply<Self::WatchTournamentStream> {
        let (revoked, (caller, request)) = (revoked(&request), accept(request));
        let ShownTournament { tournament: found, entered } =
            self.runtime.shown_tournament(&caller, &request.tournament_id).await?;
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
        self.streams.limited(&caller.name, revoked, watch, move |now| pb::WatchTournamentResponse {
            tournament: Some(tournament::whole(&found.record, now, entered.is_some())),
        })
    }

    async fn list_tournaments(
        &self,
        request: Request<pb::ListTournamentsRequest>,
    ) -> Reply<pb::ListTournamentsResponse> {
        let (caller, request) = accept(request);
        let (before, size) = page(&request.page_token, request.page_size)?;
        let (listed, next) = self.runtime.list_tournaments(&caller, request.with_entered, before, size).await?;
        let summary =
            |it: &SavedTournament| tournament::summary(&it.record, &it.status, it.record.owner != caller.name);
        Ok(Response::new(pb::ListTournamentsResponse {
            tournaments: listed.iter().map(summary).collect(),
            next_page_token: next.map(|key| key.to_string()).unwrap_or_default(),
        }))
    }

    async fn pause_tournament(
        &self,
        request: Request<pb::PauseTournamentRequest>,
    ) -> Reply<pb::PauseTournamentResponse> {
        let (caller, request) = accept(request);
        let paused = self.runtime.instruct(&caller, &request.tournament_id, Instruction::Pause).await?;
        Ok(Response::new(pb::PauseTournamentResponse { tournament: whole(&paused) }))
    }

    async fn resume_tournament(
        &self,
        request: Request<pb::ResumeTournamentRequest>,
    ) -> Reply<pb::ResumeTournamentResponse> {
        let (caller, request) = accept(request);
        let instruction = if request.replay_forfeits { Instruction::ReplayForfeits } else { Instruction::Resume };
        let resumed = self.runtime.instruct(&caller, &request.tournament_id, instruction).await?;
        Ok(Response::new(pb::ResumeTournamentResponse { tournament: whole(&resumed) }))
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
        let found = runtime.shown_tournament(&caller, &request.tournament_id).await?;
        let threads = ExportThreads { pool: runtime.exports.clone(), caller: caller.sharer().into_owned() };
        let mut export = Export::new(&runtime.store, threads, found, export_options).await?;
        let write = |stream_sender: StreamSender<_>| async move {
            while let Some(text) = export.next_piece(&runtime.store).await? {
                stream_sender.send(text).await?;
            }
            Ok(())
        };
        self.streams.limited(&caller.name, revoked, write, |text| pb::ExportResultsResponse { text })
    }

    async fn get_ladder(&self, request: Request<pb::GetLadderRequest>) -> Reply<pb::GetLadderResponse> {
        let (caller, request) = accept(request);
        let (format, found) = (decode::known("format", request.format)?, stored_ladder(&self.runtime.store).await?);
        let show = move |_: &_| ladder::shown(found.standings(), format);
        Ok(Response::new(self.runtime.think(&caller, Effort::Medium, show).await?))
    }

    async fn enter_ladder(&self, request: Request<pb::EnterLadderRequest>) -> Reply<pb::EnterLadderResponse> {
        let (caller, request) = accept(request);
        let profiles = self.runtime.profiles_in(&caller, vec![&request.agent]).await?;
        let read = move |_: &_| ladder::new_entry(request, &|name| profiles.find(name));
        let new = self.runtime.think(&caller, Effort::Quick, read).await?;
        let starts_bot = new.commands_folder.is_some();
        let (entry, resumed) = self.runtime.enter_ladder(&caller, new).await?;
        let bot_keys = needed_keys(&entry, starts_bot);
        Ok(Response::new(pb::EnterLadderResponse { tournament: whole(&entry), resumed, bot_keys }))
    }

    async fn open_ladder(&self, request: Request<pb::OpenLadderRequest>) -> Reply<pb::OpenLadderResponse> {
        let (caller, request) = accept(request);
        self.runtime.open_ladder(&caller, ladder::new_ladder(request)?).await?;
        Ok(Response::new(pb::OpenLadderResponse {}))
    }

    async fn close_ladder(&self, request: Request<pb::CloseLadderRequest>) -> Reply<pb::CloseLadderResponse> {
        let (caller, request) = accept(request);
        self.runtime.close_ladder(&caller, Some(request.deals).filter(|&deals| deals > 0)).await?;
        Ok(Response::new(pb::CloseLadderResponse {}))
    }

    async fn remove_ladder_entry(
        &self,
        request: Request<pb::RemoveLadderEntryRequest>,
    ) -> Reply<pb::RemoveLadderEntryResponse> {
        let (caller, request) = accept(request);
        self.runtime.remove_ladder_entry(&caller, &ladder::name("name", &request.name)?).await?;
        Ok(Response::new(pb::RemoveLadderEntryResponse {}))
    }
}
