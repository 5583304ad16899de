//! Tournaments, apart from connections and clocks: who plays what, and what the games show.

pub mod analysis;
mod comparison;
pub mod findings;
mod groups;
mod ladder;
mod played;
mod ranking;
pub mod report;
mod results;
mod roster;
mod rounds;
mod schedule;
mod scoreboard;
mod slice;

pub use comparison::{AssessedRun, BaselineReport};
pub use ladder::{FinalRound, Ladder, LadderEntry, LadderSettings, LadderStandings, Rung, Submission, VersionResult};
pub use played::{Corrections, Ending, Fault, Forfeit, Played};
pub use results::{Difference, Faults, Figures, Results};
pub use roster::{
    BotCommand, BotSource, Company, Entrant, Format, LONGEST_MOVE, Mode, Pairing, PracticeBudgets, Roster,
    STANDARD_POOL, Versions, agents_of, check_name, check_new_name, split_command,
};
pub use schedule::Schedule;
pub use scoreboard::Scoreboard;
