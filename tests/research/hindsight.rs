//! What players look for: figures, the deck's verdict, their own names, and a link's turn.

use hanabi_arena::{formats::hanab_live, game::Game, request::ServiceLimits, wire::pb};
use serde_json::{Value, json};

use crate::{
    files::link,
    support::{file, json_lines, played_by, run, serve, to_text},
};

fn named(game: &Game, names: [&str; 3]) -> String {
    hanab_live::write(game, &names.map(String::from)).unwrap().to_string()
}

fn reply(words: &[&str], text: &str) -> Value {
    json_lines(&run(&[words, &["--json"]].concat(), text)).remove(0)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_review_gives_each_turns_figures_and_judges_a_whole_deck() {
    let (_client, address) = serve(ServiceLimits::default()).await;
    let game = played_by("h-group", 3, 2).at_turn(10).unwrap();
    let words = ["review", "-", "--agent", "modal", "--server", &address];
    let whole = reply(&words[..4], &to_text(&game));
    assert_eq!((&whole["winnability"], whole["progress"].as_array().unwrap().len()), (&json!("winnable"), 9));
    assert_eq!((&whole["progress"][0]["best_score"], &whole["progress"][0]["pace"]), (&json!(25), &json!(13)));
    assert_eq!(whole, reply(&words, &to_text(&game)));
    let own = reply(&words, &to_text(&game.seen_by(Some(1))));
    assert_eq!((&own["progress"], &own["winnability"]), (&whole["progress"], &Value::Null));

    let shown = String::from_utf8(run(&words[..4], &to_text(&game)).stdout).unwrap();
    assert!(["could have scored 25", "max pace  eff.", " 25  +13  "].iter().all(|it| shown.contains(it)), "{shown}");
}

#[test]
fn a_name_stands_for_its_seat_in_flags_and_formulas() {
    let game = played_by("h-group", 3, 2).at_turn(4).unwrap();
    let text = named(&game, ["Ann", "Mary Jo", "Zoë"]);
    let review = |seat| reply(&["review", "-", "--agent", "modal", "--seat", seat], &text);
    assert_eq!(review("mary jo"), review("b"));
    let advise = |partner| reply(&["advise", "-", "--agent", "epistemic", "--partner", partner], &text);
    assert_eq!(advise("Zoë=piers"), advise("c=piers"));
    let rank = game.state().card(game.table().hand(1)[0]).unwrap().rank();
    let ask = |seat, [a, b, c]: [&str; 3]| {
        let formula = format!("[clue {b} {rank}] (C[{a},{c}] K[{b}] rank({b},1,{rank}))");
        reply(&["ask", "-", &formula, "--seat", seat], &text)["answer"].clone()
    };
    assert_eq!([ask("ANN", ["ann", "Mary_Jo", "Zoë"]), ask("a", ["a", "b", "c"])], ["true", "true"]);

    let refused = |words: &[&str], text: &str| String::from_utf8(run(words, text).stderr).unwrap();
    let listed = "`Bo` is no seat or player here; use a for `Ann`, b for `Mary Jo`, c for `Zoë`";
    assert!(refused(&["review", "-", "--seat", "Bo"], &text).contains(listed));
    assert!(refused(&["ask", "-", "K[Bo] true"], &text).contains(listed));

    // A letter means its own seat, whoever has it for a name.
    let odd = named(&game, ["b", "Sam", "sam"]);
    let mover = |seat| reply(&["review", "-", "--agent", "modal", "--seat", seat], &odd)["moves"][0]["seat"].clone();
    assert_eq!(["b", "Sam", "sam"].map(mover), [1, 1, 2]);
    assert!(refused(&["review", "-", "--seat", "SAM"], &odd).contains("names several seats; use b for `Sam`, c for"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_opens_at_its_turn_but_is_reviewed_whole() {
    let (client, address) = serve(ServiceLimits::default()).await;
    let game = played_by("h-group", 3, 2).at_turn(13).unwrap();
    let (whole, moves) = (link(&game, 0, ""), game.events().len());
    let at_nine = format!("See {whole}#9.");
    for server in [&[][..], &["--server", &address]] {
        let turn = |flags: &[&str], text: &str| {
            reply(&[&["advise", "-", "--agent", "modal"], flags, server].concat(), text)["turn"].clone()
        };
        assert_eq!([turn(&[], &at_nine), turn(&["--turn", "3"], &at_nine)], [9, 3]);
        assert_eq!(["", "#", "#0", "#99", "#x"].map(|end| turn(&[], &format!("{whole}{end}"))), [13; 5]);
        assert_eq!(turn(&["--game", "1"], &format!("{whole}#2\n{whole}#5")), 5);
        let review = reply(&[&["review", "-", "--agent", "modal"], server].concat(), &at_nine);
        assert_eq!(review["moves"].as_array().unwrap().len(), moves);
    }

    let (situation, agent) = (file(&at_nine), "modal".to_owned());
    let request = pb::RecommendRequest { situation: Some(situation.clone()), agent, ..Default::default() };
    assert_eq!(client.advisor().recommend(request).await.unwrap().into_inner().turn, 9);
    let request = pb::BatchRecommendRequest { situations: vec![situation], every_turn: true, ..Default::default() };
    assert_eq!(client.advisor().batch_recommend(request).await.unwrap().into_inner().results.len(), moves);
    let fork = pb::Fork { source: Some(pb::fork::Source::FileText(at_nine)), ..Default::default() };
    let (seats, cards) = (vec![pb::Player::default(); 3], Some(pb::create_game_request::Cards::Fork(fork)));
    let created = client.games().create_game(pb::CreateGameRequest { seats, cards, ..Default::default() }).await;
    assert_eq!(created.unwrap().into_inner().game.unwrap().turn, 9);
}
