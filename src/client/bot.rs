//! A tournament bot's connection, and a built-in agent behind it.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};
use tonic::Streaming;

use super::{Client, ClientError, Patience};
use crate::{
    agent::{Agent, AgentSpec, catch_up},
    request::{ErrorCode, Refusal},
    wire::{decode, history, pb},
};

/// Plays as `name` until the server needs it no more. A lost server is tried again for `patience`.
pub async fn run_bot(address: &str, name: &str, spec: &AgentSpec, patience: Duration) -> Result<(), ClientError> {
    let patience = Patience::new(patience);
    patience.repeat(|| async { Client::connect(address).await?.play_as(name, spec, &patience).await }).await
}

/// The sending half of a bot's stream.
#[derive(Clone)]
pub(super) struct Answers(mpsc::UnboundedSender<pb::ConnectRequest>);

impl Answers {
    pub fn send(&self, turn_id: u64, choice: pb::bot_answer::Choice) {
        self.send_with_note(turn_id, choice, String::new());
    }

    pub fn send_with_note(&self, turn_id: u64, choice: pb::bot_answer::Choice, note: String) {
        let answers = vec![pb::BotAnswer { turn_id, choice: Some(choice), note }];
        let _ = self.0.send(pb::ConnectRequest { answers, ..Default::default() });
    }

    /// Once the stream has ended, its other turns will come again on the next.
    pub fn are_wanted(&self) -> bool {
        !self.0.is_closed()
    }
}

impl Client {
    pub(super) async fn join(
        &self,
        hello: pb::BotHello,
    ) -> Result<(Answers, Streaming<pb::ConnectResponse>), ClientError> {
        let (requests, outgoing) = mpsc::unbounded_channel();
        let hello = tokio_stream::once(pb::ConnectRequest { hello: Some(hello), ..Default::default() });
        let incoming = self.arena().connect(hello.chain(UnboundedReceiverStream::new(outgoing))).await?;
        Ok((Answers(requests), incoming.into_inner()))
    }

    /// Forfeits each game for this `cause`, until the stream ends.
    pub async fn give_up(
        &self,
        hello: pb::BotHello,
        cause: &str,
        log: &str,
        patience: &Patience,
    ) -> Result<(), ClientError> {
        let (answers, mut incoming) = self.join(hello).await?;
        patience.renew();
        let _ = answers.0.send(pb::ConnectRequest { log: log.to_owned(), ..Default::default() });
        while let Some(message) = incoming.message().await? {
            message
                .turns
                .iter()
                .for_each(|it| answers.send(it.turn_id, pb::bot_answer::Choice::Failure(cause.to_owned())));
        }
        Ok(())
    }

    /// Plays until the stream ends.
    pub async fn play_as(&self, name: &str, spec: &AgentSpec, patience: &Patience) -> Result<(), ClientError> {
        let mut agent = spec.build().map_err(ErrorCode::InvalidAgent.wrap())?;
        let profile = spec.profile_file().map(|file| format!(" @{}", file.id())).unwrap_or_default();
        let (name, version) = (name.to_owned(), format!("{} {}{profile}", spec.info().name, spec.info().version));
        let (answers, mut incoming) = self.join(pb::BotHello { name, version, ..Default::default() }).await?;
        patience.renew();
        while let Some(message) = incoming.message().await? {
            let (answers, spec) = (answers.clone(), spec.clone());
            let thinking = tokio::task::spawn_blocking(move || {
                for turn in message.turns.into_iter().take_while(|_| answers.are_wanted()) {
                    answers.send(turn.turn_id, choose(&mut *agent, &spec, turn)?);
                }
                Ok::<_, ClientError>(agent)
            });
            agent = thinking.await.map_err(Refusal::from)??;
        }
        Ok(())
    }
}

/// Each turn holds its whole game, so one agent serves every seat and forgets nothing on a reconnection.
fn choose(agent: &mut dyn Agent, spec: &AgentSpec, turn: pb::BotTurn) -> Result<pb::bot_answer::Choice, ClientError> {
    let observation = decode::required("observation", turn.observation)?;
    let (game, seed) = (history::from_observation(&observation)?, observation.agent_seed.parse());
    spec.check_rules(game.rules())?;
    let seat = game.table().to_move();
    catch_up(agent, &game, seat, seed.map_err(ErrorCode::InvalidSituation.wrap())?);
    Ok(pb::bot_answer::Choice::Move(agent.act(&game.state().view(seat)).into()))
}
