//! A running server notices what others do between its calls.

use std::time::Duration;

use serde_json::{Value, json};

use super::plane::Project;
use super::server::Server;
use super::{day, listed, sorted};

#[test]
#[ignore = "needs a real Plane"]
fn kept_rows_follow_edits_deletions_and_archiving() {
    let project = Project::new();
    // More items than a refresh asks for, and older than its margin, so that it has to merge.
    let items = project.items(30);
    std::thread::sleep(Duration::from_secs(7));
    let mut server = Server::start(&[&project]);
    let mut agrees = |count: usize| {
        let reply = server.search(json!({"project": project.identifier, "limit": 200}));
        let shown = reply.lines().skip(1).map(|line| {
            let cells: Vec<_> = line.split(" | ").collect();
            format!("{} {}", cells[0], json!(cells.last()))
        });
        let rows = project.rows("work-items/?fields=sequence_id,name");
        let stored = rows
            .iter()
            .map(|row| format!("{} {}", project.key(row), row["name"]));
        assert_eq!(sorted(shown), sorted(stored));
        assert_eq!(rows.len(), count);
    };
    agrees(30);

    project.send("PATCH", &items[0].path, json!({"name": "Renamed"}));
    agrees(30);
    project.item(json!({"name": "Added"}));
    agrees(31);
    project.send("DELETE", &items[1].path, Value::Null);
    agrees(30);
    if project.plane.can_archive() {
        project.send("PATCH", &items[2].path, json!({"archived_at": day(0)}));
        agrees(29);
        project.send("PATCH", &items[2].path, json!({"archived_at": null}));
        agrees(30);
    }

    // Together these two leave Plane's count as it was.
    project.send("DELETE", &items[3].path, Value::Null);
    project.item(json!({"name": "Replacement"}));
    agrees(30);
}

#[test]
#[ignore = "needs a real Plane"]
fn a_name_newer_than_the_cache_is_found() {
    let project = Project::new();
    let item = project.item(json!({"name": "Labelled"}));
    project.label("old");
    let mut server = Server::start(&[&project]);
    let with = |label| json!({"project": project.identifier, "labels": [label]});
    assert_eq!(server.search(with("old")), "0 items");

    let label = project.label("new");
    project.send("PATCH", &item.path, json!({"labels": [label]}));
    assert_eq!(listed(&server.search(with("new"))), [&item.key]);
}

#[test]
#[ignore = "needs a real Plane"]
fn kept_rows_follow_a_regrouped_state() {
    let project = Project::new();
    project.items(30);
    std::thread::sleep(Duration::from_secs(7));
    let mut server = Server::start(&[&project]);
    let backlog =
        json!({"project": project.identifier, "state_groups": ["backlog"], "count_by": "state"});
    assert_eq!(
        server.search(backlog.clone()),
        "30 items, by state\nBacklog: 30"
    );

    let args =
        json!({"project": project.identifier, "state": "Backlog", "data": {"group": "started"}});
    let resource = "v1.workspaces.projects.states";
    server.ok(
        "plane_call",
        json!({"resource": resource, "method": "update", "args": args}),
    );
    assert_eq!(server.search(backlog), "0 items, by state");
}

#[test]
#[ignore = "needs a real Plane"]
fn a_search_finds_the_items_of_a_project_that_is_newer_than_the_cache() {
    let first = Project::new();
    let mut server = Server::with(&[&first], &[("PLANE_PROJECTS", "")]);
    let search = json!({"query": first.identifier});
    assert_eq!(listed(&server.search(search.clone())), [""; 0]);

    let second = Project::new();
    let item = second.item(json!({"name": format!("Follows {}", first.identifier)}));
    assert_eq!(listed(&server.search(search)), [item.key]);
}
