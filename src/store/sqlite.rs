//! The store as one SQLite file.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior};
use tokio::sync::OnceCell;

use super::StoreError;
use crate::environment::create_private;
use crate::lock;

const VERSION: i64 = 1;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS entries (
        key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER NOT NULL
    );
    CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires);
    CREATE TABLE IF NOT EXISTS logs (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL, at INTEGER NOT NULL, expires INTEGER NOT NULL, entry TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS logs_by_key ON logs (key, at);
    CREATE INDEX IF NOT EXISTS logs_by_expiry ON logs (expires);
    PRAGMA user_version = 1;";

pub(super) struct Sqlite {
    path: PathBuf,
    /// Every call with a token reads, so that has a connection which never waits for a write.
    reader: OnceCell<Mutex<Connection>>,
    /// Requests wait here, so that a crowd of them does not take a thread each.
    turn: tokio::sync::Mutex<()>,
    connection: Mutex<Option<Connection>>,
}

/// Whether a write must outlast a power cut, which costs a wait for the disk. Any outlasts a crash.
#[derive(Clone, Copy)]
enum Durability {
    Full,
    Normal,
}

fn open(path: &Path) -> Result<Connection, Box<dyn std::error::Error>> {
    create_private(path.parent().unwrap_or(path))?;
    // SQLite gives its side files the mode of the main one.
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    if !path.exists() {
        file.create(true).append(true).open(path)?;
    }
    let connection = Connection::open(path)?;
    let version: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > VERSION {
        return Err("a later release of plane-mcp wrote it".into());
    }
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;")?;
    if version < VERSION {
        connection.execute_batch(SCHEMA)?;
    }
    Ok(connection)
}

fn now() -> i64 {
    Timestamp::now().as_second()
}

fn after(lifetime: Duration) -> i64 {
    now().saturating_add_unsigned(lifetime.as_secs())
}

fn read(connection: &Connection, key: &str) -> rusqlite::Result<Option<String>> {
    connection
        .prepare_cached("SELECT value FROM entries WHERE key = ? AND expires > ?")?
        .query_row((key, now()), |row| row.get(0))
        .optional()
}

impl Sqlite {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            reader: OnceCell::new(),
            turn: tokio::sync::Mutex::default(),
            connection: Mutex::default(),
        }
    }

    async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let _turn = self.turn.lock().await;
        let file = self.clone();
        let running = tokio::task::spawn_blocking(move || {
            let failed = |cause: String| StoreError(format!("{}: {cause}", file.path.display()));
            let mut slot = lock(&file.connection);
            let connection = match &mut *slot {
                Some(connection) => connection,
                None => slot.insert(open(&file.path).map_err(|error| failed(error.to_string()))?),
            };
            work(connection).map_err(|error| failed(error.to_string()))
        });
        running.await.map_err(StoreError::new)?
    }

    /// Runs `work` in a transaction, in which nothing expired is left.
    async fn write<T: Send + 'static>(
        self: &Arc<Self>,
        key: &str,
        durability: Durability,
        work: impl FnOnce(&Transaction, &str) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let key = key.to_owned();
        self.run(move |connection| {
            connection.execute_batch(match durability {
                Durability::Full => "PRAGMA synchronous = FULL",
                Durability::Normal => "PRAGMA synchronous = NORMAL",
            })?;
            let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            writing.execute("DELETE FROM entries WHERE expires <= ?", [now()])?;
            writing.execute("DELETE FROM logs WHERE expires <= ?", [now()])?;
            let result = work(&writing, &key)?;
            writing.commit()?;
            Ok(result)
        })
        .await
    }

    pub async fn get(self: &Arc<Self>, key: &str) -> Result<Option<String>, StoreError> {
        let opening = || async {
            // The writer makes the file, or says what is wrong with it.
            self.run(|_| Ok(())).await?;
            Connection::open(&self.path)
                .map(Mutex::new)
                .map_err(StoreError::new)
        };
        let reader = self.reader.get_or_try_init(opening).await?;
        // Reading one row takes less time than handing the work to another thread.
        read(&lock(reader), key).map_err(StoreError::new)
    }

    pub async fn swap(
        self: &Arc<Self>,
        key: &str,
        expected: &str,
        value: String,
        lifetime: Duration,
    ) -> Result<bool, StoreError> {
        let expected = expected.to_owned();
        self.write(key, Durability::Full, move |file, key| {
            let is_unchanged = read(file, key)?.unwrap_or_default() == expected;
            if is_unchanged {
                let row = (key, value, after(lifetime));
                file.execute("REPLACE INTO entries VALUES (?, ?, ?)", row)?;
            }
            Ok(is_unchanged)
        })
        .await
    }

    pub async fn remove(self: &Arc<Self>, key: &str) -> Result<(), StoreError> {
        const REMOVE: &str = "DELETE FROM entries WHERE key = ?";
        self.write(key, Durability::Full, |file, key| {
            file.execute(REMOVE, [key]).map(drop)
        })
        .await
    }

    pub async fn add(
        self: &Arc<Self>,
        key: &str,
        amount: i64,
        window: Duration,
    ) -> Result<i64, StoreError> {
        const ADD: &str = "
            INSERT INTO entries VALUES (?1, max(0, ?2), ?3)
            ON CONFLICT DO UPDATE SET value = max(0, value + ?2)
            RETURNING CAST(value AS INTEGER)";
        self.write(key, Durability::Normal, move |file, key| {
            file.query_row(ADD, (key, amount, after(window)), |row| row.get(0))
        })
        .await
    }

    pub async fn append(
        self: &Arc<Self>,
        key: &str,
        at: i64,
        entry: String,
        lifetime: Duration,
    ) -> Result<u64, StoreError> {
        const APPEND: &str = "INSERT INTO logs (key, at, expires, entry) VALUES (?, ?, ?, ?)";
        self.write(key, Durability::Normal, move |file, key| {
            file.execute(APPEND, (key, at, after(lifetime), entry))?;
            Ok(file.last_insert_rowid().cast_unsigned())
        })
        .await
    }

    pub async fn since(
        self: &Arc<Self>,
        key: &str,
        time: i64,
    ) -> Result<Vec<(u64, String)>, StoreError> {
        const SINCE: &str =
            "SELECT number, entry FROM logs WHERE key = ? AND at >= ? ORDER BY number";
        let key = key.to_owned();
        self.run(move |connection| {
            let read = |row: &Row| Ok((row.get::<_, i64>(0)?.cast_unsigned(), row.get(1)?));
            connection
                .prepare(SINCE)?
                .query_map((key, time), read)?
                .collect()
        })
        .await
    }
}
