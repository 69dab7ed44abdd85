//! Results that outlive a call, for each principal and under one memory cap.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use moka::policy::EvictionPolicy;
use tokio::sync::MutexGuard;

use super::gate::Admitted;
use super::read::result_key;
use super::sync::Synced;
use crate::failure::{Failure, Fault, Outcome};
use crate::value::Value;

const MAX_BYTES: u64 = 256 << 20;
const IDLE_TIME: Duration = Duration::from_secs(3600);

/// Rows in memory take about this many times the bytes of their JSON.
const MEMORY_PER_BYTE: usize = 2;
const ENTRY_OVERHEAD: usize = 512;

pub(super) struct Cache(moka::sync::Cache<String, Arc<Entry>>);

/// One kept read. Whoever holds the lock loads it, so concurrent calls ask Plane once.
#[derive(Default)]
pub(super) struct Entry {
    kept: tokio::sync::Mutex<Kept>,
    weight: AtomicU32,
}

#[derive(Default)]
pub(super) enum Kept {
    #[default]
    Nothing,
    /// A result, and when its read began.
    Cached(Outcome, Timestamp),
    Synced(Box<Synced>),
}

impl Cache {
    pub fn new() -> Self {
        let weigh = |key: &String, entry: &Arc<Entry>| {
            let overhead = u32::try_from(ENTRY_OVERHEAD + key.len()).unwrap_or(u32::MAX);
            entry
                .weight
                .load(Ordering::Relaxed)
                .saturating_add(overhead)
        };
        let cache = moka::sync::Cache::builder()
            .max_capacity(MAX_BYTES)
            .weigher(weigh)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(IDLE_TIME);
        Self(cache.build())
    }

    /// `key` must start with the principal's id.
    pub fn entry(&self, key: &str) -> Arc<Entry> {
        self.0.get_with_by_ref(key, Arc::default)
    }

    /// Counts an entry against the cap, by the size of the JSON that it was read from.
    pub fn weigh(&self, key: &str, entry: &Arc<Entry>, bytes: usize) {
        let weight = u32::try_from(bytes * MEMORY_PER_BYTE).unwrap_or(u32::MAX);
        entry.weight.store(weight, Ordering::Relaxed);
        self.0.insert(key.to_owned(), entry.clone());
        self.0.run_pending_tasks();
    }
}

impl Entry {
    /// Waits for whoever is loading the entry, but no longer than `call` may wait.
    pub async fn hold(&self, call: &Admitted<'_>) -> Result<MutexGuard<'_, Kept>, Failure> {
        match self.kept.try_lock() {
            Ok(kept) => Ok(kept),
            Err(_) => {
                call.access
                    .session
                    .deadline
                    .within(call.patience(), self.kept.lock())
                    .await
            }
        }
    }
}

/// A result that is at most `time` old, and when its read began. With `missing`, a 404 is kept too.
pub(super) async fn cached(
    call: &Admitted<'_>,
    time: Duration,
    missing: bool,
    fetch: impl Future<Output = Result<(Value, usize), Failure>>,
) -> Result<(Value, Timestamp), Failure> {
    let (access, clock) = (call.access, &call.access.caller.clock);
    let Some(principal) = &access.principal else {
        return Ok((fetch.await?.0, access.began));
    };
    let key = format!("{} {}", principal.id, result_key(call, &call.bound.request));
    let entry = access.plane.cache.entry(&key);
    let mut kept = entry.hold(call).await?;
    if let Kept::Cached(outcome, read_at) = &*kept {
        // Any other failure counts only for the calls that were running when it happened.
        let lasts = outcome
            .as_ref()
            .err()
            .is_none_or(|failure| missing && failure.status == Some(404));
        let young = lasts && !call.context.fresh && clock.age(*read_at) < time;
        if (young || *read_at >= access.began) && !principal.has_outdated(call.method, *read_at) {
            access.trace(call, "cached");
            return Ok((outcome.clone()?, *read_at));
        }
    }
    let began = clock.now();
    let (outcome, bytes) = match fetch.await {
        Ok((value, bytes)) => (Ok(value), bytes),
        Err(failure) if failure.kind == Fault::NotAttempted => return Err(failure),
        Err(failure) => (Err(failure), 0),
    };
    *kept = Kept::Cached(outcome.clone(), began);
    access.plane.cache.weigh(&key, &entry, bytes);
    Ok((outcome?, began))
}
