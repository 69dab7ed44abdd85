//! What outlives a call: per API key, the rate budget, cached reads and synced rows, under one memory cap.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indexmap::IndexSet;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use secrecy::{ExposeSecret, SecretString};
use tokio::time::Instant;

use super::lock;
use super::run::Outcome;
use super::sync::Synced;
use crate::catalog::Method;
use crate::client::Account;
use crate::value::Value;

const MAX_TENANTS: u64 = 10_000;
const MAX_BYTES: u64 = 256 << 20;
const IDLE_TIME: Duration = Duration::from_secs(3600);

/// Rows in memory take about this many times the bytes of their JSON.
const MEMORY_PER_BYTE: usize = 2;
const ENTRY_OVERHEAD: usize = 512;

/// How many created rows are remembered per key.
const REMEMBERED_ROWS: usize = 256;

pub(super) struct Store {
    tenants: Cache<String, Arc<Tenant>>,
    entries: Cache<(u64, String), Arc<Entry>>,
    serial: AtomicU64,
}

/// Everything that belongs to one API key.
pub(super) struct Tenant {
    serial: u64,
    pub account: Arc<Account>,
    /// By step, the items that the last call could not attempt.
    pub owed: Mutex<HashMap<String, IndexSet<String>>>,
    /// Held by the one call that may write.
    pub pen: Arc<tokio::sync::Mutex<()>>,
    written: Mutex<HashMap<&'static str, Instant>>,
    created: Mutex<VecDeque<Value>>,
}

/// One kept read. Whoever holds the lock loads it, so concurrent calls ask Plane once.
#[derive(Default)]
pub(super) struct Entry {
    pub kept: tokio::sync::Mutex<Kept>,
    weight: AtomicU32,
}

#[derive(Default)]
pub(super) enum Kept {
    #[default]
    Nothing,
    /// A result, and when its read began.
    Cached(Outcome, Instant),
    Synced(Box<Synced>),
}

/// Resources that end in the same word hold the same rows, in either API and at either level.
fn family(method: &'static Method) -> &'static str {
    method.resource.rsplit('.').next().unwrap_or_default()
}

impl Tenant {
    /// Outdates what is cached of the method's resource.
    pub fn wrote(&self, method: &'static Method) {
        lock(&self.written).insert(family(method), Instant::now());
    }

    pub fn last_write(&self, method: &'static Method) -> Option<Instant> {
        lock(&self.written).get(family(method)).copied()
    }

    /// Notes that a call has reported this row as its own. False if one has before.
    pub fn claim(&self, id: &Value) -> bool {
        let mut created = lock(&self.created);
        let new = !created.contains(id);
        if new {
            created.push_front(id.clone());
            created.truncate(REMEMBERED_ROWS);
        }
        new
    }
}

impl Store {
    pub fn new() -> Self {
        Self {
            tenants: Cache::builder()
                .max_capacity(MAX_TENANTS)
                .eviction_policy(EvictionPolicy::lru())
                .time_to_idle(IDLE_TIME)
                .build(),
            entries: Cache::builder()
                .max_capacity(MAX_BYTES)
                .weigher(|(_, key): &(u64, String), entry: &Arc<Entry>| {
                    let overhead = u32::try_from(ENTRY_OVERHEAD + key.len()).unwrap_or(u32::MAX);
                    entry
                        .weight
                        .load(Ordering::Relaxed)
                        .saturating_add(overhead)
                })
                .eviction_policy(EvictionPolicy::lru())
                .time_to_idle(IDLE_TIME)
                .build(),
            serial: AtomicU64::new(0),
        }
    }

    pub fn tenant(&self, key: &SecretString) -> Arc<Tenant> {
        self.tenants.get_with_by_ref(key.expose_secret(), || {
            Arc::new(Tenant {
                serial: self.serial.fetch_add(1, Ordering::Relaxed),
                account: Arc::new(Account::new(key.clone())),
                owed: Mutex::default(),
                pen: Arc::default(),
                written: Mutex::default(),
                created: Mutex::default(),
            })
        })
    }

    pub fn entry(&self, tenant: &Tenant, key: &str) -> Arc<Entry> {
        self.entries
            .get_with((tenant.serial, key.to_owned()), Arc::default)
    }

    /// Counts an entry against the cap, by the size of the JSON that it was read from.
    pub fn weigh(&self, tenant: &Tenant, key: &str, entry: &Arc<Entry>, bytes: usize) {
        entry.weight.store(
            u32::try_from(bytes * MEMORY_PER_BYTE).unwrap_or(u32::MAX),
            Ordering::Relaxed,
        );
        self.entries
            .insert((tenant.serial, key.to_owned()), entry.clone());
        self.entries.run_pending_tasks();
    }
}
