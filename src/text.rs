//! Users' text in messages.

const EXCERPT_CHARS: usize = 40;

/// Quotes the start of `text`, with control characters escaped, so that no input floods or steers a terminal.
pub fn excerpt(text: &str) -> String {
    let mut quoted = String::from("`");
    for c in text.chars().take(EXCERPT_CHARS) {
        if c.is_control() {
            quoted.extend(c.escape_default());
        } else {
            quoted.push(c);
        }
    }
    if text.chars().nth(EXCERPT_CHARS).is_some() {
        quoted.push('…');
    }
    quoted + "`"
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
