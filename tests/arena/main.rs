mod absence;
mod bots;
mod commands;
mod harness;
mod results;
mod rosters;
mod statistics;
