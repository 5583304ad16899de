use hanabi_arena::formats::{self, hanab_live, seat_letters};
use hanabi_arena::game::{End, Variant};
use serde_json::{Value, json};

use crate::support::{careful_game, refusal, standard};

/// Two players and the first twelve cards of a deck: R1 R1 R1 R2 R2, then Y1 Y1 Y1 Y2 Y2, then G1 G2.
fn game(actions: Value) -> Value {
    let cards = [0, 1].into_iter().flat_map(|suit| [1, 1, 1, 2, 2].map(|rank| (suit, rank))).chain([(2, 1), (2, 2)]);
    let deck: Vec<Value> = cards.map(|(suit, rank)| json!({ "suitIndex": suit, "rank": rank })).collect();
    json!({ "players": ["one", "two"], "deck": deck, "actions": actions })
}

#[test]
fn all_three_shapes_read_alike() {
    let read = |clue: Value, play: Value| formats::read(&game(json!([clue, play])).to_string()).unwrap();
    let classic = read(json!({ "type": 2, "target": 1, "value": 1 }), json!({ "type": 0, "target": 5 }));
    let play = json!({ "type": "play", "order": 5 });
    let a = read(json!({ "type": "clue", "target": 1, "clue": { "type": "color", "value": 1 } }), play.clone());
    let b = read(json!({ "type": "clue", "receiverIndex": 1, "clue": { "type": "color", "color": 1 } }), play);
    assert_eq!((&a, &b), (&classic, &classic));
    assert_eq!((classic.game.rules().variant, classic.game.table().stack_sum()), (Variant::NoVariant, 1));
    assert_eq!(classic.game.end(), None);
}

#[test]
fn comments_are_skipped() {
    let plain = game(json!([])).to_string();
    let commented = format!("// a game\n{} // the end", plain.replace("\"deck\"", "/* top first */ \"deck\""));
    assert_eq!(formats::read(&commented), formats::read(&plain));
}

#[test]
fn a_slot_written_for_a_deck_index_names_the_move_the_reason_and_the_cards_held() {
    let message = refusal(&game(json!([{ "type": 0, "target": 0 }, { "type": 0, "target": 1 }])).to_string());
    for part in ["move 2", "not a slot", "[5, 6, 7, 8, 9]"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn an_ended_game_scores_zero_and_its_end_is_no_turn() {
    let actions = json!([{ "type": 0, "target": 0 }, { "type": 4, "target": -1, "value": 3 }]);
    let game = formats::read(&game(actions).to_string()).unwrap().game;
    assert_eq!((game.end(), game.score(), game.events().len()), (Some(End::Terminated), Some(0), 1));
}

#[test]
fn an_export_names_the_seat_that_ended_a_game_and_no_other() {
    for (target, why, written) in [(0, 4, 0), (1, 4, 1), (0, 3, 0), (-1, 4, -1), (7, 4, -1), (0, 6, -1)] {
        let actions = json!([{ "type": 0, "target": 0 }, { "type": 4, "target": target, "value": why }]);
        let record = formats::read(&game(actions).to_string()).unwrap();
        let file = formats::hanab_live::write(&record.game, &record.names).unwrap();
        assert_eq!(file["actions"][1]["target"], written, "{target} {why}");
        assert_eq!(file["actions"][1]["type"], if written < 0 { 5 } else { 4 }, "the site refuses any other pair");
        assert_eq!(formats::read(&file.to_string()).unwrap().game, record.game);
    }
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    for (key, value, named) in [
        ("options", json!({ "allOrNothing": true }), "allOrNothing"),
        ("options", json!({ "cardCycle": true }), "cardCycle"),
        ("options", json!({ "varient": "6 Suits" }), "did you mean `variant`?"),
        ("options", json!({ "variantId": 2345 }), "Clue Starved & Orange (6 Suits)"),
        ("characters", json!([{ "name": "Fuming" }]), "characters"),
        ("deck", json!([{ "suitIndex": 5, "rank": 1 }]), "`deck[0]`"),
    ] {
        let mut file = game(json!([]));
        file[key] = value;
        assert!(refusal(&file.to_string()).contains(named), "{}", refusal(&file.to_string()));
    }
}

#[test]
fn an_export_for_the_site_stops_where_the_site_does() {
    let mut trimmed = 0;
    for seed in 0..40 {
        let game = careful_game(standard(3), seed);
        let file = hanab_live::write_for_site(&game, &seat_letters(&game)).unwrap();
        assert!(file.get("seed").is_none());
        let read = formats::read(&file.to_string()).unwrap().game;
        assert_eq!(read.table().stack_sum(), game.table().stack_sum());
        assert!(read.steps().all(|(before, _)| !before.nothing_playable_left()));
        trimmed += usize::from(read.events().len() < game.events().len());
    }
    assert!(trimmed > 0);
}

#[test]
fn an_export_for_the_site_refuses_rules_that_the_site_lacks() {
    let mut rules = standard(2);
    rules.lives = 4;
    let game = careful_game(rules, 0);
    assert!(hanab_live::write_for_site(&game, &seat_letters(&game)).unwrap_err().to_string().contains("lives"));
}

#[test]
fn a_file_of_2019_numbers_its_actions_otherwise() {
    let deck = (0..11).map(|id| json!({ "suit": id % 5, "rank": 1 + id / 5 }));
    let read = |first: u8, actions: Value| {
        let file = json!({ "players": ["a", "b"], "deck": Vec::from_iter(deck.clone()), "firstPlayer": first, "actions": actions });
        let game = formats::read(&file.to_string()).unwrap().game;
        Vec::from_iter(game.events().iter().map(|event| event.action.text(Variant::NoVariant))).join(", ")
    };
    let clue =
        |to: u8, kind: u8, value: u8| json!({ "type": 0, "target": to, "clue": { "type": kind, "value": value } });
    let moves = json!([clue(0, 0, 1), clue(1, 1, 2), { "type": 2, "target": 6 }, { "type": 1, "target": 0 }]);
    assert_eq!(read(1, moves), "clue a 1, clue b green, discard 2, play 1");
    assert_eq!(read(0, json!([{ "type": 1, "target": 2 }])), "play 3");
    assert_eq!(read(0, json!([{ "type": 0, "target": 2 }])), "play 3");
}

#[test]
fn a_speedrun_ends_with_no_score_once_a_perfect_one_is_impossible() {
    let deck = Vec::from_iter((0..11).map(|id| json!({ "suitIndex": id % 5, "rank": 5 - id / 5 })));
    let score = |speedrun: bool| {
        let (actions, options) = (json!([{ "type": 0, "target": 0 }]), json!({ "speedrun": speedrun }));
        let file = json!({ "players": ["a", "b"], "deck": deck, "actions": actions, "options": options });
        formats::read(&file.to_string()).unwrap().game.score()
    };
    assert_eq!([score(true), score(false)], [Some(0), None]);
}

#[test]
fn a_file_of_no_known_kind_is_told_so_and_a_broken_position_is_not() {
    for text in ["Treatment: full\nMOVE: 0 1", "<html></html>", "format = 'pool'", "game,score\n1,25"] {
        assert!(refusal(text).contains("none of the kinds"), "{text}");
    }
    assert!(formats::read_bytes(b"\x89PNG\0\0").err().unwrap().to_string().contains("none of the kinds"));
    for text in ["hands: ['? ?', 'R1']", "Hand = ['? ?', 'R1']", "stacks = 'R1"] {
        assert!(!refusal(text).contains("none of the kinds"), "{text}");
    }
}

#[test]
fn links_that_share_a_line_are_all_read() {
    let [a, b] = ["00ab,0", "00aa,107"].map(|end| format!("https://hanab.live/replay-json/215abcdefghijk,{end}"));
    let apart = Vec::from_iter(formats::read_all(&format!("{a}\n{b}")).unwrap());
    assert!(apart.len() == 2 && apart.iter().all(Result::is_ok));
    for text in ["A B", "A, B", "A,B", r#"["A","B"]"#, "[A](A) and <B>"] {
        assert_eq!(
            Vec::from_iter(formats::read_all(&text.replace('A', &a).replace('B', &b)).unwrap()),
            apart,
            "{text}"
        );
    }
}

#[test]
fn a_game_that_names_two_variants_is_refused() {
    let mut game = game(json!([]));
    (game["variantId"], game["options"]) = (json!(107), json!({ "variant": "Pink (5 Suits)" }));
    assert_eq!(formats::read(&game.to_string()).unwrap().game.rules().variant.id(), "pink-5");
    game["options"]["variant"] = json!("Brown (5 Suits)");
    assert!(refusal(&game.to_string()).contains("`variantId`: this is another variant than brown-5"));
}
