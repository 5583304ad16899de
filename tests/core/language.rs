use hanabi_arena::game::Game;
use hanabi_arena::language::{Detail, read_move, rules_text, view_text};
use proptest::prelude::*;
use sha2::{Digest, Sha256};

use crate::support::{any_rules, dealt, game_in_progress, mv, other_world, position, seeded, standard};

const ALL: Detail = Detail { history: true, legal_moves: true, deductions: true };

fn three_players() -> Game {
    dealt(&["R1 Y2 G3 W4 B5", "R2 B1 B1 G1 Y5", "W1 W2 R3 G4 B2"], "Y1 Y1 G2", &[])
}

#[test]
fn the_first_version_of_the_text_never_changes() {
    let moves = ["clue b 1", "play 2", "clue b red", "clue a 5", "discard 2", "play 2"];
    let game = dealt(&["R1 Y2 G3 W4 B5", "R2 B1 B1 G1 Y5"], "Y1 W3 G2", &moves);
    assert_eq!(
        view_text(&game, 0, ALL),
        "You are a.
Moves so far:
1. a: clue b 1 -> touches slots 2, 3, 4
2. b: play 2 -> B1 is stacked
3. a: clue b red -> touches slot 1
4. b: clue a 5 -> touches slot 5
5. a: discard 2 -> Y2
6. b: play 2 -> B1 fails, and a life is lost
Turn 7, a to move. Clue tokens: 6 of 8. Lives: 2 of 3. Cards in the deck: 37.
Stacks: R0 Y0 G0 W0 B1
Discards: Y2 B1
Hand of a: slot 1 ?? [RYGWB 1234], slot 2 ?? [RYGWB 1234], slot 3 ?? [RYGWB 1234], slot 4 ?? [RYGWB 5]*, slot 5 ?? [any]
Hand of b: slot 1 R2 [R 2345]*, slot 2 G1 [YGWB 1]*, slot 3 Y5 [YGWB 2345], slot 4 Y1 [YGWB 12345], slot 5 G2 [any]
Proved of your cards: slot 4 is [RGWB 5] and not playable now and critical.
Legal moves: play 1, play 2, play 3, play 4, play 5, discard 1, discard 2, discard 3, discard 4, discard 5, \
clue b red, clue b yellow, clue b green, clue b 1, clue b 2, clue b 5"
    );
    assert_eq!(hex::encode(&Sha256::digest(rules_text(&standard(2)))[..8]), "8d5213116822a727");
}

#[test]
fn a_move_is_found_in_the_ways_that_models_write_it() {
    let game = three_players();
    for (answer, expected) in [
        ("P 2", "play 2"),
        ("I will play the card in slot 3.", "play 3"),
        ("**Play slot #4**", "play 4"),
        ("Play my newest card", "play 5"),
        ("play the 2nd card", "play 2"),
        ("I could play 1, or clue b red.\n\nMove: `clue c 4`", "clue c 4"),
        ("Move:\nplay 5\nbecause discard 1 is not allowed", "play 5"),
        ("{\"reason\": \"play 1 is risky\", \"move\": \"clue b blue\"}", "clue b blue"),
        ("<think>Move: play 1</think>Hint player C about their white cards", "clue c white"),
        ("Give a red clue to b", "clue b red"),
        ("Tell B about the ones in slots 2, 3", "clue b 1"),
        ("clue b B", "clue b blue"),
        ("Give a hint to c about 2s, since b has a 1", "clue c 2"),
        ("I won't play 1. I'll clue b yellow.", "clue b yellow"),
        ("\\boxed{\\text{play 1}}", "play 1"),
        ("I will hint b about red", "clue b red"),
        ("Slot 1 is risky.\r\n\r\n### Final move\r\n\r\n```text\r\nclue b, yellow\r\n```", "clue b yellow"),
        ("> **Move**: _play 2_ (my only clued card) ✅", "play 2"),
        ("Move: clue b 1 -> touches slots 2, 3", "clue b 1"),
        ("Move: clue c 4 to keep it, and then b plays slot 2", "clue c 4"),
        ("So my move is play 4. It cannot hurt to try.", "play 4"),
        ("Decision: a: play 4", "play 4"),
        ("Move: clue b 5\nLikely next move: play 3", "clue b 5"),
        ("Move: clue b 5\nb's move: play 3\nIf that is refused, move: play 2", "clue b 5"),
        ("Move: clue b 5\n\nI also weighed these:\n- play 1\n- play 2", "clue b 5"),
        ("Move: play 1\nThat may fail.\nRevised move: clue b 5", "clue b 5"),
        ("<answer>play 2</answer> Playing 3 would be blind.", "play 2"),
        ("```json\n{\n \"move\": \"play 2\",\n \"notes\": \"Move: play 3 is worse\"\n}\n```", "play 2"),
        ("{\"action\": \"clue\", \"color\": \"blue\", \"target\": \"c\"}", "clue c blue"),
        ("{'why': 'play 1 is blind', 'move': 'play 2'}", "play 2"),
        ("Move: play 2<|im_end|>", "play 2"),
    ] {
        assert_eq!(read_move(answer, &game.state().view(0)), Ok(mv(expected)), "{answer}");
    }
    let two = position("hands = ['? ?', 'R1 G2']");
    assert_eq!(read_move("Hint: green", &two.state().view(0)), Ok(mv("clue b green")));
}

#[test]
fn an_answer_that_is_unclear_or_illegal_is_refused_with_the_cause() {
    for (answer, cause) in [
        ("", "names no move"),
        ("3", "names no move"),
        ("Play the red 1", "names no move"),
        ("play my 1", "names no move"),
        ("You play one seat, and want the highest score", "names no move"),
        ("I could play one of my cards", "names no move"),
        ("b will probably play 4 next turn", "names no move"),
        ("I want c to play 4", "names no move"),
        ("Let me think. If I play 3 then", "names no move"),
        ("<think>I will play 2 but", "names no move"),
        ("clue red", "names no move"),
        ("clue b red 2", "names no move"),
        ("play 1 or play 2", "both `play 1` and `play 2`"),
        ("Move: discard 1", "all 8 clue tokens"),
        ("I play slot 9", "there is no slot 9"),
        ("hint b about white", "touches no card"),
        ("I could try slot 2.\nplay 2\nMove: clue b teal", "no clue in standard names `teal`"),
        ("Move: play 2\nMove: pass", "`pass` is not a move"),
        ("I play slot 2.\nMove:", "names no move"),
        ("One idea: play slot 4. It is a guess, so I would", "names no move"),
        ("Play slot 4. It is a guess, so a clue is better.", "names no move"),
        ("I see two ideas. Play slot 4, which is a guess, and", "names no move"),
        ("My options are:\n1. play 1\n2. play 2", "names no move"),
        ("The worst would be:\nplay 1", "names no move"),
        ("Move: play 1\nBut that may lose a life, so a safer", "names no move"),
        ("Option 1:\nMove: play 1\nOption 2:\nMove: play 2\nThe first is best.", "names no move"),
        ("Move: play 1 as it may be red, or play 2", "both `play 1` and `play 2`"),
        ("Should I play 1", "names no move"),
        ("Move: play 1-2", "is not a move"),
        ("Move: play 1?", "names no move"),
        ("Move: play 1, if it is red", "names no move"),
        ("Move: play 1\nWait, that loses a life.", "names no move"),
        ("Move: play 1\nI will clue b red instead.", "names no move"),
        ("Move: do not play 1", "is not a move"),
        ("Move: b plays slot 1", "is not a move"),
        ("Move: play 1 (slot 3)", "is not a move"),
        ("{\"move\": null, \"idea\": \"Move: play 1\"}", "names no move"),
        ("Move: play 1 (safe) or play 2", "both `play 1` and `play 2`"),
        ("Move: play 1, play 2, play 3", "both `play 1` and `play 2`"),
        ("Move: play 1\nNo, play 2.", "both `play 1` and `play 2`"),
        ("Either \\boxed{play 1} or \\boxed{play 2}", "names no move"),
        ("\\boxed{play 1} \\boxed{play 2}", "both `play 1` and `play 2`"),
    ] {
        let refusal = read_move(answer, &three_players().state().view(0)).unwrap_err();
        assert!(refusal.contains(cause), "{answer}: {refusal}");
    }
}

#[test]
fn thoughts_are_never_read() {
    let game = three_players();
    let read = |reply: String| read_move(&reply, &game.state().view(0)).ok();
    for (open, close) in [
        ("<think>", "</think>"),
        ("<Thinking>", "</Thinking>"),
        ("[THINK]", "[/THINK]"),
        ("<reasoning>", "</reasoning>"),
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ] {
        assert_eq!(read(format!("{open}Move: play 1\n{close}play 2")), Some(mv("play 2")), "{open}");
        assert_eq!(read(format!("Move: play 1\n{close}\nplay 2")), Some(mv("play 2")), "{open}");
        assert_eq!(read(format!("Move: play 2\n{open}\nMove: play 1{close}")), Some(mv("play 2")), "{open}");
        assert_eq!(read(format!("{open}\nMove: play 1")), None, "{open}");
        assert_eq!(read(format!("{open}\nMove: play 1\n{close}")), None, "{open}");
    }
}

#[test]
fn an_article_is_not_the_first_seat() {
    let game = dealt(&["R1 Y2 G3 W4 B5", "R2 B1 B1 G1 Y5", "W1 W2 R3 G4 B2"], "Y1 Y1 G2", &["clue b 1"]);
    let replies = ["Give a red clue", "Give a a red clue", "Give a red clue to c", "Move: clue a b"];
    let meant = [None, Some("clue a red"), Some("clue c red"), Some("clue a blue")];
    assert_eq!(replies.map(|reply| read_move(reply, &game.state().view(1)).ok()), meant.map(|it| it.map(mv)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_text_holds_nothing_that_the_seat_cannot_see(rules in any_rules(), seed: u64, seat in 0..6usize) {
        let (game, seat) = (game_in_progress(rules, seed), seat % usize::from(rules.players));
        prop_assert_eq!(view_text(&game, seat, ALL), view_text(&other_world(&game, seat, seed), seat, ALL));
    }

    #[test]
    fn each_legal_move_is_read_back_and_no_text_panics(rules in any_rules(), seed: u64, noise in "(play|clue|hint|[a-f0-9]|\\PC| |\n){0,30}") {
        let game = game_in_progress(rules, seed);
        let view = game.state().view(game.table().to_move());
        for action in view.legal_moves() {
            prop_assert_eq!(read_move(&format!("{noise}\nMove: {}.", action.text(rules.variant)), &view), Ok(action));
        }
        prop_assert!(read_move(&noise, &view).iter().all(|action| view.legal_moves().contains(action)));
    }
}
