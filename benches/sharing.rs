//! One key makes each careless mistake on the real binary, which has 4 GB, while another asks for advice and runs a
//! contest. `cargo bench --bench sharing [-- MISTAKE...]`. It needs Linux, and fails if the second key is hurt.

#[allow(dead_code)]
#[path = "../tests/arena/harness.rs"]
mod bots;
#[allow(dead_code)]
#[path = "../tests/service/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../tests/access/support.rs"]
mod support;

use std::{
    any::Any,
    process::{Command, ExitCode},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use hanabi_arena::{client::Client, wire::pb};
use harness::{Server, Table, assert_refused, game, hanabi};
use support::{WAITING_ROSTER, add_key, connect, env, join, position, progress, tournament};
use tokio::{task::JoinSet, time::sleep};
use tonic::{Code, Status};

const MISTAKES: [&str; 8] =
    ["batches", "search", "seats", "tournaments", "games", "waiting", "environments", "streams"];
const LEAKS: [&str; 5] = ["games", "waiting", "environments", "streams", "batches"];
const MEMORY_KILOBYTES: u64 = 4_000_000_000 / 1024;
const LEAST_TIME: Duration = Duration::from_secs(10);
const LONGEST_ADVICE: Duration = Duration::from_millis(100);
const BIGGEST_SEARCH: &str = "epistemic:search=4000000:partner=piers";
/// Fewer than `calls_per_connection`.
const STREAMS_A_CONNECTION: usize = 1000;

/// What a mistake leaves open or running, until it is dropped.
type Held = Box<dyn Any + Send>;

#[derive(Clone)]
struct Key {
    address: String,
    key: String,
}

impl Key {
    async fn connect(&self) -> Client {
        connect(&self.address, &self.key).await
    }
}

async fn start(names: &[&str]) -> (Server, Vec<Key>) {
    // Not the system's temporary folder, which may be in memory.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let keys: Vec<String> = names.iter().map(|name| add_key(folder.path(), name)).collect();
    let mut capped = Command::new("sh");
    capped.args(["-c", &format!(r#"ulimit -v {MEMORY_KILOBYTES}; exec "$0" "$@""#)]).arg(hanabi().get_program());
    capped.env("HANABI_KEYS", folder.path().join("keys"));
    let server = Server::start_in(folder, capped).await;
    let keys = keys.into_iter().map(|key| Key { address: server.address.clone(), key }).collect();
    (server, keys)
}

fn peak_megabytes(server: &Server) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("the server has died");
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// Opens things on `connections`, each until it is refused or full.
async fn leak<T: Send + 'static, F: Future<Output = Result<T, Status>> + Send + 'static>(
    key: &Key,
    connections: usize,
    open: impl Fn(Client) -> F + Clone + Send + 'static,
) -> Held {
    let mut openers = JoinSet::new();
    for _ in 0..connections {
        let (client, open) = (key.connect().await, open.clone());
        openers.spawn(async move {
            let mut opened = Vec::new();
            while opened.len() < STREAMS_A_CONNECTION {
                match open(client.clone()).await {
                    Ok(thing) => opened.push(thing),
                    refused => return (assert_refused(refused, Code::ResourceExhausted, "LIMIT_EXCEEDED"), opened).1,
                }
            }
            opened
        });
    }
    Box::new(openers.join_all().await)
}

/// Makes `count` calls at once, and leaves them running.
fn flood<F: Future<Output: Send> + Send + 'static>(count: usize, call: impl Fn() -> F) -> Held {
    Box::new((0..count).map(|_| call()).collect::<JoinSet<_>>())
}

/// Its partners have read some moves, and so hold what they will hold.
async fn played_environment(client: Client) -> Result<(), Status> {
    let created = client.envs().create_env(env(&["", "epistemic"], 256)).await?.into_inner();
    let (env_id, mut batch) = (created.env_id, created.batch.unwrap());
    for _ in 0..4 {
        let last_legal = |legal: &[u8]| (0..8 * legal.len()).rfind(|bit| legal[bit / 8] >> (7 - bit % 8) & 1 != 0);
        let games = batch.legal_actions.chunks(batch.legal_actions.len() / 256);
        let actions = games.map(|legal| last_legal(legal).unwrap() as u8).collect();
        let request = pb::StepRequest { env_id: env_id.clone(), step: batch.next_step, actions, ..Default::default() };
        batch = client.envs().step(request).await?.into_inner().batch.unwrap();
    }
    Ok(())
}

async fn make(mistake: &str, key: Key) -> Held {
    let client = key.connect().await;
    match mistake {
        "none" => Box::new(()),
        "batches" => flood(1000, || {
            let (mut advisor, agent) = (client.advisor(), "epistemic:search=40000".to_owned());
            async move {
                let request =
                    pb::BatchRecommendRequest { situations: vec![position(); 4096], agent, ..Default::default() };
                advisor.batch_recommend(request).await.map(drop)
            }
        }),
        "search" => {
            let table = Table::create(&client, game(&["", ""], "1")).await.unwrap();
            let (situation, agent) = (Some(table.situation(&table.tokens[0])), BIGGEST_SEARCH.to_owned());
            flood(100, || {
                let request =
                    pb::RecommendRequest { situation: situation.clone(), agent: agent.clone(), ..Default::default() };
                let mut advisor = client.advisor();
                async move { advisor.recommend(request).await.map(drop) }
            })
        }
        "seats" => {
            for _ in 0..100 {
                Table::create(&client, game(&[BIGGEST_SEARCH; 2], "")).await.unwrap();
            }
            Box::new(())
        }
        "tournaments" => {
            for agent in ["epistemic", "epistemic:search=deep"].repeat(5) {
                tournament(&client, &format!("deals = 10000000\nbot = [{{agent = '{agent}'}}]")).await.unwrap();
            }
            Box::new(())
        }
        "games" => {
            leak(&key, 32, async |client| Table::create(&client, game(&["epistemic", ""], "")).await.map(drop)).await
        }
        "waiting" => leak(&key, 1, async |client| tournament(&client, WAITING_ROSTER).await).await,
        "environments" => leak(&key, 2, played_environment).await,
        "streams" => {
            let listed = client.games().list_games(pb::ListGamesRequest::default()).await.unwrap().into_inner();
            let game_id = match listed.games.into_iter().next() {
                Some(open) => open.game_id,
                None => Table::create(&client, game(&["", ""], "")).await.unwrap().id,
            };
            let (request, name) = (pb::WatchRequest { game_id, ..Default::default() }, key.key[7..15].to_owned());
            let watch = move |client: Client| {
                let request = request.clone();
                async move { client.games().watch(request).await }
            };
            let bot = move |client| {
                let name = name.clone();
                async move { join(&client, &name).await }
            };
            Box::new((leak(&key, 5, watch).await, leak(&key, 2, bot).await))
        }
        _ => panic!("there is no mistake {mistake}; there are {}", MISTAKES.join(", ")),
    }
}

struct Measurement {
    advice_time: Duration,
    moves_a_second: f64,
    forfeits: u32,
    peak_megabytes: f64,
}

/// For a client whose work must not be taken for a delay of the server's.
fn own_runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap()
}

/// From the start of the mistake until it is whole, and for no less than [`LEAST_TIME`].
async fn measure(mistake: String) -> Measurement {
    let (server, keys) = start(&["careless", "careful"]).await;
    let (client, moves) = (keys[1].connect().await, Arc::new(AtomicU32::new(0)));
    let (counted, careful) = (moves.clone(), keys[1].clone());
    let [bot_runtime, careless_runtime] = [(); 2].map(|()| own_runtime());
    bot_runtime.spawn(async move {
        bots::Arena(careful.connect().await).connect("careful").await.play(move |turn| {
            counted.fetch_add(1, Ordering::Relaxed);
            vec![bots::safe(turn)]
        });
    });
    let roster = "format = 'pool'\ndeals = 10000000\nbot = [{name = 'careful'}, {agent = 'piers', partner = true}]";
    let contest = tournament(&client, roster).await.unwrap();
    sleep(Duration::from_secs(2)).await;

    let (started, before, careless) = (Instant::now(), moves.load(Ordering::Relaxed), keys[0].clone());
    let (making, mut times) = (careless_runtime.spawn(async move { make(&mistake, careless).await }), Vec::new());
    while started.elapsed() < LEAST_TIME || !making.is_finished() {
        let request =
            pb::RecommendRequest { situation: Some(position()), agent: "epistemic".into(), ..Default::default() };
        let asked = Instant::now();
        client.advisor().recommend(request).await.unwrap();
        times.push(asked.elapsed());
        sleep(Duration::from_millis(10)).await;
    }
    let moves_a_second = f64::from(moves.load(Ordering::Relaxed) - before) / started.elapsed().as_secs_f64();
    let _held = making.await.unwrap();
    open_one_of_each(&client).await;
    let faults = progress(&client, &contest).await.unwrap().results.unwrap().faults;
    careless_runtime.shutdown_background();
    bot_runtime.shutdown_background();
    times.sort();
    Measurement {
        advice_time: times[times.len() * 99 / 100],
        moves_a_second,
        forfeits: faults.iter().map(|it| it.timeouts() + it.disconnects()).sum(),
        peak_megabytes: peak_megabytes(&server),
    }
}

async fn open_one_of_each(client: &Client) {
    Table::create(client, game(&["", ""], "")).await.unwrap().watch("", 0).await;
    tournament(client, WAITING_ROSTER).await.unwrap();
    join(client, "another").await.unwrap();
    played_environment(client.clone()).await.unwrap();
}

/// Four keys take their shares of everything, which is all that the server allows.
async fn fill() {
    let (server, keys) = start(&["a", "b", "c", "d"]).await;
    let mut held = Vec::new();
    println!("| Filled to its limit | Peak MB so far |\n|---|---|");
    for kind in LEAKS {
        for key in &keys {
            held.push(make(kind, key.clone()).await);
        }
        sleep(LEAST_TIME).await;
        println!("| {kind} | {:.0} |", peak_megabytes(&server));
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let mut named: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if named == ["fill"] {
        fill().await;
        return ExitCode::SUCCESS;
    } else if named.is_empty() {
        named = MISTAKES.map(String::from).into();
    }
    println!(
        "| Mistake | Advice, 99th percentile | Contest, moves a second | Of its speed alone | Games lost | Peak MB |"
    );
    println!("|---|---|---|---|---|---|");
    let (mut alone, mut is_hurt) = (None, false);
    for mistake in ["none".to_owned()].into_iter().chain(named) {
        let Measurement { advice_time, moves_a_second, forfeits, peak_megabytes } = measure(mistake.clone()).await;
        let share = moves_a_second / *alone.get_or_insert(moves_a_second);
        println!(
            "| {mistake} | {advice_time:.1?} | {moves_a_second:.0} | {:.0}% | {forfeits} | {peak_megabytes:.0} |",
            100.0 * share
        );
        is_hurt |= advice_time >= LONGEST_ADVICE || share < 1.0 / 3.0 || forfeits > 0;
    }
    ExitCode::from(u8::from(is_hurt))
}
