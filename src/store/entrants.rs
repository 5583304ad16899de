//! Whose bots play in which tournament.

use rusqlite::params;

use super::{Result, Store};

impl Store {
    /// Each entrant is a key's name, and its bot's place in the roster.
    pub async fn add_entrants(&self, tournament: i64, entrants: Vec<(String, usize)>) -> Result<()> {
        self.write(move |db| {
            let mut insert = db.prepare_cached("INSERT OR IGNORE INTO entrants VALUES (?, ?, ?)")?;
            for (owner, bot) in &entrants {
                insert.execute(params![tournament, owner, *bot as u32])?;
            }
            Ok(())
        })
        .await
    }

    /// The places in the roster of `owner`'s bots.
    pub async fn entered_bots(&self, tournament: i64, owner: String) -> Result<Vec<usize>> {
        self.read(move |db| {
            let mut select = db.prepare_cached("SELECT bot FROM entrants WHERE tournament = ? AND owner = ?")?;
            let bots = select.query_map(params![tournament, owner], |row| Ok(row.get::<_, u32>(0)? as usize))?;
            Ok(bots.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }
}
