//! Where the log of changes is kept. `plane` writes and reads the entries.

mod sqlite;

use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;

pub use sqlite::SqliteChanges;

/// How long a change is kept.
pub const CHANGES_KEPT: Duration = Duration::from_secs(7 * 24 * 3600);

/// Where the log is kept. An entry is opaque text, and an error is a reason in words.
pub trait ChangeStore: Send + Sync {
    /// Keeps an entry for [`CHANGES_KEPT`], and gives its number, which is higher than any before it.
    fn append<'a>(
        &'a self,
        principal: &'a str,
        at: Timestamp,
        entry: String,
    ) -> BoxFuture<'a, Result<u64, String>>;

    /// The principal's entries from `time` on, oldest first, with their numbers.
    fn since<'a>(
        &'a self,
        principal: &'a str,
        time: Timestamp,
    ) -> BoxFuture<'a, Result<Vec<(u64, String)>, String>>;
}
