//! One bot's scores in a run, to set beside those of another run.

use crate::stats::{BoundedMean, Estimate, Moments};

pub(super) struct RoundScores {
    /// The mean score of each round.
    rounds: Vec<f64>,
    mean: BoundedMean,
    most: f64,
}

impl RoundScores {
    /// `scores` come in rounds of `width` line-ups, which are `independent` if they play different deals.
    pub fn of(scores: &[u8], width: usize, most: usize, independent: bool) -> Option<RoundScores> {
        let (mut lineups, mut rounds, most) = (vec![Moments::default(); width], Vec::new(), most as f64);
        for round in scores.chunks_exact(width) {
            lineups.iter_mut().zip(round).for_each(|(lineup, &score)| lineup.add(score.into()));
            rounds.push(round.iter().map(|&score| f64::from(score)).sum::<f64>() / width as f64);
        }
        let means = Vec::from_iter(lineups.iter().filter_map(|lineup| BoundedMean::of(lineup, most)));
        let mean = BoundedMean::average(&means, independent)?.measured_by(&moments(rounds.iter().copied()))?;
        Some(RoundScores { rounds, mean, most })
    }

    pub fn mean(&self) -> Estimate {
        self.mean.estimate().within(0.0, self.most)
    }

    /// How much more it scores than `other`, which played the same deals if they are `paired`.
    pub fn lead(&self, other: &RoundScores, paired: bool) -> Estimate {
        let unpaired = self.mean.minus(other.mean);
        let leads = || moments(self.rounds.iter().zip(&other.rounds).map(|(own, others)| own - others));
        let lead = paired.then(leads).and_then(|leads| unpaired.measured_by(&leads)).unwrap_or(unpaired);
        lead.estimate().within(-self.most, self.most)
    }
}

fn moments(values: impl Iterator<Item = f64>) -> Moments {
    let mut moments = Moments::default();
    values.for_each(|value| moments.add(value));
    moments
}
