//! Reading one environment variable.

use std::env::{self, VarError};

/// A setting that cannot be used. No message quotes a value that may be a secret.
#[derive(Debug, Clone, thiserror::Error)]
pub enum SettingError {
    /// The variable's bytes are not text.
    #[error("{0} is not UTF-8.")]
    NotUtf8(&'static str),
    /// The value is a placeholder, which something should have replaced.
    #[error(
        "{name} is the placeholder {value}, which nothing replaced. \
         Put the real value in its place, or define it where this program is started."
    )]
    Placeholder {
        /// The variable.
        name: &'static str,
        /// The placeholder.
        value: String,
    },
    /// The setting has no value, and its default needs a home folder.
    #[error("There is no home folder to keep data in. Set {0}.")]
    NoHome(&'static str),
    /// The value is a URL of a kind that the setting does not take.
    #[error("PLANE_STORE must be a file's path, or a redis:// or rediss:// URL.")]
    UnknownStore,
}

/// The value of a variable, trimmed. A placeholder is an error.
///
/// A blank variable counts as unset: clients' settings forms write those for fields left empty.
pub fn variable(name: &'static str) -> Result<Option<String>, SettingError> {
    let value = match env::var(name) {
        Ok(value) => value.trim().to_owned(),
        Err(VarError::NotPresent) => return Ok(None),
        Err(VarError::NotUnicode(_)) => return Err(SettingError::NotUtf8(name)),
    };
    if is_placeholder(&value) {
        return Err(SettingError::Placeholder { name, value });
    }
    Ok(Some(value).filter(|value| !value.is_empty()))
}

/// Whether `value` is what a client or shell should have expanded, or a person filled in.
fn is_placeholder(value: &str) -> bool {
    const BRACKETS: [(&str, &str); 8] = [
        ("${", "}"),
        ("{env:", "}"),
        ("{file:", "}"),
        ("{{", "}}"),
        ("%", "%"),
        ("<", ">"),
        ("$", ""),
        ("YOUR_", ""),
    ];
    let is_name = |name: &str| {
        name.contains(|c: char| c.is_ascii_alphabetic())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || " _-.:/~".contains(c))
    };
    let value = ["https://", "http://"]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    BRACKETS.iter().any(|(open, close)| {
        let inner = value.trim_end_matches('/').strip_prefix(open);
        inner
            .and_then(|rest| rest.strip_suffix(close))
            .is_some_and(is_name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_told_from_values() {
        for placeholder in [
            "${PLANE_API_KEY}",
            "${env:PLANE_API_KEY}",
            "${user_config.api_key}",
            "{env:KEY}",
            "{{ key }}",
            "$PLANE_API_KEY",
            "%PLANE_API_KEY%",
            "<your-api-key>",
            "YOUR_API_KEY",
            "https://${PLANE_HOST}/",
        ] {
            assert!(is_placeholder(placeholder), "{placeholder}");
        }
        for value in [
            "plane_api_0123abcd",
            "your-team",
            "https://plane.example.com",
            r#"{"X-Token": "${a}"}"#,
            "%",
        ] {
            assert!(!is_placeholder(value), "{value}");
        }
    }
}
