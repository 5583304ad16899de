//! What the players know: exact counting over a hand, reasons, the Hanabi calculus and a model checker.

mod atoms;
mod base;
mod calculus;
mod check;
mod copies;
mod hand;
mod reasons;
mod resample;

pub use base::KnowledgeBase;
pub use calculus::{Calculus, Counting};
pub use check::{
    Answer, AskError, AskOptions, Fraction, GraphWorld, Notebook, Value, WorldGraph, ask, ask_about, ask_with,
};
pub use copies::Copies;
pub use hand::{Masks, Odds, clue_masks, count_hands, fill, fits, known_masks, narrow};
pub use reasons::{Fact, Known, broken_fact, known, known_facts, proved_error};
pub use resample::{CardWeights, Resampler};
