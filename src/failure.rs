//! Why a call, a step or a request failed. A failure stays data until a reply prints it.

mod remedy;

pub use remedy::{Audience, Remedy};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::CatalogError;
use crate::value::Value;

/// A value, or why there is none.
pub type Outcome = Result<Value, Failure>;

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
#[error("{}", self.text(Audience::Owner))]
pub struct Failure {
    /// Its kind.
    pub kind: Fault,
    /// Whole sentences: what was wrong, and what to send instead.
    pub message: String,
    /// The setting that would mend it.
    pub remedy: Option<Remedy>,
    /// Facts for a kit to act on: Plane's own error body, or the entries that it `dropped`, by field.
    pub details: Option<Value>,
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
            remedy: None,
            details: None,
            status: None,
            partial: None,
        }
    }
}

impl Failure {
    /// The refusal of something destructive that was asked for without `confirm`.
    pub fn unconfirmed(name: &str) -> Self {
        Fault::Refused.saying(format!("{name} is destructive. Ask the user, and if they agree, send it again with confirm: true."))
    }

    /// The message, and the remedy in words that suit the reader.
    pub fn text(&self, audience: Audience) -> String {
        match &self.remedy {
            Some(remedy) => format!("{} {}", self.message, remedy.words(audience)),
            None => self.message.clone(),
        }
    }

    /// The same failure, with another sentence.
    pub fn adding(mut self, sentence: impl AsRef<str>) -> Self {
        self.message = format!("{} {}", self.message, sentence.as_ref());
        self
    }

    /// The same failure, with what would mend it.
    pub fn mended_by(self, remedy: Remedy) -> Self {
        Self {
            remedy: Some(remedy),
            ..self
        }
    }

    /// The same failure, with facts for a kit.
    pub fn detailing(self, details: Value) -> Self {
        Self {
            details: Some(details),
            ..self
        }
    }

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
