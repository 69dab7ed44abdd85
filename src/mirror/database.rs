//! Opening the database, sharing it, and carrying on when it breaks.
//!
//! Nothing here is worth repairing. A file that fails is made again, and if that one fails too, the
//! mirror moves to memory. Work that was under way starts over with a new [`Visit`].

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use tokio::sync::OwnedMutexGuard;

use super::folder::{MirrorFiles, UNUSED};
use super::functions::{self, Values};
use super::shown::Defined;

/// Raise it when the layout below, or what a column's kind stores, changes.
const VERSION: i64 = 1;

const LAYOUT: &str = "
    CREATE TABLE kept (key TEXT PRIMARY KEY, resource TEXT, read_at INTEGER, json TEXT);
    CREATE TABLE written (resource TEXT PRIMARY KEY, at INTEGER) WITHOUT ROWID;
    CREATE TABLE shapes (id INTEGER PRIMARY KEY, signature TEXT UNIQUE);
    CREATE TABLE lists (
        id INTEGER PRIMARY KEY AUTOINCREMENT, shape INTEGER, key TEXT, path TEXT,
        checked_at INTEGER, version TEXT, progress TEXT, rows INTEGER, UNIQUE (shape, key));
    CREATE TABLE referred (
        target TEXT, id TEXT, path TEXT, first_seen INTEGER, PRIMARY KEY (target, id)) WITHOUT ROWID;
    CREATE TABLE swept (at INTEGER);
    INSERT INTO main.swept VALUES (0);";

/// Each table and index takes a page at least, and a server holds hundreds of small mirrors in memory.
const FILE_PAGE_BYTES: u64 = 8192;
const MEMORY_PAGE_BYTES: u64 = 4096;
const TEMPORARY_PAGE_BYTES: u64 = 1024;
const MAX_FILE_BYTES: u64 = 512 << 20;
/// With what its pages really take, this must stay under the cap on all mirrors together.
const MAX_MEMORY_BYTES: u64 = 84 << 20;

/// For all of SQLite in this process: the mirrors in memory, and the statements that run.
const MAX_HEAP_BYTES: u64 = 320 << 20;

/// A new process reads the whole write-ahead log, so it is kept short.
const MAX_LOG_BYTES: u64 = 256 << 10;

/// How long another process may keep the file locked before this one does without it.
const BUSY_TIME: Duration = Duration::from_secs(5);
const LOCK_POLL: Duration = Duration::from_millis(10);
const SWEEP_EVERY: Duration = Duration::from_secs(3600);

/// The database failed, and what it held is gone.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Broken(String);

impl Broken {
    /// The database was lost during a visit.
    pub fn lost() -> Self {
        Self("the database failed meanwhile".into())
    }
}

/// One principal's database. It is opened when it is first used.
pub struct Mirror {
    files: Option<MirrorFiles>,
    state: Arc<tokio::sync::Mutex<State>>,
    /// How many times the database has been lost.
    losses: Arc<AtomicU64>,
    memory: Arc<AtomicU64>,
    turns: Mutex<HashMap<i64, Arc<tokio::sync::Mutex<()>>>>,
}

struct State {
    files: Option<MirrorFiles>,
    database: Option<Database>,
    remade: bool,
}

/// An open database.
pub struct Database {
    pub(super) connection: Connection,
    pub(super) defined: Defined,
    pub(super) values: Values,
    files: Option<MirrorFiles>,
}

/// Work on the database as it is now. It fails if the database is lost meanwhile.
#[derive(Clone)]
pub struct Visit {
    mirror: Arc<Mirror>,
    losses: u64,
}

/// The right to refresh a list, which one task of one process has at a time.
pub struct Turn {
    _file: Option<File>,
    _task: OwnedMutexGuard<()>,
}

type Failed = Box<dyn std::error::Error + Send + Sync>;

impl Mirror {
    /// The mirror called `name`, a hash in hexadecimal, in `folder` or else in memory.
    pub fn new(folder: Option<&Path>, name: &str) -> Arc<Self> {
        let files = folder.map(|folder| MirrorFiles {
            folder: folder.to_owned(),
            name: name.to_owned(),
        });
        let state = State {
            files: files.clone(),
            database: None,
            remade: false,
        };
        Arc::new(Self {
            files,
            state: Arc::new(state.into()),
            losses: Arc::default(),
            memory: Arc::default(),
            turns: Mutex::default(),
        })
    }

    /// Starts a piece of work.
    pub fn visit(self: &Arc<Self>) -> Visit {
        Visit {
            mirror: self.clone(),
            losses: self.losses.load(Ordering::SeqCst),
        }
    }

    /// Deletes its files, as far as it can.
    pub fn delete_files(&self) {
        if let Some(Err(error)) = self.files.as_ref().map(MirrorFiles::remove_all) {
            tracing::debug!("The mirror could not be deleted: {error}");
        }
    }

    /// About how much memory the database takes.
    pub fn memory(&self) -> u64 {
        self.memory.load(Ordering::Relaxed)
    }
}

impl Visit {
    /// Runs `work` on a thread that may block. Any error from it counts as the database's fault.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Broken> {
        let mut state = self.mirror.state.clone().lock_owned().await;
        if self.is_lost() {
            return Err(Broken::lost());
        }
        let (losses, memory) = (self.mirror.losses.clone(), self.mirror.memory.clone());
        let task = tokio::task::spawn_blocking(move || {
            let outcome = state.open().and_then(|database| {
                let value = work(database)?;
                memory.store(database.memory()?, Ordering::Relaxed);
                Ok(value)
            });
            outcome.map_err(|error| {
                losses.fetch_add(1, Ordering::SeqCst);
                state.give_up(&error);
                Broken(error.to_string())
            })
        });
        task.await.map_err(|error| Broken(error.to_string()))?
    }

    /// Whether the database was lost since the visit began.
    pub fn is_lost(&self) -> bool {
        self.mirror.losses.load(Ordering::SeqCst) != self.losses
    }

    /// Waits until nobody else is refreshing the list with this id.
    pub async fn turn(&self, list: i64) -> Turn {
        let turn = {
            crate::lock(&self.mirror.turns)
                .entry(list)
                .or_default()
                .clone()
        };
        let task = turn.lock_owned().await;
        let files = self.mirror.state.lock().await.files.clone();
        let file = files.and_then(|files| files.lock_file(&list.to_string()).ok());
        while let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
            tokio::time::sleep(LOCK_POLL).await;
        }
        Turn {
            _file: file,
            _task: task,
        }
    }
}

impl State {
    fn open(&mut self) -> Result<&mut Database, Failed> {
        let database = match (self.database.take(), &self.files) {
            (Some(database), _) => database,
            (None, Some(files)) => Database::in_file(files, self.remade)?,
            (None, None) => Database::ready(Connection::open_in_memory()?, None)?,
        };
        Ok(self.database.insert(database))
    }

    fn give_up(&mut self, error: &Failed) {
        self.database = None;
        let code = error.downcast_ref().map(rusqlite::Error::sqlite_error_code);
        let busy = code == Some(Some(ErrorCode::DatabaseBusy));
        if self.remade || busy || error.is::<std::io::Error>() {
            if let Some(files) = self.files.take() {
                let file = files.database();
                tracing::warn!("Keeping rows in memory: {}: {error}", file.display());
            }
        } else {
            tracing::debug!("Making the mirror again: {error}");
            self.remade = true;
        }
    }
}

impl Database {
    fn in_file(files: &MirrorFiles, anew: bool) -> Result<Self, Failed> {
        // One process at a time, so that none opens a file that another is replacing.
        let (lock, began) = (files.lock_file("open")?, Instant::now());
        while let Err(error) = lock.try_lock() {
            if began.elapsed() > BUSY_TIME || matches!(error, TryLockError::Error(_)) {
                return Err(std::io::Error::from(error).into());
            }
            std::thread::sleep(LOCK_POLL / 10);
        }
        if anew {
            files.remove_database()?;
        }
        files.make_database()?;
        Self::ready(Connection::open(files.database())?, Some(files.clone()))
    }

    fn ready(connection: Connection, files: Option<MirrorFiles>) -> Result<Self, Failed> {
        let (page_bytes, max_bytes) = match files {
            Some(_) => (FILE_PAGE_BYTES, MAX_FILE_BYTES),
            None => (MEMORY_PAGE_BYTES, MAX_MEMORY_BYTES),
        };
        connection.busy_timeout(BUSY_TIME)?;
        // A checkpoint waits for the disk, which would cost a short command more than its query.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.execute_batch(&format!(
            "PRAGMA page_size = {page_bytes}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA temp_store = MEMORY; PRAGMA temp.page_size = {TEMPORARY_PAGE_BYTES};
             PRAGMA max_page_count = {};
             PRAGMA hard_heap_limit = {MAX_HEAP_BYTES};",
            max_bytes / page_bytes
        ))?;
        functions::register(&connection)?;
        let mut database = Self {
            values: Values::new(&connection)?,
            defined: Defined::default(),
            connection,
            files,
        };
        match database.number("PRAGMA user_version")? {
            VERSION => {}
            0 => database.connection.execute_batch(&format!(
                "BEGIN; {LAYOUT} PRAGMA user_version = {VERSION}; COMMIT"
            ))?,
            other => return Err(format!("it has version {other}, not {VERSION}").into()),
        }
        if database.files.is_some() {
            database.tidy()?;
        }
        Ok(database)
    }

    pub(super) fn number(&self, sql: &str) -> rusqlite::Result<i64> {
        let mut statement = self.connection.prepare_cached(sql)?;
        statement.query_row([], |row| row.get(0))
    }

    fn memory(&self) -> rusqlite::Result<u64> {
        /// Besides its rows, a connection that has answered a search takes about 200 KiB.
        /// The rest stands for the gaps that mirrors leave in the heap as they come and go.
        const CONNECTION_BYTES: u64 = 384 << 10;
        /// A page in memory, with what SQLite and the allocator add to it.
        const PAGE_BYTES: u64 = MEMORY_PAGE_BYTES * 9 / 8;
        /// SQLite's default for the pages of a file that it keeps in memory.
        const CACHED_BYTES: u64 = 2 << 20;
        Ok(CONNECTION_BYTES
            + match self.files {
                Some(_) => CACHED_BYTES,
                None => self.number("PRAGMA page_count")?.unsigned_abs() * PAGE_BYTES,
            })
    }

    /// Runs `work` as one transaction.
    pub(super) fn writing<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<T> {
        let behaviour = TransactionBehavior::Immediate;
        let transaction = self.connection.transaction_with_behavior(behaviour)?;
        let value = work(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }

    /// Empties a long log, and once an hour deletes what is unused.
    pub fn tidy(&mut self) -> rusqlite::Result<()> {
        let now = Timestamp::now();
        let before = |time| now.checked_sub(time).unwrap_or(now).as_microsecond();
        let due = self.number("SELECT at FROM main.swept")? < before(SWEEP_EVERY);
        if due {
            self.forget_unused(before(UNUSED))?;
            let sql = "UPDATE main.swept SET at = ?";
            self.connection.execute(sql, [now.as_microsecond()])?;
        }
        let Some(files) = &self.files else {
            return Ok(());
        };
        let grown = files.log_bytes() > MAX_LOG_BYTES;
        if grown {
            // If another process is reading, a later one will do it.
            self.connection.busy_timeout(Duration::ZERO)?;
            self.number("PRAGMA wal_checkpoint(TRUNCATE)")?;
            self.connection.busy_timeout(BUSY_TIME)?;
        }
        if (due || grown)
            && let Err(error) = files.sweep()
        {
            tracing::debug!("Old mirrors could not be deleted: {error}");
        }
        Ok(())
    }
}
