//! The games of a `VectorEnv`.

use std::path::Path;

use hanabi_arena::{
    agent::ProfileFile,
    arena::environment::{Environment, StepActions},
    request::{ErrorCode, Refusal, ResetCards, Result, ServiceLimits},
};
use numpy::{PyArray1, PyArrayMethods};
use parking_lot::Mutex;
use prost::Message;
use pyo3::{
    prelude::*,
    types::{PyBytes, PyTuple},
};

use crate::{
    arrays::{Buffers, Layout},
    decode, raise,
    single::SingleGame,
    threads::Threads,
    wire::env,
    worlds::{ResampleRequest, Resampling, Worlds},
};

/// With fewer games and no agents, a step is too short to be worth handing Python's lock to another thread.
const MANY_GAMES: usize = 64;

/// The fields of a `Batch`, or `None` while the caller's policies have to move as partners.
type Fields<'py> = PyResult<Option<Bound<'py, PyTuple>>>;

/// As `RemoteGames` in the Python package.
#[pyclass]
pub struct Games {
    /// The lock is never taken: it only makes the type `Sync`. `None` once closed.
    open: Mutex<Option<(Environment, Threads)>>,
    layout: Layout,
    /// An encoded `CreateEnvResponse`.
    #[pyo3(get)]
    created: Py<PyBytes>,
    /// Checks actions of any type, and gives a byte for each.
    as_bytes: Py<PyAny>,
    /// For [`raise`].
    refusal: Py<PyAny>,
}

fn open(request: &[u8], saved: Option<&[u8]>, policies: u8, threads: Option<usize>) -> Result<(Environment, Threads)> {
    let new = env::new_environment(decode(request)?, &|path| ProfileFile::open(Path::new(""), path), policies)?;
    new.check(&ServiceLimits::default())?;
    let mut threads = Threads::new(&new.setup, threads);
    let mut environment = match saved {
        Some(saved) => Environment::restored(new.setup, saved).map_err(ErrorCode::InvalidRequest.wrap())?,
        None => new.undealt()?,
    };
    environment.finish_into(Default::default(), threads.pool()?).map_err(ErrorCode::InvalidRequest.wrap())?;
    Ok((environment, threads))
}

#[pymethods]
impl Games {
    /// `request` is an encoded `CreateEnvRequest`, and `saved` is from `save`. `own` has the number of the caller's
    /// policies, and the most threads.
    #[new]
    #[pyo3(signature = (request, saved, packed, as_bytes, refusal, own = (0, None)))]
    fn new(
        py: Python,
        request: &[u8],
        saved: Option<&[u8]>,
        packed: bool,
        as_bytes: Py<PyAny>,
        refusal: Py<PyAny>,
        own: (u8, Option<usize>),
    ) -> PyResult<Self> {
        let open = py.detach(|| open(request, saved, own.0, own.1)).map_err(|error| raise(refusal.bind(py), error))?;
        let setup = open.0.setup();
        let created = PyBytes::new(py, &env::described(setup).encode_to_vec()).unbind();
        Ok(Self { layout: Layout::new(setup, packed), open: Mutex::new(Some(open)), created, as_bytes, refusal })
    }

    #[pyo3(signature = (out = None))]
    fn first<'py>(&mut self, py: Python<'py>, out: Option<Buffers<'py>>) -> Fields<'py> {
        self.run(py, out, |_| Ok(()))
    }

    /// `request` is a `ResetRequest`, whose cards `worlds` may stand for.
    #[pyo3(signature = (request, out = None, worlds = None))]
    fn reset<'py>(
        &mut self,
        request: &Bound<'py, PyAny>,
        out: Option<Buffers<'py>>,
        worlds: Option<&Worlds>,
    ) -> Fields<'py> {
        let encoded: Vec<u8> = request.call_method0("SerializeToString")?.extract()?;
        self.run(request.py(), out, |environment| {
            let request = decode(&encoded)?;
            let cards = env::reset_cards(&request)?.or_else(|| worlds.map(|it| ResetCards::Worlds(it.0.clone())));
            let openings = cards.map(|it| it.openings(environment.setup(), &ServiceLimits::default())).transpose()?;
            environment.begin_reset(env::seed(request.seed), openings.unwrap_or_default());
            Ok(())
        })
    }

    #[pyo3(signature = (actions, out = None, greedy = None, held = None))]
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
        out: Option<Buffers<'py>>,
        greedy: Option<Vec<u8>>,
        held: Option<Vec<u8>>,
    ) -> Fields<'py> {
        let py = actions.py();
        let actions = match self.plain_actions(actions) {
            Some(actions) => actions,
            None => self.as_bytes.call1(py, (actions,))?.extract(py)?,
        };
        let actions = StepActions { actions, greedy: greedy.unwrap_or_default(), held: held.unwrap_or_default() };
        self.run(py, out, |environment| environment.begin_step(&actions).map_err(ErrorCode::IllegalMove.wrap()))
    }

    fn policy_turns<'py>(&mut self, py: Python<'py>, every_turn: bool) -> PyResult<Bound<'py, PyTuple>> {
        let turns = self.read(py, |environment| Ok(environment.policy_turns(every_turn)))?;
        self.layout.policy_turns(py, turns)
    }

    /// Goes on, with an action for each of the `policy_turns`.
    fn answer<'py>(&mut self, py: Python<'py>, actions: &[u8], out: Option<Buffers<'py>>) -> Fields<'py> {
        self.run(py, out, |environment| environment.answer_policy_turns(actions).map_err(ErrorCode::IllegalMove.wrap()))
    }

    /// The fields of an `InspectEnvResponse`.
    fn inspect(&mut self, py: Python, game: usize, finished: bool) -> PyResult<(String, String)> {
        let found =
            self.read(py, |environment| environment.inspect(game, finished).map_err(ErrorCode::InvalidRequest.wrap()))?;
        Ok((found.text, found.file_text))
    }

    fn game(&mut self, py: Python, place: usize) -> PyResult<SingleGame> {
        let world = self.read(py, |environment| environment.world(place).map_err(ErrorCode::InvalidRequest.wrap()))?;
        Ok(SingleGame { world: world.without_colourings(), refusal: self.refusal.clone_ref(py) })
    }

    /// For the mover of each game.
    fn resample(&mut self, py: Python, request: ResampleRequest) -> PyResult<Worlds> {
        self.read(py, |environment| {
            let games = environment.setup().games;
            let mut resampling = Resampling::new(request, games, environment.setup().rules)?;
            py.detach(move || {
                for game in 0..games {
                    let world = environment.world(game).map_err(ErrorCode::InvalidRequest.wrap())?;
                    let added = resampling.add(&world, world.state().table().to_move());
                    added.map_err(|error| Refusal::new(error.reason, format!("game {game}: {error}")))?;
                }
                Ok(resampling.finish())
            })
        })
    }

    fn save(&mut self, py: Python) -> PyResult<Vec<u8>> {
        self.read(py, |environment| environment.saved().map_err(ErrorCode::InvalidRequest.wrap()))
    }

    fn close(&mut self) {
        *self.open.get_mut() = None;
    }
}

impl Games {
    /// The usual actions, as `argmax` gives them, with no call back into Python.
    fn plain_actions(&mut self, actions: &Bound<PyAny>) -> Option<Vec<u8>> {
        let games = self.open.get_mut().as_ref()?.0.setup().games;
        let numbers = actions.cast_exact::<PyArray1<i64>>().ok()?.to_vec().ok().filter(|it| it.len() == games)?;
        let are_bytes = numbers.iter().fold(0, |bits, number| bits | number) >> u8::BITS == 0;
        are_bytes.then(|| numbers.iter().map(|&number| number as u8).collect())
    }

    fn read<T>(&mut self, py: Python, read: impl FnOnce(&mut Environment) -> Result<T>) -> PyResult<T> {
        let found = self.open.get_mut().as_mut().ok_or_else(closed).and_then(|(environment, _)| read(environment));
        found.map_err(|error| raise(self.refusal.bind(py), error))
    }

    /// Finishes what `begin` begins, as far as it can.
    fn run<'py>(
        &mut self,
        py: Python<'py>,
        out: Option<Buffers<'py>>,
        begin: impl FnOnce(&mut Environment) -> Result<()> + Send,
    ) -> Fields<'py> {
        let mut targets = self.layout.targets(out)?;
        let vectors = targets.vectors();
        let batch = self.open.get_mut().as_mut().ok_or_else(closed).and_then(|(environment, threads)| {
            let is_short = environment.setup().games < MANY_GAMES && !environment.setup().has_agents();
            let work = || {
                let pool = threads.pool()?;
                begin(environment)?;
                environment.finish_into(vectors, pool).map_err(ErrorCode::InvalidRequest.wrap())
            };
            if is_short { work() } else { py.detach(work) }
        });
        let batch = batch.map_err(|error| raise(self.refusal.bind(py), error))?;
        batch.map(|batch| self.layout.fields(py, batch, targets)).transpose()
    }
}

fn closed() -> Refusal {
    Refusal::new(ErrorCode::EnvNotFound, "the environment is closed")
}
