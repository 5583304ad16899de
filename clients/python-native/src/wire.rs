//! The protocol's messages without its services, and the server's own conversions of them.

// The server uses more of each.
#![allow(dead_code)]

#[path = "../../../src/wire/env.rs"]
pub mod env;
#[path = "../../../src/wire/rules.rs"]
pub mod rules;

#[allow(clippy::all)]
pub mod pb {
    include!(concat!(env!("OUT_DIR"), "/hanabi.v1.rs"));
}
