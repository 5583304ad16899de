use std::{
    path::Path,
    process::{Command, Output},
};

use hanabi_arena::{client::Client, request::ServiceLimits, runtime::Runtime, server, store::Store, wire::pb};
use tempfile::TempDir;
use tokio::{net::TcpListener, sync::mpsc};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Status, Streaming};

#[derive(Clone)]
pub struct Arena(pub Client);

impl Arena {
    pub async fn start() -> Self {
        let runtime =
            Runtime::start(Store::open(Path::new(":memory:")).unwrap(), ServiceLimits::default()).await.unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        tokio::spawn(server::serve(runtime, listener));
        Self(Client::connect(&address).await.unwrap())
    }

    pub async fn try_create(&self, roster: &str, request_id: &str) -> Result<pb::Tournament, Status> {
        let request =
            pb::CreateTournamentRequest { roster: roster.into(), request_id: request_id.into(), ..Default::default() };
        Ok(self.0.arena().create_tournament(request).await?.into_inner().tournament.unwrap())
    }

    pub async fn create(&self, roster: &str) -> String {
        self.try_create(roster, "").await.unwrap().tournament_id
    }

    pub async fn until(&self, id: &str, done: impl Fn(&pb::Tournament) -> bool) -> pb::Tournament {
        let request = pb::WatchTournamentRequest { tournament_id: id.into() };
        let mut steps = self.0.arena().watch_tournament(request).await.unwrap().into_inner();
        loop {
            let now = steps.message().await.unwrap().unwrap().tournament.unwrap();
            if done(&now) {
                return now;
            }
        }
    }

    pub async fn results(&self, id: &str) -> pb::TournamentResults {
        self.until(id, |now| now.state() == pb::TournamentState::Finished).await.results.unwrap()
    }

    pub async fn resume(&self, id: &str, replay_forfeits: bool) {
        let request = pb::ResumeTournamentRequest { tournament_id: id.into(), replay_forfeits };
        self.0.arena().resume_tournament(request).await.unwrap();
    }

    pub async fn export(&self, id: &str, format: pb::ExportFormat) -> Result<String, Status> {
        let request =
            pb::ExportResultsRequest { tournament_id: id.into(), format: format.into(), ..Default::default() };
        let (mut pieces, mut text) = (self.0.arena().export_results(request).await?.into_inner(), String::new());
        while let Some(piece) = pieces.message().await? {
            text += &piece.text;
        }
        Ok(text)
    }

    pub async fn connect(&self, name: &str) -> Bot {
        let (requests, outgoing) = mpsc::unbounded_channel();
        let hello = Some(pb::BotHello { name: name.into(), ..Default::default() });
        requests.send(pb::ConnectRequest { hello, ..Default::default() }).unwrap();
        let incoming = self.0.arena().connect(UnboundedReceiverStream::new(outgoing)).await.unwrap().into_inner();
        Bot { requests, incoming, warnings: Vec::new() }
    }
}

pub struct Bot {
    requests: mpsc::UnboundedSender<pb::ConnectRequest>,
    incoming: Streaming<pb::ConnectResponse>,
    pub warnings: Vec<String>,
}

impl Bot {
    /// The next batch, or none once the stream has ended.
    pub async fn turns(&mut self) -> Vec<pb::BotTurn> {
        while let Ok(Some(message)) = self.incoming.message().await {
            self.warnings.extend(message.warnings);
            if !message.turns.is_empty() {
                return message.turns;
            }
        }
        Vec::new()
    }

    pub fn answer(&self, turn: &pb::BotTurn, action: pb::Move) {
        let answer = pb::BotAnswer {
            turn_id: turn.turn_id,
            choice: Some(pb::bot_answer::Choice::Move(action)),
            ..Default::default()
        };
        let _ = self.requests.send(pb::ConnectRequest { answers: vec![answer], ..Default::default() });
    }

    /// Sends the moves that `choose` gives for each turn, in the background.
    pub fn play(mut self, mut choose: impl FnMut(&pb::BotTurn) -> Vec<pb::Move> + Send + 'static) {
        tokio::spawn(async move {
            while let turns @ [_, ..] = &self.turns().await[..] {
                turns.iter().for_each(|turn| choose(turn).into_iter().for_each(|action| self.answer(turn, action)));
            }
        });
    }
}

/// Each bot's timeouts, disconnects and illegal moves.
pub fn faults(results: &pb::TournamentResults) -> Vec<(&str, [u32; 3])> {
    results.faults.iter().map(|it| (&*it.bot, [it.timeouts(), it.disconnects(), it.illegal_moves()])).collect()
}

/// A clue or a discard, which never strikes.
pub fn safe(turn: &pb::BotTurn) -> pb::Move {
    *turn.observation.as_ref().unwrap().legal_moves.last().unwrap()
}

pub fn play(slot: u32) -> pb::Move {
    pb::Move { kind: Some(pb::r#move::Kind::Play(slot)) }
}

pub const HANABI: &str = env!("CARGO_BIN_EXE_hanabi");

/// A folder in which the program runs.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(roster: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("roster.toml", roster);
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(HANABI);
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("HANABI_DB");
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        assert_eq!(status.code(), Some(1));
        String::from_utf8(stderr).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(line)).unwrap()
    }
}
