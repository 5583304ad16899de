//! The generated conventions.

use std::collections::BTreeSet;

use hanabi_arena::agent::SeatReplay;
use hanabi_arena::agent::rules::generated::{Convention, describe, is_held_out};
use hanabi_arena::game::SplitMix;
use proptest::prelude::*;

use crate::support::{any_rules, evaluate, evaluation, game_in_progress, seeded, spec, standard};

fn name(number: u32) -> String {
    format!("generated:number={number}")
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_move_is_legal_at_any_table(rules in any_rules(), numbers in [0..100_000u32, 0..100_000]) {
        let names = Vec::from_iter((0..usize::from(rules.players)).map(|seat| name(numbers[seat % 2])));
        let game = evaluation(rules, &Vec::from_iter(names.iter().map(String::as_str))).record(0);
        prop_assert!(game.unwrap().end().is_some());
    }

    #[test]
    fn moves_are_chosen_as_often_as_their_likelihood_says(rules in any_rules(), seed: u64, number in 0..100_000u32) {
        let game = game_in_progress(rules, seed);
        let view = game.state().view(game.table().to_move());
        let mut policy = spec(&name(number)).policy().unwrap();
        SeatReplay::of(&game, view.seat()).feed(&mut *policy);
        let choices = Vec::from_iter((0..200).map(|stream| policy.choose(&view, &mut SplitMix::new(seed, stream))));
        for &action in view.legal_moves().iter() {
            let share = choices.iter().filter(|&&choice| choice == action).count() as f64 / 200.0;
            let likelihood = policy.distribution(&view).chance(action);
            prop_assert!((share - likelihood).abs() < 0.12, "{action:?}: {share} against {likelihood}");
            prop_assert!(share == 0.0 || likelihood > 0.0);
        }
    }
}

#[test]
fn both_sides_of_the_split_have_every_habit_and_share_no_signal() {
    let side = |is_held: bool| (0..2000).filter(move |&it| is_held_out(it) == is_held).map(Convention::numbered);
    let habits = |it: Convention| {
        [
            format!("pointer {:?}", it.pointer),
            format!("carrier {:?}", it.carrier),
            format!("demand {:?}", it.demand),
            format!("discard says {:?}", it.discard_meaning),
            format!("trust {:?}", it.trust),
            format!("discard {:?} {}", it.discard, it.warns),
            format!("gamble {:?}", it.gamble),
            format!("noise {:?}", it.noise),
            format!("stall {:?}", it.stall),
        ]
    };
    for is_held in [false, true] {
        assert_eq!(BTreeSet::from_iter(side(is_held).flat_map(habits)).len(), 11 + 7 + 4 + 3 + 3 + 9 + 6 + 3 + 2);
    }
    let signals = |is_held| BTreeSet::from_iter(side(is_held).map(|it| (it.pointer as u8, it.carrier as u8)));
    assert!(signals(true).is_disjoint(&signals(false)));
    assert!((400..600).contains(&side(true).count()));
}

#[test]
fn most_conventions_work_in_self_play() {
    let means = Vec::from_iter((0..60).map(|number| evaluate(standard(2), &[&name(number)], 10).mean));
    assert!(means.iter().filter(|mean| (14.0..=21.0).contains(*mean)).count() >= 45, "{means:?}");
}

#[test]
fn the_manual_quotes_a_description() {
    let manual = Vec::from_iter(include_str!("../../docs/partners.md").split_whitespace()).join(" ");
    assert!(manual.contains(&describe(7)), "{}", describe(7));
}
