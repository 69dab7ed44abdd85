//! Sharing one principal's database, closing it to save memory, and carrying on when it breaks.
//!
//! Nothing here is worth repairing. A file that fails is made again, and if that one fails too, the
//! mirror moves to memory. Work that was under way starts over with a new [`Visit`].

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Once};

use rusqlite::ErrorCode;
use tokio::sync::OwnedMutexGuard;

use super::database::{Database, Failed, LOCK_POLL};
use super::folder::MirrorFiles;
use super::overflow::{Overflow, OverflowFile};

/// A larger mirror gets no overflow file, because writing one takes twice its size again.
const MAX_OVERFLOW_BYTES: u64 = 32 << 20;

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

/// One principal's database. It is opened when it is used.
pub struct Mirror {
    files: Option<MirrorFiles>,
    state: Arc<tokio::sync::Mutex<State>>,
    /// How many times the database has been lost.
    losses: AtomicU64,
    memory: AtomicU64,
    /// Each visit under way holds a clone.
    visits: Arc<()>,
    turns: Mutex<HashMap<i64, Arc<tokio::sync::Mutex<()>>>>,
}

#[derive(Default)]
struct State {
    files: Option<MirrorFiles>,
    database: Option<Database>,
    /// What a database in memory held when it was last closed.
    overflow: Option<OverflowFile>,
    remade: bool,
}

/// Work on the database as it is now. It fails if the database is lost meanwhile.
#[derive(Clone)]
pub struct Visit {
    mirror: Arc<Mirror>,
    losses: u64,
    _under_way: Arc<()>,
}

/// The right to refresh a list, which one task of one process has at a time.
pub struct Turn {
    _file: Option<File>,
    _task: OwnedMutexGuard<()>,
}

impl Mirror {
    /// The mirror called `name`, a hash in hexadecimal, in `folder` or else in memory.
    pub fn new(folder: Option<&Path>, name: &str) -> Arc<Self> {
        let files = folder.map(|folder| MirrorFiles {
            folder: folder.to_owned(),
            name: name.to_owned(),
        });
        let state = State {
            files: files.clone(),
            ..State::default()
        };
        Arc::new(Self {
            files,
            state: Arc::new(state.into()),
            losses: AtomicU64::default(),
            memory: AtomicU64::default(),
            visits: Arc::default(),
            turns: Mutex::default(),
        })
    }

    /// Starts a piece of work.
    pub fn visit(self: &Arc<Self>) -> Visit {
        Visit {
            mirror: self.clone(),
            losses: self.losses.load(Ordering::SeqCst),
            _under_way: self.visits.clone(),
        }
    }

    /// Deletes its files, as far as it can.
    pub(super) fn delete_files(&self) {
        if let Some(Err(error)) = self.files.as_ref().map(MirrorFiles::remove_all) {
            tracing::debug!("The mirror could not be deleted: {error}");
        }
    }

    /// About how much memory the database takes.
    pub(super) fn memory(&self) -> u64 {
        self.memory.load(Ordering::Relaxed)
    }

    /// Closes the database until it is next used. False if its rows have nowhere to go: it stays open,
    /// and only dropping the mirror frees its memory.
    ///
    /// During a visit this does nothing and gives true, and the pool counts the mirror again when the visit ends.
    /// A visit knows lists by their numbers, and another process could replace a file that is closed.
    pub(super) async fn close(self: Arc<Self>, overflow: Option<Arc<Overflow>>) -> bool {
        let mut state = self.state.clone().lock_owned().await;
        if Arc::strong_count(&self.visits) > 1 {
            return true;
        }
        let overflow = overflow.filter(|_| self.memory() <= MAX_OVERFLOW_BYTES);
        let close = move || {
            let closed = state.close(overflow.as_deref())?;
            if closed {
                self.memory.store(0, Ordering::Relaxed);
            }
            Ok(closed)
        };
        let outcome: Result<bool, Failed> = tokio::task::spawn_blocking(close)
            .await
            .unwrap_or(Ok(false));
        outcome.unwrap_or_else(|error| {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| {
                tracing::warn!("Mirrors that do not fit in memory are dropped: {error}");
            });
            false
        })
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
        let mirror = self.mirror.clone();
        let task = tokio::task::spawn_blocking(move || {
            let outcome = state.open().and_then(|database| {
                let changes = database.connection.total_changes();
                let value = work(database)?;
                if database.connection.total_changes() != changes || mirror.memory() == 0 {
                    mirror.memory.store(database.memory()?, Ordering::Relaxed);
                }
                Ok(value)
            });
            outcome.map_err(|error| {
                mirror.losses.fetch_add(1, Ordering::SeqCst);
                mirror.memory.store(0, Ordering::Relaxed);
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
            (None, None) => {
                let bytes = self.overflow.as_mut().map(OverflowFile::read).transpose()?;
                Database::in_memory(bytes.as_deref())?
            }
        };
        Ok(self.database.insert(database))
    }

    fn close(&mut self, overflow: Option<&Overflow>) -> Result<bool, Failed> {
        if let (Some(database), None) = (&mut self.database, &self.files)
            && (self.overflow.is_none() || database.connection.total_changes() > 0)
        {
            self.overflow = None;
            let Some(overflow) = overflow else {
                return Ok(false);
            };
            self.overflow = Some(overflow.write(database.bytes()?)?);
        }
        (self.database, self.remade) = (None, false);
        Ok(true)
    }

    fn give_up(&mut self, error: &Failed) {
        (self.database, self.overflow) = (None, None);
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

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    async fn keep(visit: &Visit) {
        let keep = |database: &mut Database| database.keep("key", "", Timestamp::now(), "1");
        visit.with(keep).await.unwrap();
    }

    async fn is_kept(visit: &Visit) -> bool {
        let kept = visit.with(|database| database.kept("key")).await;
        kept.unwrap().is_some()
    }

    #[tokio::test]
    async fn a_visit_keeps_its_rows_though_the_mirror_is_closed_and_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let mirror = Mirror::new(Some(folder.path()), &"a".repeat(32));
        let visit = mirror.visit();
        keep(&visit).await;
        mirror.clone().close(None).await;
        mirror.delete_files();
        assert!(is_kept(&visit).await);
    }

    #[tokio::test]
    async fn a_file_that_was_made_again_is_not_emptied_when_it_next_opens() {
        let folder = tempfile::tempdir().unwrap();
        let mirror = Mirror::new(Some(folder.path()), &"a".repeat(32));
        let fail = |_: &mut Database| Err::<(), _>(rusqlite::Error::InvalidQuery);
        assert!(mirror.visit().with(fail).await.is_err());
        keep(&mirror.visit()).await;
        assert!(mirror.clone().close(None).await);
        assert_eq!(mirror.memory(), 0);
        assert!(is_kept(&mirror.visit()).await);
    }
}
