//! Takes a v1 request through Plane's steps, in Plane's order: route, key, role, budget, handler.

use serde_json::{Value, json};

use super::access::{GUEST, MEMBER, authenticate, project_role, workspace_role};
use super::call::{Call, Ids, Site, route};
use super::database::{Database, Row};
use super::wire::{Answer, Payload, Received, Served};
use super::{Variant, WORKSPACE, crud, files, groups, paid, relations, triage, view};
use crate::catalog::{Edition, Method};

pub(super) fn serve(site: &mut Site, request: &Received) -> Served {
    if site.db.imitates(Variant::Community10) && request.seen.path.contains("/work-items/") {
        return Err(Answer::no_route());
    }
    let (method, ids) = resolve(&site.db, request)?;
    if method.resource == "v1.instance" {
        return Ok(Answer::json(200, instance(&site.db, &request.origin)));
    }
    let user = authenticate(&mut site.db, request.api_key.as_deref())?;
    let mut call = Call {
        table: site.db.data.table(table_name(method)),
        db: &mut site.db,
        request,
        method,
        ids,
        user,
        page_size: site.page_size,
    };
    if !is_permitted(&call) {
        return Err(Answer::forbidden());
    }
    let key = request.api_key.as_deref().unwrap_or_default();
    let budget = site.throttle.admit(key, call.db.now())?;
    let mut answer = handle(&mut call).unwrap_or_else(|refusal| refusal);
    if let Payload::Json(body) = &mut answer.payload {
        view::localise(body, &call.user);
        if call.db.imitates(Variant::Community15) && workspace_role(&call.user) == GUEST {
            view::hide_emails(body, &call.user);
        }
    }
    answer.headers.extend(budget);
    Ok(answer)
}

/// What Plane says of itself.
fn instance(db: &Database, origin: &str) -> Value {
    let (version, edition) = if db.is_paid() {
        ("2.3.0", "PLANE_COMMERCIAL")
    } else if db.imitates(Variant::Community15) {
        ("1.5.3", "PLANE_COMMUNITY")
    } else if db.imitates(Variant::Community14) || db.imitates(Variant::AssetRoute) {
        ("1.4.2", "PLANE_COMMUNITY")
    } else if db.imitates(Variant::Community10) {
        ("1.0.0", "PLANE_COMMUNITY")
    } else {
        ("1.3.1", "PLANE_COMMUNITY")
    };
    json!({
        "config": {"app_base_url": origin, "is_self_managed": true, "file_size_limit": 5_242_880.0},
        "instance": {"instance_name": "demo", "current_version": version, "edition": edition},
    })
}

fn resolve(db: &Database, request: &Received) -> Served<(&'static Method, Ids)> {
    let find = |path: &str| {
        let verb = &request.seen.method;
        let (method, ids) = route(verb, &without_aliases(path)).or_else(|| route(verb, path))?;
        let fits = |(name, id): &(&str, String)| match *name {
            "slug" => true,
            "identifier" => id.contains('-'),
            _ => uuid::Uuid::try_parse(id).is_ok_and(|uuid| uuid.to_string() == *id),
        };
        let is_too_new = method.resource.ends_with(".relations") && !path.contains("/work-items/");
        (ids.iter().all(fits) && !is_too_new && paid::is_routed(db, method))
            .then_some((method, ids))
    };
    let path = &request.seen.path;
    find(path).ok_or_else(|| match find(&format!("{path}/")) {
        Some(_) => Answer::html(301, "").with("location", format!("{path}/")),
        None => Answer::no_route(),
    })
}

/// The path under the names that the catalog knows. Older clients use the others.
fn without_aliases(path: &str) -> String {
    let renamed = path.split('/').map(|segment| match segment {
        "issues" => "work-items",
        "issue-attachments" => "attachments",
        "project-members" => "members",
        other => other,
    });
    renamed.collect::<Vec<_>>().join("/")
}

/// The table that a method works on.
pub(super) fn table_name(method: &'static Method) -> &'static str {
    let resource = method.resource.trim_end_matches(".archived");
    let mut names = resource.rsplit('.');
    match (names.next().unwrap_or_default(), names.next()) {
        ("workItems", Some("cycles")) => "cycleItems",
        ("workItems", Some("modules")) => "moduleItems",
        ("members", Some("workspaces")) => "users",
        ("assets" | "userAssets" | "server", _) => "attachments",
        (name, _) => name,
    }
}

pub(super) fn is_permitted(call: &Call) -> bool {
    let slug = call.path("slug");
    if slug.is_empty() || call.method.name == "search" {
        return true;
    }
    let role = workspace_role(&call.user);
    if slug != WORKSPACE || role == 0 {
        return false;
    }
    let needed = if call.request.is_read() {
        call.table.read
    } else {
        call.table.write
    };
    if let Some((identifier, _)) = call.path("identifier").rsplit_once('-') {
        let mut projects = call.db.rows_with("projects", "identifier", identifier);
        projects.any(|project| project_role(call.db, project.id(), call.user.id()) >= needed)
    } else if !call.path("project").is_empty() {
        call.role() >= needed
    } else if call.table.name == "projects" {
        role >= needed.min(MEMBER)
    } else {
        role >= needed
    }
}

fn handle(call: &mut Call) -> Served {
    let verb = &call.request.seen.method;
    if call.method.verb.to_string() != *verb {
        return Err(Answer::detail(
            405,
            &format!("Method \"{verb}\" not allowed."),
        ));
    }
    match (call.table.name.as_str(), call.method.name.as_str()) {
        _ if call.method.edition != Edition::Community => paid::serve(call),
        ("users", "me") => Ok(Answer::json(200, call.user.public())),
        ("users" | "members", "list") => Ok(people(call)),
        ("members", "retrieve") => {
            let membership = call.find("members", call.target())?;
            let person = call.db.follow(&membership, "member");
            Ok(Answer::json(
                200,
                person.ok_or_else(Answer::no_row)?.public(),
            ))
        }
        ("projects", "summary") => summary(call),
        ("workItems", "search") => search(call),
        ("workItems", "retrieveByIdentifier") => {
            let item = by_key(call.db, call.path("identifier"))?;
            Ok(Answer::json(200, view::show(call, item)))
        }
        ("cycleItems" | "moduleItems", _) => groups::serve(call),
        ("cycles", "transfer") => groups::transfer(call),
        ("intakes", name) if name != "list" => triage::serve(call),
        ("relations", "list") => Ok(relations::list(call)),
        ("relations", _) => relations::create(call),
        ("attachments", _) => files::serve(call),
        ("comments", "create") if call.db.imitates(Variant::CommentError) => {
            crud::serve(call)?;
            Err(Answer::broken_constraint())
        }
        _ => crud::serve(call),
    }
}

/// Both member lists are bare arrays that keep deactivated people, unmarked.
fn people(call: &Call) -> Answer {
    let mut people: Vec<Value> = if call.table.name == "users" {
        let with_role =
            |user: &Row| user.pick(user.table.blank.keys().map(|k| &**k).chain(["role"]));
        call.owned("users")
            .map(|user| with_role(user).into())
            .collect()
    } else {
        let members = call.owned("members");
        let users = members.filter_map(|row| call.db.follow(row, "member"));
        users.map(|user| user.public().into()).collect()
    };
    people.reverse();
    Answer::json(200, people)
}

/// The live work item with a key such as `ACME-130`.
pub(super) fn by_key<'a>(db: &'a Database, key: &str) -> Served<&'a Row> {
    let (identifier, number) = key.rsplit_once('-').ok_or_else(Answer::no_row)?;
    let number: u64 = number.parse().map_err(|_| Answer::crash())?;
    let project = db.rows_with("projects", "identifier", identifier).next();
    let project = project.ok_or_else(Answer::no_row)?.id();
    let mut items = db.rows("workItems").filter(|item| {
        item.number("sequence_id") == number && item.text("project") == project && db.is_live(item)
    });
    match (items.next(), items.next()) {
        (Some(item), None) => Ok(item),
        (None, _) => Err(Answer::no_row()),
        // A PATCH may give two items the same number.
        _ => Err(Answer::crash()),
    }
}

/// The live work items of the projects that the caller has joined.
pub(super) fn readable_items<'a>(call: &'a Call) -> impl Iterator<Item = &'a Row> {
    let projects = call.db.rows("projects").map(|project| project.id());
    let is_joined = |project: &&str| project_role(call.db, project, call.user.id()) > 0;
    let joined: Vec<_> = projects.filter(is_joined).collect();
    let items = call.db.rows("workItems").map(|item| &**item);
    items.filter(move |item| joined.contains(&item.text("project")) && call.db.is_live(item))
}

fn search(call: &Call) -> Served {
    let request = call.request;
    let Some(query) = request
        .param("search")
        .filter(|_| call.path("slug") == WORKSPACE)
    else {
        return Ok(Answer::json(200, json!({"issues": []})));
    };
    let limit = request.param("limit").unwrap_or("10").parse();
    let limit: usize = limit.map_err(|_| Answer::crash())?;
    let query = query.to_lowercase();
    let words = query.split(|c: char| !c.is_alphanumeric() && c != '_');
    let numbers: Vec<u64> = words.filter_map(|word| word.parse().ok()).collect();
    let everywhere = request
        .param("workspace_search")
        .is_some_and(|v| v != "false");
    let only = request.param("project_id").filter(|_| !everywhere);
    let identifier = |item: &Row| {
        let project = call.db.follow(item, "project");
        project.map_or("", |project| project.text("identifier"))
    };
    let found = readable_items(call).filter(|item| {
        only.is_none_or(|project| item.text("project") == project)
            && (item.text("name").to_lowercase().contains(&query)
                || identifier(item).to_lowercase().contains(&query)
                || numbers.contains(&item.number("sequence_id")))
    });
    let found = view::sorted(call.db, found.collect(), "-created_at");
    let shown = found.into_iter().take(limit).map(|item| {
        json!({"name": item.get("name"), "id": item.id(), "sequence_id": item.get("sequence_id"),
            "project__identifier": identifier(item), "project_id": item.get("project"),
            "workspace__slug": WORKSPACE})
    });
    Ok(Answer::json(
        200,
        json!({"issues": shown.collect::<Value>()}),
    ))
}

fn summary(call: &Call) -> Served {
    let mut summary = call.project()?.pick(["id", "name", "identifier"]);
    let wanted = call.request.list("fields");
    let names = "members states labels cycles modules issues intakes pages".split(' ');
    let count = |name| match name {
        "issues" => call
            .owned("workItems")
            .filter(|item| call.db.group(item) != "triage")
            .count(),
        "states" => call
            .owned(name)
            .filter(|state| state.text("group") != "triage")
            .count(),
        _ => call.owned(name).count(),
    };
    let names = names.filter(|name| wanted.is_empty() || wanted.contains(name));
    let counts = names.map(|name| (name, count(name))).collect();
    summary.insert("counts".to_owned(), counts);
    Ok(Answer::json(200, summary))
}
