//! Work items in cycles and modules. An item is in one cycle at most, and in any number of modules.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::call::Call;
use super::database::{Database, Fields, Row};
use super::wire::{Answer, Served, strings};
use super::{history, validate, view};

/// The table of a group's links, and the field by which they refer to it.
pub(super) fn links_of(group: &Row) -> (&'static str, &'static str) {
    match group.table.name.as_str() {
        "cycles" => ("cycleItems", "cycle"),
        _ => ("moduleItems", "module"),
    }
}

pub(super) fn has_ended(cycle: &Row, now: Timestamp) -> bool {
    cycle.time("end_date").is_some_and(|end| end < now)
}

/// Whether a cycle is listed under a `cycle_view`.
pub(super) fn is_in_view(cycle: &Row, view: &str, now: Timestamp) -> bool {
    let start = cycle.time("start_date");
    match view {
        "current" => start.is_some_and(|start| start <= now) && !has_ended(cycle, now),
        "upcoming" => start.is_some_and(|start| start > now),
        "completed" => has_ended(cycle, now),
        "incomplete" => !has_ended(cycle, now),
        "draft" => start.is_none(),
        _ => true,
    }
}

fn items<'a>(db: &'a Database, group: &'a Row) -> impl Iterator<Item = &'a Row> {
    let (links, field) = links_of(group);
    let links = db.rows_with(links, field, group.id());
    let items = links.filter_map(|link| db.follow(link, "issue").map(|item| &**item));
    items.filter(|item| !item.has("archived_at") && !item.has("is_draft"))
}

/// A group's counts of work items.
pub(super) fn progress(db: &Database, group: &Row) -> Fields {
    let states: Vec<_> = items(db, group).map(|item| db.group(item)).collect();
    // For a module Plane 1.3.1 counts distinct state groups, so each figure but the total is 0 or 1.
    let most = if group.table.name == "modules" {
        1
    } else {
        usize::MAX
    };
    let counts = ["cancelled", "completed", "started", "unstarted", "backlog"].map(|name| {
        let count = states.iter().filter(|state| **state == name).count();
        (format!("{name}_issues"), json!(count.min(most)))
    });
    let total = ("total_issues".to_owned(), json!(states.len()));
    [total].into_iter().chain(counts).collect()
}

pub(super) fn serve(call: &mut Call) -> Served {
    let group = match call.table.name.as_str() {
        "cycleItems" => call.find("cycles", call.path("cycle")),
        _ => call.find("modules", call.path("module")),
    };
    let link = |call: &Call| call.owned(&call.table.name).next().cloned();
    match call.method.name.as_str() {
        "list" => {
            let db = &*call.db;
            let items = group.iter().flat_map(|group| items(db, group));
            let items = items
                .filter(|item| item.text("project") == call.path("project") && db.is_live(item))
                .collect();
            let items = view::ordered(call, items, db.data.table("workItems"), "created_at")?;
            view::page(call, &items)
        }
        "add" => add(call, &*group?),
        "remove" => {
            let (group, link) = (group?, link(call).ok_or_else(Answer::no_row)?);
            call.db.remove(&link.table.name, link.id());
            history::regrouped(call, link.text("issue"), Some(&group), None);
            Ok(Answer::empty(204))
        }
        _ => {
            let link = link(call).ok_or_else(Answer::no_row)?;
            Ok(Answer::json(200, view::show(call, &link)))
        }
    }
}

/// v2's `add` and `remove`, which answer with the ids that changed.
pub(super) fn bridge(call: &mut Call) -> Served {
    let table = if call.path("cycle").is_empty() {
        "modules"
    } else {
        "cycles"
    };
    let (group, sent) = (call.find(table, call.target())?, validate::sent(call)?);
    let (links, field) = links_of(&group);
    let mut changed = Fields::new();
    for (key, result) in [("add", "added"), ("remove", "removed")] {
        let mut ids = Vec::new();
        for item in sent.get(key).into_iter().flat_map(strings) {
            let held = call.db.rows_with(links, field, group.id());
            let link = held
                .filter(|link| link.text("issue") == item)
                .last()
                .cloned();
            match (key, link) {
                ("add", None) if call.find("workItems", item).is_ok() => join(call, &group, item),
                ("remove", Some(link)) => call.db.remove(links, link.id()),
                _ => continue,
            }
            ids.push(item);
        }
        changed.insert(result.to_owned(), ids.into());
    }
    Ok(Answer::json(200, changed))
}

fn add(call: &mut Call, group: &Row) -> Served {
    let sent = validate::sent(call)?;
    let mut ids: Vec<_> = sent.get("issues").into_iter().flat_map(strings).collect();
    let is_cycle = group.table.name == "cycles";
    let refusal = match (is_cycle, ids.is_empty()) {
        (true, true) => json!({"error": "Work items are required", "code": "MISSING_WORK_ITEMS"}),
        (false, true) => json!({"error": "Issues are required"}),
        (true, _) if has_ended(group, call.db.now()) => json!({"code": "CYCLE_COMPLETED",
            "message": "The Cycle has already been completed so no new issues can be added"}),
        _ if ids.iter().any(|id| uuid::Uuid::try_parse(id).is_err()) => {
            json!({"error": "Please provide valid detail"})
        }
        _ => Value::Null,
    };
    if !refusal.is_null() {
        return Err(Answer::json(400, refusal));
    }
    // A module drops the items of other projects. A cycle takes them, and then does not list them.
    if !is_cycle {
        ids.retain(|id| call.find("workItems", id).is_ok());
    } else if ids.iter().any(|id| call.db.find("workItems", id).is_none()) {
        return Err(Answer::broken_constraint());
    }
    for item in ids {
        join(call, group, item);
    }
    let links = call.owned(&call.table.name).map(|link| &**link).collect();
    let links = view::sorted(call.db, links, "-created_at")
        .into_iter()
        .map(|link| {
            let children = call.db.rows_with("workItems", "parent", link.text("issue"));
            let mut link = link.public();
            link.insert("sub_issues_count".to_owned(), children.count().into());
            Value::from(link)
        });
    Ok(Answer::json(200, links.collect::<Value>()))
}

fn join(call: &mut Call, group: &Row, item: &str) {
    let (links, field) = links_of(group);
    let present: Vec<Arc<Row>> = call.db.rows_with(links, "issue", item).cloned().collect();
    if present.iter().any(|link| link.text(field) == group.id()) {
        return;
    }
    let user = call.user.clone();
    match (field, present.first()) {
        ("cycle", Some(link)) => {
            let old = call.db.follow(link, field).cloned();
            call.db.put(links, link.id(), json!({field: group.id()}));
            history::regrouped(call, item, old.as_deref(), Some(group));
        }
        ("cycle", None) => {
            call.insert(
                links,
                json!({field: group.id(), "issue": item, "created_by": null}),
            );
            history::regrouped(call, item, None, Some(group));
        }
        // Joining a module leaves no history, and so does not move the item's `updated_at`.
        _ => drop(call.insert(links, json!({"issue": item, "updated_by": user.id()}))),
    }
}

/// Moves the unfinished items of an ended cycle to another, and keeps its counts from before.
pub(super) fn transfer(call: &mut Call) -> Served {
    let refuse = |message| Err(Answer::error(400, message));
    let Some(to) = call.request.sent("new_cycle_id").and_then(Value::as_str) else {
        return refuse("New Cycle Id is required");
    };
    let (from, now) = (call.find("cycles", call.path("cycle"))?, call.db.now());
    if from.has("end_date") && !has_ended(&from, now) {
        return refuse("The old cycle is not completed yet");
    }
    let to = call.find("cycles", to).map_err(|_| Answer::crash())?;
    if has_ended(&to, now) {
        return refuse("The cycle where the issues are transferred is already completed");
    }
    let snapshot = json!({"progress_snapshot": progress(call.db, &from)});
    call.db.put("cycles", from.id(), snapshot);
    let is_open = |item: &&Row| !matches!(call.db.group(item), "completed" | "cancelled");
    let open = items(call.db, &from).filter(is_open);
    for item in open.map(|item| item.id().to_owned()).collect::<Vec<_>>() {
        join(call, &to, &item);
    }
    Ok(Answer::json(200, json!({"message": "Success"})))
}
