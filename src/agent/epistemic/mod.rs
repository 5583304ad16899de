//! The `epistemic` agent: its own conventions with partners that seem to keep them, and else a reading of each partner.

mod adaptive;
mod caution;
mod scenarios;

use adaptive::Adaptive;
use strum::VariantNames;

use super::conventions::h_group::Level;
use super::conventions::natural::{CommonBeliefs, Reasoning};
use super::partners::PartnerModel;
use super::profile::Profiled;
use super::scoring::Learned;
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
    summary: "The agent in the other seats, followed by its own options. By default it reads them from their moves.",
};

pub(super) const OPTIONS: &[OptionInfo] = &[REASONING, search::OPTION, slips::OPTION, PARTNER];

pub(super) fn policy(spec: &AgentSpec) -> Box<dyn Policy> {
    match spec.choice(&REASONING) {
        Reasoning::Conventions if let Some(profile) = spec.told_profile().filter(|it| it.is_used()) => {
            Box::new(Profiled::response(profile.clone()))
        }
        Reasoning::Conventions => {
            let told = std::array::from_fn(|seat| spec.partner_in(seat).map(PartnerModel::of));
            Box::new(Adaptive::new(told, Level::of(spec)))
        }
        lower => Box::new(Learned(CommonBeliefs::new(lower))),
    }
}
