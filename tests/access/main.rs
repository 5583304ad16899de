//! Who may reach a server, how much they may ask of it, and what its operator sees.

mod admin;
#[cfg(unix)]
mod contests;
mod fairness;
#[cfg(unix)]
mod gate;
#[allow(dead_code)]
#[path = "../service/harness.rs"]
mod harness;
mod hosts;
mod keys;
#[cfg(unix)]
mod ladder;
mod limits;
mod operation;
mod ownership;
mod profiles;
mod support;
mod tls;
