//! Hanabi with agents that reason in epistemic modal logic.
//!
//! This crate builds the `hanabi` program. Its stable interfaces are the gRPC protocol in `proto/`, the command
//! line and the Python package. The Rust modules are internal, and may change in any release.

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
pub mod knowledge;
#[doc(hidden)]
pub mod logic;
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
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod wire;
