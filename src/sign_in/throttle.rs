//! How much can be asked of the server by those who have not signed in. The counts are in the store,
//! so replicas share them.

use std::time::Duration;

use super::protocol::Refusal;
use super::secret::hash;
use crate::store::{Store, StoreError};

const TEN_MINUTES: Duration = Duration::from_secs(600);
pub const DAY: Duration = Duration::from_secs(86_400);

/// At most `most` of something in each `window`, for each subject.
pub struct Throttle {
    name: &'static str,
    most: i64,
    window: Duration,
}

/// By address. A registration that someone signs in with is given back, here and in the next two.
pub const REGISTRATIONS: Throttle = Throttle::new("registrations", 60, TEN_MINUTES);
/// By address, so that no one address uses up the server's share.
pub const DAILY_REGISTRATIONS: Throttle = Throttle::new("daily-registrations", 500, DAY);
pub const ALL_REGISTRATIONS: Throttle = Throttle::new("all-registrations", 10_000, DAY);
/// By address.
pub const WRONG_KEYS: Throttle = Throttle::new("wrong-keys", 20, TEN_MINUTES);
/// By address.
pub const DOCUMENT_FETCHES: Throttle = Throttle::new("document-fetches", 30, TEN_MINUTES);
/// By person.
pub const SIGN_INS: Throttle = Throttle::new("sign-ins", 200, DAY);

impl Throttle {
    const fn new(name: &'static str, most: i64, window: Duration) -> Self {
        Self { name, most, window }
    }

    fn key(&self, subject: &str) -> String {
        format!("count:{}:{}", self.name, hash(subject))
    }

    fn allow(&self, count: i64) -> Result<(), Refusal> {
        match count > self.most {
            true => Err(Refusal::TooMany(self.window.as_secs())),
            false => Ok(()),
        }
    }

    /// Fails if there is no room for one more. It writes nothing.
    pub async fn check(&self, store: &Store, subject: &str) -> Result<(), Refusal> {
        let found = store.get::<i64>(&self.key(subject)).await?;
        self.allow(found.map_or(0, |found| found.value) + 1)
    }

    /// Counts one more, or fails if there is no room for it.
    pub async fn take(&self, store: &Store, subject: &str) -> Result<(), Refusal> {
        self.check(store, subject).await?;
        self.allow(store.add(&self.key(subject), 1, self.window).await?)
    }

    pub async fn give_back(&self, store: &Store, subject: &str) -> Result<(), StoreError> {
        store
            .add(&self.key(subject), -1, self.window)
            .await
            .map(drop)
    }
}
