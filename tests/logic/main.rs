//! The prover, the model checker, and the agents of the published method.

mod arguments;
mod belief;
mod checker;
mod counting;
mod drawings;
mod enumeration;
mod groups;
mod manual;
mod proofs;
mod prover;
mod published;

#[path = "../common/variants.rs"]
mod drawn;

/// The folder of outside data with known answers.
fn data() -> std::path::PathBuf {
    std::env::var_os("HANABI_DATA").expect("HANABI_DATA names the data folder").into()
}

/// Property tests run the same cases every time.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
