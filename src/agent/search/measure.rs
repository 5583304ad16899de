//! The figures of advice and review: what each move is worth, and what follows it.

use super::ending::{MOST_DRAWS, best_score};
use super::params::{
    COMPARISON_BUDGETS, FEWEST_COMPARED, FIGURE_ERROR, FIGURE_SCENARIOS, FOLLOWED_MOVES, FOLLOWED_WORLDS,
};
use super::rollouts::Rollouts;
use super::stats::MoveStats;
use super::{Search, in_use};
use crate::agent::{Policy, RankedMove, Reason, Stance};
use crate::game::{Game, Move, SplitMix, View};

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
        let others = others.map(|it| MoveStats::new(it.action, (best - it.value).min(params.close_gap)));
        let mut rest: Vec<MoveStats> = [MoveStats::new(usual, 0.0)].into_iter().chain(others).collect();
        let rollouts = self.fresh_rollouts(policy, view, rng, 2);
        rollouts.try_evenly(self.budget.0, 2, &mut rest);
        let gain_of = |action| {
            let surveyed = rest.iter().find(|stats| stats.action == action && stats.score().is_some());
            match (tried(action), surveyed) {
                _ if action == usual => Some((0.0, 0.0)),
                (Some(stats), _) => Some(contest.shown_gain(stats, true)),
                (None, stats) => stats.map(|stats| contest.shown_gain(stats, false)),
            }
        };
        let (lead, lead_error) = gain_of(winner).unwrap_or_default();
        let (most, is_won) = (best_score(view), self.finish.is_sure(view, winner));
        let top = if is_won { Some((most as f64, 0.0)) } else { self.appraise(&rollouts, winner) };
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
    fn appraise(&self, rollouts: &Rollouts, action: Move) -> Option<(f64, f64)> {
        let mut stats = [MoveStats::new(action, 0.0)];
        if rollouts.solve(rollouts.params.figure_share * self.budget.0, &mut stats) {
            return stats[0].score();
        }
        let (budget, mut work, mut worlds, mut scores) = (self.budget.0, 0, 0, Vec::new());
        let batch = rollouts.worlds_for(budget / 8, 1).max(FEWEST_COMPARED);
        while work < rollouts.params.figure_share * budget && !rollouts.is_cancelled() {
            let sampled = rollouts.sample(worlds..worlds + batch, &mut stats);
            (work, worlds) = (work + sampled.work.max(1), worlds + batch);
            scores.extend(sampled.first_scores);
            let has_seen_enough = 2 * work >= budget && worlds >= FIGURE_SCENARIOS as u64;
            if worlds >= rollouts.params.most_worlds || (has_seen_enough && stats[0].score()?.1 <= FIGURE_ERROR) {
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
        let rng = SplitMix::new(rng.next_u64(), stream);
        let rollouts = self.rollouts(self.scenarios(policy, view, FIGURE_SCENARIOS, rng), view, rng);
        Rollouts { finish: self.finish.for_figures(), ..rollouts }
    }
}
