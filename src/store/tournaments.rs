//! Tournaments as rows. Results are not stored: they are worked out from the games.

use std::{error::Error, sync::Arc};

use rusqlite::{Connection, Row, params};
use serde::de::{DeserializeOwned, value::StrDeserializer};

use super::{
    Hash, Result, Store, StoreError, ladder, now_ms,
    profiles::{self, Holder},
    upkeep::let_others_write,
};
use crate::{
    arena::tournament::{
        Corrections, Ending, Forfeit, Played, Roster, Schedule, Submission,
        report::{TournamentState, TournamentStatus},
    },
    game::Seed,
};

/// Games deleted in one write, since every move waits for it.
const DELETED_AT_ONCE: u32 = 8192;

pub(super) type Parsed<T> = std::result::Result<T, Box<dyn Error>>;

/// What never changes in a tournament.
#[derive(Debug)]
pub struct TournamentRecord {
    pub key: i64,
    pub id: String,
    pub owner: String,
    pub created_ms: i64,
    pub request_key: Option<Hash>,
    pub schedule: Schedule,
    /// Set if only the programs that were started there may play the roster's commands.
    pub commands_folder: Option<Hash>,
    pub commands_secret: Hash,
}

impl TournamentRecord {
    /// Whether the roster's `bot` is played by a connection under its name, and not by an agent or a started program.
    pub fn takes_any_connection(&self, bot: usize) -> bool {
        let bot = &self.schedule.roster.bots[bot];
        bot.agent().is_none() && !(bot.is_command() && self.commands_folder.is_some())
    }
}

#[derive(Clone)]
pub struct SavedTournament {
    pub record: Arc<TournamentRecord>,
    pub status: TournamentStatus,
}

/// Which tournaments to read. They come newest first.
pub enum TournamentFilter {
    Id(String),
    Request(Hash),
    Running,
    /// With no `owner`, everyone's.
    Page {
        owner: Option<String>,
        /// Also those in which a bot of `owner` plays.
        with_entered: bool,
        before_key: i64,
        limit: u32,
    },
}

impl Store {
    pub async fn last_tournament_key(&self) -> Result<i64> {
        let sql = "SELECT coalesce(max(key), 0) FROM tournaments";
        self.read(|db| Ok(db.query_row(sql, [], |row| row.get(0))?)).await
    }

    /// With a `submission`, it is that entry of the ladder.
    pub async fn insert_tournament(&self, saved: SavedTournament, submission: Option<Submission>) -> Result<()> {
        let sql = "INSERT INTO tournaments (key, id, owner, created_ms, request_key, roster, seed,
                                            commands_folder, commands_secret, versions, state, failure, games)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '', '', '', 0)";
        self.write(move |db| {
            let TournamentRecord {
                key,
                id,
                owner,
                created_ms,
                request_key,
                schedule,
                commands_folder,
                commands_secret,
            } = &*saved.record;
            let (roster, seed) = (schedule.roster.to_toml(), schedule.seed.text());
            db.execute(
                sql,
                params![key, id, owner, created_ms, request_key, roster, seed, commands_folder, commands_secret],
            )?;
            for file in schedule.roster.profile_files() {
                profiles::hold(db, owner, Holder::Tournament(*key), file)?;
            }
            submission.iter().try_for_each(|submission| ladder::enter(db, *key, submission))?;
            set_status(db, *key, &saved.status)
        })
        .await
    }

    /// Stores the next games together with the status that they lead to.
    pub async fn update_tournament(&self, key: i64, status: TournamentStatus, games: Arc<Vec<Played>>) -> Result<()> {
        self.write(move |db| {
            let mut insert = db.prepare_cached(
                "INSERT INTO tournament_games (tournament, game, ending, score, stack_sum, moves,
                                               fault_seat, fault_detail, retried, replaced, notes)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?;
            for it in games.iter() {
                let (seat, detail) = it.forfeit().map(|forfeit| (forfeit.seat, &forfeit.detail)).unzip();
                let [retried, replaced] = [&it.corrections.retried, &it.corrections.replaced]
                    .map(|turns| Some(turns).filter(|turns| !turns.is_empty()));
                let notes = (!it.notes.is_empty()).then(|| serde_json::json!(it.notes).to_string());
                insert.execute(params![
                    key,
                    it.game,
                    it.end_name(),
                    it.score(),
                    it.stack_sum,
                    it.moves,
                    seat,
                    detail,
                    retried,
                    replaced,
                    notes
                ])?;
            }
            set_status(db, key, &status)
        })
        .await
    }

    /// Deletes the games that were forfeited. If there are any, the tournament runs again.
    pub async fn drop_forfeits(&self, key: i64) -> Result<()> {
        self.write(move |db| {
            let dropped = db.execute("DELETE FROM tournament_games WHERE tournament = ? AND score IS NULL", [key])?;
            let sql = "UPDATE tournaments SET games = games - ?2, state = 'running', ended_ms = NULL, failure = ''
                       WHERE key = ?1 AND ?2 > 0";
            Ok(db.execute(sql, params![key, dropped as u32]).map(drop)?)
        })
        .await
    }

    /// Deletes the games from number `first` on.
    pub async fn drop_games_from(&self, key: i64, first: u32) -> Result<()> {
        self.write(move |db| {
            let sql = "DELETE FROM tournament_games WHERE tournament = ? AND game >= ?";
            count_fewer(db, key, db.execute(sql, params![key, first])?)
        })
        .await
    }

    pub async fn mark_cancelled(&self, key: i64) -> Result<()> {
        let sql = "UPDATE tournaments SET state = ?, ended_ms = coalesce(ended_ms, ?) WHERE key = ?";
        self.write(move |db| {
            Ok(db.execute(sql, params![TournamentState::Cancelled.name(), now_ms(), key]).map(drop)?)
        })
        .await
    }

    /// Its last games go first, so that a crash leaves a shorter, cancelled tournament that still opens.
    pub async fn delete_tournament(&self, key: i64) -> Result<()> {
        self.mark_cancelled(key).await?;
        let count = "SELECT coalesce(max(games), 0) FROM tournaments WHERE key = ?";
        let games: u32 = self.read(move |db| Ok(db.query_row(count, [key], |row| row.get(0))?)).await?;
        let shorten = move |db: &Connection| {
            let deleted = db.execute(
                "DELETE FROM tournament_games WHERE tournament = ?1
                 AND game > (SELECT max(game) FROM tournament_games WHERE tournament = ?1) - ?2",
                params![key, DELETED_AT_ONCE],
            )?;
            count_fewer(db, key, deleted)
        };
        for _ in 0..games / DELETED_AT_ONCE {
            self.write(shorten).await?;
            let_others_write().await;
        }
        self.write(move |db| Ok(db.execute("DELETE FROM tournaments WHERE key = ?", [key]).map(drop)?)).await
    }

    pub async fn tournaments(&self, filter: TournamentFilter) -> Result<Vec<SavedTournament>> {
        self.read(move |db| {
            let (clause, values) = match &filter {
                TournamentFilter::Id(id) => ("id = ?", params![*id]),
                TournamentFilter::Request(key) => ("request_key = ?", params![*key]),
                TournamentFilter::Running => ("state = 'running' ORDER BY key DESC", params![]),
                TournamentFilter::Page { owner: None, before_key, limit, .. } => {
                    ("key < ? ORDER BY key DESC LIMIT ?", params![*before_key, *limit])
                }
                TournamentFilter::Page { owner, with_entered: true, before_key, limit } => (
                    "key IN (SELECT key FROM tournaments WHERE owner = ?1
                             UNION SELECT tournament FROM entrants WHERE owner = ?1)
                     AND key < ?2 ORDER BY key DESC LIMIT ?3",
                    params![*owner, *before_key, *limit],
                ),
                TournamentFilter::Page { owner, before_key, limit, .. } => {
                    ("owner = ? AND key < ? ORDER BY key DESC LIMIT ?", params![*owner, *before_key, *limit])
                }
            };
            let mut select = db.prepare_cached(&format!("SELECT * FROM tournaments WHERE {clause}"))?;
            let (mut rows, mut found) = (select.query(values)?, Vec::new());
            while let Some(row) = rows.next()? {
                match tournament(db, row).map_err(|cause| StoreError::Damaged(format!("a tournament: {cause}"))) {
                    // One damaged tournament must not hide the others.
                    Err(error) if !matches!(filter, TournamentFilter::Id(_)) => tracing::error!(%error, "skipping"),
                    saved => found.push(saved?),
                }
            }
            Ok(found)
        })
        .await
    }

    /// Up to `count` stored games in order, from number `first` on.
    pub async fn tournament_games(&self, key: i64, first: u32, count: u32) -> Result<Vec<Played>> {
        let sql = "SELECT * FROM tournament_games WHERE tournament = ? AND game >= ? ORDER BY game LIMIT ?";
        self.read(move |db| {
            let mut select = db.prepare_cached(sql)?;
            let damaged = |cause| StoreError::Damaged(format!("tournament {key}: {cause}"));
            select.query(params![key, first, count])?.and_then(|row| played(row).map_err(damaged)).collect()
        })
        .await
    }
}

fn count_fewer(db: &Connection, key: i64, deleted: usize) -> Result<()> {
    Ok(db.execute("UPDATE tournaments SET games = games - ? WHERE key = ?", params![deleted as u32, key]).map(drop)?)
}

fn set_status(db: &Connection, key: i64, status: &TournamentStatus) -> Result<()> {
    let versions = serde_json::to_string(&status.versions).map_err(std::io::Error::from)?;
    let ended_ms = (status.state != TournamentState::Running).then(now_ms);
    db.prepare_cached(
        "UPDATE tournaments SET versions = ?, state = ?, paused = ?, ended_ms = ?, failure = ?, games = ? WHERE key = ?",
    )?
    .execute(params![versions, status.state.name(), status.paused, ended_ms, status.failure, status.games, key])?;
    if ended_ms.is_some() { ladder::keep_scores(db, key) } else { Ok(()) }
}

pub(super) fn named<T: DeserializeOwned>(name: &str) -> Parsed<T> {
    Ok(T::deserialize(StrDeserializer::<serde::de::value::Error>::new(name))?)
}

fn tournament(db: &Connection, row: &Row) -> Parsed<SavedTournament> {
    let text = |column| -> Parsed<&str> { Ok(row.get_ref(column)?.as_str()?) };
    let record = TournamentRecord {
        key: row.get("key")?,
        id: row.get("id")?,
        owner: row.get("owner")?,
        created_ms: row.get("created_ms")?,
        request_key: row.get("request_key")?,
        schedule: Schedule::new(
            Roster::parse_with_profiles(text("roster")?, &|id| profiles::find(db, id))?,
            Seed::new(text("seed")?),
        ),
        commands_folder: row.get("commands_folder")?,
        commands_secret: row.get("commands_secret")?,
    };
    let state = named(text("state")?)?;
    let status = TournamentStatus {
        state,
        paused: row.get("paused")? && state == TournamentState::Running,
        failure: row.get("failure")?,
        games: row.get("games")?,
        versions: serde_json::from_str(text("versions")?)?,
    };
    Ok(SavedTournament { record: Arc::new(record), status })
}

/// It goes by the columns' places, which is faster than by their names.
fn played(row: &Row) -> Parsed<Played> {
    let name = row.get_ref(2)?.as_str()?;
    let ending = match row.get(3)? {
        Some(score) => Ending::Scored { end: named(name)?, score },
        None => Ending::Forfeited(Forfeit { fault: named(name)?, seat: row.get(6)?, detail: row.get(7)? }),
    };
    let turns = |column| row.get::<usize, Option<Vec<u8>>>(column).map(Option::unwrap_or_default);
    let corrections = Corrections { retried: turns(8)?, replaced: turns(9)? };
    let notes = row.get_ref(10)?.as_str_or_null()?.map(serde_json::from_str).transpose()?.unwrap_or_default();
    Ok(Played { game: row.get(1)?, ending, stack_sum: row.get(4)?, moves: row.get(5)?, corrections, notes })
}
