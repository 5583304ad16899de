//! The real binary under load, over loopback: its memory, and its moves while search is saturated.
//! `cargo bench --bench load [-- open finished search]`. It needs Linux, and 1,100 open files.

#[allow(dead_code)]
#[path = "../tests/service/harness.rs"]
mod harness;

use std::time::{Duration, Instant};

use hanabi_arena::{agent::DEFAULT_ADVISER, client::Client, wire::pb};
use harness::{Server, Table, game, hanabi, play};
use tokio::task::JoinSet;

const IN_FLIGHT: usize = 50;

async fn start() -> Server {
    // Not the system's temporary folder, which may be in memory.
    Server::start_in(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), hanabi()).await
}

/// The server's resident memory.
fn megabytes(server: &Server) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// The number of moves that a game of [`steady_game`] is sure to last, or fewer.
const STEADY_MOVES: u32 = 70;

fn steady_game() -> pb::CreateGameRequest {
    let rules = pb::Rules { players: 2, empty_clues: true, ..Default::default() };
    pb::CreateGameRequest { rules: Some(rules), ..Default::default() }
}

/// Seat 0 gives a clue, and seat 1 discards.
async fn steady_move(table: &Table, turn: u32) {
    let seat = (turn as usize - 1) % 2;
    let clue = pb::Clue { seat: Some(1), kind: Some(pb::clue::Kind::Rank(1)) };
    let kind = if seat == 0 { pb::r#move::Kind::Clue(clue) } else { pb::r#move::Kind::Discard(1) };
    table.act(seat, turn, pb::Move { kind: Some(kind) }, false).await.unwrap();
}

/// Each client has a connection, a watch, and ten games of 30 moves, which both seats have observed.
async fn open_games() {
    let server = start().await;
    let original = Table::create(&server.client, pb::CreateGameRequest { seed: "1".into(), ..steady_game() });
    let original = original.await.unwrap();
    for turn in 1..=30 {
        steady_move(&original, turn).await;
    }
    let mut watches = Vec::new();
    println!("| No game | {:.0} MB |", megabytes(&server));
    while watches.len() < 1000 {
        let mut clients = JoinSet::new();
        for _ in 0..IN_FLIGHT {
            let (address, fork) = (server.address.clone(), harness::fork(&original, &original.host, 0));
            clients.spawn(async move {
                let (client, mut last) = (Client::connect(&address).await.unwrap(), None);
                for _ in 0..10 {
                    let table = last.insert(Table::create(&client, fork.clone()).await.unwrap());
                    assert_eq!((table.observe(0).await.turn, table.observe(1).await.turn), (31, 31));
                }
                last.unwrap().watch("", 31).await
            });
        }
        watches.extend(clients.join_all().await);
        if watches.len() % 500 == 0 {
            println!("| {} open games, {} clients | {:.0} MB |", 10 * watches.len(), watches.len(), megabytes(&server));
        }
    }
}

/// An outside seat and a built-in one play until their first strike.
async fn finished_games() {
    const STEP: usize = 50_000;
    let server = start().await;
    let rules = Some(pb::Rules { lives: 1, ..Default::default() });
    let request = pb::CreateGameRequest { rules, ..game(&["", "random"], "") };
    for finished in (STEP..=100_000).step_by(STEP) {
        let mut players = JoinSet::new();
        for _ in 0..IN_FLIGHT {
            let (client, request) = (server.client.clone(), request.clone());
            players.spawn(async move {
                for _ in 0..STEP / IN_FLIGHT {
                    let table = Table::create(&client, request.clone()).await.unwrap();
                    let mut turn = 1;
                    while table.act(0, turn, play(1), true).await.unwrap().observation.unwrap().result.is_none() {
                        turn += 2;
                    }
                }
            });
        }
        players.join_all().await;
        println!("| {finished} finished games | {:.1} MB |", megabytes(&server));
    }
}

/// The times of `Act` in 8 games at once, shortest first.
async fn act_times(server: &Server) -> Vec<Duration> {
    let mut players = JoinSet::new();
    for _ in 0..8 {
        let client = server.client.clone();
        players.spawn(async move {
            let mut times = Vec::new();
            for _ in 0..10 {
                let table = Table::create(&client, steady_game()).await.unwrap();
                for turn in 1..=STEADY_MOVES {
                    let started = Instant::now();
                    steady_move(&table, turn).await;
                    times.push(started.elapsed());
                }
            }
            times
        });
    }
    let mut times = players.join_all().await.concat();
    times.sort();
    times
}

/// Four calls for searched advice are in flight for each core, so that the pool always has a queue.
async fn moves_beside_search() {
    let server = start().await;
    let report = |name: &str, times: Vec<Duration>| {
        let percentile = |share: usize| times[times.len() * share / 100];
        println!("| `Act`, {name} | median {:.1?}, 99th percentile {:.1?} |", percentile(50), percentile(99));
    };
    report("no search", act_times(&server).await);

    let table = server.create(game(&["", ""], "1")).await;
    let situation = Some(table.situation(&table.tokens[0]));
    let request = pb::RecommendRequest { situation, agent: DEFAULT_ADVISER.into(), ..Default::default() };
    let (answered, mut answers) = tokio::sync::mpsc::unbounded_channel();
    let mut askers = JoinSet::new();
    for _ in 0..4 * std::thread::available_parallelism().unwrap().get() {
        let (mut advisor, request, answered) = (server.client.advisor(), request.clone(), answered.clone());
        askers.spawn(async move {
            for _ in 0..10_000 {
                let _ = answered.send(advisor.recommend(request.clone()).await.map(drop));
            }
        });
    }
    answers.recv().await.unwrap().unwrap();
    report("search saturated", act_times(&server).await);
    assert!(askers.try_join_next().is_none(), "the search ended early");
    let searches = std::iter::from_fn(|| answers.try_recv().ok()).map(Result::unwrap).collect::<Vec<()>>().len();
    eprintln!("{searches} searches ended meanwhile");
    askers.shutdown().await;
}

#[tokio::main]
async fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    println!("| Load | Result |\n|---|---|");
    if wanted("search") {
        moves_beside_search().await;
    }
    if wanted("open") {
        open_games().await;
    }
    if wanted("finished") {
        finished_games().await;
    }
}
