//! Plays candidate moves out in the same worlds.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::params::{STRIDE, SearchParams};
use super::worlds::Worlds;
use crate::agent::lineup::{IllegalChoice, Lineup, Simulation};
use crate::game::{Card, Move, SplitMix, State};

/// The final scores of one move, and their differences from the first move's in the same worlds.
#[derive(Clone, Copy, Debug)]
pub struct MoveStats {
    pub action: Move,
    /// How far the policy's score for it falls short of the best.
    pub gap: f64,
    weight: f64,
    score: f64,
    score_squared: f64,
    gain: f64,
    gain_squared: f64,
    exact: bool,
    /// What one point in one game adds to a sample, which may be the mean of several games.
    point: f64,
}

impl MoveStats {
    pub fn new(action: Move, gap: f64) -> MoveStats {
        MoveStats {
            action,
            gap,
            weight: 0.0,
            score: 0.0,
            score_squared: 0.0,
            gain: 0.0,
            gain_squared: 0.0,
            exact: false,
            point: 1.0,
        }
    }

    fn add(&mut self, score: f64, baseline: f64, weight: f64) {
        self.weight += weight;
        self.score += weight * score;
        self.score_squared += weight * score * score;
        self.gain += weight * (score - baseline);
        self.gain_squared += weight * (score - baseline) * (score - baseline);
    }

    /// The mean score and its standard error, if any game was played.
    pub fn score(&self) -> Option<(f64, f64)> {
        (self.weight > 0.0).then(|| {
            let (mean, variance) = self.estimate(self.score, self.score_squared);
            (mean, variance.sqrt())
        })
    }

    /// The mean gain, and the variance of that mean.
    pub fn gain(&self) -> (f64, f64) {
        self.estimate(self.gain, self.gain_squared)
    }

    fn estimate(&self, sum: f64, squares: f64) -> (f64, f64) {
        let mean = sum / self.weight.max(f64::MIN_POSITIVE);
        // One imagined game that differs by a point keeps a run of ties from looking like certainty.
        let spread =
            (squares + self.point * self.point - sum * mean).max(0.0) / (self.weight * (self.weight - 1.0)).max(1.0);
        (mean, if self.exact { 0.0 } else { spread })
    }
}

pub struct Rollouts<'a> {
    /// By scenario.
    pub worlds: Vec<Worlds<'a>>,
    /// The scenarios, each as often as its share.
    pub turns: Vec<usize>,
    pub params: &'static SearchParams,
    /// Roughly the work of trying one move in one world.
    pub cost: u64,
    /// The decks that each sampled hand is played with.
    pub decks: u64,
    pub seed: u64,
    pub cancel: Option<&'a AtomicBool>,
}

/// The moves' scores in one world.
struct WorldScores {
    scores: Result<Vec<f64>, IllegalChoice>,
    weight: f64,
    work: u64,
}

impl Rollouts<'_> {
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Plays every move in the sampled worlds of these numbers. Gives the work done.
    pub fn sample(&self, numbers: Range<u64>, moves: &mut [MoveStats]) -> u64 {
        let play = |number| {
            let (mut rng, mut work) = (SplitMix::new(self.seed, number), 0);
            let worlds = &self.worlds[self.turn(number)];
            let hand = worlds.sample_hand(&mut rng, &mut work);
            let deals = (0..self.decks as usize).map(|_| (worlds.deal(&hand, &mut rng), rng.next_u64()));
            play_all(worlds, deals, moves, 1.0, work)
        };
        let games: Vec<_> = numbers.into_par_iter().filter(|_| !self.is_cancelled()).map(play).collect();
        moves.iter_mut().for_each(|stats| stats.point = 1.0 / self.decks as f64);
        tally(moves, &games)
    }

    /// Plays every move in every world. Gives the work done.
    pub fn exhaust(&self, worlds: &Worlds, orders: &[(Vec<Card>, f64)], moves: &mut [MoveStats]) -> u64 {
        let play = |(number, (cards, weight)): (usize, &(Vec<Card>, f64))| {
            let (world, likelihood) = worlds.weigh(cards);
            let seed = SplitMix::new(self.seed, number as u64).next_u64();
            play_all(worlds, [(world, seed)].into_iter(), moves, weight * likelihood, worlds.evidence() as u64)
        };
        let games: Vec<_> = orders.par_iter().enumerate().filter(|_| !self.is_cancelled()).map(play).collect();
        moves.iter_mut().for_each(|stats| stats.exact = games.len() == orders.len());
        tally(moves, &games)
    }

    /// The scenario of a world. The stride spreads even a few worlds over all of them.
    fn turn(&self, number: u64) -> usize {
        self.turns[(number * STRIDE % self.turns.len() as u64) as usize]
    }
}

/// Each move's mean score over some deals, each with the seed of its policies.
fn play_all(
    worlds: &Worlds,
    deals: impl ExactSizeIterator<Item = (State, u64)>,
    moves: &[MoveStats],
    weight: f64,
    mut work: u64,
) -> WorldScores {
    let (count, mut means) = (deals.len() as f64, vec![0.0; moves.len()]);
    let play = |(world, seed): (State, u64)| {
        let policies = worlds.policies_in(&world);
        for (stats, mean) in moves.iter().zip(&mut means) {
            let (mut state, mut table) =
                (world, Simulation { policies: policies.as_ref().clone(), seed, stop: worlds.horizon });
            table.make(&mut state, stats.action)?;
            table.play(&mut state, |_, _| {})?;
            let end = state.table();
            work += worlds.params.work_of_a_move * (end.turn() - world.table().turn()) as u64;
            let outlook = if end.is_over() { None } else { table.policies.of(end.to_move()).guide().outlook(&state) };
            *mean += outlook.unwrap_or(end.score() as f64) / count;
        }
        Ok(())
    };
    let played = { deals }.try_for_each(play);
    WorldScores { scores: played.map(|()| means), weight, work }
}

/// A world in which a policy moved illegally has no final score, so it counts for no move.
fn tally(moves: &mut [MoveStats], worlds: &[WorldScores]) -> u64 {
    for world in worlds {
        let Ok(scores) = &world.scores else { continue };
        for (stats, &score) in moves.iter_mut().zip(scores) {
            stats.add(score, scores[0], world.weight);
        }
    }
    worlds.iter().map(|world| world.work).sum()
}
