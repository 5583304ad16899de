//! `generated`, a bot whose convention is drawn from a number: partners to train on, and others to measure on.

mod clues;
mod convention;
mod reading;
mod rules;
mod words;

pub use convention::{Carrier, Convention, Demand, DiscardMeaning, Noise, Pointer, Trust};
use reading::DemandBook;

use super::RuleBot;
use crate::agent::slips::{self, Slips};
use crate::agent::{AgentSpec, OptionInfo, Policy, Takes};

const NUMBER: OptionInfo = OptionInfo {
    key: "number",
    values: &["0"],
    takes: Takes::Number { most: 999_999_999 },
    summary: "The number that its habits are drawn from.",
};

pub const OPTIONS: &[OptionInfo] = &[NUMBER, slips::OPTION];

/// Of a bot whose noise is [`Noise::Slips`].
const SLIP_PERCENT: u8 = 2;

pub fn policy(spec: &AgentSpec) -> Box<dyn Policy> {
    let convention = Convention::numbered(spec.option(NUMBER.key).parse().unwrap_or(0));
    let slips = if convention.noise == Noise::Slips { Slips::habitual(SLIP_PERCENT) } else { Slips::NONE };
    slips.added_to(Box::new(RuleBot { rules: rules::RULES, memory: DemandBook::new(convention) }))
}

/// Whether the number is only for measuring. No other number has its pair of pointed card and signalling clues.
pub fn is_held_out(number: u32) -> bool {
    Convention::numbered(number).is_held_out()
}

/// The habits of `generated:number=N`, a sentence each.
pub fn describe(number: u32) -> String {
    Convention::numbered(number).sentences().join(" ")
}
