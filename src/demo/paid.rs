//! The v1 routes that Community Edition 1.3.1 lacks. They follow Plane's SDK and API reference, and
//! have not been compared with a server.

use std::sync::Arc;

use serde_json::{Value, json};

use super::call::Call;
use super::collections::{self, TABLE};
use super::database::{Database, Fields, Row, object};
use super::wire::{Answer, Served, strings};
use super::{Variant, WORKSPACE, crud, html, triage, validate, view};
use crate::catalog::{Edition, Method};

const TYPE_PROPERTIES: &str = "workspaces.projects.workItemTypes.properties";

/// Whether the imitated Plane has a method's route.
pub(super) fn is_routed(db: &Database, method: &Method) -> bool {
    match method.edition {
        Edition::Community => true,
        _ if db.is_paid() => true,
        Edition::Community14 => db.imitates(Variant::Community14),
        Edition::Paid => false,
    }
}

pub(super) fn serve(call: &mut Call) -> Served {
    let (method, name) = (call.method, call.method.name.as_str());
    let resource = method.resource.trim_start_matches("v1.");
    match (name, method.rows.as_str()) {
        ("listLite", _) => return lite_list(call),
        ("updateStatus", "intakes") => return triage::serve(call),
        _ if call.db.imitates(Variant::FreePlan) => {
            return Err(Answer::error(402, "Payment required"));
        }
        _ => {}
    }
    collections::check_path(call)?;
    collections::check_ids(call)?;
    // A type's properties are among its project's.
    let collection = match resource {
        TYPE_PROPERTIES => format!(
            "workspaces.projects.workItemProperties/{WORKSPACE}/{}",
            call.path("project")
        ),
        _ => collections::of_path(call),
    };
    let names_a_row = method.path.ends_with("}/");
    match (name, method.rows.as_str()) {
        (_, "propertyValues") if !call.path("workItem").is_empty() => value(call, &collection),
        ("list", "workItems") if method.sibling(crate::catalog::Verb::Post).is_some() => {
            linked_items(call, &collection)
        }
        ("add", "workItems") => link_items(call, &collection),
        ("list", "workItems" | "archived") => Err(Answer::unsupported()),
        ("list", "options") => listing(call, &options_of(call, &collection)?, Value::clone),
        ("list", _) => list(call, &collection),
        ("create", _) => {
            let fields = new_fields(call)?;
            let row = collections::insert(call, &collection, fields);
            Ok(Answer::json(201, collections::shown(&row)))
        }
        ("archive" | "unarchive", "pages") => {
            let archived_at = (name == "archive").then(|| call.db.tick());
            call.update(
                &*stored(call, &collection)?,
                json!({"archived_at": archived_at}),
            );
            Ok(Answer::empty(204))
        }
        ("retrieve", _) if names_a_row => Ok(Answer::json(
            200,
            collections::shown(&*stored(call, &collection)?),
        )),
        ("update", _) if names_a_row => {
            let row = stored(call, &collection)?;
            if row.has("is_locked") || row.has("archived_at") {
                return Err(Answer::error(400, "The page is locked or archived"));
            }
            let row = call.update(&row, body(call)?);
            Ok(Answer::json(200, collections::shown(&row)))
        }
        ("delete", _) if names_a_row => crud::delete(call, &*stored(call, &collection)?),
        _ => Err(Answer::unsupported()),
    }
}

fn stored(call: &Call, collection: &str) -> Served<Arc<Row>> {
    let mut rows = collections::rows(call, collection);
    let row = rows.find(|row| row.id() == call.target());
    row.cloned().ok_or_else(Answer::no_row)
}

fn body(call: &Call) -> Served<Fields> {
    let mut fields = validate::body(call)?;
    if let Some(Value::String(text)) = fields.get_mut("description_html") {
        *text = html::sanitise(text, &call.db.data.html);
    }
    Ok(fields)
}

fn new_fields(call: &mut Call) -> Served<Fields> {
    let mut fields = body(call)?;
    let options = fields.get_mut("options").and_then(Value::as_array_mut);
    for option in options
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
    {
        option.insert("id".to_owned(), call.db.next_id("options").into());
    }
    if !call.path("type").is_empty() {
        fields.insert("issue_type".to_owned(), call.path("type").into());
    }
    Ok(fields)
}

fn list(call: &Call, collection: &str) -> Served {
    let of_type = |row: &&Arc<Row>| {
        call.path("type").is_empty() || row.text("issue_type") == call.path("type")
    };
    let rows: Vec<_> = collections::rows(call, collection)
        .filter(of_type)
        .collect();
    let show = |row: &&Arc<Row>| {
        let mut shown = collections::shown(row);
        if call.method.rows == "pages" {
            shown.shift_remove("description_html");
        }
        Value::from(shown)
    };
    listing(call, &rows, show)
}

/// The options that a property was created with, and those added since.
fn options_of(call: &Call, collection: &str) -> Served<Vec<Value>> {
    let property = call.find(TABLE, call.path("property"))?;
    let first = property.get("options").as_array().into_iter().flatten();
    let added = collections::rows(call, collection).map(|row| collections::shown(row).into());
    Ok(first.cloned().chain(added).collect())
}

/// A page of `rows`, or all of them if the route has no pages.
fn listing<T>(call: &Call, rows: &[T], show: impl Fn(&T) -> Value) -> Served {
    match call.method.is_paged() {
        true => view::page_of(call, rows, show),
        false => Ok(Answer::json(200, rows.iter().map(show).collect::<Value>())),
    }
}

fn lite_list(call: &Call) -> Served {
    let rows = crud::shown_rows(call).into_iter();
    let rows = rows.map(|row| call.db.follow(row, "member").map_or(row, |user| user));
    listing(call, &rows.collect::<Vec<_>>(), |row| view::brief(row))
}

fn link_items(call: &mut Call, collection: &str) -> Served {
    let sent = validate::sent(call)?;
    let request = call.request.param("customer_request_id");
    let mut linked = Vec::new();
    for item in sent.values().flat_map(strings) {
        let item = call.find("workItems", item)?;
        let link = json!({"issue": item.id(), "customer_request": request});
        collections::insert(call, collection, object(link));
        linked.push(Value::from(item.pick(["id", "name", "sequence_id"])));
    }
    Ok(Answer::json(201, json!({"linked_issues": linked})))
}

fn linked_items(call: &Call, collection: &str) -> Served {
    let request = call.request.param("customer_request_id");
    let links = collections::rows(call, collection);
    let links = links.filter(|link| request.is_none_or(|id| link.text("customer_request") == id));
    let items: Vec<_> = links
        .filter_map(|link| call.db.follow(link, "issue"))
        .collect();
    listing(call, &items, |item| {
        item.pick(["id", "name", "sequence_id"]).into()
    })
}

/// The value of one property on one work item. Several values come as a list of rows.
fn value(call: &mut Call, collection: &str) -> Served {
    let old = collections::rows(call, collection).next().cloned();
    let property = call.find(TABLE, call.path("property"))?;
    let sent = call.request.sent("value").into_iter();
    if property.text("property_type") == "OPTION"
        && !sent.flat_map(strings).all(|id| call.db.knows(id))
    {
        return Err(Answer::detail(400, "value: Must be the id of an option."));
    }
    let row = match (call.method.name.as_str(), old) {
        ("create", None) => collections::insert(call, collection, validate::body(call)?),
        (_, None) => return Err(Answer::no_row()),
        ("retrieve", Some(row)) => row,
        ("delete", Some(row)) => return crud::delete(call, &row),
        (_, Some(row)) => call.update(&row, validate::body(call)?),
    };
    let show = |value: &Value| json!({"id": row.id(), "property_id": property.id(), "issue_id": call.path("workItem"), "value": value});
    Ok(Answer::json(
        200,
        match row.get("value") {
            Value::Array(values) => values.iter().map(show).collect(),
            value => show(value),
        },
    ))
}
