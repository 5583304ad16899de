//! A batch's packed bytes as NumPy arrays: new ones, or the caller's own.

use hanabi_arena::{
    arena::environment::{Batch, PolicyTurns, Setup, Vectors},
    formats::hle::{self, Entry},
};
use numpy::{
    Element, PyArray, PyArray1, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn, PyUntypedArrayMethods,
    ndarray::{Array, Dimension, Ix1, Ix2, Ix3},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyTuple};

/// Up to so many items, a copy into NumPy's own memory is quicker than handing ours over.
const SMALL: usize = 4096;

/// Where one field of a batch is written.
enum Target<'py, T: Element> {
    Given(PyReadwriteArrayDyn<'py, T>),
    Fresh(Vec<T>),
}

impl<'py, T: Element + Copy + Default> Target<'py, T> {
    fn new(given: Option<&Bound<'py, PyAny>>, size: usize) -> PyResult<Self> {
        let Some(given) = given else { return Ok(Target::Fresh(vec![T::default(); size])) };
        let array = given.cast::<PyArrayDyn<T>>()?.try_readwrite().ok().filter(|it| it.len() == size);
        let unfit = || PyValueError::new_err("the arrays of `out` must not overlap, nor be in use by another thread");
        array.filter(|it| it.as_slice().is_ok()).map(Target::Given).ok_or_else(unfit)
    }

    fn items(&mut self) -> &mut [T] {
        match self {
            Target::Given(array) => array.as_slice_mut().expect("it is contiguous"),
            Target::Fresh(items) => items,
        }
    }

    fn finish(self, shaped: impl FnOnce(Vec<T>) -> PyResult<Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Target::Given(array) => Ok(array.as_any().clone()),
            Target::Fresh(items) => shaped(items),
        }
    }

    fn listed(mut self, py: Python<'py>, bytes: &[u8], item: fn(u8) -> T) -> PyResult<Bound<'py, PyAny>> {
        self.items().iter_mut().zip(bytes).for_each(|(out, &byte)| *out = item(byte));
        self.finish(|items| array(py, items, Ix1(bytes.len())))
    }
}

enum VectorTarget<'py> {
    Bytes(Target<'py, u8>),
    Floats(Target<'py, f32>),
}

/// The fields of Python's `Buffers`, which has checked their shapes and types.
pub type Buffers<'py> = [Option<Bound<'py, PyAny>>; 4];

/// It is made before a step begins, so that unfit arrays change no game.
pub struct Targets<'py> {
    observations: VectorTarget<'py>,
    packed: bool,
    legal_actions: Target<'py, bool>,
    rewards: Target<'py, f32>,
    done: Target<'py, bool>,
}

impl Targets<'_> {
    pub fn vectors(&mut self) -> Vectors<'_> {
        match &mut self.observations {
            VectorTarget::Bytes(target) => (if self.packed { Vectors::Packed } else { Vectors::Bytes })(target.items()),
            VectorTarget::Floats(target) => Vectors::Floats(target.items()),
        }
    }
}

/// The shapes of one environment's arrays.
pub struct Layout {
    games: usize,
    /// The rows of one game, if they have an axis of their own.
    seat_axis: Option<usize>,
    observation_bits: usize,
    action_count: usize,
    packed: bool,
    has_extras: bool,
    /// The empty `final_` arrays, which all steps that end no game share.
    no_endings: Option<[Py<PyAny>; 3]>,
}

impl Layout {
    pub fn new(setup: &Setup, packed: bool) -> Self {
        Self {
            games: setup.games,
            seat_axis: setup.all_seats.then(|| setup.rows()),
            observation_bits: setup.observation_bits(),
            action_count: hle::action_count(&setup.rules),
            packed,
            has_extras: setup.has_extras(),
            no_endings: None,
        }
    }

    /// The items of a vector.
    fn width(&self) -> usize {
        if self.packed { self.observation_bits.div_ceil(8) } else { self.observation_bits }
    }

    pub fn targets<'py>(&self, out: Option<Buffers<'py>>) -> PyResult<Targets<'py>> {
        let (rows, [vectors, masks, rewards, done]) =
            (self.games * self.seat_axis.unwrap_or(1), out.unwrap_or_default());
        let observations = match vectors.as_ref() {
            Some(given) if !self.packed && given.is_instance_of::<PyArrayDyn<f32>>() => {
                VectorTarget::Floats(Target::new(Some(given), rows * self.width())?)
            }
            given => VectorTarget::Bytes(Target::new(given, rows * self.width())?),
        };
        Ok(Targets {
            observations,
            packed: self.packed,
            legal_actions: Target::new(masks.as_ref(), rows * self.action_count)?,
            rewards: Target::new(rewards.as_ref(), self.games)?,
            done: Target::new(done.as_ref(), self.games)?,
        })
    }

    /// The fields of Python's `Batch`, in order. Those at the end are left out unless one is needed.
    ///
    /// The vectors are in `targets` already.
    pub fn fields<'py>(
        &mut self,
        py: Python<'py>,
        mut batch: Batch,
        targets: Targets<'py>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let Targets { observations, mut legal_actions, rewards, done, .. } = targets;
        let [final_observations, final_scores, final_stack_sums] = self.endings(py, &mut batch)?;
        let extras = self.has_extras.then(|| self.extras(py, &mut batch)).transpose()?;
        bool::unpack_rows(&batch.legal_actions, self.action_count, legal_actions.items());
        let usual = (
            match observations {
                VectorTarget::Bytes(target) => target.finish(|items| self.rows(py, items, self.width()))?,
                VectorTarget::Floats(target) => target.finish(|items| self.rows(py, items, self.width()))?,
            },
            legal_actions.finish(|items| self.rows(py, items, self.action_count))?,
            PyArray1::from_slice(py, &batch.to_move),
            rewards.listed(py, &batch.rewards, |reward| f32::from(reward as i8))?,
            done.listed(py, &batch.done, |done| done != 0)?,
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

    /// The fields of Python's `PolicyTurns`, in order.
    pub fn policy_turns<'py>(&self, py: Python<'py>, turns: PolicyTurns) -> PyResult<Bound<'py, PyTuple>> {
        let PolicyTurns { games, is_first, batch } = turns;
        let masks = unpacked::<bool>(&batch.legal_actions, self.action_count);
        (
            PyArray1::from_slice(py, &games),
            PyArray1::from_slice(py, &batch.to_move),
            PyArray1::from_slice(py, &batch.partners),
            PyArray1::from_slice(py, &is_first),
            self.matrix(py, batch.observations)?,
            array(py, masks, Ix2(games.len(), self.action_count))?,
            self.matrix(py, batch.earlier_observations)?,
            PyArray1::from_slice(py, &batch.earlier_counts),
        )
            .into_pyobject(py)
    }

    fn extras<'py>(&self, py: Python<'py>, batch: &mut Batch) -> PyResult<Bound<'py, PyTuple>> {
        let (games, counts) = (self.games, std::mem::take(&mut batch.earlier_counts));
        let list = |items: &[u8]| (!items.is_empty()).then(|| PyArray1::from_slice(py, items));
        let earlier = std::mem::take(&mut batch.earlier_observations);
        let earlier = (!counts.is_empty()).then(|| self.matrix(py, earlier)).transpose()?;
        let counts = match self.seat_axis.filter(|_| !counts.is_empty()) {
            Some(seats) => Some(array(py, counts, Ix2(games, seats))?),
            None => list(&counts).map(Bound::into_any),
        };
        let (true_states, cards) = (batch.true_states.iter().map(|&card| card as i8), batch.true_states.len() / games);
        let true_states = (cards > 0).then(|| array(py, true_states.collect(), Ix2(games, cards))).transpose()?;
        (earlier, counts, true_states, list(&batch.teacher_actions), list(&batch.partners)).into_pyobject(py)
    }

    fn endings(&mut self, py: Python, batch: &mut Batch) -> PyResult<[Py<PyAny>; 3]> {
        let share = |arrays: &[Py<PyAny>; 3]| arrays.each_ref().map(|array| array.clone_ref(py));
        if let (Some(empty), []) = (&self.no_endings, &batch.final_scores[..]) {
            return Ok(share(empty));
        }
        let arrays = [
            self.rows(py, self.vectors(std::mem::take(&mut batch.final_observations)), self.width())?.unbind(),
            PyArray1::from_slice(py, &batch.final_scores).into_any().unbind(),
            PyArray1::from_slice(py, &batch.final_stack_sums).into_any().unbind(),
        ];
        if batch.final_scores.is_empty() {
            self.no_endings = Some(share(&arrays));
        }
        Ok(arrays)
    }

    /// Packed rows as the caller wants them.
    fn vectors(&self, rows: Vec<u8>) -> Vec<u8> {
        if self.packed { rows } else { unpacked(&rows, self.observation_bits) }
    }

    /// Vectors with no axis for the seats.
    fn matrix<'py>(&self, py: Python<'py>, rows: Vec<u8>) -> PyResult<Bound<'py, PyAny>> {
        let items = self.vectors(rows);
        let shape = Ix2(items.len() / self.width(), self.width());
        array(py, items, shape)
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
pub fn unpacked<T: Entry>(rows: &[u8], width: usize) -> Vec<T> {
    let mut items = vec![T::default(); rows.len() / width.div_ceil(8) * width];
    T::unpack_rows(rows, width, &mut items);
    items
}
