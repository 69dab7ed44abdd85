//! Comparing what was sent with what Plane says that it stored.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::{Map, Value as Json};
use uuid::Uuid;

use crate::catalog::{StoredAs, is_html, stored_as};
use crate::client::Paging;
use crate::text::{quoted, same_content};

/// An id as Plane spells it, whether bare or in an expanded row.
pub(super) fn id_of(value: &Json) -> String {
    match value.get(Paging::ID).unwrap_or(value) {
        Json::String(text) => Uuid::try_parse(text).map_or_else(|_| text.clone(), String::from),
        other => other.to_string(),
    }
}

/// Whether a stored time is on the day that was sent, in some time zone. Plane moves a cycle's
/// times to the ends of the project's day.
fn is_same_day(sent: &str, stored: &str) -> Option<bool> {
    let stored: Timestamp = stored.parse().ok()?;
    let day: Date = sent.get(..10)?.parse().ok()?;
    let noon = TimeZone::UTC.to_timestamp(day.at(12, 0, 0, 0)).ok()?;
    // A time that is sent with an offset may be on the project's next or previous day.
    let hours = if sent.len() > 10 { 50 } else { 26 };
    Some(stored.duration_since(noon).as_hours().abs() <= hours)
}

/// The entries of a list, in no order.
pub(super) fn members(list: Option<&Json>) -> BTreeSet<String> {
    list.and_then(Json::as_array)
        .into_iter()
        .flatten()
        .map(id_of)
        .collect()
}

fn agrees(name: &str, sent: &Json, stored: &Json) -> bool {
    match (sent, stored) {
        (Json::Object(sent), Json::Object(stored)) => differing(sent, stored).is_empty(),
        // Plane answers a nested row with its id.
        (Json::Object(_), _) => true,
        (Json::Array(_), _) => stored.is_array() && members(Some(sent)) == members(Some(stored)),
        (Json::Number(sent), Json::Number(stored)) => sent.as_f64() == stored.as_f64(),
        (Json::String(text), Json::String(kept)) => match stored_as(name) {
            Some(StoredAs::Html) => same_content(text, kept),
            Some(StoredAs::Day) => {
                is_same_day(text, kept).unwrap_or_else(|| text.starts_with(kept.as_str()))
            }
            Some(StoredAs::UpperCase) if text.trim().to_uppercase() == *kept => true,
            _ => text.trim() == kept || id_of(sent) == id_of(stored),
        },
        _ => id_of(sent) == id_of(stored),
    }
}

/// A field as it would be sent: an expanded row becomes its id. `sent` shows a field that really is a map.
pub(super) fn without_expansion(value: &Json, sent: Option<&Json>) -> Json {
    match value {
        _ if sent.is_some_and(Json::is_object) => value.clone(),
        Json::Array(entries) => entries
            .iter()
            .map(|entry| entry.get(Paging::ID).unwrap_or(entry).clone())
            .collect(),
        // Plane expands no row to a map without an id.
        Json::Object(row) => row.get(Paging::ID).cloned().unwrap_or_default(),
        _ => value.clone(),
    }
}

/// Whether two values that Plane gave for one field are the same.
pub(super) fn is_unchanged(name: &str, old: &Json, new: &Json) -> bool {
    match (old, new) {
        (Json::Array(_), Json::Array(_)) => members(Some(old)) == members(Some(new)),
        // Plane wraps the HTML in one more element each time that it stores it.
        (Json::String(old), Json::String(new)) if is_html(name) => unwrapped(old) == unwrapped(new),
        // Plane gives a time in the user's time zone, which may have changed between the two.
        (Json::String(old), Json::String(new)) if stored_as(name) == Some(StoredAs::Day) => {
            let moments = old.parse::<Timestamp>().ok().zip(new.parse().ok());
            old == new || moments.is_some_and(|(old, new)| old == new)
        }
        _ => old == new,
    }
}

/// Whether a field has its old value again. Unlike the check of any write, it lets no time move.
pub(super) fn is_restored(name: &str, old: &Json, stored: &Json) -> bool {
    match (old, stored) {
        (Json::String(old), Json::String(stored)) if is_html(name) => same_content(old, stored),
        _ => is_unchanged(name, old, &without_expansion(stored, Some(old))),
    }
}

/// Says that a field was stored with another value, in words that follow "Plane accepted the write, but".
pub(super) fn mismatch(name: &str, sent: Option<&Json>, stored: Option<&Json>) -> String {
    let [stored, sent] = [stored, sent].map(|value| {
        let value = value.unwrap_or(&Json::Null);
        value.as_str().map_or_else(|| value.to_string(), quoted)
    });
    format!("has {name} {stored}, not {sent}")
}

fn unwrapped(html: &str) -> &str {
    html.strip_prefix("<div>")
        .and_then(|inner| inner.strip_suffix("</div>"))
        .map_or(html, unwrapped)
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

/// What Plane did not store of a write.
#[derive(Default)]
pub(super) struct Losses {
    /// Each as words that follow "Plane accepted the write, but".
    pub problems: Vec<String>,
    /// Old entries that Plane dropped from a list, such as a deactivated assignee. They are no failure.
    pub no_longer_valid: Vec<String>,
    /// By field, the newly named entries that Plane dropped.
    pub dropped: Map<String, Json>,
    /// The lists to put back, as they were before.
    pub old_lists: Map<String, Json>,
}

impl Losses {
    pub fn of(
        sent: &Map<String, Json>,
        stored: &Map<String, Json>,
        before: &Map<String, Json>,
    ) -> Self {
        let mut losses = Self::default();
        for name in differing(sent, stored) {
            let [wanted, kept, old] = [sent, stored, before].map(|row| members(row.get(name)));
            let dropped: Vec<&str> = wanted.difference(&kept).map(String::as_str).collect();
            let lost = format!("dropped {} from {name}", dropped.join(", "));
            if dropped.is_empty() {
                losses
                    .problems
                    .push(mismatch(name, sent.get(name), stored.get(name)));
            } else if kept.is_subset(&wanted) && dropped.iter().all(|id| old.contains(*id)) {
                losses.no_longer_valid.push(lost);
            } else {
                losses.problems.push(lost);
                losses.dropped.insert(name.to_owned(), dropped.into());
                if before.contains_key(name) && kept != old {
                    losses
                        .old_lists
                        .insert(name.to_owned(), Vec::from_iter(old).into());
                }
            }
        }
        losses
    }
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
            "end_date": "2027-01-20", "snoozed_till": "2027-01-20", "parent": "0A1B2C3D-0000-4000-8000-000000000000",
        });
        let stored = json!({
            "name": "Title", "labels": ["a", "b"], "description_html": "<div><p>a</p><p>b</p></div>",
            "state": "old", "assignees": [], "target_date": "2027-01-01", "start_date": "2027-01-03", "title": "CASE",
            "end_date": "2027-01-10T23:59:00Z", "snoozed_till": "2027-01-19T18:30:00Z", "parent": "0a1b2c3d-0000-4000-8000-000000000000",
        });
        let found = differing(sent.as_object().unwrap(), stored.as_object().unwrap());
        assert_eq!(
            found,
            [
                "state",
                "assignees",
                "target_date",
                "start_date",
                "title",
                "end_date"
            ]
        );
    }
}
