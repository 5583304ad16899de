//! The built-in agents. A new agent is one module and one entry here.

use super::random::Random;
use super::{Agent, AgentSpec, epistemic, hat, published};

/// The agent that plays, and labels positions in bulk, when none is named.
pub const DEFAULT_AGENT: &str = "epistemic";

/// The agent that advises a person when none is named. Its search takes about 100 ms.
pub const DEFAULT_ADVISER: &str = "epistemic:search=25000";

type Build = fn(&AgentSpec) -> Box<dyn Agent>;

/// A built-in agent.
#[derive(Debug)]
pub struct AgentInfo {
    pub name: &'static str,
    /// Rises whenever the agent's moves change.
    pub version: u32,
    pub summary: &'static str,
    pub options: &'static [OptionInfo],
    /// `None` for an agent that needs the whole state, and so runs only in evaluations.
    pub(super) build: Option<Build>,
}

/// A `key=value` option of an agent.
#[derive(Debug)]
pub struct OptionInfo {
    pub key: &'static str,
    /// The words that it takes; the first is the default.
    pub values: &'static [&'static str],
    /// Whether it also takes a whole number.
    pub takes_number: bool,
    pub summary: &'static str,
}

/// Every built-in agent.
pub static AGENTS: &[AgentInfo] = &[
    AgentInfo {
        name: "random",
        version: 1,
        summary: "Makes a uniformly random legal move.",
        options: &[],
        build: Some(|_| Box::new(Random::default())),
    },
    AgentInfo {
        name: "probability",
        version: 1,
        summary: "The published method: expected utility one move ahead, from each card's own odds.",
        options: published::PROBABILITY_OPTIONS,
        build: Some(published::probability),
    },
    AgentInfo {
        name: "modal",
        version: 1,
        summary: "As probability, with each knowledge base closed under what the Hanabi calculus derives.",
        options: published::MODAL_OPTIONS,
        build: Some(published::modal),
    },
    AgentInfo {
        name: "epistemic",
        version: 1,
        summary: "For any table: exact knowledge, what the others know, and natural conventions while they are kept.",
        options: epistemic::OPTIONS,
        build: Some(epistemic::build),
    },
    AgentInfo {
        name: "hat",
        version: 1,
        summary: "For 3 to 6 of its own kind: a hat code. Plays as epistemic with two, or once the code is broken.",
        options: hat::OPTIONS,
        build: Some(hat::build),
    },
    AgentInfo {
        name: "cheat",
        version: 1,
        summary: "A ceiling, not a player: it sees its own hand, and runs only in evaluations.",
        options: &[],
        build: None,
    },
];
