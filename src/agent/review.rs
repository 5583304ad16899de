//! Judging a move that was made, on nothing but what its seat had seen.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Advice, AgentError, AgentSpec, RankedMove, Reason, advise, label};
use crate::game::{Game, Move, SplitMix};
use crate::knowledge::known_facts;

/// A smaller cost is no mistake, however sure it is.
const LEAST_MISTAKE: f64 = 0.25;
/// The standard errors by which a mistake's cost clears 0. A game has some 60 moves to raise a false alarm on.
const SURE: f64 = 3.0;
/// The fresh searches that measure a move which the first search found costly.
pub const SECOND_LOOKS: u64 = 3;

/// What the adviser makes of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is the adviser's own choice.
    Best,
    /// Its cost is small, or cannot be told from noise.
    Close,
    /// It clearly costs points.
    Mistake,
    /// The adviser prefers another move, but has no expected scores to compare.
    Unmeasured,
}

/// A gap in expected score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub points: f64,
    pub std_error: f64,
}

impl Cost {
    /// The errors are added as if independent. Both moves are played in the same worlds, so that errs on the safe side.
    fn between(best: &RankedMove, played: &RankedMove) -> Option<Cost> {
        let points = (best.expected_score? - played.expected_score?).max(0.0);
        Some(Cost { points, std_error: best.std_error?.hypot(played.std_error?) })
    }

    fn clears(self, errors: f64) -> bool {
        self.points >= LEAST_MISTAKE && self.points > errors * self.std_error
    }
}

/// One move of a review.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The mover's advice, whose first move is the best.
    pub advice: Advice,
    /// Where the move that was made stands in `advice.moves`.
    pub played: usize,
    /// What the mover knew of its own cards.
    pub known: Vec<Reason>,
    pub verdict: Verdict,
    /// `None` without expected scores.
    pub cost: Option<Cost>,
}

/// Judges `action`, made in the last position of `before`. Neither its outcome nor any later move is given.
///
/// # Errors
/// As [`advise`], or if `action` is illegal.
pub fn judge(
    before: &Game,
    action: Move,
    spec: &AgentSpec,
    seed: u64,
    cancel: Option<Arc<AtomicBool>>,
) -> Result<Judgement, AgentError> {
    let mut advice = advise(before, spec, seed, cancel.clone())?;
    let played = advice.moves.iter().position(|ranked| ranked.action == action).ok_or_else(|| {
        AgentError::NoAdvice(format!(
            "`{}` is not legal on turn {}",
            action.text(before.rules().variant),
            before.table().turn()
        ))
    })?;
    let cost_in = |advice: &Advice| Cost::between(&advice.moves[0], &advice.moves[played]);
    // The first search picked out both the best move and the suspect, so its gap between them is too large on average.
    if cost_in(&advice).is_some_and(|cost| cost.clears(1.0)) {
        let look = |number| label(before, spec, SplitMix::new(seed, number).next_u64(), cancel.clone());
        let looks = (0..SECOND_LOOKS).map(look).collect::<Result<Vec<_>, _>>()?;
        advice.moves.iter_mut().for_each(|ranked| remeasure(ranked, &looks));
    }
    let (verdict, cost) = match cost_in(&advice) {
        cost if played == 0 => (Verdict::Best, cost.map(|_| Cost::default())),
        Some(cost) if cost.clears(SURE) => (Verdict::Mistake, Some(cost)),
        Some(cost) => (Verdict::Close, Some(cost)),
        None => (Verdict::Unmeasured, None),
    };
    let view = before.state().view(advice.seat);
    let facts = (0..view.own_hand().len()).flat_map(|index| known_facts(&view, index));
    let known = facts.map(|known| Reason::known(known.text, known.formula)).collect();
    Ok(Judgement { advice, played, known, verdict, cost })
}

/// Replaces a move's expected score with its mean over `looks`.
fn remeasure(ranked: &mut RankedMove, looks: &[Advice]) {
    let same = looks.iter().filter_map(|look| look.moves.iter().find(|other| other.action == ranked.action));
    let scores: Vec<(f64, f64)> = same.filter_map(|other| other.expected_score.zip(other.std_error)).collect();
    if scores.len() < 2 {
        return;
    }
    let count = scores.len() as f64;
    let mean = scores.iter().map(|(score, _)| score).sum::<f64>() / count;
    let claimed = scores.iter().map(|(_, error)| error * error).sum::<f64>() / count;
    // A search of few worlds may see no spread at all, so the spread between the searches counts too.
    let seen = scores.iter().map(|(score, _)| (score - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (ranked.expected_score, ranked.std_error) = (Some(mean), Some((claimed.max(seen) / count).sqrt()));
}
