use hanabi_arena::{
    game::SplitMix,
    stats::{BoundedMean, Moments, SequentialTest, TestSettings, TestVerdict, wilson},
};

/// The mean of `score`.
pub const MEAN: f64 = 0.95 * 22.5;

/// Skewed as real scores are: 20 to 25, but 0 in one game of twenty.
pub fn score(random: &mut SplitMix) -> f64 {
    if random.below(20) == 0 { 0.0 } else { 20.0 + random.below(6) as f64 }
}

fn sample(random: &mut SplitMix, games: usize) -> BoundedMean {
    let mut moments = Moments::default();
    (0..games).for_each(|_| moments.add(score(random)));
    BoundedMean::of(&moments, 25.0).unwrap()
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
    // Newcombe's examples of the method with a continuity correction.
    for (hits, trials, low, high) in [(81, 263, 0.2535, 0.3682), (15, 148, 0.0598, 0.1644), (0, 20, 0.0, 0.2005)] {
        let rate = wilson(f64::from(hits) / trials as f64, trials);
        assert!((rate.low - low).abs() < 1e-4 && (rate.high - high).abs() < 1e-4, "{rate:?}");
    }
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let mean = share(4000, |random| sample(random, 1000).estimate().holds(MEAN));
    let difference = share(4000, |random| sample(random, 500).minus(sample(random, 1000)).estimate().holds(0.0));
    let rate = share(4000, |random| {
        wilson((0..1000).filter(|_| score(random) == 0.0).count() as f64 / 1000.0, 1000).holds(0.05)
    });
    assert!([mean, difference, rate].iter().all(|coverage| (0.935..0.965).contains(coverage)));
    assert!(share(4000, |random| sample(random, 100).estimate().holds(MEAN)) > 0.95);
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

#[test]
fn rounds_keep_the_error_rate_though_their_parts_differ() {
    let verdict = |random: &mut SplitMix, lead: f64| {
        let mut test = SequentialTest::new(TestSettings { margin: 1.0, ..Default::default() }, 35.0);
        while test.verdict() == TestVerdict::Inconclusive {
            test.add_round(&[9.0, 9.0, -9.0, -9.0].map(|part| score(random) + part + lead - score(random)));
        }
        test.verdict()
    };
    assert!(share(1000, |random| verdict(random, 0.0) != TestVerdict::Equivalent) <= 0.05);
    assert!(share(1000, |random| verdict(random, 1.0) != TestVerdict::FirstBetter) <= 0.05);
}
