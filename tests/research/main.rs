//! HLE's vectors, environments, real games, batches of advice and reviews.

mod batches;
mod environments;
mod files;
mod hindsight;
mod hle;
mod review;
mod support;

#[path = "../common/variants.rs"]
mod drawn;
