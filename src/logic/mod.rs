//! Formulas, their parser, and provers for multi-agent S5. Nothing here knows of Hanabi.
//!
//! Formulas without `C` and `D` are decided by a tableau with unit propagation and backjumping. The others, and all
//! proofs, come from the elimination of Hintikka sets, which a clause-learning solver makes on demand.

mod announced;
mod budget;
mod dot;
mod elimination;
mod formula;
mod model;
mod normal;
mod parse;
mod proof;
mod shrink;
mod syntax_error;
mod tableau;

pub(crate) use announced::Announced;
pub use budget::{Limits, Meter, Stopped};
pub(crate) use dot::quoted;
use elimination::Elimination;
pub use elimination::derive;
pub use formula::{Atom, Believer, Formula, Name, Node, NodeId};
pub use model::Model;
pub use normal::Signed;
pub use parse::parse;
pub use proof::{Derivation, Inference, Proof, ProofLine, ProofStep, Proposition};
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
    #[error("the prover built a model or a proof that fails its check; please report this formula")]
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
    /// If asked for: a checked proof of a valid formula, or of the negation of an unsatisfiable one.
    pub proof: Option<Proof>,
}

/// What to work out besides the verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub small_models: bool,
    pub proof: bool,
}

/// Decides a formula of multi-agent S5, with group knowledge, belief and announcements.
///
/// # Errors
/// The text does not parse, or uses `P` or a supposed move; or `limits` stopped the work.
pub fn prove(text: &str, limits: &Limits) -> Result<ProofResult, ProofError> {
    prove_with(text, Evidence::default(), limits)
}

/// As [`prove`], with more to show for it.
///
/// # Errors
/// As [`prove`].
pub fn prove_with(text: &str, evidence: Evidence, limits: &Limits) -> Result<ProofResult, ProofError> {
    let (formula, meter) = (&parse(text, limits.depth)?, &mut Meter::new(limits));
    check_provable(formula)?;
    // The tableau is quicker, but its worlds form a tree, which these two operators would make endless.
    let mut result = if formula.nodes().iter().any(|node| matches!(node, Node::Common(..) | Node::Distributed(..))) {
        let mut search = Elimination::new(formula, meter)?;
        verdict(formula, meter, |truth, meter| search.model_where(truth, meter))?
    } else {
        by_tableau(formula, &NoRules, meter)?
    };
    if evidence.proof && result.status != Status::Contingent {
        let truth = result.status == Status::Valid;
        let derivation = derive(formula, truth, meter)?.ok_or(ProofError::Unconfirmed)?;
        if !derivation.proves(formula, truth, meter)? {
            return Err(ProofError::Unconfirmed);
        }
        result.proof = Some(derivation.written(formula, truth)?);
    }
    if evidence.small_models {
        for (truth, model) in [(false, &mut result.countermodel), (true, &mut result.witness)] {
            model.as_mut().map_or(Ok(()), |model| model.shrink(formula, truth, meter))?;
        }
    }
    Ok(result)
}

/// Decides a formula without `C` or `D`, over the worlds that obey `rules`.
///
/// # Errors
/// As [`prove`].
pub fn decide(formula: &Formula, rules: &impl WorldRules, limits: &Limits) -> Result<ProofResult, ProofError> {
    check_provable(formula)?;
    by_tableau(formula, rules, &mut Meter::new(limits))
}

fn check_provable(formula: &Formula) -> Result<(), SyntaxError> {
    let refusal = |what: &str| format!("the prover does not take {what}; use `ask` on a position for that");
    if let Some(&action) = formula.supposed.first() {
        let message = refusal("a supposed move") + ", or write an announcement as `[! f] g`";
        return Err(formula.error_at_name(action, message));
    }
    let odds = formula.nodes().iter().position(|node| matches!(node, Node::Probability(..)));
    odds.map_or(Ok(()), |node| Err(formula.error_at(node, refusal("probability (P)"))))
}

fn by_tableau(formula: &Formula, rules: &impl WorldRules, meter: &mut Meter) -> Result<ProofResult, ProofError> {
    let (graph, root) = normal::normalise(formula)?;
    verdict(formula, meter, |truth, meter| tableau::satisfy(&graph, if truth { root } else { !root }, rules, meter))
}

/// `search` finds a model that gives the formula a truth value, and the evaluator confirms it.
fn verdict(
    formula: &Formula,
    meter: &mut Meter,
    mut search: impl FnMut(bool, &mut Meter) -> Result<Option<Model>, Stopped>,
) -> Result<ProofResult, ProofError> {
    let mut model_where = |truth: bool| match search(truth, meter)? {
        Some(model) if model.evaluate(formula, meter)? != Some(truth) => Err(ProofError::Unconfirmed),
        model => Ok(model),
    };
    let (witness, countermodel) = (model_where(true)?, model_where(false)?);
    let status = match (&witness, &countermodel) {
        (None, _) => Status::Unsatisfiable,
        (_, None) => Status::Valid,
        _ => Status::Contingent,
    };
    Ok(ProofResult { status, witness, countermodel, proof: None })
}
