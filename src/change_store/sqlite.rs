//! The log of changes in SQLite: a private file that any number of processes share, or memory.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::{CHANGES_KEPT, ChangeStore};
use crate::environment::create_private;
use crate::lock;

/// In memory, only so many of the latest entries are kept.
const MAX_IN_MEMORY: i64 = 20_000;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS changes (
        number INTEGER PRIMARY KEY AUTOINCREMENT, principal TEXT NOT NULL, at INTEGER NOT NULL, entry TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS changes_by_principal ON changes (principal);
    CREATE INDEX IF NOT EXISTS changes_by_time ON changes (at);";

/// A log that is opened on first use. By default it is in memory.
#[derive(Default)]
pub struct SqliteChanges {
    path: Option<PathBuf>,
    database: Mutex<Option<Connection>>,
}

impl SqliteChanges {
    /// The log in `folder`.
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            path: Some(folder.join("changes.sqlite")),
            database: Mutex::default(),
        }
    }

    fn open(&self) -> Result<Connection, Box<dyn Error>> {
        let database = match &self.path {
            None => Connection::open_in_memory()?,
            Some(path) => {
                path.parent().map(create_private).transpose()?;
                let mut options = File::options();
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
                // Setting up WAL does not wait for other processes, so they take turns here.
                let setting_up = options
                    .create(true)
                    .append(true)
                    .open(path.with_extension("lock"))?;
                setting_up.lock()?;
                options.open(path)?;
                let database = Connection::open(path)?;
                database.busy_timeout(Duration::from_secs(5))?;
                database.execute_batch(SCHEMA)?;
                return Ok(database);
            }
        };
        database.execute_batch(SCHEMA)?;
        Ok(database)
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, String> {
        let mut opened = lock(&self.database);
        let database = match opened.take() {
            Some(database) => database,
            None => self.open().map_err(|error| error.to_string())?,
        };
        work(opened.insert(database)).map_err(|error| error.to_string())
    }
}

impl ChangeStore for SqliteChanges {
    fn append<'a>(
        &'a self,
        principal: &'a str,
        at: Timestamp,
        entry: String,
    ) -> BoxFuture<'a, Result<u64, String>> {
        let expired = at
            .checked_sub(CHANGES_KEPT)
            .unwrap_or(Timestamp::MIN)
            .as_second();
        let appended = self.with(|database| {
            database.execute(
                "INSERT INTO changes (principal, at, entry) VALUES (?, ?, ?)",
                params![principal, at.as_second(), entry],
            )?;
            let number = database.last_insert_rowid();
            let too_many = if self.path.is_none() {
                number - MAX_IN_MEMORY
            } else {
                0
            };
            database.execute(
                "DELETE FROM changes WHERE at < ? OR number <= ?",
                [expired, too_many],
            )?;
            Ok(number.unsigned_abs())
        });
        ready(appended).boxed()
    }

    fn since<'a>(
        &'a self,
        principal: &'a str,
        time: Timestamp,
    ) -> BoxFuture<'a, Result<Vec<(u64, String)>, String>> {
        let entries = self.with(|database| {
            let mut select = database.prepare(
                "SELECT number, entry FROM changes WHERE principal = ? AND at >= ? ORDER BY number",
            )?;
            let rows = select.query_map(params![principal, time.as_second()], |row| {
                Ok((row.get::<_, i64>(0)?.unsigned_abs(), row.get(1)?))
            })?;
            rows.collect()
        });
        ready(entries).boxed()
    }
}
