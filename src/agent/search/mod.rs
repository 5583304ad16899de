//! Belief search: try the close moves in worlds that fit what the seat has seen, with a policy in each seat.

mod params;
mod rollouts;
mod scenario;
mod worlds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use params::{GainPrior, SCENARIOS, SearchParams};
use rollouts::{MoveStats, Rollouts};
pub use scenario::Scenario;
use worlds::Worlds;

use super::cards::may_mislead;
use super::lineup::Policies;
use super::partners::PartnerModel;
use super::{AgentError, AgentSpec, Candidate, History, OptionInfo, Policy, RankedMove, Takes};
use crate::game::{Event, MAX_PLAYERS, Move, SplitMix, Table, View};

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
    /// By seat, the policies that the searcher is told of.
    told: Vec<Option<Box<dyn Policy>>>,
    history: History,
    cancel: Option<Arc<AtomicBool>>,
}

impl Search {
    pub fn new(budget: SearchBudget, told: Vec<Option<Box<dyn Policy>>>) -> Search {
        Search { budget, told, history: History::default(), cancel: None }
    }

    /// `None` for an agent that does not search.
    pub(super) fn of(spec: &AgentSpec) -> Result<Option<Search>, AgentError> {
        // Its own kind is simulated by the one policy that it carries anyway.
        let stranger = |seat| spec.partner_in(seat).filter(|partner| !PartnerModel::of(partner).is_own_kind());
        let told = || -> Result<_, _> {
            (0..MAX_PLAYERS).map(|seat| stranger(seat).map(AgentSpec::policy).transpose()).collect()
        };
        let budget = SearchBudget::of(spec);
        (budget.0 > 0).then(|| told().map(|told| Search::new(budget, told))).transpose()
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

    /// The policy's own scenarios, or else self-play, with the policies that the searcher is told of put in.
    fn scenarios(&self, policy: &(dyn Policy + 'static), view: &View, mut rng: SplitMix) -> Vec<Scenario> {
        let mut scenarios = policy.scenarios(view, SCENARIOS, &mut rng);
        if scenarios.is_empty() {
            scenarios.push(Scenario { is_guess: !policy.fits_all_seats(), ..Scenario::self_play(policy) });
        }
        for seat in view.others(view.seat()) {
            let Some(mut told) = self.told.get(seat).cloned().flatten() else { continue };
            self.history.catch_up(view, &mut *told);
            for Scenario { policies, is_guess, resembled, .. } in &mut scenarios {
                (*is_guess, resembled[seat]) = (false, false);
                let policy =
                    |other| if other == seat { told.clone() } else { dyn_clone::clone_box(policies.of(other)) };
                *policies = Policies::BySeat((0..view.players()).map(policy).collect());
            }
        }
        scenarios
    }

    fn rollouts<'a>(&'a self, scenarios: Vec<Scenario>, view: &View<'a>, mut rng: SplitMix) -> Rollouts<'a> {
        let (seed, params, cost) = (rng.next_u64(), params_for(&scenarios), mean_cost(&scenarios, view));
        let is_told = |seat: usize| self.told.get(seat).is_some_and(Option::is_some);
        let turns = scenarios.iter().enumerate().flat_map(|(index, it)| std::iter::repeat_n(index, it.share)).collect();
        let worlds = scenarios.into_iter().map(|it| Worlds::new(it, &is_told, view, &self.history, rng)).collect();
        Rollouts { worlds, turns, params, cost, seed, cancel: self.cancel.as_deref() }
    }

    /// The policy's move, unless another clearly gains.
    pub fn choose(&self, policy: &(dyn Policy + 'static), view: &View, rng: SplitMix) -> Move {
        let (policy, scored) = (in_use(policy), policy.candidates(view, &mut { rng }));
        let (usual, scenarios) = (scored[0].action, self.scenarios(policy, view, rng));
        // Partners that are neither read nor told of cannot be simulated, so only the very last move is searched.
        if scenarios[0].is_guess && view.turns_left() != Some(1) {
            return usual;
        }
        let params = params_for(&scenarios);
        let ending = view.deck_left() <= params.ending_deck;
        let close_gap = if policy.is_unproven(view) { params.unproven_gap } else { params.close_gap };
        let is_close = |candidate: &&Candidate| match candidate.gap {
            Some(gap) => ending || gap < close_gap,
            None => ending && may_score(view, candidate.action),
        };
        // Left free, a search finds the clues that are harmless only in the model.
        let is_safe = |candidate: &&Candidate| {
            let Move::Clue { to, .. } = candidate.action else { return true };
            let is_misread =
                may_mislead(view, candidate.action) && scenarios.iter().any(|it| it.resembled[usize::from(to)]);
            !is_misread || candidate.gap.is_some_and(|gap| gap < params.risky_gap)
        };
        let most = if ending { usize::MAX } else { params.most_candidates };
        let close = scored.iter().filter(is_close).filter(is_safe).take(most);
        let mut moves: Vec<MoveStats> =
            close.map(|it| MoveStats::new(it.action, it.gap.filter(|_| !ending).unwrap_or(0.0))).collect();
        let share = if view.deck_left() <= params.late_deck { params.late_share } else { params.early_share };
        let allowance = (share * self.budget.0 as f64) as u64;
        if moves.len() < 2 || (!ending && allowance < params.fewest_worlds * 2 * mean_cost(&scenarios, view)) {
            return usual;
        }
        let rollouts = self.rollouts(scenarios, view, rng);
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
        let rollouts = self.rollouts(self.scenarios(policy, view, rng), view, rng);
        let params = rollouts.params;
        if !solve(&rollouts, view, self.budget.0, &mut tried) {
            let worlds = self.budget.0 / (tried.len().max(1) as u64 * rollouts.cost);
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

/// Those of the middle scenario. Self-play comes first in the list, so it decides when it has most of the shares.
fn params_for(scenarios: &[Scenario]) -> &'static SearchParams {
    let draws: Vec<&Scenario> = scenarios.iter().flat_map(|it| std::iter::repeat_n(it, it.share)).collect();
    draws[draws.len() / 2].params()
}

fn mean_cost(scenarios: &[Scenario], table: &Table) -> u64 {
    let total: u64 = scenarios.iter().map(|it| it.share as u64 * it.cost(table)).sum();
    total / scenarios.iter().map(|it| it.share as u64).sum::<u64>()
}

/// Whether a move plays a card whose clues allow it to be playable.
fn may_score(view: &View, action: Move) -> bool {
    matches!(action, Move::Play(index) if view.possible(view.own_hand()[usize::from(index)]).intersects(view.playable()))
}

/// Plays the moves in every world, if the partners are known, the deck is nearly out and `allowance` pays for it.
fn solve(rollouts: &Rollouts, table: &Table, allowance: u64, moves: &mut [MoveStats]) -> bool {
    let ([worlds], params) = (&rollouts.worlds[..], rollouts.params) else { return false };
    let cost = moves.len() as u64 * rollouts.cost + worlds.evidence() as u64;
    let most = (allowance / cost.max(1)).min(params.most_worlds) as usize;
    let orders = (table.deck_left() <= params.ending_deck).then(|| worlds.orders(most)).flatten();
    orders.map(|orders| rollouts.exhaust(worlds, &orders, moves)).is_some()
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
