//! A principal is who is asking: one key on one Plane. The rate budget and the write locks belong to it.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use jiff::Timestamp;
use moka::policy::EvictionPolicy;
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use super::change::Change;
use super::queue::SharedTicket;
use crate::catalog::Verb;
use crate::client::Account;
use crate::lock;

const MAX_PRINCIPALS: u64 = 10_000;
const IDLE_TIME: Duration = Duration::from_secs(3600);

/// How many of its latest writes a principal remembers.
const REMEMBERED_WRITES: usize = 256;

/// Names a key on the Plane at `base_url`, in hexadecimal digits that do not reveal it.
pub fn principal_id(base_url: &str, key: &SecretString) -> String {
    let hash = Sha256::digest(format!("{base_url}\n{}", key.expose_secret().trim()));
    hash.iter()
        .take(16)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The principals that have called lately.
pub(super) struct Principals(moka::sync::Cache<String, Arc<Principal>>);

pub(super) struct Principal {
    pub id: String,
    pub account: Arc<Account>,
    pub ticket: SharedTicket,
    /// A lock for each thing that is being written, or read to be cached.
    locks: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,

    /// The latest first.
    writes: Mutex<VecDeque<RowWrite>>,
}

struct RowWrite {
    row: String,
    ended: Timestamp,
    created: bool,
}

impl Principals {
    pub fn new() -> Self {
        let cache = moka::sync::Cache::builder()
            .max_capacity(MAX_PRINCIPALS)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(IDLE_TIME);
        Self(cache.build())
    }

    pub fn get(&self, base_url: &str, key: &SecretString) -> Arc<Principal> {
        let id = principal_id(base_url, key);
        self.0.get_with(id.clone(), || {
            Arc::new(Principal {
                id,
                account: Arc::new(Account::new(key.clone())),
                ticket: SharedTicket::default(),
                locks: Mutex::default(),
                writes: Mutex::default(),
            })
        })
    }
}

impl Principal {
    /// The lock that writes to `target`, or cached reads of it, take turns with.
    pub fn lock(&self, target: &str) -> Arc<tokio::sync::Mutex<()>> {
        let mut locks = lock(&self.locks);
        locks.retain(|_, known| known.strong_count() > 0);
        let found = locks
            .get(target)
            .and_then(Weak::upgrade)
            .unwrap_or_default();
        locks.insert(target.to_owned(), Arc::downgrade(&found));
        found
    }

    /// Takes note of a write that may have changed something.
    pub fn record(&self, change: &Change) {
        if let Some(row) = change.row_id() {
            let mut writes = lock(&self.writes);
            writes.push_front(RowWrite {
                row: row.to_owned(),
                ended: change.at,
                created: change.method.verb == Verb::Post,
            });
            writes.truncate(REMEMBERED_WRITES);
        }
    }

    /// Whether a write to this row has ended since `time`.
    pub fn has_written(&self, row: &str, time: Timestamp) -> bool {
        lock(&self.writes)
            .iter()
            .any(|write| write.row == row && write.ended > time)
    }

    /// Whether a call has already reported this row as the one that it created.
    pub fn has_created(&self, row: &str) -> bool {
        lock(&self.writes)
            .iter()
            .any(|write| write.row == row && write.created)
    }
}
