//! The keys of a TOML table, as people type them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use toml::{Table, Value};

use crate::arena::ArenaError;
use crate::text::{excerpt, fold, suggest};

pub(super) struct Keys {
    /// Starts each message, such as "bot 2: ".
    place: String,
    values: Vec<(&'static str, Value)>,
}

impl Keys {
    /// Matches each key of `table` with one of `known`, whatever its case and punctuation.
    pub fn new(table: Table, known: &[&'static str], place: String) -> Result<Keys, ArenaError> {
        let mut keys = Keys { place, values: Vec::new() };
        for (given, value) in table {
            // `deal` is not `deals`, but either form of `bot` names the list.
            let folded = fold(&given);
            let matches = |key: &&&str| fold(key) == folded || (**key, folded.as_str()) == ("bot", "bots");
            let Some(&key) = known.iter().find(matches) else {
                let (place, given, hint) = (&keys.place, excerpt(&given), suggest(&given, known));
                return Err(ArenaError(format!("{place}there is no key {given}; {hint}")));
            };
            if keys.has(key) {
                return Err(keys.error(key, "is given twice; keep one"));
            }
            keys.values.push((key, value));
        }
        Ok(keys)
    }

    pub fn error(&self, key: &str, cause: impl Display) -> ArenaError {
        ArenaError(format!("{}`{key}` {cause}", self.place))
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    /// Any single value, as it was written, without the spaces around it.
    pub fn text(&self, key: &str) -> Result<Option<String>, ArenaError> {
        match self.get(key) {
            Some(Value::String(text)) => Ok(Some(text.trim().to_owned())),
            Some(Value::Array(_) | Value::Table(_)) => Err(self.error(key, "takes one value, not a list or a table")),
            value => Ok(value.map(Value::to_string)),
        }
    }

    pub fn parse<T, E: Display>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, ArenaError> {
        let parsed = self.text(key)?.map(|text| parse(&text)).transpose();
        parsed.map_err(|cause| self.error(key, format!("is wrong: {cause}")))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, ArenaError> {
        self.parse(key, |text| {
            let number = text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|number| range.contains(number));
            let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
            number.ok_or_else(|| format!("{} is not a {kind} from {} to {}", excerpt(text), range.start(), range.end()))
        })
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, ArenaError> {
        self.parse(key, |text| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            let chosen = choices.iter().find(|(name, _)| fold(name) == fold(text));
            chosen.map(|(_, value)| *value).ok_or_else(|| format!("it is {}; {}", excerpt(text), suggest(text, &names)))
        })
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, ArenaError> {
        self.choice(key, &[("true", true), ("false", false)])
    }
}
