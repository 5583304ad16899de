//! Whose each bot name is.

use rusqlite::{OptionalExtension, params};

use super::{Result, Store};

impl Store {
    pub async fn bot_owner(&self, name: String) -> Result<Option<String>> {
        let sql = "SELECT owner FROM bot_names WHERE name = ?";
        self.read(move |db| Ok(db.query_row(sql, [name], |row| row.get(0)).optional()?)).await
    }

    pub async fn bot_names_of(&self, owner: String) -> Result<Vec<String>> {
        self.read(move |db| {
            let mut select = db.prepare_cached("SELECT name FROM bot_names WHERE owner = ?")?;
            Ok(select.query_map([owner], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }

    /// Gives `name` to `owner`, unless another has had it since it was `former`'s.
    pub async fn give_bot_name(&self, name: String, owner: String, former: Option<String>) -> Result<()> {
        let sql = "INSERT INTO bot_names (name, owner) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET owner = ?2 WHERE owner = ?3";
        self.write(move |db| Ok(db.execute(sql, params![name, owner, former]).map(drop)?)).await
    }
}
