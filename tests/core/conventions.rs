use hanabi_arena::agent::{Advice, ReasonKind, advise};
use hanabi_arena::game::Game;

use crate::support::{dealt, mv, position, reasons_for, spec};

fn after(text: &str, moves: &[&str]) -> Game {
    let mut game = position(text);
    for action in moves {
        game.apply(mv(action)).unwrap();
    }
    game
}

fn advice(game: &Game, agent: &str) -> Advice {
    advise(game, &spec(agent), 0, None).unwrap()
}

fn reasons(game: &Game, action: &str) -> String {
    reasons_for(game, "epistemic", action)
}

const TWO: &str = "stacks = 'R1 G1'\nclue_tokens = 4\nhands = ['Y4 W4 B4 Y3 W3', 'B5 G4 B3 R2 Y4']";

#[test]
fn a_play_clue_is_believed_and_not_known() {
    let game = after(TWO, &["clue b red"]);
    assert_eq!(advice(&game, "epistemic").moves[0].action, mv("play 4"));
    let text = reasons(&game, "play 4");
    assert!(text.contains("Believed: a's clue on turn 1 was a play clue, so slot 4 should be the red 2"), "{text}");
    assert!(text.contains("Probable") && !text.contains("Known"), "{text}");
    assert_ne!(advice(&game, "epistemic:reasoning=nested").moves[0].action, mv("play 4"));
}

#[test]
fn a_critical_chop_is_saved_and_then_kept() {
    let text = "clue_tokens = 4\nhands = ['Y4 W4 B4 Y3 W3', 'B5 G4 B3 R3 Y4']";
    assert_eq!(advice(&position(text), "epistemic").moves[0].action, mv("clue b 5"));
    assert!(reasons(&position(text), "clue b 5").contains("save clue"));
    assert!(reasons(&after(text, &["clue b 5"]), "discard 2").contains("Slot 2 is the chop"));
}

#[test]
fn a_clue_that_would_mislead_says_so() {
    assert!(reasons(&position(TWO), "clue b green").contains("It would mislead"));
}

#[test]
fn a_belief_that_the_facts_refute_is_dropped() {
    let game = after(TWO, &["clue b green", "clue a 4", "clue b 4"]);
    assert_ne!(advice(&game, "epistemic").moves[0].action, mv("play 2"));
    assert!(reasons(&game, "play 2").starts_with("Known"));
}

#[test]
fn a_partner_who_breaks_the_conventions_is_no_longer_taken_to_keep_them() {
    let game = dealt(&["Y4 W4 B4 Y3 W3", "B5 G4 B3 R2 Y4"], "G1 G2", &["clue b 5", "clue a 4", "discard 5"]);
    let readings = &advice(&game, "epistemic").reading.unwrap().partners[0].1;
    assert!(readings.iter().all(|reading| reading.model != "epistemic"), "{readings:?}");
    assert!(
        reasons(&game, "clue a 3").contains("a misplays")
            || reasons(&game, "clue a 3").contains("It adds to what a knows")
    );
}

#[test]
fn only_reasoning_over_the_whole_hand_sees_that_two_cards_use_up_two() {
    let game = position(
        "stacks = 'G4'\nstrikes = 2\nclue_tokens = 0\nhands = ['?=RB:5 ?=RB:5 ?=RGB:5 ? ?', 'B3 Y3 Y4 W3 W4']",
    );
    let best = advice(&game, "epistemic:reasoning=hand").moves.remove(0);
    assert_eq!((best.action, best.reasons[0].kind), (mv("play 3"), ReasonKind::Known));
    assert_ne!(advice(&game, "epistemic:reasoning=card").moves[0].action, mv("play 3"));
}

const TOLD: &str = "epistemic:partner=epistemic";
const HANDS: [&str; 2] = ["R1 Y4 W4 B4 Y3", "G1 G4 B3 W3 Y4"];

/// Each seat has played on the other's word. Then a holds Y4 W4 B4 Y3 Y1, and b holds G4 B3 W3 Y4 R2.
fn after_trust(moves: &[&str]) -> Game {
    dealt(&HANDS, "Y1 R2 W5 B5", &[&["clue b green", "clue a red", "play 1", "play 1"], moves].concat())
}

#[test]
fn a_colour_that_says_nothing_else_pushes_the_newest_card() {
    assert!(reasons_for(&after_trust(&[]), TOLD, "clue b green").contains("It is a push"));
    let game = after_trust(&["clue b green"]);
    assert!(reasons_for(&game, TOLD, "play 5").contains("a's clue on turn 5 was a push, so slot 5 should be"));
}

#[test]
fn a_rank_that_says_nothing_else_moves_the_chop() {
    assert!(reasons_for(&after_trust(&[]), TOLD, "clue b 4").contains("It is a chop move"));
    assert!(reasons_for(&after_trust(&["clue b 4"]), TOLD, "discard 3").contains("Slot 3 is the chop"));
}

#[test]
fn a_discard_in_place_of_a_play_moves_the_chop() {
    let before = ["clue b green", "clue a 1"];
    assert!(reasons_for(&after_trust(&before), TOLD, "discard 1").contains("tells b to keep slot 2, the blue 3"));
    let text = reasons_for(&after_trust(&[before[0], before[1], "discard 1"]), TOLD, "discard 2");
    assert!(text.contains("a's discard on turn 7 was a scream") && text.contains("the chop, slot 3"), "{text}");
}

#[test]
fn there_are_no_signals_in_the_opening() {
    let game = dealt(&HANDS, "", &["clue b green", "clue a red"]);
    for clue in ["clue b green", "clue b 4"] {
        let text = reasons_for(&game, TOLD, clue);
        assert!(!text.contains("push") && !text.contains("chop move") && !text.contains("mislead"), "{text}");
    }
}
