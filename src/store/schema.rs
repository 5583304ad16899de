//! The schema and its versions.

use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};

use super::{Result, StoreError};

/// "HNBI", which marks a SQLite file as ours.
const APPLICATION_ID: u32 = 0x484E_4249;

/// Entry `i` takes a database from version `i` to `i + 1`. A released entry never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema_1.sql"), include_str!("schema_2.sql"), include_str!("schema_3.sql")];

fn version(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

/// Refuses, before anything is written to it, a file that this release must not touch. Gives its version.
pub(super) fn check(connection: &Connection) -> Result<u32> {
    let id: u32 = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let tables: u32 = connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    let (found, known) = (version(connection)?, MIGRATIONS.len() as u32);
    if id != APPLICATION_ID && (id, tables, found) != (0, 0, 0) {
        return Err(StoreError::Foreign);
    }
    if found > known {
        return Err(StoreError::Newer { found, known });
    }
    Ok(found)
}

pub(super) fn upgrade(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction()?;
    let found = version(&transaction)? as usize;
    for (version, migration) in (1u32..).zip(MIGRATIONS).skip(found) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    Ok(transaction.commit()?)
}

/// The database itself if it has this release's schema, or else a copy that does. SQLite deletes the copy when it is closed.
pub(super) fn upgraded_copy(original: Connection) -> Result<Connection> {
    if version(&original)? as usize == MIGRATIONS.len() {
        return Ok(original);
    }
    let mut copy = Connection::open("")?;
    let all_pages = -1;
    if Backup::new(&original, &mut copy)?.step(all_pages)? != StepResult::Done {
        return Err(StoreError::Locked);
    }
    upgrade(&mut copy)?;
    Ok(copy)
}
