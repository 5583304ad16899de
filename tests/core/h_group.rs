//! Each convention of `h-group`, in the smallest game that shows it.

use hanabi_arena::agent::conventions::h_group::{HGroupNotes, Level, Sight};
use hanabi_arena::agent::review::{Verdict, judge};
use hanabi_arena::agent::{AgentSpec, advise, ask};
use hanabi_arena::game::{Game, Move, Variant};
use hanabi_arena::knowledge::Value;
use hanabi_arena::logic::Limits;

use crate::support::{dealt, evaluate, mv, position, reasons_for, spec, standard};

const IDLE: &str = "Y4 W4 B4 Y3 W3";
const DECK: &str = "G4 G4 R4 R4 W2 B2";

#[track_caller]
fn believes(game: &Game, seat: char, claim: &str) {
    let answer = ask(game, None, &format!("B[{seat}:h-group] {claim}"), &Limits::default()).unwrap();
    assert_eq!(answer.value, Value::True, "{claim}: {:?}", answer.reasons);
}

fn choice(game: &Game, agent: &str) -> Move {
    advise(game, &spec(agent), 0, None).unwrap().moves[0].action
}

#[track_caller]
fn chooses(game: &Game, action: &str) {
    for agent in ["h-group", "epistemic"] {
        assert_eq!(choice(game, agent), mv(action), "{agent}");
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
fn a_stop_clue_counts_before_any_one_is_played() {
    let after = |hand, moves: &[&str]| {
        let opening = ["clue b 1", "clue a 5", "discard 1"];
        dealt(&["Y5 W4 B4 Y3 W3", hand, "W1 Y4 Y2 B3 B4"], DECK, &[&opening, moves].concat())
    };
    let copies = "G3 B3 R1 G1 R1";
    is_called(&after(copies, &[]), "clue b 1", "It is a fix clue");
    assert_eq!(choice(&after(copies, &["clue b 1"]), "h-group"), mv("play 4"));
    believes(&after(copies, &["clue b 1", "play 4"]), 'b', "trash(b,3)");

    let is_allowed = |game: &Game| {
        let mut notes = HGroupNotes::new(&game.start().view(0), Level::default());
        (2..).zip(game.events()).for_each(|(turn, event)| {
            notes.observe(event, &game.at_turn(turn).unwrap().state().view(0));
        });
        Sight::new(&notes).allows(mv("clue b 1"))
    };
    assert!(is_allowed(&after(copies, &[])) && !is_allowed(&after("G3 B3 R1 G1 B1", &[])));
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
fn a_finesse_that_cannot_be_a_bluff_ends_in_the_receivers_own_hand() {
    let hands = ["Y3 W3 R4 B4", "R3 W4 Y4 G1", "W4 R3 B4 G2", "R2 Y2 G4 G3"];
    let after = |moves| dealt(&hands, "B3 Y4 W2", moves);
    chooses(&after(&["clue d 4", "play 4"]), "play 4");
    chooses(&after(&["clue d 4", "play 4", "play 4"]), "play 4");
}

#[test]
fn one_layer_may_make_the_next_playable() {
    let after = |moves| dealt(&[IDLE, "R4 Y3 W2 B3 B3", "B4 R4 W1 G2 G1"], "G4 G4 R3 R3", moves);
    let reasons = reasons_for(&after(&[]), "h-group", "clue b white");
    assert!(reasons.contains("It is a reverse finesse") && !reasons.contains("misplay"), "{reasons}");
    chooses(&after(&["clue b white", "discard 1", "play 5", "clue b 4", "discard 1"]), "play 4");
}

#[test]
fn a_save_comes_before_a_blind_play_unless_the_giver_answers_for_it() {
    let hands = ["R3 B3 W4 R4", "Y2 Y2 W2 G1", "R5 B4 B3 Y3", "Y4 W3 G2 Y4"];
    let game = dealt(&hands, "G4", &["clue d green"]);
    chooses(&game, "clue c 5");
    assert_eq!(choice(&game, "h-group:level=11"), mv("play 4"));
}

#[test]
fn of_two_clues_for_one_card_the_one_that_touches_no_copy_is_given() {
    let hands = r#"["? ? ? ? ?", "R2 W1 R4 Y5 B1", "G3=*:3 R4=R:* R3=R:* B2 Y1"]"#;
    chooses(&position(&format!("stacks = \"Y2 R1 B3 W3\"\nclue_tokens = 5\nhands = {hands}")), "clue b 2");
}

#[test]
fn a_finesse_that_a_seat_passes_up_is_the_receivers_whatever_is_clued_since() {
    let hands = ["B4 G4 Y4 R4 G1", "G4 Y4 R4 W4 R1", "W4 B2 B4 Y1 Y2"];
    chooses(&dealt(&hands, "", &["clue c 2", "clue a 1"]), "play 4");
}

#[test]
fn a_level_is_a_number_from_1_to_11() {
    for level in ["0", "12", "five", ""] {
        let refusal = format!("h-group:level={level}").parse::<AgentSpec>().unwrap_err().to_string();
        assert!(refusal.contains("one of auto, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11"), "{refusal}");
    }
}

/// Checks that `action` is described by `words` from `level` on, and not at the level below.
#[track_caller]
fn comes_at(level: u8, game: &Game, action: &str, words: &str) {
    let [below, at] = [level - 1, level].map(|level| reasons_for(game, &format!("h-group:level={level}"), action));
    assert!(!below.contains(words) && at.contains(words), "{below}\n{at}");
}

/// Checks that the seat to move first comes to see `words` in `action` at `level`, after `moves` from a position.
#[track_caller]
fn is_read_at(level: u8, position: &str, moves: &[&str], action: &str, words: &str) {
    comes_at(level, &played(position, moves), action, words);
}

/// A game from a position in which every card that is drawn is a white 4 or 3.
fn played(text: &str, moves: &[&str]) -> Game {
    let mut state = *position(text).state();
    for (id, card) in (state.table().drawn() as u8..50).zip(["W4", "W4", "W3", "W3"]) {
        if state.table().deck_left() > 3 {
            state.suppose(id, Variant::Standard.parse_card(card).unwrap());
        }
    }
    let mut game = Game::new(state);
    moves.iter().for_each(|action| _ = game.apply(mv(action)).unwrap());
    game
}

fn table(stacks: &str, tokens: u8, hands: [&str; 3]) -> String {
    format!("stacks = {stacks:?}\ndiscards = \"W1\"\nclue_tokens = {tokens}\nhands = {hands:?}")
}

#[test]
fn each_kind_of_clue_comes_at_its_level() {
    let start = |b, c| dealt(&[IDLE, b, c], DECK, &[]);
    comes_at(2, &start("G3 Y4 Y2 B3 R2", "B4 G3 B3 W4 R1"), "clue b red", "It is a reverse finesse");
    comes_at(2, &start("G3 Y4 B3 R2 R1", "B4 G3 B3 W4 Y3"), "clue b 2", "It is a self-finesse");
    comes_at(5, &start("G3 Y4 Y2 B3 R2", "B4 G3 B3 R1 G1"), "clue b red", "It is a reverse finesse");
    comes_at(11, &start("B4 G3 B3 W4 G1", "G3 Y4 Y2 B3 R2"), "clue c red", "It is a bluff");
    let five = table("R1", 4, ["R1 R1 G4 G4 B4", "G3 B5 Y4 Y4 B4", "Y3 Y3 B3 B3 R4"]);
    is_read_at(4, &five, &[], "clue b 5", "It is a chop move");
    let clued = table("R1", 4, ["R1 R1 G4 G4 B4", "G3 Y4 Y4 B4 G1", "Y3 Y3 R3=R:3 B3 R4"]);
    is_read_at(11, &clued, &[], "clue c 4", "It is a bluff");
}

#[test]
fn a_tempo_clue_for_one_card_moves_the_chop() {
    let one = table("R1", 4, ["R1 R1 G4 G4 B4", "G3 Y4 R2=*:2 Y4 B4", "Y3 Y3 B3 B3 R4"]);
    is_read_at(6, &one, &["clue b red"], "discard 2", "Slot 2 is the chop");
    let two = table("R1 G1", 4, ["R1 R1 G4 G4 B4", "B3 Y4 R2=R:* G2=G:* B4", "Y3 Y3 Y4 B3 R4"]);
    assert!(reasons_for(&played(&two, &["clue b 2"]), "h-group:level=6", "discard 1").contains("Slot 1 is the chop"));
}

#[test]
fn a_scream_or_a_shout_moves_the_chop_and_a_discard_for_a_token_does_not() {
    let hands = |third| ["G4 G4 R2=R:2 R1=R:1 B4", "G5 Y4 Y4 B4 R4", third];
    let (scream, shout) = (table("R1", 0, hands("Y3 Y3 B3 B3 R4")), table("R1", 3, hands("Y3 Y3 B3 B3 R4")));
    is_read_at(7, &scream, &["discard 1"], "discard 2", "Slot 2 is the chop");
    is_read_at(7, &shout, &["discard 4"], "discard 2", "Slot 2 is the chop");
    assert!(matches!(choice(&played(&scream, &["discard 1"]), "h-group"), Move::Clue { .. }));
    let for_a_token = played(&table("R1", 0, hands("B5 Y3 B3 B3 R4")), &["discard 1"]);
    assert!(reasons_for(&for_a_token, "h-group", "discard 1").contains("Slot 1 is the chop"));
    chooses(&for_a_token, "clue c 5");
}

#[test]
fn nobody_screams_at_a_seat_that_has_a_play() {
    let may_scream = |next| {
        let game = position(&table("R1", 0, ["G4 G4 R2=R:2 B4 B4", next, "Y3 Y3 B3 B3 R4"]));
        Sight::new(&HGroupNotes::new(&game.state().view(0), Level::default())).allows(mv("discard 1"))
    };
    assert!(may_scream("G5 Y4 Y4 B1 R4") && !may_scream("G5 Y4 Y4 B1=B:1 R4"));
}

#[test]
fn in_the_last_draws_a_discard_or_a_misplay_points_at_a_slot() {
    let ending = r#"stacks = "R4 Y5 G5 B5 W5"
        discards = "R1 R1 R2 R3 R4 Y1 Y1 Y2 Y3 Y4 G1"
        clue_tokens = 0
        turns_left = 3
        hands = ["G1 G2 G3 G4 B1", "B1 B2 R5 B3 B4", "W1 W1 W2 W3 W4"]"#;
    is_read_at(8, ending, &[], "discard 3", "It is a positional discard");
    assert_eq!(choice(&played(ending, &[]), "h-group"), mv("discard 3"));
    for signal in ["discard 3", "play 3"] {
        is_read_at(8, ending, &[signal], "play 3", "to point at this slot");
    }
}

#[test]
fn a_seat_that_must_not_discard_stalls_or_saves_any_card() {
    let double = table("R1", 2, ["G4 R1 R1 Y4 B4", "G4 Y4 B4 R4 R4", "Y3 B5 B3 B3 Y3"]);
    let is_allowed = |level: u8| {
        let moves = advise(&played(&double, &["discard 1"]), &spec(&format!("h-group:level={level}")), 0, None);
        moves.unwrap().moves.iter().any(|it| it.action == mv("discard 1") && it.probability > Some(0.0))
    };
    assert!(is_allowed(8) && !is_allowed(9));
    let locked = ["G5=*:5 Y5=*:5 B5=*:5 W5=*:5 R5=*:5", "G3 Y4 Y4 B4 B4", "Y3 Y3 B3 B3 R4"];
    is_read_at(9, &table("R1", 2, locked), &[], "clue b 3", "It is a save clue");
    let full = table("R1", 7, ["R1 G4 G4 R1 B4", "Y4 Y4 G3 B4 R4", "Y3 Y3 R4 B3 B3"]);
    is_read_at(9, &full, &["discard 1"], "clue c 4", "It is a save clue");
}

#[test]
fn discarding_a_known_card_passes_it_to_its_copy() {
    let hands = |own, next| table("R1", 4, [own, next, "Y3 Y3 B3 B3 R4"]);
    let gentle = hands("G4 G4 B4 Y4 R2=R:2", "G3 Y4 B4 R2 G1");
    is_read_at(10, &gentle, &[], "discard 5", "It is a gentleman's discard");
    let layered = played(&gentle, &["discard 5", "play 5", "discard 1", "discard 1"]);
    assert!(reasons_for(&layered, "h-group", "play 4").contains("to show its copy, so slot 4 should be the red 2"));
    let baton = hands("G4 G4 B4 Y4 R3=R:3", "G3 Y4 B4 G1 R3");
    is_read_at(10, &baton, &["discard 5"], "discard 5", "slot 5 should be the red 3");
    is_read_at(3, &hands("G4 G4 B4 Y4 R3=R:3", "G3 Y4 B4 R3=*:3 G1"), &[], "discard 5", "It is a sarcastic discard");
}

#[test]
fn review_takes_a_discard_that_passes_a_card_for_no_proved_error() {
    let verdict = |next| {
        let game = position(&table("R1", 4, ["G4 G4 B4 Y4 R2=R:2", next, "Y3 Y3 B3 B3 R4"]));
        judge(&game, mv("discard 5"), &spec("epistemic:partner=h-group"), 0, None).unwrap().verdict
    };
    assert_eq!([verdict("G3 Y4 B4 G1 R2"), verdict("G3 Y4 R2 B4 G3")], [Verdict::Unmeasured, Verdict::Mistake]);
}

#[test]
fn review_charges_nothing_for_a_blind_play_that_may_answer_an_unknown_convention() {
    let game = dealt(&[IDLE, "G3 B3 W4 G1 R3", "Y2 B5 G3 B3 Y4"], DECK, &["clue c 5"]);
    let note = |agent| judge(&game, mv("play 4"), &spec(agent), 0, None).unwrap().note;
    assert!(note("epistemic:partner=h-group").unwrap().to_string().contains("above level 11"));
    assert_eq!(note("epistemic:partner=h-group:level=11"), None);
}

#[test]
fn the_level_falls_when_a_seat_takes_a_bluff_for_a_layered_finesse() {
    let hands = [IDLE, "B4 G3 B3 R1 G1", "G3 Y4 Y2 B3 R2"];
    let reading = |last| {
        let game = dealt(&hands, DECK, &["clue c red", "play 5", "discard 1", "clue b 3", last]);
        let advice = advise(&game, &spec("epistemic:partner=h-group"), 0, None).unwrap();
        advice.reading.unwrap().partners[0].1[0].text.to_string()
    };
    assert!(reading("play 4").ends_with("up to level 10."), "{}", reading("play 4"));
    assert!(!reading("discard 1").contains("level"));
}

#[test]
fn every_level_plays_well_with_its_own_kind() {
    for level in 1..=11 {
        let mean = evaluate(standard(3), &[&format!("h-group:level={level}")], 100).mean;
        assert!(mean > 24.0, "{level}: {mean}");
    }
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
