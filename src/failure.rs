//! Why a call, a step or a request failed, in the words that the agent reads and the kinds that a kit catches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::CatalogError;
use crate::value::Value;

/// The kind of a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// A `fail` step, or text that a filter refused.
    Failed,
    /// No row has the name.
    NoMatch,
    /// Several rows have the name.
    Ambiguous,
    /// The catalog, the gate or a limit refused, and nothing was sent.
    Refused,
    /// The call was cancelled, or ran out of time or requests.
    NotAttempted,
    /// The key is missing or wrong.
    Unauthorized,
    /// The key's user may not do this.
    Forbidden,
    /// Plane has no such thing.
    NotFound,
    /// Plane rejected the request.
    Invalid,
    /// Plane kept answering 429.
    RateLimited,
    /// Plane could not be reached, or failed.
    Unavailable,
    /// What answered is not Plane's API.
    NotPlane,
    /// A list could not be read whole.
    Incomplete,
    /// Plane accepted a write and did not store all of it.
    Unstored,
    /// A write was sent, and may or may not have been stored.
    UnknownOutcome,
    /// A mistake in the kit. It cannot be caught.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Kit,
}

/// A failure.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Its kind.
    pub kind: Fault,
    /// Whole sentences: what was wrong, and what to do instead.
    pub message: String,
    /// The HTTP status, if Plane answered.
    pub status: Option<u16>,
    /// What is known all the same: the rows that were read, or the row as it was stored.
    pub partial: Option<Value>,
}

impl Fault {
    /// A failure of this kind.
    pub fn saying(self, message: impl Into<String>) -> Failure {
        Failure {
            kind: self,
            message: message.into(),
            status: None,
            partial: None,
        }
    }
}

impl Failure {
    /// The same failure, with what is known all the same.
    pub fn leaving(self, partial: impl Into<Value>) -> Self {
        Self {
            partial: Some(partial.into()),
            ..self
        }
    }
}

impl From<CatalogError> for Failure {
    fn from(error: CatalogError) -> Self {
        Fault::Refused.saying(error.to_string())
    }
}
