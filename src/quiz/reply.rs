//! The yes, no or probability that a reply states.

use crate::language::{AnswerForm, Words, is_among, is_comment, past};

const LABELS: &[&str] = &["answer", "conclusion", "verdict"];
const APPROXIMATELY: &str = "about approximately approx roughly around exactly ~";
/// The left side of an equation starts with one of these, or is arithmetic.
const PROBABILITY: &str = "probability chance p pr prob";

pub struct TruthForm;

impl AnswerForm for TruthForm {
    type Answer = bool;
    const LABELS: &'static [&'static str] = LABELS;
    const IS_EVERYDAY: bool = true;

    fn read<'a>(&self, words: Words<'a>) -> Option<(bool, Words<'a>)> {
        match words.strip_prefix(&["the", "statement", "is"]).unwrap_or(words) {
            ["yes" | "true", rest @ ..] => Some((true, rest)),
            ["no" | "false", rest @ ..] => Some((false, rest)),
            _ => None,
        }
    }
}

/// A probability as it was written. It equals any that it may be a rounding of.
#[derive(Clone, Copy)]
pub struct WrittenOdds {
    pub value: f64,
    /// A unit in its last decimal place, or 0 if it is exact.
    rounding: f64,
}

impl PartialEq for WrittenOdds {
    fn eq(&self, other: &Self) -> bool {
        let is_same_precision = self.rounding == other.rounding;
        (self.value - other.value).abs() < if is_same_precision { 1e-9 } else { self.rounding.max(other.rounding) }
    }
}

pub struct OddsForm;

impl AnswerForm for OddsForm {
    type Answer = WrittenOdds;
    const LABELS: &'static [&'static str] = LABELS;
    const IS_EVERYDAY: bool = true;

    /// Of "P(red) = 1 - 4/6 = 1/3 = 0.33", the most exact side that is a number. The last must be one.
    fn read<'a>(&self, mut words: Words<'a>) -> Option<(WrittenOdds, Words<'a>)> {
        let mut best = None::<WrittenOdds>;
        loop {
            let Some((side, rest)) = odds(words).filter(|(_, rest)| ends_side(rest)) else {
                words = past_expression(words)?;
                continue;
            };
            let known = best.unwrap_or(side);
            best = Some(if side.rounding < known.rounding { side } else { known }).filter(|_| side == known);
            match rest {
                ["=", next @ ..] if best.is_some() => words = next,
                _ => return Some((best?, rest)),
            }
        }
    }
}

fn ends_side(rest: Words) -> bool {
    match rest {
        ["=" | "or", ..] => true,
        // A product.
        ["(", _, "/", _, ")", "=", ..] => false,
        // A ratio, or a list.
        [":" | ",", next, ..] if next.starts_with(char::is_numeric) => odds(&rest[1..]).is_some(),
        // A minus sign or a range, unless a word follows.
        ["-" | "to", next, ..] => next.len() > 2 && next.chars().all(char::is_alphabetic),
        _ => is_comment(rest),
    }
}

/// The words after the next `=` or "is", where those before it name a probability or work one out.
fn past_expression<'a>(words: Words<'a>) -> Option<Words<'a>> {
    let is_named = past(words, "the").first().is_some_and(|word| is_among(word, PROBABILITY));
    let mut depth = 0;
    for (place, &word) in words.iter().enumerate() {
        let rest = &words[place + 1..];
        match word {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ if depth > 0 => {}
            "=" => return Some(rest),
            "is" | ":" if is_named && odds(rest).is_some() => return Some(rest),
            "," | ";" | "if" | "or" => return None,
            _ if !is_named && word.starts_with(char::is_alphabetic) && !is_among(word, "times cdot x c") => {
                return None;
            }
            _ => {}
        }
    }
    None
}

fn odds<'a>(words: Words<'a>) -> Option<(WrittenOdds, Words<'a>)> {
    let exact = |value| WrittenOdds { value, rounding: 0.0 };
    let (found, rest) = match past(words, APPROXIMATELY) {
        ["(", part, "/", whole, ")", rest @ ..]
        | [part, "of", "the", whole, rest @ ..]
        | [part, "/" | "in" | "of" | "over", whole, rest @ ..]
        | [part, "out", "of", whole, rest @ ..] => (exact(count(part)? / count(whole)?), rest),
        [number, "%" | "percent", rest @ ..] => (decimal(&number.replace(',', "."), 100.0)?, rest),
        [part, whole, rest @ ..] if parts(whole).is_some() => (exact(count(part)? / parts(whole)?), rest),
        [word, rest @ ..] => match (word.split_once('-'), word.strip_prefix("0,")) {
            (Some((part, whole)), _) => (exact(count(part)? / parts(whole)?), rest),
            (_, Some(places)) => (decimal(&format!("0.{places}"), 1.0)?, rest),
            _ if *word == "zero" => (exact(0.0), rest),
            _ => (decimal(word, 1.0)?, rest),
        },
        [] => return None,
    };
    (0.0..=1.0)
        .contains(&found.value)
        .then_some((found, past(rest, "chance probability possible remaining unseen cards hands cases")))
}

fn decimal(text: &str, whole: f64) -> Option<WrittenOdds> {
    let places = text.split_once('.').map_or(0, |(_, places)| places.len().min(8) as i32);
    let rounding = if places == 0 && whole == 1.0 { 0.0 } else { 0.1_f64.powi(places) / whole };
    Some(WrittenOdds { value: text.parse::<f64>().ok()? / whole, rounding })
}

fn count(word: &str) -> Option<f64> {
    let spelt = ["zero", "one", "two", "three", "four", "five", "six"].iter().position(|&it| it == word);
    spelt.or_else(|| word.parse().ok()).map(|count| count as f64)
}

/// How many of these make a whole.
fn parts(word: &str) -> Option<f64> {
    let place = ["half", "third", "quarter", "fifth", "sixth"].iter().position(|&it| it == word.trim_end_matches('s'));
    place.map(|place| place as f64 + 2.0)
}
