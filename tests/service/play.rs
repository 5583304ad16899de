use hanabi_arena::{
    arena::Evaluation,
    formats,
    game::{Rules, Seed, Variant},
    wire::pb,
};
use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};

use crate::harness::*;

#[tokio::test]
async fn built_in_seats_play_the_same_games_as_in_process() {
    let server = Server::start().await;
    for (variant, players) in [(Variant::Standard, 2), (Variant::Rainbow6, 3), (Variant::Black5, 6)] {
        let agents = vec!["modal".parse().unwrap(), "random".parse().unwrap()];
        let evaluation = Evaluation { rules: Rules::new(variant, players), agents, seed: Seed::new("same") };
        for deal in [0, 1, u64::MAX] {
            assert_eq!(server.client.record(&evaluation, deal).await.unwrap(), evaluation.record(deal).unwrap());
        }
    }
}

#[tokio::test]
async fn a_bot_is_a_loop_around_act_and_a_repeat_gets_the_first_reply() {
    let server = Server::start().await;
    let table = server.create(game(&["random", "", "random"], "loop")).await;
    let mut seen = table.try_observe(&table.tokens[1], true).await.unwrap();
    let mut calls = Vec::new();
    while seen.result.is_none() {
        let action = *seen.legal_moves.last().unwrap();
        let reply = table.act(1, seen.turn, action, true).await.unwrap();
        calls.push((seen.turn, action, reply.clone()));
        seen = reply.observation.unwrap();
    }
    assert!(calls.len() > 1);
    for (turn, action, first) in calls {
        assert_eq!(table.act(1, turn, action, true).await.unwrap(), first);
    }
    let replay = formats::read(&table.replay("").await.unwrap().file_text).unwrap();
    assert_eq!(replay.game.events().len() as u32, seen.result.unwrap().turns());
}

#[tokio::test]
async fn watch_resumes_at_any_number_and_ends_with_the_game() {
    let server = Server::start().await;
    let table = server.create(game(&["", ""], "watch")).await;
    let live = table.watch(&table.tokens[0], 0).await;
    while table.step().await.unwrap().is_some() {}
    let last = table.observe(0).await;
    for (from, mut stream) in [(0, live), (7, table.watch(&table.tokens[0], 7).await)] {
        let (mut events, mut result) = (Vec::new(), None);
        while let Some(reply) = stream.message().await.unwrap() {
            events.push(reply.event.unwrap());
            result = reply.observation.unwrap().result;
        }
        assert_eq!((&events[..], result), (&last.events[from..], last.result));
    }
}

#[tokio::test]
async fn a_fork_equals_its_original() {
    let server = Server::start().await;
    let original = server.create(game(&["", ""], "fork")).await;
    for _ in 0..12 {
        original.step().await.unwrap();
    }
    let then = original.observe(1).await;
    original.step().await.unwrap();
    let copy =
        server.create(pb::CreateGameRequest { seed: "fork".into(), ..fork(&original, &original.host, 13) }).await;
    assert_eq!(pb::Observation { game_id: original.id.clone(), ..copy.observe(1).await }, then);
}

#[tokio::test]
async fn games_are_listed_in_pages_until_they_are_deleted() {
    let server = Server::start().await;
    let mut tables = Vec::new();
    for _ in 0..4 {
        tables.push(server.create(game(&["", ""], "")).await);
    }
    let ended = tables[1].abandon(&tables[1].tokens[0]).await.unwrap().result.unwrap();
    assert_eq!((ended.end(), ended.score), (pb::End::Terminated, Some(0)));
    tables[2].abandon(&tables[2].tokens[1]).await.unwrap();
    assert!(tables[2].replay("").await.unwrap().file_text.contains(r#""target":1,"#));
    tables[2].delete(&tables[2].host).await.unwrap();
    assert_refused(tables[2].try_observe("", false).await, Code::NotFound, "GAME_NOT_FOUND");

    for (finished, expected) in [(None, &[3, 1, 0][..]), (Some(true), &[1]), (Some(false), &[3, 0])] {
        let (mut ids, mut page_token) = (Vec::new(), String::new());
        while ids.is_empty() || !page_token.is_empty() {
            let request = pb::ListGamesRequest { page_size: 2, page_token, finished };
            let page = server.client.games().list_games(request).await.unwrap().into_inner();
            ids.extend(page.games.into_iter().map(|game| game.game_id));
            page_token = page.next_page_token;
        }
        assert_eq!(ids, expected.iter().map(|&index| tables[index].id.clone()).collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn health_grpc_web_and_plain_http_share_the_port() {
    use std::io::{Read, Write};
    let server = Server::start().await;
    let request = HealthCheckRequest { service: "hanabi.v1.GameService".into() };
    let health = HealthClient::new(server.client.channel()).check(request).await.unwrap();
    assert_eq!(health.get_ref().status(), ServingStatus::Serving);

    let http = |start: &str, rest: &str| {
        let mut stream = std::net::TcpStream::connect(&server.address).unwrap();
        write!(stream, "{start} HTTP/1.1\r\nhost: {}\r\nconnection: close\r\n{rest}", server.address).unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        String::from_utf8_lossy(&reply).into_owned()
    };
    assert!(http("GET /no-such-page", "\r\n").starts_with("HTTP/1.1 404"));
    let empty_message = "content-type: application/grpc-web+proto\r\ncontent-length: 5\r\n\r\n\0\0\0\0\0";
    assert!(http("POST /hanabi.v1.AdvisorService/ListAgents", empty_message).contains("modal"));
}
