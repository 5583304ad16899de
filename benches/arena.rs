//! A Python bot beside Python's echo calls, and a large tournament beside `eval`. This starts the
//! server; clients/python/benchmarks/arena.py measures, and takes the arguments.

mod echo;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let (address, folder) = echo::serve().await?;
    let mut python = tokio::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/python"));
    python.args(["benchmarks/arena.py", env!("CARGO_BIN_EXE_hanabi"), &address]).arg(folder.path());
    let status = python.args(std::env::args().skip(1).filter(|argument| argument != "--bench")).status().await?;
    anyhow::ensure!(status.success(), "the benchmark failed");
    Ok(())
}
