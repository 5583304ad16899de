//! How often the intervals of an assessment hold the truth. `--nocapture` prints the shares.

use std::sync::Arc;

use hanabi_arena::{
    arena::tournament::{BotSource, Figures, Played, Results, Roster, Schedule, Scoreboard},
    game::{Seed, SplitMix},
    stats::{BoundedMean, Estimate, Moments, wilson},
};

const DEFAULT_DEALS: u32 = 100;
const POPULATION: u32 = 1000;
const TRIALS: u64 = 600;
const LEAST_COVERAGE: f64 = 0.93;

fn results(schedule: &Schedule, mut played: impl FnMut(u32) -> Played) -> Results {
    let mut board = Scoreboard::new(schedule);
    while let Some(game) = board.wanted(schedule) {
        board.add(schedule, &played(game));
    }
    board.results(schedule)
}

/// All that the report has.
fn intervals(results: &Results) -> Vec<Estimate> {
    let standing = &results.standings[0];
    let figures =
        results.lineups.iter().map(|cell| cell.figures).chain([standing.figures, standing.cross_play.unwrap()]);
    let each = figures.flat_map(|it: Figures| [it.mean, it.stack_sum, it.perfect_rate, it.strikeout_rate]);
    each.chain([standing.gap]).map(Option::unwrap).collect()
}

/// Draws assessments from a population of real games, whose own figures are then the truth.
#[test]
fn every_interval_of_an_assessment_covers_93_in_100() {
    for agent in ["piers", "rules", "epistemic"] {
        let roster = Roster::assessment("it", BotSource::Agent(agent.parse().unwrap())).unwrap();
        let [whole, usual] = [POPULATION, DEFAULT_DEALS]
            .map(|deals| Schedule::new(Roster { deals, ..roster.clone() }, Seed::new("coverage")));
        let mut games = whole.play(&Vec::from_iter(whole.games()), &Arc::default()).unwrap();
        games.iter_mut().for_each(|played| played.moves = Vec::new());
        let (truth, width) = (intervals(&results(&whole, |game| games[game as usize].clone())), whole.lineups.len());
        let mut hits = vec![0; truth.len()];
        for trial in 0..TRIALS {
            let mut random = SplitMix::new(trial, 0);
            let drawn = |game| Played {
                game,
                ..games[random.below(POPULATION as usize) * width + game as usize % width].clone()
            };
            for ((hits, truth), interval) in hits.iter_mut().zip(&truth).zip(intervals(&results(&usual, drawn))) {
                *hits += u32::from(interval.holds(truth.value));
            }
        }
        let shares = Vec::from_iter(hits.iter().map(|&hits| f64::from(hits) / TRIALS as f64));
        let (least, mean) =
            (shares.iter().copied().fold(1.0, f64::min), shares.iter().sum::<f64>() / shares.len() as f64);
        println!("{agent}: {} intervals, least {least:.3}, mean {mean:.3}", shares.len());
        assert!(least >= LEAST_COVERAGE, "{agent}: {shares:?}");
    }
}

/// With two scores the coverage can be summed exactly, for every rate of the rarer.
#[test]
fn intervals_hold_for_rare_zeros_and_rare_non_zeros() {
    let deals = DEFAULT_DEALS as usize;
    let mut least = [1.0f64; 2];
    for (usual, rare) in [(25.0, 0.0), (22.0, 0.0), (12.0, 0.0), (0.0, 25.0), (0.0, 12.0)] {
        let intervals = Vec::from_iter((0..=deals).map(|count| {
            let mut scores = Moments::default();
            (0..deals).for_each(|game| scores.add(if game < count { rare } else { usual }));
            [BoundedMean::of(&scores, 25.0).unwrap().estimate(), wilson(count as f64 / deals as f64, deals as u64)]
        }));
        for rate in (1..=5000).map(|step| f64::from(step) / 10_000.0) {
            let (truth, mut chance, mut covered) =
                ([usual + rate * (rare - usual), rate], (1.0 - rate).powi(deals as i32), [0.0; 2]);
            for (count, intervals) in intervals.iter().enumerate() {
                (0..2).filter(|&it| intervals[it].holds(truth[it])).for_each(|it| covered[it] += chance);
                chance *= (deals - count) as f64 / (count + 1) as f64 * rate / (1.0 - rate);
            }
            least = [0, 1].map(|it| least[it].min(covered[it]));
        }
    }
    println!("least coverage of a mean, and of a rate: {least:?}");
    assert!(least.iter().all(|coverage| (LEAST_COVERAGE..0.96).contains(coverage)), "{least:?}");
}
