use hanabi_arena::agent::conventions::Conventions;
use hanabi_arena::agent::conventions::hat::HatCode;
use hanabi_arena::agent::{ReasonKind, advise};
use hanabi_arena::game::{Game, Move, Rules, Variant};
use hanabi_arena::knowledge::{Value, ask};
use hanabi_arena::logic::Limits;
use proptest::prelude::*;

use crate::conformance::recorded_games;
use crate::support::{any_rules, evaluate, evaluation, game_in_progress, seeded, spec, standard};

#[test]
fn self_play_reaches_its_scores() {
    for (agent, players, reported) in [
        ("epistemic", 2, 24.42),
        ("epistemic", 3, 24.61),
        ("epistemic", 4, 24.33),
        ("epistemic", 5, 23.45),
        ("epistemic", 6, 23.73),
        ("epistemic:partner=epistemic", 2, 24.42),
        ("hat", 3, 24.968),
        ("hat", 4, 24.971),
        ("hat", 5, 24.954),
        ("hat", 6, 24.941),
    ] {
        // Three standard errors are about 0.1 for `epistemic` and 0.02 for `hat`.
        let summary = evaluate(standard(players), &[agent], 1500);
        assert!(summary.mean > reported - 3.0 * summary.std_error.unwrap(), "{agent}, {players}: {summary:?}");
        assert!(summary.std_error.unwrap() < 0.05, "{agent}, {players}: {summary:?}");
    }
}

#[test]
fn both_play_sensibly_in_every_variant() {
    for &variant in Variant::ALL {
        for (agent, players) in [("epistemic", 2), ("epistemic", 4), ("hat", 3), ("hat", 4)] {
            let rules = Rules::new(variant, players);
            let (ours, baseline) = (evaluate(rules, &[agent], 60), evaluate(rules, &["probability"], 20));
            assert!(ours.mean >= baseline.mean - 0.3, "{agent}, {variant}, {players}: {ours:?} {baseline:?}");
        }
    }
}

#[test]
fn hat_plays_as_epistemic_with_two() {
    let results = |agent| evaluation(standard(2), &[agent]).results(0..50, &|_| {}).unwrap();
    assert_eq!(results("hat"), results("epistemic"));
}

#[test]
fn hat_gives_up_the_code_beside_strangers() {
    let (mixed, strangers) = (["hat", "probability", "probability"], ["probability"]);
    let (mixed, strangers) = (evaluate(standard(3), &mixed, 200), evaluate(standard(3), &strangers, 200));
    assert!(mixed.mean > strangers.mean - 1.5, "{mixed:?} {strangers:?}");
}

fn check_known_reasons(game: &Game, agent: &str) -> (Move, usize) {
    let advice = advise(game, &spec(agent), 0, None).unwrap();
    let reasons = advice.moves.iter().flat_map(|ranked| &ranked.reasons);
    let mut formulas: Vec<_> = reasons
        .filter(|reason| reason.kind == ReasonKind::Known)
        .map(|reason| reason.formula.as_ref().unwrap())
        .collect();
    formulas.sort();
    formulas.dedup();
    for formula in &formulas {
        for seat in [None, Some(advice.seat)] {
            assert_eq!(ask(game.state(), seat, formula, &Limits::default()).unwrap().value, Value::True, "{formula}");
        }
    }
    assert!(advice.moves.iter().all(|ranked| !ranked.reasons.is_empty()), "{advice:#?}");
    (advice.moves[0].action, formulas.len())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_move_has_a_reason_and_ask_confirms_the_known_ones(rules in any_rules(), seed: u64) {
        for agent in ["epistemic", "hat"] {
            check_known_reasons(&game_in_progress(rules, seed), agent);
        }
    }

    #[test]
    fn both_finish_any_game_beside_anyone(rules in any_rules(), deal in 0..1000u64) {
        for agents in [&["epistemic"][..], &["hat"], &["hat", "random"], &["epistemic", "hat"]] {
            prop_assert!(evaluation(rules, agents).record(deal).unwrap().end().is_some());
        }
    }
}

#[test]
fn in_self_play_every_seat_decodes_the_same_true_table() {
    for (players, deal) in (3..=6).flat_map(|players| (0..25).map(move |deal| (players, deal))) {
        let game = evaluation(standard(players), &["hat"]).record(deal).unwrap();
        let mut codes = vec![HatCode::new(game.start().table()); players.into()];
        for (mut state, event) in game.steps() {
            state.redo(event);
            codes.iter_mut().enumerate().for_each(|(seat, code)| code.observe(event, &state.view(seat)));
            assert!(codes.iter().all(|code| *code == codes[0] && code.is_followed()));
            for seat in 0..players.into() {
                let hand = state.table().hand(seat).iter().enumerate();
                assert!(
                    hand.into_iter().all(|(index, &id)| codes[0].belief(seat, index).contains(state.card(id).unwrap()))
                );
            }
        }
    }
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn on_peoples_games_recommended_plays_succeed_and_known_reasons_are_true() {
    let (mut plays, mut successes, mut known) = (0, 0, 0);
    for (record, _) in recorded_games() {
        for turn in 1..=record.game.events().len() {
            let mut game = record.game.at_turn(turn).unwrap();
            let (best, checked) = check_known_reasons(&game, "epistemic");
            known += checked;
            if matches!(best, Move::Play(_)) && game.table().deck_left() > 3 {
                let strikes = game.table().strikes();
                game.apply(best).unwrap();
                plays += 1;
                successes += usize::from(game.table().strikes() == strikes);
            }
        }
    }
    println!("{successes} of {plays} recommended plays would succeed; {known} known reasons are true");
    assert!(plays > 1000 && 100 * successes >= 92 * plays, "{successes} of {plays}");
}
