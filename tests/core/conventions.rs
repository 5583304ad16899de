use hanabi_arena::agent::{Advice, ReasonKind, advise};
use hanabi_arena::game::{Game, State, Variant};

use crate::support::{mv, position, spec, standard};

fn after(text: &str, moves: &[&str]) -> Game {
    let mut game = position(text);
    for action in moves {
        game.apply(mv(action)).unwrap();
    }
    game
}

/// A game from a deal, since a position has no deck to draw from.
fn dealt(moves: &[&str]) -> Game {
    let cards = "Y4 W4 B4 Y3 W3 B5 G4 B3 R2 Y4 G1 G2".split(' ').map(|card| Variant::Standard.parse_card(card).ok());
    let mut game = Game::new(State::from_deck(standard(2), &cards.collect::<Vec<_>>()).unwrap());
    for action in moves {
        game.apply(mv(action)).unwrap();
    }
    game
}

fn advice(game: &Game, agent: &str) -> Advice {
    advise(game, &spec(agent), 0, None).unwrap()
}

fn reasons(game: &Game, action: &str) -> String {
    let moves = advice(game, "epistemic").moves;
    let ranked = moves.iter().find(|ranked| ranked.action == mv(action)).unwrap();
    ranked.reasons.iter().map(|reason| format!("{:?}: {}\n", reason.kind, reason.text)).collect()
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
    let game = dealt(&["clue b 5", "clue a 4", "discard 5"]);
    let readings = &advice(&game, "epistemic").reading.unwrap().partners[0].1;
    assert!(readings.iter().all(|reading| reading.model != "epistemic"), "{readings:?}");
    assert!(reasons(&game, "clue a 3").contains("a misplays") || reasons(&game, "clue a 3").contains("As a is read"));
}

#[test]
fn a_finesse_is_played_blind_and_then_read() {
    let text = "clue_tokens = 4\nhands = ['Y4 W4 B4 Y3 W3', 'B4 G4 B3 W4 R1', 'G3 Y4 G3 B3 R2']";
    assert!(reasons(&position(text), "clue c red").contains("It is a finesse"));
    let game = after(text, &["clue c red"]);
    assert_eq!(advice(&game, "epistemic").moves[0].action, mv("play 5"));
    assert!(reasons(&game, "play 5").contains("finesse, so slot 5 should be the red 1"));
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
