//! What Plane does to a write besides storing it: the refusals, the defaults and the silent drops.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use serde_json::{Value, json};

use super::access::{ADMIN, MEMBER, project_role};
use super::call::Call;
use super::database::{Fields, Row, id, object, stamp};
use super::wire::{Answer, Served, strings};
use super::{Variant, data, groups, html};

/// Refusals of a create that come before those of single fields.
pub(super) fn before_validation(call: &Call) -> Served<()> {
    let has = |field| call.request.sent(field).is_some_and(|v| !v.is_null());
    match call.table.name.as_str() {
        "cycles" if has("start_date") != has("end_date") => Err(Answer::error(
            400,
            "Both start date and end date are either required or are to be null",
        )),
        "cycles" if has("name") && !has("project_id") => {
            Err(Answer::invalid("Project ID is required"))
        }
        _ => Ok(()),
    }
}

/// Checks and completes the fields of a create, or of a change to `stored`.
pub(super) fn before_saving(
    call: &mut Call,
    stored: Option<&Row>,
    fields: &mut Fields,
) -> Served<()> {
    let table = call.table.name.as_str();
    let archived = match table {
        "projects" => Some("Archived project cannot be updated"),
        "cycles" => Some("Archived cycle cannot be edited"),
        "modules" => Some("Archived module cannot be edited"),
        _ => None,
    };
    if let Some(message) = archived.filter(|_| stored.is_some_and(|row| row.has("archived_at"))) {
        return Err(Answer::error(400, message));
    }
    let user = json!(call.user.id());
    match table {
        "workItems" => prepare_item(call, stored, fields)?,
        "cycles" => prepare_cycle(call, stored, fields)?,
        "modules" => {
            if !call.project()?.has("module_view") {
                return Err(Answer::invalid("Modules are not enabled for this project"));
            }
            refuse_late_start(fields, "target")?;
            keep_ids(fields, "members", |person| {
                call.owned("members")
                    .any(|row| row.text("member") == person)
            });
        }
        "states" => prepare_state(call, fields)?,
        "projects" => prepare_project(fields)?,
        "links" => {
            check_url(fields)?;
            fields.insert("updated_by".to_owned(), user);
        }
        "comments" if stored.is_none() => {
            let description = call.db.next_id("descriptions");
            let made = json!({"actor": user, "updated_by": user, "description": description});
            fields.extend(object(made));
            backdate(call, fields);
        }
        "stickies" => {
            fields.insert("owner".to_owned(), user);
            if let Some(text) = text(fields, "description_html").map(html::text_of) {
                fields.insert("description_stripped".to_owned(), text.into());
            }
        }
        _ => {}
    }
    Ok(())
}

fn text<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.get(name)?.as_str()
}

/// Drops the ids of a list that `keep` rejects, and repeated ones, without a word.
fn keep_ids(fields: &mut Fields, name: &str, keep: impl Fn(&str) -> bool) {
    if let Some(ids) = fields.get_mut(name) {
        let kept: indexmap::IndexSet<_> = strings(ids).filter(|id| keep(id)).collect();
        *ids = kept.into_iter().collect();
    }
}

/// Only two dates of one request are compared, never one with what is stored.
fn refuse_late_start(fields: &Fields, end: &str) -> Served<()> {
    let dates = text(fields, "start_date").zip(text(fields, &format!("{end}_date")));
    if dates.is_some_and(|(start, end)| start > end) {
        return Err(Answer::invalid(&format!(
            "Start date cannot exceed {end} date"
        )));
    }
    Ok(())
}

/// Importers may say when a work item or comment was made.
fn backdate(call: &Call, fields: &mut Fields) {
    let sent = call.request.sent("created_at").and_then(Value::as_str);
    if let Some(time) = sent.and_then(|text| text.parse().ok()) {
        fields.insert("created_at".to_owned(), stamp(time).into());
    }
}

fn prepare_item(call: &mut Call, stored: Option<&Row>, fields: &mut Fields) -> Served<()> {
    refuse_late_start(fields, "target")?;
    if let Some(Value::String(description)) = fields.get_mut("description_html") {
        if description.is_empty() {
            return Err(Answer::invalid("Invalid HTML passed"));
        }
        *description = html::sanitise(description, &call.db.data.html);
    }
    let is_foreign =
        |field, table| text(fields, field).is_some_and(|id| call.find(table, id).is_err());
    if is_foreign("state", "states") {
        return Err(Answer::invalid(
            "State is not valid please pass a valid state_id",
        ));
    }
    if is_foreign("parent", "workItems") {
        return Err(Answer::invalid(
            "Parent is not valid issue_id please pass a valid issue_id",
        ));
    }
    let project = call.project()?;
    let can_be_assigned = |person: &str| project_role(call.db, project.id(), person) >= MEMBER;
    let refused = fields
        .get("assignees")
        .and_then(|people| strings(people).find(|person| !can_be_assigned(person)));
    if let Some(person) = refused.filter(|_| call.db.imitates(Variant::StrictAssignees)) {
        return Err(Answer::invalid(&format!(
            "Assignees [UUID('{person}')] are not active members of this project"
        )));
    }
    if call.db.imitates(Variant::Community15) {
        fields.shift_remove("archived_at");
    }
    keep_ids(fields, "assignees", can_be_assigned);
    keep_ids(fields, "labels", |label| call.find("labels", label).is_ok());
    if stored.is_none() {
        let fallback = project.text("default_assignee");
        let assignees = fields.entry("assignees").or_insert(json!([]));
        if *assignees == json!([]) && can_be_assigned(fallback) {
            *assignees = json!([fallback]);
        }
        fields.entry("state").or_insert(Value::Null);
        backdate(call, fields);
    }
    if let Some(state) = fields.get_mut("state").filter(|state| state.is_null()) {
        *state = default_state(call);
    }
    let state =
        text(fields, "state").filter(|id| stored.is_none_or(|row| row.text("state") != *id));
    if let Some(state) = state.and_then(|id| call.db.find("states", id)) {
        let completed = (state.text("group") == "completed").then(|| stamp(call.db.now()));
        fields.insert("completed_at".to_owned(), completed.into());
    }
    Ok(())
}

pub(super) fn default_state(call: &Call) -> Value {
    let state = call
        .owned("states")
        .min_by_key(|state| !state.has("default"));
    state.map(|state| state.id()).into()
}

fn prepare_cycle(call: &Call, stored: Option<&Row>, fields: &mut Fields) -> Served<()> {
    let now = call.db.now();
    if stored.is_some_and(|cycle| groups::has_ended(cycle, now)) {
        let message = "The Cycle has already been completed so it cannot be edited";
        return Err(Answer::error(400, message));
    }
    if !call.project()?.has("cycle_view") {
        return Err(Answer::invalid("Cycles are not enabled for this project"));
    }
    refuse_late_start(fields, "end")?;
    if let Some(dates) = whole_days(call, call.project()?.text("timezone"), fields) {
        fields.extend(dates);
    }
    if text(fields, "owned_by").is_none() {
        fields.insert("owned_by".to_owned(), call.user.id().into());
    }
    Ok(())
}

/// If both times of a cycle are sent, their dates for the user become whole days in the project's `zone`.
fn whole_days(call: &Call, zone: &str, fields: &Fields) -> Option<Fields> {
    let minutes = call.user.get("utc_offset_minutes").as_i64().unwrap_or(0);
    let user_offset = Offset::from_seconds(minutes as i32 * 60).ok()?;
    let day = |field| {
        text(fields, field)?;
        let sent = call.request.sent(field)?.as_str()?;
        match sent.parse::<Timestamp>() {
            Ok(time) => Some(user_offset.to_datetime(time).date()),
            Err(_) => sent.parse::<Date>().ok(),
        }
    };
    let (first, last) = (day("start_date")?, day("end_date")?);
    let (zone, now) = (TimeZone::get(zone).unwrap_or(TimeZone::UTC), call.db.now());
    let start = if first == zone.to_datetime(now).date() {
        stamp(now)
    } else {
        zone.to_timestamp(first.at(0, 0, 1, 0)).ok()?.to_string()
    };
    let end = zone.to_timestamp(last.at(23, 59, 0, 0)).ok()?;
    let times = json!({"start_date": start, "end_date": end.to_string()});
    Some(object(times))
}

fn prepare_state(call: &mut Call, fields: &mut Fields) -> Served<()> {
    if let Some(name) = text(fields, "name").map(str::to_lowercase) {
        let words: Vec<_> = name.split_whitespace().collect();
        fields.insert("slug".to_owned(), words.join("-").into());
    }
    if fields.get("default") == Some(&Value::Bool(true)) {
        let states: Vec<_> = call.owned("states").cloned().collect();
        for state in states {
            call.db.put("states", state.id(), json!({"default": false}));
        }
    }
    if text(fields, "group") == Some("triage") {
        return Err(Answer::invalid("Cannot create triage state"));
    }
    Ok(())
}

fn prepare_project(fields: &mut Fields) -> Served<()> {
    for field in ["name", "identifier"] {
        let is_special = |c| "&+,:;$^}{*=?@#|'<>.()%!-".contains(c);
        if text(fields, field).is_some_and(|text| text.contains(is_special)) {
            let message = format!("Project {field} cannot contain special characters.");
            return Err(Answer::invalid(&message));
        }
    }
    if let Some(Value::String(identifier)) = fields.get_mut("identifier") {
        *identifier = identifier.to_uppercase();
    }
    Ok(())
}

fn check_url(fields: &Fields) -> Served<()> {
    let Some(sent) = text(fields, "url") else {
        return Ok(());
    };
    let url = url::Url::parse(sent).ok().filter(|url| {
        let host = url.host_str().unwrap_or_default();
        (host.contains(['.', ':']) || host == "localhost") && !sent.contains(char::is_whitespace)
    });
    let message = match url.as_ref().map(url::Url::scheme) {
        Some("http" | "https") if sent.starts_with("http") => return Ok(()),
        Some("http" | "https" | "ftp" | "ftps") => "Invalid URL scheme.",
        _ => "Invalid URL format.",
    };
    Err(Answer::json(400, json!({"url": [message]})))
}

/// Gives a new row what it cannot be without: a number, or states and its admins.
pub(super) fn after_creating(call: &mut Call, row: Arc<Row>) -> Arc<Row> {
    match row.table.name.as_str() {
        "workItems" => {
            let project = call.db.follow(&row, "project");
            let number = 1 + project.map_or(0, |project| project.number("last_number"));
            let db = &mut *call.db;
            db.put(
                "projects",
                row.text("project"),
                json!({"last_number": number}),
            );
            db.put("workItems", row.id(), json!({"sequence_id": number}))
        }
        "projects" => {
            data::add_workflow(call.db, &row, row.id());
            let admin = json!({"project": row.id(), "member": call.user.id(), "role": ADMIN});
            call.db.put("members", &id(row.id()), admin);
            if row.has("project_lead") && row.text("project_lead") != call.user.id() {
                let lead =
                    json!({"project": row.id(), "member": row.get("project_lead"), "role": ADMIN});
                call.db
                    .put("members", &id(&format!("{}/lead", row.id())), lead);
            }
            row
        }
        _ => row,
    }
}

pub(super) fn before_archiving(call: &Call, row: &Row) -> Served<()> {
    let message = match row.table.name.as_str() {
        "cycles" if !row.has("end_date") => return Err(Answer::crash()),
        "cycles" if !groups::has_ended(row, call.db.now()) => {
            "Only completed cycles can be archived"
        }
        "modules" if !matches!(row.text("status"), "completed" | "cancelled") => {
            "Only completed or cancelled modules can be archived"
        }
        _ => return Ok(()),
    };
    Err(Answer::error(400, message))
}

pub(super) fn before_deleting(call: &Call, row: &Row) -> Served<()> {
    let is_used = || call.db.rows_with("workItems", "state", row.id()).count() > 0;
    let (noun, owner) = match row.table.name.as_str() {
        "states" if row.has("default") => {
            return Err(Answer::error(400, "Default state cannot be deleted"));
        }
        "states" if is_used() => {
            let message = "The state is not empty, only empty states can be deleted";
            return Err(Answer::error(400, message));
        }
        "workItems" => ("work item", "created_by"),
        "modules" => ("module", "created_by"),
        "cycles" => ("cycle", "owned_by"),
        _ => return Ok(()),
    };
    if row.text(owner) != call.user.id() && call.role() < ADMIN {
        let message = format!("Only admin or creator can delete the {noun}");
        return Err(Answer::error(403, &message));
    }
    Ok(())
}
