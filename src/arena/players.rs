use super::ArenaError;
use crate::agent::{Agent, AgentSpec, cheat};
use crate::game::{Deal, Event, Game, State, seat_name};

/// Built-in agents around a table, kept from game to game so that a game allocates nothing.
pub struct Players {
    /// `None` is the `cheat` ceiling, which is shown the state.
    seats: Vec<Option<Box<dyn Agent>>>,
}

impl Players {
    /// Fills `players` seats with `agents` in turn, repeating.
    pub fn new(agents: &[AgentSpec], players: usize) -> Result<Players, ArenaError> {
        if !(1..=players).contains(&agents.len()) {
            return Err(ArenaError(format!(
                "{} agents are given for {players} seats; give 1 to {players}",
                agents.len()
            )));
        }
        let build = |spec: &AgentSpec| (!spec.is_ceiling()).then(|| spec.build()).transpose();
        Ok(Players { seats: agents.iter().cycle().take(players).map(build).collect::<Result<_, _>>()? })
    }

    /// Seats agents that are already built, one a seat.
    pub fn from_agents(agents: impl IntoIterator<Item = Box<dyn Agent>>) -> Players {
        Players { seats: agents.into_iter().map(Some).collect() }
    }

    /// Plays a deal to its end, and gives the last state. `on_move` gets each event.
    #[inline]
    pub fn play(&mut self, deal: &Deal, mut on_move: impl FnMut(&Event)) -> Result<State, ArenaError> {
        let mut state = State::from_deal(deal);
        for (seat, agent) in self.agents() {
            agent.start(&state.view(seat), deal.agent_seed(seat));
        }
        while !state.table().is_over() {
            let mover = state.table().to_move();
            let action = match &mut self.seats[mover] {
                Some(agent) => agent.act(&state.view(mover)),
                None => cheat::choose(&state),
            };
            let event = state.apply(action).map_err(|illegal| {
                let action = action.text(state.table().variant());
                ArenaError(format!("the agent in seat {} chose `{action}`, but {illegal}", seat_name(mover)))
            })?;
            for (seat, agent) in self.agents() {
                agent.observe(&event, &state.view(seat));
            }
            on_move(&event);
        }
        Ok(state)
    }

    /// Plays a deal and keeps its moves.
    pub fn record(&mut self, deal: &Deal) -> Result<Game, ArenaError> {
        let mut game = Game::new(State::from_deal(deal));
        self.play(deal, |event| {
            game.apply(event.action).expect("the same move was just legal in the same state");
        })?;
        Ok(game)
    }

    fn agents(&mut self) -> impl Iterator<Item = (usize, &mut Box<dyn Agent>)> {
        self.seats.iter_mut().enumerate().filter_map(|(seat, agent)| Some((seat, agent.as_mut()?)))
    }
}
