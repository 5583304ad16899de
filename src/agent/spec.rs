use std::fmt;
use std::str::FromStr;

use super::{AGENTS, Agent, AgentError, AgentInfo, DEFAULT_AGENT, OptionInfo};
use crate::text::{excerpt, suggest};

/// A built-in agent with its options, parsed from `NAME[:key=value]...`.
#[derive(Clone, Debug)]
pub struct AgentSpec {
    info: &'static AgentInfo,
    /// The values given, in the order of the agent's options.
    values: Vec<Option<String>>,
}

impl AgentSpec {
    pub fn info(&self) -> &'static AgentInfo {
        self.info
    }

    /// Whether the agent sees its own hand.
    pub fn is_ceiling(&self) -> bool {
        self.info.build.is_none()
    }

    /// An option's value or default; empty if the agent has no such option.
    pub fn option(&self, key: &str) -> &str {
        let mut options = self.info.options.iter().zip(&self.values);
        options
            .find(|(option, _)| option.key == key)
            .map_or("", |(option, value)| value.as_deref().unwrap_or(option.values[0]))
    }

    /// A fresh agent.
    ///
    /// # Errors
    /// For `cheat`, which cannot play from a seat's view.
    pub fn build(&self) -> Result<Box<dyn Agent>, AgentError> {
        let build = self.info.build.ok_or_else(|| {
            AgentError(format!(
                "`{self}` sees its own hand, so it runs only in local evaluations; choose another agent"
            ))
        })?;
        Ok(build(self))
    }
}

impl Default for AgentSpec {
    fn default() -> AgentSpec {
        DEFAULT_AGENT.parse().expect("the default agent is in the registry")
    }
}

impl PartialEq for AgentSpec {
    fn eq(&self, other: &AgentSpec) -> bool {
        self.info.name == other.info.name && self.values == other.values
    }
}

impl Eq for AgentSpec {}

impl FromStr for AgentSpec {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<AgentSpec, AgentError> {
        let lower = text.to_lowercase();
        let mut parts = lower.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let info = AGENTS.iter().find(|info| info.name == name).ok_or_else(|| {
            let names: Vec<&str> = AGENTS.iter().map(|info| info.name).collect();
            AgentError(format!("there is no agent {}; {}", excerpt(name), suggest(name, &names)))
        })?;
        let mut values = vec![None; info.options.len()];
        for part in parts {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            let (key, value) = (key.trim(), value.trim());
            let index = info.options.iter().position(|option| option.key == key).ok_or_else(|| {
                let keys: Vec<&str> = info.options.iter().map(|option| option.key).collect();
                AgentError(format!("`{name}` has no option {}; {}", excerpt(key), suggest(key, &keys)))
            })?;
            if values[index].replace(checked(&info.options[index], value)?).is_some() {
                return Err(AgentError(format!("the option `{key}` of `{name}` is given twice; keep one")));
            }
        }
        Ok(AgentSpec { info, values })
    }
}

fn checked(option: &OptionInfo, value: &str) -> Result<String, AgentError> {
    if option.values.contains(&value) {
        return Ok(value.to_owned());
    }
    match value.parse::<u32>() {
        Ok(number) if option.takes_number => Ok(number.to_string()),
        _ => Err(AgentError(format!(
            "{} is no value of the option `{key}`; write {key}=VALUE with one of {}{}",
            excerpt(value),
            option.values.join(", "),
            if option.takes_number { ", or a whole number up to 4294967295" } else { "" },
            key = option.key,
        ))),
    }
}

impl fmt::Display for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info.name)?;
        for (option, value) in self.info.options.iter().zip(&self.values) {
            if let Some(value) = value {
                write!(f, ":{}={value}", option.key)?;
            }
        }
        Ok(())
    }
}
