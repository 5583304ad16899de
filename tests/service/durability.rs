use std::process::Command;

use hanabi_arena::wire::pb;
use tokio::sync::mpsc;
use tonic::Code;

use crate::harness::*;

#[tokio::test]
async fn an_acknowledged_move_survives_a_kill_under_load() {
    let mut server = Server::start().await;
    let mut tables = Vec::new();
    for _ in 0..8 {
        tables.push(server.create(game(&["", ""], "")).await);
    }
    for _ in 0..5 {
        let (acknowledge, mut acknowledgements) = mpsc::unbounded_channel();
        for (index, table) in tables.iter().cloned().enumerate() {
            let acknowledge = acknowledge.clone();
            tokio::spawn(async move {
                while let Ok(Some(turn)) = table.step().await {
                    acknowledge.send((index, turn)).unwrap();
                }
            });
        }
        drop(acknowledge);
        let mut made = Vec::new();
        while made.len() < 40 {
            made.push(acknowledgements.recv().await.unwrap());
        }
        server.kill_and_restart().await;
        while let Some(late) = acknowledgements.recv().await {
            made.push(late);
        }
        tables.iter_mut().for_each(|table| table.client = server.client.clone());
        for (index, turn) in made {
            assert!(tables[index].observe(0).await.turn > turn);
        }
    }
}

#[tokio::test]
async fn a_repeated_create_gets_the_same_game_and_tokens_after_a_restart() {
    let mut server = Server::start().await;
    let request = pb::CreateGameRequest { request_id: "a-request-id".into(), ..game(&["", "modal"], "") };
    let (first, twin) = tokio::join!(server.create(request.clone()), server.create(request.clone()));
    assert_eq!((&first.id, &first.tokens), (&twin.id, &twin.tokens));
    let action = *first.observe(0).await.legal_moves.last().unwrap();
    let before = first.act(0, 1, action, true).await.unwrap().observation.unwrap();

    server.kill_and_restart().await;
    let again = server.create(request.clone()).await;
    assert_eq!((&again.id, &again.tokens, &again.host), (&first.id, &first.tokens, &first.host));
    assert_eq!(again.observe(0).await, before);
    let after = again.act(0, 3, *before.legal_moves.last().unwrap(), true).await.unwrap();
    assert_eq!(after.observation.unwrap().turn, 5, "the built-in seat plays on");
    let other = server.try_create(pb::CreateGameRequest { deal: Some(1), ..request }).await;
    assert_refused(other, Code::AlreadyExists, "REQUEST_ID_REUSED");

    let files = std::fs::read_dir(server.folder.path()).unwrap();
    let bytes: Vec<u8> = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let stored = String::from_utf8_lossy(&bytes);
    assert!(stored.contains(&first.id));
    assert!([&first.tokens[0], &first.host, "a-request-id"].iter().all(|secret| !stored.contains(secret)));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn sigterm_ends_open_streams_and_exits_0() {
    let mut server = Server::start().await;
    let mut events = server.create(game(&["", ""], "")).await.watch("", 1).await;
    assert!(Command::new("sh").args(["-c", &format!("kill {}", server.process.id())]).status().unwrap().success());
    assert_refused(events.message().await, Code::Unavailable, "SHUTTING_DOWN");
    assert!(server.process.wait().unwrap().success());
}

#[tokio::test]
async fn a_database_that_is_in_use_newer_or_foreign_is_refused() {
    let server = Server::start().await;
    let path = |name| server.folder.path().join(name);
    let make = |name, sql| rusqlite::Connection::open(path(name)).unwrap().execute_batch(sql).unwrap();
    make("foreign.db", "CREATE TABLE recipes (name)");
    make("newer.db", "PRAGMA application_id = 0x484E4249; PRAGMA user_version = 999");
    for (name, cause) in [("games.db", "another hanabi"), ("foreign.db", "another program"), ("newer.db", "999")] {
        let output = hanabi().args(["serve", "--listen", "127.0.0.1:0", "--db"]).arg(path(name)).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
