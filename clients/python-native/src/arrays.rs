//! A batch's packed bytes as NumPy arrays.

use hanabi_arena::{
    arena::environment::{Batch, Setup},
    formats::hle,
};
use numpy::{
    Element, PyArray, PyArray1,
    ndarray::{ArrayD, IxDyn},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyTuple};

/// For each byte, its bits from the highest down.
static BITS: [[u8; 8]; 256] = spread(0, 1);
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

/// The shapes of one environment's arrays.
pub struct Layout {
    /// The rows of one game, if they have an axis of their own.
    seat_axis: Option<usize>,
    observation_bits: usize,
    action_count: usize,
    packed: bool,
}

impl Layout {
    pub fn new(setup: &Setup, packed: bool) -> Self {
        Self {
            seat_axis: setup.all_seats.then(|| setup.own_seats().count()),
            observation_bits: hle::observation_bits(&setup.rules),
            action_count: hle::action_count(&setup.rules),
            packed,
        }
    }

    /// The fields of Python's `Batch`, in order.
    pub fn fields<'py>(&self, py: Python<'py>, batch: Batch) -> PyResult<Bound<'py, PyTuple>> {
        (
            self.observations(py, batch.observations)?,
            self.rows(py, unpack(&batch.legal_actions, self.action_count, &FLAGS), self.action_count)?,
            PyArray1::from_slice(py, &batch.seats),
            PyArray1::from_iter(py, batch.rewards.iter().map(|&reward| f32::from(reward as i8))),
            PyArray1::from_iter(py, batch.done.iter().map(|&done| done != 0)),
            self.observations(py, batch.final_observations)?,
            PyArray1::from_slice(py, &batch.final_scores),
            PyArray1::from_slice(py, &batch.final_stack_sums),
            batch.skipped_games,
        )
            .into_pyobject(py)
    }

    fn observations<'py>(&self, py: Python<'py>, rows: Vec<u8>) -> PyResult<Bound<'py, PyAny>> {
        let bits = self.observation_bits;
        if self.packed {
            self.rows(py, rows, bits.div_ceil(8))
        } else {
            self.rows(py, unpack(&rows, bits, &BITS), bits)
        }
    }

    fn rows<'py, T: Element>(&self, py: Python<'py>, items: Vec<T>, width: usize) -> PyResult<Bound<'py, PyAny>> {
        let shape = match self.seat_axis {
            Some(seats) => IxDyn(&[items.len() / width / seats, seats, width]),
            None => IxDyn(&[items.len() / width, width]),
        };
        let array = ArrayD::from_shape_vec(shape, items).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
        Ok(PyArray::from_owned_array(py, array).into_any())
    }
}

/// Rows of `width` bits, each padded to whole bytes, as an item for each bit.
fn unpack<T: Copy>(rows: &[u8], width: usize, table: &[[T; 8]; 256]) -> Vec<T> {
    let rows = rows.chunks_exact(width.div_ceil(8));
    let mut items = Vec::with_capacity(rows.len() * width + 7);
    for row in rows {
        let end = items.len() + width;
        items.extend(row.iter().flat_map(|&byte| table[usize::from(byte)]));
        items.truncate(end);
    }
    items
}
