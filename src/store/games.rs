//! Games as rows. A game is stored as its deck and moves, and replayed when it is read.

use std::{
    error::Error,
    sync::{Arc, OnceLock},
};

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::{
    Result, Store, StoreError, now_ms,
    profiles::{self, Holder},
};
use crate::{
    agent::AgentSpec,
    game::{End, Game, Move, Rules, Seed, State},
};

pub type Hash = [u8; 32];

/// What never changes in a game, apart from its rules and deck.
#[derive(Debug)]
pub struct GameRecord {
    pub key: i64,
    pub id: String,
    pub owner: String,
    pub created_ms: i64,
    pub request_key: Option<Hash>,
    pub request_hash: Hash,
    pub salt: Hash,
    pub host_hash: Hash,
    pub seed: Seed,
    pub deal: u64,
    /// Whether the host chose the cards, as a seed, a deck or a fork, and so knows them.
    pub supplied: bool,
    pub seats: Vec<SeatRecord>,
    /// Set once the game's early end is stored.
    pub abandoner: OnceLock<Abandoner>,
}

/// Who ends a game early.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Abandoner {
    Seat(usize),
    Host,
    Admin,
    Idleness,
}

#[derive(Debug)]
pub struct SeatRecord {
    pub name: String,
    pub agent: Option<AgentSpec>,
    pub agent_version: Option<u32>,
    pub token_hash: Option<Hash>,
}

#[derive(Clone)]
pub struct SavedGame {
    pub record: Arc<GameRecord>,
    pub game: Arc<Game>,
}

/// Which games to list. They come newest first.
#[derive(Default)]
pub struct GameFilter {
    pub owner: String,
    pub finished: Option<bool>,
    pub before_key: Option<i64>,
    pub limit: u32,
}

impl Store {
    pub async fn insert_game(&self, saved: SavedGame) -> Result<()> {
        self.write(move |db| insert(db, &saved.record, &saved.game)).await
    }

    /// Stores the moves of `game` after the first `stored`, and its end if it has one.
    pub async fn update_game(&self, key: i64, game: Arc<Game>, stored: usize, by: Option<Abandoner>) -> Result<()> {
        self.write(move |db| update(db, key, &game, stored, by)).await
    }

    pub async fn delete_game(&self, key: i64) -> Result<()> {
        self.write(move |db| Ok(db.execute("DELETE FROM games WHERE key = ?", [key]).map(drop)?)).await
    }

    pub async fn last_game_key(&self) -> Result<i64> {
        let sql = "SELECT coalesce(max(key), 0) FROM games";
        self.read(|db| Ok(db.query_row(sql, [], |row| row.get(0))?)).await
    }

    pub async fn game_by_id(&self, id: String) -> Result<Option<SavedGame>> {
        self.read(move |db| find(db, "SELECT key FROM games WHERE id = ?", [id])).await
    }

    pub async fn game_by_request(&self, request_key: Hash) -> Result<Option<SavedGame>> {
        self.read(move |db| find(db, "SELECT key FROM games WHERE request_key = ?", [request_key])).await
    }

    pub async fn open_games(&self) -> Result<Vec<SavedGame>> {
        self.read(|db| load_all(db, &keys(db, "SELECT key FROM games WHERE ending IS NULL", [])?)).await
    }

    /// A page of games, and the `before_key` of the next page if there is one.
    pub async fn list_games(&self, filter: GameFilter) -> Result<(Vec<SavedGame>, Option<i64>)> {
        let sql = "SELECT key FROM games WHERE owner = ?1 AND key < ?2
                   AND (?3 IS NULL OR ?3 = (ending IS NOT NULL)) ORDER BY key DESC LIMIT ?4 + 1";
        self.read(move |db| {
            let before = filter.before_key.unwrap_or(i64::MAX);
            let mut keys = keys(db, sql, params![filter.owner, before, filter.finished, filter.limit])?;
            let more = keys.len() > filter.limit as usize;
            keys.truncate(filter.limit as usize);
            Ok((load_all(db, &keys)?, keys.last().copied().filter(|_| more)))
        })
        .await
    }
}

fn insert(db: &Connection, record: &GameRecord, game: &Game) -> Result<()> {
    let variant = game.rules().variant;
    let deck: Vec<String> = game.deck().into_iter().flatten().map(|card| variant.card_code(card)).collect();
    let rules = serde_json::to_string(game.rules()).map_err(std::io::Error::from)?;
    db.prepare_cached(
        "INSERT INTO games (key, id, owner, created_ms, request_key, request_hash, salt, host_hash,
                            rules, deck, seed, deal, supplied)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        record.key,
        record.id,
        record.owner,
        record.created_ms,
        record.request_key,
        record.request_hash,
        record.salt,
        record.host_hash,
        rules,
        deck.join(" "),
        record.seed.text(),
        record.deal.to_string(),
        record.supplied,
    ])?;
    let mut insert_seat = db.prepare_cached(
        "INSERT INTO seats (game, seat, name, agent, agent_version, token_hash) VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    for (seat, player) in (0u8..).zip(&record.seats) {
        let (spec, version) = (player.agent.as_ref().map(AgentSpec::portable), player.agent_version);
        insert_seat.execute(params![record.key, seat, player.name, spec, version, player.token_hash])?;
        if let Some(file) = player.agent.as_ref().and_then(AgentSpec::profile_file) {
            profiles::hold(db, &record.owner, Holder::Game(record.key), file)?;
        }
    }
    update(db, record.key, game, 0, None)
}

fn update(db: &Connection, key: i64, game: &Game, stored: usize, by: Option<Abandoner>) -> Result<()> {
    let mut insert_move = db.prepare_cached("INSERT INTO moves (game, turn, move) VALUES (?, ?, ?)")?;
    for (turn, event) in (1u32..).zip(game.events()).skip(stored) {
        insert_move.execute(params![key, turn, event.action.text(game.rules().variant)])?;
    }
    if let Some((end, score)) = game.end().zip(game.score()) {
        let mut finish =
            db.prepare_cached("UPDATE games SET ending = ?, ended_ms = ?, score = ?, abandoner = ? WHERE key = ?")?;
        let abandoner = by.map(|by| serde_json::json!(by).to_string());
        finish.execute(params![end.name(), now_ms(), score as u32, abandoner, key])?;
    }
    Ok(())
}

fn keys(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<Vec<i64>> {
    Ok(db.prepare_cached(sql)?.query_map(params, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

fn find(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<Option<SavedGame>> {
    let key = db.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?;
    key.map(|key| load(db, key)).transpose()
}

/// One damaged game must not hide the others, so it is logged and left out.
fn load_all(db: &Connection, keys: &[i64]) -> Result<Vec<SavedGame>> {
    let mut games = Vec::new();
    for &key in keys {
        match load(db, key) {
            Err(error @ StoreError::Damaged(_)) => tracing::error!(%error, "skipping a game"),
            game => games.push(game?),
        }
    }
    Ok(games)
}

fn load(db: &Connection, key: i64) -> Result<SavedGame> {
    let mut seats =
        db.prepare_cached("SELECT name, agent, agent_version, token_hash FROM seats WHERE game = ? ORDER BY seat")?;
    let seats = seats.query_map([key], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    let mut moves = db.prepare_cached("SELECT move FROM moves WHERE game = ? ORDER BY turn")?;
    let moves = moves.query_map([key], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    let mut game = db.prepare_cached("SELECT * FROM games WHERE key = ?")?;
    game.query_row([key], |row| Ok(rebuild(db, row, seats, moves)))?
        .map_err(|cause| StoreError::Damaged(format!("row {key}: {cause}")))
}

type SeatRow = (String, Option<String>, Option<u32>, Option<Hash>);

fn rebuild(
    db: &Connection,
    row: &Row,
    seats: Vec<SeatRow>,
    moves: Vec<String>,
) -> std::result::Result<SavedGame, Box<dyn Error>> {
    let rules: Rules = serde_json::from_str(row.get_ref("rules")?.as_str()?)?;
    let mut deck = Vec::new();
    for code in row.get_ref("deck")?.as_str()?.split(' ') {
        deck.push(Some(rules.variant.parse_card(code)?));
    }
    if deck.len() != rules.variant.deck().len() || seats.len() != usize::from(rules.players) {
        return Err("cards or seats are missing".into());
    }
    let mut game = Game::new(State::from_deck(rules, &deck)?);
    for action in moves {
        game.apply(Move::parse(&action, rules.variant)?)?;
    }
    match row.get_ref("ending")?.as_str_or_null()? {
        Some(ending) if ending == End::Terminated.name() => game.terminate(),
        ending if ending != game.end().map(End::name) => return Err("its moves do not lead to its end".into()),
        _ => {}
    }

    let mut players = Vec::new();
    for (name, agent, agent_version, token_hash) in seats {
        players.push(SeatRecord {
            name,
            agent: agent.map(|agent| AgentSpec::parse_with(&agent, &|id| profiles::find(db, id))).transpose()?,
            agent_version,
            token_hash,
        });
    }
    let abandoner = row.get_ref("abandoner")?.as_str_or_null()?.map(serde_json::from_str::<Abandoner>).transpose()?;
    let record = GameRecord {
        key: row.get("key")?,
        id: row.get("id")?,
        owner: row.get("owner")?,
        created_ms: row.get("created_ms")?,
        request_key: row.get("request_key")?,
        request_hash: row.get("request_hash")?,
        salt: row.get("salt")?,
        host_hash: row.get("host_hash")?,
        seed: Seed::new(row.get_ref("seed")?.as_str()?),
        deal: row.get_ref("deal")?.as_str()?.parse()?,
        supplied: row.get("supplied")?,
        seats: players,
        abandoner: abandoner.map(OnceLock::from).unwrap_or_default(),
    };
    Ok(SavedGame { record: Arc::new(record), game: Arc::new(game) })
}
