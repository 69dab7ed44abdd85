//! The log of changes: each write is kept for seven days, so that any later process can take it back.

mod entry;

use std::collections::HashSet;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::{Map, Value as Json};

pub use entry::Entry;

use super::access::{Access, Context};
use super::change::{Change, Ending};
use super::gate::{WORKSPACE, allowed_projects};
use super::read::Read;
use super::visible::identifier_in;
use crate::catalog::{self, Inverse, directory};
use crate::change_store::{CHANGES_KEPT, ChangeStore};
use crate::client::Paging;
use crate::failure::{Failure, Fault};
use crate::text::fold;
use crate::value::{field, list};

/// How the log knows the call that is running.
#[derive(Default)]
pub struct CallLabel {
    /// The tool's name.
    pub tool: String,
    /// The start of its arguments.
    pub arguments: String,
}

/// A tool call that wrote.
pub struct LoggedCall {
    /// The number of its first entry.
    pub id: u64,
    /// Its writes, in order. There is at least one.
    pub entries: Vec<Entry>,
}

fn store<'a>(access: &'a Access<'_>) -> &'a dyn ChangeStore {
    access
        .caller
        .change_store
        .as_deref()
        .unwrap_or(&*access.plane.changes_in_memory)
}

/// Adds a write that may have changed something. If the log fails, the write stands, and the reply says so.
pub(super) async fn keep(access: &Access<'_>, change: &Change) {
    let (Some(principal), Ending::Stored | Ending::Unknown) =
        (access.principal_id(), change.ending)
    else {
        return;
    };
    let mut call = access.logged_as.lock().await;
    let entry = serde_json::to_string(&Entry::of(access, change, *call)).unwrap_or_default();
    match store(access).append(principal, change.at, entry).await {
        Ok(number) => *call = call.or(Some(number)),
        Err(why) => access.remark(format!(
            "This call cannot be undone, because its changes could not be logged: {why}."
        )),
    }
}

/// The calls that the log has and this caller may see, newest first.
pub(super) async fn calls(
    access: &Access<'_>,
    context: &Context,
) -> Result<Vec<LoggedCall>, Failure> {
    access.session.require_key()?;
    let earliest = access
        .began
        .checked_sub(CHANGES_KEPT)
        .unwrap_or(Timestamp::MIN);
    let unreadable =
        |why| Fault::Unavailable.saying(format!("The log of changes cannot be read: {why}."));
    let texts = store(access)
        .since(access.principal_id().unwrap_or_default(), earliest)
        .await
        .map_err(unreadable)?;
    let mut calls: IndexMap<u64, Vec<Entry>> = IndexMap::new();
    for (number, text) in texts {
        let entry = Entry::read(&text).map_err(unreadable)?;
        calls
            .entry(entry.call.unwrap_or(number))
            .or_default()
            .push(entry);
    }
    // A call whose first entries have expired could only be half taken back.
    calls.retain(|_, entries| entries.first().is_some_and(|first| first.call.is_none()));
    if let Some(allowed) = allowed_projects(access) {
        let visible = visible_projects(access, context).await?;
        let is_visible = |entry: &Entry| {
            let project = entry.id(&directory().projects.path_id);
            entry.id(WORKSPACE) == access.caller.workspace.as_deref()
                && project.is_some_and(|project| visible.contains(&fold(project)))
        };
        calls.retain(|_, entries| entries.iter().all(is_visible));
        let is_allowed = |name: &String| allowed.iter().any(|own| fold(own) == fold(name));
        for entry in calls.values_mut().flatten() {
            if !(entry.limited_to.as_ref()).is_some_and(|then| then.iter().all(is_allowed)) {
                conceal(entry, &visible);
            }
        }
    }
    Ok(calls
        .into_iter()
        .rev()
        .map(|(id, entries)| LoggedCall { id, entries })
        .collect())
}

/// Takes out what a call that could reach more projects may say of the others: its arguments, which are
/// free text, and the names of rows that are not known to be in a `visible` project.
fn conceal(entry: &mut Entry, visible: &HashSet<String>) {
    entry.arguments.clear();
    entry.limited_to = None;
    // For a move, `before` holds groups of the path's project. Otherwise it may refer to any project's rows.
    let is_move = catalog::method(&entry.method)
        .is_ok_and(|method| matches!(method.inverse, Some(Inverse::Leave(_))));
    let own: HashSet<&str> = (entry.ids.values())
        .chain(entry.stored.get(Paging::ID))
        .chain(entry.before.values().filter(|_| is_move))
        .filter_map(Json::as_str)
        .collect();
    entry.names.retain(|id, name| {
        own.contains(id.as_str())
            || identifier_in(name).is_some_and(|project| visible.contains(&fold(project)))
    });
}

/// The folded ids and identifiers of the projects that the gate lets through.
async fn visible_projects(
    access: &Access<'_>,
    context: &Context,
) -> Result<HashSet<String>, Failure> {
    let projects = &directory().projects;
    let fields = [Paging::ID, &projects.identifier_field];
    let args = Map::from_iter([(
        "params".to_owned(),
        Json::from_iter([(Paging::FIELDS, fields.to_vec())]),
    )]);
    let rows = access
        .read(
            catalog::method(&projects.list)?,
            args,
            &Read::default(),
            context,
        )
        .await?;
    let names = list(&rows)
        .iter()
        .flat_map(|row| fields.map(|name| field(row, name)));
    Ok(names
        .flatten()
        .map(|name| fold(&name.to_string()))
        .collect())
}
