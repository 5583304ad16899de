//! The real binary, as its clients and its users at a terminal meet it.

mod advice;
mod command_line;
mod durability;
mod encoded;
mod faults;
mod fixture;
mod harness;
mod play;
mod pool;
mod recovery;
mod refusals;
mod secrecy;

#[path = "../common/variants.rs"]
mod drawn;
