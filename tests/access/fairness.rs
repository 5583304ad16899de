//! One caller's work holds up no other's. The searches here would take hours, so none of this is timed.

use std::time::Duration;

use hanabi_arena::{client::Client, wire::pb};
use prost::Message;
use tokio::task::JoinSet;
use tonic::{Code, Request, Status};

use crate::{harness::*, support::*};

const LIMITS: &str = "--limit advice_threads=1,move_threads=1,search_budget=2000000000,search_per_call=2000000000000";
const ENDLESS: &str = "epistemic:search=2000000000:partner=piers";

fn advice(agent: &str) -> pb::RecommendRequest {
    pb::RecommendRequest { situation: Some(position()), agent: agent.into(), ..Default::default() }
}

fn within<T>(milliseconds: u64, message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.set_timeout(Duration::from_millis(milliseconds));
    request
}

/// A batch that never ends, and takes some 200 kB of the waiting room.
async fn endless_batch(client: Client) -> Result<(), Status> {
    let (situations, agent) = (vec![position(); 50], ENDLESS.into());
    let request = pb::BatchRecommendRequest { situations, agent, ..Default::default() };
    client.advisor().batch_recommend(request).await.map(drop)
}

#[tokio::test]
async fn a_search_holds_up_neither_quick_advice_nor_another_callers_search() {
    for (server, [_, other]) in [serve_with_keys(LIMITS).await, (serve(LIMITS).await, Default::default())] {
        let mut endless = JoinSet::new();
        endless.extend([(); 3].map(|()| endless_batch(server.client.clone())));
        for _ in 0..20 {
            server.client.advisor().recommend(advice("epistemic")).await.unwrap();
        }
        connect(&server.address, &other).await.advisor().recommend(advice("epistemic:search=260000")).await.unwrap();
        assert!(endless.try_join_next().is_none());
    }
}

#[tokio::test]
async fn one_keys_tournaments_hold_up_no_other_keys() {
    let (server, [_, lab]) = serve_with_keys(LIMITS).await;
    let lab = connect(&server.address, &lab).await;
    for _ in 0..4 {
        tournament(&server.client, &format!("bot = [{{agent = '{ENDLESS}'}}]")).await.unwrap();
    }
    let id = tournament(&lab, "deals = 2\nbot = [{agent = 'epistemic:search=light'}]").await.unwrap();
    eventually(async || progress(&lab, &id).await.unwrap().games_played() == 2).await;
}

#[tokio::test]
async fn what_waits_is_bounded_by_its_size_for_each_key() {
    let (server, [_, lab]) = serve_with_keys(&format!("{LIMITS},waiting_bytes=4000000")).await;
    let mut batches: JoinSet<_> = (0..20).map(|_| endless_batch(server.client.clone())).collect();
    // A quarter of the room holds four.
    for _ in 0..16 {
        assert_refused(batches.join_next().await.unwrap().unwrap(), Code::ResourceExhausted, "SERVER_BUSY");
    }
    let long_text = situation(pb::situation::Source::FileText(POSITION.to_owned() + &" ".repeat(200_000)));
    assert_refused(recommend(&server.client, long_text.clone()).await, Code::ResourceExhausted, "SERVER_BUSY");
    recommend(&server.client, position()).await.unwrap();
    recommend(&connect(&server.address, &lab).await, long_text.clone()).await.unwrap();
    assert!(batches.try_join_next().is_none());

    drop(batches);
    eventually(async || recommend(&server.client, long_text.clone()).await.is_ok()).await;
}

#[tokio::test]
async fn near_its_deadline_a_search_answers_with_what_it_has_and_says_so() {
    let server = serve(LIMITS).await;
    let table = server.create(game(&["", ""], "1")).await;
    let request = |agent| pb::RecommendRequest { situation: Some(table.situation(&table.tokens[0])), ..advice(agent) };
    // The second waits behind the first, and so never gets to search. Each has the longest time there is to wrap up.
    let [mut first, mut second] = [(); 2].map(|()| server.client.advisor());
    let (long, short) =
        tokio::join!(first.recommend(within(7000, request(ENDLESS))), second.recommend(within(5000, request(ENDLESS))));
    let whole = first.recommend(within(60_000, request("epistemic:search=light"))).await.unwrap().into_inner();
    for advice in [long, short].map(|reply| reply.unwrap().into_inner()) {
        assert_eq!((advice.cut_short, whole.cut_short, advice.moves.len()), (true, false, whole.moves.len()));
    }
}

#[tokio::test]
async fn an_environments_work_stops_when_its_caller_leaves() {
    let server = serve(LIMITS).await;
    let with = |partner, games| env(&[partner, ""], games);
    // Many games, since a search ends early where the move is clear.
    server.client.envs().create_env(within(300, with(ENDLESS, 400))).await.unwrap_err();
    // This needs the same thread.
    server.client.envs().create_env(with("epistemic:search=40000", 8)).await.unwrap();
    assert!(http(&server, "GET /metrics", &[]).contains("hanabi_env_games 8\n"));
}

#[tokio::test]
async fn a_missed_deadline_is_called_that() {
    let server = serve("").await;
    let other = rusqlite::Connection::open(server.folder.path().join("hanabi.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    // By hand, since a gRPC client's own timer would race with the server's.
    let request = game(&["", ""], "").encode_to_vec();
    let reply = http_with(&server, "POST /hanabi.v1.GameService/CreateGame", &["grpc-timeout: 50m"], &request);
    assert!(reply.contains("grpc-status: 4\r\n") && reply.contains("DEADLINE_EXCEEDED"), "{reply}");
}
