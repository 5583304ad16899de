//! TOML as people type it, read into a struct that serde describes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};
use toml_parser::{Source, lexer::TokenKind};

use super::FormatError;
use crate::text::{excerpt, fold, suggest};

/// Parsing takes about 100 bytes for a token, and 2 kB for a table. These leave room for the largest roster.
const MOST_TOKENS: usize = 500_000;
const MOST_NESTED: usize = 20_000;

/// Parses TOML, also with the no-break spaces and curly quotes that a word processor or a web page puts in.
pub fn parse(text: &str) -> Result<Table, FormatError> {
    let retyped = || text.replace('\u{a0}', " ").replace(['“', '”'], "\"");
    parse_as_typed(text).or_else(|error| parse_as_typed(&retyped()).map_err(|_| error))
}

fn check_size(text: &str) -> Result<(), FormatError> {
    use TokenKind::{Dot, LeftCurlyBracket, LeftSquareBracket};
    let tokens = || Source::new(text).lex().map(|token| token.kind());
    let mut openings = tokens().filter(|kind| matches!(kind, Dot | LeftCurlyBracket | LeftSquareBracket));
    if tokens().nth(MOST_TOKENS).is_some() || openings.nth(MOST_NESTED).is_some() {
        let limits = format!("{MOST_TOKENS} words and signs of TOML, or {MOST_NESTED} lists and tables");
        return Err(FormatError(format!("it has over {limits}; split it")));
    }
    Ok(())
}

/// An error gives the line and a short excerpt, where the library's would quote the whole line.
fn parse_as_typed(text: &str) -> Result<Table, FormatError> {
    check_size(text)?;
    text.parse().map_err(|error: toml::de::Error| {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
        let cause: String = error.message().chars().take(200).collect();
        let number = before.matches('\n').count() + 1;
        FormatError(format!("line {number} is not valid TOML: {cause}, in {}", excerpt(line.trim())))
    })
}

/// The keys of a struct, in its order.
pub fn keys<T: Default + Serialize>() -> Vec<String> {
    let fields = serde_json::to_value(T::default()).unwrap_or_default();
    fields.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect()
}

/// Spells each key as `T` does, whatever its case and punctuation.
pub fn respell<T: Default + Serialize>(given: impl IntoIterator<Item = (String, Value)>) -> Result<Table, FormatError> {
    let (known, mut table) = (keys::<T>(), Table::new());
    for (typed, value) in given {
        let Some(key) = known.iter().find(|key| fold(key) == fold(&typed)) else {
            let hint = suggest(&typed, &Vec::from_iter(known.iter().map(String::as_str)));
            return Err(FormatError(format!("there is no key {}; {hint}", excerpt(&typed))));
        };
        if table.insert(key.clone(), value).is_some() {
            return Err(FormatError(format!("`{key}` is given twice; keep one")));
        }
    }
    Ok(table)
}

/// Reads a table, with any spelling of its keys. An error names the key.
pub fn read<T: Default + Serialize + DeserializeOwned>(table: Table) -> Result<T, FormatError> {
    serde_path_to_error::deserialize(respell::<T>(table)?)
        .map_err(|error| FormatError(format!("`{}` is wrong: {}", error.path(), error.inner().message())))
}
