//! Plain text as sentences of words and signs, without Markdown's.

use super::markup::BOX_START;

/// The first word of an item in a list, whatever its bullet or number.
pub const BULLET: &str = "•";

const DECORATION: &str = "*`_#$\"'[]|";
/// Every other symbol outside ASCII is decoration too.
const SIGNS: &str = "⟦⟧•—≠≤≥¬×·−±❌";

#[derive(Default)]
pub struct Sentence<'a> {
    pub words: Vec<&'a str>,
    /// Its full stop, exclamation mark or question mark.
    pub end: Option<&'a str>,
    pub starts_line: bool,
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let mut found = Vec::new();
    let mut open = Sentence::default();
    for line in text.lines().map(|line| line.trim_start_matches([' ', '\t', '>'])).filter(|line| !is_fence(line)) {
        open.starts_line |= open.words.is_empty();
        let mut depth = 0_usize;
        for (word, next) in line_words(line) {
            depth = (depth + usize::from(word == "(")).saturating_sub(usize::from(word == ")"));
            let is_glued = next.is_some_and(|c| c.is_alphanumeric() || c == '\\');
            if [".", "!", "?"].contains(&word) && depth == 0 && !is_glued {
                found.push(Sentence { end: Some(word), ..std::mem::take(&mut open) });
            } else {
                open.words.push(word);
            }
        }
        match open.words[..] {
            // What a colon or a heading announces may come on a later line.
            [.., ":" | "=" | BOX_START] | [.., "answer" | "move", "is"] => {}
            ["answer" | "move"] | [_, "answer" | "move"] => open.words.push(":"),
            _ => found.push(std::mem::take(&mut open)),
        }
    }
    found.push(open);
    found.retain(|sentence| !sentence.words.is_empty());
    found
}

fn is_fence(line: &str) -> bool {
    let language = line.trim_end().strip_prefix("```");
    language.is_some_and(|it| it.chars().all(char::is_alphabetic)) || line.trim_end().chars().all(|c| c == '-')
}

/// Each word or sign, and the character after it.
fn line_words(line: &str) -> Vec<(&str, Option<char>)> {
    let chars = Vec::from_iter(line.char_indices());
    let at = |place: usize| chars.get(place).map_or(' ', |&(_, c)| c);
    let is_in_word = |place: usize| match (at(place.wrapping_sub(1)), at(place), at(place + 1)) {
        (before, '.', after) => after.is_ascii_digit() && !before.is_alphabetic() && before != '.',
        (before, ',', after) => before.is_ascii_digit() && after.is_ascii_digit(),
        (before, '\'' | '-', after) => before.is_alphabetic() && after.is_alphabetic(),
        (_, c, _) => c.is_alphanumeric(),
    };
    let (mut words, mut place) = (Vec::new(), 0);
    while let Some(&(start, c)) = chars.get(place) {
        let length = (place..chars.len()).take_while(|&place| is_in_word(place)).count();
        place += length.max(1);
        if length > 0 || SIGNS.contains(c) || c.is_ascii_punctuation() && !DECORATION.contains(c) {
            let next = chars.get(place);
            words.push((&line[start..next.map_or(line.len(), |it| it.0)], next.map(|it| it.1)));
        }
    }
    let marker = match words[..] {
        _ if line.starts_with("* ") => 0,
        [("-" | "+", _), _, ..] => 1,
        [(number, _), ("." | ")", Some(' ' | '*')), _, ..] if number.parse::<u8>().is_ok() => 2,
        _ => return words,
    };
    words.splice(..marker, [(BULLET, None)]);
    words
}
