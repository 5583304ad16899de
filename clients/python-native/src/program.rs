//! The wheel's `hanabi` command. A wheel from maturin holds a module or a program, so the module is both.

use std::ffi::OsString;

use pyo3::prelude::*;

// As in the program's own `main.rs`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Gives the exit status.
#[pyfunction]
pub fn main(py: Python) -> PyResult<u8> {
    // Python's handler only sets a flag, which nothing reads until this returns.
    let signal = py.import("signal")?;
    let interrupt = signal.getattr("SIGINT")?;
    if signal.call_method1("getsignal", (&interrupt,))?.is(signal.getattr("default_int_handler")?) {
        signal.call_method1("signal", (interrupt, signal.getattr("SIG_DFL")?))?;
    }
    let arguments: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    Ok(py.detach(|| hanabi_arena::cli::run(arguments)))
}
