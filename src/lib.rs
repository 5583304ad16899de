//! Hanabi with agents that reason in epistemic modal logic.

#[doc(hidden)]
pub mod agent;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod text;
