//! The generated protocol code, and conversions between it and the game's own types.

pub mod advice;
pub mod bot;
pub mod codec;
pub mod decode;
pub mod encode;
pub mod encoded;
pub mod env;
pub mod hindsight;
pub mod history;
pub mod ladder;
pub mod logic;
pub mod profile;
pub mod review;
pub mod rules;
pub mod tournament;

/// The messages, clients and servers of `hanabi.v1`.
#[allow(clippy::all)]
pub mod pb {
    tonic::include_proto!("hanabi.v1");
    tonic::include_proto!("servers/hanabi.v1");
}

/// The encoded `FileDescriptorSet`, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The trailer that names why a call was refused.
pub const REASON_KEY: &str = "hanabi-reason";
