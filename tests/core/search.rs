use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hanabi_arena::agent::search::sure_score;
use hanabi_arena::agent::{DEFAULT_ADVISER, advise};
use hanabi_arena::arena::Evaluation;
use hanabi_arena::game::{Game, Move, Seed};
use hanabi_arena::knowledge::{Fact, broken_fact};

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
fn a_searcher_that_will_not_give_up_a_last_copy_finds_another_move_that_does_little_harm() {
    let on_deals = |agent| Evaluation { seed: Seed::new("report"), ..evaluation(standard(2), &[agent]) };
    let gives_one_up = |game: &Game| {
        game.steps().any(|(state, it)| broken_fact(&state.view(it.seat), it.action) == Some(Fact::Critical))
    };
    let (plain, searching, mut losses) = (on_deals("epistemic"), on_deals("epistemic:search=light"), Vec::new());
    for deal in 700..900 {
        if let Some(game) = plain.record(deal).ok().filter(gives_one_up) {
            let searched = searching.record(deal).unwrap();
            assert!(!gives_one_up(&searched));
            losses.push(game.score().unwrap() as i32 - searched.score().unwrap() as i32);
        }
    }
    assert!(losses.len() >= 10 && losses.iter().sum::<i32>() < losses.len() as i32, "{losses:?}");
}

#[test]
fn searchers_do_not_take_each_other_for_strangers() {
    for players in 2..=4 {
        let [searched, plain] =
            ["epistemic:search=light", "epistemic"].map(|it| evaluate(standard(players), &[it], 25));
        assert!(searched.mean > plain.mean - 0.7, "{players}: {searched:?} {plain:?}");
    }
}

/// Four cards are missing, and b holds three of them. It gets three turns only if the last draw is its own.
fn crowded_ending(fives: &str) -> Game {
    position(&format!(
        "stacks = 'R5 Y3 G5 W4 B4'\ndiscards = 'R1 R1 R2 Y1 Y1 Y2 G1 G1 G2 W1 W1 W2 B1 B1'\nclue_tokens = 0\n\
         hands = ['? ? ?=Y:4 ?', 'G3 {fives}', 'R3 R4 G4 W3']"
    ))
}

#[test]
fn a_sure_ending_is_found_though_it_starts_with_a_discard() {
    let game = crowded_ending("W5=W:5 B5=B:5 Y5=Y:5");
    for agent in [DEFAULT_ADVISER, "epistemic:search=light:partner=epistemic", "hat:search=light"] {
        for (place, ranked) in advise(&game, &spec(agent), 1, None).unwrap().moves.iter().enumerate() {
            let figures = (ranked.expected_score.unwrap(), ranked.std_error.unwrap());
            let is_spare = ["discard 1", "discard 2", "discard 4"].map(mv).contains(&ranked.action);
            assert_eq!((place < 3, figures == (25.0, 0.0)), (is_spare, is_spare), "{agent}: {ranked:?}");
        }
    }
}

#[test]
fn an_ending_is_sure_only_on_what_the_holders_know() {
    let sure = |fives| sure_score(crowded_ending(fives).table());
    assert_eq!(sure("W5=W:5 B5=B:5 Y5=Y:5"), Some(25));
    // Either of the first two plays, and the third follows by counting.
    assert_eq!(sure("W5=WB:5 B5=WB:5 Y5=Y:5"), Some(25));
    assert_eq!(sure("W5=W:5 B5=B:5 Y5=*:5"), Some(25));
    // b cannot tell which of its 5s has to wait.
    assert_eq!(sure("W5=*:5 B5=*:5 Y5=*:5"), None);
    assert_eq!(sure("W5=W:5 B5=B:5 Y5"), None);
}

#[test]
fn a_team_that_follows_a_sure_line_makes_its_score_whatever_is_drawn() {
    let mut lines = 0;
    for (players, deal) in (2..=6).flat_map(|players| (0..30).map(move |deal| (players, deal))) {
        let game = evaluation(standard(players), &["epistemic:partner=epistemic"]).record(deal).unwrap();
        let Some((mut state, score)) = game.steps().find_map(|(it, _)| Some((it, sure_score(it.table())?))) else {
            continue;
        };
        lines += usize::from(score > state.table().stack_sum() + 1);
        while !state.table().is_over() {
            // The last legal moves are clues and discards, so the team puts off each play for as long as it may.
            let after = |&action: &Move| {
                let mut next = state;
                next.apply(action).unwrap();
                (sure_score(next.table()) == Some(score)).then_some(next)
            };
            state = state.legal_moves().iter().rev().find_map(after).expect("a sure line goes on");
        }
        assert_eq!(state.table().score(), score);
    }
    assert!(lines >= 10, "{lines}");
}

#[test]
fn a_game_in_which_nothing_more_can_be_played_keeps_its_score() {
    // On the last life, b holds clued trash that a guessed partner may well try.
    let game = position(
        "stacks = 'R3 Y5 G5 W5 B4'\nstrikes = 2\nturns_left = 3\nclue_tokens = 1\n\
         discards = 'R1 R2 R4 R4 Y1 Y2 Y3 G1 G2 G3 W1 W2 W3 B1 B2 B3'\n\
         hands = ['?=B:5 ? ? ?', 'R1=R:* R3=R:* Y1 G1', 'W1=W:* W4=W:* B1 Y4']",
    );
    let advice = advise(&game, &spec(DEFAULT_ADVISER), 1, None).unwrap();
    let of = |action| advice.moves.iter().find(|ranked| ranked.action == mv(action)).unwrap().expected_score.unwrap();
    assert_eq!(of("play 1"), 23.0);
    assert!((of("clue b red") - 22.0).abs() < 0.1, "{advice:#?}");
}

#[test]
fn on_the_last_life_no_figure_is_above_what_the_odds_of_a_misplay_allow() {
    let game = position(
        "stacks = 'R1 Y1'\nstrikes = 2\nclue_tokens = 3\n\
         hands = ['?=*:4 ? ?', 'G3 B3 W4', 'R3 Y3 G4', 'B4 W3 R2', 'G2 B2 W2', 'Y2 G5 B5']",
    );
    for seed in 0..3 {
        let advice = advise(&game, &spec(DEFAULT_ADVISER), seed, None).unwrap();
        let of = |action| advice.moves.iter().find(|it| it.action == mv(action)).unwrap().expected_score.unwrap();
        // An unclued card plays in 11 cases of 32.
        assert!(of("play 1") < 1e-9 && of("play 3") < 25.0 * 0.4, "{advice:#?}");
    }
}

#[test]
fn two_seeds_give_the_advised_move_much_the_same_score_at_a_large_table() {
    let game = evaluation(standard(6), &["h-group"]).record(2).unwrap();
    for turn in [2, 9, 16, 23, 30] {
        let figure = |seed| {
            let best =
                advise(&game.at_turn(turn).unwrap(), &spec(DEFAULT_ADVISER), seed, None).unwrap().moves.remove(0);
            (best.expected_score.unwrap(), best.std_error.unwrap())
        };
        let [one, other] = [1, 2].map(figure);
        assert!((one.0 - other.0).abs() <= 1.5 && one.1 > 0.0 && one.1 < 1.0, "turn {turn}: {one:?} {other:?}");
    }
}
