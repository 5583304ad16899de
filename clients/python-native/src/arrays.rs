//! A batch's packed bytes as NumPy arrays.

use hanabi_arena::{
    arena::environment::{Batch, Setup},
    formats::hle,
};
use numpy::{
    Element, PyArray, PyArray1,
    ndarray::{Array, Dimension, Ix2, Ix3},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyTuple};

/// For each byte, its bits from the highest down.
pub static BITS: [[u8; 8]; 256] = spread(0, 1);
static FLAGS: [[bool; 8]; 256] = spread(false, true);

const fn spread<T: Copy>(clear: T, set: T) -> [[T; 8]; 256] {
    let (mut table, mut index) = ([[clear; 8]; 256], 0);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte & (0x80 >> bit) != 0 {
            table[byte][bit] = set;
        }
        index += 1;
    }
    table
}

/// Up to so many items, a copy into NumPy's own memory is quicker than handing ours over.
const SMALL: usize = 4096;

/// The shapes of one environment's arrays.
pub struct Layout {
    /// The rows of one game, if they have an axis of their own.
    seat_axis: Option<usize>,
    observation_bits: usize,
    action_count: usize,
    packed: bool,
    /// Whether batches have any of the fields that are usually `None`.
    has_extras: bool,
    /// The empty `final_` arrays, which all steps that end no game share.
    no_endings: Option<[Py<PyAny>; 3]>,
}

impl Layout {
    pub fn new(setup: &Setup, packed: bool) -> Self {
        Self {
            seat_axis: setup.all_seats.then(|| setup.rows()),
            observation_bits: hle::observation_bits(&setup.rules),
            action_count: hle::action_count(&setup.rules),
            packed,
            has_extras: setup.every_turn || setup.true_state || setup.teacher.is_some() || !setup.pool.is_empty(),
            no_endings: None,
        }
    }

    /// The fields of Python's `Batch`, in order. Those at the end are left out unless one is needed.
    pub fn fields<'py>(&mut self, py: Python<'py>, mut batch: Batch) -> PyResult<Bound<'py, PyTuple>> {
        let [final_observations, final_scores, final_stack_sums] = self.endings(py, &mut batch)?;
        let extras = self.has_extras.then(|| self.extras(py, &mut batch)).transpose()?;
        let rewards: Vec<_> = batch.rewards.iter().map(|&reward| f32::from(reward as i8)).collect();
        let done: Vec<_> = batch.done.into_iter().map(|done| done != 0).collect();
        let usual = (
            self.observations(py, batch.observations)?,
            self.rows(py, unpack(&batch.legal_actions, self.action_count, &FLAGS), self.action_count)?,
            PyArray1::from_slice(py, &batch.to_move),
            PyArray1::from_slice(py, &rewards),
            PyArray1::from_slice(py, &done),
            final_observations,
            final_scores,
            final_stack_sums,
            batch.skipped_games,
        )
            .into_pyobject(py)?;
        match extras {
            Some(extras) => PyTuple::new(py, Vec::from_iter(usual.iter().chain(extras.iter()))),
            None => Ok(usual),
        }
    }

    fn extras<'py>(&self, py: Python<'py>, batch: &mut Batch) -> PyResult<Bound<'py, PyTuple>> {
        let (games, counts) = (batch.to_move.len(), std::mem::take(&mut batch.earlier_counts));
        let list = |items: &[u8]| (!items.is_empty()).then(|| PyArray1::from_slice(py, items));
        let (items, width) = self.vectors(std::mem::take(&mut batch.earlier_observations));
        let (earlier, cards) = (Ix2(items.len() / width, width), batch.true_states.len() / games);
        let true_states = Vec::from_iter(batch.true_states.iter().map(|&card| card as i8));
        let (earlier, counts) = match (counts.is_empty(), self.seat_axis) {
            (true, _) => (None, None),
            (_, Some(seats)) => (Some(array(py, items, earlier)?), Some(array(py, counts, Ix2(games, seats))?)),
            (_, None) => (Some(array(py, items, earlier)?), list(&counts).map(Bound::into_any)),
        };
        let true_states = (cards > 0).then(|| array(py, true_states, Ix2(games, cards))).transpose()?;
        (earlier, counts, true_states, list(&batch.teacher_actions), list(&batch.partners)).into_pyobject(py)
    }

    fn endings(&mut self, py: Python, batch: &mut Batch) -> PyResult<[Py<PyAny>; 3]> {
        let share = |arrays: &[Py<PyAny>; 3]| arrays.each_ref().map(|array| array.clone_ref(py));
        if let (Some(empty), []) = (&self.no_endings, &batch.final_scores[..]) {
            return Ok(share(empty));
        }
        let arrays = [
            self.observations(py, std::mem::take(&mut batch.final_observations))?.unbind(),
            PyArray1::from_slice(py, &batch.final_scores).into_any().unbind(),
            PyArray1::from_slice(py, &batch.final_stack_sums).into_any().unbind(),
        ];
        if batch.final_scores.is_empty() {
            self.no_endings = Some(share(&arrays));
        }
        Ok(arrays)
    }

    fn observations<'py>(&self, py: Python<'py>, rows: Vec<u8>) -> PyResult<Bound<'py, PyAny>> {
        let (items, width) = self.vectors(rows);
        self.rows(py, items, width)
    }

    /// Packed rows as the caller wants them, and their width.
    fn vectors(&self, rows: Vec<u8>) -> (Vec<u8>, usize) {
        let bits = self.observation_bits;
        if self.packed { (rows, bits.div_ceil(8)) } else { (unpack(&rows, bits, &BITS), bits) }
    }

    fn rows<'py, T: Element>(&self, py: Python<'py>, items: Vec<T>, width: usize) -> PyResult<Bound<'py, PyAny>> {
        let rows = items.len() / width;
        match self.seat_axis {
            Some(seats) => array(py, items, Ix3(rows / seats, seats, width)),
            None => array(py, items, Ix2(rows, width)),
        }
    }
}

fn array<T: Element, D: Dimension>(py: Python, items: Vec<T>, shape: D) -> PyResult<Bound<PyAny>> {
    let array = Array::from_shape_vec(shape, items).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
    let small = array.len() <= SMALL;
    Ok(if small { PyArray::from_array(py, &array) } else { PyArray::from_owned_array(py, array) }.into_any())
}

/// Rows of `width` bits, each padded to whole bytes, as an item for each bit.
pub fn unpack<T: Copy>(rows: &[u8], width: usize, table: &[[T; 8]; 256]) -> Vec<T> {
    let rows = rows.chunks_exact(width.div_ceil(8));
    let count = rows.len() * width;
    // A row's padding spills into the next row, which overwrites it.
    let mut items = vec![table[0][0]; count + 7];
    for (number, row) in rows.enumerate() {
        let (eights, _) = items[number * width..].as_chunks_mut();
        eights.iter_mut().zip(row).for_each(|(eight, &byte)| *eight = table[usize::from(byte)]);
    }
    items.truncate(count);
    items
}
