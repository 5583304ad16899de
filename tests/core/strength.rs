use hanabi_arena::agent::conventions::Conventions;
use hanabi_arena::agent::conventions::hat::HatCode;
use hanabi_arena::game::{Rules, Variant};
use proptest::prelude::*;

use crate::support::{any_rules, evaluate, evaluation, seeded, standard};

#[test]
fn self_play_reaches_its_scores() {
    for (agent, players, reported) in [
        ("epistemic", 2, 24.49),
        ("epistemic", 3, 24.50),
        ("epistemic", 4, 24.47),
        ("epistemic", 5, 24.00),
        ("epistemic", 6, 24.15),
        ("epistemic:partner=epistemic", 2, 24.60),
        ("epistemic:partner=epistemic", 3, 24.69),
        ("hat", 3, 24.968),
        ("hat", 4, 24.971),
        ("hat", 5, 24.954),
        ("hat", 6, 24.941),
    ] {
        // Three standard errors are 0.07 to 0.15 for `epistemic` and 0.02 for `hat`.
        let summary = evaluate(standard(players), &[agent], if players == 5 { 2000 } else { 1500 });
        assert!(summary.mean > reported - 3.0 * summary.std_error.unwrap(), "{agent}, {players}: {summary:?}");
        assert!(summary.std_error.unwrap() < 0.05, "{agent}, {players}: {summary:?}");
    }
}

#[test]
fn both_play_sensibly_in_every_variant() {
    for &variant in Variant::NAMED {
        for (agent, players) in [("epistemic", 2), ("epistemic", 4), ("hat", 3), ("hat", 4)] {
            let rules = Rules::new(variant, players);
            let (ours, baseline) = (evaluate(rules, &[agent], 60), evaluate(rules, &["probability"], 20));
            assert!(ours.mean >= baseline.mean - 0.3, "{agent}, {variant}, {players}: {ours:?} {baseline:?}");
        }
    }
}

#[test]
fn one_life_is_no_reason_to_give_up_the_conventions() {
    for (agents, players, least) in [
        (&["epistemic"][..], 2, 21.5),
        (&["epistemic"], 3, 20.5),
        (&["epistemic:partner=epistemic"], 5, 21.5),
        (&["epistemic", "rules"], 2, 14.5),
    ] {
        let mut rules = standard(players);
        rules.lives = 1;
        let summary = evaluate(rules, agents, 200);
        assert!(summary.mean > least, "{agents:?}, {players}: {summary:?}");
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

proptest! {
    #![proptest_config(seeded(150))]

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
