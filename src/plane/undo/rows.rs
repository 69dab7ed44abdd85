//! Taking back updates, unless someone has changed the same fields since.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::plan::{Reversal, Step};
use super::{Row, Undoing, Undone};
use crate::catalog::{self, Method, Restore, Verb, directory};
use crate::client::Paging;
use crate::failure::{Failure, Fault};
use crate::plane::compare::{id_of, is_restored, is_unchanged, mismatch};
use crate::plane::concurrent::row_in;
use crate::plane::log::Entry;
use crate::value::{Value, from_json, to_object};

/// From this many rows of one list on, a page of its latest changes is cheaper than a request for each.
const MANY_ROWS: usize = 3;

/// What a write left in a field. One that got no answer is taken to have left what it sent.
fn written<'a>(entry: &'a Entry, name: &str) -> Option<&'a Json> {
    entry.stored.get(name).or(entry.sent.get(name))
}

/// Pages that hold many of the rows to restore. A row that they lack is read by itself.
pub(super) async fn read_many(undoing: &Undoing<'_>, steps: &[Step]) -> Vec<Value> {
    let mut lists: IndexMap<_, Vec<&Entry>> = IndexMap::new();
    for Step { entry, .. } in steps
        .iter()
        .filter(|step| matches!(step.reversal, Reversal::Restore(_)))
    {
        let list_ids: Vec<_> = entry.ids.values().rev().skip(1).collect();
        lists
            .entry((&entry.method, list_ids))
            .or_default()
            .push(entry);
    }
    let mut pages = Vec::new();
    for entries in lists.values().filter(|entries| entries.len() >= MANY_ROWS) {
        let Some((first, Ok(method))) = entries
            .first()
            .map(|first| (first, catalog::method(&first.method)))
        else {
            continue;
        };
        let Some(changed_at) = &method.stamps else {
            continue;
        };
        let fields: IndexSet<&str> = entries
            .iter()
            .flat_map(|entry| entry.sent.keys().map(String::as_str))
            .chain([Paging::ID])
            .collect();
        let params = json!({Paging::FIELDS: fields, Paging::ORDER: format!("-{changed_at}")});
        pages.extend(
            undoing
                .read(&format!("{}.list", method.resource), &first.ids, params)
                .await,
        );
    }
    pages
}

/// The row as it is now, or `None` if Plane no longer has it.
pub(super) async fn current(
    undoing: &Undoing<'_>,
    read: &Method,
    entry: &Entry,
) -> Result<Option<Value>, Failure> {
    match undoing
        .read(&read.full_name(), &entry.ids, Json::Null)
        .await
    {
        Err(failure) if failure.kind == Fault::NotFound => Ok(None),
        row => row.map(Some),
    }
}

/// Whether the row with the id `parent` is now below the entry's own, so that making it the parent would close a ring.
async fn is_below(
    undoing: &Undoing<'_>,
    read: &Method,
    entry: &Entry,
    parent: &Json,
) -> Result<bool, Failure> {
    let (mut above, mut passed) = (entry.clone(), HashSet::new());
    let mut next = Some(parent.clone());
    while let Some(id) = next.filter(|id| !id.is_null()).as_ref().map(id_of) {
        if id == entry.row_id() {
            return Ok(true);
        }
        // Plane accepts rings, so there may be one further up.
        if !passed.insert(id.clone()) {
            break;
        }
        let own_id = read.path_ids().last();
        (above.ids).extend(own_id.map(|name| (name.to_owned(), id.into())));
        let row = current(undoing, read, &above).await?;
        next = row.and_then(|row| to_object(&row).remove(&directory().items.parent_field));
    }
    Ok(false)
}

pub(super) async fn restore(
    undoing: &mut Undoing<'_>,
    Step { entry, .. }: &Step,
    quirks: &Restore,
    known: &[Value],
    undone: &mut Undone,
) -> Result<(), Failure> {
    let id = entry.row_id();
    let read = catalog::method(&entry.method)?.sibling(Verb::Get);
    let row = match (known.iter().find_map(|page| row_in(page, id)), read) {
        (None, Some(read)) => current(undoing, read, entry).await?,
        (row, _) => row,
    };
    let was_hidden = quirks
        .hidden_by
        .as_ref()
        .and_then(|name| written(entry, name))
        .is_some_and(|value| !value.is_null());
    let row = match row {
        Some(row) => row,
        None if was_hidden => from_json(&entry.stored.clone().into()),
        None => return Err(Fault::NotFound.saying("It has been deleted or archived since.")),
    };
    let (now, mut data) = (to_object(&row), Row::new());
    for name in entry.sent.keys() {
        let (old, new) = (entry.before.get(name), written(entry, name));
        let is_final = quirks
            .final_values
            .get(name)
            .is_some_and(|value| Some(value) == new);
        match old.zip(new).zip(now.get(name)) {
            Some(((old, new), now))
                if is_unchanged(name, old, new) || is_unchanged(name, old, now) => {}
            Some(((old, new), now)) if is_unchanged(name, new, now) && !is_final => {
                drop(data.insert(name.clone(), old.clone()))
            }
            Some(_) if !is_final => undone.changed_since.push(name.clone()),
            _ => undone.irreversible.push(name.clone()),
        }
    }
    if let Some((read, parent)) = read.zip(data.get(&directory().items.parent_field))
        && is_below(undoing, read, entry, parent).await?
    {
        return Err(Fault::Refused
            .saying("Its old parent is now below it, so it would be its own ancestor."));
    }
    for name in &undoing.progress.needed {
        if data.shift_remove(*name).is_some() {
            undone.needed.push(name.to_string());
        }
    }
    if data.is_empty() {
        return Ok(());
    }
    if was_hidden {
        // It cannot be read again before the write, so what is known of it counts as new.
        undoing.access.saw(&row, undoing.access.caller.clock.now());
    }
    let repeated: Row = (quirks.repeats.iter())
        .filter_map(|name| Some((name.clone(), data.get(name).or(now.get(name))?.clone())))
        .collect();
    let mut problems = Vec::new();
    for old in in_parts(data, &quirks.apart) {
        let body = old.clone().into_iter().chain(repeated.clone()).collect();
        let mut args = entry.ids.clone();
        args.insert("data".to_owned(), Json::Object(body));
        let mut stored = to_object(&undoing.write(&entry.method, args, &row).await?);
        if let Some(read) = read.filter(|_| old.keys().any(|name| !stored.contains_key(name))) {
            stored.extend(
                current(undoing, read, entry)
                    .await?
                    .iter()
                    .flat_map(to_object),
            );
        }
        let times = old.keys().filter_map(|name| quirks.resets.get(name));
        let is_new = |time: &&String| {
            (stored.get(*time))
                .is_some_and(|value| !value.is_null() && Some(value) != now.get(*time))
        };
        undone.reset.extend(times.filter(is_new).cloned());
        for (name, old) in old {
            match stored.get(&name) {
                Some(stored) if !is_restored(&name, &old, stored) => {
                    problems.push(mismatch(&name, Some(&old), Some(stored)))
                }
                _ => {
                    undone.action = Some("restored");
                    undone.fields.push(name);
                }
            }
        }
    }
    if problems.is_empty() {
        return Ok(());
    }
    Err(Fault::Unstored.saying(format!(
        "Plane accepted the write, but {}.",
        problems.join(", and ")
    )))
}

/// The bodies that send `data`: one, unless it has values for several of the fields that must go `apart`.
fn in_parts(mut data: Row, apart: &[String]) -> Vec<Row> {
    let given: Vec<_> = (apart.iter())
        .filter(|name| data.get(*name).is_some_and(|value| !value.is_null()))
        .collect();
    let later: Vec<_> = (given.into_iter().skip(1))
        .map(|name| Row::from_iter(data.shift_remove_entry(name)))
        .collect();
    std::iter::once(data).chain(later).collect()
}
