//! Room beside each game for its encoded observations. The bytes mean nothing here: `wire` writes and reads them.

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

/// What was last sent of one game: to spectators, and then to each seat.
#[derive(Default)]
pub struct ObservationCache(Mutex<Vec<ObservationParts>>);

#[derive(Default)]
pub struct ObservationParts {
    /// A brief observation, and how many events there were by then.
    pub table: Vec<u8>,
    pub table_events: usize,
    /// What a full observation adds, and how many events that holds.
    pub history: Vec<u8>,
    pub history_events: usize,
}

impl ObservationCache {
    /// The parts of a seat, or with `None` of spectators.
    pub fn lock(&self, seat: Option<usize>) -> MappedMutexGuard<'_, ObservationParts> {
        let index = seat.map_or(0, |seat| 1 + seat);
        MutexGuard::map(self.0.lock(), |all| {
            all.resize_with(all.len().max(index + 1), ObservationParts::default);
            &mut all[index]
        })
    }
}
