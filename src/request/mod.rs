//! What a caller may ask, and how it is refused. The server and the Python extension share this, so that
//! they refuse alike.

mod environment;
pub mod fields;
mod lesson;
mod limits;
mod refusal;

pub use environment::{NewEnvironment, ResetCards};
pub use lesson::{Course, Recordings, Watch};
pub use limits::{MAX_THREADS, ServiceLimits};
pub use refusal::{ErrorCode, GrpcCode, Refusal, Result};
