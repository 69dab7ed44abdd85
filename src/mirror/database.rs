//! One open database: its layout, its limits and its upkeep.

use std::fs::TryLockError;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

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
pub(super) const LOCK_POLL: Duration = Duration::from_millis(10);
const SWEEP_EVERY: Duration = Duration::from_secs(3600);

/// An open database.
pub struct Database {
    pub(super) connection: Connection,
    pub(super) defined: Defined,
    pub(super) values: Values,
    files: Option<MirrorFiles>,
}

pub(super) type Failed = Box<dyn std::error::Error + Send + Sync>;

impl Database {
    /// A database in memory: an empty one, or the one whose [`bytes`](Self::bytes) these are.
    pub(super) fn in_memory(bytes: Option<&[u8]>) -> Result<Self, Failed> {
        let mut connection = Connection::open_in_memory()?;
        if let Some(bytes) = bytes {
            // Used as it is, `source` would double its memory whenever it grew.
            let mut source = Connection::open_in_memory()?;
            source.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
            Backup::new(&source, &mut connection)?.step(-1)?;
        }
        Self::ready(connection, None)
    }

    pub(super) fn in_file(files: &MirrorFiles, anew: bool) -> Result<Self, Failed> {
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
        // If a search runs more statements than fit here, each is compiled every time. The default is 16.
        connection.set_prepared_statement_cache_capacity(32);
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

    /// All that it holds.
    pub(super) fn bytes(&mut self) -> rusqlite::Result<Vec<u8>> {
        Ok(self.connection.serialize(MAIN_DB)?.to_vec())
    }

    /// About how much memory it takes.
    pub(super) fn memory(&self) -> rusqlite::Result<u64> {
        /// What a connection that has answered a search takes, besides its rows.
        const CONNECTION_BYTES: u64 = 224 << 10;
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
