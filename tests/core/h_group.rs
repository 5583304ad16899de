//! Each convention of `h-group`, in the smallest game that shows it.

use hanabi_arena::agent::{advise, ask};
use hanabi_arena::game::Game;
use hanabi_arena::knowledge::Value;
use hanabi_arena::logic::Limits;

use crate::support::{dealt, evaluate, mv, reasons_for, spec, standard};

const IDLE: &str = "Y4 W4 B4 Y3 W3";
const DECK: &str = "G4 G4 R4 R4 W2 B2";

#[track_caller]
fn believes(game: &Game, seat: char, claim: &str) {
    let answer = ask(game, None, &format!("B[{seat}:h-group] {claim}"), &Limits::default()).unwrap();
    assert_eq!(answer.value, Value::True, "{claim}: {:?}", answer.reasons);
}

#[track_caller]
fn chooses(game: &Game, action: &str) {
    for agent in ["h-group", "epistemic"] {
        assert_eq!(advise(game, &spec(agent), 0, None).unwrap().moves[0].action, mv(action), "{agent}");
    }
}

#[track_caller]
fn is_called(game: &Game, action: &str, words: &str) {
    let reasons = reasons_for(game, "h-group", action);
    assert!(reasons.contains(words), "{reasons}");
}

#[test]
fn a_finesse_is_played_blind_and_then_read() {
    let after = |moves| dealt(&[IDLE, "B4 G3 B3 W4 R1", "G3 Y4 Y2 B3 R2"], DECK, moves);
    is_called(
        &after(&[]),
        "clue c red",
        "It is a finesse: b should play slot 5, the red 1, although no clue touches it.",
    );
    is_called(&after(&[]), "clue c red", "c should hold slot 5, the red 2, and play it after the red 1.");
    chooses(&after(&["clue c red"]), "play 5");
    believes(&after(&["clue c red", "play 5"]), 'c', "is(c,5,R2)");
}

#[test]
fn the_receiver_of_a_reverse_finesse_waits() {
    let after = |moves| dealt(&[IDLE, "G3 Y4 Y2 B3 R2", "B4 G3 B3 W4 R1"], DECK, moves);
    is_called(&after(&[]), "clue b red", "It is a reverse finesse");
    believes(&after(&["clue b red"]), 'b', "(is(b,5,R1) | is(b,5,R2))");
    assert_ne!(advise(&after(&["clue b red"]), &spec("h-group"), 0, None).unwrap().moves[0].action, mv("play 5"));
    chooses(&after(&["clue b red", "discard 1"]), "play 5");
    believes(&after(&["clue b red", "discard 1", "play 5"]), 'b', "is(b,4,R2)");
}

#[test]
fn a_self_finesse_calls_on_the_receivers_own_newest_card() {
    let after = |moves| dealt(&[IDLE, "G3 Y4 B3 R2 R1", "B4 G3 B3 W4 Y3"], DECK, moves);
    is_called(&after(&[]), "clue b 2", "It is a self-finesse");
    chooses(&after(&["clue b 2"]), "play 5");
}

#[test]
fn a_layered_finesse_goes_on_until_the_card_is_found() {
    let after = |moves| dealt(&[IDLE, "G3 Y4 Y2 B3 R2", "B4 G3 B3 R1 G1"], DECK, moves);
    chooses(&after(&["clue b red", "discard 1"]), "play 5");
    believes(&after(&["clue b red", "discard 1", "play 5"]), 'c', "playable(c,4)");
}

#[test]
fn a_bluff_shows_its_focus_to_be_one_away() {
    let after = |moves| dealt(&[IDLE, "B4 G3 B3 W4 G1", "G3 Y4 Y2 B3 R2"], DECK, moves);
    is_called(&after(&[]), "clue c red", "It is a bluff");
    let game = after(&["clue c red", "play 5"]);
    believes(&game, 'c', "is(c,5,R2)");
    believes(&game, 'c', "!playable(c,5)");
    assert_ne!(advise(&game, &spec("epistemic"), 0, None).unwrap().moves[0].action, mv("play 5"));
}

#[test]
fn a_prompt_comes_before_a_finesse() {
    let game = dealt(&[IDLE, "R2 G3 B3 W4 B4", "G3 Y4 B3 R3 R1"], DECK, &["clue b 2", "clue c 1", "play 5"]);
    is_called(&game, "clue c red", "It is a prompt: b should play slot 1, the red 2.");
}

#[test]
fn a_fix_clue_stops_a_misplay() {
    let game = dealt(&[IDLE, "G3 B3 W4 R1 R1", "G3 Y4 Y2 B3 B4"], DECK, &["clue b 1", "play 4"]);
    is_called(&game, "clue b red", "It is a fix clue: b should no longer misplay slot 4, the red 1.");
    chooses(&game, "clue b red");
}

#[test]
fn a_five_next_to_the_chop_moves_it() {
    let game =
        dealt(&[IDLE, "G3 B3 W4 B4 R3", "Y2 B5 G3 B3 Y4"], DECK, &["clue c 2", "discard 1", "clue a 3", "discard 1"]);
    is_called(&dealt(&[IDLE, "G3 B3 W4 B4 R3", "Y2 B5 G3 B3 Y4"], DECK, &[]), "clue c 2", "It is a save clue");
    assert!(!reasons_for(&game, "h-group", "clue c 5").contains("chop move"), "the 5 is the chop itself");
    let game =
        dealt(&["W5 W4 B4 Y3 W3", "G3 B3 W4 B4 R3", "Y2 B5 G3 B3 Y4"], DECK, &["clue b 4", "discard 1", "clue a 5"]);
    is_called(&game, "clue c 5", "It is a chop move: c should keep slot 1, the yellow 2");
}

#[test]
fn it_scores_with_its_own_kind_and_with_epistemic() {
    for (players, least) in [(3, 24.5), (4, 24.4)] {
        let table = [&["epistemic"][..], &vec!["h-group"; players - 1]].concat();
        let [alone, joined] =
            [&["h-group"][..], &table].map(|agents| evaluate(standard(players as u8), agents, 300).mean);
        assert!(alone > least && joined > alone - 0.25, "{players}: {alone} and {joined}");
    }
}
