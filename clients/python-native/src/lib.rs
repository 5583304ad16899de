//! The games of Python's `VectorEnv` and `Game`, stepped in its own process. Only those classes use this module.

mod arrays;
mod single;
mod wire;

use std::path::Path;

// `wire` names these modules by `crate::`.
use hanabi_arena::{agent, arena, formats, game, request};
use numpy::{PyArray1, PyArrayMethods};
use parking_lot::Mutex;
use prost::Message;
use pyo3::{
    prelude::*,
    types::{PyBytes, PyTuple},
};
use rayon::{ThreadPool, ThreadPoolBuilder};

use agent::ProfileFile;
use arena::environment::{Batch, Environment};
use arrays::Layout;
use request::{ErrorCode, Refusal, Result, ServiceLimits};
use wire::env;

/// Rises, here and in `_native.py`, whenever their calls change.
const INTERFACE: u32 = 2;
/// With fewer games and no partners, a step is too short to be worth handing Python's lock to another thread.
const MANY_GAMES: usize = 64;

/// As `RemoteGames` in the Python package.
#[pyclass]
struct Games {
    /// The lock is never taken: it only makes the type `Sync`. `None` once closed.
    open: Mutex<Option<Open>>,
    layout: Layout,
    /// An encoded `CreateEnvResponse`.
    #[pyo3(get)]
    created: Py<PyBytes>,
    /// Checks actions of any type, and gives a byte for each.
    as_bytes: Py<PyAny>,
    /// Makes an exception of a message, a gRPC code and a reason.
    refusal: Py<PyAny>,
}

struct Open {
    environment: Environment,
    /// For partners. The threads of rayon's own pool would be missing in a forked process.
    pool: Option<ThreadPool>,
}

impl Open {
    fn new(request: &[u8], saved: Option<&[u8]>) -> Result<Self> {
        let new = env::new_environment(decode(request)?, &|path| ProfileFile::open(Path::new(""), path))?;
        new.check(&ServiceLimits::default())?;
        let pool = new.setup.has_agents().then(|| ThreadPoolBuilder::new().build());
        let pool = pool.transpose().map_err(ErrorCode::Internal.wrap())?;
        let mut environment = match saved {
            Some(saved) => Environment::restored(new.setup, saved).map_err(ErrorCode::InvalidRequest.wrap())?,
            None => new.undealt()?,
        };
        within(pool.as_ref(), || environment.play_on()).map_err(ErrorCode::InvalidRequest.wrap())?;
        Ok(Self { environment, pool })
    }
}

fn decode<T: Message + Default>(request: &[u8]) -> Result<T> {
    T::decode(request).map_err(ErrorCode::InvalidRequest.wrap())
}

fn within<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

#[pymethods]
impl Games {
    /// `request` is an encoded `CreateEnvRequest`, and `saved` is from `save`.
    #[new]
    fn new(
        py: Python,
        request: &[u8],
        saved: Option<&[u8]>,
        packed: bool,
        as_bytes: Py<PyAny>,
        refusal: Py<PyAny>,
    ) -> PyResult<Self> {
        let open = py.detach(|| Open::new(request, saved)).map_err(|error| raise(refusal.bind(py), error))?;
        let setup = open.environment.setup();
        let created = PyBytes::new(py, &env::described(setup).encode_to_vec()).unbind();
        Ok(Self { layout: Layout::new(setup, packed), open: Mutex::new(Some(open)), created, as_bytes, refusal })
    }

    fn first<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.run(py, |environment| Ok(environment.observe()))
    }

    /// `request` is a `ResetRequest`.
    fn reset<'py>(&mut self, request: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let encoded: Vec<u8> = request.call_method0("SerializeToString")?.extract()?;
        self.run(request.py(), |environment| {
            let (request, limits) = (decode(&encoded)?, ServiceLimits::default());
            let opening =
                env::reset_cards(&request)?.map(|cards| cards.opening(environment.setup(), &limits)).transpose()?;
            environment.reset(env::seed(request.seed), opening).map_err(ErrorCode::InvalidRequest.wrap())?;
            Ok(environment.observe())
        })
    }

    /// The fields of an `InspectEnvResponse`.
    fn inspect(&mut self, py: Python, game: usize, finished: bool) -> PyResult<(String, String)> {
        let found =
            self.read(py, |environment| environment.inspect(game, finished).map_err(ErrorCode::InvalidRequest.wrap()))?;
        Ok((found.text, found.file_text))
    }

    fn save(&mut self, py: Python) -> PyResult<Vec<u8>> {
        self.read(py, |environment| Ok(environment.saved()))
    }

    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let py = actions.py();
        let actions = match self.plain_actions(actions) {
            Some(actions) => actions,
            None => self.as_bytes.call1(py, (actions,))?.extract(py)?,
        };
        self.run(py, |environment| {
            let moves = environment.check(&actions).map_err(ErrorCode::IllegalMove.wrap())?;
            environment.step(moves).map_err(ErrorCode::Internal.wrap())
        })
    }

    fn close(&mut self) {
        *self.open.get_mut() = None;
    }
}

impl Games {
    /// The usual actions, as `argmax` gives them, with no call back into Python.
    fn plain_actions(&mut self, actions: &Bound<PyAny>) -> Option<Vec<u8>> {
        let games = self.open.get_mut().as_ref()?.environment.setup().games;
        let numbers = actions.cast_exact::<PyArray1<i64>>().ok()?.to_vec().ok().filter(|it| it.len() == games)?;
        numbers.into_iter().map(|number| number.try_into().ok()).collect()
    }

    fn read<T>(&mut self, py: Python, read: impl FnOnce(&Environment) -> Result<T>) -> PyResult<T> {
        let found = self.open.get_mut().as_ref().ok_or_else(closed).and_then(|open| read(&open.environment));
        found.map_err(|error| raise(self.refusal.bind(py), error))
    }

    fn run<'py>(
        &mut self,
        py: Python<'py>,
        change: impl FnOnce(&mut Environment) -> Result<Batch> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let batch = match self.open.get_mut() {
            None => Err(closed()),
            Some(Open { environment, pool: None }) if environment.setup().games < MANY_GAMES => change(environment),
            Some(Open { environment, pool }) => py.detach(|| within(pool.as_ref(), || change(environment))),
        };
        self.layout.fields(py, batch.map_err(|error| raise(self.refusal.bind(py), error))?)
    }
}

fn closed() -> Refusal {
    Refusal::new(ErrorCode::EnvNotFound, "the environment is closed")
}

fn raise(refusal: &Bound<PyAny>, error: Refusal) -> PyErr {
    let (code, reason) = (error.reason.grpc_code(), error.reason.name());
    refusal.call1((error.message, code as i32, reason)).map_or_else(|failure| failure, PyErr::from_value)
}

#[pymodule]
fn _hanabi_arena_native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("INTERFACE", INTERFACE)?;
    module.add_class::<single::SingleGame>()?;
    module.add_class::<Games>()
}
