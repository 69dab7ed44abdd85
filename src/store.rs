//! Where a hosted server keeps what must outlast it: values and logs that expire, under keys.
//!
//! SQLite serves one machine, and Redis or Valkey any number of replicas. Neither is opened until
//! it is needed, so a server whose callers send keys in headers runs without it.

mod changes;
mod redis;
mod seal;
mod sqlite;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::changes::SealedChanges;
use self::redis::Redis;
pub(crate) use self::seal::{seal, unseal};
use self::sqlite::Sqlite;
use crate::environment::StoreLocation;

/// Why the store did not answer. The text never holds a password.
#[derive(Debug, thiserror::Error)]
#[error("the store (PLANE_STORE) failed: {0}")]
pub struct StoreError(String);

impl StoreError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// A store. Clones share its connection.
#[derive(Clone)]
pub struct Store(Backend);

#[derive(Clone)]
enum Backend {
    Sqlite(Arc<Sqlite>),
    Redis(Arc<Redis>),
}

/// A value as it was read.
pub(crate) struct Found<T> {
    pub value: T,
    /// The stored text, which [`Store::swap`] compares.
    pub text: String,
}

impl Store {
    /// Fails only if a Redis URL cannot be read.
    pub fn new(location: StoreLocation) -> Result<Self, StoreError> {
        Ok(Self(match location {
            StoreLocation::File(path) => Backend::Sqlite(Arc::new(Sqlite::new(path))),
            StoreLocation::Redis(url) => Backend::Redis(Arc::new(Redis::new(&url)?)),
        }))
    }

    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        key: &str,
    ) -> Result<Option<Found<T>>, StoreError> {
        let text = match &self.0 {
            Backend::Sqlite(file) => file.get(key).await?,
            Backend::Redis(server) => server.get(key).await?,
        };
        let read = |text: String| {
            let value = serde_json::from_str(&text)
                .map_err(|_| StoreError::new("a record is damaged, or of a later release"))?;
            Ok(Found { value, text })
        };
        text.map(read).transpose()
    }

    /// Stores `value` if the key still holds `expected`, where `None` means nothing. Says whether it did.
    pub(crate) async fn swap(
        &self,
        key: &str,
        expected: Option<&str>,
        value: &impl Serialize,
        lifetime: Duration,
    ) -> Result<bool, StoreError> {
        let text = serde_json::to_string(value).map_err(StoreError::new)?;
        let expected = expected.unwrap_or_default();
        match &self.0 {
            Backend::Sqlite(file) => file.swap(key, expected, text, lifetime).await,
            Backend::Redis(server) => server.swap(key, expected, text, lifetime).await,
        }
    }

    pub(crate) async fn remove(&self, key: &str) -> Result<(), StoreError> {
        match &self.0 {
            Backend::Sqlite(file) => file.remove(key).await,
            Backend::Redis(server) => server.remove(key).await,
        }
    }

    /// Adds to a counter, which never goes below zero and starts again `window` after its first use.
    pub(crate) async fn add(
        &self,
        key: &str,
        amount: i64,
        window: Duration,
    ) -> Result<i64, StoreError> {
        match &self.0 {
            Backend::Sqlite(file) => file.add(key, amount, window).await,
            Backend::Redis(server) => server.add(key, amount, window).await,
        }
    }

    /// Adds an entry to a log, and gives its number, which is higher than any before it.
    pub(crate) async fn append(
        &self,
        key: &str,
        at: Timestamp,
        entry: String,
        lifetime: Duration,
    ) -> Result<u64, StoreError> {
        let at = at.as_microsecond();
        match &self.0 {
            Backend::Sqlite(file) => file.append(key, at, entry, lifetime).await,
            Backend::Redis(server) => server.append(key, at, entry, lifetime).await,
        }
    }

    /// A log's entries from `time` on, with their numbers and in that order.
    pub(crate) async fn since(
        &self,
        key: &str,
        time: Timestamp,
    ) -> Result<Vec<(u64, String)>, StoreError> {
        match &self.0 {
            Backend::Sqlite(file) => file.since(key, time.as_microsecond()).await,
            Backend::Redis(server) => server.since(key, time.as_microsecond()).await,
        }
    }

    /// Tells the listeners of every replica. With SQLite there are no others.
    pub(crate) async fn broadcast(&self, message: String) -> Result<(), StoreError> {
        match &self.0 {
            Backend::Sqlite(_) => Ok(()),
            Backend::Redis(server) => server.broadcast(message).await,
        }
    }

    /// Passes each broadcast to `hear`, for as long as there can be any.
    pub(crate) async fn listen(self, hear: impl Fn(&str)) {
        if let Backend::Redis(server) = self.0 {
            server.listen(hear).await;
        }
    }
}
