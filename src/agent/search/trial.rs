//! Plays candidate moves out in the same worlds.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::belief::Belief;
use crate::agent::playbook::Playbook;
use crate::game::{Card, Move, SplitMix, State};

/// The final scores of one move, and their differences from the first candidate's in the same worlds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    weight: f64,
    score: f64,
    score_squared: f64,
    gain: f64,
    gain_squared: f64,
    exact: bool,
}

impl Record {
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
        let spread = (squares + 1.0 - sum * mean).max(0.0) / (self.weight * (self.weight - 1.0)).max(1.0);
        (mean, if self.exact { 0.0 } else { spread })
    }
}

pub struct Trial<'a, P> {
    pub playbook: &'a P,
    pub belief: Belief<'a, P>,
    pub seed: u64,
    pub cancel: Option<&'a AtomicBool>,
}

impl<P: Playbook> Trial<'_, P> {
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Plays every candidate in the sampled worlds of these numbers. Gives the moves simulated.
    pub fn sample(&self, numbers: Range<u64>, candidates: &mut [(Move, Record)]) -> u64 {
        let play = |number| {
            let mut work = 0;
            let world = self.belief.sample(&mut SplitMix::new(self.seed, number), &mut work);
            (self.play_all(&world, candidates, &mut work), work)
        };
        let games: Vec<_> = numbers.into_par_iter().filter(|_| !self.is_cancelled()).map(play).collect();
        games.iter().for_each(|(scores, _)| tally(candidates, scores, 1.0));
        games.iter().map(|game| game.1).sum()
    }

    /// Plays every candidate in every world. Gives the moves simulated.
    pub fn exhaust(&self, orders: &[(Vec<Card>, f64)], candidates: &mut [(Move, Record)]) -> u64 {
        let play = |(cards, weight): &(Vec<Card>, f64)| {
            let (world, likelihood) = self.belief.weigh(cards);
            let mut work = self.belief.evidence() as u64;
            (self.play_all(&world, candidates, &mut work), weight * likelihood, work)
        };
        let games: Vec<_> = orders.par_iter().filter(|_| !self.is_cancelled()).map(play).collect();
        games.iter().for_each(|(scores, weight, _)| tally(candidates, scores, *weight));
        candidates.iter_mut().for_each(|(_, record)| record.exact = true);
        games.iter().map(|game| game.2).sum()
    }

    fn play_all(&self, world: &State, candidates: &[(Move, Record)], work: &mut u64) -> Vec<u8> {
        candidates.iter().map(|&(first, _)| play_out(*world, *self.playbook, first, work)).collect()
    }
}

fn tally(candidates: &mut [(Move, Record)], scores: &[u8], weight: f64) {
    for ((_, record), &score) in candidates.iter_mut().zip(scores) {
        record.add(score.into(), scores[0].into(), weight);
    }
}

/// The final score when `first` is made and every seat then follows the playbook.
#[inline]
fn play_out(mut state: State, mut playbook: impl Playbook, first: Move, work: &mut u64) -> u8 {
    let mut action = first;
    while let Ok(event) = state.apply(action) {
        *work += 1;
        if state.table().is_over() {
            break;
        }
        playbook.observe(&event, &state.view(event.seat));
        action = playbook.choose(&state.view(state.table().to_move()));
    }
    state.table().score() as u8
}
