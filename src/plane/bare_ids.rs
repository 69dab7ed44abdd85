//! Taking the items of other projects out of an answer that lists items by id alone, under an allow-list.
//!
//! An id does not tell its project, so each is asked for in the allowed ones, and stays only if it is found.

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, try_join_all};
use minijinja::value::ValueKind;

use super::allow_list::{all_projects, has_item, has_seen};
use super::gate::Admitted;
use super::visible::Visible;
use crate::catalog::directory;
use crate::failure::{Failure, Fault, Outcome};
use crate::text::fold;
use crate::value::{Rows, Value, is_list, list, pairs, record};

/// `answer`, a list or a map of lists, with only those ids that the caller may see.
// Boxed, because the reads that it makes lead back here.
pub(super) fn screened<'a>(call: &'a Admitted<'_>, answer: Value) -> BoxFuture<'a, Outcome> {
    async move {
        let Some(visible) = call.visible.as_ref().filter(|_| call.method.lists_item_ids) else {
            return Ok(answer);
        };
        if answer.kind() != ValueKind::Map {
            return allowed_entries(call, visible, answer).await;
        }
        let lists = Vec::from_iter(pairs(&answer).map(|(name, entries)| async move {
            let kept = allowed_entries(call, visible, entries).await;
            kept.map(|kept| (name, kept))
        }));
        Ok(record(try_join_all(lists).await?))
    }
    .boxed()
}

async fn allowed_entries(call: &Admitted<'_>, visible: &Visible, entries: Value) -> Outcome {
    if !is_list(&entries) {
        return Ok(entries);
    }
    let mut kept = Vec::new();
    for entry in list(&entries) {
        match entry.as_str() {
            Some(id) if !is_allowed(call, visible, id).await? => {}
            _ => kept.push(entry.clone()),
        }
    }
    Ok(Rows::new(kept).into())
}

async fn is_allowed(call: &Admitted<'_>, visible: &Visible, id: &str) -> Result<bool, Failure> {
    if has_seen(call, id) {
        return Ok(true);
    }
    let own = call.id(&directory().projects.path_id).map(fold);
    let mut projects = all_projects(call).await?;
    projects.retain(|[project, _]| visible.allows(&project.as_str().into()));
    // The call's own project is the likeliest.
    projects.sort_by_key(|names| !names.iter().any(|name| Some(fold(name)) == own));
    for [project, _] in &projects {
        match has_item(call, project, id).await {
            Ok(true) => return Ok(true),
            Err(failure) if failure.kind != Fault::Forbidden => return Err(failure),
            _ => {}
        }
    }
    Ok(false)
}
