//! What Plane's background worker does after a write: it logs activities, from the request and not
//! from the result, and moves the work item's `updated_at` past the one in the reply.

use serde_json::{Value, json};

use super::call::Call;
use super::database::{Database, Row, object};
use super::wire::{plain, strings};

fn log(call: &mut Call, item: &str, field: &str, comment: &str, more: Value) {
    let project = call
        .db
        .find("workItems", item)
        .map(|item| item.get("project"));
    let mut fields = object(
        json!({"issue": item, "project": project, "actor": call.user.id(),
        "field": (!field.is_empty()).then_some(field), "comment": comment,
        "epoch": call.db.now().as_second() as f64}),
    );
    fields.extend(object(more));
    call.insert("activities", fields);
}

fn touch(call: &mut Call, item: &str) {
    if call.db.find("workItems", item).is_some() {
        let now = call.db.tick();
        call.db.put("workItems", item, json!({"updated_at": now}));
    }
}

/// The work item that a row is, or belongs to.
fn item_of(row: &Row) -> &str {
    match row.table.name.as_str() {
        "workItems" => row.id(),
        _ => row.text("issue"),
    }
}

pub(super) fn created(call: &mut Call, row: &Row) {
    let item = item_of(row);
    let new = |field| json!({"verb": "created", "new_value": row.get(field)});
    match row.table.name.as_str() {
        "workItems" => log(
            call,
            item,
            "",
            "created the issue",
            json!({"verb": "created"}),
        ),
        "links" => log(call, item, "link", "created a link", new("url")),
        "attachments" => log(
            call,
            item,
            "attachment",
            "created an attachment",
            new("asset"),
        ),
        _ => {}
    }
    touch(call, item);
}

pub(super) fn deleted(call: &mut Call, row: &Row) {
    if row.table.name == "links" {
        let old = json!({"verb": "deleted", "old_value": row.get("url"), "new_value": ""});
        log(call, item_of(row), "link", "deleted the link", old);
    }
    touch(call, item_of(row));
}

pub(super) fn updated(call: &mut Call, before: &Row, after: &Row) {
    if before.table.name == "workItems" {
        let request = call.request;
        let sent = request
            .seen
            .body
            .iter()
            .filter_map(Value::as_object)
            .flatten();
        for (name, value) in sent {
            // These spellings change nothing, and are logged all the same.
            let field = match name.as_str() {
                "state_id" => "state",
                "parent_id" => "parent",
                "assignee_ids" => "assignees",
                "label_ids" => "labels",
                other => other,
            };
            if before.get(field) != value {
                log_change(call, before, field, value);
            }
        }
    }
    touch(call, item_of(after));
}

/// How an activity names the row behind an id.
fn name_of(db: &Database, item: &Row, field: &str, id: &str) -> Option<String> {
    let row = db.find(db.data.target(item.table, field)?, id)?;
    Some(match field {
        "parent" => db.key(row),
        "assignees" => row.text("display_name").to_owned(),
        _ => row.text("name").to_owned(),
    })
}

fn log_change(call: &mut Call, item: &Row, field: &str, new: &Value) {
    let old = item.get(field);
    let name = |call: &Call, id: &str| name_of(call.db, item, field, id).unwrap_or_default();
    let (field, change) = match field {
        "assignees" | "labels" => {
            let noun = field.trim_end_matches('s');
            for id in strings(new).filter(|id| !strings(old).any(|had| had == *id)) {
                let added =
                    json!({"old_value": "", "new_value": name(call, id), "new_identifier": id});
                log(call, item.id(), field, &format!("added {noun} "), added);
            }
            for id in strings(old).filter(|id| !strings(new).any(|kept| kept == *id)) {
                let gone =
                    json!({"old_value": name(call, id), "new_value": "", "old_identifier": id});
                log(call, item.id(), field, &format!("removed {noun} "), gone);
            }
            return;
        }
        "state" | "parent" => (
            field,
            json!({"old_value": name(call, &plain(old)), "new_value": name(call, &plain(new)),
                "old_identifier": old, "new_identifier": new}),
        ),
        "name" | "priority" | "description_html" | "start_date" | "target_date" => {
            let [old, new] = [old, new].map(|value| value.as_str().unwrap_or_default());
            let change = json!({"old_value": old, "new_value": new});
            (field.trim_end_matches("_html"), change)
        }
        "archived_at" if new.is_null() => (
            field,
            json!({"old_value": "archive", "new_value": "restore"}),
        ),
        "archived_at" => (field, json!({"new_value": "manual_archive"})),
        _ => return,
    };
    let comment = match field {
        "archived_at" if new.is_null() => "has restored the issue".to_owned(),
        "archived_at" => "Actor has archived the issue".to_owned(),
        "parent" => "updated the parent issue to".to_owned(),
        _ => format!("updated the {} to", field.replace('_', " ")),
    };
    log(call, item.id(), field, &comment, change);
}

/// A work item left a cycle or module, entered a cycle, or moved between two.
pub(super) fn regrouped(call: &mut Call, item: &str, from: Option<&Row>, to: Option<&Row>) {
    let [old, new] = [from, to].map(|group| group.map_or("", |group| group.text("name")));
    let (verb, comment, group) = match (from, to) {
        (Some(_), Some(to)) => ("updated", format!("updated cycle from {old} to {new}"), to),
        (None, Some(to)) => ("created", format!("added cycle {new}"), to),
        (Some(from), None) => ("deleted", format!("removed this issue from {old}"), from),
        (None, None) => return,
    };
    let change = json!({"verb": verb, "old_value": old, "new_value": new,
        "old_identifier": from.map(Row::id), "new_identifier": to.map(Row::id)});
    log(call, item, &group.table.name, &comment, change);
    touch(call, item);
}

/// Both ends of a relation get an activity, but only the item in the request's path gets a new `updated_at`.
pub(super) fn related(call: &mut Call, near: (&Row, &str), far: (&Row, &str)) {
    for ((item, relation), (other, _)) in [(near, far), (far, near)] {
        let added = json!({"old_value": "", "new_value": call.db.key(other),
            "old_identifier": other.id()});
        log(
            call,
            item.id(),
            relation,
            &format!("added {relation} relation"),
            added,
        );
    }
    touch(call, near.0.id());
}
