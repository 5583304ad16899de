//! The agents' scores and costs, or their speed beside other programs, as Markdown tables.
//!
//! `cargo bench --bench agents -- [TABLE]` makes that table, by default `self-play`. `speed` needs each peer's path in
//! its variable.

use std::process::{Command, Stdio};
use std::time::Instant;

use cpu_time::ProcessTime;
use hanabi_arena::agent::AgentSpec;
use hanabi_arena::arena::{Evaluation, Summary};
use hanabi_arena::game::{Rules, Seed, Variant};

const TOLD: &str = "epistemic:partner=epistemic";

/// The table, the agent in every seat, the table sizes and the games at each.
const ROWS: &[(&str, &str, &[u8], u64)] =
    &[("told", TOLD, &[2, 3, 4, 5], 20_000), ("record", "epistemic:search=best:partner=epistemic", &[2], 2_000)];
/// The table `self-play` has these agents, each from its smallest table size on.
const UNTOLD: [(&str, u8); 7] =
    [("epistemic", 2), ("h-group", 2), ("hat", 3), ("probability", 2), ("modal", 2), ("rules", 2), ("cheat", 2)];
const UNTOLD_GAMES: u64 = 10_000;

fn play(agent: &str, players: u8, games: u64) -> Summary {
    let agents = vec![agent.parse::<AgentSpec>().expect("a built-in agent")];
    let evaluation = Evaluation { rules: Rules::new(Variant::Standard, players), agents, seed: Seed::new("report") };
    evaluation.run(0..games, &|_| {}).expect("the agents fit the table").summary()
}

fn scores(table: &str) {
    assert!(ROWS.iter().any(|row| row.0 == table), "there is no table {table}");
    println!(
        "| Agent | Players | Games | Mean score | Perfect | Struck out | CPU ms a game |\n|---|---|---|---|---|---|---|"
    );
    for &(_, agent, sizes, games) in ROWS.iter().filter(|row| row.0 == table) {
        for &players in sizes {
            let started = ProcessTime::now();
            let summary = play(agent, players, games);
            println!(
                "| `{agent}` | {players} | {games} | {:.3} ± {:.3} | {:.1}% | {:.2}% | {:.2} |",
                summary.mean,
                summary.std_error.unwrap_or_default(),
                100.0 * summary.perfect_rate,
                100.0 * summary.strikeout_rate,
                1000.0 * started.elapsed().as_secs_f64() / games as f64,
            );
        }
    }
}

fn self_play() {
    println!("| Agent | 2 players | 3 | 4 | 5 | 6 | CPU ms a game |\n|---|---|---|---|---|---|---|");
    for (agent, fewest) in UNTOLD {
        let started = ProcessTime::now();
        let cell = |players| {
            let summary = (players >= fewest).then(|| play(agent, players, UNTOLD_GAMES));
            summary.map(|it| format!("{:.3} ± {:.3}", it.mean, it.std_error.unwrap_or_default())).unwrap_or_default()
        };
        let (cells, games) = ([2, 3, 4, 5, 6].map(cell).join(" | "), UNTOLD_GAMES * u64::from(7 - fewest));
        println!("| `{agent}` | {cells} | {:.2} |", 1000.0 * started.elapsed().as_secs_f64() / games as f64);
    }
}

/// A program that plays `games` games on one thread when given `arguments`, and our agent to set beside it.
struct Peer {
    name: &'static str,
    variable: &'static str,
    arguments: String,
    games: u64,
    ours: (&'static str, u8, u64),
}

fn peers() -> Vec<Peer> {
    let peer = |name, variable, arguments: &str, games, ours| Peer {
        name,
        variable,
        arguments: arguments.into(),
        games,
        ours,
    };
    vec![
        peer("SmartBot", "SMARTBOT", "--players 2 --games 4000 --quiet", 4_000, (TOLD, 2, 10_000)),
        peer("`info` of hanabi.rs", "HANABI_RS", "-g info -p 4 -t 1 -s 0 -n 250", 250, ("hat", 4, 8_000)),
    ]
}

fn rate(games: u64, run: impl FnOnce()) -> f64 {
    let started = Instant::now();
    run();
    games as f64 / started.elapsed().as_secs_f64()
}

fn speed() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool is running yet");
    println!("| Ours | Players | Games a second | Peer | Its games a second | Ratio |\n|---|---|---|---|---|---|");
    for Peer { name, variable, arguments, games: their_games, ours: (agent, players, games) } in peers() {
        let path = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} must hold the path of {name}"));
        let (mut ours, mut theirs, mut command) = (0.0f64, 0.0f64, Command::new(path));
        command.args(arguments.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
        // Taking turns, and the best of each, evens out other load on the machine.
        for _ in 0..5 {
            ours = ours.max(rate(games, || assert_eq!(play(agent, players, games).games, games)));
            theirs = theirs.max(rate(their_games, || assert!(command.status().expect("the peer starts").success())));
        }
        println!("| `{agent}` | {players} | {ours:.0} | {name} | {theirs:.0} | {:.2} |", ours / theirs);
    }
}

fn main() {
    match std::env::args().skip(1).find(|argument| !argument.starts_with('-')).as_deref() {
        Some("speed") => speed(),
        Some("self-play") | None => self_play(),
        Some(table) => scores(table),
    }
}
