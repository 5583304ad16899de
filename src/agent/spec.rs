use std::fmt;
use std::str::FromStr;

use super::search::Search;
use super::slips::{self, Slips};
use super::{AGENTS, Agent, AgentError, AgentInfo, DEFAULT_AGENT, OptionInfo, Player, Policy, Takes};

/// A built-in agent with its options, parsed from `NAME[:key=value]...`.
///
/// The options after `partner=NAME` are the partner's, except those that only the agent itself can mean.
#[derive(Clone, Debug)]
pub struct AgentSpec {
    info: &'static AgentInfo,
    /// The values given, in the order of the agent's options.
    values: Vec<Option<String>>,
    partner: Option<Box<AgentSpec>>,
    /// By seat, the agents that it is told of, which go before `partner`.
    seated: Vec<Option<AgentSpec>>,
}

impl AgentSpec {
    fn named(name: &str) -> Result<AgentSpec, AgentError> {
        let info = AGENTS.iter().find(|info| info.name == name).ok_or_else(|| AgentError::UnknownAgent {
            name: name.to_owned(),
            known: AGENTS.iter().map(|info| info.name).collect(),
        })?;
        Ok(AgentSpec { info, values: vec![None; info.options.len()], partner: None, seated: Vec::new() })
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), AgentError> {
        let (agent, options) = (self.info.name, self.info.options);
        let index = options.iter().position(|option| option.key == key);
        if let Some(partner) = self.partner.as_mut().filter(|_| index.is_none() || key == slips::OPTION.key) {
            return partner.set(key, value);
        }
        let index = index.ok_or_else(|| AgentError::UnknownOption {
            agent,
            key: key.to_owned(),
            known: options.iter().map(|option| option.key).collect(),
        })?;
        let option = &options[index];
        let checked = match option.takes {
            _ if option.values.contains(&value) => Some(value.to_owned()),
            Takes::Word => None,
            Takes::Number { most } => value.parse::<u32>().ok().filter(|&it| it <= most).map(|it| it.to_string()),
            Takes::Agent => {
                let partner = AgentSpec::named(value)?;
                partner.policy()?;
                self.partner = Some(Box::new(partner));
                Some(value.to_owned())
            }
        };
        let invalid = || AgentError::InvalidValue { key: option.key, value: value.into(), expected: option.expected() };
        match self.values[index].replace(checked.ok_or_else(invalid)?) {
            Some(_) => Err(AgentError::RepeatedOption { agent, key: option.key }),
            None => Ok(()),
        }
    }

    pub fn info(&self) -> &'static AgentInfo {
        self.info
    }

    /// Whether the agent sees its own hand.
    pub fn has_full_sight(&self) -> bool {
        self.info.policy.is_none()
    }

    /// Whether it may keep odds over many models of a partner, which takes far more memory than a game does.
    pub fn reads_partners(&self) -> bool {
        self.info.name == "hat" || self.option("reasoning") == "conventions" && self.partner.is_none()
    }

    /// An option's value or default; empty if the agent has no such option.
    pub fn option(&self, key: &str) -> &str {
        let mut options = self.info.options.iter().zip(&self.values);
        options
            .find(|(option, _)| option.key == key)
            .map_or("", |(option, value)| value.as_deref().unwrap_or(option.values[0]))
    }

    /// The value of an option whose words are the names of an enum.
    pub(super) fn choice<T: FromStr + Default>(&self, option: &OptionInfo) -> T {
        self.option(option.key).parse().unwrap_or_default()
    }

    /// Who the agent is told sits in `seat`.
    pub fn partner_in(&self, seat: usize) -> Option<&AgentSpec> {
        self.seated.get(seat).and_then(Option::as_ref).or(self.partner.as_deref())
    }

    /// The same agent, told who sits in each seat that is not `None`.
    ///
    /// # Errors
    /// If it has no option `partner`, or if one of them cannot play from a seat's view.
    pub fn told(self, seated: Vec<Option<AgentSpec>>) -> Result<AgentSpec, AgentError> {
        for partner in seated.iter().flatten() {
            AgentSpec::named(self.info.name)?.set("partner", partner.info.name)?;
        }
        Ok(AgentSpec { seated, ..self })
    }

    /// A fresh policy that moves as the agent does without search.
    ///
    /// # Errors
    /// For `cheat`, which cannot play from a seat's view.
    pub fn policy(&self) -> Result<Box<dyn Policy>, AgentError> {
        Ok(Slips::of(self).added_to(self.policy_without_slips()?))
    }

    fn policy_without_slips(&self) -> Result<Box<dyn Policy>, AgentError> {
        let policy = self.info.policy.ok_or_else(|| AgentError::NeedsFullSight { agent: self.to_string() })?;
        Ok(policy(self))
    }

    /// A fresh agent.
    ///
    /// # Errors
    /// As [`AgentSpec::policy`].
    pub fn build(&self) -> Result<Box<dyn Agent>, AgentError> {
        Ok(Box::new(Player::new(self.policy_without_slips()?, Search::of(self)?).with_slips(Slips::of(self))))
    }
}

impl Default for AgentSpec {
    fn default() -> AgentSpec {
        DEFAULT_AGENT.parse().expect("the default agent is in the registry")
    }
}

impl PartialEq for AgentSpec {
    fn eq(&self, other: &AgentSpec) -> bool {
        self.info.name == other.info.name
            && (&self.values, &self.partner, &self.seated) == (&other.values, &other.partner, &other.seated)
    }
}

impl Eq for AgentSpec {}

impl FromStr for AgentSpec {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<AgentSpec, AgentError> {
        let lower = text.to_lowercase();
        let mut parts = lower.split(':').map(str::trim);
        let mut spec = AgentSpec::named(parts.next().unwrap_or_default())?;
        for part in parts {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            spec.set(key.trim(), value.trim())?;
        }
        Ok(spec)
    }
}

impl fmt::Display for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info.name)?;
        for (option, value) in self.info.options.iter().zip(&self.values) {
            match (value, &self.partner) {
                (Some(_), Some(partner)) if option.takes == Takes::Agent => write!(f, ":{}={partner}", option.key)?,
                (Some(value), _) => write!(f, ":{}={value}", option.key)?,
                (None, _) => {}
            }
        }
        Ok(())
    }
}
