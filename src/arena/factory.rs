//! The public way to evaluate agents, built in or the user's own.

use std::fmt;
use std::sync::Arc;

use super::{Evaluation, EvaluationError, Summary};
use crate::agent::lineup::Occupant;
use crate::agent::{Agent, AgentError, AgentSpec};
use crate::game::{Rules, Seed};

type NewOccupant = dyn Fn(&Rules) -> Result<Occupant, AgentError> + Send + Sync;

/// Makes a fresh agent for each seat and thread.
#[derive(Clone)]
pub struct AgentFactory(Arc<NewOccupant>);

impl AgentFactory {
    /// For an agent of your own.
    pub fn new<A: Agent + 'static>(make: impl Fn() -> A + Send + Sync + 'static) -> AgentFactory {
        AgentFactory(Arc::new(move |_| Ok(Occupant::Agent(Box::new(make())))))
    }

    /// For a built-in agent, written `NAME[:key=value]...` as on the command line.
    ///
    /// # Errors
    /// If there is no such agent, option or value, or the profile after an `@` cannot be read.
    ///
    /// ```
    /// use hanabi_arena::{AgentError, AgentFactory};
    ///
    /// assert!(AgentFactory::built_in("rules:clue=oldest:slips=5").is_ok());
    /// let error = AgentFactory::built_in("peirs").unwrap_err();
    /// assert!(matches!(error, AgentError::UnknownAgent { .. }));
    /// assert_eq!(error.to_string(), "there is no agent `peirs`; did you mean `piers`?");
    /// ```
    pub fn built_in(name: &str) -> Result<AgentFactory, AgentError> {
        AgentSpec::parse_with_files(name).map(AgentFactory::from)
    }

    pub(super) fn occupant(&self, rules: &Rules) -> Result<Occupant, AgentError> {
        (self.0)(rules)
    }
}

#[doc(hidden)]
impl From<AgentSpec> for AgentFactory {
    fn from(spec: AgentSpec) -> AgentFactory {
        AgentFactory(Arc::new(move |rules| spec.check_rules(rules).and_then(|()| Occupant::local(&spec))))
    }
}

impl fmt::Debug for AgentFactory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgentFactory").finish_non_exhaustive()
    }
}

/// Plays the first `games` deals of `seed`, as `hanabi eval` does. The agents fill the seats in turn, repeating.
///
/// Games run on all cores, and the result does not depend on how many there are.
///
/// # Errors
/// If no game can be dealt under `rules`, if there are no agents or more than seats, or if one makes an illegal move.
///
/// ```
/// use hanabi_arena::{Agent, AgentFactory, EvaluationError, Move, Rules, Variant, View, evaluate};
///
/// struct AlwaysDiscards;
///
/// impl Agent for AlwaysDiscards {
///     fn act(&mut self, _view: &View) -> Move {
///         Move::Discard(0)
///     }
/// }
///
/// let error = evaluate(Rules::new(Variant::Standard, 2), &[AgentFactory::new(|| AlwaysDiscards)], "demo", 1);
/// assert!(matches!(error, Err(EvaluationError::IllegalChoice(choice)) if choice.seat == 0));
/// ```
pub fn evaluate(rules: Rules, agents: &[AgentFactory], seed: &str, games: u64) -> Result<Summary, EvaluationError> {
    let evaluation = Evaluation { rules, agents: agents.to_vec(), seed: Seed::new(seed) };
    Ok(evaluation.run(0..games, &|_| {})?.summary())
}
