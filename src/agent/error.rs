use crate::text::{excerpt, printable, suggest};

const MOST_PATH_CHARS: usize = 120;

/// Why a built-in agent cannot be made from its name and options.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// No built-in agent has the name.
    #[error("there is no agent {}; {}", excerpt(name), if name.contains('.') { "write @ before a profile's file".to_owned() } else { suggest(name, known) })]
    #[non_exhaustive]
    UnknownAgent { name: String, known: Vec<&'static str> },
    /// The agent has no option with the key.
    #[error("`{agent}` has no option {}; {}", excerpt(key), suggest(key, known))]
    #[non_exhaustive]
    UnknownOption { agent: &'static str, key: String, known: Vec<&'static str> },
    /// The option does not take the value.
    #[error("{} is no value of the option `{key}`; write {key}=VALUE with {expected}", excerpt(value))]
    #[non_exhaustive]
    InvalidValue { key: &'static str, value: String, expected: String },
    /// An option is given more than once.
    #[error("the option `{key}` of `{agent}` is given twice; keep one")]
    #[non_exhaustive]
    RepeatedOption { agent: &'static str, key: &'static str },
    /// The agent sees its own hand, so it cannot play from a seat's view or be simulated as a partner.
    #[error("`{agent}` sees its own hand, so it runs only in local evaluations; choose another agent")]
    #[non_exhaustive]
    NeedsFullSight { agent: String },
    /// The profile after an `@` cannot be found or read, or is for other rules.
    #[error("@{}: {cause}", end_of(name))]
    #[non_exhaustive]
    Profile { name: String, cause: String },
    /// A record that no agent can advise on.
    #[doc(hidden)]
    #[error("{0}")]
    NoAdvice(String),
}

/// It is the end of a path that tells most.
fn end_of(path: &str) -> String {
    match path.char_indices().nth_back(MOST_PATH_CHARS) {
        Some((start, _)) => format!("…{}", printable(&path[start..])),
        None => printable(path),
    }
}
