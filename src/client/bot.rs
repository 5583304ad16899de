//! A built-in agent as a tournament bot.

use std::time::{Duration, Instant};

use backon::{ConstantBuilder, Retryable};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};

use super::{Client, ClientError, reason};
use crate::{
    agent::{Agent, AgentSpec, catch_up},
    request::{ErrorCode, Refusal, Result},
    wire::{decode, history, pb},
};

const RETRY_EVERY: Duration = Duration::from_millis(250);

/// Plays as `name` until the server needs it no more. A lost server is tried again for `patience`.
pub async fn run_bot(
    address: &str,
    name: &str,
    spec: &AgentSpec,
    patience: Duration,
) -> std::result::Result<(), ClientError> {
    let last_heard = Mutex::new(Instant::now());
    let play = || async {
        let mut connected = false;
        let played = async { Client::connect(address).await?.play_as(name, spec, &mut connected).await }.await;
        if connected {
            *last_heard.lock() = Instant::now();
        }
        played
    };
    let retries = play.retry(ConstantBuilder::new().with_delay(RETRY_EVERY).without_max_times());
    retries.when(|error| is_lost(error) && last_heard.lock().elapsed() < patience).await
}

fn is_lost(error: &ClientError) -> bool {
    match error {
        ClientError::Unreachable { .. } => true,
        // A broken connection has no reason, and any of several codes.
        ClientError::Refused(status) => status.code() == tonic::Code::Unavailable || reason(status).is_none(),
        _ => false,
    }
}

impl Client {
    async fn play_as(
        &self,
        name: &str,
        spec: &AgentSpec,
        connected: &mut bool,
    ) -> std::result::Result<(), ClientError> {
        let mut agent = spec.build().map_err(ErrorCode::InvalidAgent.wrap())?;
        let version = format!("{} {}", spec.info().name, spec.info().version);
        let hello = pb::BotHello { name: name.to_owned(), version, ..Default::default() };
        let (requests, outgoing) = mpsc::unbounded_channel();
        let hello = tokio_stream::once(pb::ConnectRequest { hello: Some(hello), answers: Vec::new() });
        let mut incoming =
            self.arena().connect(hello.chain(UnboundedReceiverStream::new(outgoing))).await?.into_inner();
        *connected = true;
        while let Some(message) = incoming.message().await? {
            let requests = requests.clone();
            let thinking = tokio::task::spawn_blocking(move || {
                for turn in message.turns {
                    let answers = vec![answer(&mut *agent, turn)?];
                    let _ = requests.send(pb::ConnectRequest { hello: None, answers });
                }
                Ok::<_, Refusal>(agent)
            });
            agent = thinking.await.map_err(Refusal::from)??;
        }
        Ok(())
    }
}

/// Each turn holds its whole game, so one agent serves every seat and forgets nothing on a reconnection.
fn answer(agent: &mut dyn Agent, turn: pb::BotTurn) -> Result<pb::BotAnswer> {
    let observation = decode::required("observation", turn.observation)?;
    let (game, seed) = (history::from_observation(&observation)?, observation.agent_seed.parse());
    let seat = game.table().to_move();
    catch_up(agent, &game, seat, seed.map_err(ErrorCode::InvalidSituation.wrap())?);
    let choice = pb::bot_answer::Choice::Move(agent.act(&game.state().view(seat)).into());
    Ok(pb::BotAnswer { turn_id: turn.turn_id, choice: Some(choice) })
}
