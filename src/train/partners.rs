//! The partners of a training game.

use serde::{Deserialize, Serialize};

use crate::agent::{AgentError, AgentSpec};
use crate::game::SplitMix;

/// One setting of `rules` in this many is kept for measuring.
const HELD_OUT_ONE_IN: u64 = 8;
/// A pattern may name nothing but settings that are held out, and is then taken at its word.
const MOST_DRAWS: usize = 64;

/// A kind of partner. An option's value may list alternatives, as in `rules:clue=newest|oldest`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartnerKind {
    pub agent: String,
    /// Its share of the games, against the other kinds' weights.
    pub weight: u16,
}

impl PartnerKind {
    /// The agent with the alternative that `pick` chooses of each list, given the list's length.
    pub fn with(&self, mut pick: impl FnMut(usize) -> usize) -> Result<AgentSpec, AgentError> {
        let part = |part: &str| match part.split_once('=') {
            Some((key, values)) => {
                let values: Vec<&str> = values.split('|').collect();
                format!("{key}={}", values[pick(values.len())])
            }
            None => part.to_owned(),
        };
        self.agent.split(':').map(part).collect::<Vec<_>>().join(":").parse()
    }

    pub fn draw(kinds: &[PartnerKind], rng: &mut SplitMix) -> Result<AgentSpec, AgentError> {
        let mut left = rng.below(kinds.iter().map(|kind| usize::from(kind.weight)).sum());
        let is_drawn = |kind: &&PartnerKind| left.checked_sub(kind.weight.into()).map(|rest| left = rest).is_none();
        let kind = kinds.iter().find(is_drawn).unwrap_or(&kinds[0]);
        for _ in 0..MOST_DRAWS {
            let spec = kind.with(|count| rng.below(count))?;
            if !is_held_out(&spec) {
                return Ok(spec);
            }
        }
        kind.with(|count| rng.below(count))
    }
}

/// Whether training passes over this setting of `rules`, with or without slips.
pub fn is_held_out(spec: &AgentSpec) -> bool {
    let habits = spec.info().options.iter().filter(|option| option.key != "slips");
    let values: Vec<&str> = habits.map(|option| spec.option(option.key)).collect();
    spec.info().name == "rules"
        && xxhash_rust::const_xxh3::xxh3_64(values.join(":").as_bytes()).is_multiple_of(HELD_OUT_ONE_IN)
}
