//! Rules, formats, agents and evaluations, without a server.

mod advice;
mod conformance;
mod conventions;
mod deals;
mod evaluation;
mod fingerprints;
mod games;
mod layers;
mod names;
mod partners;
mod policies;
mod positions;
mod properties;
mod reading;
mod rules;
mod search;
mod sources;
mod strength;
#[cfg(feature = "server")]
mod study;
mod support;
mod training;
