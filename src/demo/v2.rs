//! API v2 over the same rows. It follows the published contract; no v2 server was observed.
//!
//! Work items have their filters. Tables that v1 describes are shared, with ids under v2's field
//! names. Any other resource is a plain collection that keeps what it is sent.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::access::authenticate;
use super::call::{Call, Ids, Site, route};
use super::database::{Database, Fields, Row, object, stamp};
use super::wire::{Answer, Payload, Received, Served, plain, strings};
use super::{collections, crud, groups, v1, validate, view};
use crate::catalog::{Edition, Method};

/// The tables that v2 reads and writes through v1's rules.
const SHARED: [&str; 9] = [
    "workItems",
    "projects",
    "states",
    "labels",
    "cycles",
    "modules",
    "comments",
    "links",
    "activities",
];

const LARGEST_PAGE: usize = 200;
const DEEPEST_OFFSET: usize = 10_000;

pub(super) fn serve(site: &mut Site, request: &Received) -> Served {
    admit(site, request).map_err(problem)
}

fn admit(site: &mut Site, request: &Received) -> Served {
    let seen = &request.seen;
    let (method, ids) = route(&seen.method, &seen.path).ok_or_else(Answer::no_route)?;
    let key = request.api_key.as_deref().or(request.bearer.as_deref());
    let user = authenticate(&mut site.db, key).map_err(|no| Answer { status: 401, ..no })?;
    if method.verb.to_string() != seen.method {
        return Err(Answer::detail(405, "Method not allowed."));
    }
    let budget = site
        .throttle
        .admit(key.unwrap_or_default(), site.db.now())?;
    let name = v1::table_name(method);
    let is_shared = SHARED.contains(&name)
        && (method
            .counterpart()
            .is_some_and(|twin| twin.edition == Edition::Community)
            || is_item_list(method));
    let mut call = Call {
        table: site.db.data.table(if is_shared { name } else { "" }),
        ids: with_uuids(&site.db, ids),
        db: &mut site.db,
        request,
        method,
        user,
        page_size: site.page_size.min(LARGEST_PAGE),
    };
    let mut answer = handle(&mut call).unwrap_or_else(problem);
    answer.headers.extend(budget);
    Ok(answer)
}

fn is_item_list(method: &Method) -> bool {
    method.resource == "workspaces.workItems"
}

/// Paths may name a project by identifier and a work item by key.
fn with_uuids(db: &Database, mut ids: Ids) -> Ids {
    for (name, value) in &mut ids {
        let row = match *name {
            "project" => db
                .rows("projects")
                .map(|row| &**row)
                .find(|row| row.text("identifier") == value),
            "workItem" => v1::by_key(db, value).ok(),
            _ => None,
        };
        if let Some(row) = row {
            *value = row.id().to_owned();
        }
    }
    ids
}

/// Any refusal, in v2's form.
fn problem(refusal: Answer) -> Answer {
    let kind = match refusal.status {
        400 => "invalid_request",
        401 => "unauthorized",
        403 => "forbidden",
        404 => "not_found",
        405 => "method_not_allowed",
        409 => "conflict",
        415 => "unsupported_media_type",
        429 => "rate_limited",
        _ => "server_error",
    };
    let Payload::Json(body) = &refusal.payload else {
        return refusal;
    };
    let said = ["detail", "error", "error_message"]
        .into_iter()
        .find_map(|key| body.get(key));
    let body = json!({"type": kind, "code": kind, "detail": plain(said.unwrap_or(body))});
    Answer {
        payload: Payload::Json(body),
        ..refusal.with("content-type", "application/problem+json")
    }
}

fn handle(call: &mut Call) -> Served {
    if !v1::is_permitted(call) {
        return Err(Answer::no_row());
    }
    collections::check_path(call)?;
    collections::check_ids(call)?;
    match (v1::table_name(call.method), call.method.name.as_str()) {
        ("cycleItems" | "moduleItems", _) => return groups::bridge(call),
        ("cycles", "transfer") => return groups::transfer(call),
        _ => {}
    }
    let about = call.method.describe();
    let listed =
        |key: &str| -> Vec<&str> { about.get(key).into_iter().flat_map(strings).collect() };
    for key in ["fields", "expand"] {
        let known = listed(key);
        if let Some(value) = call
            .request
            .list(key)
            .iter()
            .find(|value| !known.contains(value))
        {
            return Err(Answer::detail(
                400,
                &format!("Unknown {key} value: {value}."),
            ));
        }
    }
    let form = Form::new(call, listed("fields"));
    let (status, row) = match (call.method.name.as_str(), call.table.name.is_empty()) {
        ("me", _) if call.method.resource == "users" => {
            let mut user = call.user.public();
            user.extend(object(json!({"principal_kind": "api_key", "scopes": []})));
            return Ok(Answer::json(200, user));
        }
        ("list", _) => return list(call, &form, &listed("order_by")),
        ("retrieveByIdentifier", _) => {
            let item = v1::by_key(call.db, call.path("identifier"));
            (200, Arc::new(item.map_err(|_| Answer::no_row())?.clone()))
        }
        ("retrieve", _) => (200, stored(call)?),
        ("create", true) => {
            let (collection, fields) = (collections::of_path(call), validate::sent(call)?);
            (201, collections::insert(call, &collection, fields))
        }
        ("update", true) => (200, call.update(&*stored(call)?, validate::sent(call)?)),
        ("create", false) => (201, crud::create(call, v1_fields(call)?)?),
        ("update", false) => (200, crud::update(call, &*stored(call)?, v1_fields(call)?)?),
        ("delete", _) => return crud::delete(call, &*stored(call)?),
        _ => return Err(Answer::unsupported()),
    };
    Ok(Answer::json(status, form.show(call, &row)))
}

fn is_here(call: &Call, row: &Row) -> bool {
    !call.table.name.is_empty() || collections::holds(&collections::of_path(call), row)
}

fn stored(call: &Call) -> Served<Arc<Row>> {
    let row = call.find(&call.table.name, call.target())?;
    let is_found = is_here(call, &row) && crud::is_shown(call, &row);
    is_found.then_some(row).ok_or_else(Answer::no_row)
}

/// v1's name for a field: `state` for `state_id`, `labels` for `label_ids`.
fn v1_name(call: &Call, name: &str) -> String {
    let list = name.strip_suffix("_ids").map(|stem| format!("{stem}s"));
    let renamed = list.or(name.strip_suffix("_id").map(str::to_owned));
    let known = renamed.filter(|field| call.table.blank.contains_key(field));
    known.unwrap_or(name.to_owned())
}

/// The body, renamed for the v1 method that does the same job and checked against that.
fn v1_fields(call: &Call) -> Served<Fields> {
    let twin = call.method.counterpart().ok_or_else(Answer::unsupported)?;
    let sent = validate::sent(call)?.into_iter();
    let mut sent: Fields = sent
        .map(|(name, value)| (v1_name(call, &name), value))
        .collect();
    sent.insert("project_id".to_owned(), call.path("project").into());
    validate::fields(call, validate::schema_of(twin)?, &sent)
}

/// How rows are shown for one request.
struct Form<'a> {
    /// The fields that the catalog lists for the method.
    known: Vec<&'a str>,
    /// The cycles and the modules of each work item.
    groups: HashMap<(&'static str, String), Vec<String>>,
}

impl<'a> Form<'a> {
    fn new(call: &Call, mut known: Vec<&'a str>) -> Self {
        known.retain(|field| *field != "all");
        let mut groups = HashMap::<_, Vec<_>>::new();
        for group in call.db.rows("cycles").chain(call.db.rows("modules")) {
            let (links, field) = groups::links_of(group);
            for link in call.db.rows_with(links, field, group.id()) {
                let key = (field, link.text("issue").to_owned());
                groups.entry(key).or_default().push(group.id().to_owned());
            }
        }
        Self { known, groups }
    }

    /// A field of a row, by its v2 name or by that of a filter on it.
    fn value(&self, call: &Call, row: &Row, name: &str) -> Value {
        let groups = |field| {
            self.groups
                .get(&(field, row.id().to_owned()))
                .into_iter()
                .flatten()
        };
        match (row.table.name.as_str(), name) {
            ("workItems", "identifier") => call.db.key(row).into(),
            ("workItems", "state_group") => call.db.group(row).into(),
            ("workItems", "cycle_id") => groups("cycle").next().cloned().into(),
            ("workItems", "module_id" | "module_ids") => groups("module").cloned().collect(),
            ("workItems", "assignee_id" | "label_id") => self.value(call, row, &format!("{name}s")),
            // A milestone's `name` filter matches its title.
            (_, "name") if !row.has("name") => row.get("title").clone(),
            (_, "work_item_id") => row.get("issue").clone(),
            _ => row.get(&v1_name(call, name)).clone(),
        }
    }

    fn show(&self, call: &Call, row: &Row) -> Fields {
        let mut shown = if call.table.name.is_empty() {
            collections::shown(row)
        } else {
            let pair = |name: &&str| ((*name).to_owned(), self.value(call, row, name));
            self.known.iter().map(pair).collect()
        };
        let wanted = call.request.list("fields");
        if !wanted.is_empty() && !wanted.contains(&"all") {
            shown.retain(|field, _| field == "id" || wanted.contains(&field.as_str()));
        }
        for field in call.request.list("expand") {
            let table = call.db.data.target(row.table, field.trim_end_matches('s'));
            let table = call.db.data.target(row.table, field).or(table);
            let ids = match field {
                "cycle" => self.value(call, row, "cycle_id"),
                "modules" => self.value(call, row, "module_ids"),
                _ => row.get(field).clone(),
            };
            let rows = strings(&ids).filter_map(|id| call.db.find(table?, id));
            let mut rows = rows.map(|row| view::brief(row));
            let expanded = if ids.is_array() {
                rows.collect()
            } else {
                rows.next().into()
            };
            shown.insert(field.to_owned(), expanded);
        }
        shown
    }

    fn passes(&self, call: &Call, row: &Row, filter: &str, wanted: &str) -> bool {
        if filter == "search" {
            return row
                .text("name")
                .to_lowercase()
                .contains(&wanted.to_lowercase());
        }
        let (name, test) = filter.split_once("__").unwrap_or((filter, "exact"));
        let values: Vec<_> = match self.value(call, row, name) {
            Value::Null => Vec::new(),
            Value::Array(values) => values.iter().map(plain).collect(),
            value => vec![plain(&value)],
        };
        let moment = |text: &str| validate::moment(text).map(stamp);
        let mut each = values.iter();
        match test {
            "isnull" => values.is_empty() == (wanted == "true"),
            "in" => each.any(|value| wanted.split(',').any(|one| one == value)),
            "gte" => each.any(|value| moment(value) >= moment(wanted)),
            "lte" => each.any(|value| moment(value) <= moment(wanted)),
            _ => each.any(|value| value.to_lowercase() == wanted.to_lowercase()),
        }
    }
}

fn list(call: &Call, form: &Form, orders: &[&str]) -> Served {
    let mut rows = if is_item_list(call.method) {
        v1::readable_items(call).collect()
    } else {
        crud::shown_rows(call)
    };
    rows.retain(|row| is_here(call, row));
    let filters = call
        .method
        .names_at(&["params", "filters"])
        .unwrap_or_default();
    for filter in filters {
        let Some(wanted) = call.request.param(&filter.name) else {
            continue;
        };
        let choices = match filter.name.trim_end_matches("__in") {
            "priority" => Some(view::PRIORITIES),
            "state_group" => Some(view::STATE_GROUPS),
            _ => None,
        };
        let is_valid = |one| one == "triage" || choices.is_none_or(|all| all.contains(&one));
        if !wanted.split(',').all(is_valid) {
            return Err(Answer::detail(
                400,
                &format!("Invalid value for {}.", filter.name),
            ));
        }
        rows.retain(|row| form.passes(call, row, &filter.name, wanted));
    }
    // An unknown order is ignored.
    let asked = call.request.list("order_by");
    let order = asked.into_iter().find(|order| orders.contains(order));
    let rows = view::sorted(call.db, rows, order.unwrap_or("-created_at"));
    page(call, form, &rows)
}

fn page(call: &Call, form: &Form, rows: &[&Row]) -> Served {
    let request = call.request;
    let number = |name, usual: usize| {
        let number = request.param(name).map_or(Ok(usual), str::parse);
        number.map_err(|_| Answer::detail(400, &format!("Invalid value for {name}.")))
    };
    let size = number("per_page", 50)?.clamp(1, call.page_size);
    let by_cursor = request.param("paginate") == Some("cursor");
    let start = number(if by_cursor { "cursor" } else { "offset" }, 0)?;
    if start > DEEPEST_OFFSET && !by_cursor {
        return Err(Answer::detail(400, "offset may be 10000 at most."));
    }
    let next = Some(start.saturating_add(size)).filter(|next| *next < rows.len());
    let mut envelope = object(if by_cursor {
        json!({"next_cursor": next.map(|next| next.to_string()), "has_more": next.is_some(),
            "pagination": {"style": "cursor"}})
    } else {
        json!({"next": next, "previous": (start > 0).then(|| start.saturating_sub(size)),
            "total_count": rows.len(), "pagination": {"style": "offset"}})
    });
    if request.param("count") == Some("false") {
        envelope.shift_remove("total_count");
    }
    let shown = rows.iter().skip(start).take(size);
    envelope.insert(
        "data".to_owned(),
        shown.map(|row| form.show(call, row)).collect(),
    );
    Ok(Answer::json(200, envelope))
}
