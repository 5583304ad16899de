use hanabi_arena::{
    game::SplitMix,
    stats::{Moments, SequentialTest, TestSettings, TestVerdict, wilson},
};

/// The mean of `score`.
pub const MEAN: f64 = 0.95 * 22.5;

/// Skewed as real scores are: 20 to 25, but 0 in one game of twenty.
pub fn score(random: &mut SplitMix) -> f64 {
    if random.below(20) == 0 { 0.0 } else { 20.0 + random.below(6) as f64 }
}

fn sample(random: &mut SplitMix, games: usize) -> Moments {
    let mut moments = Moments::default();
    (0..games).for_each(|_| moments.add(score(random)));
    moments
}

fn share(trials: u64, hit: impl Fn(&mut SplitMix) -> bool) -> f64 {
    let share = (0..trials).filter(|&trial| hit(&mut SplitMix::new(1, trial))).count() as f64 / trials as f64;
    println!("{share}");
    share
}

#[test]
fn intervals_match_the_tables() {
    let mut moments = Moments::default();
    [2.0, 4.0, 6.0].into_iter().for_each(|value| moments.add(value));
    assert!((moments.estimate().unwrap().high - 4.0 - 4.302_653 * 2.0 / 3f64.sqrt()).abs() < 1e-4);
    assert!((wilson(0.0, 10).high - 0.277_533).abs() < 1e-5);
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let mean = share(4000, |random| sample(random, 1000).estimate().unwrap().holds(MEAN));
    let difference = share(4000, |random| sample(random, 500).minus(&sample(random, 1000)).unwrap().holds(0.0));
    let rate = share(4000, |random| {
        wilson((0..1000).filter(|_| score(random) == 0.0).count() as f64 / 1000.0, 1000).holds(0.05)
    });
    assert!([mean, difference, rate].iter().all(|coverage| (0.935..0.965).contains(coverage)));
    assert!(share(4000, |random| sample(random, 100).estimate().unwrap().holds(MEAN)) > 0.88);
}

fn verdict(random: &mut SplitMix, lead: f64) -> TestVerdict {
    let mut test = SequentialTest::new(TestSettings { margin: 1.0, ..Default::default() }, 26.0);
    while test.verdict() == TestVerdict::Inconclusive && test.count() < 20_000 {
        test.add(score(random) + lead - score(random));
    }
    test.verdict()
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    assert!(share(2000, |random| verdict(random, 0.0) != TestVerdict::Equivalent) <= 0.05);
    assert!(share(2000, |random| verdict(random, 1.0) != TestVerdict::FirstBetter) <= 0.05);
    assert!(share(2000, |random| verdict(random, -1.0) != TestVerdict::SecondBetter) <= 0.05);
}
