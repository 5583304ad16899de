//! What an environment plays, and what it shows.

use crate::agent::AgentSpec;
use crate::arena::ArenaError;
use crate::formats::{decks, hle};
use crate::game::{Deck, Game, Move, Rules, State};

/// A byte names a partner's place in the pool.
const LARGEST_POOL: usize = 256;

#[derive(Clone, Debug)]
pub struct Setup {
    pub rules: Rules,
    /// By seat: a built-in partner, or `None` for a seat of the caller's.
    pub partners: Vec<Option<AgentSpec>>,
    /// If there are any, each game draws one seat for the caller, and one of these for the others.
    pub pool: Vec<AgentSpec>,
    pub games: usize,
    /// Whether each of the caller's seats gets a row, and not only the mover.
    pub all_seats: bool,
    /// Whether a row comes with what its seat saw since its last one.
    pub every_turn: bool,
    pub true_state: bool,
    pub teacher: Option<AgentSpec>,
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
        } else {
            return Ok(());
        }))
    }

    /// The seats that are the caller's in every game, in order.
    pub fn own_seats(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.partners.len()).filter(|&seat| self.partners[seat].is_none() && self.pool.is_empty())
    }

    /// Each built-in agent that may play, with the most seats of one game that it holds or follows.
    pub fn agents(&self) -> impl Iterator<Item = (&AgentSpec, usize)> + Clone {
        let seated = self.partners.iter().flatten().map(|agent| (agent, 1));
        let drawn = self.pool.iter().map(|agent| (agent, self.partners.len() - 1));
        seated.chain(drawn).chain(self.teacher.iter().map(|agent| (agent, self.own_seats().count().max(1))))
    }

    /// The most seats of one game that agents of some kind hold or follow.
    pub fn seats_of(&self, is_of_kind: impl Fn(&AgentSpec) -> bool) -> usize {
        let seats: usize = self.agents().filter(|(agent, _)| is_of_kind(agent)).map(|(_, seats)| seats).sum();
        seats.min(self.partners.len())
    }

    pub fn has_agents(&self) -> bool {
        self.agents().next().is_some()
    }

    /// The rows of one game.
    pub fn rows(&self) -> usize {
        if self.all_seats { self.own_seats().count() } else { 1 }
    }

    /// The most bytes that a batch holds for one game, if its rows come after so many `unshown` turns.
    pub fn bytes_per_game(&self, unshown: usize) -> usize {
        let vectors = 2 + if self.every_turn { unshown + self.partners.len() } else { 0 };
        let true_state = if self.true_state { self.rules.variant.deck().len() } else { 0 };
        let rows = self.rows() * (vectors * hle::observation_bits(&self.rules).div_ceil(8) + self.mask_bytes());
        rows + true_state + 5 + usize::from(self.teacher.is_some()) + usize::from(!self.pool.is_empty())
    }

    pub(super) fn mask_bytes(&self) -> usize {
        hle::action_count(&self.rules).div_ceil(8)
    }
}

/// The cards and the first moves of a game that the caller has chosen.
#[derive(Clone, Debug)]
pub struct Opening {
    pub deck: Deck,
    /// They are legal, and leave the game unfinished.
    pub moves: Vec<Move>,
}

impl Opening {
    /// `game` before move `turn`, under `rules`.
    pub fn of_game(game: &Game, turn: usize, rules: Rules) -> Result<Opening, ArenaError> {
        let deck = decks::of_game(game, rules.variant).map_err(|cause| ArenaError(cause.to_string()))?;
        let moves = Vec::from_iter(game.at_turn(turn)?.events().iter().map(|event| event.action));
        let seating = |rules: &Rules| (rules.players, rules.hand_size, rules.first_seat);
        if !moves.is_empty() && seating(game.rules()) != seating(&rules) {
            let (players, hand_size, first) = seating(game.rules());
            let its = format!("{players} players, hands of {hand_size} and first seat {first}");
            return Err(ArenaError(format!("the game has {its}; give the environment the same rules")));
        }
        let mut state = State::from_deck(rules, &game.deck())?;
        for (turn, &action) in (1..).zip(&moves) {
            state
                .apply(action)
                .map_err(|cause| ArenaError(format!("under these rules, move {turn} is illegal: {cause}")))?;
        }
        if state.table().is_over() {
            return Err(ArenaError(format!("the game is over by then; give a `turn` from 1 to {}", moves.len())));
        }
        Ok(Opening { deck, moves })
    }
}
