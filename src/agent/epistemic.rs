//! The `epistemic` agent: exact knowledge, what the others know, and conventions read as announcements.

use strum::VariantNames;

use super::conventions::natural::{CommonBeliefs, Reasoning};
use super::learned::Learned;
use super::{AgentSpec, OptionInfo, Policy, Takes, search, slips};

const REASONING: OptionInfo = OptionInfo {
    key: "reasoning",
    values: Reasoning::VARIANTS,
    takes: Takes::Word,
    summary: "The last layer in use: each card's odds, the whole hand, what others know, or conventions.",
};

const PARTNER: OptionInfo = OptionInfo {
    key: "partner",
    values: &["unknown"],
    takes: Takes::Agent,
    summary: "The agent in the other seats, followed by its own options.",
};

pub(super) const OPTIONS: &[OptionInfo] = &[REASONING, search::OPTION, slips::OPTION, PARTNER];

pub(super) fn policy(spec: &AgentSpec) -> Box<dyn Policy> {
    let reasoning = match spec.choice(&REASONING) {
        // Conventions would be lost on a partner that is known to have none of ours.
        Reasoning::Conventions if spec.stranger().is_some() => Reasoning::Nested,
        reasoning => reasoning,
    };
    Box::new(Learned(CommonBeliefs::new(reasoning)))
}
