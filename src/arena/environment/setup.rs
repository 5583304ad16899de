//! What an environment plays, and what it shows.

use super::World;
use crate::agent::AgentSpec;
use crate::arena::ArenaError;
use crate::formats::hle::{self, Colouring};
use crate::game::Rules;

/// A byte names a partner's place in the pool.
const LARGEST_POOL: usize = 256;

#[derive(Clone, Debug)]
pub enum EnvPartner {
    BuiltIn(Box<AgentSpec>),
    /// One of the caller's, by its number. Only a caller in this process can have any.
    Policy(u8),
}

impl EnvPartner {
    pub(super) fn agent(&self) -> Option<&AgentSpec> {
        if let EnvPartner::BuiltIn(agent) = self { Some(agent) } else { None }
    }

    #[inline]
    pub(super) fn policy(&self) -> Option<u8> {
        if let EnvPartner::Policy(number) = self { Some(*number) } else { None }
    }

    pub fn name(&self) -> String {
        match self {
            EnvPartner::BuiltIn(agent) => agent.to_string(),
            EnvPartner::Policy(number) => format!("policy {number}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub rules: Rules,
    /// By seat: a partner, or `None` for a seat of the caller's.
    pub partners: Vec<Option<EnvPartner>>,
    /// If there are any, each game draws one seat for the caller, and one of these for the others.
    pub pool: Vec<EnvPartner>,
    pub games: usize,
    /// Whether each of the caller's seats gets a row, and not only the mover.
    pub all_seats: bool,
    /// Whether a row comes with what its seat saw since its last one.
    pub every_turn: bool,
    pub true_state: bool,
    pub teacher: Option<AgentSpec>,
    /// Whether each seat sees the suits in an order of its own, drawn for each game.
    pub shuffle_colours: bool,
    /// Whether a vector ends with the last mover's greedy move.
    pub greedy_input: bool,
}

impl Setup {
    pub(super) fn check(&self) -> Result<(), ArenaError> {
        let (seats, players) = (self.partners.len(), usize::from(self.rules.players));
        Err(ArenaError(if seats != players {
            format!("`seats` lists {seats} seats, but the game has {players} players")
        } else if self.partners.iter().all(Option::is_some) {
            "agents fill every seat; leave at least one empty, for your policy".to_owned()
        } else if !self.pool.is_empty() && (self.all_seats || self.partners.iter().any(Option::is_some)) {
            "a `pool` draws your one seat and fills the others; drop `all_seats`, and the agents in `seats`".to_owned()
        } else if self.pool.len() > LARGEST_POOL {
            format!("`pool` lists {} agents; the limit is {LARGEST_POOL}", self.pool.len())
        } else if self.shuffle_colours && Colouring::alike_suits(self.rules.variant).len() < 2 {
            format!("no suit of {} is like its first, so there are no colours to shuffle", self.rules.variant)
        } else {
            return Ok(());
        }))
    }

    /// Checks the games that a reset is to start from. `what` is the request's word for them.
    pub fn check_openings(&self, what: &str, openings: &[World]) -> Result<(), ArenaError> {
        let (count, games) = (openings.len(), self.games);
        if !games.is_multiple_of(count) {
            let fix = "give one for each, or a number that divides theirs";
            return Err(ArenaError(format!("`{what}` has {count}, but the environment has {games} games; {fix}")));
        }
        for (index, table) in openings.iter().map(|it| it.state().table()).enumerate() {
            if *table.rules() != self.rules {
                return Err(ArenaError(format!("`{what}[{index}]` has other rules; give the environment its `rules`")));
            } else if table.is_over() {
                return Err(ArenaError(format!("`{what}[{index}]` is over")));
            }
        }
        Ok(())
    }

    /// The seats that are the caller's in every game, in order.
    pub fn own_seats(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.partners.len()).filter(|&seat| self.partners[seat].is_none() && self.pool.is_empty())
    }

    /// Each built-in agent that may play, with the most seats of one game that it holds or follows.
    pub fn agents(&self) -> impl Iterator<Item = (&AgentSpec, usize)> + Clone {
        let seated = self.partners.iter().flatten().filter_map(EnvPartner::agent).map(|agent| (agent, 1));
        let drawn = self.pool.iter().filter_map(EnvPartner::agent).map(|agent| (agent, self.partners.len() - 1));
        seated.chain(drawn).chain(self.teacher.iter().map(|agent| (agent, self.own_seats().count().max(1))))
    }

    /// The most seats of one game that agents of some kind hold or follow.
    pub fn seats_of(&self, is_of_kind: impl Fn(&AgentSpec) -> bool) -> usize {
        let seats: usize = self.agents().filter(|(agent, _)| is_of_kind(agent)).map(|(_, seats)| seats).sum();
        seats.min(self.partners.len())
    }

    pub fn has_agents(&self) -> bool {
        self.teacher.is_some() || self.partners.iter().flatten().chain(&self.pool).any(|it| it.agent().is_some())
    }

    pub(super) fn has_partners(&self) -> bool {
        !self.pool.is_empty() || self.partners.iter().any(Option::is_some)
    }

    /// Whether batches have any of the fields that are usually empty.
    pub fn has_extras(&self) -> bool {
        self.every_turn || self.true_state || self.teacher.is_some() || !self.pool.is_empty()
    }

    pub fn observation_bits(&self) -> usize {
        hle::observation_bits(&self.rules) + if self.greedy_input { hle::greedy_bits(&self.rules) } else { 0 }
    }

    /// The rows of one game.
    pub fn rows(&self) -> usize {
        if self.all_seats { self.own_seats().count() } else { 1 }
    }

    /// The most bytes that a batch holds for one game, if its rows come after so many `unshown` turns.
    pub fn bytes_per_game(&self, unshown: usize) -> usize {
        let vectors = 2 + if self.every_turn { unshown + self.partners.len() } else { 0 };
        let true_state = if self.true_state { self.rules.variant.deck().len() } else { 0 };
        let rows = self.rows() * (vectors * self.observation_bits().div_ceil(8) + self.mask_bytes());
        rows + true_state + 5 + usize::from(self.teacher.is_some()) + usize::from(!self.pool.is_empty())
    }

    pub(super) fn mask_bytes(&self) -> usize {
        hle::action_count(&self.rules).div_ceil(8)
    }
}
