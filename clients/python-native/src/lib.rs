//! The games of Python's `VectorEnv` and `Game`, stepped in its own process, and the `hanabi` program. Only the package
//! uses this module.

mod arrays;
mod games;
#[cfg(feature = "program")]
mod program;
mod single;
mod threads;
mod wire;
mod worlds;

// `wire` names these modules by `crate::`.
use hanabi_arena::{agent, arena, formats, game, request};
use prost::Message;
use pyo3::prelude::*;

use request::{ErrorCode, Refusal, Result};

/// Rises, here and in `_native.py`, whenever one of their calls changes.
const INTERFACE: u32 = 2;
/// Rises likewise whenever they gain a call or an argument.
const ADDITIONS: u32 = 1;

fn decode<T: Message + Default>(request: &[u8]) -> Result<T> {
    T::decode(request).map_err(ErrorCode::InvalidRequest.wrap())
}

/// `refusal` makes an exception of a message, a gRPC code and a reason.
fn raise(refusal: &Bound<PyAny>, error: Refusal) -> PyErr {
    let (code, reason) = (error.reason.grpc_code(), error.reason.name());
    refusal.call1((error.message, code as i32, reason)).map_or_else(|failure| failure, PyErr::from_value)
}

#[pymodule]
fn _hanabi_arena_native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("INTERFACE", INTERFACE)?;
    module.add("ADDITIONS", ADDITIONS)?;
    #[cfg(feature = "program")]
    module.add_function(wrap_pyfunction!(program::main, module)?)?;
    module.add_class::<single::SingleGame>()?;
    module.add_class::<worlds::Worlds>()?;
    module.add_class::<games::Games>()
}
