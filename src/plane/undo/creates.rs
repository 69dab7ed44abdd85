//! Taking back creates. A row is deleted only if it is as the call left it, and holds nothing that came later.
//!
//! Rows are compared by their fields and contents. Their time of last change is no help: Plane's worker moves
//! it after our own writes, and does not move it when a label is put to use or an item gets a sub-item.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::plan::{Created, Reversal, Step};
use super::rows::current;
use super::{Row, Undoing, Undone};
use crate::catalog::{self, Edition, Holding, Verb, directory};
use crate::client::Paging;
use crate::failure::{Failure, Fault};
use crate::plane::change::Ending;
use crate::plane::compare::{id_of, is_unchanged, members, without_expansion};
use crate::plane::log::{Entry, LoggedCall};
use crate::plane::visible::project_of;
use crate::text::listed;
use crate::value::{Rows, Value, absent, entries, to_object};

/// The most rows that are checked for a confirmation. Each takes several requests, and is checked again
/// before it is deleted, so more would use up the rate limit that the undo needs.
const MOST_PREVIEWED: usize = 5;

/// What an undo knows so far of the rows that it may delete.
#[derive(Default)]
pub(super) struct Progress {
    /// The method and the last path id of each write that the log has. It tells which rows we have deleted already.
    logged: HashSet<(String, String)>,
    /// The ids of the rows that are deleted, or may go with the row that they are in.
    gone: HashSet<String>,
    /// The id and the field of each value that has been restored.
    restored: HashSet<(String, String)>,
    /// The settings that must not be restored, because that would hide a row that stays.
    pub needed: IndexSet<&'static str>,
    /// The lists that have been read. One list of a project's items serves all the rows of a batch.
    lists: HashMap<String, Value>,
}

impl Progress {
    pub fn after(calls: &[LoggedCall]) -> Self {
        let entries = calls.iter().flat_map(|call| &call.entries);
        Self {
            logged: entries
                .filter(|entry| entry.ending == Ending::Stored)
                .map(|entry| (entry.method.clone(), entry.row_id().to_owned()))
                .collect(),
            ..Self::default()
        }
    }

    pub fn note_restored<'a>(&mut self, entry: &Entry, fields: impl Iterator<Item = &'a String>) {
        let id = entry.row_id();
        self.restored
            .extend(fields.map(|name| (id.to_owned(), name.clone())));
    }
}

/// What has become of a row since its create.
enum Since {
    Deleted,
    Untouched,
    WorkedOn(Work),
}

/// The reasons to keep a new row.
#[derive(Default, PartialEq)]
struct Work {
    /// The fields that have changed.
    changed: Vec<String>,
    /// What it holds that the call did not put there, such as `2 comments`.
    holds: Vec<String>,
    /// The texts that stay and show it, in the same form.
    shown_in: Vec<String>,
}

async fn since(
    undoing: &mut Undoing<'_>,
    entry: &Entry,
    created: &Created,
) -> Result<Since, Failure> {
    let deletion = (created.delete.full_name(), entry.row_id().to_owned());
    if undoing.progress.logged.contains(&deletion) {
        return Ok(Since::Deleted);
    }
    let (mut ids, mut work) = (entry.ids.clone(), Work::default());
    let read = created.delete.sibling(Verb::Get);
    if let Some(read) = read.filter(|read| !read.redirects) {
        let Some(row) = current(undoing, read, entry).await? else {
            return Ok(Since::Deleted);
        };
        // A v2 path may name the project by its identifier, which the lists of v1 do not take.
        if let Some(project) = project_of(&row) {
            let name = directory().projects.path_id.clone();
            ids.insert(name, project.to_string().into());
        }
        work.changed = changed_fields(entry, created, &to_object(&row));
    }
    // The texts of a new row go with it, so they are no reason to keep what is inside.
    let texts = created.facts.shown_in.iter().filter(|_| !created.is_inner);
    let kinds = [
        (Vec::from_iter(&created.facts.holds), &mut work.holds),
        (Vec::from_iter(texts), &mut work.shown_in),
    ];
    for (holdings, found) in kinds {
        for holding in holdings {
            match count(undoing, &ids, entry.row_id(), created, holding).await? {
                0 => {}
                1 => found.push(format!("1 {}", holding.noun)),
                many => found.push(format!("{many} {}s", holding.noun)),
            }
        }
    }
    Ok(match work == Work::default() {
        true => Since::Untouched,
        false => Since::WorkedOn(work),
    })
}

/// The fields that differ from what the call left, or just `it` if Plane tells only that someone edited the row.
fn changed_fields(entry: &Entry, created: &Created, now: &Row) -> Vec<String> {
    let defaults = entry.defaults.iter().flatten();
    let left = (entry.stored.iter())
        .chain(defaults.filter(|(name, _)| !entry.sent.contains_key(*name)))
        .filter(|(name, left)| {
            now.get(*name).is_some_and(|now| {
                !is_unchanged(name, left, &without_expansion(now, entry.sent.get(*name)))
            })
        });
    let mut changed: Vec<_> = left.map(|(name, _)| name.clone()).collect();
    // The log has no values to compare for a row inside this one, nor all of them in an older entry.
    let inner = (created.facts.embeds.as_ref()).and_then(|name| now.get(name)?.as_object());
    let mut uncompared = inner
        .into_iter()
        .chain(entry.defaults.is_none().then_some(now));
    if changed.is_empty() && uncompared.any(is_edited_by_another) {
        changed.push("it".to_owned());
    }
    changed
}

fn is_edited_by_another(row: &Row) -> bool {
    let person = |name| row.get(name).filter(|id| !id.is_null()).map(id_of);
    person(&directory().editor_field)
        .is_some_and(|editor| Some(editor) != person(&directory().creator_field))
}

/// How many rows of one kind the row with this `id` holds, apart from those that the call put there.
async fn count(
    undoing: &mut Undoing<'_>,
    ids: &Row,
    id: &str,
    created: &Created,
    Holding { list: name, by, .. }: &Holding,
) -> Result<usize, Failure> {
    let method = catalog::method(name)?;
    // The list's path may have another name for the row than the row's own path has.
    let ids: Row = (method.path_ids())
        .map(|name| (name.to_owned(), ids.get(name).cloned().unwrap_or(id.into())))
        .collect();
    let key = json!([name, ids, by]).to_string();
    if !undoing.progress.lists.contains_key(&key) {
        let params = match by {
            Some(by) => json!({Paging::FIELDS: [Paging::ID, by]}),
            None => Json::Null,
        };
        let rows = match undoing.read(name, &ids, params).await {
            // This edition has no such rows.
            Err(failure)
                if failure.kind == Fault::NotFound && method.edition > Edition::Community =>
            {
                Rows::default().into()
            }
            rows => rows?,
        };
        undoing.progress.lists.insert(key.clone(), rows);
    }
    let progress = &undoing.progress;
    let is_later = |row: &Row| {
        let own = row.get(Paging::ID).map(id_of).unwrap_or_default();
        let refers = by.as_ref().is_none_or(|by| {
            let value = row.get(by);
            (value.is_some_and(|value| id_of(value).contains(id)) || members(value).contains(id))
                && !progress.restored.contains(&(own.clone(), by.clone()))
        });
        refers && !progress.gone.contains(&own) && !created.members.contains(&own)
    };
    let rows = progress.lists.get(&key).map(entries).unwrap_or_default();
    Ok(rows.iter().map(to_object).filter(is_later).count())
}

/// Deletes a row, unless that would take later work with it. One inside another new row is only checked.
pub(super) async fn delete(
    undoing: &mut Undoing<'_>,
    entry: &Entry,
    created: &Created,
    undone: &mut Undone,
) -> Result<(), Failure> {
    let result = delete_if_untouched(undoing, entry, created, undone).await;
    let progress = &mut undoing.progress;
    if !progress.gone.contains(entry.row_id()) {
        progress.needed.extend(created.facts.needs.as_deref());
    }
    result
}

async fn delete_if_untouched(
    undoing: &mut Undoing<'_>,
    entry: &Entry,
    created: &Created,
    undone: &mut Undone,
) -> Result<(), Failure> {
    match since(undoing, entry, created).await? {
        Since::WorkedOn(work) => {
            (undone.changed_since, undone.holds) = (work.changed, work.holds);
            undone.shown_in = work.shown_in;
            return Ok(());
        }
        Since::Untouched if !created.is_inner => {
            undoing
                .write(&created.delete.full_name(), entry.ids.clone(), &absent())
                .await?;
            undone.action = Some("deleted");
        }
        _ => {}
    }
    undoing.progress.gone.insert(entry.row_id().to_owned());
    Ok(())
}

/// Refuses an undo that would delete something, with what it would delete and what it would leave.
pub(super) async fn ask_first(
    undoing: &mut Undoing<'_>,
    call: u64,
    steps: &[Step],
) -> Result<(), Failure> {
    let outer = steps.iter().filter(|step| step.deletes());
    let previews = match outer.count() {
        0 => return Ok(()),
        rows => rows <= MOST_PREVIEWED,
    };
    let (mut deleted, mut unchecked) = (IndexMap::<_, usize>::new(), IndexSet::new());
    let (mut left, mut is_unsure) = (String::new(), false);
    for step @ Step { entry, subject, .. } in steps {
        let created = match &step.reversal {
            Reversal::Delete(created) => created,
            Reversal::Restore(_) => {
                undoing.progress.note_restored(entry, entry.sent.keys());
                continue;
            }
            _ => continue,
        };
        let found = match previews {
            true => since(undoing, entry, created).await.ok(),
            false => None,
        };
        is_unsure |= found.is_none();
        match found {
            Some(Since::WorkedOn(work)) => {
                if step.deletes() {
                    left += &format!(" It leaves {subject}, because {}.", why(&work));
                }
                continue;
            }
            Some(Since::Untouched) | None if step.deletes() => {
                *deleted.entry(subject).or_default() += 1;
                unchecked.extend(&created.facts.unchecked);
            }
            _ => {}
        }
        undoing.progress.gone.insert(entry.row_id().to_owned());
    }
    if deleted.is_empty() {
        // The undo goes ahead, and must not take what was only foreseen for done.
        undoing.progress.gone.clear();
        undoing.progress.restored.clear();
        return Ok(());
    }
    if is_unsure {
        left += " It leaves any that has been changed or put to use since.";
    }
    let unchecked: String = (unchecked.iter())
        .map(|what| format!(" Any {what} would go too."))
        .collect();
    let deleted = deleted.into_iter().map(|(subject, count)| match count {
        1 => subject.clone(),
        _ => format!("{subject} ({count} of them)"),
    });
    Err(Fault::Refused.saying(format!(
        "Undoing call {call} deletes what it created, for good: {}.{unchecked}{left} Ask the user, and if they agree, send id {call} with confirm: true.",
        listed(deleted)
    )))
}

fn why(
    Work {
        changed,
        holds,
        shown_in,
    }: &Work,
) -> String {
    let changed = changed.join(", ").replace("_html", "");
    let reasons = [
        (!changed.is_empty()).then(|| format!("someone has changed {changed} since")),
        (!holds.is_empty()).then(|| format!("it now holds {}", holds.join(", "))),
        (!shown_in.is_empty()).then(|| format!("it is still shown in {}", shown_in.join(", "))),
    ];
    Vec::from_iter(reasons.into_iter().flatten()).join(", and ")
}
