//! A reply as plain text: without the model's thoughts, and without the tags, JSON and LaTeX around its answer.

use serde_json::Value;

/// These stand around whatever the reply's own markup sets apart as its answer.
pub const BOX_START: &str = "⟦";
pub const BOX_END: &str = "⟧";

const THOUGHT_TAGS: [&str; 9] =
    ["think", "thinking", "thought", "thoughts", "reason", "reasoning", "reflection", "scratchpad", "analysis"];
const ANSWER_TAGS: [&str; 6] = ["answer", "final", "final_answer", "final_move", "move", "action"];
const LONGEST_TAG: usize = 32;
const SPELLINGS: [(&str, &str); 26] = [
    ("[think]", "<think>"),
    ("[/think]", "</think>"),
    ("◁", "<"),
    ("▷", ">"),
    ("<|channel|>analysis", "<think>"),
    ("<|channel|>final", "</think>"),
    ("assistantfinal", "</think>"),
    ("<|begin_of_box|>", BOX_START),
    ("<|end_of_box|>", BOX_END),
    ("\r", "\n"),
    ("’", "'"),
    ("：", ":"),
    ("。", ". "),
    ("…", "..."),
    ("≈", "="),
    ("–", "-"),
    // Most often a dash or a quote of another encoding.
    ("\u{fffd}", "—"),
    ("→", "—"),
    ("->", "—"),
    ("⁄", "/"),
    ("÷", "/"),
    ("½", " 1/2"),
    ("⅓", " 1/3"),
    ("⅔", " 2/3"),
    ("¼", " 1/4"),
    ("¾", " 3/4"),
];
/// The first of these that an object has holds its answer.
const ANSWER_KEYS: [&str; 7] = ["final_answer", "final answer", "final_move", "move", "answer", "action", "type"];
/// These complete a move whose answer key holds only its verb.
const DETAIL_KEYS: [&str; 10] = ["target", "player", "seat", "to", "slot", "colour", "color", "rank", "value", "clue"];
const LATEX_STYLES: [&str; 10] =
    ["text", "textbf", "texttt", "textit", "mathrm", "mathbf", "displaystyle", "left", "right", "quad"];

/// In lower case.
pub fn plain(reply: &str) -> String {
    let spelt = SPELLINGS.iter().fold(reply.to_lowercase(), |text, (from, to)| text.replace(from, to));
    without_latex(&without_json(&without_tags(&spelt)))
}

fn without_tags(mut rest: &str) -> String {
    let (mut said, mut is_thinking) = (String::new(), false);
    while let Some((before, after)) = rest.split_once('<') {
        let end = after.bytes().take(LONGEST_TAG).position(|byte| byte == b'>');
        let tag = end.map(|end| &after[..end]).filter(|tag| tag.chars().all(is_in_tag));
        rest = &after[tag.map_or(0, |tag| tag.len() + 1)..];
        let shown = match tag.map(tag_name) {
            None => "<",
            Some((name, false)) if ANSWER_TAGS.contains(&name) => "\nfinal answer: ",
            Some(("b" | "i" | "em" | "strong" | "code", _)) => " ",
            Some(_) => "\n",
        };
        if !is_thinking {
            said.extend([before, shown]);
        }
        if let Some((_, closes)) = tag.map(tag_name).filter(|(name, _)| THOUGHT_TAGS.contains(name)) {
            // Some servers put the opening tag in the prompt.
            if closes && !is_thinking {
                said.clear();
            }
            is_thinking = !closes;
        }
    }
    if is_thinking { said } else { said + rest }
}

fn is_in_tag(c: char) -> bool {
    c.is_ascii_alphabetic() || "/|_:".contains(c)
}

/// Its name, and whether it closes.
fn tag_name(tag: &str) -> (&str, bool) {
    let tag = tag.trim_matches('|');
    let closed = tag.strip_prefix('/').or(tag.strip_prefix("end_of_"));
    let name = closed.unwrap_or(tag.trim_start_matches("begin_of_"));
    (name.rsplit(':').next().unwrap_or(name), closed.is_some())
}

/// Leaves only the answer of an object, so that its other fields are never taken for one.
fn without_json(text: &str) -> String {
    let shortened = || {
        let (start, _) = text.match_indices('{').find(|(at, _)| text[at + 1..].trim_start().starts_with('"'))?;
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let answer = json_answer(&values.next()?.ok()?);
        let answer = answer.map_or("json".to_owned(), |answer| format!("{BOX_START}{answer}{BOX_END}"));
        Some(format!("{}{answer}{}", &text[..start], &text[start + values.byte_offset()..]))
    };
    shortened().unwrap_or_else(|| text.to_owned())
}

fn json_answer(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Object(fields) => {
            let answer = json_answer(ANSWER_KEYS.iter().find_map(|&key| fields.get(key))?)?;
            let is_verb = ["play", "discard", "clue", "hint"].contains(&answer.as_str());
            let details = DETAIL_KEYS.iter().filter(|_| is_verb).filter_map(|&key| json_answer(fields.get(key)?));
            Some(details.fold(answer, |text, detail| format!("{text} {detail}")))
        }
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) => None,
    }
}

fn without_latex(mut rest: &str) -> String {
    // What each open brace, and the next one to open, turns into when it closes.
    let (mut said, mut closers, mut next_closer) = (String::new(), Vec::new(), " ");
    while let Some(at) = rest.find(['\\', '{', '}']) {
        let (sign, after) = rest[at..].split_at(1);
        said.push_str(&rest[..at]);
        rest = after;
        match sign {
            "{" => closers.push(std::mem::replace(&mut next_closer, " ")),
            "}" => said.push_str(closers.pop().unwrap_or(" ")),
            _ => {
                let name;
                (name, rest) = after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
                match name {
                    "boxed" | "fbox" => {
                        said.push_str(BOX_START);
                        next_closer = BOX_END;
                    }
                    "frac" | "dfrac" | "tfrac" => next_closer = "/",
                    "approx" => said.push('='),
                    "" => rest = rest.strip_prefix(['(', ')', '[', ']', ',', ';', '!']).unwrap_or(rest),
                    style if LATEX_STYLES.contains(&style) => {}
                    // It may change the meaning, so it stays, as a word that no answer has.
                    other => said.extend(["\\", other]),
                }
                said.push(' ');
            }
        }
    }
    said + rest
}
