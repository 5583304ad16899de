//! `Observe` and a stored `Act` beside an echo call, on one server in one run, over loopback.

mod echo;

use std::time::Instant;

use cpu_time::ProcessTime;
use hanabi_arena::{client::Client, wire::pb};
use tokio::task::JoinSet;
use tonic::{Request, Response, codegen::http};
use tonic_prost::ProstCodec;

const ECHO_BYTES: usize = 300;
/// Moves in each game. Giving clues and discarding, every game lasts longer.
const MOVES: u32 = 70;
const ROUNDS: usize = 31;

#[derive(Clone, Copy)]
enum Call {
    Echo,
    Observe {
        brief: bool,
    },
    /// On games whose lengths are spread evenly up to `MOVES`, as those of a server's open games are.
    ObserveMixed,
    Act {
        brief: bool,
    },
}

/// Sends `count` calls, each after the last has been answered.
async fn send(client: Client, call: Call, created: pb::CreateGameResponse, count: u32) -> anyhow::Result<()> {
    let (mut games, mut raw) = (client.games(), tonic::client::Grpc::new(client.channel()));
    let game_id = created.game.unwrap_or_default().game_id;
    for turn in 1..=count {
        let (game_id, token) = (game_id.clone(), created.seat_tokens[(turn as usize - 1) % 2].clone());
        match call {
            Call::Echo => {
                raw.ready().await?;
                let path = http::uri::PathAndQuery::from_static("/bench.Echo/Echo");
                let _: Response<Vec<u8>> =
                    raw.unary(Request::new(vec![1u8; ECHO_BYTES]), path, ProstCodec::default()).await?;
            }
            Call::Observe { .. } | Call::ObserveMixed => {
                let brief = matches!(call, Call::Observe { brief: true });
                drop(games.observe(pb::ObserveRequest { game_id, token, brief, wait: false }).await?)
            }
            Call::Act { brief } => {
                let kind = match turn % 2 {
                    1 => pb::r#move::Kind::Clue(pb::Clue { seat: Some(1), kind: Some(pb::clue::Kind::Rank(1)) }),
                    _ => pb::r#move::Kind::Discard(1),
                };
                let action = Some(pb::Move { kind: Some(kind) });
                games.act(pb::ActRequest { game_id, token, turn, r#move: action, brief, wait: false }).await?;
            }
        }
    }
    Ok(())
}

async fn deal(client: &Client, games: usize) -> anyhow::Result<Vec<pb::CreateGameResponse>> {
    let rules = Some(pb::Rules { players: 2, empty_clues: true, ..Default::default() });
    let mut created = Vec::new();
    for _ in 0..games {
        let request = pb::CreateGameRequest { rules: rules.clone(), ..Default::default() };
        created.push(client.games().create_game(request).await?.into_inner());
    }
    Ok(created)
}

async fn play_to_mixed_lengths(client: &Client, games: &[pb::CreateGameResponse]) -> anyhow::Result<()> {
    let length = |index: usize| (MOVES * (2 * index as u32 + 1)).div_ceil(2 * games.len() as u32);
    let play = |(index, game)| send(client.clone(), Call::Act { brief: true }, game, length(index));
    games.iter().cloned().enumerate().map(play).collect::<JoinSet<_>>().join_all().await.into_iter().collect()
}

/// Seconds on the clock, and of CPU for client and server together.
async fn time(client: &Client, call: Call, games: &[pb::CreateGameResponse]) -> anyhow::Result<[f64; 2]> {
    let (cpu, started) = (ProcessTime::now(), Instant::now());
    let senders: JoinSet<_> = games.iter().map(|game| send(client.clone(), call, game.clone(), MOVES)).collect();
    senders.join_all().await.into_iter().collect::<anyhow::Result<()>>()?;
    Ok([started.elapsed().as_secs_f64(), cpu.elapsed().as_secs_f64()])
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let (address, _folder) = echo::serve().await?;
    let client = Client::connect(&address).await?;

    // `Observe` follows `Act` on the same games, so it sees a history of `MOVES` moves.
    let calls = [
        ("Echo", Call::Echo),
        ("`Act`, brief", Call::Act { brief: true }),
        ("`Observe`, brief", Call::Observe { brief: true }),
        ("`Act`", Call::Act { brief: false }),
        ("`Observe`, games of 70 moves", Call::Observe { brief: false }),
        ("`Observe`, games of 1 to 70 moves", Call::ObserveMixed),
    ];
    println!("| Call | In flight | Calls a second | Of echo | Of echo, by CPU time |\n|---|---|---|---|---|");
    for in_flight in [1, 64] {
        let mut times = calls.map(|_| Vec::new());
        let mut games = Vec::new();
        for _ in 0..ROUNDS {
            for ((_, call), times) in calls.iter().zip(&mut times) {
                if !matches!(call, Call::Observe { .. }) {
                    games = deal(&client, in_flight).await?;
                }
                if matches!(call, Call::ObserveMixed) {
                    play_to_mixed_lengths(&client, &games).await?;
                }
                times.push(time(&client, *call, &games).await?);
            }
        }
        for ((name, _), own) in calls.iter().zip(&times) {
            let rate = f64::from(MOVES) * in_flight as f64 / median(own.iter().map(|time| time[0]));
            // Within each round, since the machine's other load comes and goes.
            let share = |kind: usize| median(own.iter().zip(&times[0]).map(|(own, echo)| echo[kind] / own[kind]));
            println!("| {name} | {in_flight} | {rate:.0} | {:.0}% | {:.0}% |", 100.0 * share(0), 100.0 * share(1));
        }
    }
    Ok(())
}
