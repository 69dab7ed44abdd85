//! Many items in one call, and the way back.

use serde_json::{Value, json};

use super::plane::{Plane, Project, keys_of};
use super::server::Server;
use super::{assert_has, column, day, text};

#[test]
#[ignore = "needs a real Plane"]
fn a_specification_becomes_a_tree_with_its_dependencies() {
    let project = Project::new();
    let tree: [(&str, Option<&str>, &[&str]); 9] = [
        ("Cards", None, &[]),
        ("Selling", Some("Cards"), &[]),
        ("Redeeming", Some("Cards"), &["Selling"]),
        ("Designs", Some("Selling"), &[]),
        ("Page", Some("Selling"), &["Codes", "Designs"]),
        ("Codes", Some("Selling"), &[]),
        ("Balance", Some("Redeeming"), &["Codes"]),
        ("Paying", Some("Redeeming"), &["Balance"]),
        ("News", Some("Cards"), &["Paying"]),
    ];
    let items = tree.map(|(title, parent, blockers)| json!({"title": title, "parent": parent, "blocked_by": blockers}));
    let mut server = Server::start(&[&project]);
    server.ok(
        "plane_create_issues",
        json!({"project": project.identifier, "items": items}),
    );

    let rows = project.rows("work-items/");
    assert_eq!(rows.len(), 9);
    let with = |field, value: &Value| rows.iter().find(|row| row[field] == *value);
    for (title, parent, blockers) in tree {
        let row = with("name", &json!(title)).unwrap();
        assert_eq!(
            with("id", &row["parent"]).map(|row| text(&row["name"])),
            parent
        );
        let relations = project.get(&format!("work-items/{}/relations/", text(&row["id"])));
        let stored = relations["blocked_by"].as_array().unwrap().iter();
        let stored = stored.filter_map(|relation| with("id", &relation["issue_id"]));
        assert_eq!(column(stored, "name"), blockers, "{title}");
    }
    let ring = json!({"key": "News", "relation": "blocking", "to": ["Codes"]});
    assert_has(&server.error("plane_link_issue", ring), &["ring"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn reassigns_after_a_preview_and_a_new_process_undoes_that() {
    let project = Project::new();
    let (me, other) = (
        project.plane.me(),
        Plane::with_key("PLANE_LIVE_MEMBER_KEY").me(),
    );
    project.add("members/", json!({"member": other["id"], "role": 15}));
    let (todo, done) = (project.state("Todo"), project.state("Done"));
    let items = [
        ("urgent", &todo),
        ("urgent", &todo),
        ("urgent", &todo),
        ("urgent", &done),
        ("low", &todo),
    ];
    let items = items.map(|(priority, state)| {
        project.item(
            json!({"name": "Task", "priority": priority, "state": state, "assignees": [me["id"]]}),
        )
    });
    let mine = || project.keys("work-items/", |row| row["assignees"] == json!([me["id"]]));
    let comments = || {
        items
            .each_ref()
            .map(|item| project.under(item, "comments").len())
    };
    let mut args = json!({
        "matching": "SELECT key FROM items JOIN assignees USING (key)
                     WHERE person = me() AND priority = 'urgent' AND state_group <> 'completed'",
        "assignees": [other["email"]], "comment": "I am away.",
    });
    let data = tempfile::tempdir().unwrap();
    let start = || {
        Server::with(
            &[&project],
            &[("XDG_DATA_HOME", data.path().to_str().unwrap())],
        )
    };
    let mut server = start();

    assert_has(
        &server.ok("plane_update_issues", args.clone()),
        &["with expect 3"],
    );
    assert_eq!(mine(), keys_of(&items));
    args["expect"] = json!(3);
    server.ok("plane_update_issues", args);
    assert_eq!(
        (mine(), comments()),
        (keys_of(&items[3..]), [1, 1, 1, 0, 0])
    );

    drop(server);
    project.send("PATCH", &items[0].path, json!({"assignees": []}));
    let undone = start().ok("plane_undo", json!({"id": "1", "confirm": true}));
    assert_has(&undone, &[&items[0].key, "changed"]);
    assert_eq!((mine(), comments()), (keys_of(&items[1..]), [0; 5]));
}

#[test]
#[ignore = "needs a real Plane"]
fn archives_a_modules_finished_items_and_restores_one_by_key() {
    let project = Project::new();
    let items = project.items(5);
    for item in &items[..4] {
        project.send("PATCH", &item.path, json!({"state": project.state("Done")}));
    }
    project.fill("module", &project.module("Cart"), &items[1..]);
    let shown = || project.keys("work-items/", |_| true);
    let mut server = Server::start(&[&project]);

    let matching = "SELECT key FROM items JOIN module_items USING (key) WHERE module = 'Cart' AND state_group = 'completed'";
    let args = json!({"matching": matching, "expect": 3, "archived": true});
    if !project.plane.can_archive() {
        assert_has(
            &server.error("plane_update_issues", args),
            &["only its web app"],
        );
        return assert_eq!(shown(), keys_of(&items));
    }
    server.ok("plane_update_issues", args);
    assert_eq!(shown(), [items[0].key.as_str(), &items[4].key]);
    server.update(json!({"key": items[1].key, "archived": false}));
    assert_eq!(
        shown(),
        [items[0].key.as_str(), &items[1].key, &items[4].key]
    );
    server.ok("plane_undo", json!({"id": "1"}));
    assert_eq!(shown(), keys_of(&items));
}

#[test]
#[ignore = "needs a real Plane"]
fn snoozes_one_request_and_marks_another_as_a_duplicate() {
    let project = Project::new();
    let original = project.item(json!({"name": "Known"}));
    let [later, again] = ["Later", "Again"].map(|title| project.request(title));
    let mut server = Server::start(&[&project]);

    server.ok(
        "plane_triage",
        json!({"keys": [later.key], "decision": "snooze", "until": day(30)}),
    );
    server.ok(
        "plane_triage",
        json!({"keys": [again.key], "decision": "duplicate", "of": original.key}),
    );
    let [snoozed, duplicate] =
        [&later, &again].map(|request| project.get(&format!("intake-issues/{}/", request.id)));
    assert_eq!(
        (&snoozed["status"], &text(&snoozed["snoozed_till"])[..10]),
        (&json!(0), &*day(30))
    );
    assert_eq!(
        (&duplicate["status"], &duplicate["duplicate_to"]),
        (&json!(2), &json!(original.id))
    );
    let opened = server.ok("plane_get_issue", json!({"key": later.key}));
    assert_has(
        &opened,
        &[&format!("intake request: snoozed until {}", day(30))],
    );
}
