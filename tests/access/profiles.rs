//! `ProfileService`, and stored profiles in other calls.

use std::fs;

use hanabi_arena::{client::Client, wire::pb};
use tonic::{Code, Status};

use crate::{harness::*, support::*};

fn rules() -> Option<pb::Rules> {
    Some(pb::Rules { variant: "very-small".into(), ..Default::default() })
}

async fn put(client: &Client, name: &str, data: &[u8]) -> Result<(), Status> {
    client.profiles().put_profile(pb::PutProfileRequest { name: name.into(), data: data.into() }).await.map(drop)
}

async fn get(client: &Client, name: &str) -> Result<Vec<u8>, Status> {
    Ok(client.profiles().get_profile(pb::GetProfileRequest { name: name.into() }).await?.into_inner().data)
}

async fn delete(client: &Client, name: &str) {
    client.profiles().delete_profile(pb::DeleteProfileRequest { name: name.into() }).await.unwrap();
}

async fn names(client: &Client) -> Vec<String> {
    let page = client.profiles().list_profiles(pb::ListProfilesRequest::default()).await.unwrap().into_inner();
    page.profiles.into_iter().map(|profile| profile.name).collect()
}

#[tokio::test]
async fn a_profile_is_its_keys_alone_and_lasts_as_long_as_a_game_needs_it() {
    let (mut server, keys) = serve_with_keys("--limit stored_profiles=8").await;
    let (club, lab) = (server.client.clone(), connect(&server.address, &keys[1]).await);
    let (name, agent) = ("Mine".to_owned(), "piers".to_owned());
    let lesson = pb::LearnProfileRequest { name, agent, rules: rules(), games: 40, effort: 1, ..Default::default() };
    assert_over_limit(club.profiles().learn_profile(pb::LearnProfileRequest { effort: 301, ..lesson.clone() }).await);
    let learnt = club.profiles().learn_profile(lesson).await.unwrap().into_inner().profile.unwrap();
    assert_eq!((&*learnt.partner, learnt.trial.is_some()), ("piers", true));
    let data = get(&club, "Mine").await.unwrap();
    assert_refused(put(&club, "cut", &data[..1000]).await, Code::InvalidArgument, "INVALID_PROFILE");
    put(&club, "copy", &data).await.unwrap();
    assert_over_limit(put(&club, "third", &data).await);
    put(&club, "copy", &data).await.unwrap();
    assert_eq!((names(&club).await, names(&lab).await), (vec!["copy".into(), "Mine".into()], vec![]));

    assert_refused(server.try_create(game(&["", "@Mine"], "")).await, Code::InvalidArgument, "INVALID_AGENT");
    assert_refused(club.envs().create_env(env(&["", "@Mine"], 1)).await, Code::InvalidArgument, "INVALID_AGENT");
    club.envs().create_env(pb::CreateEnvRequest { rules: rules(), ..env(&["", "@Mine"], 2) }).await.unwrap();
    let table = server.create(pb::CreateGameRequest { rules: rules(), ..game(&["", "@Mine"], "") }).await;
    let recommend = async |client: &Client, name: &str| {
        let (situation, partners) = (Some(table.situation(&table.tokens[0])), vec![String::new(), format!("@{name}")]);
        let request = pb::RecommendRequest { situation, partners, agent: "epistemic".into(), ..Default::default() };
        client.advisor().recommend(request).await
    };
    recommend(&club, "Mine").await.unwrap();
    fs::write(server.folder.path().join("file"), &data).unwrap();
    for (client, name) in [(&lab, "Mine"), (&lab, &learnt.id), (&club, "file")] {
        assert_refused(recommend(client, name).await, Code::NotFound, "PROFILE_NOT_FOUND");
    }
    assert_refused(recommend(&connect(&server.address, "").await, "Mine").await, Code::Unauthenticated, "KEY_REQUIRED");

    let eval = |flags: &str| {
        let line = format!("eval --variant very-small --agent @file --games 3 --seed 1 {flags}");
        let said = succeeds(command(server.folder.path(), &line).env("HANABI_API_KEY", &keys[1]));
        said.split_once("speed").unwrap().0.to_owned()
    };
    assert_eq!(eval(&format!("--server {}", server.address)), eval(""));
    delete(&lab, &learnt.id).await;
    delete(&club, "Mine").await;
    delete(&club, "copy").await;

    server.process.kill().unwrap();
    server.process.wait().unwrap();
    (server.process, server.address) = launch(server.folder.path(), "--keys keys");
    let club = connect(&server.address, &keys[0]).await;
    let table = as_seen_by(&table, &club);
    let clue = *table.observe(0).await.legal_moves.last().unwrap();
    assert_eq!(table.act(0, 1, clue, true).await.unwrap().observation.unwrap().turn, 3);
    assert!(get(&club, &learnt.id).await.unwrap() == data);
    table.delete(&table.host).await.unwrap();
    let db = rusqlite::Connection::open(server.folder.path().join("hanabi.db")).unwrap();
    assert_eq!(db.query_row("SELECT count(*) FROM profiles", [], |row| row.get::<_, u32>(0)).unwrap(), 0);
}
