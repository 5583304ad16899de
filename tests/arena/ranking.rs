//! Means and ranks, when games are missing or scores are noisy.

use hanabi_arena::{
    arena::tournament::{Ending, Fault, Forfeit, Played, Results, Schedule, Scoreboard},
    game::{End, SplitMix},
};

use crate::results::{results, schedule};

/// A game with no `score` is forfeited by the line-up's partner.
fn with_forfeits(schedule: &Schedule, mut score: impl FnMut(u32) -> Option<u8>) -> Results {
    let mut board = Scoreboard::new(schedule);
    while let Some(game) = board.wanted(schedule) {
        let forfeit =
            Forfeit { seat: 1 - schedule.lone_seat(game) as u8, fault: Fault::Timeout, detail: String::new() };
        let ending =
            score(game).map_or(Ending::Forfeited(forfeit), |score| Ending::Scored { end: End::FinalRound, score });
        board.add(
            schedule,
            &Played {
                game,
                ending,
                stack_sum: 0,
                moves: Vec::new(),
                corrections: Default::default(),
                notes: Default::default(),
            },
        );
    }
    board.results(schedule)
}

/// Its line-ups are a with easy, a with hard, b with easy and b with hard.
fn pool(mode: &str, deals: u32) -> Schedule {
    let partners = "{agent = 'piers', partner = true}, {name = 'hard', partner = true}";
    let bots = format!("bot = [{{name = 'a', agent = 'iggi'}}, {{name = 'b', agent = 'iggi'}}, {partners}]");
    schedule(&format!("format = 'pool'\nmode = '{mode}'\ndeals = {deals}\n{bots}"))
}

fn ranks(results: &Results) -> Vec<(&str, Option<u32>, Option<f64>)> {
    results.standings.iter().map(|it| (&*it.bot, it.rank, it.figures.mean.map(|mean| mean.value))).collect()
}

#[test]
fn a_partners_forfeits_shift_no_weight_and_give_no_lead_between_equals() {
    for mode in ["fair", "trusted", "untrusted"] {
        let score = |game: u32| match game % 4 {
            1 if !game.is_multiple_of(5) => None,
            lineup => Some([15, 1][lineup as usize % 2]),
        };
        let results = with_forfeits(&pool(mode, 200), score);
        assert_eq!(ranks(&results), [("a", Some(1), Some(8.0)), ("b", Some(1), Some(8.0))], "{mode}");
        assert_eq!((results.differences[0].points.value, results.standings[0].figures.games), (0.0, 240));
    }
}

#[test]
fn a_lead_is_measured_on_the_games_that_both_bots_have() {
    // Beside `a`, the partner forfeits just the deals that would have gone badly.
    let score = |game: u32| {
        Some(if (game / 4).is_multiple_of(2) { 20 } else { 4 }).filter(|&score| game % 4 != 1 || score == 20)
    };
    let results = with_forfeits(&pool("trusted", 400), score);
    assert_eq!((results.differences[0].points.value, results.standings[1].rank), (0.0, Some(1)));
}

#[test]
fn leads_between_equals_are_rare_however_often_a_partner_forfeits() {
    let schedule = pool("fair", 100);
    let false_leads = (0..400).filter(|&trial| {
        let score = |game: u32| {
            let mut random = SplitMix::new(trial, game.into());
            let is_lost = random.below(10) < [0, 8, 0, 2][game as usize % 4];
            (!is_lost).then(|| ([10, 0][game as usize % 2] + random.below(11)) as u8)
        };
        !with_forfeits(&schedule, score).differences[0].tied
    });
    assert!(false_leads.count() <= 20);
}

#[test]
fn a_partner_with_no_game_beside_one_bot_counts_for_none() {
    let results = with_forfeits(&pool("fair", 50), |game| [Some(15), None, Some(15), Some(1)][game as usize % 4]);
    assert_eq!(ranks(&results), [("a", Some(1), Some(15.0)), ("b", Some(1), Some(15.0))]);
}

#[test]
fn nobody_is_ranked_on_no_games() {
    let results = with_forfeits(&pool("fair", 50), |game| (game % 4 > 1).then_some(0));
    assert_eq!(ranks(&results), [("b", Some(1), Some(0.0)), ("a", None, None)]);
    assert_eq!(results.differences, []);
}

#[test]
fn a_lower_mean_never_gets_a_better_rank() {
    let schedule = schedule("deals = 100\nbot = [{name = 'best'}, {name = 'steady'}, {name = 'wild'}]");
    let results = results(&schedule, |game| [13, 12, if game / 3 % 25 < 12 { 24 } else { 0 }][game as usize % 3]);
    assert_eq!(Vec::from_iter(results.differences.iter().map(|it| it.tied)), [false, true, true]);
    assert_eq!(Vec::from_iter(results.standings.iter().map(|it| it.rank.unwrap())), [1, 2, 2]);
}
