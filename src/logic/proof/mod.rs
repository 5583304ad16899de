//! Derivations in the style of Hilbert: every step is a valid formula. Nothing here searches for one.

mod check;
mod proposition;
mod write;

pub use proposition::{Proposition, Propositions};
pub use write::{Proof, ProofLine};

use super::Signed;

/// Why a step is valid. `K` stands for `D` too, and a group knows what its parts do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Inference {
    /// From the premises, by the truth tables alone.
    Propositional,
    /// `K f -> f`.
    Truth,
    /// From `f & g -> h`, infer `K f & K g -> K h`.
    Distribution,
    /// The same, where conditions on the knower's own knowledge stay as they are.
    Introspection,
    /// `C f -> K (f & C f)`, for a member.
    FixedPoint,
    /// From `i -> K (f & i)` for each member, infer `i -> C f`.
    Induction,
}

/// Says that `conclusion` holds wherever all of `given` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofStep {
    pub given: Vec<Signed>,
    pub conclusion: Signed,
    pub rule: Inference,
    /// Earlier steps, from 0.
    pub premises: Vec<usize>,
    /// Disjunctions that lead up to a propositional step, so that its check needs no search.
    pub hints: Vec<Vec<Signed>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derivation<'t> {
    /// What each [`Signed`] stands for, operands first. The formula's own parts come before all others.
    pub propositions: Vec<Proposition<'t>>,
    pub steps: Vec<ProofStep>,
}
