//! What a request for advice or an answer may look at.

use std::sync::{Arc, atomic::AtomicBool};

use super::{GameAccess, digest, table::not_your_turn};
use crate::request::{ErrorCode, Refusal, Result};
use crate::{
    agent::{
        self, Advice, AgentError, AgentSpec, AgentsNotebook, DEFAULT_ADVISER,
        review::{self, Judgement},
    },
    formats::{self, MoveNotes, Record},
    game::{End, Game, Move, Wording, seat_name},
    knowledge::{Answer, AskError, AskOptions, ask_with},
    language, logic,
};

/// The agent that advises a person when none is named.
pub fn default_adviser() -> AgentSpec {
    DEFAULT_ADVISER.parse().expect("the default adviser is in the registry")
}

/// Advice calls players by their names, and built-in agents by their seats, as it does in an observation.
pub fn wording(names: &[String], newest_first: bool) -> Wording {
    let is_agent = |name: &str| match name.parse::<AgentSpec>() {
        // A person's name may start with an `@` too.
        Err(AgentError::Profile { .. }) => !name.starts_with('@'),
        parsed => parsed.is_ok(),
    };
    let personal = |name: &String| if is_agent(name) { String::new() } else { name.clone() };
    Wording::new(&Vec::from_iter(names.iter().map(personal)), newest_first)
}

/// A game up to some turn. If it is one seat's, it holds no card that the seat could not see then.
pub struct Situation {
    game: Game,
    seat: Option<usize>,
    names: Vec<String>,
    notes: MoveNotes,
}

impl Situation {
    /// `game` before move `turn`, as `seat` saw it, or with `None` as it is recorded.
    pub fn new(game: &Game, seat: Option<usize>, turn: Option<usize>) -> Result<Self> {
        let game = match turn {
            Some(turn) => game.at_turn(turn).map_err(ErrorCode::InvalidSituation.wrap())?,
            None => game.clone(),
        };
        Self { names: formats::seat_letters(&game), game, seat: None, notes: MoveNotes::new() }.seen_from(seat)
    }

    pub fn of_record(record: &Record, turn: Option<usize>) -> Result<Self> {
        Ok(Self {
            names: record.names.clone(),
            notes: record.trace.notes.clone(),
            ..Self::new(&record.game, None, turn)?
        })
    }

    /// A game on the server, as far as the visitor may see it.
    pub fn of_visit(access: &GameAccess, turn: Option<usize>) -> Result<Self> {
        let seat = access.role.seat();
        let game = if seat.is_some() { access.table.game()? } else { access.face_up()? };
        let names = access.table.record.seats.iter().map(|player| player.name.clone()).collect();
        Ok(Self { names, ..Self::new(&game, seat, turn)? })
    }

    /// Narrows the view to a seat's, if one is given.
    pub fn seen_from(self, seat: Option<usize>) -> Result<Self> {
        let Some(seat) = seat else { return Ok(self) };
        if let Some(own) = self.seat.filter(|&own| own != seat) {
            let message = format!("seat {} cannot look from another seat's place", seat_name(own));
            return Err(Refusal::new(ErrorCode::CardsHidden, message));
        }
        self.game.state().check_shows(seat).map_err(ErrorCode::InvalidSituation.wrap())?;
        Ok(Self { game: self.game.seen_by(Some(seat)), seat: Some(seat), ..self })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn seat(&self) -> Option<usize> {
        self.seat
    }

    /// The players' names, by seat.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// What the bot that made the move of `turn` said of it.
    pub fn note(&self, turn: usize) -> Option<&String> {
        self.notes.get(&turn)
    }

    pub fn wording(&self, newest_first: bool) -> Wording {
        wording(&self.names, newest_first)
    }

    /// The same game before an earlier move.
    pub fn at_turn(&self, turn: usize) -> Result<Self> {
        Ok(Self { names: self.names.clone(), ..Self::new(&self.game, self.seat, Some(turn))? })
    }

    /// The turns of the moves made whose mover's view is known here, with that mover. One seat's history has its own.
    pub fn turns_seen(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let steps = (1..).zip(self.game.steps()).filter(|(_, (before, event))| {
            self.seat.is_none_or(|own| own == event.seat) && before.check_shows(event.seat).is_ok()
        });
        steps.map(|(turn, (_, event))| (turn, event.seat))
    }

    /// The turns that a review covers: those of `seat`, or of all seats.
    pub fn turns_to_review(&self, seat: Option<usize>) -> Result<Vec<usize>> {
        let wanted = self.turns_seen().filter(|&(_, mover)| seat.is_none_or(|seat| seat == mover));
        let turns: Vec<usize> = wanted.map(|(turn, _)| turn).collect();
        let message = match seat {
            _ if !turns.is_empty() => return Ok(turns),
            _ if self.game.events().is_empty() => {
                "there is no move to review; for a position or a game that has not started, ask for advice".to_owned()
            }
            Some(seat) if seat >= self.names.len() => {
                format!("there is no such seat; the last is {}", seat_name(self.names.len() - 1))
            }
            Some(seat) => format!("the game shows no move of seat {} with all that the seat saw", seat_name(seat)),
            None => "the game shows no move with all that its mover saw".to_owned(),
        };
        Err(Refusal::new(ErrorCode::InvalidSituation, message))
    }

    /// Judges the move of `turn`, which is one of [`Situation::turns_seen`].
    pub fn judge(&self, turn: usize, agent: &AgentSpec, seed: &str, cancelled: &Arc<AtomicBool>) -> Result<Judgement> {
        let (before, action) = (self.at_turn(turn)?, self.game.events()[turn - 1].action);
        review::judge(&before.game, action, agent, advice_seed(seed), Some(cancelled.clone()))
            .map_err(ErrorCode::InvalidSituation.wrap())
    }

    /// Belief goes by the notes of `reader`.
    pub fn ask(&self, formula: &str, reader: &AgentSpec, draws: bool, limits: &logic::Limits) -> Result<Answer> {
        let mut notebook = AgentsNotebook::read_by(&self.game, reader.clone());
        let options = AskOptions { draws, names: &self.names };
        ask_with(&self.game, self.seat, formula, limits, &mut notebook, options).map_err(|cause| match cause {
            AskError::Syntax(_) => Refusal::new(ErrorCode::InvalidFormula, cause),
            AskError::Invalid(_) => Refusal::new(ErrorCode::InvalidSituation, cause),
            AskError::Stopped(_) => Refusal::new(ErrorCode::BudgetExhausted, cause),
        })
    }

    /// Advice for the seat to move.
    pub fn recommend(&self, agent: &AgentSpec, seed: &str, cancelled: &Arc<AtomicBool>) -> Result<Advice> {
        self.consult(agent, |game| agent::advise(game, agent, advice_seed(seed), Some(cancelled.clone())))
    }

    /// As [`Situation::recommend`], with nothing but the ranking.
    pub fn label(&self, agent: &AgentSpec, seed: &str, cancelled: &Arc<AtomicBool>) -> Result<Advice> {
        self.consult(agent, |game| agent::label(game, agent, advice_seed(seed), Some(cancelled.clone())))
    }

    /// The move of the seat to move that `answer` names.
    pub fn read_move(self, answer: &str) -> Result<Move> {
        let seat = self.game.table().to_move();
        if let Some(own) = self.seat.filter(|&own| own != seat) {
            return Err(not_your_turn(&self.game, own));
        }
        let seen = self.seen_from(Some(seat))?;
        language::read_move(answer, &seen.game.state().view(seat)).map_err(ErrorCode::IllegalMove.wrap())
    }

    /// The adviser, told who plays in each seat whose entry is not `None`.
    pub fn tell(
        &self,
        agent: AgentSpec,
        partners: impl ExactSizeIterator<Item = Result<Option<AgentSpec>>>,
    ) -> Result<AgentSpec> {
        if partners.len() > self.names.len() {
            let (named, seats) = (partners.len(), self.names.len());
            let message = format!("the partners are given for {named} seats, but the game has {seats}");
            return Err(Refusal::new(ErrorCode::InvalidAgent, message));
        }
        let told = agent.told(partners.collect::<Result<_>>()?);
        told.and_then(|told| told.check_rules(self.game.rules()).map(|()| told)).map_err(ErrorCode::InvalidAgent.wrap())
    }

    fn consult(
        &self,
        agent: &AgentSpec,
        ask: impl FnOnce(&Game) -> std::result::Result<Advice, AgentError>,
    ) -> Result<Advice> {
        agent.check_rules(self.game.rules()).map_err(ErrorCode::InvalidAgent.wrap())?;
        let over = self.game.end().is_some_and(|end| end != End::NoPlayableLeft);
        if let Some(seat) = self.seat.filter(|&seat| !over && seat != self.game.table().to_move()) {
            return Err(not_your_turn(&self.game, seat));
        }
        let reason = if over { ErrorCode::GameOver } else { ErrorCode::InvalidSituation };
        ask(&self.game).map_err(reason.wrap())
    }
}

fn advice_seed(text: &str) -> u64 {
    let hash = digest(&[b"advice", text.as_bytes()]);
    u64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}
