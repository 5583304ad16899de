use crate::game::MAX_PLAYERS;

const MOST_CREDIT: i8 = 3;
const COST_OF_A_BREACH: i8 = 4;
const LEAST_CREDIT: i8 = -12;

/// Whether each seat has kept to the conventions. Only public evidence counts, so all seats agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trust {
    credit: [i8; MAX_PLAYERS],
    conventions_in_use: bool,
    spotless: bool,
}

impl Trust {
    /// Everyone starts trusted, if conventions are in use at all.
    pub fn new(conventions_in_use: bool) -> Trust {
        Trust { credit: [0; MAX_PLAYERS], conventions_in_use, spotless: true }
    }

    #[inline]
    pub fn holds(&self, seat: usize) -> bool {
        self.conventions_in_use && self.credit[seat] >= 0
    }

    #[inline]
    pub fn holds_for_all(&self) -> bool {
        self.conventions_in_use && self.credit.iter().all(|&credit| credit >= 0)
    }

    /// Whether no seat has ever broken the conventions.
    #[inline]
    pub fn is_spotless(&self) -> bool {
        self.spotless
    }

    /// Whether conventions are in use, but not with `seat`.
    pub fn is_lost(&self, seat: usize) -> bool {
        self.conventions_in_use && self.credit[seat] < 0
    }

    /// An announcement by `seat` turned out true.
    pub fn confirm(&mut self, seat: usize) {
        self.credit[seat] = (self.credit[seat] + 1).min(MOST_CREDIT);
    }

    pub fn breach(&mut self, seat: usize) {
        self.spotless = false;
        self.credit[seat] = (self.credit[seat] - COST_OF_A_BREACH).max(LEAST_CREDIT);
    }
}
