use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hanabi_arena::agent::advise;
use hanabi_arena::game::Game;

use crate::support::{evaluate, evaluation, mv, position, spec, standard};

fn midgame() -> Game {
    evaluation(standard(2), &["epistemic"]).record(3).unwrap().at_turn(40).unwrap()
}

#[test]
fn a_search_gives_the_same_advice_at_any_thread_count() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| advise(&midgame(), &spec("epistemic:search=6000"), 7, None).unwrap())
    };
    let advice = on(1);
    assert_eq!(advice, on(3));
    for ranked in &advice.moves {
        assert!((0.0..=25.0).contains(&ranked.expected_score.unwrap()) && ranked.std_error.unwrap() >= 0.0);
    }
    assert!(advice.moves.iter().any(|ranked| ranked.std_error.unwrap() > 0.0));
}

#[test]
fn without_the_option_nothing_is_searched() {
    let advice = advise(&midgame(), &spec("epistemic"), 0, None).unwrap();
    assert!(advice.moves.iter().all(|ranked| ranked.expected_score.is_none()));
}

#[test]
fn a_cancelled_search_plays_nothing_out() {
    let cancelled = Some(Arc::new(AtomicBool::new(true)));
    let advice = advise(&midgame(), &spec("epistemic:search=4000000000"), 0, cancelled).unwrap();
    assert!(advice.moves.iter().all(|ranked| ranked.expected_score.is_none()));
}

#[test]
fn the_last_move_is_solved_exactly() {
    // The unseen cards are the own four: the blue 5 and three spent red or yellow 1s, in any order.
    let game = position(
        "stacks = 'R5 Y5 G5 W5 B4'\nturns_left = 1\nhands = ['? ? ? ?', 'G1 G1 W1 W1']\n\
         discards = 'R1 R2 R3 R4 Y2 Y3 Y4 G2 G3 G4 W2 W3 W4 B1 B1 B2 B3 B4'",
    );
    let advice = advise(&game, &spec("epistemic:search=light"), 0, None).unwrap();
    let of = |action| advice.moves.iter().find(|ranked| ranked.action == mv(action)).unwrap();
    assert_eq!((of("play 2").expected_score, of("play 2").std_error), (Some(24.25), Some(0.0)));
    assert_eq!(of("clue b 1").expected_score, Some(24.0));
    assert_eq!(advice.moves[0].expected_score, Some(24.25));
}

#[test]
fn searchers_beat_their_playbook_on_the_same_deals() {
    let total = |agent| {
        let results = evaluation(standard(5), &[agent]).results(0..150, &|_| {}).unwrap();
        results.iter().map(|result| u32::from(result.score)).sum::<u32>()
    };
    assert!(total("epistemic:search=600") > total("epistemic"));
}

#[test]
fn searchers_do_not_take_each_other_for_strangers() {
    for players in 2..=4 {
        let [searched, plain] =
            ["epistemic:search=light", "epistemic"].map(|it| evaluate(standard(players), &[it], 25));
        assert!(searched.mean > plain.mean - 0.7, "{players}: {searched:?} {plain:?}");
    }
}
