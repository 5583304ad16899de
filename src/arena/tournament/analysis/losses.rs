//! Who lost a game's points.
//!
//! A strike-out's points are shared equally among its misplays. In any other game, a move that loses a last copy is charged
//! the cards that it puts out of reach, and what is left at the end was lost to time.

use super::{add_up, ratio};
use crate::game::{End, Event, MAX_PLAYERS, Outcome, Table};

/// Points are counted in parts, so that they divide among up to ten strikes.
const PARTS: u64 = 2520;
/// Stands for the giver of the clue on a card that none touched.
const NOBODY: usize = MAX_PLAYERS;

/// One seat's losses. Those of misplays are by who last clued the card.
#[derive(Clone, Copy, Debug, Default)]
pub struct SeatLosses {
    misplays: [u64; MAX_PLAYERS + 1],
    misplay_parts: [u64; MAX_PLAYERS + 1],
    pub critical_discards: u64,
    discard_parts: u64,
}

/// Follows one game, by seat.
pub(super) struct Blame {
    seats: [SeatLosses; MAX_PLAYERS],
    /// By card id.
    last_giver: [u8; 64],
}

impl Default for Blame {
    fn default() -> Blame {
        Blame { seats: Default::default(), last_giver: [NOBODY as u8; 64] }
    }
}

impl Blame {
    /// `reachable` is the best stack sum that was left before the move, and `table` is after it.
    #[inline]
    pub fn observe(&mut self, event: &Event, table: &Table, reachable: usize) {
        let (seat, lost) = (&mut self.seats[event.seat], || PARTS * (reachable - table.reachable_score()) as u64);
        match event.outcome {
            Outcome::Played { .. } => {}
            Outcome::Clued { to, touched, .. } => {
                touched.iter().for_each(|index| self.last_giver[usize::from(table.hand(to)[index])] = event.seat as u8);
            }
            Outcome::Misplayed { id, .. } => {
                let giver = usize::from(self.last_giver[usize::from(id)]);
                seat.misplays[giver] += 1;
                seat.misplay_parts[giver] += lost();
            }
            Outcome::Discarded { .. } => {
                seat.critical_discards += u64::from(lost() > 0);
                seat.discard_parts += lost();
            }
        }
    }
}

/// Over a line-up's completed games. Seats, those of givers too, count from the line-up's own bot.
#[derive(Clone, Debug)]
pub struct LineupLosses {
    pub games: u64,
    pub seats: Vec<SeatLosses>,
    time_parts: u64,
}

impl LineupLosses {
    pub(super) fn new(players: usize) -> LineupLosses {
        LineupLosses { games: 0, seats: vec![SeatLosses::default(); players], time_parts: 0 }
    }

    /// `places` gives each seat's place in the line-up.
    pub(super) fn add(&mut self, blame: &Blame, end: &Table, places: &[usize; MAX_PLAYERS]) {
        let strike_parts = (end.end() == Some(End::Strikeout))
            .then(|| PARTS * (end.variant().max_score() - end.score()) as u64 / end.strikes() as u64);
        self.games += 1;
        for (seat, lost) in blame.seats.iter().enumerate().take(end.players()) {
            let sum = &mut self.seats[places[seat]];
            for giver in (0..end.players()).chain([NOBODY]) {
                let place = places.get(giver).copied().unwrap_or(NOBODY);
                sum.misplays[place] += lost.misplays[giver];
                sum.misplay_parts[place] +=
                    strike_parts.map_or(lost.misplay_parts[giver], |it| it * lost.misplays[giver]);
            }
            sum.critical_discards += lost.critical_discards;
            sum.discard_parts += if strike_parts.is_some() { 0 } else { lost.discard_parts };
        }
        if strike_parts.is_none() {
            self.time_parts += PARTS * (end.reachable_score() - end.score()) as u64;
        }
    }

    pub(super) fn merge(&mut self, other: &LineupLosses) {
        self.games += other.games;
        self.time_parts += other.time_parts;
        for (sum, more) in self.seats.iter_mut().zip(&other.seats) {
            add_up(&mut sum.misplays, &more.misplays);
            add_up(&mut sum.misplay_parts, &more.misplay_parts);
            sum.critical_discards += more.critical_discards;
            sum.discard_parts += more.discard_parts;
        }
    }

    /// A sum over its games as a mean. It is 0 without games.
    pub fn a_game(&self, sum: f64) -> f64 {
        sum * ratio(1, self.games).unwrap_or_default()
    }

    pub fn deck_points(&self) -> f64 {
        points(self.time_parts)
    }
}

/// Each is a sum over games. A `giver` of `None` stands for cards that no clue had touched.
impl SeatLosses {
    pub fn misplays(&self) -> u64 {
        self.misplays.iter().sum()
    }

    pub fn misplays_after(&self, giver: Option<usize>) -> u64 {
        self.misplays[giver.unwrap_or(NOBODY)]
    }

    pub fn misplay_points(&self) -> f64 {
        points(self.misplay_parts.iter().sum())
    }

    pub fn misplay_points_after(&self, giver: Option<usize>) -> f64 {
        points(self.misplay_parts[giver.unwrap_or(NOBODY)])
    }

    pub fn discard_points(&self) -> f64 {
        points(self.discard_parts)
    }
}

fn points(parts: u64) -> f64 {
    parts as f64 / PARTS as f64
}
