use std::io::{BufRead, BufReader};

use hanabi_arena::{
    formats::hle,
    game::{Game, Rules, Variant},
};
use serde_json::{Value, json};

use crate::support::{json_lines, random_game, run};

pub fn vector(game: &Game, seat: usize) -> Vec<u8> {
    let (mut encoder, mut state, mut packed) = (hle::Encoder::new(game.start().table()), *game.start(), Vec::new());
    for event in game.events() {
        state.redo(event);
        encoder.observe(event, state.table());
    }
    encoder.push(&state.view(seat), &mut packed);
    packed
}

#[test]
fn sizes_are_those_of_hle() {
    let sizes = |variant, players| {
        let rules = Rules::new(variant, players);
        (hle::observation_bits(&rules), hle::action_count(&rules))
    };
    assert_eq!([2, 3, 4, 5].map(|n| sizes(Variant::Standard, n)), [(658, 20), (956, 30), (1041, 38), (1280, 48)]);
    assert_eq!([sizes(Variant::Small, 2), sizes(Variant::VerySmall, 2)], [(171, 11), (106, 10)]);
}

#[test]
fn an_action_is_in_the_mask_exactly_when_its_move_is_accepted() {
    for game in (0..200).map(random_game) {
        let (rules, count) = (game.rules(), hle::action_count(game.rules()));
        for (state, event) in game.steps() {
            let (seat, mut mask) = (event.seat, vec![0xff; count.div_ceil(8)]);
            hle::write_legal_actions(&state.view(seat), &mut mask);
            for (number, listed) in hle::unpack(&mask, count).enumerate() {
                let action = hle::action(rules, seat, number).unwrap();
                assert_eq!(listed, state.check(action).is_ok());
                assert_eq!(hle::action_number(rules, seat, action), number);
            }
            assert_eq!(hle::legal_actions(&state.view(seat)).count(), state.legal_moves().len());
            assert_eq!(hle::legal_actions(&state.view(state.table().seat_after(seat, 1))).count(), 0);
            assert_eq!(hle::action(rules, seat, count), None);
        }
    }
}

#[test]
fn a_vector_holds_nothing_that_its_seat_cannot_see() {
    for game in (0..60).map(random_game) {
        for turn in 1..=game.events().len() + 1 {
            let (game, seat) = (game.at_turn(turn).unwrap(), turn % game.table().players());
            assert_eq!(vector(&game, seat), vector(&game.seen_by(Some(seat)), seat));
        }
    }
}

#[test]
fn a_position_is_encoded_with_its_clues_and_no_action() {
    let position =
        "variant = 'small'\nstacks = 'R1'\ndiscards = 'Y1'\nclue_tokens = 2\nhands = ['?=R:* ?', 'Y5=*:5 R2']";
    let lines = json_lines(&run(&["encode", "-"], position));
    let sections = [
        "0000000001 0100000000 00",
        "1111111111111100 10000 00000 110 1",
        "0000000000 1000000000",
        "00 0000 00 00 00000 00 00 0000000000 00",
        "1111100000 10 00000 1111111111 00 00000 0000100001 00 00001 1111111111 00 00000",
    ];
    let expected = json!({
        "file": "-", "game": 0, "turn": 1, "seat": 0, "observation": sections.concat().replace(' ', ""),
        "legal_actions": [0, 1, 2, 3, 4, 5, 7, 10], "action": null,
    });
    assert_eq!(lines, [expected]);
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn every_turn_that_hle_played_is_encoded_bit_for_bit() {
    let path = std::env::var("HANABI_DATA").expect("HANABI_DATA names the data folder") + "/hle/traces.jsonl.gz";
    let (mut games, mut turns) = (0, 0);
    for line in BufReader::new(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())).lines() {
        let trace: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let (ours, theirs) = (json_lines(&run(&["encode", "-"], &trace["game"].to_string())), &trace["turns"]);
        assert_eq!(ours.len(), theirs.as_array().unwrap().len());
        for (index, line) in ours.iter().enumerate() {
            for key in ["observation", "legal_actions", "action"] {
                assert_eq!(line[key], theirs[index][key], "{key} of game {games}, turn {}", index + 1);
            }
        }
        (games, turns) = (games + 1, turns + ours.len());
    }
    println!("{turns} turns match");
    assert_eq!(games, 60);
}
