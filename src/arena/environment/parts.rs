//! A step's work, in parts that threads share.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use rayon::ThreadPool;

use super::lane::{Desk, Lane, LaneContext};
use crate::arena::ArenaError;
use crate::formats::hle::Entry;

/// A part's games and vectors fit in a core's own cache, and take far longer than a lock does.
const PART_GAMES: usize = 32;
/// Fewer games than this take less time than waking a thread for them.
pub const GAMES_A_THREAD: usize = 256;

/// The caller's memory for every row's vector.
#[derive(Default)]
pub enum Vectors<'a> {
    /// They are wanted only as [`Batch`](super::Batch) has them.
    #[default]
    Unwanted,
    Packed(&'a mut [u8]),
    Bytes(&'a mut [u8]),
    Floats(&'a mut [f32]),
}

impl<'a> Vectors<'a> {
    /// Gives up its first rows.
    fn take(&mut self, rows: usize, bits: usize) -> Vectors<'a> {
        let taken = match self {
            Vectors::Unwanted => None,
            Vectors::Packed(out) => out.split_off_mut(..rows * bits.div_ceil(8)).map(Vectors::Packed),
            Vectors::Bytes(out) => out.split_off_mut(..rows * bits).map(Vectors::Bytes),
            Vectors::Floats(out) => out.split_off_mut(..rows * bits).map(Vectors::Floats),
        };
        taken.unwrap_or_default()
    }

    pub fn fill(self, rows: &[u8], bits: usize) {
        match self {
            Vectors::Unwanted => {}
            Vectors::Packed(out) => out.copy_from_slice(rows),
            Vectors::Bytes(out) => Entry::unpack_rows(rows, bits, out),
            Vectors::Floats(out) => Entry::unpack_rows(rows, bits, out),
        }
    }
}

struct StepPart<'a> {
    lanes: &'a mut [Lane],
    desks: &'a mut [Desk],
    rows: &'a mut [u8],
    vectors: Vectors<'a>,
}

impl StepPart<'_> {
    fn run(self, context: &LaneContext, is_advanced: bool) -> Result<bool, ArenaError> {
        let rows = self.rows.chunks_exact_mut(self.rows.len() / self.lanes.len());
        for ((lane, desk), rows) in self.lanes.iter_mut().zip(self.desks).zip(rows) {
            if !is_advanced && !lane.advance(desk, context)? {
                return Ok(false);
            }
            lane.write_rows(context, rows);
        }
        self.vectors.fill(self.rows, context.setup.observation_bits());
        Ok(true)
    }
}

/// Advances each lane, unless that is done, and writes its rows. Returns false if it was stopped.
pub(super) fn run<'a>(
    (lanes, desks): (&'a mut [Lane], &'a mut [Desk]),
    context: &LaneContext,
    is_advanced: bool,
    (rows, mut vectors): (&'a mut [u8], Vectors<'a>),
    pool: Option<&ThreadPool>,
) -> Result<bool, ArenaError> {
    let (rows_a_game, bits) = (context.setup.rows(), context.setup.observation_bits());
    let threads = pool.map_or(1, ThreadPool::current_num_threads).min(lanes.len() / GAMES_A_THREAD);
    let places = lanes.chunks_mut(PART_GAMES).zip(desks.chunks_mut(PART_GAMES));
    let mut parts = places.zip(rows.chunks_mut(PART_GAMES * rows_a_game * context.row_bytes)).map(|(place, rows)| {
        let (lanes, desks) = place;
        StepPart { vectors: vectors.take(lanes.len() * rows_a_game, bits), lanes, desks, rows }
    });
    let Some(pool) = pool.filter(|_| threads > 1) else {
        return parts.try_fold(true, |is_whole, part| Ok(is_whole && part.run(context, is_advanced)?));
    };
    let shared = Mutex::new((VecDeque::from_iter(parts), Ok(true)));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let work = |next: fn(&mut VecDeque<StepPart<'a>>) -> Option<StepPart<'a>>| {
        for part in std::iter::from_fn(|| next(&mut lock().0)) {
            let outcome = part.run(context, is_advanced);
            if outcome != Ok(true) {
                lock().1 = outcome;
            }
        }
    };
    // This thread starts at once, and from the other end, so that most games stay with the core that had them last.
    pool.in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work(VecDeque::pop_back)));
        work(VecDeque::pop_front);
    });
    lock().1.clone()
}
