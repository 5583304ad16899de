use super::{Card, CardId, Clue, Move, Phrase, SlotSet, Variant, slot_number, who};

/// A move and what came of it. All of it is public: a drawn card appears by id only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The seat that moved.
    pub seat: usize,
    /// What it chose.
    pub action: Move,
    /// What came of it.
    pub outcome: Outcome,
    /// The card that the mover drew.
    pub drawn: Option<CardId>,
}

/// What a move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The card went on its stack.
    Played { id: CardId, card: Card },
    /// The card did not fit, and cost a life.
    Misplayed { id: CardId, card: Card },
    /// The card was discarded, for a token.
    Discarded { id: CardId, card: Card },
    /// The clue touched these hand indexes of seat `to`.
    Clued { to: usize, clue: Clue, touched: SlotSet },
}

impl Event {
    /// The card that left a hand or the deck, now face up.
    pub fn revealed(&self) -> Option<(CardId, Card)> {
        match self.outcome {
            Outcome::Played { id, card } | Outcome::Misplayed { id, card } | Outcome::Discarded { id, card } => {
                Some((id, card))
            }
            Outcome::Clued { .. } => None,
        }
    }

    /// A sentence for a game's log, such as `a plays the red 1`.
    pub fn text(&self, variant: Variant) -> String {
        self.phrase(variant, |_| 0).to_string()
    }

    /// The same for any wording. `held` gives the number of a seat's cards.
    #[doc(hidden)]
    pub fn phrase(&self, variant: Variant, held: impl Fn(usize) -> usize) -> Phrase {
        let mover = who(self.seat);
        Phrase(match self.outcome {
            Outcome::Played { card, .. } => format!("{mover} plays the {}", variant.card_name(card)),
            Outcome::Misplayed { card, .. } => format!("{mover} misplays the {}", variant.card_name(card)),
            Outcome::Discarded { card, .. } => format!("{mover} discards the {}", variant.card_name(card)),
            Outcome::Clued { to, clue, touched } => {
                let slots: Vec<String> = touched.iter().map(|index| slot_number(index, held(to))).collect();
                let slots = match slots.len() {
                    0 => "nothing".to_owned(),
                    1 => format!("slot {}", slots[0]),
                    _ => format!("slots {}", slots.join(", ")),
                };
                format!("{mover} clues {} to {}, touching {slots}", clue.text(variant), who(to))
            }
        })
    }
}
