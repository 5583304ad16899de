//! The real binary, as its clients and its users at a terminal meet it.

mod advice;
mod command_line;
mod durability;
mod harness;
mod play;
mod pool;
mod refusals;
mod secrecy;
