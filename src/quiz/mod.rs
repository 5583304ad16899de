//! Questions on who knows what, with proved answers.
//!
//! Most positions of real play have the same answer at every order. So questions come in pairs that differ in one card and
//! in their answer, while every simpler question has one answer for both.

mod grade;
mod pairs;
mod reply;
mod topics;

use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use grade::{Accuracy, Grades, Response};
pub use topics::QuestionKind;

use crate::formats::position;
use crate::game::{InvalidInput, Rules, Seed, SplitMix};
use crate::knowledge::Value;
use crate::language::{board_text, rules_text};
use pairs::{Case, find_pair};
use topics::{KINDS, Topic};

/// Questions are found and shuffled so many at a time. It is even.
pub const BLOCK: usize = 1000;

const SETTING: &str = "You watch a game from above, and see every hand. Each player sees what you see, except the cards \
    in their own hand. The players count cards and reason perfectly, and all of this is common knowledge. A player knows \
    something if it is true for every hand that they could hold, given its brackets and the cards that they see. Unless \
    the question says so, nobody concludes anything from why a move was made.";

/// One line of a quiz.
#[derive(Clone, Debug, Serialize)]
pub struct QuizQuestion {
    pub id: String,
    /// Shared with its twin.
    pub pair: String,
    pub kind: QuestionKind,
    pub order: u8,
    pub prompt: String,
    pub formula: String,
    /// A position file.
    pub game: String,
    pub answer: String,
    pub proof: Vec<String>,
    /// Each seat's hand in a world that refutes the formula.
    pub counterexample: Option<Vec<Vec<String>>>,
}

/// The questions from `block * BLOCK` on, `count` of them.
pub fn questions(rules: Rules, seed: &Seed, block: usize, count: usize) -> Result<Vec<QuizQuestion>, InvalidInput> {
    let pair = |number: usize| {
        let (kind, order) = KINDS[number % KINDS.len()];
        let (topic, cases) = find_pair(rules, seed, number as u64, kind, order)?;
        let pair = short_hash(&[seed.text(), &number.to_string()]);
        Ok(cases.map(|case| question(&topic, case, kind, order, &pair)))
    };
    let first = block * BLOCK / 2;
    let pairs: Vec<[QuizQuestion; 2]> =
        (first..first + count.div_ceil(2)).into_par_iter().map(pair).collect::<Result<_, InvalidInput>>()?;
    let mut questions = Vec::from_iter(pairs.into_iter().flatten().take(count));
    SplitMix::new(seed.deal(rules, 0)?.agent_seed(0), block as u64).shuffle(&mut questions);
    Ok(questions)
}

fn question(
    topic: &Topic,
    Case { position, state, answer }: Case,
    kind: QuestionKind,
    order: u8,
    pair: &str,
) -> QuizQuestion {
    let (variant, game) = (position.rules.variant, position::write(&position));
    let form = match answer.value {
        Value::Probability(_) => "`Answer:` and a fraction, or a decimal to three places",
        _ => "`Answer: yes` or `Answer: no`",
    };
    let (rules, board) = (rules_text(&position.rules), board_text(&state));
    let codes = |hand: Vec<_>| hand.into_iter().map(|card| variant.card_code(card)).collect();
    QuizQuestion {
        id: short_hash(&[pair, &game]),
        pair: pair.to_owned(),
        kind,
        order,
        prompt: format!("{rules}\n\n{SETTING}\n\n{board}\n\n{}\nEnd your reply with {form}.", topic.words),
        formula: topic.formula.clone(),
        game,
        answer: answer.value.to_string(),
        proof: answer.reasons,
        counterexample: answer.counterexample.map(|hands| hands.into_iter().map(codes).collect()),
    }
}

/// A name that gives nothing away.
fn short_hash(parts: &[&str]) -> String {
    hex::encode(&Sha256::digest(parts.join("\n"))[..6])
}
