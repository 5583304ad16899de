//! The SQLite database. One thread writes, and commits everything that is waiting together, so
//! that many calls share one flush to disk.

mod backup;
mod bot_names;
mod entrants;
mod error;
mod games;
mod ladder;
mod profiles;
mod schema;
mod tournaments;
mod upkeep;

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use parking_lot::Mutex;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use tokio::sync::{Semaphore, oneshot, watch};

pub use backup::BackupSource;
pub use error::{Result, StoreError};
pub use games::{Abandoner, GameFilter, GameRecord, Hash, SavedGame, SeatRecord};
pub use profiles::ListedProfile;
pub use tournaments::{SavedTournament, TournamentFilter, TournamentRecord};
pub use upkeep::PruneFilter;

/// The most writes in one transaction, which bounds how long the first of them waits.
const MAX_GROUP: usize = 512;
/// How long to wait for another program, such as a backup, to release the database.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// Reads that may run at once, so that a long one, such as an export's, holds up no other.
const READERS: usize = 4;
/// The size to which the write-ahead log shrinks again after a long read made it grow.
const LOG_BYTES: u32 = 16 << 20;

type Shared = Arc<Mutex<Connection>>;

/// It is `Fn` because it runs again, alone, if its group fails.
type Change = Box<dyn Fn(&Connection) -> Result<()> + Send>;

struct Write {
    change: Change,
    done: oneshot::Sender<Result<()>>,
}

pub struct Store {
    /// Unbounded in type only: each writer waits for its answer, and a game has one writer.
    writes: Option<mpsc::Sender<Write>>,
    writer: Option<JoinHandle<()>>,
    readers: Arc<[Shared]>,
    idle_readers: Arc<Semaphore>,
    /// Whether the last write failed for a cause that is no fault of its own.
    failing: watch::Receiver<bool>,
    _lock: Option<File>,
}

impl Store {
    /// Opens the database, creating or upgrading it as needed. `:memory:` keeps nothing.
    pub fn open(path: &Path) -> Result<Self> {
        let in_memory = path == Path::new(":memory:");
        if !in_memory {
            create_private(path);
        }
        let mut connection = connect(path)?;
        schema::check(&connection)?;
        let lock = if in_memory { None } else { Some(lock(path)?) };
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "journal_size_limit", LOG_BYTES)?;
        schema::upgrade(&mut connection)?;
        Self::with_writer(path, connection, lock)
    }

    /// Opens a database that exists, to delete from it, even while a server uses it.
    pub fn open_beside_server(path: &Path) -> Result<Self> {
        connect_to_read(path)?;
        Self::with_writer(path, connect(path)?, None)
    }

    fn with_writer(path: &Path, connection: Connection, lock: Option<File>) -> Result<Self> {
        connection.pragma_update(None, "synchronous", "FULL")?;
        // On macOS, a plain flush stops at the drive's cache.
        connection.pragma_update(None, "fullfsync", true)?;
        let in_memory = path == Path::new(":memory:");
        let connection = Arc::new(Mutex::new(connection));
        let reader = |_| Ok(if in_memory { connection.clone() } else { Arc::new(Mutex::new(connect(path)?)) });
        let readers = (0..READERS).map(reader).collect::<Result<_>>()?;
        let idle_readers = Arc::new(Semaphore::new(READERS));
        let ((writes, queue), (failed, failing)) = (mpsc::channel(), watch::channel(false));
        let writing = move || write_groups(&connection, &queue, &failed);
        let writer = thread::Builder::new().name("store".into()).spawn(writing)?;
        Ok(Self { writes: Some(writes), writer: Some(writer), readers, idle_readers, failing, _lock: lock })
    }

    /// Opens a database that exists, to read it, even while a server uses it. The file is left as it is.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        let connection = schema::upgraded_copy(connect_to_read(path)?)?;
        let (readers, idle_readers) = ([Arc::new(Mutex::new(connection))].into(), Arc::new(Semaphore::new(1)));
        Ok(Self { writes: None, writer: None, readers, idle_readers, failing: watch::channel(false).1, _lock: None })
    }

    /// Whether writes fail, as the last one tells.
    pub fn failing(&self) -> watch::Receiver<bool> {
        self.failing.clone()
    }

    /// A write that changes nothing, to learn whether writes work.
    pub async fn probe(&self) -> Result<()> {
        self.write(|db| Ok(db.execute_batch("CREATE TABLE probe (x); DROP TABLE probe")?)).await
    }

    /// Applies `change` whole or not at all, and returns once it is on disk. Dropping the future
    /// does not withdraw the change.
    pub async fn write(&self, change: impl Fn(&Connection) -> Result<()> + Send + 'static) -> Result<()> {
        let (done, result) = oneshot::channel();
        let write = Write { change: Box::new(change), done };
        let writes = self.writes.as_ref().ok_or(StoreError::Closed)?;
        writes.send(write).map_err(|_| StoreError::Closed)?;
        result.await.map_err(|_| StoreError::Closed)?
    }

    /// Runs `query` on one snapshot of the database, without holding up writes.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.idle_readers.clone().acquire_owned().await.map_err(|_| StoreError::Closed)?;
        let readers = self.readers.clone();
        let reading = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            let idle = readers.iter().find_map(|reader| reader.try_lock());
            query(&*idle.unwrap_or_else(|| readers[0].lock()).transaction()?)
        });
        reading.await.map_err(|_| StoreError::Closed)?
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.writes = None;
        if let Some(writer) = self.writer.take() {
            // A panic there has been reported already.
            let _ = writer.join();
        }
    }
}

/// The file holds the decks of games in play. SQLite gives its log the same mode, and reports any failure.
fn create_private(path: &Path) {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let _ = options.write(true).create_new(true).open(path);
}

pub fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

/// To a database of ours that exists, of any schema that this release knows.
fn connect_to_read(path: &Path) -> Result<Connection> {
    path.metadata()?;
    let open = |options: &str| {
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("file:{name}{options}"), flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        if schema::check(&connection)? == 0 { Err(StoreError::Empty) } else { Ok(connection) }
    };
    match open("") {
        // A reader makes files beside the database, which a read-only folder forbids. With no log, nobody writes.
        Err(StoreError::Sqlite(_)) if !beside(path, "-wal")?.exists() => open("?immutable=1"),
        opened => opened,
    }
}

/// Two servers would each hold their own copy of a live game, so only one may open a database.
/// The lock is on a file beside it, which leaves the database open to readers.
fn lock(database: &Path) -> Result<File> {
    let file = File::create(beside(database, "-lock")?)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn beside(database: &Path, suffix: &str) -> Result<PathBuf> {
    let mut path = database.canonicalize()?.into_os_string();
    path.push(suffix);
    Ok(path.into())
}

fn write_groups(connection: &Mutex<Connection>, queue: &mpsc::Receiver<Write>, failed: &watch::Sender<bool>) {
    while let Ok(first) = queue.recv() {
        let mut group = vec![first];
        group.extend(queue.try_iter().take(MAX_GROUP - 1));
        let mut connection = connection.lock();
        let together = commit(&mut connection, &group);
        for write in group {
            let result = match together {
                Ok(()) => Ok(()),
                // Alone, each would wait for the lock all over again.
                Err(StoreError::Locked) => Err(StoreError::Locked),
                // One bad write must not fail the others, so each is tried alone.
                Err(_) => commit(&mut connection, std::slice::from_ref(&write)),
            };
            let fails = !matches!(result, Ok(()) | Err(StoreError::Duplicate));
            failed.send_if_modified(|failing| std::mem::replace(failing, fails) != fails);
            let _ = write.done.send(result);
        }
    }
}

fn commit(connection: &mut Connection, group: &[Write]) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for write in group {
        (write.change)(&transaction)?;
    }
    Ok(transaction.commit()?)
}
