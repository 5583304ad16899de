//! Profiles as rows. Each is stored once, for as long as a name, a game or a tournament holds it.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Result, Store, StoreError, now_ms};
use crate::agent::{ProfileFile, profile::About};

/// How long a profile that was stored without a name is sure to be kept.
const UNNAMED_MS: i64 = 24 * 3600 * 1000;
/// So many stay in memory, since a client that asks for advice names the same one in each call.
const REMEMBERED: usize = 8;

static LAST_READ: Mutex<VecDeque<Arc<ProfileFile>>> = Mutex::new(VecDeque::new());

pub struct ListedProfile {
    pub key: i64,
    /// Its id, if it has no name.
    pub name: String,
    pub id: String,
    /// Without the findings.
    pub about: About,
}

pub(super) enum Holder<'a> {
    Name(&'a str),
    Game(i64),
    Tournament(i64),
}

impl Store {
    /// Takes the place of any profile of that name.
    pub async fn put_profile(&self, owner: String, name: String, file: Arc<ProfileFile>) -> Result<()> {
        self.write(move |db| {
            db.execute("DELETE FROM profile_holds WHERE owner = ? AND name = ?", [&owner, &name])?;
            db.execute("DELETE FROM profile_holds WHERE name = profile AND created_ms < ?", [now_ms() - UNNAMED_MS])?;
            hold(db, &owner, Holder::Name(&name), &file)
        })
        .await
    }

    /// The owner's profile of this name or id.
    pub async fn profile(&self, owner: String, name: String) -> Result<Option<Arc<ProfileFile>>> {
        let column = if ProfileFile::is_id(&name) { "profile" } else { "name" };
        let sql = format!("SELECT profile FROM profile_holds WHERE owner = ? AND {column} = ? LIMIT 1");
        self.read(move |db| {
            let id: Option<String> = db.prepare_cached(&sql)?.query_row([owner, name], |row| row.get(0)).optional()?;
            id.map(|id| load(db, &id)).transpose()
        })
        .await
    }

    /// Newest first.
    pub async fn list_profiles(&self, owner: String, before_key: i64, limit: u32) -> Result<Vec<ListedProfile>> {
        let sql = "SELECT key, name, id, about FROM profile_holds JOIN profiles ON id = profile
                   WHERE owner = ? AND name IS NOT NULL AND key < ? ORDER BY key DESC LIMIT ?";
        self.read(move |db| {
            let listed = |row: &rusqlite::Row| {
                let (key, name, id, about): (_, _, String, String) = row.try_into()?;
                let about = serde_json::from_str(&about).map_err(|cause| damaged(&id, cause))?;
                Ok(ListedProfile { key, name, id, about })
            };
            db.prepare_cached(sql)?.query(params![owner, before_key, limit])?.and_then(listed).collect()
        })
        .await
    }

    pub async fn delete_profile(&self, owner: String, name: String) -> Result<()> {
        let sql = "DELETE FROM profile_holds WHERE owner = ? AND name = ?";
        self.write(move |db| Ok(db.execute(sql, [&owner, &name]).map(drop)?)).await
    }

    /// How many profiles the owner holds besides the one of this `name`, and how many all do. Each name counts.
    pub async fn count_profiles(&self, owner: String, name: String) -> Result<(u32, u32)> {
        let sql = "WITH held AS (SELECT DISTINCT owner, name, profile FROM profile_holds
                                 WHERE name IS NOT profile OR created_ms >= ?3)
                   SELECT count(*) FILTER (WHERE owner = ?1), count(*) FROM held AS it
                   WHERE NOT (owner = ?1 AND name IS ?2) AND (name IS NOT NULL OR NOT EXISTS
                       (SELECT 1 FROM held WHERE owner = it.owner AND profile = it.profile AND name IS NOT NULL))";
        self.read(move |db| Ok(db.query_row(sql, params![owner, name, now_ms() - UNNAMED_MS], |row| row.try_into())?))
            .await
    }
}

pub(super) fn hold(db: &Connection, owner: &str, holder: Holder, file: &ProfileFile) -> Result<()> {
    if !db.prepare_cached("SELECT 1 FROM profiles WHERE id = ?")?.exists([file.id()])? {
        let about = About { findings: Vec::new(), ..file.profile.about.clone() };
        let about = serde_json::to_string(&about).map_err(std::io::Error::from)?;
        db.execute(
            "INSERT INTO profiles (id, about, bytes) VALUES (?, ?, ?)",
            params![file.id(), about, file.bytes()],
        )?;
    }
    let (name, game, tournament) = match holder {
        Holder::Name(name) => (Some(name), None, None),
        Holder::Game(key) => (None, Some(key), None),
        Holder::Tournament(key) => (None, None, Some(key)),
    };
    let sql =
        "INSERT INTO profile_holds (profile, owner, created_ms, name, game, tournament) VALUES (?, ?, ?, ?, ?, ?)";
    Ok(db.prepare_cached(sql)?.execute(params![file.id(), owner, now_ms(), name, game, tournament]).map(drop)?)
}

/// For the agent of a stored game or roster.
pub(super) fn find(db: &Connection, id: &str) -> std::result::Result<Arc<ProfileFile>, String> {
    load(db, id).map_err(|cause| cause.to_string())
}

fn load(db: &Connection, id: &str) -> Result<Arc<ProfileFile>> {
    if let Some(file) = ProfileFile::in_use(id) {
        return Ok(file);
    }
    let bytes = db.prepare_cached("SELECT bytes FROM profiles WHERE id = ?")?.query_row([id], |row| row.get(0))?;
    let file = ProfileFile::read(bytes).map_err(|cause| damaged(id, cause))?;
    let mut last_read = LAST_READ.lock();
    last_read.push_front(file.clone());
    last_read.truncate(REMEMBERED);
    Ok(file)
}

fn damaged(id: &str, cause: impl std::fmt::Display) -> StoreError {
    StoreError::Damaged(format!("profile {id}: {cause}"))
}
