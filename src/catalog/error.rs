//! Why a call was refused before anything was sent, worded for whoever made it.

use std::fmt::Display;

use serde_json::Value;

use super::method::Method;
use crate::text;

/// Up to this many valid names are all listed; of more, only the closest.
const LISTED_WHOLE: usize = 12;
const LISTED_CLOSEST: usize = 6;

/// A name or an argument that the catalog does not accept. It displays as whole sentences.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}{}{advice}", if advice.is_empty() { "" } else { " " })]
pub struct CatalogError {
    message: String,
    advice: String,
    suggestion: Option<String>,
    place: Option<String>,
    is_missing: bool,
    has_signature: bool,
}

impl CatalogError {
    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to send instead. It may be empty.
    pub fn advice(&self) -> &str {
        &self.advice
    }

    /// The valid name that was probably meant.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    /// Where in the arguments the wrong value stands, such as `data.labels[0]`.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// Whether something required was left out.
    pub fn is_missing(&self) -> bool {
        self.is_missing
    }

    /// The error, ending with how `method` is called.
    pub fn with_signature(mut self, method: &Method) -> Self {
        match std::mem::replace(&mut self.has_signature, true) {
            true => self,
            false => self.advising(format!("Its signature is {}.", method.usage())),
        }
    }

    pub(super) fn new(message: String) -> Self {
        Self {
            message,
            advice: String::new(),
            suggestion: None,
            place: None,
            is_missing: false,
            has_signature: false,
        }
    }

    pub(super) fn at(self, place: &str) -> Self {
        Self {
            place: Some(place.to_owned()),
            ..self
        }
    }

    /// `owner` has no `noun` called `given`.
    pub(super) fn unknown<T: AsRef<str>>(
        owner: &str,
        noun: &str,
        given: &str,
        valid: impl IntoIterator<Item = T>,
    ) -> Self {
        let names = text::Suggestions::new(given, valid);
        let advice = match names.valid.len() {
            0 => "It takes none.".to_owned(),
            1..=LISTED_WHOLE => format!("Valid, closest first: {}.", names.closest(LISTED_WHOLE)),
            _ => format!("Closest: {}.", names.closest(LISTED_CLOSEST)),
        };
        let error = Self::new(format!("{owner} has no {noun} {}.", text::quoted(given)));
        error.at(owner).advising(advice).suggesting(names.likely)
    }

    pub(super) fn missing(owner: &str, name: &str) -> Self {
        Self {
            is_missing: true,
            ..Self::new(format!("{owner} needs {name}."))
        }
    }

    pub(super) fn mismatch(place: &str, expected: impl Display, given: &Value) -> Self {
        let given = match given {
            Value::String(text) => text::quoted(text),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            other => other.to_string(),
        };
        Self::new(format!("{place} must be {expected}, not {given}.")).at(place)
    }

    pub(super) fn suggesting(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    /// The error with a further sentence.
    pub(super) fn advising(mut self, advice: impl Display) -> Self {
        self.advice = format!("{} {advice}", self.advice).trim_start().to_owned();
        self
    }
}
