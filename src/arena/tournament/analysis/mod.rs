//! Why a tournament's bots lose points, found by going over its games.
//!
//! Every sum is a whole number, so games may be added in any order, on any number of threads.

mod behaviour;
mod errors;
mod habits;
mod losses;

use rayon::prelude::*;

pub use behaviour::{Behaviour, Responses};
pub use errors::{ErrorKind, ProvedErrors};
pub use losses::{LineupLosses, SeatLosses};

use super::{Played, Schedule};
use crate::arena::ArenaError;
use crate::game::{MAX_PLAYERS, State};
use behaviour::Watcher;
use losses::Blame;

const WORST_GAMES: usize = 5;
const LISTED_FORFEITS: usize = 10;
/// Enough games for one thread to outweigh merging its sums.
const GAMES_A_RUN: usize = 1024;

/// The `N` games with the lowest keys.
#[derive(Clone, Debug)]
pub struct Lowest<K, const N: usize>(Vec<(K, Played)>);

impl<K, const N: usize> Default for Lowest<K, N> {
    fn default() -> Self {
        Lowest(Vec::new())
    }
}

impl<K: Ord + Copy, const N: usize> Lowest<K, N> {
    fn offer(&mut self, key: K, played: &Played) {
        let place = self.0.partition_point(|(kept, _)| *kept < key);
        if place < N && self.0.iter().all(|(_, kept)| kept.game != played.game) {
            self.0.insert(place, (key, played.clone()));
            self.0.truncate(N);
        }
    }

    fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(key, played)| self.offer(*key, played));
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &Played)> {
        self.0.iter().map(|(key, played)| (*key, played))
    }
}

/// One bot, over all its games in any seat.
#[derive(Clone, Debug, Default)]
pub struct BotAnalysis {
    pub behaviour: Behaviour,
    pub errors: ProvedErrors,
    /// By score, stack sum and number.
    pub worst_games: Lowest<(u8, u8, u32), WORST_GAMES>,
    /// Its own, by number.
    pub forfeits: Lowest<u32, LISTED_FORFEITS>,
}

#[derive(Clone, Debug)]
pub struct Analysis {
    /// By place in the schedule.
    pub lineups: Vec<LineupLosses>,
    /// By place in the roster.
    pub bots: Vec<BotAnalysis>,
}

impl Analysis {
    pub fn new(schedule: &Schedule) -> Analysis {
        Analysis {
            lineups: vec![LineupLosses::new(schedule.roster.rules.players.into()); schedule.lineups.len()],
            bots: vec![BotAnalysis::default(); schedule.roster.bots.len()],
        }
    }

    pub fn add(&mut self, schedule: &Schedule, games: &[Played]) -> Result<(), ArenaError> {
        let of_run = |run: &[Played]| {
            let mut sums = Analysis::new(schedule);
            run.iter().try_for_each(|played| sums.add_game(schedule, played)).map(|()| sums)
        };
        let runs: Vec<Analysis> = games.par_chunks(GAMES_A_RUN).map(of_run).collect::<Result<_, _>>()?;
        runs.iter().for_each(|run| self.merge(run));
        Ok(())
    }

    fn add_game(&mut self, schedule: &Schedule, played: &Played) -> Result<(), ArenaError> {
        let (game, players) = (played.game, usize::from(schedule.roster.rules.players));
        let (lineup, mut state) = (schedule.lineup(game), State::from_deal(&schedule.deal(game)?));
        let places: [usize; MAX_PLAYERS] = std::array::from_fn(|seat| schedule.place_in_lineup(game, seat % players));
        let (mut watcher, mut blame) = (Watcher::default(), Blame::default());
        for action in played.actions() {
            let (seat, turn) = (state.table().to_move(), state.table().turn());
            let illegal = |cause| ArenaError(format!("move {turn} of game {game} is illegal: {cause}"));
            state.check(action).map_err(illegal)?;
            let bot = &mut self.bots[lineup.seated(places[seat])];
            // A move that the server made in a bot's place says nothing about the bot.
            if !played.corrections.replaced.contains(&(turn as u8)) {
                bot.behaviour.add(&watcher, &state.view(seat), action);
                bot.errors.add(&state, action, played);
            }
            watcher.observe(&state.view(seat), action);
            let reachable = state.table().reachable_score();
            let event = state.apply(action).map_err(illegal)?;
            blame.observe(&event, state.table(), reachable);
        }
        match (played.score(), played.forfeit()) {
            (Some(score), _) => {
                self.lineups[game as usize % schedule.lineups.len()].add(&blame, state.table(), &places);
                let key = (score, played.stack_sum, game);
                lineup.bots().for_each(|bot| self.bots[bot].worst_games.offer(key, played));
            }
            (_, Some(forfeit)) => self.bots[schedule.seated(game, forfeit.seat.into())].forfeits.offer(game, played),
            _ => {}
        }
        Ok(())
    }

    fn merge(&mut self, other: &Analysis) {
        self.lineups.iter_mut().zip(&other.lineups).for_each(|(sum, more)| sum.merge(more));
        for (sum, more) in self.bots.iter_mut().zip(&other.bots) {
            sum.behaviour.merge(&more.behaviour);
            sum.errors.merge(&more.errors);
            sum.worst_games.merge(&more.worst_games);
            sum.forfeits.merge(&more.forfeits);
        }
    }
}

fn add_up<'a>(sums: impl IntoIterator<Item = &'a mut u64>, more: impl IntoIterator<Item = &'a u64>) {
    sums.into_iter().zip(more).for_each(|(sum, more)| *sum += more);
}

/// `None` if there is nothing to divide by.
fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
