//! An operator's work on a database that a server may be using.

use std::time::Duration;

use rusqlite::params;

use super::{Result, Store};

/// Games deleted in one write, since the server's moves wait for it.
const GAMES_AT_ONCE: usize = 200;

/// What is old enough to delete.
#[derive(Clone)]
pub struct PruneFilter {
    pub ended_before_ms: i64,
    /// With `None`, everyone's.
    pub owner: Option<String>,
}

impl Store {
    /// The keys of the rows of `games` or `tournaments` that the filter takes. The ladder's entries are never old.
    pub async fn prunable(&self, table: &'static str, filter: PruneFilter) -> Result<Vec<i64>> {
        self.read(move |db| {
            // A database of an earlier schema is pruned as it is.
            let has_ladder = table == "tournaments" && db.table_exists(None, "ladder_entries")?;
            let kept = if has_ladder { "EXCEPT SELECT tournament FROM ladder_entries" } else { "" };
            let sql = format!("SELECT key FROM {table} WHERE ended_ms < ?1 AND (?2 IS NULL OR owner = ?2) {kept}");
            let mut select = db.prepare(&sql)?;
            let keys = select.query_map(params![filter.ended_before_ms, filter.owner], |row| row.get(0))?;
            Ok(keys.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }

    pub async fn delete_games(&self, keys: &[i64]) -> Result<()> {
        for keys in keys.chunks(GAMES_AT_ONCE).map(<[i64]>::to_vec) {
            self.write(move |db| {
                let mut delete = db.prepare_cached("DELETE FROM games WHERE key = ?")?;
                Ok(keys.iter().try_for_each(|key| delete.execute([key]).map(drop))?)
            })
            .await?;
            let_others_write().await;
        }
        Ok(())
    }
}

/// Another process waits for SQLite's lock by trying again and again, so it needs a gap to find.
pub(super) async fn let_others_write() {
    tokio::time::sleep(Duration::from_millis(25)).await;
}
