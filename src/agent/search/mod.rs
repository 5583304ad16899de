//! Belief search: try the close moves in worlds that fit what the seat has seen, while all follow the playbook.

mod belief;
mod trial;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use belief::{Belief, Decision};
use trial::{Record, Trial};

use super::playbook::Playbook;
use super::{AgentSpec, OptionInfo, RankedMove};
use crate::game::{Event, Move, SplitMix, State, Table, View};

pub const OPTION: OptionInfo = OptionInfo {
    key: "search",
    values: &["off", "light", "deep"],
    takes_number: true,
    summary: "The moves to simulate for a decision, on average.",
};

/// Simulated moves a decision, on average.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Budget {
    pub fn of(spec: &AgentSpec) -> Budget {
        Budget(match spec.option(OPTION.key) {
            "light" => 600,
            "deep" => 10_000,
            other => other.parse().unwrap_or(0),
        })
    }
}

/// With this few cards in the deck, every allowed move is tried, in every world if the budget reaches.
const LAST_DRAWS: usize = 3;
/// With this few, a decision gets a larger share of the budget.
const LATE_DRAWS: usize = 10;
/// Before the last draws, so many moves within this gap of the best score.
const MOST_CANDIDATES: usize = 4;
const CLOSE_GAP: f64 = 6.0;
/// The points that a move must be expected to gain to replace the playbook's.
const LEAST_GAIN: f64 = 0.005;
const MOVES_REMEMBERED: usize = 4;
/// Fewer samples than this seldom tell two close moves apart.
const FEWEST_WORLDS: u64 = 100;
const MOST_WORLDS: u64 = 200_000;
const FIRST_BATCH: u64 = 24;
const LARGEST_BATCH: u64 = 4096;

pub struct Search<P> {
    budget: Budget,
    seed: u64,
    /// The seat's state before the coming move.
    now: Option<State>,
    /// The partners' last moves, oldest first.
    past: Vec<Decision<P>>,
    cancel: Option<Arc<AtomicBool>>,
}

impl<P: Playbook> Search<P> {
    /// `None` for a budget of nothing.
    pub fn new(budget: Budget) -> Option<Search<P>> {
        (budget.0 > 0).then(|| Search { budget, seed: 0, now: None, past: Vec::new(), cancel: None })
    }

    pub fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.cancel = Some(flag);
    }

    pub fn start(&mut self, view: &View, seed: u64) {
        (self.seed, self.now) = (seed, Some(view.to_state()));
        self.past.clear();
    }

    /// Keeps a move as evidence. `playbook` is as it stood before the move, and `view` is the view after.
    pub fn remember(&mut self, playbook: &P, event: &Event, view: &View) {
        if let Some(state) = self.now.replace(view.to_state()).filter(|_| event.seat != view.seat()) {
            if self.past.len() == MOVES_REMEMBERED {
                self.past.remove(0);
            }
            self.past.push(Decision { playbook: *playbook, state, action: event.action });
        }
    }

    fn trial<'a>(&'a self, playbook: &'a P, view: &View<'a>) -> Trial<'a, P> {
        Trial {
            playbook,
            belief: Belief::new(playbook, view, &self.past),
            seed: SplitMix::new(self.seed, view.turn() as u64).next_u64(),
            cancel: self.cancel.as_deref(),
        }
    }

    /// The playbook's move, unless another clearly gains. `scores` holds each move's gap to that move, best first.
    pub fn choose(&self, playbook: &P, view: &View, scores: &[(Move, Option<f64>)]) -> Move {
        let usual = scores[0].0;
        // A stranger cannot be simulated, so only the game's very last move is searched beside one.
        if !playbook.is_reliable() && view.turns_left() != Some(1) {
            return usual;
        }
        let ending = view.deck_left() <= LAST_DRAWS;
        let gap = |action: Move| {
            scores.iter().find(|scored| scored.0 == action).and_then(|scored| scored.1).map_or(0.0, |score| -score)
        };
        let is_close = |&&(action, score): &&(Move, Option<f64>)| match score {
            Some(score) => ending || -score < CLOSE_GAP,
            None => {
                ending
                    && matches!(action, Move::Play(index) if view.possible(view.own_hand()[usize::from(index)]).intersects(view.playable()))
            }
        };
        let most = if ending { usize::MAX } else { MOST_CANDIDATES };
        let mut candidates: Vec<(Move, Record)> =
            scores.iter().filter(is_close).take(most).map(|scored| (scored.0, Record::default())).collect();
        let allowance = self.allowance(view);
        if candidates.len() < 2 || (!ending && allowance < FEWEST_WORLDS * 2 * moves_left(view)) {
            return usual;
        }
        let trial = self.trial(playbook, view);
        let outlook = |&(action, record): &(Move, Record)| {
            gain_with_prior(&record, if ending { 0.0 } else { gap(action) }, ending)
        };
        if !solve(&trial, view, allowance, &mut candidates) {
            let (mut work, mut worlds) = (0, 0);
            while candidates.len() > 1 && work < allowance && !trial.is_cancelled() {
                let affordable =
                    ((allowance - work) * worlds).checked_div(work).map_or(FIRST_BATCH, |worlds| worlds + 1);
                let batch = (worlds / 2).clamp(FIRST_BATCH, LARGEST_BATCH).min(affordable);
                work += trial.sample(worlds..worlds + batch, &mut candidates);
                worlds += batch;
                candidates.retain(|candidate| {
                    let (gain, doubt) = outlook(candidate);
                    candidate.0 == usual || gain + doubt > LEAST_GAIN
                });
            }
        }
        let gains = candidates[1..].iter().map(|candidate| (outlook(candidate).0, candidate.0));
        gains.filter(|gain| gain.0 > LEAST_GAIN).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |gain| gain.1)
    }

    /// The most that one decision may spend. Many spend nothing or stop early, and late ones gain most.
    fn allowance(&self, table: &Table) -> u64 {
        if table.deck_left() <= LATE_DRAWS { 6 * self.budget.0 } else { 3 * self.budget.0 / 2 }
    }

    /// Gives each move its expected score, and a value that blends that with its present one. `moves[0]` is the best.
    pub fn survey(&self, playbook: &P, view: &View, moves: &mut [RankedMove]) {
        let playable = moves.iter().filter(|ranked| playbook.can_simulate(view, ranked.action));
        let mut candidates: Vec<(Move, Record)> = playable.map(|ranked| (ranked.action, Record::default())).collect();
        let trial = self.trial(playbook, view);
        if !solve(&trial, view, self.budget.0, &mut candidates) {
            let worlds = self.budget.0 / (candidates.len().max(1) as u64 * moves_left(view));
            trial.sample(0..worlds.clamp(2, MOST_WORLDS), &mut candidates);
        }
        for ranked in moves {
            let record = candidates.iter().find(|candidate| candidate.0 == ranked.action).map(|candidate| candidate.1);
            (ranked.expected_score, ranked.std_error) = record.and_then(|record| record.score()).unzip();
            ranked.value = record.map_or(-(view.variant().max_score() as f64), |record| {
                gain_with_prior(&record, -ranked.value, false).0
            });
        }
    }
}

/// Plays the candidates in every world, if the deck is nearly out and `allowance` pays for it.
fn solve<P: Playbook>(trial: &Trial<P>, table: &Table, allowance: u64, candidates: &mut [(Move, Record)]) -> bool {
    let cost = candidates.len() as u64 * moves_left(table) + trial.belief.evidence() as u64;
    let most = (allowance / cost.max(1)).min(MOST_WORLDS) as usize;
    let orders = (table.deck_left() <= LAST_DRAWS).then(|| trial.belief.orders(most)).flatten();
    orders.map(|orders| trial.exhaust(&orders, candidates)).is_some()
}

/// Roughly how long a game goes on from here.
fn moves_left(table: &Table) -> u64 {
    table.turns_left().unwrap_or(table.deck_left() * 3 / 2 + table.players()) as u64
}

/// A move's gain over the usual one, and its standard deviation. The games played update a normal prior, which
/// expects a small loss that grows with the `gap` in the weights' scores, and is wide in the `ending`.
fn gain_with_prior(record: &Record, gap: f64, ending: bool) -> (f64, f64) {
    let (prior, prior_sd) = (-0.015 * gap - 0.005, if ending { 0.15 } else { 0.04 + 0.015 * gap });
    let (gain, variance) = record.gain();
    let trust = prior_sd * prior_sd / (prior_sd * prior_sd + variance);
    (prior + trust * (gain - prior), (trust * variance).sqrt())
}
