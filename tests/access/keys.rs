use std::fs;

use hanabi_arena::wire::{DESCRIPTORS, pb};
use prost::Message;
use tempfile::TempDir;
use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::{harness::*, support::*};

#[test]
fn keys_are_made_listed_and_revoked_and_only_their_hashes_are_kept() {
    let folder = TempDir::new().unwrap();
    let run = |line: &str| command(folder.path(), &format!("keys {line} --keys keys"));
    let keys = ["Lab", "club"].map(|name| add_key(folder.path(), name));
    let stored = fs::read_to_string(folder.path().join("keys")).unwrap();
    assert!(keys.iter().all(|key| !stored.contains(&key[7..])) && keys[0] != keys[1]);
    fails(&mut run("add LAB"), "lab has a key");
    fails(&mut run("add 'a b'"), "letters, digits");
    fails(&mut run("revoke cy"), "cy has no key");

    fs::write(folder.path().join("keys"), format!("\u{feff}{}", stored.to_uppercase().replace('\n', " \r\n"))).unwrap();
    assert_eq!(succeeds(&mut run("list")), "club\nlab");
    succeeds(&mut run("revoke club"));
    assert_eq!(succeeds(&mut run("list")), "lab");

    fs::write(folder.path().join("keys"), format!("club {}\n", keys[1])).unwrap();
    assert!(!fails(&mut run("add cy"), "line 1").contains(&keys[1]));
}

#[test]
fn no_command_listens_beyond_loopback_without_keys_or_the_flag() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("roster.toml"), WAITING_ROSTER).unwrap();
    for line in ["serve", "tournament roster.toml", "check-bot --name b"] {
        for address in ["0.0.0.0:0", "[::]:0"] {
            fails(&mut command(folder.path(), &format!("{line} --listen {address}")), "or --open");
        }
    }
    fails(&mut command(folder.path(), "serve --listen 127.0.0.1:0 --keys missing"), "hanabi keys add");
    assert!(!folder.path().join("hanabi.db").exists());
}

#[tokio::test]
async fn keys_or_the_flag_allow_any_address() {
    list_agents(&serve("--listen 0.0.0.0:0 --open").await.client).await.unwrap();
    list_agents(&serve_with_keys("--listen 0.0.0.0:0").await.0.client).await.unwrap();
}

#[tokio::test]
async fn every_call_but_health_is_refused_without_a_key_or_a_token() {
    let (server, _) = serve_with_keys("").await;
    let files = prost_types::FileDescriptorSet::decode(DESCRIPTORS).unwrap().file;
    let mut calls = 0;
    for service in files.iter().flat_map(|file| &file.service) {
        for method in service.method.iter().map(|method| method.name()) {
            let start = format!("POST /hanabi.v1.{}/{method}", service.name());
            assert!(http(&server, &start, &["authorization: Bearer guess"]).contains("WRONG_KEY"), "{method}");
            // A call that a token could open gets as far as finding that it names no game.
            let expected = match method {
                "Observe" | "Act" | "Watch" | "AbandonGame" | "GetReplay" => "GAME_NOT_FOUND",
                "Recommend" | "Ask" => "INVALID_REQUEST",
                _ => "KEY_REQUIRED",
            };
            assert!(http(&server, &start, &[]).contains(expected), "{method}");
            calls += 1;
        }
    }
    assert!(calls >= 25);
    let stranger = connect(&server.address, "").await;
    HealthClient::new(stranger.channel()).check(HealthCheckRequest::default()).await.unwrap();
    let file = situation(pb::situation::Source::FileText(POSITION.into()));
    assert_refused(recommend(&stranger, file).await, Code::Unauthenticated, "KEY_REQUIRED");
}

#[tokio::test]
async fn a_token_alone_opens_its_own_game_and_no_other() {
    let (server, _) = serve_with_keys("").await;
    let guest = connect(&server.address, "").await;
    let table = as_seen_by(&server.create(game(&["", ""], "")).await, &guest);
    let other = as_seen_by(&server.create(game(&["", ""], "")).await, &guest);
    let token = &table.tokens[0];
    assert_refused(table.try_observe("", false).await, Code::Unauthenticated, "KEY_REQUIRED");
    assert_refused(other.try_observe(token, false).await, Code::PermissionDenied, "WRONG_TOKEN");

    assert_eq!(table.observe(0).await.seat, Some(0));
    let advice = recommend(&guest, table.situation(token)).await.unwrap();
    assert_eq!(ask(&guest, table.situation(token), "true", None).await.unwrap().text, "true");
    let (situation, agent) = (Some(table.situation(token)), "epistemic:search=1000000".into());
    let long_search = guest.advisor().recommend(pb::RecommendRequest { situation, agent, ..Default::default() }).await;
    assert_refused(long_search, Code::Unauthenticated, "KEY_REQUIRED");
    table.act(0, 1, advice.moves[0].r#move.unwrap(), false).await.unwrap();
    table.abandon(&table.host).await.unwrap();
    drain(&mut table.watch(token, 0).await).await.unwrap();
    assert_eq!(table.replay(token).await.unwrap().deck.unwrap().cards.len(), 50);
    assert_refused(table.replay("").await, Code::Unauthenticated, "KEY_REQUIRED");
    assert_refused(table.delete(&table.host).await, Code::Unauthenticated, "KEY_REQUIRED");
}

#[tokio::test]
async fn a_running_server_follows_its_keys_and_a_new_key_of_one_name_keeps_its_games() {
    let (server, _) = serve_with_keys("").await;
    let table = server.create(game(&["", ""], "")).await;
    let mut bot = join(&server.client, "mine").await.unwrap();
    succeeds(&mut command(server.folder.path(), "keys revoke club --keys keys"));
    assert_refused(drain(&mut bot).await, Code::Unauthenticated, "WRONG_KEY");
    assert_refused(list_agents(&server.client).await, Code::Unauthenticated, "WRONG_KEY");

    let renewed = connect(&server.address, &add_key(server.folder.path(), "club")).await;
    eventually(async || list_agents(&renewed).await.is_ok()).await;
    fs::write(server.folder.path().join("keys"), "damaged").unwrap();
    eventually(async || log(server.folder.path()).contains("keeping the keys")).await;
    as_seen_by(&table, &renewed).delete(&table.host).await.unwrap();
}

#[tokio::test]
async fn commands_send_the_key_of_their_environment() {
    let (server, [key, _]) = serve_with_keys("").await;
    let line = format!("eval --agent random --games 3 --json --server {}", server.address);
    let mut eval = command(server.folder.path(), &line);
    fails(&mut eval, "HANABI_API_KEY");
    assert!(succeeds(eval.env("HANABI_API_KEY", format!(" {key}\r\n"))).contains(r#""games":3"#));
}
