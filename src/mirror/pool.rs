//! The mirrors of all principals, under one cap on memory.
//!
//! A principal keeps the same [`Mirror`] for as long as it calls. Only the databases that were used
//! last stay open. The others are closed, and open again from their files when they are next used.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use moka::notification::RemovalCause;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use once_cell::sync::OnceCell;

use super::overflow::Overflow;
use super::visit::Mirror;
use crate::environment::MirrorLocation;

/// For the open databases alone. A busy server takes more, with its calls in flight.
const MAX_OPEN_KIB: u64 = 96 << 10;
const MAX_MIRRORS: u64 = 10_000;
const IDLE_TIME: Duration = Duration::from_secs(3600);

/// The mirrors that this process has used lately, by principal.
pub struct Pool {
    location: MirrorLocation,
    max_open_kib: u64,
    caches: OnceCell<Caches>,
}

struct Caches {
    all: Cache<String, Arc<Mirror>>,
    /// Those whose database is open, each with the KiB that it took when it was last counted.
    open: Cache<String, (Arc<Mirror>, u32)>,
    /// Whether any has had to be closed.
    has_been_full: Arc<AtomicBool>,
}

impl Caches {
    fn new(location: &MirrorLocation, max_open_kib: u64) -> Self {
        let all = Cache::builder()
            .max_capacity(MAX_MIRRORS)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(IDLE_TIME)
            .build();
        let overflow = match location {
            MirrorLocation::MemoryWithOverflow(folder) => {
                Some(Arc::new(Overflow::new(folder.clone())))
            }
            MirrorLocation::Memory | MirrorLocation::Folder(_) => None,
        };
        let has_been_full = Arc::new(AtomicBool::new(false));
        let (known, full) = (all.clone(), has_been_full.clone());
        let close = move |name: Arc<String>, (mirror, _): (Arc<Mirror>, u32), cause| {
            if cause == RemovalCause::Size {
                full.store(true, Ordering::Relaxed);
                let (known, overflow) = (known.clone(), overflow.clone());
                tokio::spawn(async move {
                    if !mirror.close(overflow).await {
                        // Its memory is freed when the calls that use it have ended.
                        known.invalidate(&*name);
                        known.run_pending_tasks();
                    }
                });
            }
        };
        let open = Cache::builder()
            .max_capacity(max_open_kib)
            .weigher(|_, (_, kib)| *kib)
            .eviction_policy(EvictionPolicy::lru())
            .eviction_listener(close)
            .time_to_idle(IDLE_TIME)
            .build();
        Self {
            all,
            open,
            has_been_full,
        }
    }
}

impl Pool {
    /// Makes nothing until a mirror is asked for.
    pub fn new(location: MirrorLocation) -> Self {
        Self {
            location,
            max_open_kib: MAX_OPEN_KIB,
            caches: OnceCell::new(),
        }
    }

    fn caches(&self) -> &Caches {
        (self.caches).get_or_init(|| Caches::new(&self.location, self.max_open_kib))
    }

    /// The mirror of the principal called `name`.
    pub fn get(&self, name: &str) -> Arc<Mirror> {
        let folder = match &self.location {
            MirrorLocation::Folder(folder) => Some(folder.as_path()),
            MirrorLocation::Memory | MirrorLocation::MemoryWithOverflow(_) => None,
        };
        // This marks it as used, so that it is not closed under the call.
        self.caches().open.get(name);
        (self.caches().all).get_with_by_ref(name, || Mirror::new(folder, name))
    }

    /// Counts the mirror that a call uses against the cap, and closes others to make room.
    pub fn count(&self, name: &str, mirror: &Arc<Mirror>) {
        let Caches {
            all,
            open,
            has_been_full,
        } = self.caches();
        let mut kib = mirror.memory() >> 10;
        // Databases that come and go leave gaps in the heap, of about half their size.
        if has_been_full.load(Ordering::Relaxed) {
            kib += kib / 2;
        }
        // One that is over the cap on its own takes all the room, since it would otherwise never be kept.
        let kib = u32::try_from(kib.min(self.max_open_kib)).unwrap_or(u32::MAX);
        let is_current = all.get(name).is_some_and(|own| Arc::ptr_eq(&own, mirror));
        if is_current && open.get(name).is_none_or(|(_, counted)| counted != kib) {
            open.insert(name.to_owned(), (mirror.clone(), kib));
            open.run_pending_tasks();
        }
    }

    /// Forgets a principal's mirror, and deletes its files.
    pub fn delete(&self, name: &str) {
        self.get(name).delete_files();
        self.caches().all.invalidate(name);
        self.caches().open.invalidate(name);
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    /// Keeps `text` in a principal's mirror, as a call would, and gives what was there before.
    async fn swap(pool: &Pool, name: &str, text: &'static str) -> Option<String> {
        let mirror = pool.get(name);
        let swap = move |database: &mut crate::mirror::Database| {
            let before = database.kept("key")?;
            database.keep("key", "", Timestamp::now(), text)?;
            Ok(before.map(|kept| kept.json))
        };
        let before = mirror.visit().with(swap).await.unwrap();
        pool.count(name, &mirror);
        before
    }

    /// What two principals find when they take turns in a pool that has room for one.
    async fn take_turns(location: MirrorLocation) -> Vec<Option<String>> {
        let pool = Pool {
            max_open_kib: if matches!(location, MirrorLocation::Folder(_)) {
                3000
            } else {
                400
            },
            ..Pool::new(location)
        };
        let (mut found, mut previous) = (Vec::new(), None::<std::sync::Weak<Mirror>>);
        for (name, text) in [
            ("a", "a1"),
            ("b", "b1"),
            ("a", "a2"),
            ("b", "b2"),
            ("a", "a3"),
        ] {
            found.push(swap(&pool, name, text).await);
            let other = previous.replace(Arc::downgrade(&pool.get(name)));
            let is_open = || other.as_ref()?.upgrade().filter(|other| other.memory() > 0);
            let closed = async {
                while is_open().is_some() {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                }
            };
            tokio::time::timeout(Duration::from_secs(60), closed)
                .await
                .unwrap();
        }
        found.split_off(2)
    }

    #[tokio::test]
    async fn a_mirror_that_was_closed_comes_back_as_its_own_principal_left_it() {
        let folder = tempfile::tempdir().unwrap();
        for location in [MirrorLocation::MemoryWithOverflow, MirrorLocation::Folder] {
            let found = take_turns(location(folder.path().into())).await;
            assert_eq!(found, ["a1", "b1", "a2"].map(|text| Some(text.to_owned())));
        }
    }

    #[tokio::test]
    async fn with_no_usable_folder_a_mirror_that_does_not_fit_is_dropped() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for location in [
            MirrorLocation::Memory,
            MirrorLocation::MemoryWithOverflow(file.path().into()),
        ] {
            assert_eq!(take_turns(location).await, [None, None, None]);
        }
    }
}
