//! Copies of a database that a server may be using.

use std::{fs, io, path::Path};

use rusqlite::Connection;

use super::{Result, StoreError, connect, connect_to_read, create_private};

/// A database in the schema that it has, so that the release that wrote it can open its copy too.
pub struct BackupSource(Connection);

impl BackupSource {
    pub fn open(path: &Path) -> Result<Self> {
        connect_to_read(path).map(Self)
    }

    /// Writes a consistent copy to `path`. A database there is replaced only once the copy is whole and on disk.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        // A link to an earlier backup stays a link.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let part = path.with_added_extension("part");
        let name = part.to_str().ok_or_else(|| io::Error::other("its name is not valid Unicode"))?;
        let _ = fs::remove_file(&part);
        create_private(&part);
        let copy = || {
            self.0.execute("VACUUM INTO ?", [name])?;
            fs::File::options().write(true).open(&part)?.sync_all()?;
            remove_log(path)?;
            Ok(fs::rename(&part, path)?)
        };
        copy().inspect_err(|_| _ = fs::remove_file(&part))
    }
}

/// Serving or reading a database can leave its log behind, which SQLite would apply to a copy put in its place.
fn remove_log(database: &Path) -> Result<()> {
    let mut log = database.as_os_str().to_owned();
    log.push("-wal");
    if !fs::exists(&log)? {
        return Ok(());
    } else if !database.metadata().is_ok_and(|it| it.len() > 0) {
        return Ok(fs::remove_file(log)?);
    }
    // This writes the log into the database, which so stays whole. SQLite refuses while another program has it open.
    match connect(database)?.pragma_update(None, "journal_mode", "DELETE").map_err(StoreError::from) {
        Err(StoreError::Locked) => Err(StoreError::InUse),
        removed => removed,
    }
}
