//! Reading partners: whether each keeps conventions of ours, and what it is like if it does not.

mod h_group;
pub mod habits;
pub mod impression;
pub mod kinship;
mod odds;
mod own_kind;
mod prior;
pub mod strangers;
pub mod witness;
mod words;

pub use h_group::{HGroupMove, HGroupReading, sloppiness};
pub use kinship::Kind;
pub use odds::{HandOdds, index_at};
pub use own_kind::OwnKindMove;
pub use prior::Prior;
pub use words::{Reading, TableReading, readings, told_reading};
