//! The rules of Hanabi: cards, variants, deals, the state, a seat's view and the record of a game.
//!
//! Seats and hand indexes count from 0 here. Text counts slots from 1 and names seats `a`, `b`, `c`.

mod card;
mod deck;
mod event;
mod ids;
mod moves;
mod position;
mod record;
mod rules;
mod seed;
mod slots;
mod state;
mod table;
mod variant;
mod view;
mod wording;

pub use card::{Card, CardGroup, CardId, CardSet, IDENTITIES, MAX_CARDS, MAX_SUITS, RANKS};
pub use deck::Deck;
pub use event::{Event, Outcome};
pub use ids::{ById, CardIds};
pub use moves::{Clue, ClueType, IllegalMove, MAX_MOVES, Move, MoveList, find_seat, parse_seat, seat_name};
pub use position::{HeldCard, Position};
pub use record::{End, Game};
pub use rules::{MAX_HAND, MAX_PLAYERS, Rules};
pub use seed::{Deal, Seed, SplitMix};
pub use slots::SlotSet;
pub use state::State;
pub use table::Table;
pub use variant::{ADMIT_CUSTOM, ClueRule, ClueSet, Variant};
pub use view::View;
pub use wording::{Phrase, Wording, capitalised, slot_number, who};

/// Rules, cards or notation that cannot describe a game. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidInput(pub(crate) String);
