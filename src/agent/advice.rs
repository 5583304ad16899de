use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{
    Agent, AgentError, AgentSpec, AgentsNotebook, Candidate, Reason, ReasonKind, TableReading, catch_up, explain,
};
use crate::game::{Card, Game, Move, View};
use crate::knowledge::{Odds, Value, ask_about};
use crate::logic::Limits;

/// Enough for two uses of `B` that need no listing of worlds.
const CONFIRMING_WORK: u64 = 220_000;

/// A legal move as an agent sees it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedMove {
    pub action: Move,
    /// Only orders the moves; its scale is the agent's own.
    pub value: f64,
    pub reasons: Vec<Reason>,
    /// Its probability under the policy, without search.
    pub probability: Option<f64>,
    /// The final score that a search expects.
    pub expected_score: Option<f64>,
    /// The standard error of `expected_score`.
    pub std_error: Option<f64>,
}

impl RankedMove {
    /// Every legal move, `choice` first, with no values and no reasons.
    pub(super) fn unexplained(view: &View, choice: Move) -> Vec<RankedMove> {
        let candidates = Candidate::from_scores(view, [(choice, 0.0)]);
        candidates.into_iter().map(|candidate| RankedMove::new(candidate.action, 0.0, Vec::new())).collect()
    }

    pub fn new(action: Move, value: f64, reasons: Vec<Reason>) -> RankedMove {
        RankedMove { action, value, reasons, probability: None, expected_score: None, std_error: None }
    }
}

/// Advice for the seat to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    pub seat: usize,
    /// Every legal move, best first.
    pub moves: Vec<RankedMove>,
    /// For each own card, oldest first, the identities that it may have and their probabilities.
    pub odds: Vec<Vec<(Card, f64)>>,
    /// `None` from an agent that does not read its partners.
    pub reading: Option<TableReading>,
}

/// Asks an agent about the last position of `game`. Only what the seat to move has seen is used.
///
/// # Errors
/// If the game is over, if the record hides a card that the seat can see, or if the agent cannot sit at a table.
pub fn advise(game: &Game, spec: &AgentSpec, seed: u64, cancel: Option<Arc<AtomicBool>>) -> Result<Advice, AgentError> {
    let mut consultation = Consultation::new(game, spec, seed, cancel)?;
    let mut advice = consultation.advice();
    consultation.explain(&mut advice, |_| true);
    Ok(advice)
}

/// As [`advise`], with nothing but the ranking, which is what a label needs.
pub fn label(game: &Game, spec: &AgentSpec, seed: u64, cancel: Option<Arc<AtomicBool>>) -> Result<Advice, AgentError> {
    let Consultation { mut agent, history, .. } = Consultation::new(game, spec, seed, cancel)?;
    let view = history.state().view(history.table().to_move());
    let moves = agent.rank(&view).into_iter().map(|ranked| RankedMove { reasons: Vec::new(), ..ranked }).collect();
    Ok(Advice { seat: view.seat(), moves, odds: Vec::new(), reading: None })
}

/// An agent that has followed a game through the eyes of the seat to move.
pub(super) struct Consultation {
    pub agent: Box<dyn Agent>,
    pub history: Game,
    /// Whose notes its believed reasons must agree with.
    reader: AgentSpec,
}

impl Consultation {
    pub fn new(
        game: &Game,
        spec: &AgentSpec,
        seed: u64,
        cancel: Option<Arc<AtomicBool>>,
    ) -> Result<Consultation, AgentError> {
        let seat = game.table().to_move();
        let mut history = game.seen_by(Some(seat));
        history.play_on();
        if history.end().is_some() {
            let hint = match game.events().len() {
                0 => String::new(),
                last => format!("; ask about a turn from 1 to {last}"),
            };
            return Err(AgentError::NoAdvice(format!("the game is over, so there is no move to advise{hint}")));
        }
        game.state().check_shows(seat).map_err(|invalid| AgentError::NoAdvice(invalid.to_string()))?;
        let mut agent = spec.build()?;
        if let Some(flag) = cancel {
            agent.cancel_on(flag);
        }
        catch_up(agent.as_mut(), &history, seat, seed);
        let reader = if spec.profile_file().is_some() { spec.clone() } else { AgentSpec::default() };
        Ok(Consultation { agent, history, reader })
    }

    /// Its reasons are drafts, until [`Consultation::explain`] has been through them.
    pub fn advice(&mut self) -> Advice {
        let view = &self.history.state().view(self.history.table().to_move());
        Advice {
            seat: view.seat(),
            moves: self.agent.rank(view),
            odds: own_odds(view),
            reading: self.agent.reading(view),
        }
    }

    /// For the moves at the `wanted` places, checks each believed reason's formula, and puts the reasons in order.
    pub fn explain(&self, advice: &mut Advice, wanted: impl Fn(usize) -> bool) {
        let view = self.history.state().view(advice.seat);
        let mut notebook = AgentsNotebook::read_by(&self.history, self.reader.clone());
        let limits = Limits { work: CONFIRMING_WORK, ..Limits::default() };
        let mut is_true = |formula: &String| {
            let answer = ask_about(&self.history, Some(view.seat()), formula, &limits, &mut notebook);
            answer.is_ok_and(|answer| answer.value == Value::True)
        };
        for (place, ranked) in advice.moves.iter_mut().enumerate().filter(|(place, _)| wanted(*place)) {
            ranked.reasons.retain_mut(|reason| {
                let fallback = reason.fallback.take();
                if reason.kind != ReasonKind::Believed || reason.formula.as_ref().is_none_or(&mut is_true) {
                    return true;
                }
                reason.formula = fallback.filter(&mut is_true);
                reason.formula.is_some()
            });
            explain::arrange(&view, ranked, place == 0);
        }
    }
}

fn own_odds(view: &View) -> Vec<Vec<(Card, f64)>> {
    let odds = Odds::of(view);
    (0..view.own_hand().len()).map(|index| odds.cards(index).collect()).collect()
}
