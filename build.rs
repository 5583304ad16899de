//! Generates the gRPC code from `proto/`, with no need for `protoc`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    #[cfg(feature = "server")]
    generate()?;
    Ok(())
}

#[cfg(feature = "server")]
fn generate() -> Result<(), Box<dyn Error>> {
    use std::{env, fs, path::PathBuf};

    use prost::Message;

    let mut files =
        fs::read_dir("proto/hanabi/v1")?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()?;
    files.retain(|path| path.extension().is_some_and(|ext| ext == "proto"));
    files.sort();

    let descriptors = protox::compile(files, ["proto"])?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;
    // The transport helpers would give each client a `connect`, which is also the name of an RPC.
    let builder = || tonic_prost_build::configure().build_transport(false).codec_path("crate::wire::codec::SliceCodec");
    builder().build_server(false).compile_fds(descriptors.clone())?;

    // The servers are generated apart, since they send some replies with parts already encoded.
    fs::create_dir_all(out.join("servers"))?;
    let mut servers = builder().build_client(false).out_dir(out.join("servers"));
    for reply in ["ObserveResponse", "ActResponse", "ConnectResponse"] {
        servers = servers.extern_path(format!(".hanabi.v1.{reply}"), format!("crate::wire::encoded::{reply}"));
    }
    servers.extern_path(".hanabi.v1", "crate::wire::pb").compile_fds(descriptors)?;
    Ok(())
}
