//! HLE's vectors, environments, share links, batches of advice and reviews.

mod hle;
mod support;
