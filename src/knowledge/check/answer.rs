//! What a question gets.

use std::fmt;

use super::WorldGraph;
use crate::game::{Card, InvalidInput};
use crate::logic::{Stopped, SyntaxError};

/// A reduced fraction. Displays as `3/10`, `0` or `1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    pub numerator: u64,
    pub denominator: u64,
}

impl Fraction {
    /// Nothing if `whole` is 0.
    pub fn new(part: u64, whole: u64) -> Option<Fraction> {
        let divisor = num_integer::gcd(part, whole);
        (whole > 0).then(|| Fraction { numerator: part / divisor, denominator: whole / divisor })
    }

    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}

/// Displays as one word: `true`, `false`, `unknown` or a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    True,
    False,
    /// It differs between worlds that the asker considers possible. With the asker's probability
    /// that the formula holds, unless the question was itself a probability or the budget ran out.
    Unknown(Option<Fraction>),
    /// The answer to a `P` question.
    Probability(Fraction),
}

impl Value {
    pub fn probability(self) -> Option<Fraction> {
        match self {
            Value::Unknown(chance) => chance,
            Value::Probability(chance) => Some(chance),
            Value::True | Value::False => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::True => f.write_str("true"),
            Value::False => f.write_str("false"),
            Value::Unknown(_) => f.write_str("unknown"),
            Value::Probability(chance) => chance.fmt(f),
        }
    }
}

/// An exact answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub value: Value,
    /// Sentences that explain it.
    pub reasons: Vec<String>,
    /// For a false `K`, `B`, `E` or `C`: each seat's hand in a world that refutes it.
    pub counterexample: Option<Vec<Vec<Card>>>,
    /// If asked for: the worlds that decide it.
    pub graph: Option<WorldGraph>,
}

impl Answer {
    pub(super) fn new(value: Value, reasons: Vec<String>) -> Answer {
        Answer { value, reasons, counterexample: None, graph: None }
    }
}

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AskError {
    /// The formula does not parse, or does not fit the table.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The position lacks cards that the question needs.
    #[error(transparent)]
    Invalid(#[from] InvalidInput),
    #[error(transparent)]
    Stopped(#[from] Stopped),
}
