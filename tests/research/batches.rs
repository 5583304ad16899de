use hanabi_arena::{
    agent::{DEFAULT_ADVISER, DEFAULT_AGENT},
    request::ServiceLimits,
    wire::pb::{self, batch_result::Outcome},
};

use crate::support::{file, json_lines, played_by, refusal, run, serve, to_text};

#[tokio::test]
async fn a_batch_gives_what_single_calls_give_and_a_bad_position_spoils_only_itself() {
    let (client, _) = serve(ServiceLimits::default()).await;
    let game = played_by("epistemic", 3, 0);
    let situations = vec![file("hands = 3"), file(to_text(&game))];
    let request = pb::BatchRecommendRequest { situations, every_turn: true, with_reasons: true, ..Default::default() };
    let results = client.advisor().batch_recommend(request.clone()).await.unwrap().into_inner().results;
    assert!(matches!(&results[0].outcome, Some(Outcome::Refusal(refused)) if refused.reason == "INVALID_SITUATION"));
    assert_eq!(results.len(), 1 + game.events().len());
    for (turn, result) in (1..).zip(&results[1..]) {
        let situation = Some(pb::Situation { turn, ..file(to_text(&game)) });
        let single = pb::RecommendRequest { situation, agent: DEFAULT_AGENT.into(), ..Default::default() };
        let single = client.advisor().recommend(single).await.unwrap().into_inner();
        assert_eq!((result.situation, &result.outcome), (Some(1), &Some(Outcome::Advice(single))));
    }

    let brief = pb::BatchRecommendRequest { with_reasons: false, ..request };
    let results = client.advisor().batch_recommend(brief).await.unwrap().into_inner().results;
    for (result, line) in results[1..].iter().zip(json_lines(&run(&["encode", "-"], &to_text(&game)))) {
        let Some(Outcome::Advice(advice)) = &result.outcome else { panic!("{result:?}") };
        assert!(advice.cards.is_empty() && advice.moves[0].reasons.is_empty());
        assert_eq!(line["action"], advice.moves[0].hle_action());
    }
}

#[tokio::test]
async fn advice_searches_by_default_and_gives_expected_scores() {
    let (client, _) = serve(ServiceLimits::default()).await;
    let text = to_text(&played_by("epistemic", 2, 0).at_turn(30).unwrap());
    let request = pb::RecommendRequest { situation: Some(file(&text)), ..Default::default() };
    let advice = client.advisor().recommend(request).await.unwrap().into_inner();
    assert_eq!(advice.agent, DEFAULT_ADVISER);
    assert!(advice.moves[0].expected_score() > 15.0 && advice.moves[0].std_error() > 0.0);
    let printed = &json_lines(&run(&["advise", "-", "--json"], &text))[0]["moves"][0];
    assert!((printed["expected_score"].as_f64().unwrap() - advice.moves[0].expected_score()).abs() < 1e-9);
}

#[tokio::test]
async fn too_much_search_and_too_large_a_batch_are_refused() {
    let limits =
        ServiceLimits { search_budget: 1000, search_per_call: 5000, batch_positions: 100, ..ServiceLimits::default() };
    let (client, _) = serve(ServiceLimits { reply_bytes: 50_000, ..limits }).await;
    let game = file(to_text(&played_by("epistemic", 2, 0)));
    let single = pb::RecommendRequest { agent: "hat:search=1001".into(), ..Default::default() };
    assert!(refusal(client.advisor().recommend(single).await).contains("limit of search=1000"));
    for (games, agent, cause) in
        [(2, "", "limit is 100"), (1, "hat:search=1000", "5 decisions"), (1, "", "50000 bytes")]
    {
        let (situations, agent) = (vec![game.clone(); games], agent.into());
        let batch =
            pb::BatchRecommendRequest { situations, agent, every_turn: true, with_reasons: true, seed: "".into() };
        let message = refusal(client.advisor().batch_recommend(batch).await);
        assert!(message.starts_with("LIMIT_EXCEEDED") && message.contains(cause), "{message}");
    }
}
