//! A stand-in for a hanab.live server, with one table. A test plays the other seats.

use std::{path::PathBuf, process::Stdio, time::Duration};

use futures_util::{SinkExt, StreamExt};
use hanabi_arena::{
    agent::{AgentSpec, catch_up},
    formats::{self, hanab_live::write_move},
    game::{CardId, Clue, Game, Move, Outcome, Rules, Seed, State},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    time::timeout,
};
use tokio_websockets::{Message, ServerBuilder, WebSocketStream};

use crate::harness::Folder;

pub const TABLE: u64 = 7;
pub const SEED: &str = "p2v0s4242";
pub const GAP: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Site {
    pub folder: Folder,
    listener: TcpListener,
    pub socket: Option<WebSocketStream<TcpStream>>,
    /// Everything that the bot has sent.
    pub heard: Vec<(String, Value)>,
    pub options: Value,
    pub names: Vec<String>,
    pub game: Game,
    pub seat: usize,
    actions: Vec<Value>,
    pub notes: Vec<String>,
    /// Actions reach the bot only while it is.
    pub is_loaded: bool,
}

impl Site {
    pub async fn new(variant: &str, players: usize, seat: usize) -> Site {
        let deal = Seed::new(SEED).deal(Rules::new(variant.parse().unwrap(), players as u8), 0).unwrap();
        let mut names = Vec::from_iter(["Ann", "Bob", "Cy", "Di"][..players - 1].iter().map(|it| it.to_string()));
        names.insert(seat, "Robot".to_owned());
        let mut site = Site {
            folder: Folder::with(""),
            listener: TcpListener::bind("127.0.0.1:0").await.unwrap(),
            socket: None,
            heard: Vec::new(),
            options: json!({ "variantName": variant, "variantID": 0, "timed": false, "cardCycle": false }),
            names,
            game: Game::new(State::from_deal(&deal)),
            seat,
            actions: Vec::new(),
            notes: vec![String::new(); deal.deck().len() + 6],
            is_loaded: false,
        };
        let hand = site.game.rules().hand_size;
        site.actions = (0..hand * players as u8).map(|id| site.card("draw", usize::from(id / hand), id)).collect();
        site
    }

    /// `words` follow the flags that every test needs.
    pub fn run(&self, words: &[&str]) -> Child {
        self.run_for(1, words)
    }

    pub fn run_for(&self, games: u32, words: &[&str]) -> Child {
        let address = self.listener.local_addr().unwrap();
        let line =
            format!("live --site http://{address} --user robot --games {games} --json --gap-ms {}", GAP.as_millis());
        let mut command = Command::from(self.folder.command(&line));
        command.args(words).env("HANABI_LIVE_PASSWORD", "s3cret &=").kill_on_drop(true);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub async fn answer_login(&mut self, reply: &str) {
        let (mut stream, mut request) = (self.connection().await, Vec::new());
        while !request.ends_with(b"version=bot") {
            assert!(stream.read_buf(&mut request).await.unwrap() > 0);
        }
        let request = String::from_utf8(request).unwrap();
        assert!(request.starts_with("POST /login "), "{request}");
        assert!(request.ends_with("username=robot&password=s3cret%20%26%3D&version=bot"), "{request}");
        stream.write_all(format!("HTTP/1.1 {reply}").as_bytes()).await.unwrap();
    }

    async fn connection(&self) -> TcpStream {
        let stream = timeout(PATIENCE, self.listener.accept()).await.unwrap().unwrap().0;
        stream.set_nodelay(true).unwrap();
        stream
    }

    pub async fn admit(&mut self, is_playing: bool) {
        (self.socket, self.is_loaded) = (None, false);
        self.answer_login("200 OK\r\nSet-Cookie: hanabi.sid=abc; Path=/\r\nContent-Length: 0\r\n\r\n").await;
        let (request, socket) = ServerBuilder::new().accept(self.connection().await).await.unwrap();
        assert_eq!((request.uri().path(), request.headers()["cookie"].as_bytes()), ("/ws", &b"hanabi.sid=abc"[..]));
        self.socket = Some(socket);
        let playing = is_playing.then_some([TABLE]);
        self.say("welcome", json!({ "username": "Robot", "userID": 2, "playingAtTables": playing })).await;
        self.say("tableList", json!([self.listing(is_playing)])).await;
    }

    pub fn listing(&self, is_running: bool) -> Value {
        let name = format!("!seed {SEED}");
        json!({ "id": TABLE, "name": name, "players": self.names, "running": is_running, "options": self.options })
    }

    pub async fn send(&mut self, message: Message) {
        self.socket.as_mut().unwrap().send(message).await.unwrap();
    }

    pub async fn say(&mut self, command: &str, data: Value) {
        self.send(Message::text(format!("{command} {data}"))).await;
    }

    /// Says something of the table.
    pub async fn announce(&mut self, command: &str, mut data: Value) {
        data["tableID"] = TABLE.into();
        self.say(command, data).await;
    }

    pub async fn whisper(&mut self, who: &str, line: &str) {
        self.say("chat", json!({ "msg": line, "who": who, "recipient": "Robot", "room": "" })).await;
    }

    pub async fn ask(&mut self, who: &str, line: &str) -> String {
        self.whisper(who, line).await;
        let reply = self.until("chatPM").await;
        assert_eq!(reply["recipient"], who);
        reply["msg"].as_str().unwrap().to_owned()
    }

    pub async fn invite(&mut self) {
        self.whisper("Ann", "/join").await;
        assert_eq!(self.until("tableJoin").await["tableID"], TABLE);
        self.announce("joined", json!({})).await;
    }

    /// Logs the bot in, seats it and starts the game.
    pub async fn start(&mut self) {
        self.admit(false).await;
        self.invite().await;
        self.announce("tableStart", json!({})).await;
    }

    /// Answers the bot until it sends `wanted`. A move that no test waits for is an error.
    pub async fn until(&mut self, wanted: &str) -> Value {
        loop {
            let message =
                timeout(PATIENCE, self.socket.as_mut().unwrap().next()).await.expect(wanted).unwrap().unwrap();
            let Some((command, data)) = message.as_text().and_then(|text| text.split_once(' ')) else { continue };
            let data: Value = serde_json::from_str(data).unwrap();
            self.heard.push((command.to_owned(), data.clone()));
            match command {
                "tableReattend" => self.announce("tableStart", json!({})).await,
                "getGameInfo1" => {
                    let (names, seat, options) = (&self.names, self.seat, &self.options);
                    let init =
                        json!({ "playerNames": names, "ourPlayerIndex": seat, "options": options, "seed": SEED });
                    self.announce("init", init).await;
                }
                "getGameInfo2" => {
                    self.announce("gameActionList", json!({ "list": self.actions })).await;
                    self.announce("noteListPlayer", json!({ "notes": self.notes })).await;
                }
                "loaded" => self.is_loaded = true,
                "note" => {
                    let note = data["note"].as_str().unwrap();
                    assert!(note.len() <= 300, "{note}");
                    self.notes[data["order"].as_u64().unwrap() as usize] = note.to_owned();
                }
                other => assert!([wanted, "chatPM"].contains(&other), "{other} {data} came before {wanted}"),
            }
            if command == wanted {
                return data;
            }
        }
    }

    /// Unlike the site, it shows the bot its own cards.
    fn card(&self, kind: &str, seat: usize, id: CardId) -> Value {
        let card = self.game.start().card(id).unwrap();
        json!({ "type": kind, "playerIndex": seat, "order": id, "suitIndex": card.suit(), "rank": card.rank() })
    }

    async fn record(&mut self, action: Value) {
        self.actions.push(action.clone());
        if self.is_loaded {
            self.announce("gameAction", json!({ "action": action })).await;
        }
    }

    pub async fn make(&mut self, action: Move) {
        let (before, event) = (*self.game.table(), self.game.apply(action).unwrap());
        let made = match event.outcome {
            Outcome::Played { id, .. } => self.card("play", event.seat, id),
            Outcome::Discarded { id, .. } | Outcome::Misplayed { id, .. } => {
                let mut discard = self.card("discard", event.seat, id);
                discard["failed"] = matches!(event.outcome, Outcome::Misplayed { .. }).into();
                discard
            }
            Outcome::Clued { to, clue, touched } => {
                let list = Vec::from_iter(touched.iter().map(|index| before.hand(to)[index]));
                let (Clue::Colour(value) | Clue::Rank(value)) = clue;
                let clue = json!({ "type": u8::from(clue == Clue::Rank(value)), "value": value });
                json!({ "type": "clue", "giver": event.seat, "target": to, "list": list, "clue": clue })
            }
            other => panic!("{other:?}"),
        };
        self.record(made).await;
        if let Some(id) = event.drawn {
            self.record(self.card("draw", event.seat, id)).await;
        }
        self.record(json!({ "type": "status", "clues": 0 })).await;
        if self.game.end().is_some() {
            self.record(json!({ "type": "gameOver", "endCondition": 1 })).await;
        }
        self.record(json!({ "type": "turn", "num": self.game.events().len() })).await;
    }

    /// Waits for the bot's move, which must be legal.
    pub async fn bots_move(&mut self) -> Move {
        let mut sent = self.until("action").await;
        assert_eq!(sent.as_object_mut().unwrap().remove("tableID"), Some(TABLE.into()));
        let mut legal = self.game.state().legal_moves().into_iter();
        legal.find(|&action| write_move(self.game.table(), action) == sent).expect("the move is legal")
    }

    pub fn move_of(&self, agent: &str) -> Move {
        let (mut agent, seat) = (agent.parse::<AgentSpec>().unwrap().build().unwrap(), self.game.table().to_move());
        catch_up(&mut *agent, &self.game, seat, 0);
        agent.act(&self.game.state().view(seat))
    }

    pub async fn play(&mut self, moves: usize) {
        for _ in 0..moves {
            let action = match self.game.table().to_move() {
                _ if self.game.end().is_some() => return,
                seat if seat == self.seat => self.bots_move().await,
                _ => self.move_of("h-group"),
            };
            self.make(action).await;
        }
    }

    /// Terminates a game that is not over, and shows the deck.
    pub async fn end(&mut self, leader: &str) {
        if self.game.end().is_none() {
            self.game.terminate();
            self.record(json!({ "type": "gameOver", "endCondition": 4 })).await;
            self.record(json!({ "type": "turn", "num": self.game.events().len() + 1 })).await;
        }
        let deck = formats::hanab_live::write(&self.game, &self.names).unwrap()["deck"].take();
        self.announce("tableGone", json!({})).await;
        self.announce("cardIdentities", json!({ "cardIdentities": deck })).await;
        self.announce("finishOngoingGame", json!({ "databaseID": 99, "sharedReplayLeader": leader })).await;
    }

    /// Ends the game, checks the saved one, and gives the bot's line of results and its log.
    pub async fn finish(&mut self, bot: Child) -> (Value, String) {
        self.end("Ann").await;
        self.until("tableUnattend").await;
        self.socket = None;
        let (result, log) = outcome(bot, 0).await;
        let result: Value = serde_json::from_str(&result).unwrap();
        let saved = formats::read(&std::fs::read_to_string(self.path(&result)).unwrap()).unwrap();
        assert_eq!((saved.names, saved.game), (self.names.clone(), self.game.clone()));
        (result, log)
    }

    pub fn path(&self, result: &Value) -> PathBuf {
        self.folder.0.path().join(result["file"].as_str().unwrap())
    }

    pub fn count(&self, command: &str) -> usize {
        self.heard.iter().filter(|heard| heard.0 == command).count()
    }
}

/// What the bot printed, and its log.
pub async fn outcome(bot: Child, status: i32) -> (String, String) {
    let output = timeout(PATIENCE, bot.wait_with_output()).await.unwrap().unwrap();
    let [printed, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{log}");
    assert!(!log.contains("s3cret") && !log.contains("panicked"), "{log}");
    (printed, log)
}
