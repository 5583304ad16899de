//! A ladder whose entrants have keys.

use std::{fs, process::Stdio};

use hanabi_arena::{client::Client, wire::pb};
use serde_json::Value;
use tonic::Code;

use crate::{harness::*, support::*};

async fn enter(client: &Client, name: &str, agent: &str) -> Result<String, tonic::Status> {
    let request = pb::EnterLadderRequest { name: name.into(), agent: agent.into(), ..Default::default() };
    Ok(client.arena().enter_ladder(request).await?.into_inner().tournament.unwrap().tournament_id)
}

async fn standings(client: &Client) -> Vec<pb::LadderName> {
    client.arena().get_ladder(pb::GetLadderRequest::default()).await.unwrap().into_inner().ladder.unwrap().entries
}

async fn until_finished(client: &Client, names: usize) {
    eventually(async || standings(client).await.iter().filter(|it| it.rank > 0).count() == names).await;
}

#[tokio::test]
async fn an_entrant_has_one_name_and_cannot_choose_among_its_games() {
    let folder = tempfile::TempDir::new().unwrap();
    let [teacher, ada, bob] = ["teacher --organiser", "ada", "bob"].map(|name| add_key(folder.path(), name));
    let (process, address) = launch(folder.path(), "--keys keys");
    let mut server = Server { client: connect(&address, &ada).await, process, address, folder };
    let ladder = |server: &Server, key: &str, line: &str| {
        let mut command = command(server.folder.path(), &format!("ladder --server {} {line}", server.address));
        command.env("HANABI_API_KEY", key);
        command
    };
    for line in ["open", "close", "remove ada"] {
        fails(&mut ladder(&server, &ada, line), "only an organiser's key");
    }
    succeeds(&mut ladder(&server, &teacher, "open --deals 1 --submissions 2"));
    fails(&mut ladder(&server, &ada, "add ada --jsonl -- ./missing"), "missing");
    fs::write(server.folder.path().join("bot"), "while read -r turn; do echo play 1; done").unwrap();
    let shown: Value = succeeds(&mut ladder(&server, &ada, "add champion --json --jsonl -- sh bot")).parse().unwrap();
    assert_eq!([&shown["entries"][0]["version"], &shown["entries"][0]["games"]], [1, 12]);
    fails(&mut ladder(&server, &ada, "add second --agent piers"), "yours is `champion`");
    fails(&mut ladder(&server, &bob, "add Champion --agent piers"), "another key's");
    fails(&mut ladder(&server, &bob, "add teacher --agent piers"), "another key");
    let first = shown["entries"][0]["tournament_id"].as_str().unwrap();
    let (id, mut arena) = (|| first.to_owned(), server.client.arena());
    let deleted = arena.delete_tournament(pb::DeleteTournamentRequest { tournament_id: id() }).await;
    assert_refused(deleted, Code::PermissionDenied, "NOT_OWNER");
    let replayed = arena.resume_tournament(pb::ResumeTournamentRequest { tournament_id: id(), replay_forfeits: true });
    assert_refused(replayed.await, Code::InvalidArgument, "INVALID_REQUEST");

    // This entry waits for its bot, which holds up no other, and outlives the server.
    let waiting = enter(&server.client, "champion", "").await.unwrap();
    let paused = arena.pause_tournament(pb::PauseTournamentRequest { tournament_id: waiting }).await;
    assert_refused(paused, Code::PermissionDenied, "NOT_OWNER");
    enter(&connect(&server.address, &bob).await, "bob", "piers").await.unwrap();
    until_finished(&server.client, 2).await;
    let before = standings(&server.client).await;
    server.process.kill().unwrap();
    server.process.wait().unwrap();
    (server.process, server.address) = launch(server.folder.path(), "--keys keys");
    let client = connect(&server.address, &ada).await;
    assert_eq!(standings(&client).await, before);

    let mut bot =
        command(server.folder.path(), &format!("bot --name champion --agent iggi --server {}", server.address));
    bot.env("HANABI_API_KEY", &ada).stderr(Stdio::null());
    let _bot = tokio::process::Command::from(bot).kill_on_drop(true).spawn().unwrap();
    let stands = |it: &pb::LadderName| it.standing.as_ref().is_some_and(|it| it.version == 2 && it.forfeits() == 0);
    eventually(async || standings(&client).await.iter().any(stands)).await;
    assert_refused(enter(&client, "champion", "piers").await, Code::ResourceExhausted, "LIMIT_EXCEEDED");

    succeeds(&mut ladder(&server, &teacher, "close --deals 1"));
    fails(&mut ladder(&server, &bob, "add bob --final --jsonl -- sh mistyped"), "nothing was entered");
    succeeds(&mut ladder(&server, &bob, "add bob --final --jsonl -- sh bot"));
}
