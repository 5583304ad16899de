//! Marking the replies to a quiz.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::QuestionKind;
use crate::language::without_thoughts;
use crate::stats::{Estimate, wilson};

/// A probability is right if it is this close.
const TOLERANCE: f64 = 0.0051;

/// A question's line, with the reply to it.
#[derive(Clone, Debug, Deserialize)]
pub struct Response {
    pub id: String,
    pub pair: String,
    pub kind: QuestionKind,
    #[serde(deserialize_with = "whole_number")]
    pub order: u8,
    pub answer: String,
    /// Free text, or a bare `true`, `false` or number.
    pub response: serde_json::Value,
}

/// A data frame may have turned it into `1.0` or `"1"`.
fn whole_number<'de, D: serde::Deserializer<'de>>(value: D) -> Result<u8, D::Error> {
    let text = serde_json::Value::deserialize(value)?.to_string();
    text.trim_matches('"')
        .trim_end_matches(".0")
        .parse()
        .map_err(|_| serde::de::Error::custom("`order` is no whole number"))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reply {
    Truth(bool),
    Odds(f64),
}

/// What follows the last `Answer:`, or else the last word that is an answer of the wanted sort.
fn read_reply(text: &str, wants_odds: bool) -> Option<Reply> {
    let lower = text.to_lowercase().replace(" / ", "/").replace(" %", "%").replace("}{", "/");
    let said = without_thoughts(&lower);
    let replies =
        |text: &str| {
            let words =
                text.split(|c: char| !c.is_alphanumeric() && !"./%".contains(c)).map(|word| word.trim_end_matches('.'));
            Vec::from_iter(words.filter_map(|word| {
                if wants_odds { odds(word).map(Reply::Odds) } else { truth(word).map(Reply::Truth) }
            }))
        };
    let marked = said.rfind("answer").and_then(|start| replies(&said[start..]).first().copied());
    // "Yes, since no other card fits" starts with its answer.
    let opening = said.split_whitespace().next().and_then(|word| replies(word).pop()).filter(|_| !wants_odds);
    marked.or(opening).or(replies(said).pop())
}

fn truth(word: &str) -> Option<bool> {
    match word {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

fn odds(word: &str) -> Option<f64> {
    let number = |text: &str| text.parse::<f64>().ok();
    let value = match (word.split_once('/'), word.strip_suffix('%')) {
        (Some((part, whole)), _) => number(part)? / number(whole)?,
        (_, Some(percent)) => number(percent)? / 100.0,
        _ => number(word)?,
    };
    (0.0..=1.0).contains(&value).then_some(value)
}

impl Response {
    /// `None` if the reply holds no answer.
    fn is_right(&self) -> Option<bool> {
        let text = self.response.as_str().map_or_else(|| self.response.to_string(), str::to_owned);
        let wants_odds = self.kind == QuestionKind::Probability;
        Some(match (read_reply(&text, wants_odds)?, read_reply(&self.answer, wants_odds)) {
            (Reply::Odds(given), Some(Reply::Odds(exact))) => (given - exact).abs() <= TOLERANCE,
            (given, exact) => Some(given) == exact,
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Accuracy {
    /// `None` where the row covers every kind, or every order.
    pub kind: Option<QuestionKind>,
    pub order: Option<u8>,
    pub questions: u64,
    pub correct: u64,
    /// These count as wrong.
    pub unanswered: u64,
    pub accuracy: Estimate,
    /// The share of whole pairs with both answers right. Guessing gets a quarter, and a fixed answer none.
    pub pair_accuracy: Option<Estimate>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Grades {
    pub overall: Accuracy,
    pub by_order: Vec<Accuracy>,
    pub by_kind: Vec<Accuracy>,
    pub by_kind_and_order: Vec<Accuracy>,
}

impl Grades {
    /// `None` if there are no responses.
    pub fn of(responses: &[Response]) -> Option<Grades> {
        let marks = Vec::from_iter(responses.iter().map(|response| (response, response.is_right())));
        let rows = |by_kind: bool, by_order: bool| {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for &(it, mark) in &marks {
                groups.entry((by_kind.then_some(it.kind), by_order.then_some(it.order))).or_default().push((it, mark));
            }
            Vec::from_iter(groups.into_iter().map(|((kind, order), marks)| accuracy(kind, order, &marks)))
        };
        Some(Grades {
            overall: rows(false, false).pop()?,
            by_order: rows(false, true),
            by_kind: rows(true, false),
            by_kind_and_order: rows(true, true),
        })
    }
}

fn accuracy(kind: Option<QuestionKind>, order: Option<u8>, marks: &[(&Response, Option<bool>)]) -> Accuracy {
    let count = |wanted| marks.iter().filter(|(_, mark)| *mark == wanted).count() as u64;
    let mut pairs = BTreeMap::<&str, Vec<bool>>::new();
    marks.iter().for_each(|(it, mark)| pairs.entry(&it.pair).or_default().push(*mark == Some(true)));
    let whole = Vec::from_iter(pairs.values().filter(|pair| pair.len() == 2));
    let both = whole.iter().filter(|pair| pair.iter().all(|&right| right)).count();
    let (questions, correct) = (marks.len() as u64, count(Some(true)));
    Accuracy {
        kind,
        order,
        questions,
        correct,
        unanswered: count(None),
        // Twins are not independent, so each pair counts as one trial, which is on the safe side.
        accuracy: wilson(correct as f64 / questions as f64, pairs.len() as u64),
        pair_accuracy: (!whole.is_empty()).then(|| wilson(both as f64 / whole.len() as f64, whole.len() as u64)),
    }
}
