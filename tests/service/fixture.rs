//! A database of each schema, which every later release must open whole. They must never be made again.

use std::{fs, process::Stdio};

use hanabi_arena::{
    client::{Client, Target},
    wire::{history, pb},
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_stream::StreamExt;
use tonic::{Code, Status, Streaming};

use crate::harness::*;

/// A server on a copy of the database. With it come the tokens, the keys, and what the server that made it said of it.
async fn open_fixture(schema: u32) -> (Server, Value) {
    let name = format!("{}/tests/service/fixture/schema-{schema}", env!("CARGO_MANIFEST_DIR"));
    let folder = TempDir::new().unwrap();
    fs::copy(format!("{name}.db"), folder.path().join("games.db")).unwrap();
    (Server::start_in(folder, hanabi()).await, fs::read_to_string(format!("{name}.json")).unwrap().parse().unwrap())
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn repeatable() -> pb::CreateGameRequest {
    pb::CreateGameRequest { request_id: "fixture".into(), ..game(&["", "random"], "") }
}

async fn describe_game(table: &Table) -> Value {
    let seen = table.observe(0).await;
    let game = history::from_observation(&seen).unwrap();
    let variant = game.rules().variant;
    let cards = |cards: Vec<_>| cards.into_iter().map(|card: Option<_>| card.map(|it| variant.card_code(it)));
    let replay = table.replay(&table.host).await.ok();
    json!({
        "id": table.id, "tokens": table.tokens, "host": table.host, "agent_seed": seen.agent_seed,
        "rules": game.rules(), "end": game.end(), "score": game.score(),
        "moves": game.events().iter().map(|event| event.action.text(variant)).collect::<Vec<_>>().join(", "),
        "seen": cards(game.deck()).map(|card| card.unwrap_or("?".into())).collect::<Vec<_>>().join(" "),
        "seed": replay.map(|replay| replay.seed),
    })
}

async fn until_finished(server: &Server, id: &str) {
    let request = pb::WatchTournamentRequest { tournament_id: id.into() };
    let steps = server.client.arena().watch_tournament(request).await.unwrap().into_inner();
    let last = steps.collect::<Vec<_>>().await.pop().unwrap().unwrap();
    assert_eq!(last.tournament.unwrap().state(), pb::TournamentState::Finished);
}

async fn describe_tournament(client: &Client, id: &str) -> Value {
    let format = pb::ExportFormat::Jsonl.into();
    let request = pb::ExportResultsRequest { tournament_id: id.into(), format, ..Default::default() };
    let pieces = client.arena().export_results(request).await.unwrap().into_inner();
    let lines = pieces.map(|piece| piece.unwrap().text).collect::<Vec<_>>().await.concat();
    json!({ "id": id, "games": lines.lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>() })
}

async fn silent_bot(client: &Client, name: &str) -> Result<Streaming<pb::ConnectResponse>, Status> {
    let hello = Some(pb::BotHello { name: name.into(), ..Default::default() });
    let silence = tokio_stream::once(pb::ConnectRequest { hello, ..Default::default() }).chain(tokio_stream::pending());
    Ok(client.arena().connect(silence).await?.into_inner())
}

/// Starts the server again, now with a fixture's file of keys. Gives a client for each key named.
async fn require_keys(mut server: Server, keys: &Value, names: [&str; 2]) -> (Server, [Client; 2]) {
    let folder = std::mem::replace(&mut server.folder, TempDir::new().unwrap());
    drop(server);
    let file = folder.path().join("keys");
    fs::write(&file, text(&keys["file"])).unwrap();
    let mut command = hanabi();
    command.env("HANABI_KEYS", file);
    let server = Server::start_in(folder, command).await;
    let [first, second] = names.map(|name| Target { address: server.address.clone(), key: Some(text(&keys[name])) });
    (server, [first.connect().await.unwrap(), second.connect().await.unwrap()])
}

async fn game_ids(client: &Client) -> Vec<String> {
    let page = client.games().list_games(pb::ListGamesRequest::default()).await.unwrap().into_inner();
    page.games.into_iter().map(|game| game.game_id).collect()
}

/// Later releases may add keys.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (_, Value::Object(then)) => then.iter().for_each(|(key, then)| assert_holds(&now[key], then)),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

/// Its games, in order: one with a built-in seat, an open one, an abandoned fork, a finished one, and one that the
/// key `club` owns. Its tournaments: a finished one, one lost to a timeout, and one that waits for the bot `late`.
#[tokio::test]
async fn a_database_of_the_first_schema_opens_whole_and_plays_on() {
    let (server, contents) = open_fixture(1).await;

    let mut tables = Vec::new();
    for then in contents["games"].as_array().unwrap() {
        let tokens = then["tokens"].as_array().unwrap().iter().map(text).collect();
        let table = Table { client: server.client.clone(), id: text(&then["id"]), tokens, host: text(&then["host"]) };
        assert_holds(&describe_game(&table).await, then);
        tables.push(table);
    }
    let again = server.create(repeatable()).await;
    assert_eq!((&again.id, &again.tokens, &again.host), (&tables[0].id, &tables[0].tokens, &tables[0].host));
    let clue = *again.observe(0).await.legal_moves.last().unwrap();
    assert_eq!(again.act(0, 3, clue, true).await.unwrap().observation.unwrap().turn, 5);
    while tables[1].step().await.unwrap().is_some() {}
    assert_eq!(tables[1].observe(0).await.result.unwrap().end(), pb::End::FinalRound);

    for then in contents["tournaments"].as_array().unwrap() {
        assert_holds(&describe_tournament(&server.client, &text(&then["id"])).await, then);
    }
    let mut late = hanabi();
    late.args(["bot", "--name", "late", "--agent", "random", "--server", &server.address]);
    let _late = tokio::process::Command::from(late).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    let waiting = text(&contents["tournaments"][2]["id"]);
    until_finished(&server, &waiting).await;
    assert_eq!(describe_tournament(&server.client, &waiting).await["games"].as_array().unwrap().len(), 3);

    let keyed = &contents["keyed"];
    let (_server, [club, lab]) = require_keys(server, keyed, ["club", "lab"]).await;
    assert_eq!((game_ids(&club).await, game_ids(&lab).await), (vec![text(&keyed["game"])], vec![]));
    assert_refused(silent_bot(&lab, "champion").await, Code::PermissionDenied, "NOT_OWNER");
    silent_bot(&club, "champion").await.unwrap();
}

/// The key `club` has two tournaments: a paused one, and a finished one in which the bot of the key `champion` had its
/// illegal answers asked again and replaced.
#[tokio::test]
async fn a_database_of_the_second_schema_keeps_its_pauses_entrants_and_corrections() {
    let (server, contents) = open_fixture(2).await;
    let finished = text(&contents["finished"]["id"]);
    let (_server, [club, champion]) = require_keys(server, &contents["keys"], ["club", "champion"]).await;
    let pauses = async |client: &Client| {
        let request = pb::ListTournamentsRequest { with_entered: true, ..Default::default() };
        let page = client.arena().list_tournaments(request).await.unwrap().into_inner();
        page.tournaments.into_iter().map(|it| (it.tournament_id, it.paused)).collect::<Vec<_>>()
    };
    assert_holds(&describe_tournament(&club, &finished).await, &contents["finished"]);
    assert_eq!(pauses(&club).await, [(text(&contents["paused"]), true), (finished.clone(), false)]);
    assert_eq!(pauses(&champion).await, [(finished, false)]);
}

/// Its closed ladder has two versions of `ada`, whose bot wrote notes, and a built-in agent that has played the final.
#[tokio::test]
async fn a_database_of_the_third_schema_keeps_its_ladder_and_notes() {
    let (server, contents) = open_fixture(3).await;
    let request = pb::GetLadderRequest { format: pb::ExportFormat::Json.into() };
    let ladder = server.client.arena().get_ladder(request).await.unwrap().into_inner().text;
    assert_holds(&ladder.parse().unwrap(), &contents["ladder"]);
    let noted = describe_tournament(&server.client, &text(&contents["noted"]["id"])).await;
    assert_holds(&noted, &contents["noted"]);
    assert_eq!(noted["games"][0]["notes"]["1"], "the oldest card");
}

#[test]
fn an_old_database_is_exported_and_backed_up_as_it_is() {
    let name = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/service/fixture/schema-1");
    let contents: Value = fs::read_to_string(format!("{name}.json")).unwrap().parse().unwrap();
    let (folder, original) = (TempDir::new().unwrap(), fs::read(format!("{name}.db")).unwrap());
    fs::write(folder.path().join("old.db"), &original).unwrap();
    let run = |args: &[&str]| {
        let output = hanabi().current_dir(folder.path()).args(args).args(["--db", "old.db"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    for then in contents["tournaments"].as_array().unwrap() {
        let lines = run(&["export", "--format", "jsonl", &text(&then["id"])]);
        assert_holds(&lines.lines().map(|line| line.parse::<Value>().unwrap()).collect(), &then["games"]);
    }
    run(&["admin", "backup", "copy.db"]);
    let copy = rusqlite::Connection::open(folder.path().join("copy.db")).unwrap();
    assert_eq!(copy.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap(), 1);
    assert!(fs::read(folder.path().join("old.db")).unwrap() == original);
}
