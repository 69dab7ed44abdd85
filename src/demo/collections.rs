//! Resources that the data file does not describe. Each is a plain collection that keeps what it is
//! sent, and v1 and v2 share it.

use std::sync::Arc;

use serde_json::Value;

use super::call::Call;
use super::database::{Fields, Row};
use super::wire::{Answer, Served, strings};

/// The table that holds the rows of every collection.
pub(super) const TABLE: &str = "";

/// The field that says which collection a row is in.
const FIELD: &str = "collection";

/// The collection that a request's path is in: its resource, and the ids of its owners.
pub(super) fn of_path(call: &Call) -> String {
    let names_a_row = !matches!(&*call.method.name, "list" | "create" | "add" | "remove")
        && !call.method.path.ends_with("/values/");
    let owners = call
        .ids
        .iter()
        .take(call.ids.len() - usize::from(names_a_row));
    let resource = call.method.resource.trim_start_matches("v1.");
    let parts = [resource]
        .into_iter()
        .chain(owners.map(|(_, id)| id.as_str()));
    parts.collect::<Vec<_>>().join("/")
}

pub(super) fn holds(collection: &str, row: &Row) -> bool {
    row.text(FIELD) == collection
}

pub(super) fn rows<'a>(call: &'a Call, collection: &'a str) -> impl Iterator<Item = &'a Arc<Row>> {
    call.db.rows_with(TABLE, FIELD, collection)
}

pub(super) fn insert(call: &mut Call, collection: &str, mut fields: Fields) -> Arc<Row> {
    fields.insert(FIELD.to_owned(), collection.into());
    call.insert(TABLE, fields)
}

pub(super) fn shown(row: &Row) -> Fields {
    let mut shown = row.own.clone();
    shown.shift_remove(FIELD);
    shown
}

/// Refuses a path with an id that is no row's.
pub(super) fn check_path(call: &Call) -> Served<()> {
    let mut ids = call
        .ids
        .iter()
        .filter(|(name, _)| !matches!(*name, "slug" | "identifier"));
    match ids.all(|(_, id)| call.db.knows(id)) {
        true => Ok(()),
        false => Err(Answer::no_row()),
    }
}

/// Refuses a body or a query that has anything but a UUID where one belongs.
pub(super) fn check_ids(call: &Call) -> Served<()> {
    let seen = &call.request.seen;
    let body = seen.body.iter().filter_map(Value::as_object).flatten();
    let sent = body.flat_map(|(name, value)| strings(value).map(move |text| (&**name, text)));
    let asked = seen.query.iter().flat_map(|(name, texts)| {
        let field = name.trim_end_matches("__in");
        texts.split(',').map(move |text| (field, text))
    });
    let takes_id = |name: &str| match name {
        "external_id" | "sequence_id" | "short_id" => false,
        "add" | "remove" | "ids" | "issues" => true,
        _ => name.ends_with("_id") || name.ends_with("_ids"),
    };
    let mut all = sent.chain(asked);
    match all.find(|(name, text)| takes_id(name) && uuid::Uuid::try_parse(text).is_err()) {
        Some((name, _)) => Err(Answer::detail(
            400,
            &format!("{name}: Must be a valid UUID."),
        )),
        None => Ok(()),
    }
}
