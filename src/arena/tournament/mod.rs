//! Tournaments, apart from connections and clocks: who plays what, and what the games show.

mod played;
pub mod report;
mod roster;
mod schedule;
mod scoreboard;

pub use played::{Ending, Fault, Forfeit, Played};
pub use roster::{BotSource, Entrant, Format, LONGEST_MOVE, Mode, Roster, check_name, check_new_name, split_command};
pub use schedule::{Pairing, Schedule};
pub use scoreboard::{Difference, Faults, Figures, Results, Scoreboard};
