//! How each partner is read, with odds and in words.

use super::Prior;
use super::habits::{Habits, KINDS, QUESTIONS, questions};
use super::kinship::{Kind, KindOdds};
use crate::agent::AgentSpec;
use crate::agent::conventions::learnt::greatest;
use crate::agent::scoring::float::{FloatRow, ZEROS};
use crate::game::{Card, Phrase, who};

/// A less likely reading is left out.
const LEAST_LISTED: f32 = 0.02;
/// Moves never prove how a partner plays, so this much always goes to `unknown`, unless the agent is told.
const LEAST_UNKNOWN: f32 = 0.01;
/// The last recipe makes these kinds more common than others, which is no reason to name them more often.
const OVERTAUGHT: [(&str, f32); 2] = [("rules:clue=oldest", 0.5), ("rules:clue=chop", 0.6)];
/// A habit is named from this probability.
const NAMED: f32 = 0.6;
/// The first questions after a partner's kind are about its signals, so they are not asked of one that has none.
const OF_SIGNALS: usize = 2;

/// One way in which a partner may play.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// An agent that plays this way, with the options that are likely; or `unknown`.
    pub model: String,
    pub probability: f64,
    pub text: Phrase,
}

/// What an agent makes of its partners.
#[derive(Clone, Debug, PartialEq)]
pub struct TableReading {
    /// Each other seat, in turn order, with its readings, likeliest first.
    pub partners: Vec<(usize, Vec<Reading>)>,
    /// For each own card, its identities and their probabilities given those readings.
    pub believed: Vec<Vec<(Card, f64)>>,
    /// How far the table strays from those readings: 0 if never, and 1 if as often as people do from `h-group`.
    pub sloppiness: f64,
    /// For the option `prior` of the next game with these partners.
    pub prior: Option<Prior>,
}

impl TableReading {
    /// The probability that a partner plays as the model of this name does.
    pub fn odds_of(&self, seat: usize, model: &str) -> f64 {
        let readings = self.partners.iter().filter(|partner| partner.0 == seat).flat_map(|partner| &partner.1);
        readings.filter(|reading| reading.model == model).map(|reading| reading.probability).sum()
    }
}

/// The readings of a seat, likeliest first. `habits` are the chances that it has each, if it is a stranger, and `level` is
/// that of the H-Group conventions which the table has shown.
pub fn readings(seat: usize, kinds: KindOdds, habits: &FloatRow, level: Option<u8>) -> Vec<Reading> {
    let level = level.map_or_else(String::new, |it| format!(", up to level {it}"));
    let own = [
        ("epistemic", "keeps the conventions of `epistemic`".to_owned()),
        ("h-group", format!("keeps the H-Group conventions that people play on hanab.live{level}")),
    ];
    let own = own.into_iter().zip(kinds).map(|((model, words), odds)| ((model.to_owned(), words), odds));
    let weight =
        |kind: usize| habits.0[kind] * OVERTAUGHT.iter().find(|it| it.0 == KINDS[kind].0).map_or(1.0, |it| it.1);
    let share = kinds[Kind::Stranger as usize] / (0..KINDS.len()).map(weight).sum::<f32>();
    let strangers = (0..KINDS.len()).map(|kind| (describe(kind, habits), share * weight(kind)));
    let listed = |(words, odds): ((String, String), f32)| match words.0.as_str() {
        "unknown" if odds > 0.0 => Some((words, odds.max(LEAST_UNKNOWN))),
        _ => (odds >= LEAST_LISTED).then_some((words, odds)),
    };
    let mut listed: Vec<_> = own.chain(strangers).filter_map(listed).collect();
    listed.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f64 = listed.iter().map(|it| f64::from(it.1)).sum();
    let reading = |((model, words), odds): ((String, String), f32)| Reading {
        model,
        probability: f64::from(odds) / total,
        text: format!("{} {words}.", who(seat)).into(),
    };
    listed.into_iter().map(reading).collect()
}

/// The one reading of a stranger that the agent is told of.
pub fn told_reading(seat: usize, partner: &AgentSpec) -> Vec<Reading> {
    let mut habits = ZEROS;
    Habits::of(partner).places().for_each(|answer| habits.0[answer] = 1.0);
    let named = |reading: Reading| match reading.model.as_str() {
        "unknown" => reading,
        _ => Reading { model: partner.to_string(), ..reading },
    };
    readings(seat, Kind::Stranger.certain(), &habits, None).into_iter().map(named).collect()
}

/// An agent's name with the options that are likely, and the rest of a sentence that starts with the seat.
fn describe(kind: usize, habits: &FloatRow) -> (String, String) {
    let (name, words) = KINDS[kind];
    let (mut model, mut clauses) = (name.to_owned(), vec![words]);
    let skipped = if words.contains("literally") || name == "unknown" { OF_SIGNALS } else { 0 };
    for (answers, places) in QUESTIONS.iter().zip(questions()).skip(1 + skipped) {
        let chances = &habits.0[places];
        let likeliest = greatest(chances, |&chance| chance);
        let (option, clause) = answers[likeliest];
        if chances[likeliest] >= NAMED && !clause.is_empty() {
            model.extend((name.starts_with("rules") && !option.is_empty()).then(|| format!(":{option}")));
            clauses.push(clause);
        }
    }
    (model, clauses.join("; it "))
}
