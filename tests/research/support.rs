use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

use hanabi_arena::{
    arena::Evaluation,
    client::{self, Client},
    formats::{hanab_live, seat_letters},
    game::{Game, Rules, Seed, SplitMix, State, Variant},
    request::ServiceLimits,
    runtime::Runtime,
    server,
    store::Store,
    wire::pb,
};

/// Starts a server in this process, which ends with the test. Gives a client and the address.
pub async fn serve(limits: ServiceLimits) -> (Client, String) {
    let runtime = Runtime::start(Store::open(":memory:".as_ref()).unwrap(), limits).await.unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(server::serve(runtime, listener));
    (Client::connect(&address).await.unwrap(), address)
}

/// The reason and the message of a refusal.
#[track_caller]
pub fn refusal<T>(result: Result<T, tonic::Status>) -> String {
    let Err(status) = result else { panic!("the call was accepted") };
    format!("{}: {}", client::reason(&status).unwrap(), status.message())
}

pub fn played_by(agent: &str, players: u8, deal: u64) -> Game {
    let (rules, agents) =
        (Rules::new(Variant::Standard, players), vec![agent.parse::<hanabi_arena::agent::AgentSpec>().unwrap()]);
    Evaluation { rules, agents, seed: Seed::new("research") }.record(deal).unwrap()
}

pub fn to_text(game: &Game) -> String {
    hanab_live::write(game, &seat_letters(game)).unwrap().to_string()
}

pub fn file(text: impl Into<String>) -> pb::Situation {
    pb::Situation { source: Some(pb::situation::Source::FileText(text.into())), ..Default::default() }
}

/// Runs the program with `input` on its standard input.
pub fn run(args: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hanabi"));
    let mut child =
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

pub fn json_lines(output: &Output) -> Vec<serde_json::Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A game of random moves under random rules.
pub fn random_game(number: u64) -> Game {
    let mut random = SplitMix::new(1, number);
    let deal = loop {
        let mut rules = Rules::new(crate::drawn::any_variant(&mut random), 2 + random.below(5) as u8);
        rules.hand_size = 1 + random.below(6) as u8;
        rules.lives = 1 + random.below(32) as u8;
        rules.max_clue_tokens = 1 + random.below(32) as u8;
        [rules.empty_clues, rules.discard_at_max, rules.deck_plays] = [(); 3].map(|()| random.below(2) == 0);
        if let Ok(deal) = Seed::new("research").deal(rules, number) {
            break deal;
        }
    };
    let mut game = Game::new(State::from_deal(&deal));
    while game.end().is_none() {
        let moves = game.state().legal_moves();
        game.apply(moves[random.below(moves.len())]).unwrap();
    }
    game
}
