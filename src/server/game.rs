//! `GameService`.

use std::sync::Arc;

use tonic::{Request, Response, codegen::BoxStream};

use super::{
    Reply, accept, page,
    streams::{StreamSender, Streams, revoked},
};
use crate::{
    formats::hanab_live,
    game::Game,
    request::{ErrorCode, Refusal, Result},
    runtime::{GameAccess, Runtime},
    store::Abandoner,
    wire::{
        decode,
        encode::{self, Viewer, event_count},
        encoded, pb,
    },
};

pub struct Games(pub Arc<Runtime>, pub Streams);

#[tonic::async_trait]
impl pb::game_service_server::GameService for Games {
    async fn create_game(&self, request: Request<pb::CreateGameRequest>) -> Reply<pb::CreateGameResponse> {
        let (caller, request) = accept(request);
        let profiles =
            self.0.profiles_in(&caller, Vec::from_iter(request.seats.iter().map(|seat| &seat.agent))).await?;
        let new = decode::new_game(request, &|name| profiles.find(name))?;
        new.seats.iter().flat_map(|seat| &seat.agent).try_for_each(|agent| self.0.limits.check_search(agent, 1))?;
        let created = self.0.create_game(&caller, new).await?;
        Ok(Response::new(pb::CreateGameResponse {
            game: Some(encode::summary(&created.saved.record, &created.saved.game)),
            seat_tokens: created.seat_tokens.into_iter().map(Option::unwrap_or_default).collect(),
            host_token: created.host_token,
        }))
    }

    async fn observe(&self, request: Request<pb::ObserveRequest>) -> Reply<encoded::ObserveResponse> {
        let (caller, request) = accept(request);
        let access = self.0.access(&caller, &request.game_id, &request.token).await?;
        let game = if request.wait { access.until_own_turn().await? } else { access.table.game()? };
        Ok(Response::new(encoded::ObserveResponse {
            observation: encoded::callers_observation(&access, &game, request.brief),
        }))
    }

    async fn act(&self, request: Request<pb::ActRequest>) -> Reply<encoded::ActResponse> {
        let (caller, request) = accept(request);
        let access = self.0.access(&caller, &request.game_id, &request.token).await?;
        let turn = request.turn as usize;
        let mut game = access.act(turn, decode::action(request.r#move)?).await?;
        let event = viewer(&access).events(&game, turn).into_iter().next();
        if request.wait {
            game = access.until_turn_after(turn).await?;
        }
        Ok(Response::new(encoded::ActResponse {
            event,
            observation: encoded::callers_observation(&access, &game, request.brief),
        }))
    }

    type WatchStream = BoxStream<pb::WatchResponse>;

    async fn watch(&self, request: Request<pb::WatchRequest>) -> Reply<Self::WatchStream> {
        let (revoked, (caller, request)) = (revoked(&request), accept(request));
        let access = self.0.access(&caller, &request.game_id, &request.token).await?;
        let (from, count) = (request.from_number() as usize, event_count(&*access.table.game()?));
        if from > count {
            let message = format!("`from_number` is {from}, but the next event is number {count}");
            return Err(Refusal::new(ErrorCode::InvalidRequest, message).into());
        }
        // A guest's stream counts for the game's owner.
        let key = if caller.stranger { access.table.record.owner.clone() } else { caller.name };
        let send =
            |stream_sender| async move { send_events(&access, from, request.with_observations, stream_sender).await };
        self.1.limited(&key, revoked, send, |reply| reply)
    }

    async fn abandon_game(&self, request: Request<pb::AbandonGameRequest>) -> Reply<pb::AbandonGameResponse> {
        let (caller, request) = accept(request);
        let access = self.0.access_to_end(&caller, &request.game_id, &request.token).await?;
        let game = access.abandon().await?;
        Ok(Response::new(pb::AbandonGameResponse { game: Some(encode::summary(&access.table.record, &game)) }))
    }

    async fn get_replay(&self, request: Request<pb::GetReplayRequest>) -> Reply<pb::GetReplayResponse> {
        let (caller, request) = accept(request);
        let access = self.0.access(&caller, &request.game_id, &request.token).await?;
        let (mut game, record) = (access.face_up()?, &access.table.record);
        if let Some(&Abandoner::Seat(seat)) = record.abandoner.get() {
            Arc::make_mut(&mut game).terminate_by(seat);
        }
        let names: Vec<String> = record.seats.iter().map(|player| player.name.clone()).collect();
        let seeded = access.may_know_seed().then_some(record);
        let file = match request.for_site {
            true => hanab_live::write_for_site(&game, &names).map_err(ErrorCode::InvalidRules.wrap())?,
            false => hanab_live::write(&game, &names).map_err(Refusal::internal)?,
        };
        Ok(Response::new(pb::GetReplayResponse {
            game: Some(encode::summary(record, &game)),
            deck: Some(pb::Deck {
                cards: game.deck().into_iter().flatten().map(Into::into).collect(),
                text: String::new(),
            }),
            events: Viewer::Above.events(&game, 0),
            seed: seeded.map(|record| record.seed.text().to_owned()).unwrap_or_default(),
            deal: seeded.map(|record| record.deal),
            file_text: file.to_string(),
        }))
    }

    async fn list_games(&self, request: Request<pb::ListGamesRequest>) -> Reply<pb::ListGamesResponse> {
        let (caller, request) = accept(request);
        let (before, size) = page(&request.page_token, request.page_size)?;
        let (games, next) = self.0.list_games(&caller, request.finished, before, size).await?;
        Ok(Response::new(pb::ListGamesResponse {
            games: games.iter().map(|saved| encode::summary(&saved.record, &saved.game)).collect(),
            next_page_token: next.map(|key| key.to_string()).unwrap_or_default(),
        }))
    }

    async fn delete_game(&self, request: Request<pb::DeleteGameRequest>) -> Reply<pb::DeleteGameResponse> {
        let (caller, request) = accept(request);
        let access = self.0.access_to_end(&caller, &request.game_id, &request.token).await?;
        caller.check_owns("game", &access.table.record.owner)?;
        access.delete().await?;
        Ok(Response::new(pb::DeleteGameResponse {}))
    }
}

fn viewer(access: &GameAccess) -> Viewer {
    access.role.seat().into()
}

fn brief_observation(access: &GameAccess, game: &Game) -> pb::Observation {
    pb::Observation {
        game_id: access.table.record.id.clone(),
        agent_seed: access.role.seat().map(|seat| access.table.agent_seed(seat).to_string()).unwrap_or_default(),
        ..viewer(access).observation(game, true)
    }
}

/// Sends the events from number `next` until the game ends.
async fn send_events(
    access: &GameAccess,
    mut next: usize,
    with_observations: bool,
    stream_sender: StreamSender<pb::WatchResponse>,
) -> Result<()> {
    let mut about = Some(encode::summary(&access.table.record, &*access.table.game()?));
    loop {
        let game = access.until(move |game| event_count(game) > next).await?;
        for event in viewer(access).events(&game, next) {
            next += 1;
            // Only the end has no turn after it.
            let observe = || brief_observation(access, game.at_turn(next).as_ref().unwrap_or(&game));
            let observation = with_observations.then(observe);
            stream_sender.send(pb::WatchResponse { event: Some(event), observation, game: about.take() }).await?;
        }
        if game.end().is_some() {
            return Ok(());
        }
    }
}
