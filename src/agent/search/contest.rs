//! The moves that may beat the policy's own, and what playing them out makes of each.

use super::ending::Finish;
use super::params::{SAVED_STAKE, SPREAD_PER_HARM, SPREAD_PER_STAKE, SearchParams};
use super::rollouts::Rollouts;
use super::stats::MoveStats;
use super::{Scenario, params_for};
use crate::agent::cards::may_mislead;
use crate::agent::partners::HandOdds;
use crate::agent::{Candidate, Policy};
use crate::game::{Move, SplitMix, View};
use crate::knowledge::{known_masks, proved_error};

/// The policy's best move that is no proved error, those that come close to it, and one that makes the ending sure.
pub fn shortlist(
    policy: &dyn Policy,
    scenarios: &[Scenario],
    finish: Finish,
    view: &View,
    mut rng: SplitMix,
) -> Contest {
    let params = params_for(scenarios);
    let mut sound = policy.candidates(view, &mut rng).into_iter().filter(|it| proved_error(view, it.action).is_none());
    // Conventions may leave a locked hand nothing but a last copy to give up. The policy then has no view of the other moves.
    let is_cornered = sound.clone().next().is_some_and(|it| it.gap.is_none_or(|gap| gap >= params.close_gap));
    let is_open = is_cornered || view.deck_left() <= params.ending_deck;
    // To be misread is better than to lose the game.
    let is_at_stake = view.lives_left() == 1 && sound.clone().next().is_some_and(|it| may_misplay(view, it.action));
    let close_gap = if is_at_stake { params.close_gap } else { params.close_gap.min(policy.guide().leeway(view)) };
    let is_close = |candidate: &Candidate| match candidate.gap {
        Some(gap) => is_open || gap < close_gap,
        None if matches!(candidate.action, Move::Play(_)) => is_open && may_score(view, candidate.action),
        None => is_cornered,
    };
    // Left free, a search finds the clues that are harmless only in the model.
    let is_safe = |candidate: &Candidate| {
        let Move::Clue { to, .. } = candidate.action else { return true };
        let is_misread =
            may_mislead(view, candidate.action) && scenarios.iter().any(|it| it.resembled[usize::from(to)]);
        is_cornered || !is_misread || candidate.gap.is_some_and(|gap| gap < params.risky_gap)
    };
    let sure = sound.clone().map(|it| it.action).find(|&action| finish.is_sure(view, action));
    let listed = sound.next().into_iter().chain(sound.filter(is_close).filter(is_safe));
    let stats = listed.map(|it| MoveStats::new(it.action, it.gap.filter(|_| !is_open).unwrap_or(0.0)));
    let mut moves: Vec<_> = stats.take(if is_open { usize::MAX } else { params.most_candidates }).collect();
    if let Some(play) = awaited_play(scenarios, view).filter(|_| !is_open && !matches!(moves[0].action, Move::Play(_)))
    {
        moves.retain(|stats| stats.action != play);
        moves.insert(0, MoveStats::new(play, 0.0));
    }
    match moves.iter_mut().find(|stats| Some(stats.action) == sure) {
        Some(stats) => stats.is_sure = true,
        None => moves.extend(sure.map(MoveStats::sure)),
    }
    let is_open = is_open || moves[1..].iter().any(|stats| stats.is_sure);
    Contest { moves, dropped: Vec::new(), params, is_open, work: 0 }
}

/// The likeliest play, if it reaches [`SearchParams::odds_to_play`].
fn awaited_play(scenarios: &[Scenario], view: &View) -> Option<Move> {
    let least = params_for(scenarios).odds_to_play.filter(|_| view.lives_left() > 1)?;
    let weights = scenarios.iter().find(|it| it.params().odds_to_play.is_some())?.hand_weights?;
    let mut odds = HandOdds::by_counting(view);
    (0..odds.held).for_each(|index| odds.weigh(index, &weights[index]));
    let chances = (0..odds.held).map(|index| (index as u8, odds.chance(index, view.playable())));
    chances.filter(|it| it.1 >= least).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| Move::Play(it.0))
}

/// Whether a move plays a card whose clues allow it to be playable.
fn may_score(view: &View, action: Move) -> bool {
    matches!(action, Move::Play(index) if view.possible(view.own_hand()[usize::from(index)]).intersects(view.playable()))
}

fn may_misplay(view: &View, action: Move) -> bool {
    matches!(action, Move::Play(index) if !known_masks(view)[usize::from(index)].is_subset(view.playable()))
}

pub struct Contest {
    /// The policy's move first, and then those that are still in the running.
    pub moves: Vec<MoveStats>,
    pub dropped: Vec<MoveStats>,
    pub params: &'static SearchParams,
    /// Whether the policy's scores are no guide, as in the ending.
    pub is_open: bool,
    pub work: u64,
}

impl Contest {
    /// Spends up to `allowance`, and drops each move as soon as it is unlikely to gain.
    pub fn run(&mut self, rollouts: &Rollouts, allowance: u64) {
        if let Some(work) = rollouts.solve(allowance, &mut self.moves) {
            self.work = work;
            return;
        }
        let (params, mut work, mut worlds) = (self.params, 0, 0);
        while self.moves.len() > 1 && work < allowance && !rollouts.is_cancelled() {
            let affordable =
                ((allowance - work) * worlds).checked_div(work).map_or(params.first_batch, |worlds| worlds + 1);
            let batch = (worlds / 2).clamp(params.first_batch, params.largest_batch).min(affordable);
            work += rollouts.sample(worlds..worlds + batch, &mut self.moves).work;
            worlds += batch;
            let is_hopeless = |stats: &MoveStats| {
                let (gain, doubt) = self.gain(stats);
                gain + doubt <= self.least_gain(stats)
            };
            let (hopeless, hopeful): (Vec<_>, Vec<_>) = self.moves[1..].iter().copied().partition(is_hopeless);
            self.moves.splice(1.., hopeful);
            self.dropped.extend(hopeless);
        }
        self.work = work;
    }

    pub fn winner(&self) -> Move {
        let gains = self.moves[1..].iter().map(|stats| (self.gain(stats).0, stats));
        let best = gains.filter(|(gain, stats)| *gain > self.least_gain(stats)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(self.moves[0].action, |(_, stats)| stats.action)
    }

    /// A sure move needs only one world in which the policy's falls short.
    fn least_gain(&self, stats: &MoveStats) -> f64 {
        if stats.is_sure { 0.0 } else { self.params.least_gain }
    }

    /// A move's games, if it had any.
    pub fn tried(&self, action: Move) -> Option<&MoveStats> {
        self.moves.iter().chain(&self.dropped).find(|stats| stats.action == action && stats.score().is_some())
    }

    fn expected_gain(&self, stats: &MoveStats) -> f64 {
        let by_risk = if stats.stake > 0.0 { stats.stake } else { SAVED_STAKE * stats.stake };
        -self.params.prior.loss_per_gap * stats.gap - self.params.prior.loss - by_risk - stats.harm
    }

    /// A move's gain over the policy's, and its standard deviation, once the games played have updated the prior.
    fn gain(&self, stats: &MoveStats) -> (f64, f64) {
        if stats.is_sure {
            return (stats.gain().0, stats.gain().1.sqrt());
        }
        let prior = &self.params.prior;
        let spread = if self.is_open { prior.ending_spread } else { prior.spread + prior.spread_per_gap * stats.gap };
        // A policy that trusts a convention does not weigh the chance that it loses the game.
        self.updated(
            stats,
            spread * spread + (SPREAD_PER_STAKE * stats.stake).powi(2) + (SPREAD_PER_HARM * stats.harm).powi(2),
        )
    }

    fn updated(&self, stats: &MoveStats, prior_variance: f64) -> (f64, f64) {
        let (expected, (gain, variance)) = (self.expected_gain(stats), stats.gain());
        let trust = prior_variance / (prior_variance + variance).max(f64::MIN_POSITIVE);
        (expected + trust * (gain - expected), (trust * variance).sqrt())
    }

    /// The gain to show. It is above 0 only if it could win. Some moves lose a game outright, so a clear loss counts in full.
    pub fn shown_gain(&self, stats: &MoveStats, may_win: bool) -> (f64, f64) {
        if stats.score().is_none() {
            return (self.expected_gain(stats), self.gain(stats).1);
        }
        let (seen, variance) = stats.gain();
        let shortfall = (self.expected_gain(stats) - seen).max(0.0);
        let (mild, harsh) = (self.gain(stats), self.updated(stats, (shortfall * shortfall - variance).max(0.0)));
        let (gain, error) = if shortfall > 0.0 && harsh.0 < mild.0 { harsh } else { mild };
        (if may_win && gain > self.least_gain(stats) { gain } else { gain.min(0.0) }, error)
    }
}
