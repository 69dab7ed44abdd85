//! Comparing what was sent with what Plane says that it stored.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::{Map, Value as Json};

use crate::client::Paging;
use crate::text::same_content;

/// An id, whether bare or in an expanded row.
fn plain(value: &Json) -> String {
    let value = value.get(Paging::ID).unwrap_or(value);
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The entries of a list, in no order.
pub(super) fn members(list: Option<&Json>) -> BTreeSet<String> {
    list.and_then(Json::as_array)
        .into_iter()
        .flatten()
        .map(plain)
        .collect()
}

fn agrees(name: &str, sent: &Json, stored: &Json) -> bool {
    match (sent, stored) {
        (Json::Object(sent), Json::Object(stored)) => differing(sent, stored).is_empty(),
        // Plane answers a nested row with its id.
        (Json::Object(_), _) => true,
        (Json::Array(_), _) => stored.is_array() && members(Some(sent)) == members(Some(stored)),
        (Json::String(sent), Json::String(stored)) if name.ends_with("_html") => {
            same_content(sent, stored)
        }
        // Plane moves a cycle's times to the ends of the project's day.
        (Json::String(_), Json::String(stored))
            if name.ends_with("_date") || name.ends_with("_at") || name.ends_with("_till") =>
        {
            stored.parse::<Timestamp>().is_ok() || plain(sent).starts_with(stored.as_str())
        }
        (Json::String(sent), Json::String(stored)) => {
            sent == stored
                || sent.trim() == stored
                || (name == "identifier" && sent.trim().to_uppercase() == *stored)
        }
        (Json::Number(sent), Json::Number(stored)) => sent.as_f64() == stored.as_f64(),
        _ => plain(sent) == plain(stored),
    }
}

/// The fields of both whose stored value is not the one sent.
pub(super) fn differing<'a>(
    sent: &'a Map<String, Json>,
    stored: &Map<String, Json>,
) -> Vec<&'a str> {
    let differs = |(name, value): &(&String, &Json)| {
        stored
            .get(*name)
            .is_some_and(|stored| !agrees(name, value, stored))
    };
    sent.iter()
        .filter(differs)
        .map(|(name, _)| name.as_str())
        .collect()
}

/// Whether a row is the one that this body would have created. Lists do not count, since Plane
/// drops and adds entries, and at least one text must.
pub(super) fn came_from(row: &Map<String, Json>, sent: &Map<String, Json>) -> bool {
    let has_text = sent
        .iter()
        .any(|(name, value)| value.is_string() && row.contains_key(name));
    has_text
        && differing(sent, row)
            .iter()
            .all(|name| sent.get(*name).is_some_and(Json::is_array))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_real_differences_count() {
        let sent = json!({
            "name": " Title ", "labels": ["b", "a"], "description_html": "<p>a</p><p>b</p>", "unknown": 1,
            "state": "new", "assignees": ["x"], "target_date": null, "start_date": "2027-01-02", "title": "case",
        });
        let stored = json!({
            "name": "Title", "labels": ["a", "b"], "description_html": "<div><p>a</p><p>b</p></div>",
            "state": "old", "assignees": [], "target_date": "2027-01-01", "start_date": "2027-01-03", "title": "CASE",
        });
        let found = differing(sent.as_object().unwrap(), stored.as_object().unwrap());
        assert_eq!(
            found,
            ["state", "assignees", "target_date", "start_date", "title"]
        );
    }
}
