//! Statuses that mislead, names that collide, and writes that Plane would wrongly accept.

use serde_json::json;

use super::plane::Project;
use super::server::Server;
use super::{assert_has, day, settled};

#[test]
#[ignore = "needs a real Plane"]
fn tells_apart_the_causes_of_a_403() {
    let project = Project::new();
    let item = project.item(json!({"name": "There"}));
    let error = |settings: &[(&str, &str)], key: &str| {
        Server::with(&[&project], settings).error("plane_get_issue", json!({"key": key}))
    };

    let reply = error(&[("PLANE_API_KEY", "not-a-key")], &item.key);
    assert_has(&reply, &["PLANE_API_KEY"]);

    let slug = format!("no-such-{}", project.id);
    let reply = error(&[("PLANE_WORKSPACE", &slug[..24])], &item.key);
    assert_has(&reply, &["workspace", &slug[..24]]);

    // The mistyped identifier is allowed too, so that it is Plane that refuses it.
    let typo = project.identifier.replace("LIVE", "LVIE");
    let allowed = format!("{},{typo}", project.identifier);
    let reply = error(&[("PLANE_PROJECTS", &allowed)], &format!("{typo}-1"));
    assert_has(&reply, &[&typo, &project.identifier]);
}

#[test]
#[ignore = "needs a real Plane"]
fn explains_the_404_of_what_is_archived() {
    let project = Project::new();
    let active = project.item(json!({"name": "Active"}));
    let error = |tool, args| Server::start(&[&project]).error(tool, args);

    if project.plane.can_archive() {
        let archived = project.item(json!({"name": "Archived"}));
        project.send("PATCH", &archived.path, json!({"archived_at": day(0)}));
        let reply = error("plane_get_issue", json!({"key": archived.key}));
        assert_has(&reply, &[&archived.key, "archived"]);
    }

    project.send("POST", "archive/", json!({}));
    let expected = format!("The project {} is archived", project.identifier);
    let reply = error("plane_get_issue", json!({"key": active.key}));
    assert_has(&reply, &[&expected]);
    // Plane would answer 201, and never show the item.
    let args = json!({"project": project.identifier, "title": "Lost"});
    assert_has(&error("plane_create_issue", args), &[&expected]);
    project.send("DELETE", "archive/", json!(null));
    assert_eq!(project.keys("work-items/", |_| true), [active.key]);
}

#[test]
#[ignore = "needs a real Plane"]
fn every_printed_label_comes_back_as_its_row() {
    let project = Project::new();
    let names = ["bug", "Bug", "a, b", "none", "緊急対応", "caf\u{e9}"];
    let ids = names.map(|name| project.label(name));
    let item = project.item(json!({"name": "Labelled"}));
    let mut server = Server::start(&[&project]);

    let printed = server.ok("plane_list_labels", json!({"project": project.identifier}));
    assert_eq!(printed.lines().count(), names.len());
    let mut label = |name: &str| {
        server.update(json!({"key": item.key, "labels": [name]}));
        project.get(&item.path)["labels"].clone()
    };
    for line in printed.lines() {
        let row = names.iter().position(|name| *name == line).unwrap();
        assert_eq!(label(line), json!([ids[row]]), "{line}");
    }
    assert_eq!(label("CAFE\u{301}"), json!([ids[5]]));

    let args = json!({"key": item.key, "labels": ["BUG"]});
    assert_has(&server.error("plane_update_issue", args), &["bug", "Bug"]);
    assert_eq!(project.get(&item.path)["labels"], json!([ids[5]]));
}

#[test]
#[ignore = "needs a real Plane"]
fn contradictions_are_refused_before_any_write() {
    let project = Project::new();
    let parent = project.item(json!({"name": "Epic", "target_date": "2031-03-01"}));
    let child = project.item(json!({"name": "Part", "parent": parent.id}));
    let grandchild = project.item(json!({"name": "Detail", "parent": child.id}));
    let before = settled(project.get(&parent.path));
    let mut server = Server::start(&[&project]);

    for (field, value, expected) in [
        ("start_date", "2031-03-02", "after the target date"),
        ("parent", &parent.key, "its own ancestor"),
        ("parent", &grandchild.key, "its own ancestor"),
        ("state", "Doen", "Done"),
    ] {
        let args = json!({"key": parent.key, "priority": "high", field: value});
        assert_has(&server.error("plane_update_issue", args), &[expected]);
    }
    assert_eq!(settled(project.get(&parent.path)), before);
}

#[test]
#[ignore = "needs a real Plane"]
fn the_allow_list_hides_another_project() {
    let (open, closed) = (Project::new(), Project::new());
    let item = open.item(json!({"name": "Visible"}));
    let hidden = closed.item(json!({"name": "Confidential"}));
    let relation = json!({"relation_type": "blocked_by", "issues": [hidden.id]});
    open.send("POST", &format!("{}relations/", item.path), relation);
    let mut server = Server::start(&[&open]);

    for key in [hidden.key.as_str(), "Confidential"] {
        server.error("plane_update_issue", json!({"key": key, "priority": "low"}));
    }
    assert_eq!(closed.get(&hidden.path)["priority"], "none");
    let args = json!({"key": item.key, "include": ["relations", "history"]});
    let reply = server.ok("plane_get_issue", args);
    assert!(!reply.contains("Confidential") && !reply.contains(&closed.identifier));
    assert_eq!(server.search(json!({"query": "Confidential"})), "0 items");
}

#[test]
#[ignore = "needs a real Plane"]
fn finds_a_parent_by_id_or_link_and_lists_its_children() {
    let project = Project::new();
    let parent = project.item(json!({"name": "Parent"}));
    let child = project.item(json!({"name": "Child", "parent": parent.id}));
    project.item(json!({"name": "Newer, and no child"}));
    let (url, workspace) = (&project.plane.url, &project.plane.workspace);
    let in_email = format!(
        "{url}/{workspace}/projects/{}/issues/{}",
        project.id, parent.id
    );
    let mut server = Server::start(&[&project]);

    for key in [
        parent.id.clone(),
        format!("#{}", parent.key),
        format!("<{in_email}>"),
    ] {
        let reply = server.ok(
            "plane_get_issue",
            json!({"key": key, "include": ["children"]}),
        );
        assert_has(
            &reply,
            &[&format!("  {} | Backlog | Child\ndescription", child.key)],
        );
    }
}
