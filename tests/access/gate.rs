//! A partner that keeps a tournament from ending until the test has acted.

use std::time::Duration;

use hanabi_arena::{
    agent::{AgentSpec, catch_up},
    client::Client,
    wire::{history, pb},
};
use tokio::sync::{mpsc, watch};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Status;

/// Seats "mine" beside the partner. With few games at once, some are over before the first held one starts.
pub const GATED_ROSTER: &str =
    "deals = 60\nconcurrency = 8\nmove_seconds = 600\nlineup = [{seats = ['mine', 'gated']}]";
const FIRST_HELD_GAME: u32 = 20;

/// The bot "gated" plays as `iggi`, but stops at the first held game until this is opened.
pub struct Gate(watch::Sender<bool>);

impl Gate {
    pub fn closed(client: &Client) -> Gate {
        let (client, (gate, mut is_open)) = (client.clone(), watch::channel(false));
        tokio::spawn(async move {
            while is_open.has_changed().is_ok() {
                // The server may have been killed, and is then tried again.
                let _ = play(&client, &mut is_open).await;
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        });
        Gate(gate)
    }

    pub fn open(&self) {
        self.0.send_replace(true);
    }
}

async fn play(client: &Client, is_open: &mut watch::Receiver<bool>) -> Result<(), Status> {
    let (requests, outgoing) = mpsc::unbounded_channel();
    let hello = Some(pb::BotHello { name: "gated".into(), ..Default::default() });
    requests.send(pb::ConnectRequest { hello, ..Default::default() }).unwrap();
    let mut incoming = client.arena().connect(UnboundedReceiverStream::new(outgoing)).await?.into_inner();
    let mut agent = "iggi".parse::<AgentSpec>().unwrap().build().unwrap();
    while let Some(message) = incoming.message().await? {
        for turn in message.turns {
            let number: u32 = turn.game_id.rsplit_once('-').unwrap().1.parse().unwrap();
            let _ = is_open.wait_for(|&is_open| is_open || number < FIRST_HELD_GAME).await;
            let seen = turn.observation.unwrap();
            let game = history::from_observation(&seen).unwrap();
            let seat = game.table().to_move();
            catch_up(&mut *agent, &game, seat, seen.agent_seed.parse().unwrap());
            let choice = Some(pb::bot_answer::Choice::Move(agent.act(&game.state().view(seat)).into()));
            let answers = vec![pb::BotAnswer { turn_id: turn.turn_id, choice, ..Default::default() }];
            let _ = requests.send(pb::ConnectRequest { answers, ..Default::default() });
        }
    }
    Ok(())
}
