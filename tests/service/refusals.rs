use std::collections::BTreeSet;

use hanabi_arena::{
    client,
    request::{ErrorCode, Refusal},
    text::fold,
    wire::pb,
};
use strum::VariantArray;
use tonic::Code;
use tonic_types::StatusExt;

use crate::harness::*;

#[tokio::test]
async fn a_bad_call_gets_its_reason_and_changes_nothing() {
    let server = Server::start().await;
    let table = server.create(game(&["", ""], "bad")).await;
    table.act(0, 1, play(1), false).await.unwrap();
    let before = table.observe(1).await;
    let discard = pb::Move { kind: Some(pb::r#move::Kind::Discard(1)) };
    for (seat, turn, action, code, reason) in [
        (1, 2, play(0), Code::InvalidArgument, "ILLEGAL_MOVE"),
        (1, 2, play(6), Code::InvalidArgument, "ILLEGAL_MOVE"),
        (1, 2, play(257), Code::InvalidArgument, "ILLEGAL_MOVE"),
        (1, 2, discard, Code::InvalidArgument, "ILLEGAL_MOVE"),
        (1, 2, pb::Move::default(), Code::InvalidArgument, "INVALID_REQUEST"),
        (1, 0, play(1), Code::InvalidArgument, "INVALID_REQUEST"),
        (0, 2, play(1), Code::FailedPrecondition, "NOT_YOUR_TURN"),
        (1, u32::MAX, play(1), Code::FailedPrecondition, "WRONG_TURN"),
        (0, 1, play(2), Code::Aborted, "TURN_ALREADY_PLAYED"),
        (1, 1, play(1), Code::Aborted, "TURN_ALREADY_PLAYED"),
    ] {
        assert_refused(table.act(seat, turn, action, false).await, code, reason);
    }
    assert_refused(table.try_observe("guess", false).await, Code::PermissionDenied, "WRONG_TOKEN");
    assert_refused(table.abandon("").await, Code::Unauthenticated, "TOKEN_REQUIRED");
    assert_refused(table.delete(&table.tokens[0]).await, Code::PermissionDenied, "WRONG_TOKEN");
    assert_eq!(table.observe(1).await, before);

    table.abandon(&table.host).await.unwrap();
    let status = table.act(1, 2, play(1), false).await.unwrap_err();
    assert_eq!(status.get_details_error_info().unwrap().reason, "GAME_OVER");
}

#[tokio::test]
async fn a_bad_game_is_not_created() {
    let server = Server::start().await;
    let two = || game(&["", ""], "");
    let rules = |rules| pb::CreateGameRequest { rules: Some(rules), ..two() };
    let red_ones = pb::Deck { cards: vec![pb::Identity { suit: Some(0), rank: 1 }; 50], ..Default::default() };
    for (request, reason) in [
        (game(&[], ""), "INVALID_RULES"),
        (game(&[""; 7], ""), "INVALID_RULES"),
        (rules(pb::Rules { players: 3, ..Default::default() }), "INVALID_RULES"),
        (rules(pb::Rules { hand_size: 261, ..Default::default() }), "INVALID_RULES"),
        (rules(pb::Rules { variant: "x".repeat(100_000), ..Default::default() }), "INVALID_RULES"),
        (game(&["", "nobody"], ""), "INVALID_AGENT"),
        (game(&["", "cheat"], ""), "INVALID_AGENT"),
        (
            pb::CreateGameRequest { cards: Some(pb::create_game_request::Cards::Deck(red_ones)), ..two() },
            "INVALID_DECK",
        ),
    ] {
        assert_refused(server.try_create(request).await, Code::InvalidArgument, reason);
    }
    assert_refused(
        server.try_create(game(&["", ""], &"s".repeat(257))).await,
        Code::ResourceExhausted,
        "LIMIT_EXCEEDED",
    );
    let listed = server.client.games().list_games(pb::ListGamesRequest::default()).await.unwrap();
    assert_eq!(listed.get_ref().games, []);
}

#[tokio::test]
async fn of_two_moves_for_one_turn_exactly_one_is_made() {
    let server = Server::start().await;
    let table = server.create(game(&["", ""], "")).await;
    let (first, second) = tokio::join!(table.act(0, 1, play(1), false), table.act(0, 1, play(2), false));
    assert_ne!(first.is_ok(), second.is_ok());
    assert_eq!(table.observe(0).await.turn, 2);
}

#[test]
fn the_manual_lists_every_reason_under_its_status() {
    let table = include_str!("../../docs/service.md").split("| Status | Reasons |").nth(1).unwrap();
    let mut documented = BTreeSet::new();
    for row in table.split("\n\n").next().unwrap().lines() {
        let mut names = row.split('`').skip(1).step_by(2);
        let status = names.next().map(fold).unwrap_or_default();
        documented.extend(names.map(|reason| (status.clone(), reason.to_owned())));
    }
    let sent = ErrorCode::VARIANTS.iter().map(|&code| {
        let status = tonic::Status::from(Refusal::new(code, ""));
        (fold(&format!("{:?}", status.code())), client::reason(&status).unwrap().to_owned())
    });
    assert_eq!(sent.collect::<BTreeSet<_>>(), documented);
}
