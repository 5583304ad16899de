//! The figures of advice and review: what each move is worth, and what follows it.

use super::ending::{MOST_DRAWS, best_score};
use super::params::{
    ADVICE_BUDGETS, COMPARISON_BUDGETS, FEWEST_COMPARED, FEWEST_SURVEYED, FIGURE_ERROR, FIGURE_SCENARIOS,
    FOLLOWED_MOVES, FOLLOWED_WORLDS, FULL_PRICE_DECK, PRICE_IF_RULED_OUT, PRICE_OF_A_LAST_COPY, PRICE_OF_A_LIFE,
};
use super::rollouts::Rollouts;
use super::stats::MoveStats;
use super::{Search, in_use};
use crate::agent::{Policy, RankedMove, Reason, Stance};
use crate::game::{Game, Move, SplitMix, View};
use crate::knowledge::Odds;

/// Two moves in the same worlds. Each figure comes with its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The first move's expected score.
    pub score: (f64, f64),
    /// How far the second falls short of it.
    pub loss: (f64, f64),
}

impl Search {
    /// Gives each move its expected score, and as its value the gain over one and the same move. Gives the best move.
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
        let (winner, params) = (contest.winner(), contest.params);
        // The contest's games are of no use where they were finished in another way.
        let is_kept = self.finish.for_figures() == self.finish || view.deck_left() > MOST_DRAWS;
        let usual = if is_kept { contest.moves[0].action } else { winner };
        let tried = |action| contest.tried(action).filter(|_| is_kept);
        let others = moves.iter().filter(|it| tried(it.action).is_none() && it.action != usual);
        let others = others.filter(|it| policy.guide().stays_common(view, it.action));
        let odds = Odds::of(view);
        let others = others.map(|it| {
            let mut stats = MoveStats::new(it.action, (best - it.value).min(params.close_gap));
            stats.harm = plain_harm(view, &odds, it);
            stats
        });
        let mut rest: Vec<MoveStats> = [MoveStats::new(usual, 0.0)].into_iter().chain(others).collect();
        let rollouts = self.fresh_rollouts(policy, view, rng, 2);
        let count = rollouts.moves_for(self.budget.0, FEWEST_SURVEYED).max(params.most_candidates).min(rest.len());
        let work = contest.work + rollouts.try_evenly(self.budget.0, FEWEST_SURVEYED, &mut rest[..count]);
        let left = (ADVICE_BUDGETS * self.budget.0).saturating_sub(work).max(self.budget.0 / 2);
        let gain_of = |action| {
            let surveyed = rest.iter().find(|stats| stats.action == action);
            match (tried(action), surveyed) {
                _ if action == usual => Some((0.0, 0.0)),
                (Some(stats), _) => Some(contest.shown_gain(stats, true)),
                (None, stats) => stats.map(|stats| contest.shown_gain(stats, false)),
            }
        };
        let (lead, lead_error) = gain_of(winner).unwrap_or_default();
        let (most, is_won) = (best_score(view), self.finish.is_sure(view, winner));
        let top = if is_won { Some((most as f64, 0.0)) } else { self.appraise(&rollouts, winner, left) };
        let top = top.map(|(score, error)| (score.clamp(0.0, most as f64), error));
        for ranked in moves {
            let is_sure = is_won && self.finish.is_sure(view, ranked.action);
            let most_gain = top.map_or(0.0, |top| (rollouts.ceiling(ranked.action) - top.0).min(0.0)) + lead;
            let gain = match gain_of(ranked.action) {
                _ if is_sure || ranked.action == winner => Some((lead, 0.0)),
                Some((gain, 0.0)) => Some((gain.min(lead), lead_error)),
                gain => gain.map(|(gain, error)| (gain.min(most_gain), error.hypot(lead_error))),
            };
            let figures = top.zip(gain).map(|(top, gain)| ((top.0 - (lead - gain.0)).max(0.0), top.1.hypot(gain.1)));
            (ranked.expected_score, ranked.std_error) = figures.unzip();
            ranked.value = gain.map_or(-(view.variant().max_score() as f64), |gain| gain.0);
            if is_sure && most > view.stack_sum() + 1 {
                let text = format!(
                    "It makes {most} certain with best play: everyone can tell which cards to play, and the turns suffice."
                );
                ranked.reasons.insert(0, Reason::opinion(Stance::For, text));
            }
        }
        winner
    }

    /// One move's expected score and its standard error. Every other move's is told from it, so it gets the most worlds.
    fn appraise(&self, rollouts: &Rollouts, action: Move, most_work: u64) -> Option<(f64, f64)> {
        let mut stats = [MoveStats::new(action, 0.0)];
        let allowance = most_work.min(rollouts.params.figure_share * self.budget.0);
        if rollouts.solve(allowance, &mut stats).is_some() {
            return stats[0].score();
        }
        let (budget, mut work, mut worlds, mut scores) = (self.budget.0, 0, 0, Vec::new());
        let mut batch = rollouts.worlds_for(budget / 8, 1).max(FEWEST_COMPARED);
        while batch > 0 && !rollouts.is_cancelled() {
            let sampled = rollouts.sample(worlds..worlds + batch, &mut stats);
            (work, worlds) = (work + sampled.work.max(1), worlds + batch);
            scores.extend(sampled.first_scores);
            batch = batch.min(allowance.saturating_sub(work) * worlds / work);
            let has_seen_enough = 2 * work >= budget && worlds >= FIGURE_SCENARIOS as u64;
            let small_error = FIGURE_ERROR.max(rollouts.error_of_reading(&scores) / 2.0);
            if worlds >= rollouts.params.most_worlds || (has_seen_enough && stats[0].score()?.1 <= small_error) {
                break;
            }
        }
        stats[0].score().map(|(score, error)| (score, error.hypot(rollouts.error_of_reading(&scores))))
    }

    /// Measures two moves in fresh worlds, with no prior.
    pub fn compare(
        &self,
        policy: &(dyn Policy + 'static),
        view: &View,
        rng: SplitMix,
        moves: [Move; 2],
    ) -> Option<Comparison> {
        let mut both = moves.map(|action| MoveStats::new(action, 0.0));
        let rollouts = self.fresh_rollouts(in_use(policy), view, rng, 1);
        rollouts.try_evenly(COMPARISON_BUDGETS * self.budget.0, FEWEST_COMPARED, &mut both);
        let ((score, error), (gain, variance)) = (both[0].score()?, both[1].gain());
        let score = score.clamp(0.0, best_score(view) as f64);
        Some(Comparison { score: (score, error), loss: ((-gain).min(score), variance.sqrt()) })
    }

    /// The next rounds after each of two moves, in the first worlds of their comparison.
    pub fn follow(
        &self,
        policy: &(dyn Policy + 'static),
        view: &View,
        rng: SplitMix,
        moves: [Move; 2],
    ) -> Vec<[Game; 2]> {
        let rollouts = self.fresh_rollouts(in_use(policy), view, rng, 1);
        let length = FOLLOWED_MOVES.next_multiple_of(view.players());
        let stop = (super::moves_left(view) > 2 * length as u64).then_some(view.turn() + length);
        let numbers = (0..FOLLOWED_WORLDS).take_while(|_| !rollouts.is_cancelled());
        numbers.filter_map(|number| rollouts.record(number, moves, stop)).collect()
    }

    /// Worlds that had no part in the choice of a move, so that they flatter none.
    fn fresh_rollouts<'a>(
        &'a self,
        policy: &(dyn Policy + 'static),
        view: &View<'a>,
        mut rng: SplitMix,
        stream: u64,
    ) -> Rollouts<'a> {
        let mut rng = SplitMix::new(rng.next_u64(), stream);
        let rollouts = self.rollouts(self.scenarios(policy, view, FIGURE_SCENARIOS, rng), view, &mut rng);
        Rollouts { finish: self.finish.for_figures(), ..rollouts.with_fatal_odds(rng) }
    }
}

/// The points that a move looks likely to lose. A few worlds seldom show so small a loss.
fn plain_harm(view: &View, odds: &Odds, ranked: &RankedMove) -> f64 {
    let chance = |index: u8, cards| odds.chance(index.into(), cards);
    let by_cards = match ranked.action {
        Move::Play(index) => {
            PRICE_OF_A_LIFE * (1.0 - chance(index, view.playable()))
                + PRICE_OF_A_LAST_COPY * chance(index, view.critical() - view.playable())
        }
        Move::Discard(index) => PRICE_OF_A_LAST_COPY * chance(index, view.critical()),
        _ => 0.0,
    };
    let by_policy = if ranked.probability == Some(0.0) { PRICE_IF_RULED_OUT } else { 0.0 };
    (by_cards + by_policy) * view.deck_left().min(FULL_PRICE_DECK) as f64 / FULL_PRICE_DECK as f64
}
