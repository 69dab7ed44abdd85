//! The record of one write.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::catalog::Method;
use crate::client::Paging;

/// One write: what it was, what was there before, and how it ended.
#[derive(Debug, Clone)]
pub struct Change {
    /// The catalog method.
    pub method: &'static Method,
    /// The ids in its path, by name and in order.
    pub ids: Map<String, Json>,
    /// The path.
    pub path: String,
    /// The row before an update, as far as it is known.
    pub before: Map<String, Json>,
    /// The body that was sent.
    pub sent: Option<Json>,
    /// Plane's answer, or null.
    pub stored: Json,
    /// How it ended.
    pub ending: Ending,
    /// When it ended.
    pub at: Timestamp,
}

/// How a write ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Plane accepted it. `stored` says what it kept.
    Stored,
    /// Plane rejected it, so nothing changed.
    Rejected,
    /// It got no answer, and may have been stored.
    Unknown,
    /// A dry run did not send it.
    Held,
}

impl Change {
    /// The id of the row that was written, if the answer has one.
    pub fn row_id(&self) -> Option<&str> {
        self.stored.get(Paging::ID)?.as_str()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.method.verb, self.path)
    }
}
