//! Advice agrees with itself, and `Ask` confirms its reasons.

use std::collections::BTreeSet;

use hanabi_arena::agent::{Advice, AgentsNotebook, ReasonKind, Stance, advise};
use hanabi_arena::game::{Game, Phrase, Wording, slot_number, who};
use hanabi_arena::knowledge::{Value, ask_about, proved_error};
use hanabi_arena::logic::Limits;
use proptest::prelude::*;

use crate::support::{
    any_rules, dealt, evaluation, game_in_progress, mv, position, reasons_for, seeded, spec, standard,
};

/// Checks what holds of any advice, and gives it with the number of its formulas.
pub fn checked_advice(game: &Game, agent: &str) -> (Advice, usize) {
    let advice = advise(game, &spec(agent), 0, None).unwrap();
    assert!(advice.moves.iter().all(|ranked| !ranked.reasons.is_empty()), "{advice:#?}");
    assert_eq!(advice.moves[0].reasons[0].stance, Stance::For, "{:#?}", advice.moves[0]);
    let (mut notebook, mut formulas) = (AgentsNotebook::new(game), BTreeSet::new());
    for reason in advice.moves.iter().flat_map(|ranked| &ranked.reasons).filter(|it| it.kind != ReasonKind::Probable) {
        let text = reason.text.to_string();
        let Some(formula) = &reason.formula else {
            assert!(reason.kind == ReasonKind::Believed && !text.to_lowercase().contains("slot "), "{text}");
            continue;
        };
        let seats = [Some(advice.seat), None];
        for seat in seats.into_iter().filter(|seat| formulas.insert((formula, *seat))) {
            let answer = ask_about(game, seat, formula, &Limits::default(), &mut notebook);
            assert_eq!(answer.map(|answer| answer.value), Ok(Value::True), "{formula}: {text}");
        }
    }
    let count = formulas.len() / 2;
    (advice, count)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn ask_confirms_every_reason_in_any_game(rules in any_rules(), seed: u64) {
        for agent in ["epistemic", "epistemic:reasoning=hand", "h-group", "hat", "modal", "piers"] {
            checked_advice(&game_in_progress(rules, seed), agent);
        }
    }

    #[test]
    fn the_first_move_has_the_highest_expected_score_and_is_no_proved_error(rules in any_rules(), seed: u64) {
        let game = game_in_progress(rules, seed);
        let advice = advise(&game, &spec("epistemic:search=1000"), seed, None).unwrap();
        prop_assert!(advice.moves.is_sorted_by(|a, b| a.expected_score >= b.expected_score), "{:#?}", advice.moves);
        prop_assert_eq!(proved_error(&game.state().view(advice.seat), advice.moves[0].action), None);
    }
}

#[test]
fn in_real_play_the_reasons_for_the_best_move_are_beliefs_and_not_just_sight() {
    for (agent, players) in [("epistemic", 2), ("epistemic", 3), ("hat", 4)] {
        let game = evaluation(standard(players), &[agent]).record(1).unwrap();
        let best = |turn| checked_advice(&game.at_turn(turn).unwrap(), agent).0.moves.remove(0).reasons;
        let believed = (1..=game.events().len()).flat_map(best).filter(|reason| reason.kind == ReasonKind::Believed);
        let formulas: Vec<String> = believed.filter_map(|reason| reason.formula).collect();
        let by_sight = formulas.iter().filter(|formula| formula.starts_with("K[")).count();
        assert!(formulas.len() > 20 && 10 * by_sight <= formulas.len(), "{agent}, {players}: {formulas:#?}");
    }
}

#[test]
fn a_delayed_play_is_worded_as_one() {
    let game = dealt(&["Y4 W4 B4 Y3 R2", "B5 G4 B3 R1 Y4"], "G1", &["clue b red"]);
    let reasons = reasons_for(&game, "epistemic", "clue a red");
    assert!(reasons.contains("a should hold slot 5, the red 2, and play it after the red 1"), "{reasons}");
}

#[test]
fn a_clue_on_trash_is_not_said_to_save_it() {
    let game = position("stacks = 'R1 G1'\nclue_tokens = 4\nhands = ['Y4 W4 B4 Y3 W3', 'B5 R1 B3 R2 Y4']");
    let reasons = reasons_for(&game, "epistemic", "clue b red");
    assert!(reasons.contains("would hold on to slot 2, the red 1, which is no longer needed"), "{reasons}");
    assert!(!reasons.contains("should keep"), "{reasons}");
}

#[test]
fn a_playable_card_that_is_spare_is_said_to_be() {
    let game = position("stacks = 'B2'\nclue_tokens = 4\nhands = ['?=B:3 ? ? ? ?', 'B3=B:* Y4 G2 R4 W4']");
    let reasons = reasons_for(&game, "epistemic", "discard 1");
    assert!(reasons.contains("Slot 1 is spare, since b holds a second copy, and it is clued."), "{reasons}");
}

#[test]
fn a_game_that_only_the_site_would_stop_gets_advice() {
    let mut game = position("stacks = 'R4 Y5 G5 W5 B5'\ndiscards = 'R5'\nclue_tokens = 4\nhands = ['R1 R1', 'B1 B1']");
    game.finish_if_nothing_playable();
    assert!(game.end().is_some());
    assert_ne!(advise(&game, &spec("epistemic"), 0, None).unwrap().moves[0].action, mv("play 1"));
}

#[test]
fn names_stay_text_and_slots_count_from_either_end() {
    let phrase = Phrase::from(format!("{} tells {} and {} of slot {}", who(0), who(1), who(2), slot_number(1, 5)));
    let say = |names: [&str; 3], newest_first| Wording::new(&names.map(String::from), newest_first).say(&phrase);
    assert_eq!(phrase.to_string(), "a tells b and c of slot 2");
    assert_eq!(say(["{b}", "Bob", ""], true), "{b} tells Bob and c of slot 4");
    assert_eq!(say(["bot", "bot", "a"], false), "bot (a) tells bot (b) and a (c) of slot 2");
}
