//! Fields that refer to other rows: an id unless `expand` names the field, and then the row.
//!
//! Some editions expand such a field unasked, or ignore `expand`. Left alone, the first makes a filter
//! match nothing, and the second looks like a mistake in the kit.

use minijinja::value::ValueKind;

use crate::catalog::{Api, Method, Request};
use crate::client::Paging;
use crate::failure::{Fault, Outcome};
use crate::value::{Rows, Value, entries, field, is_list, list, pairs, record};

/// A v1 answer with each reference in the form that `request` asked for, or a failure that names the field.
pub(super) fn as_asked(method: &Method, request: &Request, answer: Value) -> Outcome {
    let references = method.references();
    if method.api != Api::V1 || references.is_empty() {
        return Ok(answer);
    }
    let asked = request.parameter(Paging::EXPAND).unwrap_or_default();
    let (expanded, bare): (Vec<_>, Vec<_>) = references
        .iter()
        .map(String::as_str)
        .partition(|name| asked.split(',').any(|asked| asked == *name));
    let page_rows = field(&answer, Paging::ROWS);
    let rows = page_rows.unwrap_or(&answer);
    let any_entry = |name: &str, test: fn(&Value) -> bool| {
        let values = entries(rows).iter().filter_map(|row| field(row, name));
        values.flat_map(entries).any(test)
    };
    if let Some(name) = expanded
        .iter()
        .find(|name| any_entry(name, |entry| entry.as_str().is_some()))
    {
        return Err(Fault::NotPlane.saying(format!(
            "Plane ignored expand={name}, and sent an id where the row was asked for. A gateway may be dropping the query of requests, or this version of Plane is not supported."
        )));
    }
    let unasked: Vec<_> = bare
        .into_iter()
        .filter(|name| any_entry(name, |entry| field(entry, Paging::ID).is_some()))
        .collect();
    if unasked.is_empty() {
        return Ok(answer);
    }
    let mended = each(rows, |row| {
        record(
            pairs(row).map(|(name, value)| match unasked.contains(&name.as_str()) {
                true => (name, each(&value, id_of)),
                false => (name, value),
            }),
        )
    });
    Ok(match page_rows {
        Some(_) => record(pairs(&answer).chain([(Paging::ROWS.to_owned(), mended)])),
        None => mended,
    })
}

/// Changes each entry of a list, or a value that is no list.
fn each(value: &Value, change: impl Fn(&Value) -> Value) -> Value {
    if is_list(value) {
        Rows::new(list(value).iter().map(change).collect()).into()
    } else {
        change(value)
    }
}

/// The id of an expanded row. Plane expands no row to a map without one.
fn id_of(entry: &Value) -> Value {
    match entry.kind() {
        ValueKind::Map => field(entry, Paging::ID).cloned().into(),
        _ => entry.clone(),
    }
}
