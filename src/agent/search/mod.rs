//! Belief search: try the close moves in worlds that fit what the seat has seen, with a policy in each seat.

mod params;
mod rollouts;
mod worlds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use params::{CROSS_PLAY, GainPrior, SELF_PLAY};
use rollouts::{MoveStats, Rollouts};
use worlds::Worlds;

use super::lineup::Policies;
use super::{AgentError, AgentSpec, Candidate, History, OptionInfo, Policy, RankedMove, Takes};
use crate::game::{Event, Move, SplitMix, Table, View};

pub const OPTION: OptionInfo = OptionInfo {
    key: "search",
    values: &["off", "light", "deep"],
    takes: Takes::Number { most: u32::MAX },
    summary: "The moves to simulate for a decision, on average.",
};

/// Simulated moves a decision, on average.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchBudget(pub u64);

impl SearchBudget {
    pub fn of(spec: &AgentSpec) -> SearchBudget {
        SearchBudget(match spec.option(OPTION.key) {
            "light" => 600,
            "deep" => 10_000,
            other => other.parse().unwrap_or(0),
        })
    }
}

pub struct Search {
    budget: SearchBudget,
    /// The policies of the other seats, in turn order and repeating. With none, they play the searcher's.
    partners: Vec<Box<dyn Policy>>,
    history: History,
    cancel: Option<Arc<AtomicBool>>,
}

impl Search {
    pub fn new(budget: SearchBudget, partners: Vec<Box<dyn Policy>>) -> Search {
        Search { budget, partners, history: History::default(), cancel: None }
    }

    /// `None` for an agent that does not search.
    pub(super) fn of(spec: &AgentSpec) -> Result<Option<Search>, AgentError> {
        let (budget, partner) = (SearchBudget::of(spec), spec.stranger().map(AgentSpec::policy).transpose()?);
        Ok((budget.0 > 0).then(|| Search::new(budget, partner.into_iter().collect())))
    }

    pub fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.cancel = Some(flag);
    }

    pub fn start(&mut self, view: &View) {
        self.history.restart(view);
    }

    pub fn observe(&mut self, event: &Event) {
        self.history.push(event);
    }

    fn rollouts<'a>(&'a self, policy: &(dyn Policy + 'static), view: &View<'a>, mut rng: SplitMix) -> Rollouts<'a> {
        let own = dyn_clone::clone_box(policy);
        let (policies, params) = if self.partners.is_empty() {
            (Policies::Shared(own), &SELF_PLAY)
        } else {
            let partners = self.partners.iter().cycle().take(view.players() - 1).cloned();
            let mut policies: Vec<_> = std::iter::once(own).chain(partners).collect();
            policies.rotate_right(view.seat());
            (Policies::BySeat(policies), &CROSS_PLAY)
        };
        let seed = rng.next_u64();
        Rollouts {
            worlds: Worlds::new(policies, view, &self.history, params, rng),
            seed,
            cancel: self.cancel.as_deref(),
        }
    }

    /// The policy's move, unless another clearly gains.
    pub fn choose(&self, policy: &(dyn Policy + 'static), view: &View, rng: SplitMix) -> Move {
        let (policy, scored) = (in_use(policy), policy.candidates(view, &mut { rng }));
        let usual = scored[0].action;
        // An unknown partner cannot be simulated, so only the game's very last move is searched beside one.
        if self.partners.is_empty() && !policy.fits_all_seats() && view.turns_left() != Some(1) {
            return usual;
        }
        let params = if self.partners.is_empty() { &SELF_PLAY } else { &CROSS_PLAY };
        let ending = view.deck_left() <= params.ending_deck;
        let is_close = |candidate: &&Candidate| match candidate.gap {
            Some(gap) => ending || gap < params.close_gap,
            None => ending && may_score(view, candidate.action),
        };
        let close = scored.iter().filter(is_close).take(if ending { usize::MAX } else { params.most_candidates });
        let mut moves: Vec<MoveStats> =
            close.map(|it| MoveStats::new(it.action, it.gap.filter(|_| !ending).unwrap_or(0.0))).collect();
        let share = if view.deck_left() <= params.late_deck { params.late_share } else { params.early_share };
        let allowance = (share * self.budget.0 as f64) as u64;
        if moves.len() < 2 || (!ending && allowance < params.fewest_worlds * 2 * moves_left(view)) {
            return usual;
        }
        let rollouts = self.rollouts(policy, view, rng);
        let gain = |stats: &MoveStats| gain_with_prior(stats, &params.prior, ending);
        if !solve(&rollouts, view, allowance, &mut moves) {
            let (mut work, mut worlds) = (0, 0);
            while moves.len() > 1 && work < allowance && !rollouts.is_cancelled() {
                let affordable =
                    ((allowance - work) * worlds).checked_div(work).map_or(params.first_batch, |worlds| worlds + 1);
                let batch = (worlds / 2).clamp(params.first_batch, params.largest_batch).min(affordable);
                work += rollouts.sample(worlds..worlds + batch, &mut moves);
                worlds += batch;
                moves.retain(|stats| {
                    let (gain, doubt) = gain(stats);
                    stats.action == usual || gain + doubt > params.least_gain
                });
            }
        }
        let gains = moves[1..].iter().map(|stats| (gain(stats).0, stats.action));
        gains.filter(|gain| gain.0 > params.least_gain).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |gain| gain.1)
    }

    /// Gives each move its expected score, and a value that blends that with its present one. `moves[0]` is the best.
    pub fn survey(&self, policy: &(dyn Policy + 'static), view: &View, rng: SplitMix, moves: &mut [RankedMove]) {
        let (policy, best) = (in_use(policy), moves[0].value);
        let simulable = moves.iter().filter(|ranked| policy.stays_common(view, ranked.action));
        let mut tried: Vec<MoveStats> = simulable.map(|it| MoveStats::new(it.action, best - it.value)).collect();
        let rollouts = self.rollouts(policy, view, rng);
        let params = rollouts.worlds.params;
        if !solve(&rollouts, view, self.budget.0, &mut tried) {
            let worlds = self.budget.0 / (tried.len().max(1) as u64 * moves_left(view));
            rollouts.sample(0..worlds.clamp(2, params.most_worlds), &mut tried);
        }
        for ranked in moves {
            let stats = tried.iter().find(|stats| stats.action == ranked.action);
            (ranked.expected_score, ranked.std_error) = stats.and_then(MoveStats::score).unzip();
            let lowest = -(view.variant().max_score() as f64);
            ranked.value = stats.map_or(lowest, |stats| gain_with_prior(stats, &params.prior, false).0);
        }
    }
}

fn in_use<'a>(policy: &'a (dyn Policy + 'static)) -> &'a (dyn Policy + 'static) {
    policy.part_in_use().map_or(policy, in_use)
}

/// Whether a move plays a card whose clues allow it to be playable.
fn may_score(view: &View, action: Move) -> bool {
    matches!(action, Move::Play(index) if view.possible(view.own_hand()[usize::from(index)]).intersects(view.playable()))
}

/// Plays the moves in every world, if the deck is nearly out and `allowance` pays for it.
fn solve(rollouts: &Rollouts, table: &Table, allowance: u64, moves: &mut [MoveStats]) -> bool {
    let (worlds, params) = (&rollouts.worlds, rollouts.worlds.params);
    let cost = moves.len() as u64 * moves_left(table) + worlds.evidence() as u64;
    let most = (allowance / cost.max(1)).min(params.most_worlds) as usize;
    let orders = (table.deck_left() <= params.ending_deck).then(|| worlds.orders(most)).flatten();
    orders.map(|orders| rollouts.exhaust(&orders, moves)).is_some()
}

/// Roughly how long a game goes on from here.
fn moves_left(table: &Table) -> u64 {
    table.turns_left().unwrap_or(table.deck_left() * 3 / 2 + table.players()) as u64
}

/// A move's gain over the usual one, and its standard deviation, once the games played have updated the prior.
fn gain_with_prior(stats: &MoveStats, prior: &GainPrior, ending: bool) -> (f64, f64) {
    let expected = -prior.loss_per_gap * stats.gap - prior.loss;
    let spread = if ending { prior.ending_spread } else { prior.spread + prior.spread_per_gap * stats.gap };
    let (gain, variance) = stats.gain();
    let trust = spread * spread / (spread * spread + variance);
    (expected + trust * (gain - expected), (trust * variance).sqrt())
}
