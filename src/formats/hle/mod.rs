//! The Hanabi Learning Environment's observation vectors and action numbers.
//!
//! Bits are packed as `numpy.packbits` packs them: bit `i` is `bytes[i / 8] >> (7 - i % 8) & 1`.
//! Rules that HLE lacks get the same layout, stretched to their sizes.

mod actions;
mod bits;
mod colouring;
mod observation;

pub use actions::{action, action_count, action_number, legal_actions, legal_set, write_legal_actions, write_set};
pub use bits::{Entry, unpack};
pub use colouring::Colouring;
pub use observation::{Encoder, VectorStyle, greedy_bits, observation_bits, write_turns};
