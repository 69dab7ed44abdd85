//! Taking turns to write one thing: among the calls of this process, and among this user's processes.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Map, Value as Json};
use sha2::{Digest, Sha256};
use tokio::sync::OwnedMutexGuard;

use super::gate::Admitted;
use crate::catalog::{Request, Verb};
use crate::environment::create_private;
use crate::failure::Failure;

const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// Rows share this many lock files, so that the folder stays small. Sharing one costs at most a read.
const LOCK_FILES: u16 = 1024;

/// The right to write one thing, until it is dropped.
pub(super) struct RowLock {
    pub target: String,
    /// When a process last finished a write under the same lock file.
    pub last_write: Option<Timestamp>,
    file: Option<File>,
    _in_process: Option<OwnedMutexGuard<()>>,
}

/// What a request writes: a row, or for a create the row that it would make. Equal creates must take
/// turns, or one that got no answer could take the other's row for its own.
pub(super) fn target(
    Request {
        verb, path, body, ..
    }: &Request,
) -> String {
    let fields = body
        .iter()
        .filter_map(Json::as_object)
        .flat_map(Map::values);
    let texts = fields
        .filter(|_| *verb == Verb::Post)
        .filter_map(Json::as_str);
    texts.fold(path.clone(), |target, text| target + text)
}

impl RowLock {
    /// Waits until nobody else holds the lock for what `call` writes.
    pub async fn take(call: &Admitted<'_>) -> Result<Self, Failure> {
        let (access, target) = (call.access, target(&call.bound.request));
        let folder = access
            .caller
            .lock_folder
            .as_deref()
            .filter(|_| call.method.verb.updates());
        let waiting = async {
            let in_process = match &access.principal {
                Some(principal) => Some(principal.lock(&target).lock_owned().await),
                None => None,
            };
            // Without a usable folder, other processes are like any other writer.
            let (file, last_write) = match folder {
                Some(folder) => lock_file(folder, &target).await.ok().unzip(),
                None => (None, None),
            };
            Self {
                target,
                last_write: last_write.flatten(),
                file,
                _in_process: in_process,
            }
        };
        access
            .session
            .deadline
            .within(call.patience(), waiting)
            .await
    }

    /// Tells the lock's next holder that a write ended at `time`.
    pub fn note_write(&mut self, time: Timestamp) {
        if let Some(Err(error)) = self
            .file
            .as_mut()
            .map(|file| file.rewind().and_then(|()| write!(file, "{time:.9}")))
        {
            tracing::debug!(%error, "lock file");
        }
    }
}

/// The locked file for `target`, and the time in it.
async fn lock_file(folder: &Path, target: &str) -> io::Result<(File, Option<Timestamp>)> {
    create_private(folder)?;
    let [high, low, ..]: [u8; 32] = Sha256::digest(target).into();
    let path = folder.join((u16::from_be_bytes([high, low]) % LOCK_FILES).to_string());
    let mut file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    while let Err(error) = file.try_lock() {
        match error {
            TryLockError::WouldBlock => tokio::time::sleep(RETRY_PAUSE).await,
            TryLockError::Error(error) => return Err(error),
        }
    }
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    Ok((file, text.parse().ok()))
}
