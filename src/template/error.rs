//! What went wrong in an expression or a template, and where in its source.

use std::ops::Range;

use minijinja::ErrorKind;

use super::environment::FUEL;
use crate::text::{TextError, nearest};
use crate::value::last_missing_field;

/// The most fields that an error lists.
const LISTED_FIELDS: usize = 30;

/// A mistake in a source, or data that a filter refused.
#[derive(Debug, Clone, thiserror::Error)]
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
    /// `inline` is the name under which the source that was run is known to minijinja.
    pub(super) fn new(error: &minijinja::Error, inline: &str) -> Self {
        use std::error::Error as _;
        let mut error = error;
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
        let file = error
            .name()
            .filter(|name| *name != inline && !name.starts_with('<'));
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
    let Some((name, fields)) = last_missing_field() else {
        return ("this value is undefined".into(), None);
    };
    let help = match nearest(&name.to_string(), fields.iter()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if fields.is_empty() => "the value is an empty map".into(),
        None => {
            let fields: Vec<&str> = fields
                .iter()
                .take(LISTED_FIELDS)
                .map(|key| &**key)
                .collect();
            format!("the fields are {}", fields.join(", "))
        }
    };
    (format!("there is no field `{name}`"), Some(help))
}
