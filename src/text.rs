//! Users' text, and odds, in messages.

const EXCERPT_CHARS: usize = 40;
pub const REPLACED_LETTER: &str = "\u{fffd} stands for a character that was not saved as UTF-8; save its file as UTF-8";

/// Quotes the start of `text`, with unseen characters escaped, so that no input floods or steers a terminal.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_CHARS).collect();
    let quoted: String = escaped(&start, |c, before| c.is_control() || is_invisible(c, before));
    let quoted = format!("`{quoted}{}`", if start.len() < text.len() { "…" } else { "" });
    if start.contains(char::REPLACEMENT_CHARACTER) { format!("{quoted} ({REPLACED_LETTER})") } else { quoted }
}

/// `text` with each invisible or direction-changing character written as its number.
pub fn visible(text: &str) -> String {
    escaped(text, is_invisible)
}

/// `text` with its line breaks, and with every other character that could steer a terminal written as its number.
pub fn printable(text: &str) -> String {
    escaped(text, |c, before| c.is_control() && !matches!(c, '\n' | '\t') || is_invisible(c, before))
}

/// Only a certainty is shown as 0% or 100%.
pub fn percent(chance: f64) -> String {
    match format!("{:.0}%", chance * 100.0) {
        shown if shown == "0%" && chance > 0.0 => "<1%".to_owned(),
        shown if shown == "100%" && chance < 1.0 => ">99%".to_owned(),
        shown => shown,
    }
}

fn escaped(text: &str, needs_escape: impl Fn(char, char) -> bool) -> String {
    let mut written = String::with_capacity(text.len());
    for (c, before) in text.chars().zip(std::iter::once(' ').chain(text.chars())) {
        if needs_escape(c, before) {
            written.extend(c.escape_default());
        } else {
            written.push(c);
        }
    }
    written
}

/// Unicode's default-ignorable characters and its line breaks. Joiners and variation selectors are part of other
/// scripts' words and of emoji, so they pass there.
fn is_invisible(c: char, before: char) -> bool {
    match u32::from(c) {
        0x200c | 0x200d | 0xfe00..=0xfe0f => before.is_ascii() || before == c,
        0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f => true,
        0x2028..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfeff | 0xffa0 | 0xfff0..=0xfffb => true,
        0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff => true,
        _ => false,
    }
}

/// Points from an unknown `word` to the closest of `known`, or lists them all.
pub fn suggest(word: &str, known: &[&str]) -> String {
    let word: String = word.chars().take(EXCERPT_CHARS).collect();
    let word = word.to_lowercase();
    let closest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((likeness, name)) if likeness > 0.8 => format!("did you mean `{name}`?"),
        _ if known.is_empty() => "there are none".to_owned(),
        _ => format!("use one of {}", known.join(", ")),
    }
}

/// Keeps letters and digits, in lower case, so that `Clue-Tokens` matches `clue_tokens`.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
