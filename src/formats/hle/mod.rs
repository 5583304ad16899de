//! The Hanabi Learning Environment's observation vectors and action numbers.
//!
//! Bits are packed as `numpy.packbits` packs them: bit `i` is `bytes[i / 8] >> (7 - i % 8) & 1`.
//! Rules that HLE lacks get the same layout, stretched to their sizes.

mod actions;
mod bits;
mod observation;

pub use actions::{action, action_count, action_number, legal_actions, write_legal_actions};
pub use bits::unpack;
pub use observation::{Encoder, observation_bits, write_turns};
