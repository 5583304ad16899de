//! The prover, the model checker, and the agents of the published method.

mod prover;

/// The folder of outside data with known answers.
fn data() -> std::path::PathBuf {
    std::env::var_os("HANABI_DATA").expect("HANABI_DATA names the data folder").into()
}
