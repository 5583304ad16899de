//! Belief search: try the close moves in worlds that fit what the seat has seen, with a policy in each seat.

mod contest;
mod ending;
mod guide;
mod hands;
mod measure;
mod params;
mod rollouts;
mod scenario;
mod stats;
mod worlds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use contest::{Contest, shortlist};
use ending::Finish;
pub use ending::sure_score;
pub use guide::SearchGuide;
pub use hands::believed_hands;
pub use measure::Comparison;
pub use params::{COMPARISON_BUDGETS, H_GROUP, PEOPLE, PROFILE};
use params::{SCENARIOS, SearchParams};
use rollouts::Rollouts;
pub use scenario::Scenario;
use worlds::Worlds;

use super::lineup::Policies;
use super::partners::Kind;
use super::{AgentError, AgentSpec, History, OptionInfo, Policy, Takes};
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
    finish: Finish,
    history: History,
    cancel: Option<Arc<AtomicBool>>,
}

impl Search {
    pub fn new(budget: SearchBudget, told: Vec<Option<Box<dyn Policy>>>) -> Search {
        let finish = if told.iter().any(Option::is_some) { Finish::PlayedOut } else { Finish::Doubted };
        Search { budget, told, finish, history: History::default(), cancel: None }
    }

    /// `None` for an agent that does not search.
    pub(super) fn of(spec: &AgentSpec) -> Result<Option<Search>, AgentError> {
        // Its own kind is simulated by the one policy that it carries anyway.
        let stranger = |seat| spec.partner_in(seat).filter(|partner| Kind::of(partner, 2) != Kind::Natural);
        let budget = SearchBudget::of(spec);
        if budget.0 == 0 {
            return Ok(None);
        }
        let told = (0..MAX_PLAYERS).map(|seat| stranger(seat).map(AgentSpec::policy).transpose());
        let search = Search::new(budget, told.collect::<Result<_, _>>()?);
        let finish = match search.finish {
            _ if spec.told_profile().is_some() => Finish::PlayedOut,
            Finish::Doubted if (0..MAX_PLAYERS).any(|seat| spec.partner_in(seat).is_some()) => Finish::Solved,
            finish => finish,
        };
        Ok(Some(Search { finish, ..search }))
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
    fn scenarios(
        &self,
        policy: &(dyn Policy + 'static),
        view: &View,
        count: usize,
        mut rng: SplitMix,
    ) -> Vec<Scenario> {
        let mut scenarios = policy.guide().scenarios(view, count, &mut rng);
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

    fn rollouts<'a>(&'a self, scenarios: Vec<Scenario>, view: &View<'a>, rng: &mut SplitMix) -> Rollouts<'a> {
        let (seed, params) = (rng.next_u64(), params_for(&scenarios));
        let (cost, setup) = (mean_work(&scenarios, |it| it.cost(view)), mean_work(&scenarios, |it| it.setup(view)));
        let is_told = |seat: usize| self.told.get(seat).is_some_and(Option::is_some);
        let turns = scenarios.iter().enumerate().flat_map(|(index, it)| std::iter::repeat_n(index, it.share)).collect();
        let worlds = scenarios.into_iter().map(|it| Worlds::new(it, &is_told, view, &self.history, *rng)).collect();
        let decks = if view.deck_left() <= params.ending_deck { 1 } else { params.decks_a_hand };
        let (table, finish, cancel) = (view.table(), self.finish, self.cancel.as_deref());
        Rollouts { worlds, turns, table, params, cost, setup, decks, seed, finish, fatal_odds: None, cancel }
    }

    /// The policy's move, unless another clearly gains.
    pub fn choose(&self, policy: &(dyn Policy + 'static), view: &View, rng: SplitMix) -> Move {
        self.contest(in_use(policy), view, rng).winner()
    }

    /// Tries the moves that may beat the policy's own.
    fn contest(&self, policy: &(dyn Policy + 'static), view: &View, mut rng: SplitMix) -> Contest {
        let scenarios = self.scenarios(policy, view, SCENARIOS, rng);
        let (params, mut contest) = (params_for(&scenarios), shortlist(policy, &scenarios, self.finish, view, rng));
        let share = if view.deck_left() <= params.late_deck { params.late_share } else { params.early_share };
        let allowance = (share * self.budget.0 as f64) as u64;
        // Partners that are neither read nor told of cannot be simulated, so only the very last move is searched.
        let is_blind = scenarios[0].is_guess && view.turns_left() != Some(1);
        let least = params.fewest_worlds * 2 * mean_work(&scenarios, |it| it.cost(view));
        if is_blind || (!contest.is_open && allowance < least) {
            contest.moves.truncate(1);
        }
        if contest.moves.len() > 1 {
            contest.run(&self.rollouts(scenarios, view, &mut rng).with_fatal_odds(rng), allowance);
        }
        contest
    }
}

fn in_use<'a>(policy: &'a (dyn Policy + 'static)) -> &'a (dyn Policy + 'static) {
    policy.guide().part_in_use().map_or(policy, in_use)
}

/// Those of the middle scenario. Self-play comes first in the list, so it decides when it has most of the shares.
fn params_for(scenarios: &[Scenario]) -> &'static SearchParams {
    let draws: Vec<&Scenario> = scenarios.iter().flat_map(|it| std::iter::repeat_n(it, it.share)).collect();
    draws[draws.len() / 2].params()
}

/// The mean of `work` over the scenarios, by their shares.
fn mean_work(scenarios: &[Scenario], work: impl Fn(&Scenario) -> u64) -> u64 {
    let total: u64 = scenarios.iter().map(|it| it.share as u64 * work(it)).sum();
    total / scenarios.iter().map(|it| it.share as u64).sum::<u64>()
}

/// Roughly how long a game goes on from here.
fn moves_left(table: &Table) -> u64 {
    table.turns_left().unwrap_or(table.deck_left() * 3 / 2 + table.players()) as u64
}
