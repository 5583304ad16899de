use super::{Card, CardId, Clue, Move, Variant, seat_name};

/// A move and what came of it. All of it is public: a drawn card appears by id only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The seat that moved.
    pub seat: usize,
    pub action: Move,
    pub outcome: Outcome,
    /// The card that the mover drew.
    pub drawn: Option<CardId>,
}

/// What a move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    Played {
        id: CardId,
        card: Card,
    },
    Misplayed {
        id: CardId,
        card: Card,
    },
    Discarded {
        id: CardId,
        card: Card,
    },
    /// Bit `i` of `touched` is set if the clue touched the card at hand index `i`.
    Clued {
        to: usize,
        clue: Clue,
        touched: u8,
    },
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
        let mover = seat_name(self.seat);
        match self.outcome {
            Outcome::Played { card, .. } => format!("{mover} plays the {}", variant.card_name(card)),
            Outcome::Misplayed { card, .. } => format!("{mover} misplays the {}", variant.card_name(card)),
            Outcome::Discarded { card, .. } => format!("{mover} discards the {}", variant.card_name(card)),
            Outcome::Clued { to, clue, touched } => {
                let slots: Vec<String> =
                    (0..8).filter(|i| touched >> i & 1 != 0).map(|i| (i + 1).to_string()).collect();
                let slots = match slots.len() {
                    0 => "nothing".to_owned(),
                    1 => format!("slot {}", slots[0]),
                    _ => format!("slots {}", slots.join(", ")),
                };
                format!("{mover} clues {} to {}, touching {slots}", clue.text(variant), seat_name(to))
            }
        }
    }
}
