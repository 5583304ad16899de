//! Rules, formats, agents and evaluations, without a server.

mod advice;
mod allocations;
mod conformance;
mod conventions;
mod deals;
mod evaluation;
mod fingerprints;
mod games;
mod generated;
mod h_group;
mod hindsight;
mod language;
mod layers;
mod learning;
mod names;
mod partners;
mod people;
mod policies;
mod positions;
mod properties;
mod quiz;
mod reading;
mod reasons;
mod rules;
mod search;
mod sources;
mod strength;
#[cfg(feature = "server")]
mod study;
mod support;
mod training;
mod variants;
mod vectors;

#[path = "../common/variants.rs"]
mod drawn;
