use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use hanabi_arena::{
    client::{self, Client},
    wire::pb,
};
use tempfile::TempDir;
use tonic::{Code, Status};

pub const POSITION: &str = r#"
stacks = "B4"
hands = ["R5=RY:5 Y5=RY:5 B5=RYB:5 G2 G3", "B1 Y1 Y4 W1 W4"]
"#;

pub fn hanabi() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hanabi"))
}

pub struct Server {
    pub process: Child,
    pub address: String,
    pub client: Client,
    pub folder: TempDir,
}

async fn launch(mut command: Command, folder: &TempDir) -> (Child, String, Client) {
    command.args(["serve", "--listen", "127.0.0.1:0", "--db"]).arg(folder.path().join("games.db"));
    let mut process = command.env("HANABI_LOG", "warn").stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let address = line.trim().strip_prefix("listening on ").unwrap().to_owned();
    let client = Client::connect(&address).await.unwrap();
    (process, address, client)
}

impl Server {
    pub async fn start() -> Self {
        Self::start_in(TempDir::new().unwrap(), hanabi()).await
    }

    /// Runs `command` with the arguments of `serve`, on `games.db` in `folder`.
    pub async fn start_in(folder: TempDir, command: Command) -> Self {
        let (process, address, client) = launch(command, &folder).await;
        Self { process, address, client, folder }
    }

    pub async fn kill_and_restart(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        (self.process, self.address, self.client) = launch(hanabi(), &self.folder).await;
    }

    pub async fn try_create(&self, request: pb::CreateGameRequest) -> Result<Table, Status> {
        Table::create(&self.client, request).await
    }

    pub async fn create(&self, request: pb::CreateGameRequest) -> Table {
        self.try_create(request).await.unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// An empty agent is an external seat, and an empty seed a secret one.
pub fn game(agents: &[&str], seed: &str) -> pb::CreateGameRequest {
    let seats = agents.iter().map(|&agent| pb::Player { agent: agent.into(), ..Default::default() }).collect();
    pb::CreateGameRequest { seats, seed: seed.into(), ..Default::default() }
}

pub fn fork(original: &Table, token: &str, turn: u32) -> pb::CreateGameRequest {
    let fork = pb::Fork { source: Some(pb::fork::Source::GameId(original.id.clone())), token: token.into(), turn };
    pb::CreateGameRequest { cards: Some(pb::create_game_request::Cards::Fork(fork)), ..Default::default() }
}

pub fn play(slot: u32) -> pb::Move {
    pb::Move { kind: Some(pb::r#move::Kind::Play(slot)) }
}

pub fn situation(source: pb::situation::Source) -> pb::Situation {
    pb::Situation { source: Some(source), ..Default::default() }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Status>, code: Code, reason: &str) {
    let Err(status) = result else { panic!("the call was accepted, not refused with {reason}") };
    assert_eq!((status.code(), client::reason(&status)), (code, Some(reason)), "{}", status.message());
}

#[derive(Clone)]
pub struct Table {
    pub client: Client,
    pub id: String,
    pub tokens: Vec<String>,
    pub host: String,
}

impl Table {
    pub async fn create(client: &Client, request: pb::CreateGameRequest) -> Result<Self, Status> {
        let created = client.games().create_game(request).await?.into_inner();
        let (id, client) = (created.game.unwrap().game_id, client.clone());
        Ok(Self { client, id, tokens: created.seat_tokens, host: created.host_token })
    }

    pub async fn try_observe(&self, token: &str, wait: bool) -> Result<pb::Observation, Status> {
        let request = pb::ObserveRequest { game_id: self.id.clone(), token: token.into(), wait, brief: false };
        Ok(self.client.games().observe(request).await?.into_inner().observation.unwrap())
    }

    pub async fn observe(&self, seat: usize) -> pb::Observation {
        self.try_observe(&self.tokens[seat], false).await.unwrap()
    }

    pub async fn act(&self, seat: usize, turn: u32, action: pb::Move, wait: bool) -> Result<pb::ActResponse, Status> {
        let (game_id, token) = (self.id.clone(), self.tokens[seat].clone());
        let request = pb::ActRequest { game_id, token, turn, r#move: Some(action), wait, brief: false };
        Ok(self.client.games().act(request).await?.into_inner())
    }

    /// Makes the mover's last legal move, a clue or a discard. Returns its turn, or `None` at the end.
    pub async fn step(&self) -> Result<Option<u32>, Status> {
        let Some(seat) = self.try_observe("", false).await?.to_move else { return Ok(None) };
        let seen = self.try_observe(&self.tokens[seat as usize], false).await?;
        self.act(seat as usize, seen.turn, *seen.legal_moves.last().unwrap(), false).await?;
        Ok(Some(seen.turn))
    }

    pub async fn watch(&self, token: &str, from: u32) -> tonic::Streaming<pb::WatchResponse> {
        let (game_id, token) = (self.id.clone(), token.into());
        let request = pb::WatchRequest { game_id, token, from_number: Some(from), with_observations: true };
        self.client.games().watch(request).await.unwrap().into_inner()
    }

    pub async fn replay(&self, token: &str) -> Result<pb::GetReplayResponse, Status> {
        let request = pb::GetReplayRequest { game_id: self.id.clone(), token: token.into(), for_site: false };
        Ok(self.client.games().get_replay(request).await?.into_inner())
    }

    pub async fn abandon(&self, token: &str) -> Result<pb::Game, Status> {
        let request = pb::AbandonGameRequest { game_id: self.id.clone(), token: token.into() };
        Ok(self.client.games().abandon_game(request).await?.into_inner().game.unwrap())
    }

    pub async fn delete(&self, token: &str) -> Result<(), Status> {
        let request = pb::DeleteGameRequest { game_id: self.id.clone(), token: token.into() };
        self.client.games().delete_game(request).await.map(drop)
    }

    pub fn situation(&self, token: &str) -> pb::Situation {
        pb::Situation { token: token.into(), ..situation(pb::situation::Source::GameId(self.id.clone())) }
    }
}

pub async fn ask(
    client: &Client,
    situation: pb::Situation,
    formula: &str,
    seat: Option<u32>,
) -> Result<pb::AskResponse, Status> {
    let request = pb::AskRequest { situation: Some(situation), formula: formula.into(), seat, ..Default::default() };
    Ok(client.advisor().ask(request).await?.into_inner())
}

pub async fn recommend(client: &Client, situation: pb::Situation) -> Result<pb::RecommendResponse, Status> {
    let request = pb::RecommendRequest { situation: Some(situation), agent: "modal".into(), ..Default::default() };
    Ok(client.advisor().recommend(request).await?.into_inner())
}
