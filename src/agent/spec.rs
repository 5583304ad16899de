use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::partners::{Kind, Prior};
use super::profile::Profile;
use super::registry::IMITATION;
use super::search::Search;
use super::slips::{self, Slips};
use super::{
    AGENTS, Agent, AgentError, AgentInfo, DEFAULT_AGENT, OptionInfo, Player, Policy, ProfileFile, ProfileFinder, Takes,
};
use crate::game::Rules;

/// The most that a bot's name may have.
const NAME_CHARS: usize = 64;

/// A built-in agent with its options, parsed from `NAME[:key=value]...`. A NAME may also be `@` and a profile.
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
    /// Set for a profile's imitation of its partner.
    profile: Option<NamedProfile>,
}

#[derive(Clone, Debug)]
struct NamedProfile {
    /// What followed the `@`, if it was parsed.
    name: Option<String>,
    file: Arc<ProfileFile>,
}

impl NamedProfile {
    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_else(|| self.file.id())
    }

    fn refusal(&self, cause: impl ToString) -> AgentError {
        AgentError::Profile { name: self.name().to_owned(), cause: cause.to_string() }
    }
}

impl AgentSpec {
    pub fn parse_with(text: &str, find: ProfileFinder) -> Result<AgentSpec, AgentError> {
        let mut parts = parts(text);
        let mut spec = AgentSpec::named(parts.next().unwrap_or_default(), find)?;
        for part in parts {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            spec.set(&key.trim().to_lowercase(), value.trim(), find)?;
        }
        Ok(spec)
    }

    /// Parses it as a user's own program does, which reads the file after an `@`.
    pub fn parse_with_files(text: &str) -> Result<AgentSpec, AgentError> {
        AgentSpec::parse_with(text, &|path| ProfileFile::open(Path::new(""), path))
    }

    /// What follows the `@` in `text`, for a caller that must fetch a profile before it parses.
    pub fn profile_named(text: &str) -> Option<&str> {
        parts(text).find_map(profile_in)
    }

    fn named(name: &str, find: ProfileFinder) -> Result<AgentSpec, AgentError> {
        if let Some(name) = name.strip_prefix('@').map(str::trim) {
            let found =
                if name.is_empty() { Err("name a profile, as in @mine.partner".to_owned()) } else { find(name) };
            let file = found.map_err(|cause| AgentError::Profile { name: name.to_owned(), cause })?;
            let profile = Some(NamedProfile { name: Some(name.to_owned()), file });
            return Ok(AgentSpec { profile, ..AgentSpec::of(&IMITATION) });
        }
        let name = name.to_lowercase();
        let info = AGENTS.iter().find(|info| info.name == name).ok_or_else(|| AgentError::UnknownAgent {
            name: name.clone(),
            known: AGENTS.iter().map(|info| info.name).collect(),
        })?;
        Ok(AgentSpec::of(info))
    }

    fn of(info: &'static AgentInfo) -> AgentSpec {
        AgentSpec { info, values: vec![None; info.options.len()], partner: None, seated: Vec::new(), profile: None }
    }

    /// The profile's imitation of its partner.
    pub fn of_profile(profile: Arc<Profile>) -> AgentSpec {
        AgentSpec::of_file(ProfileFile::of(profile))
    }

    pub fn of_file(file: Arc<ProfileFile>) -> AgentSpec {
        AgentSpec { profile: Some(NamedProfile { name: None, file }), ..AgentSpec::of(&IMITATION) }
    }

    pub fn with_slips(mut self, percent: u8) -> AgentSpec {
        let places = self.info.options.iter().zip(&mut self.values);
        places.filter(|it| it.0.key == slips::OPTION.key).for_each(|it| *it.1 = Some(percent.to_string()));
        self
    }

    /// The same agent, told who sits in all the other seats.
    pub fn with_partner(mut self, partner: AgentSpec) -> AgentSpec {
        let places = self.info.options.iter().zip(&mut self.values);
        places.filter(|it| it.0.takes == Takes::Agent).for_each(|it| *it.1 = Some(partner.info.name.to_owned()));
        AgentSpec { partner: Some(Box::new(partner)), ..self }
    }

    pub fn profile(&self) -> Option<&Arc<Profile>> {
        self.profile.as_ref().map(|named| &named.file.profile)
    }

    /// The profile that it is told of. One that is given for any seat stands for the whole table.
    pub fn told_profile(&self) -> Option<&Arc<Profile>> {
        self.seated.iter().flatten().chain(self.partner.as_deref()).find_map(AgentSpec::profile)
    }

    /// Its own, and those that it is told of.
    fn profiles(&self) -> impl Iterator<Item = &NamedProfile> {
        let specs = self.seated.iter().flatten().chain(self.partner.as_deref()).chain([self]);
        specs.filter_map(|spec| spec.profile.as_ref())
    }

    /// The profile that it needs. It has at most one.
    pub fn profile_file(&self) -> Option<&Arc<ProfileFile>> {
        self.profiles().next().map(|named| &named.file)
    }

    /// # Errors
    /// If it has a profile that was learnt under other rules.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), AgentError> {
        self.profiles().try_for_each(|it| it.file.profile.check_rules(rules).map_err(|cause| it.refusal(cause)))
    }

    /// Its text for a server or a database, in which a profile goes by its id.
    pub fn portable(&self) -> String {
        self.text(|named| named.file.id())
    }

    /// Its text as a bot's name, which has no room for a long path.
    pub fn bot_name(&self) -> String {
        let short = self.text(|named| named.name().rsplit(['/', '\\']).next().unwrap_or_default());
        let fitting = [self.to_string(), short].into_iter().find(|name| name.chars().count() <= NAME_CHARS);
        fitting.unwrap_or_else(|| self.portable())
    }

    fn text(&self, name: fn(&NamedProfile) -> &str) -> String {
        let mut text = self.profile.as_ref().map_or_else(|| self.info.name.to_owned(), |it| format!("@{}", name(it)));
        for (option, value) in self.info.options.iter().zip(&self.values) {
            let partner = self.partner.as_ref().filter(|_| option.takes == Takes::Agent);
            if let Some(value) = partner.map(|partner| partner.text(name)).as_ref().or(value.as_ref()) {
                text += &format!(":{}={value}", option.key);
            }
        }
        text
    }

    fn unknown_option(&self, key: &str) -> AgentError {
        let known = self.info.options.iter().map(|option| option.key).collect();
        AgentError::UnknownOption { agent: self.info.name, key: key.to_owned(), known }
    }

    fn set(&mut self, key: &str, given: &str, find: ProfileFinder) -> Result<(), AgentError> {
        let value = &*given.to_lowercase();
        let (agent, options) = (self.info.name, self.info.options);
        let index = options.iter().position(|option| option.key == key);
        if let Some(partner) = self.partner.as_mut().filter(|_| index.is_none() || key == slips::OPTION.key) {
            return partner.set(key, given, find);
        }
        let index = index.ok_or_else(|| self.unknown_option(key))?;
        let option = &options[index];
        let checked = match option.takes {
            _ if option.values.contains(&value) => Some(value.to_owned()),
            Takes::Word => None,
            Takes::Number { most } => value.parse::<u32>().ok().filter(|&it| it <= most).map(|it| it.to_string()),
            Takes::Prior => value.parse::<Prior>().ok().map(|it| it.to_string()),
            Takes::Agent => {
                let partner = AgentSpec::named(given, find)?;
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

    /// Whether it may fit a reader to its partners, which takes far more memory than a game does.
    pub fn reads_partners(&self) -> bool {
        let is_own_kind = self.partner.as_ref().is_some_and(|partner| Kind::of(partner, 2) == Kind::Natural);
        let is_told = is_own_kind || self.told_profile().is_some_and(|profile| profile.is_used());
        self.info.name == "hat" || self.option("reasoning") == "conventions" && !is_told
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

    /// The built-in agent that it is told sits in `seat`.
    pub fn partner_in(&self, seat: usize) -> Option<&AgentSpec> {
        self.seated.get(seat).and_then(Option::as_ref).or(self.partner.as_deref()).filter(|it| it.profile.is_none())
    }

    /// The same agent, told who sits in each seat that is not `None`.
    ///
    /// # Errors
    /// If it has no option `partner`, if one of them cannot play from a seat's view, or if they have different profiles.
    pub fn told(self, seated: Vec<Option<AgentSpec>>) -> Result<AgentSpec, AgentError> {
        for partner in seated.iter().flatten() {
            if !self.info.options.iter().any(|option| option.takes == Takes::Agent) {
                return Err(self.unknown_option("partner"));
            }
            partner.policy()?;
        }
        let told = AgentSpec { seated, ..self };
        if let Some(other) = told.profiles().find(|named| Some(&named.file) != told.profile_file()) {
            return Err(other.refusal("an agent plays by one profile, and another is named too; keep one"));
        }
        Ok(told)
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
        (self.info.name, self.profile_file()) == (other.info.name, other.profile_file())
            && (&self.values, &self.partner, &self.seated) == (&other.values, &other.partner, &other.seated)
    }
}

impl Eq for AgentSpec {}

impl FromStr for AgentSpec {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<AgentSpec, AgentError> {
        AgentSpec::parse_with(text, &|_| Err("no profile can be named here".to_owned()))
    }
}

impl fmt::Display for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(NamedProfile::name))
    }
}

/// The name and the options. A path may hold colons, as on Windows, so it ends only where `:key=` follows.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let is_path = text.split(':').next().and_then(profile_in).is_some();
        let mut colons = text.match_indices(':').map(|(at, _)| at);
        let end = colons.find(|&at| !is_path || starts_with_key(&text[at + 1..]));
        rest = end.map(|end| &text[end + 1..]);
        Some(text[..end.unwrap_or(text.len())].trim())
    })
}

fn starts_with_key(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ').starts_with('=')
}

/// The profile in `@FILE` or `key=@FILE`.
fn profile_in(part: &str) -> Option<&str> {
    let value = part.split_once('=').filter(|_| starts_with_key(part)).map_or(part, |(_, value)| value);
    value.trim_start().strip_prefix('@').map(str::trim)
}
