//! List, read, create, change, archive and delete, for any table. `rules` adds what is particular.

use std::sync::Arc;

use serde_json::{Value, json};

use super::access::project_role;
use super::call::Call;
use super::database::{Fields, Row};
use super::wire::{Answer, Served};
use super::{Variant, groups, history, rules, validate, view};

pub(super) fn serve(call: &mut Call) -> Served {
    let stored = |call: &Call| call.find(&call.table.name, call.target());
    match call.method.name.as_str() {
        "list" => list(call),
        "retrieve" => retrieve(call, &*stored(call)?),
        "create" => {
            rules::before_validation(call)?;
            let row = create(call, validate::body(call)?)?;
            let status = if call.table.name == "states" {
                200
            } else {
                201
            };
            Ok(Answer::json(status, view::written(call, &row)))
        }
        "update" => {
            let row = stored(call)?;
            let row = update(call, &row, validate::body(call)?)?;
            Ok(Answer::json(200, view::written(call, &row)))
        }
        "delete" => delete(call, &*stored(call)?),
        "archive" => {
            let row = stored(call)?;
            rules::before_archiving(call, &row)?;
            let now = call.db.tick();
            call.update(&row, json!({"archived_at": now}));
            Ok(Answer::empty(204))
        }
        "unarchive" => {
            call.update(&*stored(call)?, json!({"archived_at": null}));
            Ok(Answer::empty(204))
        }
        _ => Err(Answer::unsupported()),
    }
}

/// Whether a read shows a row. Writes reach hidden rows too.
pub(super) fn is_shown(call: &Call, row: &Row) -> bool {
    let (db, user) = (&*call.db, call.user.id());
    match row.table.name.as_str() {
        "workItems" => db.is_live(row),
        "projects" => row.number("network") == 2 || project_role(db, row.id(), user) > 0,
        "cycles" | "modules" => row.has("archived_at") == call.method.path.contains("/archived-"),
        "stickies" => row.text("owner") == user,
        "intakes" => {
            let project = db.follow(row, "project");
            project.is_some_and(|project| project.has("intake_view"))
                && row.time("snoozed_till").is_none_or(|end| end >= db.now())
        }
        "labels" if call.role() == 0 => false,
        "states" if row.text("group") == "triage" => false,
        _ => !db.in_archived_project(row),
    }
}

pub(super) fn shown_rows<'a>(call: &'a Call) -> Vec<&'a Row> {
    let rows = call.owned(&call.table.name).map(|row| &**row);
    rows.filter(|row| is_shown(call, row)).collect()
}

fn list(call: &Call) -> Served {
    let (request, table) = (call.request, call.table.name.as_str());
    if table == "workItems" && call.db.imitates(Variant::Community14) {
        let mut refused = vec!["pql", "filters"];
        refused.retain(|name| request.param(name).is_some());
        if !refused.is_empty() {
            let said = "This edition cannot filter work items.";
            let body = json!({"pql": said, "unsupported_parameters": refused});
            return Err(Answer::json(400, body));
        }
    }
    let external = request
        .param("external_source")
        .zip(request.param("external_id"));
    if let Some(external) = external.filter(|_| table == "workItems") {
        let item = with_external_id(call, external).ok_or_else(Answer::no_row)?;
        return Ok(Answer::json(200, view::show(call, item)));
    }
    let mut rows = shown_rows(call);
    let cycle_view = request.param("cycle_view").filter(|_| table == "cycles");
    if let Some(cycle_view) = cycle_view {
        rows.retain(|cycle| groups::is_in_view(cycle, cycle_view, call.db.now()));
    }
    if let Some(text) = request.param("query").filter(|_| table == "stickies") {
        let text = text.to_lowercase();
        rows.retain(|row| {
            row.text("description_stripped")
                .to_lowercase()
                .contains(&text)
        });
    }
    let usual = call.table.order.as_deref().unwrap_or("-created_at");
    let rows = match table {
        "workItems" | "projects" | "activities" => view::ordered(call, rows, call.table, usual)?,
        _ => view::sorted(call.db, rows, usual),
    };
    if cycle_view == Some("current") || table == "invitations" {
        let rows = rows.into_iter().map(|row| view::show(call, row));
        return Ok(Answer::json(200, rows.collect::<Value>()));
    }
    view::page(call, &rows)
}

pub(super) fn retrieve(call: &Call, row: &Row) -> Served {
    if !is_shown(call, row) {
        return Err(Answer::no_row());
    }
    Ok(Answer::json(200, view::show(call, row)))
}

/// Stores a validated body as a new row, and returns the row as the reply shows it.
pub(super) fn create(call: &mut Call, mut fields: Fields) -> Served<Arc<Row>> {
    let table = call.table;
    rules::before_saving(call, None, &mut fields)?;
    refuse_duplicates(call, None, &fields)?;
    let item = call.path("workItem");
    if !item.is_empty() && call.db.find("workItems", item).is_none() {
        return Err(Answer::broken_constraint());
    }
    place_last(call, &table.name, &mut fields);
    let row = call.insert(&table.name, fields);
    let row = rules::after_creating(call, row);
    history::created(call, &row);
    Ok(row)
}

/// Puts a new row after the others, whatever was asked: for a work item, those of its state.
pub(super) fn place_last(call: &Call, table: &str, fields: &mut Fields) {
    let Some((field, step)) = &call.db.data.table(table).step else {
        return;
    };
    let state = fields.get("state").unwrap_or(&Value::Null);
    let peers = call
        .owned(table)
        .filter(|row| row.get("state") == state && row.text("group") != "triage");
    let places = peers.filter_map(|row| row.get(field).as_f64());
    if let Some(last) = places.reduce(if *step > 0.0 { f64::max } else { f64::min }) {
        fields.insert(field.clone(), json!(last + step));
    }
}

/// Applies a validated body to a row, and returns the row as the reply shows it.
pub(super) fn update(call: &mut Call, before: &Row, mut fields: Fields) -> Served<Arc<Row>> {
    rules::before_saving(call, Some(before), &mut fields)?;
    refuse_duplicates(call, Some(before), &fields)?;
    let row = call.update(before, fields);
    history::updated(call, before, &row);
    Ok(row)
}

pub(super) fn delete(call: &mut Call, row: &Row) -> Served {
    rules::before_deleting(call, row)?;
    if row.table.name == "members" {
        call.update(row, json!({"deactivated": true}));
    } else {
        call.db.remove(&row.table.name, row.id());
        history::deleted(call, row);
    }
    Ok(Answer::empty(204))
}

/// An external id is unique in the whole project, even for a comment.
fn with_external_id<'a>(call: &'a Call, (source, id): (&str, &str)) -> Option<&'a Arc<Row>> {
    call.db.rows(&call.table.name).find(|row| {
        row.text("external_id") == id
            && row.text("external_source") == source
            && row.text("project") == call.path("project")
    })
}

pub(super) fn refuse_duplicates(call: &Call, stored: Option<&Row>, fields: &Fields) -> Served<()> {
    let is_other = |row: &&Arc<Row>| stored.is_none_or(|stored| stored.id() != row.id());
    let sent = |field: &str| fields.get(field)?.as_str().filter(|text| !text.is_empty());
    let source = sent("external_source").or(stored.map(|row| row.text("external_source")));
    let external = source.zip(sent("external_id"));
    let twin = external.and_then(|external| with_external_id(call, external));
    if let (Some(noun), Some(twin)) = (&call.table.noun, twin.filter(is_other)) {
        let error = format!("{noun} with the same external id and external source already exists");
        // A PATCH is told its own id, not the twin's.
        let id = stored.unwrap_or(twin).id();
        return Err(Answer::json(409, json!({"error": error, "id": id})));
    }
    for unique in &call.table.unique {
        let Some(value) = sent(&unique.field) else {
            continue;
        };
        let mut others = call.owned(&call.table.name).filter(is_other);
        if let Some(twin) = others.find(|row| row.text(&unique.field) == value) {
            if stored.is_some() && matches!(call.table.name.as_str(), "labels" | "states") {
                return Err(Answer::broken_constraint());
            }
            let mut body = unique.body.clone();
            body.entry("id").and_modify(|id| *id = json!(twin.id()));
            return Err(Answer::json(unique.status, body));
        }
    }
    Ok(())
}
