use hanabi_arena::arena::GameResult;

use crate::support::{evaluate, evaluation, standard};

#[test]
fn random_games_last_as_long_as_an_independent_simulation_says() {
    let mut rules = standard(2);
    assert!((evaluate(rules, &["random"], 100_000).mean_turns - 12.8).abs() < 0.1);
    rules.empty_clues = true;
    assert!((evaluate(rules, &["random"], 100_000).mean_turns - 15.45).abs() < 0.1);
}

#[test]
fn results_are_the_same_at_any_thread_count_and_for_a_deal_played_alone() {
    let evaluation = evaluation(standard(3), &["random", "cheat"]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| evaluation.results(10..5010, &|_| {}).unwrap())
    };
    let results = on(1);
    assert_eq!(results, on(3));
    assert_eq!(results[4321], GameResult::of(evaluation.record(4331).unwrap().table()));
}

#[test]
fn the_summary_agrees_with_the_games() {
    let evaluation = evaluation(standard(2), &["cheat", "random"]);
    let scores: Vec<f64> =
        evaluation.results(0..20, &|_| {}).unwrap().iter().map(|result| result.score.into()).collect();
    let summary = evaluation.run(0..20, &|_| {}).unwrap().summary();
    assert_eq!(summary.mean, scores.iter().sum::<f64>() / 20.0);
    let lost = summary.points_lost;
    assert!((summary.mean + lost.strikeouts + lost.critical_discards + lost.deck_ran_out - 25.0).abs() < 1e-9);
}

#[test]
fn the_standard_error_is_that_of_the_mean() {
    let evaluation = evaluation(standard(2), &["cheat"]);
    let scores: Vec<f64> =
        evaluation.results(0..400, &|_| {}).unwrap().iter().map(|result| result.score.into()).collect();
    let summary = evaluation.run(0..400, &|_| {}).unwrap().summary();
    let variance = scores.iter().map(|score| (score - summary.mean).powi(2)).sum::<f64>() / 399.0;
    assert!(variance > 0.0 && (summary.std_error.unwrap() - (variance / 400.0).sqrt()).abs() < 1e-12);
}

#[test]
fn cheat_is_a_ceiling() {
    for players in 2..=5 {
        let summary = evaluate(standard(players), &["cheat"], 2000);
        assert!(summary.mean > 24.8 && summary.mean_strikes == 0.0, "{players}: {summary:?}");
    }
}
