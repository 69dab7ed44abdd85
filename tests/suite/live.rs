//! The real binary against a real Plane, with each result checked by plain HTTP.
//!
//! Every test is ignored by default, works in projects that it makes, and deletes them.
//! `docs/testing.md` lists the variables that name the instance.

mod api;
mod batches;
mod changes;
mod manage;
mod plane;
mod planning;
mod roles;
mod server;
mod tasks;
mod texts;
mod traps;

use serde_json::Value;

use crate::harness::assert_has;

fn variable(name: &str) -> String {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
        .unwrap_or_else(|| panic!("this live test needs {name}: see docs/testing.md"))
}

fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("not a string: {value}"))
}

fn sorted<T: Into<String>>(values: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut values: Vec<String> = values.into_iter().map(Into::into).collect();
    values.sort();
    values
}

/// The strings of a JSON list, sorted.
fn strings(list: &Value) -> Vec<String> {
    sorted(list.as_array().unwrap().iter().map(text))
}

/// One field of each row, sorted.
fn column<'a>(rows: impl IntoIterator<Item = &'a Value>, field: &str) -> Vec<String> {
    sorted(rows.into_iter().map(|row| text(&row[field])))
}

/// The keys in a reply that lists items under a heading line, in its order.
fn listed(reply: &str) -> Vec<&str> {
    let rows = reply.lines().skip(1);
    let rows = rows
        .filter(|line| !line.starts_with("The current cycle") && !line.starts_with("Not joined"));
    rows.map(|line| line.split(" | ").next().unwrap()).collect()
}

/// Today in UTC, moved by some days.
fn day(offset: i64) -> String {
    let then = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * offset);
    then.strftime("%F").to_string()
}

/// A row without `updated_at`, which Plane's worker moves again some time after each write.
fn settled(mut row: Value) -> Value {
    row.as_object_mut().unwrap().remove("updated_at");
    row
}
