//! The `hanabi` command.

fn main() -> std::process::ExitCode {
    hanabi_arena::cli::main()
}
