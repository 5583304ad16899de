//! Generates the messages that Python and the extension exchange.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // On macOS, leaves Python's symbols for the interpreter to supply.
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed=../../proto");
    Ok(prost_build::compile_fds(protox::compile(["hanabi/v1/env.proto"], ["../../proto"])?)?)
}
