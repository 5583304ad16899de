//! An error at a place in a formula's text.

use std::fmt;

/// Characters quoted on each side of the place.
const CONTEXT: usize = 30;

/// Displays as a message, a short excerpt, and a caret under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    excerpt: String,
    caret: usize,
}

impl SyntaxError {
    /// An error at byte `at` of `text`.
    pub fn new(text: &str, at: usize, message: impl Into<String>) -> Self {
        let (before, after) = text.split_at(at);
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or("").trim_start_matches('\u{feff}');
        let after = after.lines().next().unwrap_or("");
        let offset = before.chars().count();
        let mut quoted = String::from(if offset > CONTEXT { "..." } else { "" });
        quoted.extend(before.chars().skip(offset.saturating_sub(CONTEXT)).map(printable));
        let caret = quoted.chars().count();
        quoted.extend(after.chars().take(CONTEXT).map(printable));
        quoted.push_str(if after.chars().nth(CONTEXT).is_some() { "..." } else { "" });
        SyntaxError { message: message.into(), line, column: offset + 1, excerpt: quoted, caret }
    }
}

fn printable(c: char) -> char {
    if c.is_control() { ' ' } else { c }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 1 {
            write!(f, "line {}, ", self.line)?;
        }
        writeln!(f, "column {}: {}", self.column, self.message)?;
        write!(f, "  {}\n  {}^", self.excerpt, " ".repeat(self.caret))
    }
}

impl std::error::Error for SyntaxError {}
