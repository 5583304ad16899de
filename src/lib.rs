//! Hanabi with agents that reason in epistemic modal logic.
//!
//! This crate builds the `hanabi` program. As a library it lets you write an [`Agent`], seat it with the built-in
//! ones, and [`evaluate`] it in process. Turn off the default feature `server` to build without gRPC and SQLite.
//!
//! ```
//! use hanabi_arena::{Agent, AgentFactory, Clue, Move, Rules, Variant, View, evaluate};
//!
//! /// Plays what its clues prove, tells the next seat about a playable card, and else discards its oldest.
//! struct Careful;
//!
//! impl Agent for Careful {
//!     fn act(&mut self, view: &View) -> Move {
//!         let proved = view.own_hand().iter().position(|&id| view.possible(id).is_subset(view.playable()));
//!         if let Some(index) = proved {
//!             return Move::Play(index as u8);
//!         }
//!         let to = view.seat_after(view.seat(), 1);
//!         let mut wishes = Vec::new();
//!         for (id, card) in view.cards(to).filter(|&(_, card)| view.playable().contains(card)) {
//!             let knows_rank = view.possible(id).iter().all(|other| other.rank() == card.rank());
//!             let clue = if knows_rank { Clue::Colour(card.suit() as u8) } else { Clue::Rank(card.rank() as u8) };
//!             wishes.push(Move::Clue { to: to as u8, clue });
//!         }
//!         wishes.push(Move::Discard(0));
//!         let legal = view.legal_moves();
//!         wishes.into_iter().find(|wish| legal.contains(wish)).unwrap_or(legal[legal.len() - 1])
//!     }
//! }
//!
//! let agents = [AgentFactory::new(|| Careful), AgentFactory::built_in("epistemic")?];
//! let summary = evaluate(Rules::new(Variant::Standard, 2), &agents, "demo", 100)?;
//! println!("{:.2} points a game", summary.mean);
//! assert!(summary.mean > 12.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Seats and hand indexes count from 0, and index 0 is the oldest card. What is documented here keeps working in
//! later releases. The hidden modules and methods are internal, and may change in any release.

#[doc(inline)]
pub use agent::{Agent, AgentError, lineup::IllegalChoice};
#[doc(inline)]
pub use arena::{AgentFactory, EvaluationError, Losses, Summary, evaluate};
#[doc(inline)]
pub use game::{
    Card, CardId, CardSet, Clue, Event, IllegalMove, InvalidInput, Move, MoveList, Outcome, Rules, SlotSet, Table,
    Variant, View,
};

#[doc(hidden)]
pub mod agent;
#[doc(hidden)]
pub mod arena;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod client;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod hindsight;
#[doc(hidden)]
pub mod knowledge;
#[doc(hidden)]
pub mod language;
#[doc(hidden)]
pub mod learn;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod live;
#[doc(hidden)]
pub mod logic;
#[doc(hidden)]
pub mod quiz;
#[doc(hidden)]
pub mod request;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod runtime;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod server;
#[doc(hidden)]
pub mod stats;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod train;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod wire;
