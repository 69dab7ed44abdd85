//! Intake: work items that wait in the hidden Triage state, addressed by the item's id.

use serde_json::{Value, json};

use super::access::{ADMIN, GUEST};
use super::call::Call;
use super::database::{Database, Row, id, object};
use super::wire::{Answer, Served};
use super::{Variant, crud, history, html, rules, validate, view};

const ACCEPTED: i64 = 1;

/// The fields of an intake row that come from elsewhere.
pub(super) fn detail(db: &Database, row: &Row) -> Value {
    let item = db.follow(row, "issue").map(|item| {
        let mut shown = item.public();
        shown.shift_remove("type_id");
        shown.extend(object(json!({
            "state": view::expand(db, item, "state"),
            "description": {},
            "description_json": {},
            "description_stripped": html::text_of(item.text("description_html")),
        })));
        shown
    });
    let inbox = id(&format!("{}/intake", row.text("project")));
    json!({"issue_detail": item, "inbox": inbox, "intake": inbox})
}

pub(super) fn serve(call: &mut Call) -> Served {
    if call.method.name == "create" {
        return create(call);
    }
    let row = call
        .owned("intakes")
        .find(|row| row.text("issue") == call.target());
    let row = row.cloned().ok_or_else(Answer::no_row)?;
    let item = call.find("workItems", call.target())?;
    match call.method.name.as_str() {
        "retrieve" => crud::retrieve(call, &row),
        "update" | "updateStatus" => update(call, &row, &item),
        _ if row.get("status") == ACCEPTED => crud::delete(call, &row),
        _ => crud::delete(call, &item),
    }
}

fn reply(call: &Call, status: u16, row: &Row) -> Served {
    let mut shown = row.public();
    shown.extend(object(detail(call.db, row)));
    Ok(Answer::json(status, shown))
}

/// The title and description are stored as they are sent, unlike those of any other work item.
fn create(call: &mut Call) -> Served {
    let refuse = |message| Err(Answer::error(400, message));
    let mut sent = object(
        validate::sent(call)?
            .shift_remove("issue")
            .unwrap_or_default(),
    );
    if sent
        .get("name")
        .and_then(Value::as_str)
        .is_none_or(str::is_empty)
    {
        return refuse("Name is required");
    }
    if !call.project()?.has("intake_view") {
        return refuse(
            "Intake is not enabled for this project enable it through the project's api",
        );
    }
    let is_priority = |value: &Value| view::PRIORITIES.iter().any(|known| value == known);
    if !sent.get("priority").is_none_or(is_priority) {
        return refuse("Invalid priority");
    }
    sent.retain(|field, _| matches!(field.as_str(), "name" | "description_html" | "priority"));
    let triage = call
        .owned("states")
        .find(|state| state.text("group") == "triage");
    sent.insert("state".to_owned(), triage.map(|state| state.id()).into());
    crud::place_last(call, "workItems", &mut sent);
    let item = call.insert("workItems", sent);
    let item = rules::after_creating(call, item);
    let row = call.insert("intakes", json!({"issue": item.id()}));
    let answer = reply(call, 201, &row);
    history::created(call, &item);
    answer
}

fn update(call: &mut Call, row: &Row, item: &Row) -> Served {
    if call.role() <= GUEST && row.text("created_by") != call.user.id() {
        return Err(Answer::error(400, "You cannot edit intake work items"));
    }
    let mut fields = validate::body(call)?;
    if let Some(changes) = fields.shift_remove("issue") {
        call.update(item, changes);
    }
    // Anyone but a project admin gets 200 and the old status.
    let is_wrong_route =
        call.db.imitates(Variant::IntakeStatusRoute) && call.method.name == "update";
    if call.role() < ADMIN || is_wrong_route {
        return reply(call, 200, row);
    }
    let changed = call.update(row, fields);
    if changed.get("status") == ACCEPTED && call.db.group(item) == "triage" {
        call.update(item, json!({"state": rules::default_state(call)}));
    }
    let answer = reply(call, 200, &changed);
    history::updated(call, row, &changed);
    answer
}
