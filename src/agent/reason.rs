//! One sentence on why a move is good or bad.

use crate::game::Phrase;
use crate::knowledge::Known;

/// What a reason rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReasonKind {
    /// Follows from rules, clues and sight, and is never wrong.
    Known,
    /// Follows from counting; the text gives the number.
    Probable,
    /// Follows from a convention or from the agent's judgement.
    Believed,
}

/// Whether a reason speaks for its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    For,
    Neutral,
    Against,
}

impl Stance {
    pub fn for_if(is_good: bool) -> Stance {
        if is_good { Stance::For } else { Stance::Against }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub kind: ReasonKind,
    pub stance: Stance,
    pub text: Phrase,
    /// The claim as a formula. That of a known or a believed reason is true when asked from the mover's seat.
    pub formula: Option<String>,
    /// A weaker formula, for where the conventions leave `formula` open.
    pub(super) fallback: Option<String>,
    /// Whether it quotes a search's scores, which a closer look outdates.
    pub(super) quotes_scores: bool,
}

impl Reason {
    fn new(kind: ReasonKind, text: impl Into<Phrase>, formula: Option<String>) -> Reason {
        Reason { kind, stance: Stance::Neutral, text: text.into(), formula, fallback: None, quotes_scores: false }
    }

    pub fn known(text: impl Into<Phrase>, formula: String) -> Reason {
        Reason::new(ReasonKind::Known, text, Some(formula))
    }

    pub fn probable(text: impl Into<Phrase>, formula: String) -> Reason {
        Reason::new(ReasonKind::Probable, text, Some(formula))
    }

    /// A belief about a card.
    pub fn believed(text: impl Into<Phrase>, formula: String) -> Reason {
        Reason::new(ReasonKind::Believed, text, Some(formula))
    }

    /// The agent's judgement, which claims nothing of any card.
    pub fn opinion(stance: Stance, text: impl Into<Phrase>) -> Reason {
        Reason::new(ReasonKind::Believed, text, None).taking(stance)
    }

    pub fn taking(self, stance: Stance) -> Reason {
        Reason { stance, ..self }
    }

    pub fn or_else(self, fallback: String) -> Reason {
        Reason { fallback: Some(fallback), ..self }
    }
}

impl From<Known> for Reason {
    fn from(known: Known) -> Reason {
        Reason::known(known.text, known.formula)
    }
}
