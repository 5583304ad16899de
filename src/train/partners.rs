//! The partners of a training game.

use serde::{Deserialize, Serialize};

use crate::agent::lineup::Occupant;
use crate::agent::rules::generated;
use crate::agent::{Agent, AgentError, AgentSpec};
use crate::game::{Event, Move, SplitMix, View};

/// One setting of `rules` in this many is kept for measuring.
const HELD_OUT_ONE_IN: u64 = 8;
/// A pattern may name nothing but settings that are held out, and is then taken at its word.
const MOST_DRAWS: usize = 64;
/// `generated` with no number stands for any below this.
const GENERATED: usize = 100_000_000;

/// A kind of partner. An option's value may list alternatives, as in `rules:clue=newest|oldest`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartnerKind {
    pub agent: String,
    /// Its share of the games, against the other kinds' weights.
    pub weight: u16,
    /// The share of its moves that are made with one option drawn anew, so that no model fits it exactly.
    #[serde(default)]
    pub variation_rate: f64,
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

    pub fn draw(kinds: &[PartnerKind], rng: &mut SplitMix) -> Result<DrawnPartner, AgentError> {
        let mut left = rng.below(kinds.iter().map(|kind| usize::from(kind.weight)).sum());
        let is_drawn = |kind: &&PartnerKind| left.checked_sub(kind.weight.into()).map(|rest| left = rest).is_none();
        let kind = kinds.iter().find(is_drawn).unwrap_or(&kinds[0]);
        if kind.agent == "generated" {
            let spec = kept_for_training(|| format!("generated:number={}", rng.below(GENERATED)).parse())?;
            return Ok(DrawnPartner { variation: spec.clone(), spec, variation_rate: 0.0 });
        }
        let mut picks = Vec::new();
        let spec = kept_for_training(|| {
            picks.clear();
            kind.with(|count| picks.push_mut((rng.below(count), count)).0)
        })?;
        let open: Vec<usize> = (0..picks.len()).filter(|&option| picks[option].1 > 1).collect();
        let variation = kept_for_training(|| {
            let (changed, mut usual) = (open.get(rng.below(open.len().max(1))), picks.iter().enumerate());
            kind.with(|count| {
                usual.next().filter(|it| Some(&it.0) != changed).map_or_else(|| rng.below(count), |it| it.1.0)
            })
        })?;
        Ok(DrawnPartner { spec, variation, variation_rate: kind.variation_rate })
    }
}

fn kept_for_training(mut draw: impl FnMut() -> Result<AgentSpec, AgentError>) -> Result<AgentSpec, AgentError> {
    let mut draws = std::iter::repeat_with(&mut draw).take(MOST_DRAWS);
    draws.find(|spec| !spec.as_ref().is_ok_and(is_held_out)).unwrap_or_else(draw)
}

/// One partner of a kind.
#[derive(Clone)]
pub struct DrawnPartner {
    pub spec: AgentSpec,
    variation: AgentSpec,
    variation_rate: f64,
}

impl DrawnPartner {
    pub fn occupant(&self) -> Result<Occupant, AgentError> {
        if self.variation_rate == 0.0 {
            return Occupant::fair(&self.spec);
        }
        let agents = [self.spec.build()?, self.variation.build()?];
        Ok(Occupant::Agent(Box::new(Wavering { agents, share: self.variation_rate, rng: SplitMix::new(0, 0) })))
    }
}

/// Leaves a share of its moves to the second agent.
struct Wavering {
    agents: [Box<dyn Agent>; 2],
    share: f64,
    rng: SplitMix,
}

impl Agent for Wavering {
    fn start(&mut self, view: &View, seed: u64) {
        self.rng = SplitMix::new(seed, u64::MAX);
        self.agents.iter_mut().for_each(|agent| agent.start(view, seed));
    }

    fn observe(&mut self, event: &Event, view: &View) {
        self.agents.iter_mut().for_each(|agent| agent.observe(event, view));
    }

    fn act(&mut self, view: &View) -> Move {
        self.agents[usize::from(self.rng.unit() < self.share)].act(view)
    }
}

/// Whether training passes over this setting of `rules` or of `generated`, with or without slips.
pub fn is_held_out(spec: &AgentSpec) -> bool {
    if let Ok(number) = spec.option("number").parse() {
        return generated::is_held_out(number);
    }
    let habits = spec.info().options.iter().filter(|option| option.key != "slips");
    let values: Vec<&str> = habits.map(|option| spec.option(option.key)).collect();
    spec.info().name == "rules"
        && xxhash_rust::const_xxh3::xxh3_64(values.join(":").as_bytes()).is_multiple_of(HELD_OUT_ONE_IN)
}
