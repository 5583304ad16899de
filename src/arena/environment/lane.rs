//! One place in an environment, where one game follows another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::world::{Past, World, deck_of};
use super::{EnvPartner, Setup};
use crate::agent::AgentSpec;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::arena::ArenaError;
use crate::formats::hle::{self, Colouring, Encoder};
use crate::game::{Deal, MAX_PLAYERS, MAX_SUITS, Move, Seed, SplitMix, State, seat_name};

/// Partners that end so many games in a row before the caller's first turn will never let it move.
const MOST_SKIPS: u64 = 1000;
/// No agent draws from these streams, since theirs are numbered by turns.
const SEATING_STREAM: u64 = u64::MAX;
const COLOUR_STREAM: u64 = u64::MAX - 1;

/// What all lanes share.
pub(super) struct LaneContext {
    pub setup: Setup,
    pub seed: Seed,
    /// Once it is set, agents stop, and what is left waits for the next call.
    pub stop: Option<Arc<AtomicBool>>,
    /// Those of the last reset.
    pub openings: Vec<World>,
    /// The suits that are shuffled.
    pub suits: ArrayVec<u8, MAX_SUITS>,
    /// The bytes of a packed vector.
    pub row_bytes: usize,
}

impl LaneContext {
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

/// A game in few bytes. Pickles hold this and [`LaneProgress`], so a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct LaneGame {
    number: u64,
    /// By [`Card::index`](crate::game::Card::index).
    deck: Vec<u8>,
    #[serde(flatten)]
    pub past: Past,
}

impl LaneGame {
    #[inline]
    pub fn partner_in<'a>(&self, seat: usize, setup: &'a Setup) -> Option<&'a EnvPartner> {
        match self.past.drawn {
            Some((own, partner)) => setup.pool.get(usize::from(partner)).filter(|_| seat != usize::from(own)),
            None => setup.partners[seat].as_ref(),
        }
    }

    pub fn world(&self, setup: &Setup) -> Result<World, ArenaError> {
        World::replayed(&World::of_indexes(setup.rules, &self.deck)?.state, &self.past)
    }

    pub fn names(&self, setup: &Setup) -> Vec<String> {
        let name = |seat| self.partner_in(seat, setup).map_or_else(|| seat_name(seat).to_string(), EnvPartner::name);
        (0..setup.partners.len()).map(name).collect()
    }
}

/// All that it takes to make a lane again, between steps.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct LaneProgress {
    pub game: LaneGame,
    pub finished: Option<LaneGame>,
    pub next_deal: u64,
    pub skipped: u64,
    /// By seat, the last turn for which it got a row, or 0.
    pub shown: [u8; MAX_PLAYERS],
    /// Only in a saved lane: what partners scored before the caller's first turn, which the next step pays.
    #[serde(default)]
    unpaid: u8,
}

/// What passes between a lane and the caller in a step. It is kept apart, so that only a lane's own thread reads the lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Desk {
    /// The mover's legal actions, in its own colours.
    pub legal: u128,
    pub skipped: u64,
    /// The mover's action and its greedy one, until that is made.
    pub answer: Option<[u8; 2]>,
    /// Whether the step's reward has still to be worked out.
    pub is_unpaid: bool,
    /// The caller's policy that has to move next, as a partner.
    pub awaited: Option<u8>,
    pub to_move: u8,
    /// Which of the game's rows is the mover's.
    pub row: u8,
    /// A signed byte.
    pub reward: u8,
    /// The score and the stack sum of a game that ended in this step.
    pub ending: Option<[u8; 2]>,
}

struct LaneAgents {
    partners: Seats,
    /// In the caller's seats.
    teachers: Seats,
}

pub(super) struct Lane {
    pub progress: LaneProgress,
    pub state: State,
    pub encoder: Encoder,
    agents: Option<Box<LaneAgents>>,
    /// The part of the score that was paid as rewards.
    paid: u8,
    /// The teacher's choice on this turn, once it has been asked.
    pub taught: Option<Move>,
    /// Until a new game has reached a turn of the caller's: the games dealt for that so far.
    pub dealing: Option<u64>,
    /// Which of the context's openings takes the place of the next shuffle.
    pub opening: Option<usize>,
    /// The rows with which the last game ended.
    pub last_rows: Vec<u8>,
}

/// Agents make no move once the flag is set, since a search that it cut short chose at random.
fn unless_stopped(seats: &mut Seats, state: &State, context: &LaneContext) -> Option<Move> {
    if context.is_stopped() { None } else { seats.choose(state).filter(|_| !context.is_stopped()) }
}

impl Lane {
    /// A lane that has still to deal. `state` is any of these rules.
    pub fn new(state: State) -> Lane {
        Lane {
            progress: LaneProgress::default(),
            encoder: Encoder::new(state.table()),
            state,
            agents: None,
            paid: 0,
            taught: None,
            dealing: Some(0),
            opening: None,
            last_rows: Vec::new(),
        }
    }

    pub fn cancel_on(&mut self, flag: &Arc<AtomicBool>) {
        if let Some(agents) = &mut self.agents {
            agents.partners.cancel_on(flag);
            agents.teachers.cancel_on(flag);
        }
    }

    /// Makes the move on the desk, lets the partners answer, and deals until a game reaches a turn of the caller's.
    /// Returns false if it was stopped first, or waits for a policy.
    #[inline]
    pub fn advance(&mut self, desk: &mut Desk, context: &LaneContext) -> Result<bool, ArenaError> {
        let setup = &context.setup;
        if let Some(numbers) = desk.answer.take_if(|_| !context.is_stopped()) {
            self.answer(numbers, setup)?;
        }
        loop {
            while let Some(action) = self.agents_move(context) {
                self.make([action; 2])?;
            }
            if context.is_stopped() {
                return Ok(false);
            }
            let is_over = self.state.table().is_over();
            match self.dealing {
                Some(dealt) if dealt == 0 || is_over => self.deal(dealt, context)?,
                None if is_over => self.finish_game(desk, context),
                _ => break,
            }
        }
        let seat = self.state.table().to_move();
        desk.legal = hle::legal_set(&self.state.view(seat), self.progress.game.past.colouring(seat));
        (desk.to_move, desk.skipped) = (seat as u8, self.progress.skipped);
        desk.awaited = self.progress.game.partner_in(seat, setup).and_then(EnvPartner::policy);
        if desk.awaited.is_some() {
            return Ok(false);
        }
        self.dealing = None;
        self.pay(desk);
        if setup.all_seats {
            desk.row = self.viewers(setup).take_while(|&viewer| viewer != seat).count() as u8;
        }
        if let Some(agents) = self.agents.as_mut().filter(|_| setup.teacher.is_some() && self.taught.is_none()) {
            self.taught = unless_stopped(&mut agents.teachers, &self.state, context);
        }
        Ok(!context.is_stopped())
    }

    #[inline]
    fn agents_move(&mut self, context: &LaneContext) -> Option<Move> {
        let agents = self.agents.as_mut().filter(|_| self.dealing != Some(0) && !self.state.table().is_over())?;
        unless_stopped(&mut agents.partners, &self.state, context)
    }

    /// The move that the seat to move means by a number, if there is such a number.
    #[inline]
    pub fn meant(&self, number: u8) -> Option<Move> {
        let table = self.state.table();
        let action = hle::action(table.rules(), table.to_move(), number.into())?;
        Some(self.progress.game.past.colouring(table.to_move()).map_or(action, |it| it.inverse().action(action)))
    }

    #[inline]
    fn answer(&mut self, [action, greedy]: [u8; 2], setup: &Setup) -> Result<(), ArenaError> {
        let (seat, turn) = (self.state.table().to_move(), self.state.table().turn() as u8);
        let mut shown = self.progress.shown;
        if setup.all_seats && self.progress.game.partner_in(seat, setup).is_none() {
            self.viewers(setup).for_each(|seat| shown[seat] = turn);
            self.progress.shown = shown;
        }
        (self.progress.shown[seat], self.taught) = (turn, None);
        let meant = |number| self.meant(number).expect("the action was checked");
        let made = meant(action);
        self.make([made, if greedy == action { made } else { meant(greedy) }])
    }

    #[inline]
    fn make(&mut self, moves: [Move; 2]) -> Result<(), ArenaError> {
        let made = self.progress.game.past.make(&mut self.state, &mut self.encoder, moves);
        let event = made.map_err(|cause| ArenaError(format!("a move in an environment is illegal: {cause}")))?;
        if let Some(agents) = &mut self.agents {
            agents.partners.observe(&event, &self.state);
            agents.teachers.observe(&event, &self.state);
        }
        Ok(())
    }

    #[inline]
    fn pay(&mut self, desk: &mut Desk) {
        if std::mem::take(&mut desk.is_unpaid) {
            let score = self.state.table().score() as u8;
            desk.reward = score.wrapping_sub(std::mem::replace(&mut self.paid, score));
        }
    }

    fn finish_game(&mut self, desk: &mut Desk, context: &LaneContext) {
        self.pay(desk);
        desk.ending = Some([self.state.table().score(), self.state.table().stack_sum()].map(|it| it as u8));
        let mut rows = std::mem::take(&mut self.last_rows);
        rows.resize(context.setup.rows() * context.row_bytes, 0);
        self.write_rows(context, &mut rows);
        (self.last_rows, self.dealing) = (rows, Some(0));
        // The next game takes over the memory of the one before.
        std::mem::swap(self.progress.finished.get_or_insert_default(), &mut self.progress.game);
    }

    fn deal(&mut self, dealt: u64, context: &LaneContext) -> Result<(), ArenaError> {
        self.progress.skipped += u64::from(dealt > 0);
        if dealt == MOST_SKIPS {
            let message = format!("the partners ended {MOST_SKIPS} games before your first turn; take an earlier seat");
            self.dealing = Some(0);
            return Err(ArenaError(message));
        }
        let (number, opening) = (self.progress.next_deal, self.opening.take().map(|it| &context.openings[it]));
        self.progress.next_deal = number.wrapping_add(context.setup.games as u64);
        (self.progress.shown, self.dealing) = ([0; MAX_PLAYERS], Some(dealt + 1));
        self.start(number, opening, context)
    }

    fn start(&mut self, number: u64, opening: Option<&World>, context: &LaneContext) -> Result<(), ArenaError> {
        let (setup, past) = (&context.setup, opening.map(|it| &*it.past));
        let deal = context.seed.deal(setup.rules, number)?;
        self.state = opening.map_or_else(|| State::from_deal(&deal), |it| it.past.start(&it.state));
        (self.encoder, self.taught) = (Encoder::new(self.state.table()), None);

        let game = &mut self.progress.game;
        game.number = number;
        game.deck.clear();
        match opening {
            Some(opening) => game.deck.extend(deck_of(&opening.state).map(|card| card.index() as u8)),
            None => game.deck.extend(deal.deck().iter().map(|card| card.index() as u8)),
        }
        game.past.restart(past);
        // A game from another environment keeps its partner and its colours.
        game.past.drawn = (!setup.pool.is_empty()).then(|| {
            let mut rng = SplitMix::new(deal.agent_seed(0), SEATING_STREAM);
            let kept = past.and_then(|it| it.drawn).filter(|it| usize::from(it.1) < setup.pool.len());
            kept.unwrap_or((rng.below(setup.partners.len()) as u8, rng.below(setup.pool.len()) as u8))
        });
        game.past.colourings.clear();
        if setup.shuffle_colours {
            let drawn =
                |seat| Colouring::shuffled(&context.suits, &mut SplitMix::new(deal.agent_seed(seat), COLOUR_STREAM));
            let colouring = |seat| past.and_then(|it| it.colouring(seat)).unwrap_or_else(|| drawn(seat));
            game.past.colourings.extend((0..setup.partners.len()).map(colouring));
        }
        if setup.has_agents() {
            self.seat_agents(&deal, opening.is_none(), context)?;
        }
        past.iter().flat_map(|it| it.actions()).try_for_each(|moves| self.make(moves))?;
        self.paid = self.state.table().score() as u8;
        Ok(())
    }

    /// Starts them on the lane's state. If that is the deal's, and nobody is drawn, those of the last game play again.
    fn seat_agents(&mut self, deal: &Deal, is_dealt: bool, context: &LaneContext) -> Result<(), ArenaError> {
        let (setup, game, state) = (&context.setup, &self.progress.game, &self.state);
        if let Some(agents) = self.agents.as_mut().filter(|_| is_dealt && setup.pool.is_empty()) {
            agents.partners.start(deal);
            agents.teachers.start(deal);
            return Ok(());
        }
        let occupant = |seat: usize, spec: Option<&AgentSpec>| {
            let Some(mut agent) = spec.map(AgentSpec::build).transpose()? else { return Ok(Occupant::Caller) };
            agent.start(&state.view(seat), deal.agent_seed(seat));
            Ok::<_, ArenaError>(Occupant::Agent(agent))
        };
        let seated = || (0..setup.partners.len()).map(|seat| (seat, game.partner_in(seat, setup)));
        let partners = seated().map(|(seat, it)| occupant(seat, it.and_then(EnvPartner::agent)));
        let teachers = seated().map(|(seat, it)| occupant(seat, setup.teacher.as_ref().filter(|_| it.is_none())));
        let (partners, teachers) = (partners.collect::<Result<_, _>>()?, teachers.collect::<Result<_, _>>()?);
        self.agents = Some(Box::new(LaneAgents { partners, teachers }));
        context.stop.iter().for_each(|flag| self.cancel_on(flag));
        Ok(())
    }

    pub fn saved(&self) -> LaneProgress {
        LaneProgress { unpaid: (self.state.table().score() as u8).wrapping_sub(self.paid), ..self.progress.clone() }
    }

    /// Goes over a saved lane's game again, so that its agents are as they were.
    pub fn restore(&mut self, saved: LaneProgress, context: &LaneContext) -> Result<(), ArenaError> {
        self.start(saved.game.number, Some(&saved.game.world(&context.setup)?), context)?;
        self.paid = self.paid.wrapping_sub(saved.unpaid);
        (self.progress, self.dealing) = (LaneProgress { game: self.progress.game.clone(), ..saved }, None);
        Ok(())
    }

    pub fn world(&self) -> World {
        World { state: self.state, encoder: self.encoder, past: Arc::new(self.progress.game.past.clone()) }
    }
}
