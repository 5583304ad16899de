//! What a request for advice or an answer may look at.

use std::sync::{Arc, atomic::AtomicBool};

use super::{Error, Reason, Result, Visit, digest, table::not_your_turn};
use crate::{
    agent::{self, Advice, AgentSpec},
    game::{Game, seat_name},
    knowledge::{self, Answer, AskError},
    logic,
};

/// A game up to some turn. If it is one seat's, it holds no card that the seat could not see then.
pub struct Situation {
    game: Game,
    seat: Option<usize>,
}

impl Situation {
    /// `game` before move `turn`, as `seat` saw it, or with `None` as it is recorded.
    pub fn new(game: &Game, seat: Option<usize>, turn: Option<usize>) -> Result<Self> {
        let game = match turn {
            Some(turn) => game.at_turn(turn).map_err(Reason::InvalidSituation.wrap())?,
            None => game.clone(),
        };
        Self { game, seat: None }.seen_from(seat)
    }

    /// A game on the server, as far as the visitor may see it.
    pub fn of_visit(visit: &Visit, turn: Option<usize>) -> Result<Self> {
        let seat = visit.role.seat();
        let game = if seat.is_some() { visit.table.game()? } else { visit.face_up()? };
        Self::new(&game, seat, turn)
    }

    /// Narrows the view to a seat's, if one is given.
    pub fn seen_from(self, seat: Option<usize>) -> Result<Self> {
        let Some(seat) = seat else { return Ok(self) };
        if let Some(own) = self.seat.filter(|&own| own != seat) {
            let message = format!("seat {} cannot look from another seat's place", seat_name(own));
            return Err(Error::new(Reason::CardsHidden, message));
        }
        self.game.state().check_shows(seat).map_err(Reason::InvalidSituation.wrap())?;
        Ok(Self { game: self.game.seen_by(Some(seat)), seat: Some(seat) })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn seat(&self) -> Option<usize> {
        self.seat
    }

    pub fn ask(&self, formula: &str, limits: &logic::Limits) -> Result<Answer> {
        knowledge::ask(self.game.state(), self.seat, formula, limits).map_err(|cause| match cause {
            AskError::Syntax(_) => Error::new(Reason::InvalidFormula, cause),
            AskError::Invalid(_) => Error::new(Reason::InvalidSituation, cause),
            AskError::Stopped(_) => Error::new(Reason::BudgetExhausted, cause),
        })
    }

    /// Advice for the seat to move.
    pub fn recommend(&self, agent: &AgentSpec, seed: &str, cancelled: &Arc<AtomicBool>) -> Result<Advice> {
        let over = self.game.end().is_some();
        if let Some(seat) = self.seat.filter(|&seat| !over && seat != self.game.table().to_move()) {
            return Err(not_your_turn(&self.game, seat));
        }
        let reason = if over { Reason::GameOver } else { Reason::InvalidSituation };
        let hash = digest(&[b"advice", seed.as_bytes()]);
        let seed = u64::from_le_bytes(std::array::from_fn(|index| hash[index]));
        agent::advise(&self.game, agent, seed, Some(cancelled.clone())).map_err(reason.wrap())
    }
}
