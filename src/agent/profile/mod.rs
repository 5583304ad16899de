//! A partner's profile: a learnt convention, and two policies on its notes. One imitates the partner, and one answers it.

pub mod critic;
pub mod features;
mod file;
mod policy;
mod reasons;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use file::ProfileError;
pub use policy::{LearntPartner, Profiled, sample};

use super::conventions::learnt::{self, Reader};
use super::scoring::float::FloatNetwork;
use super::scoring::{Network, WeightRow};
use crate::game::{Rules, Variant};

pub struct Profile {
    pub about: About,
    /// The reader's, the imitation's and the response's, as they are stored.
    weights: [Vec<WeightRow>; 3],
    reader: FloatNetwork,
    imitation: Network,
    response: Network,
}

/// What a profile says of itself. Stored profiles hold these keys, so they never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// The partner's name.
    pub partner: String,
    pub table: TableKind,
    /// The games that it was learnt from.
    pub games: u32,
    /// The share of the partner's moves that the imitation foresaw, in games that it was not fitted to.
    pub agreement: Option<f64>,
    pub findings: Vec<CountedHabit>,
    /// Whether the response keeps to clues like the partner's own, since no game has shown what it makes of others.
    pub is_cautious: bool,
    /// `None` if it has not been tried with the partner itself.
    pub trial: Option<Trial>,
}

/// The rules that a profile depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableKind {
    pub variant: String,
    pub players: u8,
    pub hand_size: u8,
    pub max_clue_tokens: u8,
    pub lives: u8,
    /// These allow moves that it would otherwise never have met.
    pub empty_clues: bool,
    pub discard_at_max: bool,
    pub deck_plays: bool,
}

/// A habit of the partner, seen `count` times in `cases`. The text has both numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountedHabit {
    pub text: String,
    pub count: u32,
    pub cases: u32,
}

/// Fresh games with the partner itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub learnt: MeanScore,
    /// Of `epistemic` with no profile.
    pub plain: MeanScore,
    /// Of the partner with itself.
    pub alone: MeanScore,
    /// If not, `epistemic` plays as if it had no profile.
    pub is_better: bool,
}

/// With its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeanScore {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub games: u32,
    /// More games, which the partner forfeited.
    pub forfeits: u32,
}

impl Profile {
    /// `weights` are the reader's, the imitation's and the response's.
    pub fn new(about: About, weights: [Vec<WeightRow>; 3]) -> Profile {
        let reader = FloatNetwork::of_rows(&weights[0], learnt::LAYOUT);
        let [imitation, response] = [1, 2].map(|it| Network::new(&weights[it], features::LAYOUT));
        Profile { about, weights, reader, imitation, response }
    }

    /// Whether `epistemic` plays by it.
    pub fn is_used(&self) -> bool {
        self.about.trial.as_ref().is_none_or(|trial| trial.is_better)
    }

    pub fn check_rules(&self, rules: &Rules) -> Result<(), ProfileError> {
        let (learnt, given) = (&self.about.table, TableKind::of(rules));
        if *learnt == given { Ok(()) } else { Err(ProfileError::OtherRules { learnt: learnt.clone(), given }) }
    }
}

impl LearntPartner for Profile {
    fn reader(&self) -> Reader<'_> {
        Reader::of(&self.reader)
    }

    fn policies(&self) -> [&Network; 2] {
        [&self.imitation, &self.response]
    }

    fn about(&self) -> Option<&About> {
        Some(&self.about)
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Profile) -> bool {
        (&self.about, &self.weights) == (&other.about, &other.weights)
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.about.fmt(f)
    }
}

impl TableKind {
    pub fn of(rules: &Rules) -> TableKind {
        let Rules {
            variant, players, hand_size, max_clue_tokens, lives, empty_clues, discard_at_max, deck_plays, ..
        } = *rules;
        let variant = if variant.is_like_standard() { Variant::Standard } else { variant };
        TableKind {
            variant: variant.id().to_owned(),
            players,
            hand_size,
            max_clue_tokens,
            lives,
            empty_clues,
            discard_at_max,
            deck_plays,
        }
    }
}

impl fmt::Display for TableKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TableKind { players, hand_size, max_clue_tokens, lives, .. } = self;
        let variant = crate::text::excerpt(&self.variant);
        let lives = if *lives == 1 { "1 life".to_owned() } else { format!("{lives} lives") };
        write!(f, "{players} players in {variant}, with {hand_size} cards, {max_clue_tokens} tokens and {lives}")?;
        let options = [
            (self.empty_clues, "empty-clues"),
            (self.discard_at_max, "discard-at-max"),
            (self.deck_plays, "deck-plays"),
        ];
        options.iter().filter(|it| it.0).try_for_each(|it| write!(f, ", --{}", it.1))
    }
}
