//! Games with resampled hands, which stay here until an environment starts from them.

use std::path::Path;

use hanabi_arena::{
    agent::{AgentSpec, ProfileFile},
    arena::environment::{HandSource, World},
    game::{Rules, Seed, SplitMix},
    knowledge::CardWeights,
    request::{ErrorCode, Refusal, Result, fields},
};
use numpy::PyReadonlyArray3;
use pyo3::{exceptions::PyIndexError, prelude::*};

use crate::single::SingleGame;

/// They take about 700 bytes each.
const MOST_WORLDS: usize = 1 << 20;

#[pyclass(frozen)]
pub struct Worlds(pub Vec<World>);

#[pymethods]
impl Worlds {
    #[new]
    fn new(games: Vec<PyRef<SingleGame>>) -> Self {
        Self(games.iter().map(|game| game.world.clone()).collect())
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn game(&self, index: usize, refusal: Py<PyAny>) -> PyResult<SingleGame> {
        let world = self.0.get(index).ok_or_else(|| PyIndexError::new_err("there is no such world"))?;
        Ok(SingleGame { world: world.clone().without_colourings(), refusal })
    }
}

pub fn seed(text: &str) -> Result<Seed> {
    if text.is_empty() { Seed::secret().map_err(ErrorCode::Internal.wrap()) } else { Ok(Seed::new(text)) }
}

/// For drawing unseen cards.
pub fn generator(text: &str, rules: Rules) -> Result<SplitMix> {
    let deal = seed(text)?.deal(rules, 0).map_err(ErrorCode::InvalidRules.wrap())?;
    Ok(SplitMix::new(deal.agent_seed(0), u64::MAX))
}

/// The worlds for each game, a seed, odds by game, slot and identity, and an agent's name. Python has checked the odds.
#[derive(FromPyObject)]
pub struct ResampleRequest<'py>(usize, String, Option<PyReadonlyArray3<'py, f64>>, String);

pub struct Resampling {
    count: usize,
    rng: SplitMix,
    /// A row for each slot of a full hand, game after game.
    odds: Option<Vec<CardWeights>>,
    beliefs: Option<AgentSpec>,
    worlds: Vec<World>,
}

impl Resampling {
    pub fn new(
        ResampleRequest(count, seed, odds, beliefs): ResampleRequest,
        games: usize,
        rules: Rules,
    ) -> Result<Self> {
        let (hand, identities) = (usize::from(rules.hand_size), rules.variant.max_score());
        let refusal = |reason, message: String| Err(Refusal::new(reason, message));
        if count.saturating_mul(games) > MOST_WORLDS {
            return refusal(ErrorCode::LimitExceeded, format!("one call draws at most {MOST_WORLDS} worlds"));
        }
        let odds = odds.as_ref().map(PyReadonlyArray3::as_array);
        if odds.is_some_and(|odds| odds.dim() != (games, hand, identities)) {
            let message = format!("for each game, `odds` needs {hand} slots of {identities} identities");
            return refusal(ErrorCode::InvalidRequest, message);
        }
        let padded =
            |row: numpy::ndarray::ArrayView1<f64>| std::array::from_fn(|it| row.get(it).copied().unwrap_or(0.0));
        Ok(Resampling {
            count,
            rng: generator(&seed, rules)?,
            odds: odds.map(|odds| odds.rows().into_iter().map(padded).collect()),
            beliefs: fields::agent(&beliefs, &|path| ProfileFile::open(Path::new(""), path))?,
            worlds: Vec::with_capacity(count * games),
        })
    }

    /// Draws the worlds of the next game.
    pub fn add(&mut self, world: &World, seat: usize) -> Result<()> {
        let hand = usize::from(world.state().table().rules().hand_size);
        let source = match (&self.odds, &self.beliefs) {
            (Some(odds), _) => HandSource::Odds(&odds[self.worlds.len() / self.count * hand..][..hand]),
            (_, Some(partner)) => HandSource::Beliefs(partner),
            _ => HandSource::Counting,
        };
        world
            .resample(seat, source, self.count, &mut self.rng, &mut self.worlds)
            .map_err(ErrorCode::InvalidRequest.wrap())
    }

    pub fn finish(self) -> Worlds {
        Worlds(self.worlds)
    }
}
