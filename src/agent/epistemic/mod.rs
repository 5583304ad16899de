//! The `epistemic` agent: its own conventions with partners that seem to keep them, and else a reading of each partner.

mod advice;
mod hedging;
mod mixture;
mod scenarios;

pub use mixture::Mixture;
use strum::VariantNames;

use super::conventions::natural::{CommonBeliefs, Reasoning};
use super::partners::kinship;
use super::profile::Profiled;
use super::scoring::Learned;
use super::{AgentSpec, OptionInfo, Policy, Takes, search, slips};

const REASONING: OptionInfo = OptionInfo {
    key: "reasoning",
    values: Reasoning::VARIANTS,
    takes: Takes::Word,
    summary: "The last layer in use: each card's odds, the whole hand, what others know, or conventions.",
};

const PRIOR: OptionInfo = OptionInfo {
    key: "prior",
    values: &["none"],
    takes: Takes::Prior,
    summary: "What earlier games showed of these partners: the `prior` of the last advice in such a game.",
};

const PARTNER: OptionInfo = OptionInfo {
    key: "partner",
    values: &["unknown"],
    takes: Takes::Agent,
    summary: "The agent in the other seats, followed by its own options. By default it reads them from their moves.",
};

pub(super) const OPTIONS: &[OptionInfo] = &[REASONING, search::OPTION, slips::OPTION, PRIOR, PARTNER];

pub(super) fn policy(spec: &AgentSpec) -> Box<dyn Policy> {
    match spec.choice(&REASONING) {
        Reasoning::Conventions if let Some(profile) = spec.told_profile().filter(|it| it.is_used()) => {
            Box::new(Profiled::response(profile.clone()))
        }
        Reasoning::Conventions => Box::new(Mixture::new(spec, kinship::shipped())),
        lower => Box::new(Learned(CommonBeliefs::new(lower))),
    }
}
