//! One game with no agents, which is quick to step and to copy.

use hanabi_arena::{
    arena::environment::{World, deck_of, legal_move, true_state},
    formats::{self, hanab_live, hle},
    game::{Deck, State, Table},
    language::{Detail, view_text},
    request::{ErrorCode, Refusal, Result},
};
use numpy::PyArray1;
use prost::Message;
use pyo3::{prelude::*, types::PyList};

use crate::{
    arrays::unpacked,
    decode, raise,
    wire::{pb, rules},
    worlds::{self, ResampleRequest, Resampling, Worlds},
};

#[pyclass]
pub struct SingleGame {
    pub world: World,
    /// For [`raise`].
    pub refusal: Py<PyAny>,
}

/// A deck's text, or a recorded game's with the turn to start at. With neither, the seed and the deal's number count.
#[derive(FromPyObject)]
struct Cards(Option<String>, Option<String>, Option<usize>, String, u64);

fn opening(rules: &[u8], Cards(deck, recorded, turn, seed, number): Cards, seat: Option<usize>) -> Result<World> {
    if let Some(text) = recorded {
        let record = formats::read(&text).map_err(ErrorCode::InvalidSituation.wrap())?;
        let turn = turn.or(record.turn).unwrap_or(record.game.table().turn());
        let mut game = record.game.at_turn(turn).map_err(ErrorCode::InvalidSituation.wrap())?;
        if let Some(seat) = seat {
            game.state().check_shows(seat).map_err(ErrorCode::InvalidSituation.wrap())?;
            game = game.seen_by(Some(seat));
        }
        let mut rng = worlds::generator(&seed, *game.rules())?;
        return World::of_record(&game, &text, &mut rng).map_err(ErrorCode::InvalidSituation.wrap());
    }
    let rules = rules::decode(&decode::<pb::Rules>(rules)?, 2)?;
    let deal = worlds::seed(&seed)?.deal(rules, number).map_err(ErrorCode::InvalidRules.wrap())?;
    let deck = deck.map(|text| Deck::parse(&text, rules.variant)).transpose().map_err(ErrorCode::InvalidDeck.wrap())?;
    Ok(World::dealt(State::from_deal(&deck.map_or(deal, |deck| deal.with_deck(&deck)))))
}

#[pymethods]
impl SingleGame {
    /// `rules` are an encoded `Rules`. With a `seat`, only what it sees of a recorded game counts.
    #[new]
    #[pyo3(signature = (rules, cards, refusal, seat = None))]
    fn new(rules: &[u8], cards: Cards, refusal: Bound<PyAny>, seat: Option<usize>) -> PyResult<Self> {
        let world = opening(rules, cards, seat).map_err(|error| raise(&refusal, error))?;
        Ok(Self { world, refusal: refusal.unbind() })
    }

    #[staticmethod]
    fn restored(saved: &[u8], refusal: Bound<PyAny>) -> PyResult<Self> {
        let world = World::restored(saved).map_err(|cause| raise(&refusal, ErrorCode::InvalidRequest.wrap()(cause)))?;
        Ok(Self { world, refusal: refusal.unbind() })
    }

    fn save(&self) -> Vec<u8> {
        self.world.saved()
    }

    fn copy(&self, py: Python) -> Self {
        Self { world: self.world.clone(), refusal: self.refusal.clone_ref(py) }
    }

    fn resample(&self, py: Python, seat: Option<usize>, request: ResampleRequest) -> PyResult<Worlds> {
        let (seat, world) = (self.seat(py, seat)?, &self.world);
        let resampled = Resampling::new(request, 1, *self.table().rules());
        let resampled = resampled.and_then(|mut it| py.detach(|| it.add(world, seat).map(|()| it.finish())));
        self.raising(py, resampled)
    }

    /// Gives the change in score.
    fn step(&mut self, py: Python, number: usize) -> PyResult<i32> {
        let (action, before) = (legal_move(self.world.state(), number), self.score());
        let made = action.and_then(|action| self.world.make(action).map_err(|cause| cause.to_string()));
        self.raising(py, made.map_err(ErrorCode::IllegalMove.wrap()))?;
        Ok(self.score() - before)
    }

    fn observation<'py>(&self, py: Python<'py>, seat: Option<usize>) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let (view, mut packed) = (self.world.state().view(self.seat(py, seat)?), Vec::new());
        self.world.encoder().push(&view, &mut packed);
        Ok(PyArray1::from_slice(py, &unpacked(&packed, hle::observation_bits(view.rules()))))
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, Vec::from_iter(hle::legal_actions(&self.world.state().view(self.to_move()))))
    }

    fn true_state<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        PyArray1::from_iter(py, true_state(self.world.state(), None).map(|card| card as i8))
    }

    fn deck(&self) -> Vec<String> {
        deck_of(self.world.state()).map(|card| self.table().variant().card_code(card)).collect()
    }

    /// An encoded `Rules`.
    fn rules(&self) -> Vec<u8> {
        pb::Rules::from(*self.table().rules()).encode_to_vec()
    }

    fn to_move(&self) -> usize {
        self.table().to_move()
    }

    fn is_over(&self) -> bool {
        self.table().is_over()
    }

    fn score(&self) -> i32 {
        self.table().score() as i32
    }

    fn render(&self, py: Python, seat: Option<usize>) -> PyResult<String> {
        Ok(view_text(&self.world.record(), self.seat(py, seat)?, Detail { history: true, ..Detail::default() }))
    }

    fn replay(&self, py: Python) -> PyResult<String> {
        let game = self.world.record();
        let file = hanab_live::write(&game, &formats::seat_letters(&game)).map_err(ErrorCode::InvalidSituation.wrap());
        self.raising(py, file.map(|file| file.to_string()))
    }
}

impl SingleGame {
    fn table(&self) -> &Table {
        self.world.state().table()
    }

    fn raising<T>(&self, py: Python, result: Result<T>) -> PyResult<T> {
        result.map_err(|error| raise(self.refusal.bind(py), error))
    }

    fn seat(&self, py: Python, seat: Option<usize>) -> PyResult<usize> {
        let (seat, last) = (seat.unwrap_or(self.to_move()), self.table().players() - 1);
        let missing =
            || Refusal::new(ErrorCode::InvalidRequest, format!("there is no seat {seat}; they are 0 to {last}"));
        self.raising(py, (seat <= last).then_some(seat).ok_or_else(missing))
    }
}
