//! The result of a cached read as the text that the mirror keeps, and that text as a result again.
//!
//! Parsing a long list and indexing its names can be most of a call. So results are also kept
//! parsed, under the hash of their text. Callers who were each given the same list share one copy, and
//! nobody can reach a list without having been given its text.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::RandomState;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::failure::{Failure, Fault, Outcome};
use crate::value::{Rows, parse_json};

const MAX_BYTES: u64 = 16 << 20;

/// About what a result takes in memory, with its text and the index of its names, for each byte of the text.
const BYTES_PER_BYTE: usize = 11;

#[derive(Serialize, Deserialize)]
enum Form<T> {
    Value(T),
    /// A 404, with its kind and message.
    Missing(Fault, String),
}

/// A result as the mirror keeps it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Saved {
    pub json: String,
    /// Whether it is all the rows of a list.
    pub is_list: bool,
}

/// The results that were used lately.
pub(super) struct Parsed {
    /// By the hash of their text. The text is no key, because the cache holds on to the keys that it has dropped.
    results: Cache<u64, Arc<Entry>>,
    hasher: RandomState,
}

struct Entry {
    saved: Saved,
    outcome: Option<Outcome>,
}

impl Saved {
    /// `None` for a failure, unless it is a 404 and `missing` says to keep those.
    pub fn of(outcome: &Outcome, is_list: bool, missing: bool) -> Option<Self> {
        let form = match outcome {
            Ok(value) => Form::Value(value),
            Err(failure) if missing && failure.status == Some(404) => {
                Form::Missing(failure.kind, failure.message.clone())
            }
            Err(_) => return None,
        };
        let json = serde_json::to_string(&form).ok()?;
        Some(Self { json, is_list })
    }

    fn parse(&self) -> Option<Outcome> {
        let value = match serde_json::from_str::<Form<&RawValue>>(&self.json).ok()? {
            Form::Value(json) => parse_json(json.get().as_bytes()).ok()?,
            Form::Missing(kind, message) => {
                return Some(Err(Failure {
                    status: Some(404),
                    ..kind.saying(message)
                }));
            }
        };
        Some(Ok(match Rows::of(&value).filter(|_| self.is_list) {
            Some(rows) => rows.clone().with("more", false).into(),
            None => value,
        }))
    }
}

impl Parsed {
    pub fn new() -> Self {
        let cache = Cache::builder()
            .max_capacity(MAX_BYTES)
            .weigher(|_, entry: &Arc<Entry>| {
                u32::try_from(entry.saved.json.len() * BYTES_PER_BYTE).unwrap_or(u32::MAX)
            })
            .eviction_policy(EvictionPolicy::lru());
        Self {
            results: cache.build(),
            hasher: RandomState::default(),
        }
    }

    /// The result that `saved` stands for. `None` if its text is damaged.
    pub fn get(&self, saved: &Saved) -> Option<Outcome> {
        self.kept_or(saved, || saved.parse())
    }

    /// A result that has just been read, or the equal one that is kept already.
    pub fn share(&self, saved: &Saved, outcome: Outcome) -> Outcome {
        // A failure is kept without its advice, which the call that met it should give.
        let value = outcome?;
        let shared = self.kept_or(saved, || Some(Ok(value.clone())));
        shared.unwrap_or(Ok(value))
    }

    fn kept_or(&self, saved: &Saved, make: impl FnOnce() -> Option<Outcome>) -> Option<Outcome> {
        let new = || {
            Arc::new(Entry {
                saved: saved.clone(),
                outcome: make(),
            })
        };
        let entry = self
            .results
            .entry(self.hasher.hash_one(saved))
            .or_insert_with(new);
        if entry.is_fresh() {
            // Otherwise the cache would go over its limit by dozens of results before it drops any.
            self.results.run_pending_tasks();
        }
        // Another text can have the same hash.
        let entry = entry.into_value();
        if entry.saved == *saved {
            entry.outcome.clone()
        } else {
            saved.parse()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::list;

    #[test]
    fn only_equal_results_are_shared() {
        let parsed = Parsed::new();
        let read = |json: &str| {
            let outcome = Ok(parse_json(json.as_bytes()).unwrap());
            let saved = Saved::of(&outcome, false, false).unwrap();
            (parsed.share(&saved, outcome).unwrap(), saved)
        };
        let (first, saved) = read(r#"[{"id": 1}]"#);
        let is_first = |other| std::ptr::eq(list(&first), list(other));
        let (equal, other) = (read(r#"[{"id":1}]"#).0, read(r#"[{"id": 2}]"#).0);
        let recalled = parsed.get(&saved).unwrap().unwrap();
        assert!(is_first(&equal) && is_first(&recalled) && !is_first(&other));
    }
}
