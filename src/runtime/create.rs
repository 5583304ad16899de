//! Creating a game, safely under repeats.

use std::sync::{Arc, atomic::Ordering};

use super::{
    Caller, LiveTable, Runtime,
    access::{TokenMaker, digest, hash_token, random_bytes},
    builtin, now_ms,
};
use crate::request::{ErrorCode, Refusal, Result};
use crate::{
    agent::AgentSpec,
    game::{Deck, Game, Rules, Seed, State, seat_name},
    store::{GameRecord, Hash, SavedGame, SeatRecord},
    text::visible,
};

pub struct NewGame {
    pub request_id: Option<String>,
    /// Tells a repeat from another request with the same id.
    pub request_hash: Hash,
    /// Empty for all seats external.
    pub seats: Vec<NewSeat>,
    pub seed: Option<Seed>,
    pub deal: u64,
    pub cards: Cards,
}

#[derive(Clone, Default)]
pub struct NewSeat {
    pub name: Option<String>,
    pub agent: Option<AgentSpec>,
}

pub enum Cards {
    Shuffled(Rules),
    Deck(Rules, Deck),
    ForkOfGame { game_id: String, token: String, turn: Option<usize> },
    ForkOfRecord { game: Box<Game>, turn: Option<usize> },
}

pub struct Created {
    pub saved: SavedGame,
    /// `None` for a built-in seat.
    pub seat_tokens: Vec<Option<String>>,
    pub host_token: String,
}

impl Created {
    fn new(saved: SavedGame, secret: &[u8]) -> Self {
        let tokens = TokenMaker { salt: &saved.record.salt, secret };
        let seats = saved.record.seats.iter().enumerate();
        let seat_tokens = seats.map(|(seat, player)| player.token_hash.map(|_| tokens.seat(seat))).collect();
        Self { host_token: tokens.host(), seat_tokens, saved }
    }
}

impl Runtime {
    pub async fn create_game(self: &Arc<Self>, caller: &Caller, new: NewGame) -> Result<Created> {
        self.check_texts(&new)?;
        if let Some(created) = self.repeat(caller, &new).await? {
            return Ok(created);
        }
        let seed = new.seed.clone().map_or_else(Seed::secret, Ok).map_err(Refusal::internal)?;
        let game = self.first_state(caller, &new, &seed).await?;
        let mut agents = new.seats.iter().flat_map(|seat| &seat.agent);
        agents.try_for_each(|agent| agent.check_rules(game.rules())).map_err(ErrorCode::InvalidAgent.wrap())?;
        let secret = match &new.request_id {
            Some(id) => id.as_bytes().to_vec(),
            None => random_bytes::<32>()?.to_vec(),
        };
        let salt = random_bytes()?;
        let tokens = TokenMaker { salt: &salt, secret: &secret };
        let record = GameRecord {
            key: self.last_key.fetch_add(1, Ordering::Relaxed) + 1,
            id: hex::encode(random_bytes::<10>()?),
            owner: caller.name.clone(),
            created_ms: now_ms(),
            request_key: new.request_id.as_deref().map(|id| request_key(caller, id)),
            request_hash: new.request_hash,
            host_hash: hash_token(&tokens.host()),
            supplied: new.seed.is_some() || !matches!(new.cards, Cards::Shuffled(_)),
            seats: players(&new.seats, game.rules(), &tokens)?,
            deal: new.deal,
            abandoner: Default::default(),
            seed,
            salt,
        };
        let saved = SavedGame { record: Arc::new(record), game: Arc::new(game) };
        // In a task of its own, so that a cancelled call cannot leave a stored game unattended.
        match tokio::spawn(self.clone().open_table(saved.clone())).await? {
            Ok(()) => Ok(Created::new(saved, &secret)),
            // The same request, sent twice at once, may have been stored first.
            Err(error) => self.repeat(caller, &new).await?.ok_or(error),
        }
    }

    fn check_texts(&self, new: &NewGame) -> Result<()> {
        self.limits.check_text("request_id", new.request_id.as_deref().unwrap_or_default())?;
        self.limits.check_text("seed", new.seed.as_ref().map_or("", Seed::text))?;
        let mut names = new.seats.iter().filter_map(|seat| seat.name.as_deref());
        names.try_for_each(|name| self.limits.check_text("seats.name", name))
    }

    async fn repeat(&self, caller: &Caller, new: &NewGame) -> Result<Option<Created>> {
        let Some(id) = &new.request_id else { return Ok(None) };
        match self.store.game_by_request(request_key(caller, id)).await? {
            Some(saved) if saved.record.request_hash != new.request_hash => {
                let message = "this `request_id` was used for a different request; use a new one for each game";
                Err(Refusal::new(ErrorCode::RequestIdReused, message))
            }
            saved => Ok(saved.map(|saved| Created::new(saved, id.as_bytes()))),
        }
    }

    async fn first_state(self: &Arc<Self>, caller: &Caller, new: &NewGame, seed: &Seed) -> Result<Game> {
        match &new.cards {
            Cards::Shuffled(rules) => {
                let deal = seed.deal(*rules, new.deal).map_err(ErrorCode::InvalidRules.wrap())?;
                Ok(Game::new(State::from_deal(&deal)))
            }
            Cards::Deck(rules, deck) => {
                let deal = seed.deal(*rules, new.deal).map_err(ErrorCode::InvalidRules.wrap())?;
                Ok(Game::new(State::from_deal(&deal.with_deck(deck))))
            }
            Cards::ForkOfGame { game_id, token, turn } => {
                fork(&*self.access(caller, game_id, token).await?.face_up()?, *turn)
            }
            Cards::ForkOfRecord { game, turn } => fork(game, *turn),
        }
    }

    async fn open_table(self: Arc<Self>, saved: SavedGame) -> Result<()> {
        let table = LiveTable::new(saved.clone())?;
        let id = &saved.record.id;
        let claim = self.quotas.games.claim(&saved.record.owner, 1)?;
        self.open.write().insert(id.clone(), (table.clone(), claim));
        if let Err(error) = self.store.insert_game(saved.clone()).await {
            self.open.write().remove(id);
            return Err(error.into());
        }
        tracing::debug!(game = id, "created");
        builtin::start(&self, table);
        Ok(())
    }
}

fn request_key(caller: &Caller, request_id: &str) -> Hash {
    digest(&[b"request", caller.name.as_bytes(), request_id.as_bytes()])
}

fn fork(original: &Game, turn: Option<usize>) -> Result<Game> {
    if !original.has_whole_deck() {
        return Err(Refusal::new(
            ErrorCode::InvalidDeck,
            "a fork needs a game with its whole deck, not a position or a part",
        ));
    }
    let game = original.at_turn(turn.unwrap_or(original.table().turn())).map_err(ErrorCode::InvalidSituation.wrap())?;
    if game.end().is_some() {
        let message = format!("the game is over by then; give a `fork.turn` from 1 to {}", game.events().len());
        return Err(Refusal::new(ErrorCode::GameOver, message));
    }
    Ok(game)
}

fn players(seats: &[NewSeat], rules: &Rules, tokens: &TokenMaker) -> Result<Vec<SeatRecord>> {
    let count = usize::from(rules.players);
    if !seats.is_empty() && seats.len() != count {
        let message = format!("`seats` lists {} seats, but the game has {count} players", seats.len());
        return Err(Refusal::new(ErrorCode::InvalidRules, message));
    }
    let player = |seat: usize| {
        let NewSeat { name, agent } = seats.get(seat).cloned().unwrap_or_default();
        SeatRecord {
            name: name
                .as_deref()
                .map(visible)
                .or(agent.as_ref().map(AgentSpec::to_string))
                .unwrap_or(seat_name(seat).into()),
            token_hash: agent.is_none().then(|| hash_token(&tokens.seat(seat))),
            agent_version: agent.as_ref().map(|agent| agent.info().version),
            agent,
        }
    };
    Ok((0..count).map(player).collect())
}
