use hanabi_arena::wire::pb::{self, situation::Source};
use tonic::Code;

use crate::harness::*;

#[tokio::test]
async fn a_live_seat_its_observation_and_the_replay_get_the_same_legal_advice() {
    let server = Server::start().await;
    let table = server.create(game(&["", "modal"], "advice")).await;
    let mut seen = table.observe(0).await;
    let mut given = Vec::new();
    while seen.result.is_none() {
        let live = recommend(&server.client, table.situation(&table.tokens[0])).await.unwrap();
        assert_eq!(recommend(&server.client, situation(Source::Observation(seen.clone()))).await.unwrap(), live);
        assert_eq!(live.moves.len(), seen.legal_moves.len());
        assert!(live.moves.iter().all(|ranked| seen.legal_moves.contains(&ranked.r#move.unwrap())));
        seen = table.act(0, seen.turn, live.moves[0].r#move.unwrap(), true).await.unwrap().observation.unwrap();
        given.push(live);
    }
    let file = situation(Source::FileText(table.replay("").await.unwrap().file_text));
    for live in given {
        assert_eq!(recommend(&server.client, pb::Situation { turn: live.turn, ..file.clone() }).await.unwrap(), live);
    }
}

#[tokio::test]
async fn advice_needs_the_movers_whole_history() {
    let server = Server::start().await;
    let table = server.create(game(&["", ""], "history")).await;
    let waiting = table.situation(&table.tokens[1]);
    assert_refused(recommend(&server.client, waiting).await, Code::FailedPrecondition, "NOT_YOUR_TURN");
    let seen = table.observe(0).await;
    let brief = pb::Observation { events: Vec::new(), ..seen.clone() };
    let other_seat = pb::Observation { seat: Some(1), ..seen.clone() };
    for bad in [brief, other_seat, pb::Observation { seat: Some(u32::MAX), ..seen }] {
        let refused = recommend(&server.client, situation(Source::Observation(bad))).await;
        assert_refused(refused, Code::InvalidArgument, "INVALID_SITUATION");
    }
}

#[tokio::test]
async fn prove_gives_a_verdict_with_its_models() {
    let server = Server::start().await;
    let request = |formula: &str, with_proof| pb::ProveRequest { formula: formula.into(), with_proof };
    let prove = async |formula: &str| server.client.advisor().prove(request(formula, false)).await;
    assert_eq!(prove("C[a,b] p -> D[a,b] p").await.unwrap().into_inner().proof, None);
    let proof = server.client.advisor().prove(request("K[a] K[b] p -> K[a] p", true)).await.unwrap().into_inner().proof;
    let lines =
        Vec::from_iter(proof.iter().flat_map(|it| &it.lines).map(|it| (&*it.formula, &*it.rule, &*it.premises)));
    assert_eq!(lines, [("K[b] p -> p", "truth", &[][..]), ("K[a] K[b] p -> K[a] p", "distribution", &[1])]);
    assert_eq!(prove("K[a] p -> p").await.unwrap().get_ref().validity(), pb::Validity::Valid);
    let reply = prove("p -> K[a] p").await.unwrap().into_inner();
    assert_eq!(reply.validity(), pb::Validity::Contingent);
    assert_eq!(reply.countermodel.unwrap().worlds[0].true_atoms, ["p"]);
    assert_refused(prove("p &").await, Code::InvalidArgument, "INVALID_FORMULA");
    assert_refused(prove(&("!".repeat(100_000) + "p")).await, Code::InvalidArgument, "INVALID_FORMULA");
}

#[tokio::test]
async fn a_live_game_is_asked_from_ones_own_seat_and_a_finished_one_from_above() {
    let server = Server::start().await;
    let table = server.create(game(&["", ""], "")).await;
    let about = async |token: &str, seat| ask(&server.client, table.situation(token), "playable(a,1)", seat).await;
    let own = about(&table.tokens[0], None).await.unwrap();
    assert_eq!((own.truth(), own.probability.is_some(), &*own.dot), (pb::Truth::Unknown, true, ""));
    let (situation, formula) = (Some(table.situation(&table.tokens[0])), "E[a,b] playable(a,1)".to_owned());
    let drawn =
        server.client.advisor().ask(pb::AskRequest { situation, formula, with_dot: true, ..Default::default() }).await;
    assert!(drawn.unwrap().get_ref().dot.contains("Each hand of a is supposed"));
    for (token, seat) in [("", None), ("", Some(1)), (&table.host, None), (&table.tokens[0], Some(1))] {
        assert_refused(about(token, seat).await, Code::PermissionDenied, "CARDS_HIDDEN");
    }
    table.abandon(&table.host).await.unwrap();
    let is_one = table.observe(1).await.hands[0].cards[0].identity.unwrap().rank == 1;
    assert_eq!(about("", None).await.unwrap().text, is_one.to_string());
}

#[tokio::test]
async fn a_variant_is_looked_up_by_any_of_its_names() {
    let server = Server::start().await;
    let look_up = async |name: &str| {
        let reply = server.client.advisor().get_variant(pb::GetVariantRequest { variant: name.into() }).await?;
        Ok(reply.into_inner().variant.unwrap())
    };
    let pink = look_up("Pink (5 Suits)").await.unwrap();
    assert_eq!((&pink.id[..], pink.clues[5].touched_identities().count_ones()), ("pink-5", 9));
    assert_eq!(look_up("").await.unwrap().id, "standard");
    assert_refused(look_up("Duck (5 Suits)").await, Code::InvalidArgument, "INVALID_RULES");
}
