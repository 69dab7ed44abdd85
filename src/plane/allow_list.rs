//! The gate's last guard: refusing a request that names, or could reach, a project outside the allow-list.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures_util::future::try_join_all;
use minijinja::value::ValueKind;
use serde_json::{Map, Value as Json};

use super::access::Context;
use super::gate::{self, Admitted, Permit, WORKSPACE};
use super::read::{self, Keep};
use super::visible::{Visible, identifier_in};
use crate::catalog::{self, Kind, ProjectSource, directory};
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault, Outcome};
use crate::lock;
use crate::text::{fold, quoted};
use crate::value::{Value, field, from_json, list, pairs};

const PROJECTS_KEPT: Keep<'_> = Keep::Cached {
    time: Duration::from_secs(300),
    missing: false,
};

/// Refuses the call, or sets what may be shown of its answer.
pub(super) async fn apply(call: &mut Admitted<'_>, listed: &[&str]) -> Result<(), Failure> {
    let outside = |what: &str| {
        let listed = if listed.is_empty() {
            "(none)".to_owned()
        } else {
            listed.join(", ")
        };
        Fault::Refused.saying(format!(
            "{what}, and this server is limited to the projects {listed}."
        ))
    };
    if call
        .id(WORKSPACE)
        .is_some_and(|slug| Some(slug) != call.access.caller.workspace.as_deref())
    {
        return Err(outside(&format!(
            "That is not the workspace that {} names",
            call.access
                .caller
                .audience
                .calls("PLANE_WORKSPACE", "this connection")
        )));
    }
    let method = call.method;
    let (named, row_field) = match &method.scope {
        ProjectSource::NoProject => return Ok(()),
        ProjectSource::Argument(name) => (Some(call.id(name)), None),
        ProjectSource::Key(name) => (Some(call.id(name).and_then(identifier_in)), None),
        ProjectSource::Rows(name) if method.kind == Kind::Read => (None, Some(name.as_str())),
        _ => {
            return Err(outside(&format!(
                "{} can reach any project",
                method.full_name()
            )));
        }
    };
    let visible = visible_projects(call, listed, row_field).await?;
    let body = call
        .bound
        .request
        .body
        .as_ref()
        .map(from_json)
        .unwrap_or_default();
    if visible.scrubbed(&body).is_some()
        || named.is_some_and(|project| !visible.allows(&project.into()))
    {
        return Err(outside("That is in another project"));
    }
    // Plane takes the items that a body lists from any project.
    let items = directory()
        .items
        .references
        .iter()
        .filter_map(|name| field(&body, name));
    if let Some(id) = items
        .flat_map(list)
        .map(Value::to_string)
        .find(|id| !has_seen(call, id))
    {
        return Err(
            outside(&format!("The item {} could be in any project", quoted(&id)))
                .adding("Use a tool that takes keys."),
        );
    }
    if !has_own_item(call).await? {
        return Err(outside("That item is not in that project"));
    }
    if method.deletes_children && has_hidden_child(call, &visible).await? {
        return Err(outside(
            "Deleting it would delete a sub-item in another project",
        ));
    }
    if let Some(needed) = row_field {
        Paging::ask_for(&mut call.bound.request, needed);
    }
    call.visible = Some(visible);
    Ok(())
}

/// Whether an earlier answer of this call, which passed the allow-list, had the row with this id.
pub(super) fn has_seen(call: &Admitted<'_>, id: &str) -> bool {
    fn holds(value: &Value, id: &str) -> bool {
        match value.kind() {
            ValueKind::Map => pairs(value).any(|(key, inner)| {
                (key == Paging::ID && inner.as_str() == Some(id)) || holds(&inner, id)
            }),
            _ => list(value).iter().any(|inner| holds(inner, id)),
        }
    }
    lock(&call.access.seen)
        .iter()
        .any(|(value, _)| holds(value, id))
}

/// The gate's own unfiltered read, with the ids of `call` and `other_ids`. The caller never sees it.
async fn look_up(
    call: &Admitted<'_>,
    method: &str,
    other_ids: &[(&str, &str)],
    fields: &[&str],
    keep: Keep<'_>,
) -> Outcome {
    let (access, method) = (call.access, catalog::method(method)?);
    let mut args: Map<String, Json> = call.ids.clone();
    args.extend(
        other_ids
            .iter()
            .map(|(name, id)| (name.to_string(), (*id).into())),
    );
    args.retain(|name, _| method.takes(name));
    let context = Context {
        workspace: access.caller.workspace.as_deref().map(Into::into),
        ..call.context.clone()
    };
    let mut own = gate::check(access, method, args, Permit::Read, &context)?;
    set_query(&mut own.bound.request, Paging::FIELDS, fields.join(","));
    let found = read::whole(&own, keep).await.map(|(value, _)| value);
    call.access
        .explained(&own, found)
        .map_err(|failure| Failure {
            partial: None,
            ..failure
        })
}

/// The id and identifier of every project that the key can see.
pub(super) async fn all_projects(call: &Admitted<'_>) -> Result<Vec<[String; 2]>, Failure> {
    let projects = &directory().projects;
    let fields = [Paging::ID, &projects.identifier_field];
    let rows = look_up(call, &projects.list, &[], &fields, PROJECTS_KEPT).await?;
    let texts = |row| fields.map(|name| field(row, name).map(Value::to_string).unwrap_or_default());
    Ok(list(&rows).iter().map(texts).collect())
}

pub(super) async fn visible_projects(
    call: &Admitted<'_>,
    listed: &[&str],
    row_field: Option<&'static str>,
) -> Result<Visible, Failure> {
    let mut visible = Visible {
        allowed: listed.iter().map(|identifier| fold(identifier)).collect(),
        hidden: HashSet::new(),
        row_field,
    };
    let mut unmatched = listed.to_vec();
    for [id, identifier] in all_projects(call).await? {
        let folded = fold(&identifier);
        if visible.allowed.contains(&folded) {
            visible.allowed.insert(fold(&id));
            unmatched.retain(|name| fold(name) != folded);
        } else {
            visible.hidden.insert(identifier);
        }
    }
    // A misspelt identifier would silently leave its project out of every answer. Yet one that only this
    // key cannot see is no reason to refuse the others.
    if !unmatched.is_empty() {
        let names: Vec<_> = unmatched.iter().map(|name| quoted(name)).collect();
        let message = format!(
            "{} names {}, but the key's user sees no project with that identifier.",
            call.access
                .caller
                .audience
                .calls("PLANE_PROJECTS", "The list of allowed projects"),
            names.join(", ")
        );
        if unmatched.len() == listed.len() {
            return Err(Fault::Refused.saying(message));
        }
        if row_field.is_some() {
            call.access.remark(message);
        }
    }
    Ok(visible)
}

/// Whether the item in the path, if there is one, is in the project of the path. Plane checks that only
/// on the item's own routes: Community Edition takes a comment for an item of any project.
async fn has_own_item(call: &Admitted<'_>) -> Result<bool, Failure> {
    let items = &directory().items;
    let is_own_route = call
        .method
        .path
        .ends_with(&format!("{{{}}}/", items.path_id));
    let Some(id) = call
        .id(&items.path_id)
        .filter(|id| !is_own_route && !call.context.listed && !has_seen(call, id))
    else {
        return Ok(true);
    };
    let project = call.id(&directory().projects.path_id).unwrap_or_default();
    let projects = all_projects(call).await?;
    let Some([project_id, identifier]) = projects
        .iter()
        .find(|names| names.iter().any(|name| fold(name) == fold(project)))
    else {
        return Ok(false);
    };
    // v2 takes a key in place of the id.
    if let Some(named) = identifier_in(id).filter(|named| !named.contains('-')) {
        return Ok(fold(named) == fold(identifier));
    }
    has_item(call, project_id, id).await
}

/// Whether Plane finds the item with this id in the project with that one.
pub(super) async fn has_item(
    call: &Admitted<'_>,
    project: &str,
    id: &str,
) -> Result<bool, Failure> {
    let items = &directory().items;
    let ids = [
        (directory().projects.path_id.as_str(), project),
        (items.path_id.as_str(), id),
    ];
    match look_up(call, &items.retrieve, &ids, &[Paging::ID], Keep::Nothing).await {
        Err(failure) if failure.kind == Fault::NotFound => Ok(false),
        found => found.map(|_| true),
    }
}

/// Whether an item that the call deletes has, at any depth, a sub-item in a hidden project.
/// No route lists sub-items, so every project is read.
async fn has_hidden_child(call: &Admitted<'_>, visible: &Visible) -> Result<bool, Failure> {
    let items = &directory().items;
    let projects = all_projects(call).await?;
    let lists = projects.iter().map(|[project, _]| async move {
        let ids = [(directory().projects.path_id.as_str(), project.as_str())];
        match look_up(
            call,
            &items.list,
            &ids,
            &[Paging::ID, &items.parent_field],
            Keep::Nothing,
        )
        .await
        {
            Err(failure) if failure.kind == Fault::Forbidden => Ok((project, Value::default())),
            rows => rows.map(|rows| (project, rows)),
        }
    });
    let mut children: HashMap<String, Vec<(String, &String)>> = HashMap::new();
    for (project, rows) in try_join_all(lists).await? {
        for row in list(&rows) {
            if let Some((id, parent)) = field(row, Paging::ID).zip(field(row, &items.parent_field))
            {
                children
                    .entry(parent.to_string())
                    .or_default()
                    .push((id.to_string(), project));
            }
        }
    }
    // A bulk deletion lists its items in the body.
    let body = call
        .bound
        .request
        .body
        .iter()
        .filter_map(Json::as_object)
        .flat_map(Map::values);
    let listed = body
        .filter_map(Json::as_array)
        .flatten()
        .filter_map(Json::as_str);
    let mut deleted: Vec<String> = listed
        .chain(call.id(&items.path_id))
        .map(str::to_lowercase)
        .collect();
    while let Some(id) = deleted.pop() {
        for (child, project) in children.remove(&id).unwrap_or_default() {
            if !visible.allows(&project.as_str().into()) {
                return Ok(true);
            }
            deleted.push(child);
        }
    }
    Ok(false)
}
