//! What every policy promises, and search over any of them.

use hanabi_arena::agent::lineup::{Lineup, Occupant, Seats};
use hanabi_arena::agent::search::{Search, SearchBudget};
use hanabi_arena::agent::{AGENTS, Agent, MoveDistribution, Player, Policy, SeatReplay, catch_up};
use hanabi_arena::game::{Move, Seed, SplitMix, View};
use proptest::prelude::*;

use crate::partners::any_setting;
use crate::support::{any_rules, evaluate, evaluation, game_in_progress, seeded, spec, standard};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn likelihoods_add_up_to_one_and_cover_every_choice(rules in any_rules(), seed: u64, setting in any_setting()) {
        let game = game_in_progress(rules, seed);
        let view = game.state().view(game.table().to_move());
        let others = [setting.as_str(), "piers:slips=10", "modal:ties=shuffled"];
        for name in AGENTS.iter().map(|info| info.name).chain(others).filter(|&name| name != "cheat") {
            let mut policy = spec(name).policy().unwrap();
            SeatReplay::of(&game, view.seat()).feed(&mut *policy);
            let chances = policy.distribution(&view);
            let total: f64 = view.legal_moves().iter().map(|&action| chances.chance(action)).sum();
            prop_assert!((total - 1.0).abs() < 1e-9, "{name}: {total}");
            for stream in 0..5 {
                let choice = policy.clone().choose(&view, &mut SplitMix::new(seed, stream));
                prop_assert!(chances.chance(choice) > 0.0, "{name}: {choice:?}");
            }
        }
    }
}

/// For seat a.
fn searcher(own: &str, partners: Vec<Box<dyn Policy>>, budget: u64) -> Player {
    let by_seat = [None].into_iter().chain(partners.into_iter().map(Some)).collect();
    Player::new(spec(own).policy().unwrap(), Some(Search::new(SearchBudget(budget), by_seat)))
}

#[test]
fn any_policy_gains_by_searching_beside_any_others() {
    for table in [&["iggi", "outer"][..], &["piers", "rules:slips=5", "van-den-bergh"]] {
        let partners = table[1..].iter().map(|name| spec(name).policy().unwrap()).collect();
        let others = table[1..].iter().map(|name| Occupant::fair(&spec(name)).unwrap());
        let mut seats: Seats =
            [Occupant::Agent(Box::new(searcher(table[0], partners, 1500)))].into_iter().chain(others).collect();
        let rules = standard(table.len() as u8);
        let play = |number| {
            let mut state = seats.start(&Seed::new("tests").deal(rules, number).unwrap());
            seats.play(&mut state, |_, _| {}).unwrap();
            state.table().score() as f64
        };
        let (searching, plain) = ((0..60).map(play).sum::<f64>() / 60.0, evaluate(rules, table, 60).mean);
        assert!(searching > plain + 0.4, "{table:?}: {searching} against {plain}");
    }
}

#[test]
fn a_partner_that_remembers_hands_is_simulated_with_them() {
    let game = evaluation(standard(3), &["hat"]).record(0).unwrap().at_turn(31).unwrap();
    let mut agent = searcher("hat", vec![spec("hat").policy().unwrap(); 2], 20_000);
    catch_up(&mut agent, &game, 0, 0);
    assert!(agent.rank(&game.state().view(0))[0].expected_score.unwrap() > 24.0);
}

#[derive(Clone)]
struct Unruly;

impl Policy for Unruly {
    fn distribution(&self, _: &View) -> MoveDistribution {
        MoveDistribution::certain(Move::Play(9))
    }
}

/// The least that a policy can write.
#[derive(Clone)]
struct Coin;

impl Policy for Coin {
    fn distribution(&self, _: &View) -> MoveDistribution {
        MoveDistribution::of([(Move::Play(0), 0.2), (Move::Play(1), 0.0), (Move::Play(2), 0.8)])
    }
}

#[test]
fn a_distribution_is_enough_to_play_and_to_rank() {
    let game = evaluation(standard(2), &["iggi"]).record(0).unwrap();
    let (mut agent, view, mut counts) = (Player::new(Box::new(Coin), None), game.start().view(0), [0; 3]);
    for seed in 0..500 {
        agent.start(&view, seed);
        let (Move::Play(index), ranked) = (agent.act(&view), agent.rank(&view)) else { panic!("it only plays") };
        counts[usize::from(index)] += 1;
        assert_eq!((ranked[0].action, ranked.len()), (Move::Play(index), view.legal_moves().len()));
        assert_eq!(ranked[0].probability, Some(if index == 0 { 0.2 } else { 0.8 }));
    }
    assert!((75..125).contains(&counts[0]) && counts[1] == 0, "{counts:?}");
}

#[test]
fn an_illegal_move_in_a_rollout_is_no_final_score() {
    let game = evaluation(standard(2), &["iggi"]).record(0).unwrap().at_turn(21).unwrap();
    let mut agent = searcher("iggi", vec![Box::new(Unruly)], 2000);
    catch_up(&mut agent, &game, 0, 0);
    assert!(agent.rank(&game.state().view(0)).iter().all(|ranked| ranked.expected_score.is_none()));
}

#[test]
fn told_its_partner_epistemic_gains_by_searching() {
    for partner in ["piers", "rules:clue=oldest"] {
        let mean = |own: &str| evaluate(standard(2), &[&format!("{own}:partner={partner}"), partner], 40).mean;
        let (searching, plain) = (mean("epistemic:search=1500"), mean("epistemic"));
        assert!(searching > plain + 0.3, "{partner}: {searching} against {plain}");
    }
}
