//! The built-in agents. A new agent is one module and one entry here.

use super::conventions::h_group::{HGroup, LEVEL, Level};
use super::profile::Profiled;
use super::random::Random;
use super::rules::{classic, family, generated};
use super::scoring::Learned;
use super::{AgentSpec, Policy, epistemic, hat, published, slips};

/// The agent that plays, and labels positions in bulk, when none is named.
pub const DEFAULT_AGENT: &str = "epistemic";

/// The agent that advises a person when none is named. Its search takes about 100 ms.
pub const DEFAULT_ADVISER: &str = "epistemic:search=25000";

type NewPolicy = fn(&AgentSpec) -> Box<dyn Policy>;

/// A built-in agent.
#[derive(Debug)]
pub struct AgentInfo {
    pub name: &'static str,
    /// Rises whenever the agent's moves change. A baseline's stays at 1, and stands for its moves in the standard game.
    pub version: u32,
    pub summary: &'static str,
    pub options: &'static [OptionInfo],
    /// `None` for an agent that needs the whole state, and so runs only in evaluations.
    pub(super) policy: Option<NewPolicy>,
}

/// A `key=value` option of an agent.
#[derive(Debug)]
pub struct OptionInfo {
    pub key: &'static str,
    /// The words that it takes; the first is the default.
    pub values: &'static [&'static str],
    pub takes: Takes,
    pub summary: &'static str,
}

/// What an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Only its words.
    Word,
    /// Also a whole number.
    Number { most: u32 },
    /// Also a [`Prior`](super::partners::Prior).
    Prior,
    /// Also the name of an agent. Such an option comes last, since that agent's options follow it.
    Agent,
}

impl OptionInfo {
    /// What it takes, for a message.
    pub fn expected(&self) -> String {
        let words = self.values.join(", ");
        match self.takes {
            Takes::Word => format!("one of {words}"),
            Takes::Number { most } if words == "0" => format!("a whole number up to {most}"),
            Takes::Number { most } => format!("one of {words}, or a whole number up to {most}"),
            Takes::Prior => format!("{words}, or the whole `prior` of earlier advice"),
            Takes::Agent => format!("{words}, or an agent's name"),
        }
    }
}

const fn classic(name: &'static str, summary: &'static str, policy: NewPolicy) -> AgentInfo {
    AgentInfo { name, version: 1, summary, options: &[slips::OPTION], policy: Some(policy) }
}

/// The agent `@FILE`.
pub(super) static IMITATION: AgentInfo = AgentInfo {
    name: "profile",
    version: 1,
    summary: "A profile's imitation of its partner.",
    options: &[slips::OPTION],
    policy: Some(|spec| Box::new(Profiled::imitation(spec.profile().expect("it is made from a profile").clone()))),
};

/// Every built-in agent.
pub static AGENTS: &[AgentInfo] = &[
    AgentInfo {
        name: "random",
        version: 1,
        summary: "Makes a uniformly random legal move.",
        options: &[slips::OPTION],
        policy: Some(|_| Box::new(Random)),
    },
    AgentInfo {
        name: "probability",
        version: 1,
        summary: "The published method: expected utility one move ahead, from each card's own odds.",
        options: published::PROBABILITY_OPTIONS,
        policy: Some(published::probability),
    },
    AgentInfo {
        name: "modal",
        version: 1,
        summary: "As probability, with each knowledge base closed under what the Hanabi calculus derives.",
        options: published::MODAL_OPTIONS,
        policy: Some(published::modal),
    },
    AgentInfo {
        name: "epistemic",
        version: 4,
        summary: "For any table: exact knowledge, natural conventions while they are kept, and else a reading of each partner.",
        options: epistemic::OPTIONS,
        policy: Some(epistemic::policy),
    },
    AgentInfo {
        name: "hat",
        version: 4,
        summary: "For 3 to 6 of its own kind: a hat code. Plays as epistemic with two, or once the code is broken.",
        options: hat::OPTIONS,
        policy: Some(hat::policy),
    },
    AgentInfo {
        name: "h-group",
        version: 3,
        summary: "The conventions that people play on hanab.live: levels 1 to 11.",
        options: &[LEVEL, slips::OPTION],
        policy: Some(|spec| Box::new(Learned(HGroup { level: Level::of(spec), ..HGroup::default() }))),
    },
    classic("internal", "A classic agent: tells playable cards, and forgets what it has told.", classic::internal),
    classic("outer", "A classic agent: as internal, but tells only what is news.", classic::outer),
    classic("iggi", "A classic agent: plays only proved cards, and discards its oldest.", classic::iggi),
    classic("piers", "A classic agent: as iggi, and gambles at odds of 0.6 and points out trash.", classic::piers),
    classic("van-den-bergh", "A classic agent: plays and discards by the odds.", classic::van_den_bergh),
    classic("flawed", "A classic agent that is bad on purpose: random clues and reckless plays.", classic::flawed),
    AgentInfo {
        name: "rules",
        version: 1,
        summary: "A family of rule-based bots, with an option for each habit in which such bots differ.",
        options: family::OPTIONS,
        policy: Some(family::policy),
    },
    AgentInfo {
        name: "generated",
        version: 1,
        summary: "A rule-based bot whose convention is drawn from a number.",
        options: generated::OPTIONS,
        policy: Some(generated::policy),
    },
    AgentInfo {
        name: "cheat",
        version: 1,
        summary: "A full-sight baseline: it sees its own hand, and runs only in evaluations.",
        options: &[slips::OPTION],
        policy: None,
    },
];
