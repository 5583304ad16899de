//! How serde reads a roster's values. Each may be in quotes or not, with spaces around it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use strum::VariantArray;
use toml::Value;

use crate::text::{excerpt, fold, suggest};

pub type Given<'de, T, D> = Result<Option<T>, <D as Deserializer<'de>>::Error>;

/// Any single value, as `parse` reads its text.
pub fn parsed<'de, D: Deserializer<'de>, T, E: Display>(
    value: D,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Given<'de, T, D> {
    let text = match Value::deserialize(value)? {
        Value::String(text) => text,
        Value::Array(_) | Value::Table(_) => return Err(D::Error::custom("it takes one value, not a list or a table")),
        value => value.to_string(),
    };
    parse(text.trim()).map(Some).map_err(D::Error::custom)
}

pub fn from_text<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(value: D) -> Given<'de, T, D> {
    parsed(value, str::parse)
}

pub fn number<'de, D: Deserializer<'de>, T: FromStr + PartialOrd + Display>(
    value: D,
    range: RangeInclusive<T>,
) -> Given<'de, T, D> {
    parsed(value, |text| {
        let number = text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|number| range.contains(number));
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        number.ok_or_else(|| format!("{} is not a {kind} from {} to {}", excerpt(text), range.start(), range.end()))
    })
}

pub fn choice<'de, D: Deserializer<'de>, T: VariantArray + Copy + Display>(value: D) -> Given<'de, T, D> {
    parsed(value, |text| one_of(T::VARIANTS, text))
}

pub fn flag<'de, D: Deserializer<'de>>(value: D) -> Given<'de, bool, D> {
    parsed(value, |text| one_of(&[true, false], text))
}

fn one_of<T: Copy + Display>(choices: &[T], text: &str) -> Result<T, String> {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    let hint = || suggest(text, &Vec::from_iter(names.iter().map(String::as_str)));
    let chosen = names.iter().position(|name| fold(name) == fold(text));
    chosen.map(|index| choices[index]).ok_or_else(|| format!("it is {}; {}", excerpt(text), hint()))
}

/// A program and its arguments, as a shell's line or as a list.
pub fn command<'de, D: Deserializer<'de>>(value: D) -> Given<'de, Vec<String>, D> {
    let words: Option<Vec<String>> = match Value::deserialize(value)? {
        Value::String(line) => split_command(&line),
        list => list.try_into().ok(),
    };
    let shape = "it must be a line with its quotes closed, or a list of strings such as [\"python3\", \"bot.py\"]";
    words.filter(|words| !words.is_empty()).map(Some).ok_or_else(|| D::Error::custom(shape))
}

/// Variables of a program's environment, as a table.
pub fn variables<'de, D: Deserializer<'de>>(value: D) -> Given<'de, BTreeMap<String, String>, D> {
    let Value::Table(table) = Value::deserialize(value)? else {
        return Err(D::Error::custom("it must be a table, such as { DEPTH = \"3\" }"));
    };
    let variable = |(name, value): (String, Value)| {
        let refused = |cause| Err(D::Error::custom(format!("{} {cause}", excerpt(&name))));
        match value {
            _ if name.is_empty() || name.contains(['=', '\0']) => refused("is no name for a variable"),
            _ if name.starts_with("HANABI_BOT_") || ["HANABI_SERVER", "HANABI_API_KEY"].contains(&&*name) => {
                refused("is set by the tournament; drop it")
            }
            Value::Array(_) | Value::Table(_) => refused("takes one value, not a list or a table"),
            Value::String(text) if text.contains('\0') => refused("holds a null character"),
            Value::String(text) => Ok((name, text)),
            value => Ok((name, value.to_string())),
        }
    };
    table.into_iter().map(variable).collect::<Result<_, _>>().map(Some)
}

/// The words of a line as a shell splits it, but with the backslashes of Windows paths kept. `None` if a quote is open.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    // No command can hold this character, so it can stand in for a backslash that escapes nothing.
    const KEPT: char = '\0';
    let (mut masked, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('\\') {
        masked += before;
        let starts_word = masked.chars().last().is_none_or(|c| c.is_whitespace() || "\"'".contains(c));
        let starts_name = |text: &str| text.starts_with(|c: char| c.is_alphanumeric() || "._".contains(c));
        rest = after;
        match after.strip_prefix('\\') {
            // Two start a network path, and elsewhere stand for one.
            Some(name) => {
                masked.extend([if starts_word && starts_name(name) { KEPT } else { '\\' }; 2]);
                rest = name;
            }
            None => masked.push(if starts_name(after) { KEPT } else { '\\' }),
        }
    }
    Some(shell_words::split(&(masked + rest)).ok()?.iter().map(|word| word.replace(KEPT, "\\")).collect())
}
