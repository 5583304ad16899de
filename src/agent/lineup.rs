//! The one game loop, and the line-ups that it runs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::slips::Slips;
use super::{Agent, AgentError, AgentSpec, Policy, cheat};
use crate::game::{Deal, Event, Game, IllegalMove, Move, SplitMix, State, Variant, seat_name};

/// Whoever sits at a table.
pub trait Lineup {
    /// The move of the seat to move, or `None` if the caller has to make it.
    fn choose(&mut self, state: &State) -> Option<Move>;

    /// Shows a move to every seat. `state` is the state after it.
    fn observe(&mut self, event: &Event, state: &State);

    /// Makes one move, whoever chose it.
    #[inline]
    fn make(&mut self, state: &mut State, action: Move) -> Result<Event, IllegalChoice> {
        let (seat, variant) = (state.table().to_move(), state.table().variant());
        let event = state.apply(action).map_err(|cause| IllegalChoice { seat, action, cause, variant })?;
        self.observe(&event, state);
        Ok(event)
    }

    /// Plays until the game ends or the caller has to move. `on_move` gets each event and the state after it.
    #[inline]
    fn play(&mut self, state: &mut State, mut on_move: impl FnMut(&Event, &State)) -> Result<(), IllegalChoice> {
        while !state.table().is_over() {
            let Some(action) = self.choose(state) else { break };
            let event = self.make(state, action)?;
            on_move(&event, state);
        }
        Ok(())
    }
}

/// An agent chose a move that the rules refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the agent in seat {} chose `{}`, but {cause}", seat_name(*seat), action.text(*variant))]
pub struct IllegalChoice {
    /// The agent's seat, from 0.
    pub seat: usize,
    /// What it chose.
    pub action: Move,
    /// Why that is refused.
    pub cause: IllegalMove,
    variant: Variant,
}

/// Who takes a seat.
pub enum Occupant {
    Agent(Box<dyn Agent>),
    /// `cheat`, which is shown the state.
    FullSight {
        slips: Slips,
        seed: u64,
    },
    /// The caller makes this seat's moves.
    Caller,
}

impl Occupant {
    /// Any built-in agent, `cheat` included.
    pub fn local(spec: &AgentSpec) -> Result<Occupant, AgentError> {
        if spec.has_full_sight() {
            Ok(Occupant::FullSight { slips: Slips::of(spec), seed: 0 })
        } else {
            Self::fair(spec)
        }
    }

    /// A built-in agent that sees only its seat's view.
    pub fn fair(spec: &AgentSpec) -> Result<Occupant, AgentError> {
        spec.build().map(Occupant::Agent)
    }
}

/// An occupant a seat, kept from game to game so that a game allocates nothing.
pub struct Seats(Vec<Occupant>);

impl FromIterator<Occupant> for Seats {
    fn from_iter<I: IntoIterator<Item = Occupant>>(occupants: I) -> Seats {
        Seats(occupants.into_iter().collect())
    }
}

impl Seats {
    /// Starts every agent on a deal, and gives the first state.
    #[inline]
    pub fn start(&mut self, deal: &Deal) -> State {
        let state = State::from_deal(deal);
        for (seat, occupant) in self.0.iter_mut().enumerate() {
            match occupant {
                Occupant::Agent(agent) => agent.start(&state.view(seat), deal.agent_seed(seat)),
                Occupant::FullSight { seed, .. } => *seed = deal.agent_seed(seat),
                Occupant::Caller => {}
            }
        }
        state
    }

    /// Plays a deal and keeps its moves.
    pub fn record(&mut self, deal: &Deal) -> Result<Game, IllegalChoice> {
        let mut state = self.start(deal);
        let mut game = Game::new(state);
        self.play(&mut state, |event, _| game.redo(event))?;
        Ok(game)
    }

    pub fn cancel_on(&mut self, flag: &Arc<AtomicBool>) {
        self.agents().for_each(|(_, agent)| agent.cancel_on(flag.clone()));
    }

    #[inline]
    fn agents(&mut self) -> impl Iterator<Item = (usize, &mut Box<dyn Agent>)> {
        self.0.iter_mut().enumerate().filter_map(|(seat, occupant)| match occupant {
            Occupant::Agent(agent) => Some((seat, agent)),
            _ => None,
        })
    }
}

impl Lineup for Seats {
    #[inline]
    fn choose(&mut self, state: &State) -> Option<Move> {
        let view = state.view(state.table().to_move());
        match &mut self.0[view.seat()] {
            Occupant::Agent(agent) => Some(agent.act(&view)),
            Occupant::FullSight { slips, seed } => {
                slips.draw(&view, SplitMix::new(*seed, view.turn() as u64)).or_else(|| Some(cheat::choose(state)))
            }
            Occupant::Caller => None,
        }
    }

    #[inline]
    fn observe(&mut self, event: &Event, state: &State) {
        self.agents().for_each(|(seat, agent)| agent.observe(event, &state.view(seat)));
    }
}

/// The policies of a simulated table.
#[derive(Clone)]
pub enum Policies {
    /// One value stands in for every seat, which is the fast path of self-play.
    Shared(Box<dyn Policy>),
    BySeat(Vec<Box<dyn Policy>>),
}

impl Policies {
    #[inline]
    pub fn of(&self, seat: usize) -> &(dyn Policy + 'static) {
        match self {
            Policies::Shared(policy) => &**policy,
            Policies::BySeat(policies) => &*policies[seat],
        }
    }
}

/// Policies in a simulated game. Each turn draws its own numbers, so games that differ in one move stay comparable.
pub struct Simulation {
    pub policies: Policies,
    pub seed: u64,
    /// The turn before which play stops.
    pub stop: Option<usize>,
}

impl Lineup for Simulation {
    #[inline]
    fn choose(&mut self, state: &State) -> Option<Move> {
        let view = state.view(state.table().to_move());
        let mut rng = SplitMix::new(self.seed, view.turn() as u64);
        (self.stop != Some(view.turn())).then(|| self.policies.of(view.seat()).choose(&view, &mut rng))
    }

    #[inline]
    fn observe(&mut self, event: &Event, state: &State) {
        match &mut self.policies {
            _ if state.table().is_over() => {}
            Policies::Shared(policy) => policy.observe(event, &state.view(event.seat)),
            Policies::BySeat(policies) => {
                policies.iter_mut().enumerate().for_each(|(seat, policy)| policy.observe(event, &state.view(seat)));
            }
        }
    }
}
