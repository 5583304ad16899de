//! One game with no agents, which is quick to step and to copy.

use hanabi_arena::{
    arena::environment::{legal_move, true_state},
    formats::{
        self, decks, hanab_live,
        hle::{self, Encoder},
    },
    game::{Deck, Game, Move, Seed, State},
    language::{Detail, view_text},
    request::{ErrorCode, Refusal, Result},
};
use numpy::PyArray1;
use pyo3::{prelude::*, types::PyList};

use crate::{
    arrays::{BITS, unpack},
    decode, raise,
    wire::{pb, rules},
};

#[pyclass]
pub struct SingleGame {
    state: State,
    encoder: Encoder,
    moves: Vec<Move>,
    /// As in `Games`.
    refusal: Py<PyAny>,
}

/// A deck's text, or a recorded game's with the turn to start at. With neither, the seed and the deal's number count.
#[derive(FromPyObject)]
struct Cards(Option<String>, Option<String>, Option<usize>, String, u64);

fn opening(rules: &[u8], Cards(deck, recorded, turn, seed, number): Cards) -> Result<(State, Vec<Move>)> {
    if let Some(text) = recorded {
        let game = formats::read(&text).map_err(ErrorCode::InvalidSituation.wrap())?.game;
        decks::of_game(&game, game.rules().variant).map_err(ErrorCode::InvalidDeck.wrap())?;
        let game = game.at_turn(turn.unwrap_or(game.table().turn())).map_err(ErrorCode::InvalidSituation.wrap())?;
        return Ok((*game.start(), game.events().iter().map(|event| event.action).collect()));
    }
    let rules = rules::decode(&decode::<pb::Rules>(rules)?, 2)?;
    let seed = if seed.is_empty() { Seed::secret().map_err(ErrorCode::Internal.wrap())? } else { Seed::new(seed) };
    let deal = seed.deal(rules, number).map_err(ErrorCode::InvalidRules.wrap())?;
    let deck = deck.map(|text| Deck::parse(&text, rules.variant)).transpose().map_err(ErrorCode::InvalidDeck.wrap())?;
    Ok((State::from_deal(&deck.map_or(deal, |deck| deal.with_deck(&deck))), Vec::new()))
}

#[pymethods]
impl SingleGame {
    /// `rules` are an encoded `Rules`.
    #[new]
    fn new(rules: &[u8], cards: Cards, refusal: Bound<PyAny>) -> PyResult<Self> {
        let (state, moves) = opening(rules, cards).map_err(|error| raise(&refusal, error))?;
        let mut game =
            Self { encoder: Encoder::new(state.table()), state, moves: Vec::new(), refusal: refusal.unbind() };
        moves.into_iter().for_each(|action| game.make(action));
        Ok(game)
    }

    fn copy(&self, py: Python) -> Self {
        Self { moves: self.moves.clone(), refusal: self.refusal.clone_ref(py), ..*self }
    }

    /// Gives the change in score.
    fn step(&mut self, py: Python, number: usize) -> PyResult<i32> {
        let action = legal_move(&self.state, number).map_err(ErrorCode::IllegalMove.wrap());
        let (action, before) = (action.map_err(|error| raise(self.refusal.bind(py), error))?, self.score());
        self.make(action);
        Ok(self.score() - before)
    }

    fn observation<'py>(&self, py: Python<'py>, seat: Option<usize>) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let (view, mut packed) = (self.state.view(self.seat(py, seat)?), Vec::new());
        self.encoder.push(&view, &mut packed);
        Ok(PyArray1::from_slice(py, &unpack(&packed, hle::observation_bits(view.rules()), &BITS)))
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, Vec::from_iter(hle::legal_actions(&self.state.view(self.to_move()))))
    }

    fn true_state<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        PyArray1::from_iter(py, true_state(&self.state).map(|card| card as i8))
    }

    fn to_move(&self) -> usize {
        self.state.table().to_move()
    }

    fn is_over(&self) -> bool {
        self.state.table().is_over()
    }

    fn score(&self) -> i32 {
        self.state.table().score() as i32
    }

    fn render(&self, py: Python, seat: Option<usize>) -> PyResult<String> {
        Ok(view_text(&self.record(), self.seat(py, seat)?, Detail { history: true, ..Detail::default() }))
    }

    fn replay(&self, py: Python) -> PyResult<String> {
        let game = self.record();
        let file = hanab_live::write(&game, &formats::seat_letters(&game)).map_err(ErrorCode::Internal.wrap());
        file.map(|file| file.to_string()).map_err(|error| raise(self.refusal.bind(py), error))
    }
}

impl SingleGame {
    /// `action` is legal.
    fn make(&mut self, action: Move) {
        if let Ok(event) = self.state.apply(action) {
            self.encoder.observe(&event, self.state.table());
            self.moves.push(action);
        }
    }

    fn record(&self) -> Game {
        let mut game = Game::new(self.state.at_deal());
        self.moves.iter().for_each(|&action| _ = game.apply(action));
        game
    }

    fn seat(&self, py: Python, seat: Option<usize>) -> PyResult<usize> {
        let (seat, last) = (seat.unwrap_or(self.to_move()), self.state.table().players() - 1);
        if seat > last {
            let message = format!("there is no seat {seat}; they are 0 to {last}");
            return Err(raise(self.refusal.bind(py), Refusal::new(ErrorCode::InvalidRequest, message)));
        }
        Ok(seat)
    }
}
