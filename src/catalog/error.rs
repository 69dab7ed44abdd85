//! Why a call was refused before anything was sent, worded for whoever made it.

use std::fmt::Display;

use serde_json::Value;

use crate::text;

/// Up to this many valid names are all listed; of more, only the closest.
const LISTED_WHOLE: usize = 12;
const LISTED_CLOSEST: usize = 6;

/// A name or an argument that the catalog does not accept. It displays as whole sentences.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct CatalogError {
    message: String,
    suggestion: Option<String>,
}

impl CatalogError {
    /// The valid name that was probably meant.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    pub(super) fn new(message: String) -> Self {
        Self {
            message,
            suggestion: None,
        }
    }

    /// `owner` has no `noun` called `given`.
    pub(super) fn unknown<T: AsRef<str>>(
        owner: &str,
        noun: &str,
        given: &str,
        valid: impl IntoIterator<Item = T>,
    ) -> Self {
        let valid = text::closest(given, valid);
        let mut valid: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
        let advice = if valid.is_empty() {
            "It takes none".to_owned()
        } else if valid.len() <= LISTED_WHOLE {
            format!("Valid, closest first: {}", valid.join(", "))
        } else {
            valid.truncate(LISTED_CLOSEST);
            format!("Closest: {}", valid.join(", "))
        };
        let message = format!("{owner} has no {noun} {}. {advice}.", text::quoted(given));
        Self::new(message).suggesting(text::nearest(given, valid).map(str::to_owned))
    }

    pub(super) fn missing(owner: &str, name: &str) -> Self {
        Self::new(format!("{owner} needs {name}."))
    }

    pub(super) fn mismatch(place: &str, expected: impl Display, given: &Value) -> Self {
        let given = match given {
            Value::String(text) => text::quoted(text),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            other => other.to_string(),
        };
        Self::new(format!("{place} must be {expected}, not {given}."))
    }

    pub(super) fn suggesting(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    /// The error with a further sentence.
    pub(super) fn advising(mut self, advice: impl Display) -> Self {
        self.message = format!("{} {advice}", self.message);
        self
    }
}
