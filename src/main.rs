//! The `hanabi` command.

// A call makes many small allocations, often freed on another thread, where the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hanabi_arena::cli::run(std::env::args_os().collect()).into()
}
