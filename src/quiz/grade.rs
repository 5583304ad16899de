//! Marking the replies to a quiz.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::QuestionKind;
use super::reply::{OddsForm, TruthForm};
use crate::language::{AnswerForm, final_answer};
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
    /// Free text, a chat message's list of parts, or a bare `true`, `false` or number.
    pub response: Value,
    /// The endpoint's word for how the reply ended.
    pub finish_reason: Option<String>,
}

/// A data frame may have turned it into `1.0` or `"1"`.
fn whole_number<'de, D: serde::Deserializer<'de>>(value: D) -> Result<u8, D::Error> {
    let text = Value::deserialize(value)?.to_string();
    text.trim_matches('"')
        .trim_end_matches(".0")
        .parse()
        .map_err(|_| serde::de::Error::custom("`order` is no whole number"))
}

#[derive(Clone, Copy, PartialEq)]
enum Grade {
    Right,
    Wrong,
    Unanswered,
    CutOff,
    Failed,
}

impl Response {
    fn grade(&self) -> Grade {
        match self.finish_reason.as_deref().map(str::to_lowercase).as_deref() {
            Some("length" | "max_tokens" | "model_length") => Grade::CutOff,
            Some("error" | "content_filter") => Grade::Failed,
            _ if self.kind == QuestionKind::Probability => {
                self.compare(&OddsForm, |given, exact| (given.value - exact.value).abs() <= TOLERANCE)
            }
            _ => self.compare(&TruthForm, |given, exact| given == exact),
        }
    }

    fn compare<F: AnswerForm>(&self, form: &F, is_right: fn(F::Answer, F::Answer) -> bool) -> Grade {
        let Ok(given) = final_answer(&text(&self.response), form) else { return Grade::Unanswered };
        if final_answer(&self.answer, form).is_ok_and(|exact| is_right(given, exact)) {
            Grade::Right
        } else {
            Grade::Wrong
        }
    }
}

fn text(response: &Value) -> String {
    match response {
        Value::String(text) => text.clone(),
        Value::Array(parts) => {
            parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect()
        }
        other => other.to_string(),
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
    /// Replies that ran out of tokens, and those that ended in an error. Neither is graded.
    pub cut_off: u64,
    pub failed: u64,
    /// The share of the graded replies that are right, which is no number if there are none.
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
        let marks = Vec::from_iter(responses.iter().map(|response| (response, response.grade())));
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

fn accuracy(kind: Option<QuestionKind>, order: Option<u8>, marks: &[(&Response, Grade)]) -> Accuracy {
    let count = |wanted| marks.iter().filter(|(_, mark)| *mark == wanted).count() as u64;
    let graded = Vec::from_iter(marks.iter().filter(|(_, mark)| ![Grade::CutOff, Grade::Failed].contains(mark)));
    let mut pairs = BTreeMap::<&str, Vec<bool>>::new();
    graded.iter().for_each(|(it, mark)| pairs.entry(&it.pair).or_default().push(*mark == Grade::Right));
    let whole = Vec::from_iter(pairs.values().filter(|pair| pair.len() == 2));
    let both = whole.iter().filter(|pair| pair.iter().all(|&right| right)).count();
    let correct = count(Grade::Right);
    Accuracy {
        kind,
        order,
        questions: marks.len() as u64,
        correct,
        unanswered: count(Grade::Unanswered),
        cut_off: count(Grade::CutOff),
        failed: count(Grade::Failed),
        // Twins are not independent, so each pair counts as one trial, which is on the safe side.
        accuracy: match graded.len() {
            0 => Estimate { value: f64::NAN, low: 0.0, high: 1.0 },
            graded => wilson(correct as f64 / graded as f64, pairs.len() as u64),
        },
        pair_accuracy: (!whole.is_empty()).then(|| wilson(both as f64 / whole.len() as f64, whole.len() as u64)),
    }
}
