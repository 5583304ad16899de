use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use super::{Agent, AgentError, AgentSpec, TableReading, catch_up};
use crate::game::{Card, Game, Move, View};
use crate::knowledge::Odds;

/// What a reason rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// Follows from rules, clues and sight, and is never wrong.
    Known,
    /// Follows from counting; the text gives the number.
    Probable,
    /// Follows from a convention or from the agent's judgement.
    Believed,
}

/// One sentence on why a move is good or bad.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    pub kind: ReasonKind,
    pub text: String,
    /// The claim as a formula. A known reason always has one, which is true when asked from the mover's seat.
    pub formula: Option<String>,
}

impl Reason {
    pub fn known(text: impl Into<String>, formula: impl Into<String>) -> Reason {
        Reason { kind: ReasonKind::Known, text: text.into(), formula: Some(formula.into()) }
    }

    pub fn probable(text: impl Into<String>, formula: Option<String>) -> Reason {
        Reason { kind: ReasonKind::Probable, text: text.into(), formula }
    }

    pub fn believed(text: impl Into<String>, formula: Option<String>) -> Reason {
        Reason { kind: ReasonKind::Believed, text: text.into(), formula }
    }
}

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
    consult(game, spec, seed, cancel, |agent, view| Advice {
        seat: view.seat(),
        moves: agent.rank(view),
        odds: own_odds(view),
        reading: agent.reading(view),
    })
}

/// As [`advise`], with nothing but the ranking, which is what a label needs.
pub fn label(game: &Game, spec: &AgentSpec, seed: u64, cancel: Option<Arc<AtomicBool>>) -> Result<Advice, AgentError> {
    consult(game, spec, seed, cancel, |agent, view| {
        let bare = |ranked| RankedMove { reasons: Vec::new(), ..ranked };
        Advice {
            seat: view.seat(),
            moves: agent.rank(view).into_iter().map(bare).collect(),
            odds: Vec::new(),
            reading: None,
        }
    })
}

fn consult(
    game: &Game,
    spec: &AgentSpec,
    seed: u64,
    cancel: Option<Arc<AtomicBool>>,
    ask: impl FnOnce(&mut dyn Agent, &View) -> Advice,
) -> Result<Advice, AgentError> {
    if game.end().is_some() {
        let hint = match game.events().len() {
            0 => String::new(),
            last => format!("; ask about a turn from 1 to {last}"),
        };
        return Err(AgentError::NoAdvice(format!("the game is over, so there is no move to advise{hint}")));
    }
    let seat = game.table().to_move();
    game.state().check_shows(seat).map_err(|invalid| AgentError::NoAdvice(invalid.to_string()))?;
    let history = game.seen_by(Some(seat));
    let mut agent = spec.build()?;
    if let Some(flag) = cancel {
        agent.cancel_on(flag);
    }
    catch_up(agent.as_mut(), &history, seat, seed);
    Ok(ask(agent.as_mut(), &history.state().view(seat)))
}

fn own_odds(view: &View) -> Vec<Vec<(Card, f64)>> {
    let odds = Odds::of(view);
    (0..view.own_hand().len()).map(|index| odds.cards(index).collect()).collect()
}
