//! JSON values that know their place in the file, and forgive letter case and quoted numbers.

use std::fmt::Display;
use std::io::Read;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::formats::FormatError;
use crate::text::{excerpt, fold, suggest};

/// The longest game has a few thousand values, and each takes up to a hundred times its text once it is parsed.
const MOST_VALUES: usize = 20_000;

/// The text of each game of a file: JSON values one after another, or a list of them. Comments are allowed.
pub fn split(text: &str) -> Result<Vec<Box<RawValue>>, FormatError> {
    let mut bare = String::new();
    // The last line end closes a final comment.
    let stripped = json_comments::StripComments::new(text.as_bytes().chain(&b"\n"[..])).read_to_string(&mut bare);
    let json = without_trailing_commas(if stripped.is_ok() { &bare } else { text });
    let values = serde_json::Deserializer::from_slice(&json).into_iter().collect::<Result<Vec<Box<RawValue>>, _>>();
    let values = values.map_err(invalid)?;
    match &values[..] {
        [list] if list.get().starts_with('[') => serde_json::from_str(list.get()).map_err(invalid),
        _ => Ok(values),
    }
}

pub fn parse(game: &RawValue) -> Result<Value, FormatError> {
    if unquoted(game.get()).filter(|(_, byte)| b",[{".contains(byte)).nth(MOST_VALUES).is_some() {
        return Err(FormatError(format!(
            "the game holds over {MOST_VALUES} JSON values, which is more than any needs"
        )));
    }
    serde_json::from_str(game.get()).map_err(invalid)
}

fn invalid(error: serde_json::Error) -> FormatError {
    FormatError(format!("the game is not valid JSON: {error}"))
}

/// The bytes outside strings, with their places. A string leaves its closing quote, and space leaves nothing.
fn unquoted(json: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quoted, mut escaped) = (false, false);
    json.bytes().enumerate().filter(move |&(_, byte)| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !quoted && !byte.is_ascii_whitespace()
    })
}

/// Blanks the comma that is left when someone deletes a list's last item. Lines and columns keep their numbers.
fn without_trailing_commas(json: &str) -> Vec<u8> {
    let (mut bytes, mut comma) = (json.as_bytes().to_vec(), None);
    for (index, byte) in unquoted(json) {
        if let (b']' | b'}', Some(comma)) = (byte, comma) {
            bytes[comma] = b' ';
        }
        comma = (byte == b',').then_some(index);
    }
    bytes
}

pub struct JsonNode<'a> {
    pub value: &'a Value,
    path: String,
}

impl<'a> JsonNode<'a> {
    pub fn root(value: &'a Value) -> JsonNode<'a> {
        JsonNode { value, path: String::new() }
    }

    pub fn error(&self, cause: impl Display) -> FormatError {
        FormatError(if self.path.is_empty() { cause.to_string() } else { format!("`{}`: {cause}", self.path) })
    }

    fn expected(&self, what: &str) -> FormatError {
        self.error(format!("expected {what}, but found {}", excerpt(&self.value.to_string())))
    }

    pub fn is_null(&self) -> bool {
        self.value.is_null()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value.as_object().into_iter().flat_map(|object| object.keys().map(String::as_str))
    }

    /// The member under the first of `names` that is present and not null.
    pub fn get(&self, names: &[&str]) -> Option<JsonNode<'a>> {
        let object = self.value.as_object()?;
        names.iter().find_map(|&name| {
            let loosely = || object.iter().find(|(key, _)| fold(key) == fold(name)).map(|(_, value)| value);
            let value = object.get(name).or_else(loosely).filter(|value| !value.is_null())?;
            Some(JsonNode {
                value,
                path: if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) },
            })
        })
    }

    pub fn require(&self, names: &[&str]) -> Result<JsonNode<'a>, FormatError> {
        if !self.value.is_object() {
            return Err(self.expected("an object"));
        }
        self.get(names).ok_or_else(|| {
            let misspelt =
                self.keys().take(50).find(|&key| key != names[0] && suggest(key, &names[..1]).ends_with('?'));
            let hint = misspelt.map(|key| format!("; is {} meant to be it?", excerpt(key))).unwrap_or_default();
            self.error(format!("the key `{}` is missing{hint}", names[0]))
        })
    }

    pub fn items(&self) -> Result<impl Iterator<Item = JsonNode<'a>> + use<'a>, FormatError> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        let path = self.path.clone();
        Ok(items.iter().enumerate().map(move |(index, value)| JsonNode { value, path: format!("{path}[{index}]") }))
    }

    pub fn text(&self) -> Result<String, FormatError> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.expected("text")),
        }
    }

    /// A whole number in its digits, or else a name in lower case with no punctuation.
    pub fn word(&self) -> Result<String, FormatError> {
        self.integer().map(|number| number.to_string()).or_else(|_| Ok(fold(&self.text()?)))
    }

    pub fn integer(&self) -> Result<i64, FormatError> {
        let number = self.value.as_f64().or_else(|| self.value.as_str()?.trim().parse().ok());
        let whole = number.filter(|number| number.fract() == 0.0).map(|number| number as i64);
        whole.ok_or_else(|| self.expected("a whole number"))
    }

    pub fn byte(&self) -> Result<u8, FormatError> {
        self.integer()?.try_into().map_err(|_| self.expected("a number from 0 to 255"))
    }

    /// A seed has 64 bits, more than a number in JSON may have, so it is written in quotes.
    pub fn seed(&self) -> Result<u64, FormatError> {
        self.text()?.trim().parse().map_err(|_| self.expected("a whole number in quotes"))
    }

    pub fn boolean(&self) -> Result<bool, FormatError> {
        match fold(&self.value.to_string()).as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }
}
