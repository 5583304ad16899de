//! Formulas, their parser, and a tableau for multi-agent S5. Nothing here knows of Hanabi.

mod announced;
mod budget;
mod dot;
mod formula;
mod model;
mod normal;
mod parse;
mod syntax_error;
mod tableau;

pub(crate) use announced::Announced;
pub use budget::{Limits, Meter, Stopped};
pub use formula::{Atom, Believer, Formula, Name, Node, NodeId};
pub use model::Model;
pub(crate) use normal::Signed;
pub use parse::parse;
pub use syntax_error::SyntaxError;
pub use tableau::{NoRules, WorldRules};

/// Why a formula got no verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProofError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// A fault in the prover, never in the formula.
    #[error("the prover built a model that the evaluator rejects; please report this formula")]
    Unconfirmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Valid,
    Contingent,
    Unsatisfiable,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofResult {
    pub status: Status,
    /// The formula is true at world 0 of this model. Absent only if it is unsatisfiable.
    pub witness: Option<Model>,
    /// The formula is false at world 0 of this model. Absent only if it is valid.
    pub countermodel: Option<Model>,
}

/// Decides a formula of multi-agent S5, with belief and announcements.
///
/// # Errors
/// The text does not parse, or uses `C`, `P` or a supposed move; or `limits` stopped the work.
pub fn prove(text: &str, limits: &Limits) -> Result<ProofResult, ProofError> {
    decide(&parse(text, limits.depth)?, &NoRules, limits)
}

/// Decides a formula over the worlds that obey `rules`.
///
/// # Errors
/// As [`prove`].
pub fn decide(formula: &Formula, rules: &impl WorldRules, limits: &Limits) -> Result<ProofResult, ProofError> {
    let (graph, root) = normal::normalise(formula)?;
    let mut meter = Meter::new(limits);
    let mut model_where = |truth: bool| -> Result<Option<Model>, ProofError> {
        let goal = if truth { root } else { !root };
        let model = tableau::satisfy(&graph, goal, rules, &mut meter)?;
        match &model {
            Some(model) if model.evaluate(formula, &mut meter)? != Some(truth) => Err(ProofError::Unconfirmed),
            _ => Ok(model),
        }
    };
    let (witness, countermodel) = (model_where(true)?, model_where(false)?);
    let status = match (&witness, &countermodel) {
        (None, _) => Status::Unsatisfiable,
        (_, None) => Status::Valid,
        _ => Status::Contingent,
    };
    Ok(ProofResult { status, witness, countermodel })
}
