//! What can go wrong with the database, in words that say what to do.

use rusqlite::{ErrorCode, ffi};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error(
        "another hanabi process is using it; choose another --db FILE, or reach it with `tournament --server ADDR`"
    )]
    InUse,
    #[error("another program has locked it; try again once that one has let go")]
    Locked,
    #[error("its disk is full; free some space and try again")]
    Full,
    #[error(
        "it cannot be read or written ({0}); see whether its disk is full or failing, or a file-size limit is reached"
    )]
    Disk(rusqlite::Error),
    #[error("it is damaged, or is no database ({0}); restore a backup, or choose another file")]
    Corrupt(rusqlite::Error),
    #[error("it belongs to another program; choose another file")]
    Foreign,
    #[error("it is empty")]
    Empty,
    #[error("it has schema version {found} and this release reads up to {known}; upgrade hanabi")]
    Newer { found: u32, known: u32 },
    #[error("a stored game is damaged: {0}")]
    Damaged(String),
    /// A request that was sent twice at once, which is no fault of the database.
    #[error("that is stored already")]
    Duplicate,
    #[error("the database has been closed")]
    Closed,
}

pub type Result<T> = std::result::Result<T, StoreError>;

impl From<rusqlite::Error> for StoreError {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error().map(|error| (error.code, error.extended_code.get())) {
            Some((ErrorCode::DatabaseBusy, _)) => Self::Locked,
            Some((ErrorCode::DiskFull, _)) => Self::Full,
            Some((ErrorCode::SystemIoFailure, _)) => Self::Disk(cause),
            Some((ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase, _)) => Self::Corrupt(cause),
            Some((_, ffi::SQLITE_CONSTRAINT_UNIQUE)) => Self::Duplicate,
            _ => Self::Sqlite(cause),
        }
    }
}
