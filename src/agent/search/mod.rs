//! Belief search: try the close moves in worlds that fit what the seat has seen, with a policy in each seat.

mod contest;
mod guide;
mod params;
mod rollouts;
mod scenario;
mod worlds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use contest::{Contest, shortlist};
pub use guide::SearchGuide;
pub use params::{COMPARISON_BUDGETS, H_GROUP, PEOPLE, PROFILE};
use params::{FEWEST_COMPARED, SCENARIOS, SearchParams};
use rollouts::{MoveStats, Rollouts};
pub use scenario::Scenario;
use worlds::Worlds;

use super::lineup::Policies;
use super::partners::PartnerModel;
use super::{AgentError, AgentSpec, History, OptionInfo, Policy, RankedMove, Takes};
use crate::game::{Event, MAX_PLAYERS, Move, SplitMix, Table, View};

pub const OPTION: OptionInfo = OptionInfo {
    key: "search",
    values: &["off", "light", "deep", "best"],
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
            "best" => 12_000,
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
        let mut scenarios = policy.guide().scenarios(view, SCENARIOS, &mut rng);
        if scenarios.is_empty() {
            scenarios.push(Scenario { is_guess: !policy.guide().fits_all_seats(), ..Scenario::self_play(policy) });
        }
        for seat in view.others(view.seat()) {
            let Some(mut told) = self.told.get(seat).cloned().flatten() else { continue };
            self.history.replay(view).feed(&mut *told);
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
        let decks = if view.deck_left() <= params.ending_deck { 1 } else { params.decks_a_hand };
        Rollouts { worlds, turns, params, cost, decks, seed, cancel: self.cancel.as_deref() }
    }

    /// The policy's move, unless another clearly gains.
    pub fn choose(&self, policy: &(dyn Policy + 'static), view: &View, rng: SplitMix) -> Move {
        self.contest(in_use(policy), view, rng).winner()
    }

    /// Tries the moves that may beat the policy's own.
    fn contest(&self, policy: &(dyn Policy + 'static), view: &View, rng: SplitMix) -> Contest {
        let scenarios = self.scenarios(policy, view, rng);
        let (params, mut moves) = (params_for(&scenarios), shortlist(policy, &scenarios, view, rng));
        let ending = view.deck_left() <= params.ending_deck;
        let share = if view.deck_left() <= params.late_deck { params.late_share } else { params.early_share };
        let allowance = (share * self.budget.0 as f64) as u64;
        // Partners that are neither read nor told of cannot be simulated, so only the very last move is searched.
        let is_blind = scenarios[0].is_guess && view.turns_left() != Some(1);
        if is_blind || (!ending && allowance < params.fewest_worlds * 2 * mean_cost(&scenarios, view)) {
            moves.truncate(1);
        }
        let mut contest = Contest { moves, dropped: Vec::new(), params, ending };
        if contest.moves.len() > 1 {
            contest.run(&self.rollouts(scenarios, view, rng), view, allowance);
        }
        contest
    }

    /// Gives each move its expected score, and as its value the gain over the policy's move. Gives the best move.
    ///
    /// A move that was not tried for the choice is credited with no gain, since that is likelier the model's fault.
    pub fn survey(
        &self,
        policy: &(dyn Policy + 'static),
        view: &View,
        rng: SplitMix,
        moves: &mut [RankedMove],
    ) -> Move {
        let (policy, best) = (in_use(policy), moves[0].value);
        let contest = self.contest(policy, view, rng);
        let (usual, params) = (contest.moves[0], contest.params);
        let others = moves.iter().filter(|it| contest.tried(it.action).is_none() && it.action != usual.action);
        let others = others.filter(|it| policy.guide().stays_common(view, it.action));
        let others = others.map(|it| MoveStats::new(it.action, (best - it.value).min(params.close_gap)));
        let mut rest: Vec<MoveStats> = [MoveStats::new(usual.action, 0.0)].into_iter().chain(others).collect();
        self.try_evenly(policy, view, rng, (self.budget.0, 2), &mut rest);
        let baseline = [usual, rest[0]].iter().filter_map(MoveStats::score).min_by(|a, b| a.1.total_cmp(&b.1));
        for ranked in moves {
            let surveyed = rest.iter().find(|stats| stats.action == ranked.action && stats.score().is_some());
            let gain = match (contest.tried(ranked.action), surveyed) {
                _ if ranked.action == usual.action => Some((0.0, 0.0)),
                (Some(stats), _) => Some(contest.shown_gain(stats, true)),
                (None, stats) => stats.map(|stats| contest.shown_gain(stats, false)),
            };
            let most = view.reachable_score() as f64;
            let figures =
                baseline.zip(gain).map(|(base, gain)| ((base.0 + gain.0).clamp(0.0, most), base.1.hypot(gain.1)));
            (ranked.expected_score, ranked.std_error) = figures.unzip();
            ranked.value = gain.map_or(-(view.variant().max_score() as f64), |gain| gain.0);
        }
        contest.winner()
    }

    /// Measures two moves in fresh worlds, with no prior.
    pub fn compare(
        &self,
        policy: &(dyn Policy + 'static),
        view: &View,
        mut rng: SplitMix,
        moves: [Move; 2],
    ) -> Option<Comparison> {
        let (mut both, rng) = (moves.map(|action| MoveStats::new(action, 0.0)), SplitMix::new(rng.next_u64(), 1));
        self.try_evenly(in_use(policy), view, rng, (COMPARISON_BUDGETS * self.budget.0, FEWEST_COMPARED), &mut both);
        let (gain, variance) = both[1].gain();
        Some(Comparison { score: both[0].score()?, loss: (-gain, variance.sqrt()) })
    }

    /// Plays the moves in as many worlds as `allowance` pays for, and at least in `fewest`.
    fn try_evenly(
        &self,
        policy: &(dyn Policy + 'static),
        view: &View,
        rng: SplitMix,
        (allowance, fewest): (u64, u64),
        moves: &mut [MoveStats],
    ) {
        let rollouts = self.rollouts(self.scenarios(policy, view, rng), view, rng);
        if !solve(&rollouts, view, allowance, moves) {
            let worlds = allowance / (moves.len() as u64 * rollouts.cost * rollouts.decks);
            rollouts.sample(0..worlds.clamp(fewest, rollouts.params.most_worlds), moves);
        }
    }
}

/// Two moves in the same worlds. Each figure comes with its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The first move's expected score.
    pub score: (f64, f64),
    /// How far the second falls short of it.
    pub loss: (f64, f64),
}

fn in_use<'a>(policy: &'a (dyn Policy + 'static)) -> &'a (dyn Policy + 'static) {
    policy.guide().part_in_use().map_or(policy, in_use)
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
