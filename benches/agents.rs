//! The agents' scores and costs as a Markdown table, or with `speed` their speed beside other programs.
//!
//! `cargo bench --bench agents -- [AGENT...]` plays the rows of those agents, or all.
//! `cargo bench --bench agents -- speed` runs each peer whose variable holds its path.

use std::process::{Command, Stdio};
use std::time::Instant;

use cpu_time::ProcessTime;
use hanabi_arena::arena::{Evaluation, Summary};
use hanabi_arena::game::{Rules, Seed, Variant};

/// The agents at the table, the table sizes and the games at each.
const ROWS: &[(&str, &[u8], u64)] = &[
    ("probability", &[2, 3, 4, 5], 5_000),
    ("modal", &[2, 3, 4, 5], 5_000),
    ("rules", &[2, 3, 4, 5], 20_000),
    ("h-group", &[2, 3, 4, 5, 6], 5_000),
    ("epistemic", &[2], 20_000),
    ("epistemic", &[3, 4, 5, 6], 5_000),
    ("epistemic:partner=epistemic", &[2], 20_000),
    ("hat", &[3, 4, 5, 6], 20_000),
    ("cheat", &[2, 3, 4, 5, 6], 20_000),
    ("epistemic:search=light", &[2], 2_000),
    ("epistemic:search=deep", &[2], 600),
    ("hat:search=light", &[3, 4, 5], 10_000),
];

fn play(agents: &str, players: u8, games: u64) -> Summary {
    let agents = agents
        .split(',')
        .map(|agent| agent.parse::<hanabi_arena::agent::AgentSpec>().expect("a built-in agent"))
        .collect();
    let evaluation = Evaluation { rules: Rules::new(Variant::Standard, players), agents, seed: Seed::new("report") };
    evaluation.run(0..games, &|_| {}).expect("the agents fit the table").summary()
}

fn scores(wanted: &[String]) {
    println!(
        "| Agents | Players | Games | Mean score | Perfect | Struck out | CPU ms a game |\n|---|---|---|---|---|---|---|"
    );
    for &(agents, sizes, games) in
        ROWS.iter().filter(|row| wanted.is_empty() || wanted.iter().any(|name| name == row.0))
    {
        for &players in sizes {
            let started = ProcessTime::now();
            let summary = play(agents, players, games);
            println!(
                "| `{}` | {players} | {games} | {:.3} ± {:.3} | {:.1}% | {:.2}% | {:.2} |",
                agents.replace(',', "`, `"),
                summary.mean,
                summary.std_error.unwrap_or_default(),
                100.0 * summary.perfect_rate,
                100.0 * summary.strikeout_rate,
                1000.0 * started.elapsed().as_secs_f64() / games as f64,
            );
        }
    }
}

/// A program that plays `games` games on one thread when given `arguments`, and our agent to set beside it.
struct Peer {
    variable: &'static str,
    arguments: &'static str,
    games: u64,
    ours: (&'static str, u8, u64),
}

const PEERS: &[Peer] = &[
    Peer { variable: "HLE_RANDOM", arguments: "60000", games: 60_000, ours: ("random", 2, 1_000_000) },
    Peer {
        variable: "SMARTBOT",
        arguments: "--players 2 --games 4000 --quiet",
        games: 4_000,
        ours: ("epistemic:partner=epistemic", 2, 10_000),
    },
    Peer { variable: "HANABI_RS", arguments: "-g info -p 4 -t 1 -s 0 -n 250", games: 250, ours: ("hat", 4, 8_000) },
];

fn rate(games: u64, run: impl FnOnce()) -> f64 {
    let started = Instant::now();
    run();
    games as f64 / started.elapsed().as_secs_f64()
}

fn speed() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool is running yet");
    for peer in PEERS {
        let ((agent, players, games), path) = (peer.ours, std::env::var_os(peer.variable));
        let (mut ours, mut theirs) = (0.0f64, 0.0f64);
        // Taking turns, and the best of each, evens out other load on the machine.
        for _ in 0..5 {
            ours = ours.max(rate(games, || assert_eq!(play(agent, players, games).games, games)));
            if let Some(path) = &path {
                let mut command = Command::new(path);
                command.args(peer.arguments.split(' ')).stdout(Stdio::null());
                theirs = theirs.max(rate(peer.games, || assert!(command.status().expect("the peer starts").success())));
            }
        }
        match path {
            Some(_) => println!(
                "{agent}: {ours:.0} games a second, {:.1} times {}'s {theirs:.0}",
                ours / theirs,
                peer.variable
            ),
            None => println!("{agent}: {ours:.0} games a second; set {} to compare", peer.variable),
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if arguments == ["speed"] { speed() } else { scores(&arguments) }
}
