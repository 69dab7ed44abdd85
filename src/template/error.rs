//! What went wrong in an expression or a template, and where in its source.

use std::ops::Range;

use minijinja::ErrorKind;

use super::environment::FUEL;
use crate::text::{Suggestions, TextError};
use crate::value::last_missing_field;

/// After this many mistakes no more are looked for, since each costs a search for the nearest name.
pub const MAX_MISTAKES: usize = 200;

/// The most valid names that are compared with a wrong one.
const COMPARED: usize = 500;

/// The valid name that `name` is probably a typo of, or else a list of them.
pub fn suggestion<T: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = T>) -> String {
    Suggestions::new(name, valid.into_iter().take(COMPARED)).hint()
}

/// A mistake in a source, or data that a filter refused.
#[derive(Debug, Clone, Default, thiserror::Error)]
#[error("{message}")]
pub struct TemplateError {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The template file at fault, if it is not the source that was run.
    pub file: Option<String>,
    /// The bytes at fault, if known.
    pub range: Option<Range<usize>>,
    /// Whether the data is at fault and not the source.
    pub about_data: bool,
}

impl TemplateError {
    pub(super) fn saying(message: impl Into<String>, help: impl Into<Option<String>>) -> Self {
        Self {
            message: message.into(),
            help: help.into(),
            ..Self::default()
        }
    }

    pub(super) fn unknown<T: AsRef<str>>(
        what: &str,
        name: &str,
        valid: impl IntoIterator<Item = T>,
    ) -> Self {
        Self::saying(format!("unknown {what} `{name}`"), suggestion(name, valid))
    }

    pub(super) fn at(self, range: Range<usize>) -> Self {
        Self {
            range: Some(range),
            ..self
        }
    }
}

impl From<minijinja::Error> for TemplateError {
    fn from(error: minijinja::Error) -> Self {
        use std::error::Error as _;
        let mut error = &error;
        while let Some(cause) = error.source().and_then(|cause| cause.downcast_ref()) {
            error = cause;
        }
        let refusal = error
            .source()
            .and_then(|cause| cause.downcast_ref::<TextError>());
        let (message, help) = match error.kind() {
            ErrorKind::UndefinedError => undefined(),
            ErrorKind::OutOfFuel => (
                format!("this took more than the {FUEL} operations that a template may use"),
                Some("look for a loop that does not end, or work on fewer rows".into()),
            ),
            kind => (error.detail().map_or(kind.to_string(), str::to_owned), None),
        };
        // The source that was run has a name in angle brackets.
        let file = error.name().filter(|name| !name.starts_with('<'));
        Self {
            message: refusal.map_or(message, ToString::to_string),
            help,
            file: file.map(str::to_owned),
            range: error.range(),
            about_data: refusal.is_some(),
        }
    }
}

fn undefined() -> (String, Option<String>) {
    let (message, help) = match last_missing_field() {
        Some((name, fields)) => (
            format!("there is no field `{name}`"),
            suggestion(&name.to_string(), fields.iter()),
        ),
        None => (
            "this value is undefined".into(),
            "only a map has fields. For a list use `pluck`; for what may be null or missing, `default`".into(),
        ),
    };
    (message, Some(help))
}
