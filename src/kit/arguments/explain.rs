//! Saying why an argument does not fit its schema, in words that tell an agent what to send.

use jiff::civil::Date;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Broken;

use super::dates;
use crate::text::quoted;

pub(super) fn explain(error: &ValidationError) -> String {
    let mut name = String::new();
    for segment in error.instance_path().as_str().split('/').skip(1) {
        name += &match segment.parse::<usize>() {
            Ok(at) => format!("[{at}]"),
            Err(_) if name.is_empty() => segment.to_owned(),
            Err(_) => format!(".{segment}"),
        };
    }
    let sent = error.instance();
    let sent = sent.as_str().map_or_else(
        || quoted(&sent.to_string()).trim_matches('"').to_owned(),
        quoted,
    );
    match error.kind() {
        Broken::Enum { options } => {
            let options = options
                .as_array()
                .into_iter()
                .flatten()
                .filter(|option| !option.is_null());
            let options: Vec<_> = options
                .map(|option| {
                    option
                        .as_str()
                        .map_or_else(|| option.to_string(), str::to_owned)
                })
                .collect();
            format!("{name} must be one of {}, not {sent}.", options.join(", "))
        }
        Broken::Format { format } if format == "date" => {
            // A routine takes no relative date, and a wrong day of the month needs no hint of one.
            let text = error.instance().as_str().unwrap_or_default();
            let plain = text.starts_with("20") || dates::resolve(text, Date::ZERO).is_some();
            let hint = if plain {
                ""
            } else {
                ", or one like today, -7d or +2w"
            };
            format!("{name} must be a date as YYYY-MM-DD{hint}, not {sent}.")
        }
        Broken::MaxLength { limit } => format!("{name} may have at most {limit} characters."),
        Broken::MaxItems { limit } => {
            format!("{name} may have at most {limit} entries. Send the rest in another call.")
        }
        Broken::MinItems { limit } => format!("{name} must have {limit} or more entries."),
        Broken::Maximum { limit } => format!("{name} must be at most {limit}, not {sent}."),
        Broken::Minimum { limit } => format!("{name} must be at least {limit}, not {sent}."),
        _ => format!("{name}: {}.", error.masked_with(sent)),
    }
}
