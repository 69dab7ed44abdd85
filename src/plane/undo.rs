//! Taking a logged call back. Each write's inverse comes from the catalog, and passes the gate like any write.

mod creates;
mod groups;
mod plan;
mod rows;

use serde::Serialize;
use serde_json::{Map, Value as Json};

use creates::Progress;
pub(super) use groups::groups_before;
use plan::Reversal;

use super::access::{Access, Context};
use super::change::Change;
use super::gate::Permit;
use super::log::{self, LoggedCall};
use super::read::Read;
use crate::catalog;
use crate::failure::{Failure, Fault, Outcome};
use crate::lock;
use crate::text::quoted;
use crate::value::{Value, absent};

type Row = Map<String, Json>;

/// What an undo did about one thing.
#[derive(Debug, Default, Serialize)]
pub struct Undone {
    /// The thing, such as `ACME-130` or `label "bug"`.
    subject: String,
    /// What was done, if anything: `restored`, `deleted`, `reversed`, `put back in` or `taken out of`.
    action: Option<&'static str>,
    /// The fields that were restored, or the group that was joined or left.
    fields: Vec<String>,
    /// The times that Plane set to now along with those fields, and lets nobody set back.
    reset: Vec<String>,
    /// What someone has changed since, and was left as it is.
    changed_since: Vec<String>,
    /// What a new row has come to hold, such as `2 comments`, so that it was not deleted.
    holds: Vec<String>,
    /// The texts that still show a new row, such as `1 comment`, so that it was not deleted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown_in: Vec<String>,
    /// The settings that were left, because a row that was not deleted needs them.
    needed: Vec<String>,
    /// What Plane cannot reverse, or whose old value is not known.
    irreversible: Vec<String>,
    error: Option<String>,
    kind: Option<Fault>,
}

/// One undo under way.
struct Undoing<'a> {
    access: &'a Access<'a>,
    context: Context,
    changes: &'a mut Vec<Change>,
    progress: Progress,
}

impl Undoing<'_> {
    async fn read(&self, method: &str, ids: &Row, params: Json) -> Outcome {
        read(self.access, &self.context, method, ids, params).await
    }

    /// `args` may have more path ids than the method takes.
    async fn write(&mut self, method: &str, mut args: Row, before: &Value) -> Outcome {
        let method = catalog::method(method)?;
        args.retain(|name, _| method.takes(name));
        let written = self
            .access
            .write(method, args, before, Permit::Named, &self.context)
            .await;
        self.changes.extend(written.changes);
        written.outcome
    }
}

/// Reads with those of `ids` that the method takes.
async fn read(
    access: &Access<'_>,
    context: &Context,
    method: &str,
    ids: &Row,
    params: Json,
) -> Outcome {
    let (method, mut args) = (catalog::method(method)?, ids.clone());
    args.insert("params".to_owned(), params);
    args.retain(|name, _| method.takes(name));
    access.read(method, args, &Read::default(), context).await
}

/// The call that `id` names: its number, or `last`.
fn find(calls: Vec<LoggedCall>, id: &str, session: Option<&String>) -> Result<LoggedCall, Failure> {
    let (id, mut calls) = (id.trim().trim_start_matches('#'), calls.into_iter());
    let (found, problem) = if id.eq_ignore_ascii_case("last") {
        let is_own = |call: &LoggedCall| {
            session.is_none()
                || call
                    .entries
                    .iter()
                    .any(|entry| entry.session.as_ref() == session)
        };
        (
            calls.find(is_own),
            "`last` means this connection's latest write, and it has made none.".to_owned(),
        )
    } else {
        (
            calls.find(|call| call.id.to_string() == id),
            format!(
                "No writing call of the last seven days has the id {}.",
                quoted(id)
            ),
        )
    };
    found.ok_or_else(|| {
        Fault::NoMatch
            .saying(problem)
            .adding("Leave id out to list the calls with their ids.")
    })
}

/// Takes back the call that `id` names, its last write first. One thing that fails does not stop the others.
pub(super) async fn undo<'a>(
    access: &'a Access<'a>,
    id: &str,
    context: &Context,
    changes: &'a mut Vec<Change>,
) -> Result<(LoggedCall, Vec<Undone>), Failure> {
    let calls = log::calls(access, context).await?;
    let progress = Progress::after(&calls);
    let call = find(calls, id, access.caller.session.as_ref())?;
    lock(&access.logged_names).extend(call.entries.iter().flat_map(|entry| entry.names.clone()));
    let steps = plan::plan(&call.entries);
    let context = Context {
        in_batch: steps.len() > 1,
        ..context.clone()
    };
    let mut undoing = Undoing {
        access,
        context,
        changes,
        progress,
    };
    if !access.confirmed {
        creates::ask_first(&mut undoing, call.id, &steps).await?;
    }
    let known = rows::read_many(&undoing, &steps).await;
    let mut outcomes = Vec::new();
    for step in &steps {
        let mut undone = Undone {
            subject: step.subject.clone(),
            ..Undone::default()
        };
        let result = match &step.reversal {
            Reversal::Restore(quirks) => {
                let result = rows::restore(&mut undoing, step, quirks, &known, &mut undone).await;
                (undoing.progress).note_restored(&step.entry, undone.fields.iter());
                result
            }
            Reversal::Delete(created) => {
                creates::delete(&mut undoing, &step.entry, created, &mut undone).await
            }
            Reversal::Opposite(method) => {
                let written = undoing
                    .write(method, step.entry.ids.clone(), &absent())
                    .await;
                written.map(|_| undone.action = Some("reversed"))
            }
            Reversal::Leave {
                grouping,
                items,
                back_to,
            } => {
                groups::leave(
                    &mut undoing,
                    &step.entry,
                    grouping,
                    items,
                    back_to.as_deref(),
                    &mut undone,
                )
                .await
            }
            Reversal::Rejoin(grouping) => {
                groups::rejoin(&mut undoing, &step.entry, grouping, &mut undone).await
            }
            Reversal::Impossible(what) => {
                undone.irreversible.push(what.clone());
                Ok(())
            }
        };
        if let Err(failure) = result {
            (undone.error, undone.kind) = (
                Some(failure.text(access.caller.audience)),
                Some(failure.kind),
            );
        }
        // If an inner row must stay, or could not be checked, the outer one is left for holding it.
        if !step.is_inner() {
            outcomes.push(undone);
        }
    }
    Ok((call, outcomes))
}
