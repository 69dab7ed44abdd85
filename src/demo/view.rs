//! How v1 presents rows: `fields`, `expand`, `order_by`, pages, and the reader's time zone.

use jiff::{Timestamp, tz::Offset};
use serde_json::{Value, json};

use super::access::project_role;
use super::call::Call;
use super::data::Table;
use super::database::{Database, Fields, Row, object};
use super::wire::{Answer, Served, strings};
use super::{Variant, WORKSPACE, groups, triage};

const LARGEST_PAGE: usize = 1000;

/// The priorities, in Plane's order.
pub(super) const PRIORITIES: [&str; 5] = ["urgent", "high", "medium", "low", "none"];

/// The groups of the states that lists show, in Plane's order.
pub(super) const STATE_GROUPS: [&str; 5] =
    ["backlog", "unstarted", "started", "completed", "cancelled"];

/// A row as a GET shows it.
pub(super) fn show(call: &Call, row: &Row) -> Value {
    let wanted = call.request.list("fields");
    let is_wanted = |field: &&String| wanted.is_empty() || wanted.contains(&field.as_str());
    let mut shown = row.pick(row.table.blank.keys().filter(is_wanted));
    shown.extend(
        derived(call, row)
            .into_iter()
            .filter(|(field, _)| is_wanted(&field)),
    );
    for field in call.request.list("expand") {
        if let Some(value) = shown.get_mut(field) {
            *value = expand(call.db, row, field);
        }
    }
    shown.into()
}

/// A row as the reply to a write shows it, which takes no `fields` or `expand`.
pub(super) fn written(call: &Call, row: &Row) -> Fields {
    let mut shown = row.public();
    match row.table.name.as_str() {
        "projects" => shown.extend(derived(call, row)),
        "members" => drop(shown.shift_remove("project")),
        _ => {}
    }
    shown
}

/// The fields that Plane computes when a row is read.
fn derived(call: &Call, row: &Row) -> Fields {
    let db = &*call.db;
    object(match row.table.name.as_str() {
        "projects" => {
            let role = |user: &str| project_role(db, row.id(), user);
            let rows = |table| db.rows_with(table, "project", row.id());
            let by_teamspace = db.imitates(Variant::Teamspace) && row.text("identifier") == "ENG";
            let own_role = if by_teamspace {
                0
            } else {
                role(call.user.id())
            };
            let mut counts = object(json!({
                "total_members": rows("members").filter(|m| super::access::is_active(db, m)).count(),
                "total_cycles": rows("cycles").count(),
                "total_modules": rows("modules").count(),
                "is_member": own_role > 0,
                "member_role": (own_role > 0).then_some(own_role),
            }));
            if call.method.name == "list" {
                counts.insert("sort_order".to_owned(), json!(65535.0));
            }
            counts.into()
        }
        "workItems" if db.imitates(Variant::CycleId) => {
            let mut links = db.rows_with("cycleItems", "issue", row.id());
            json!({"cycle_id": links.next().map(|link| link.get("cycle"))})
        }
        "comments" => json!({"is_member": true}),
        "cycles" | "modules" => groups::progress(db, row).into(),
        "intakes" => triage::detail(db, row),
        _ => Value::Null,
    })
}

/// A row as it appears inside another.
pub(super) fn brief(row: &Row) -> Value {
    if row.table.brief.is_empty() {
        row.public().into()
    } else {
        row.pick(&row.table.brief).into()
    }
}

pub(super) fn expand(db: &Database, row: &Row, field: &str) -> Value {
    let value = row.get(field);
    let target = db.data.target(row.table, field);
    match (field, target, db.follow(row, field)) {
        ("workspace", ..) => json!({"name": "Acme", "slug": WORKSPACE, "id": value}),
        ("estimate_point", _, None) => json!({"deleted_at": null, "key": null, "description": "",
            "value": "", "created_by": null, "updated_by": null}),
        ("lead" | "cycle" | "module" | "type", ..) => value.clone(),
        // Plane looks for `FIELD_id`, which a plain field does not have.
        (_, None, _) => Value::Null,
        (_, Some(table), _) if value.is_array() => {
            let rows = strings(value).filter_map(|id| db.find(table, id));
            let rows = sorted(db, rows.map(|row| &**row).collect(), "-created_at");
            rows.into_iter().map(brief).collect()
        }
        ("parent", _, None) if db.imitates(Variant::NullParent) => Value::Null,
        (_, _, None) => json!({}),
        ("parent", _, Some(parent)) => json!({"id": parent.id(),
            "sequence_id": parent.get("sequence_id"), "project_id": parent.get("project")}),
        (_, _, Some(other)) => brief(other),
    }
}

/// Rows of `table` in the order that the request asks for, or else in the `usual` one.
pub(super) fn ordered<'a>(
    call: &Call,
    mut rows: Vec<&'a Row>,
    table: &Table,
    usual: &str,
) -> Served<Vec<&'a Row>> {
    let asked = call.request.seen.query.get("order_by");
    let order = asked.map_or(usual, String::as_str);
    let name = order.strip_prefix('-').unwrap_or(order);
    let is_limited = call.db.imitates(Variant::Community14) || call.db.is_paid();
    if is_limited && !table.sortable.iter().any(|allowed| allowed == name) {
        return Ok(sorted(call.db, rows, "-created_at"));
    }
    let field = column(name);
    let is_known = table.blank.contains_key(field)
        || matches!(field, "state__group" | "state__name" | "sort_order");
    if !is_known {
        return Err(Answer::crash());
    }
    if table.blank.get(field).is_some_and(Value::is_array) {
        // Ordering by a list joins its table, which gives a row for each entry.
        let repeat =
            |row: &'a Row| std::iter::repeat_n(row, strings(row.get(field)).count().max(1));
        rows = rows.into_iter().flat_map(repeat).collect();
    }
    Ok(sorted(call.db, rows, order))
}

/// The field behind a database column.
fn column(name: &str) -> &str {
    match name {
        "parent_id" | "state_id" | "project_id" | "created_by_id" => name.trim_end_matches("_id"),
        _ => name,
    }
}

/// Sorts by one field, descending after a `-`. Null counts as greatest, and ties keep their order.
pub(super) fn sorted<'a>(db: &Database, rows: Vec<&'a Row>, order: &str) -> Vec<&'a Row> {
    let field = column(order.strip_prefix('-').unwrap_or(order));
    let rank = |ranks: [&str; 5], value: &str| {
        ranks.iter().take_while(|rank| **rank != value).count() as f64
    };
    let key = |row: &'a Row| match (field, row.get(field)) {
        ("priority", _) => (rank(PRIORITIES, row.text(field)), ""),
        ("state__group" | "state__name" | "state_group", _) => {
            (rank(STATE_GROUPS, db.group(row)), "")
        }
        (_, Value::Number(number)) => (number.as_f64().unwrap_or_default(), ""),
        (_, value) => strings(value)
            .next()
            .map_or((f64::MAX, ""), |text| (0.0, text)),
    };
    let mut keyed: Vec<_> = rows.into_iter().map(|row| (key(row), row)).collect();
    let descending = order.starts_with('-');
    keyed.sort_by(|(a, _), (b, _)| {
        let ordering = a.0.total_cmp(&b.0).then(a.1.cmp(b.1));
        if descending {
            ordering.reverse()
        } else {
            ordering
        }
    });
    keyed.into_iter().map(|(_, row)| row).collect()
}

/// The page that the request asks for, in Plane's envelope.
pub(super) fn page(call: &Call, rows: &[&Row]) -> Served {
    page_of(call, rows, |row| show(call, row))
}

/// The same, with rows as `show` presents them.
pub(super) fn page_of<T>(call: &Call, rows: &[T], show: impl Fn(&T) -> Value) -> Served {
    let refuse = |message| Answer::detail(400, message);
    let usual = if call.table.name == "stickies" {
        20
    } else {
        LARGEST_PAGE
    };
    let size = call
        .request
        .param("per_page")
        .map_or(Ok(usual as isize), str::parse);
    let size = match size.map_err(|_| refuse("Invalid per_page parameter."))? {
        ..=0 => return Err(Answer::crash()),
        size if size.unsigned_abs() <= LARGEST_PAGE => size.unsigned_abs().min(call.page_size),
        _ => return Err(refuse("Invalid per_page value. Cannot exceed 1000.")),
    };
    // The size inside the cursor is ignored.
    let cursor = call.request.param("cursor").unwrap_or("0:0:0").split(':');
    let cursor: Result<Vec<i64>, _> = cursor.map(str::parse).collect();
    let Ok(&[_, number, _]) = cursor.as_deref() else {
        return Err(refuse("Invalid cursor parameter."));
    };
    let index = u32::try_from(number).map_err(|_| refuse("Error in parsing"))?;
    let start = size.saturating_mul(index as usize);
    let shown = rows.iter().skip(start).take(size);
    let shown: Vec<_> = shown.map(show).collect();
    let mut envelope = object(json!({
        "grouped_by": null,
        "sub_grouped_by": null,
        "total_count": rows.len(),
        "next_cursor": format!("{size}:{}:0", number + 1),
        "prev_cursor": format!("{size}:{}:1", number - 1),
        "next_page_results": start + shown.len() < rows.len(),
        "prev_page_results": number > 0,
        "count": shown.len(),
        "total_pages": rows.len().div_ceil(size),
        "total_results": rows.len(),
        "extra_stats": null,
    }));
    envelope.insert("results".to_owned(), shown.into());
    Ok(Answer::json(200, envelope))
}

/// Rewrites the times in a reply for a user whose profile has a time zone.
pub(super) fn localise(reply: &mut Value, user: &Row) {
    let minutes = user.get("utc_offset_minutes").as_i64();
    let Some(Ok(offset)) = minutes.map(|minutes| Offset::from_seconds(minutes as i32 * 60)) else {
        return;
    };
    let mut pending = vec![("", reply)];
    while let Some((name, value)) = pending.pop() {
        match value {
            Value::Array(entries) => pending.extend(entries.iter_mut().map(|entry| ("", entry))),
            Value::Object(fields) => pending.extend(fields.iter_mut().map(|(k, v)| (&**k, v))),
            Value::String(text) if name.ends_with("_at") || name.ends_with("_date") => {
                if let Ok(time) = text.parse::<Timestamp>() {
                    *text = format!("{:.6}", time.display_with_offset(offset));
                }
            }
            _ => {}
        }
    }
}

/// Takes every email out of a reply, but that of `user`.
pub(super) fn hide_emails(reply: &mut Value, user: &Row) {
    match reply {
        Value::Array(entries) => entries
            .iter_mut()
            .for_each(|entry| hide_emails(entry, user)),
        Value::Object(fields) => {
            fields.retain(|name, value| name != "email" || value == user.get("email"));
            fields
                .values_mut()
                .for_each(|value| hide_emails(value, user));
        }
        _ => {}
    }
}
