//! A built-in agent as a tournament bot.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};

use super::{Client, ClientError, Patience};
use crate::{
    agent::{Agent, AgentSpec, catch_up},
    request::{ErrorCode, Refusal, Result},
    wire::{decode, history, pb},
};

/// Plays as `name` until the server needs it no more. A lost server is tried again for `patience`.
pub async fn run_bot(
    address: &str,
    name: &str,
    spec: &AgentSpec,
    patience: Duration,
) -> std::result::Result<(), ClientError> {
    let patience = Patience::new(patience);
    patience.repeat(|| async { Client::connect(address).await?.play_as(name, spec, &patience).await }).await
}

impl Client {
    /// Plays until the stream ends.
    pub async fn play_as(
        &self,
        name: &str,
        spec: &AgentSpec,
        patience: &Patience,
    ) -> std::result::Result<(), ClientError> {
        let mut agent = spec.build().map_err(ErrorCode::InvalidAgent.wrap())?;
        let version = format!("{} {}", spec.info().name, spec.info().version);
        let hello = pb::BotHello { name: name.to_owned(), version, ..Default::default() };
        let (requests, outgoing) = mpsc::unbounded_channel();
        let hello = tokio_stream::once(pb::ConnectRequest { hello: Some(hello), answers: Vec::new() });
        let mut incoming =
            self.arena().connect(hello.chain(UnboundedReceiverStream::new(outgoing))).await?.into_inner();
        patience.renew();
        while let Some(message) = incoming.message().await? {
            let requests = requests.clone();
            let thinking = tokio::task::spawn_blocking(move || {
                // Once the stream has ended, the other turns will come again on the next.
                for turn in message.turns.into_iter().take_while(|_| !requests.is_closed()) {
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
