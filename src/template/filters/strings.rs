//! Filters over plain text.

use std::sync::Arc;

use minijinja::value::Kwargs;
use minijinja::{AutoEscape, Error, State, Value};
use moka::sync::Cache;
use once_cell::sync::Lazy;
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::invalid;
use super::rows::{pluck, rows};
use crate::text;
use crate::value::Rows;

/// `{{ " Café " | fold }}` gives `café`, the form in which names are compared.
pub(super) fn fold(value: &str) -> String {
    text::fold(value)
}

/// `{{ "ACME-1 Café: totals!" | slug(60) }}` gives `acme-1-cafe-totals`: whole words, in at most so many characters.
pub(super) fn slug(value: &str, length: usize) -> String {
    let folded = text::fold_loosely(value).replace('\'', "");
    let mut slug = String::new();
    for word in folded
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        let dash = if slug.is_empty() { "" } else { "-" };
        if slug.chars().chain(dash.chars()).chain(word.chars()).count() > length {
            break;
        }
        slug.extend([dash, word]);
    }
    slug
}

/// `{{ "a%20b" | unquote }}` gives `a b`: the text with a URL's percent escapes decoded.
pub(super) fn unquote(value: &str) -> String {
    percent_decode_str(value).decode_utf8_lossy().into_owned()
}

/// `{{ names | join("\n") }}` keeps the separator as it is, and each name on one line.
pub(super) fn join(
    state: &mut State,
    value: &Value,
    separator: Option<&str>,
    named: Kwargs,
) -> Result<Value, Error> {
    let value = match named.get("attribute")? {
        Some(path) => pluck(value, path)?.into(),
        None => value.clone(),
    };
    named.assert_all_used()?;
    let separator = separator.unwrap_or_default();
    let parts = rows(&value)?.iter().map(|part| state.format(part.clone()));
    let joined = parts.collect::<Result<Vec<_>, _>>()?.join(separator);
    Ok(match state.auto_escape() {
        AutoEscape::None => joined.into(),
        _ => Value::from_safe_string(joined),
    })
}

/// `{{ ["bug", "a, b"] | listed }}` gives `bug, "a, b"`. A lookup accepts a name with these quotes.
pub(super) fn listed(value: &Value) -> Result<String, Error> {
    Ok(text::listed(rows(value)?.iter().map(ToString::to_string)))
}

/// `{{ 2 | plural("item") }}` gives `2 items`, and `plural("person", "people")` `2 people`.
pub(super) fn plural(count: usize, one: &str, many: Option<&str>) -> String {
    match many {
        _ if count == 1 => format!("1 {one}"),
        Some(many) => format!("{count} {many}"),
        None => format!("{count} {one}s"),
    }
}

/// A compiled regular expression. It is shared, because a clone would start with none of its caches.
pub(super) fn pattern(source: &str) -> Result<Arc<Regex>, Error> {
    static COMPILED: Lazy<Cache<String, Result<Arc<Regex>, regex::Error>>> =
        Lazy::new(|| Cache::new(64));
    let regex = COMPILED.get_with_by_ref(source, || Regex::new(source).map(Arc::new));
    regex.map_err(|error| {
        // The lines before the last draw the pattern again.
        let said = error.to_string();
        let why = said
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        invalid(format!("this is not a regular expression: {why}"))
    })
}

/// `{{ "A-1, B-2" | matches("[A-Z]-[0-9]") }}` gives every match of a regular expression. If it has
/// groups, each match is the list of them.
pub(super) fn matches(value: &Value, source: &str) -> Result<Rows, Error> {
    let regex = pattern(source)?;
    let text = value.to_string();
    let found = regex.captures_iter(&text).map(|groups| {
        let mut texts: Vec<Value> = groups
            .iter()
            .map(|group| group.map(|group| group.as_str()).into())
            .collect();
        let whole = texts.remove(0);
        if texts.is_empty() {
            whole
        } else {
            Rows::new(texts).into()
        }
    });
    Ok(Rows::new(found.collect()))
}
