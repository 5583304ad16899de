//! Judging a profile by fresh games with the partner itself.

use super::RealGame;
use crate::agent::profile::{MeanScore, Trial};
use crate::game::Rules;
use crate::stats::{BoundedMean, Moments};

/// The real games of some deals.
pub struct RealBatch {
    pub games: Vec<RealGame>,
    /// The deals that have no game, since the partner forfeited it.
    pub forfeits: u32,
}

pub fn scores(games: &[RealGame]) -> Moments {
    let mut scores = Moments::default();
    games.iter().filter_map(|it| it.game.score()).for_each(|score| scores.add(score as f64));
    scores
}

impl RealBatch {
    pub fn mean_score(&self, rules: &Rules) -> MeanScore {
        let (scores, most) = (scores(&self.games), rules.variant.max_score() as f64);
        let mean = BoundedMean::of(&scores, most).map(|mean| mean.estimate().within(0.0, most));
        let (value, low, high) = mean.map_or((0.0, 0.0, most), |mean| (mean.value, mean.low, mean.high));
        MeanScore { value, low, high, games: scores.count() as u32, forfeits: self.forfeits }
    }

    /// A forfeit counts as 0, since it may be our moves that the partner cannot cope with.
    fn worth(&self) -> Moments {
        let mut scores = scores(&self.games);
        (0..self.forfeits).for_each(|_| scores.add(0.0));
        scores
    }
}

/// The profile is kept only if it scores more, and the games rule out that it is much worse. A few games cannot rule out
/// rare strike-outs, so then its lead must be far beyond their own spread.
pub fn trial(rules: &Rules, learnt: &RealBatch, plain: &RealBatch, alone: MeanScore) -> Trial {
    const MOST_LOSS: f64 = 0.3;
    const CLEAR_LEAD: f64 = 1.0;
    let [one, other] = [learnt, plain].map(|it| BoundedMean::of(&it.worth(), rules.variant.max_score() as f64));
    let lead = one.zip(other).map(|(one, other)| one.minus(other).estimate());
    let [one, other] = [learnt, plain].map(|it| it.worth().estimate());
    let least_lead = one.zip(other).map(|(one, other)| one.low - other.high);
    let is_better = lead.is_some_and(|lead| lead.value > 0.0 && lead.low > -MOST_LOSS) || least_lead > Some(CLEAR_LEAD);
    Trial { learnt: learnt.mean_score(rules), plain: plain.mean_score(rules), alone, is_better }
}
