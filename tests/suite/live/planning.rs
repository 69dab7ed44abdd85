//! A team's day, at one call a task. Editing descriptions is in `texts`.

use serde_json::{Value, json};

use super::plane::{Project, keys_of};
use super::server::Server;
use super::{assert_has, column, day, listed, sorted, strings, text};

#[test]
#[ignore = "needs a real Plane"]
fn counts_urgent_open_items_by_assignee() {
    let project = Project::new();
    let me = project.plane.me();
    let states = ["Todo", "In Progress", "Done"].map(|name| project.state(name));
    for number in 0..14 {
        project.item(json!({
            "name": format!("Task {number}"),
            "state": states[number % 3],
            "priority": if number % 2 == 0 { "urgent" } else { "low" },
            "assignees": if number < 5 { json!([me["id"]]) } else { json!([]) },
        }));
    }
    let count = |assignees: Value| {
        let open = |row: &Value| row["priority"] == "urgent" && row["state"] != states[2];
        let wanted = |row: &Value| open(row) && row["assignees"] == assignees;
        project.keys("work-items/", wanted).len()
    };
    assert_eq!((count(json!([])), count(json!([me["id"]]))), (3, 2));

    let reply = Server::start(&[&project]).search(json!({
        "project": project.identifier, "priority": ["urgent"], "count_by": "assignee",
        "state_groups": ["backlog", "unstarted", "started"],
    }));
    let name = text(&me["display_name"]);
    assert_eq!(reply, format!("5 items, by assignee\n{name}: 2\n(none): 3"));
}

#[test]
#[ignore = "needs a real Plane"]
fn shows_the_current_cycle_what_is_overdue_and_what_is_in_none() {
    let project = Project::new();
    let (current, next) = (project.cycle("Now", -3), project.cycle("Next", 10));
    let done = project.state("Done");
    let items = [
        json!({"name": "Late", "target_date": day(-2), "priority": "high"}),
        json!({"name": "Late but done", "target_date": day(-2), "state": done}),
        json!({"name": "In time", "target_date": day(2)}),
        json!({"name": "Planned", "priority": "high"}),
        json!({"name": "Unplanned", "priority": "high"}),
        json!({"name": "Unimportant"}),
    ]
    .map(|fields| project.item(fields));
    project.fill("cycle", &current, &items[..3]);
    project.fill("cycle", &next, &items[3..4]);
    let mut server = Server::start(&[&project]);

    let reply = server.search(json!({"project": project.identifier, "cycle": "current"}));
    assert_eq!(sorted(listed(&reply)), project.within("cycle", &current));
    let overdue: Vec<_> = reply
        .lines()
        .filter(|line| line.contains("overdue"))
        .collect();
    assert!(matches!(overdue[..], [line] if line.ends_with("| Late")));

    let args = json!({"project": project.identifier, "cycle": "none", "priority": ["high"]});
    assert_eq!(listed(&server.search(args)), [&items[4].key]);

    let reply = server.ok("plane_list_cycles", json!({"project": project.identifier}));
    let now = format!("Now | {} to {} | current | 1 of 3 done", day(-3), day(3));
    assert_has(&reply, &[&now, "upcoming | 0 of 1 done"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn finds_what_was_completed_since_a_day_in_all_projects() {
    let projects = [Project::new(), Project::new()];
    let mut completed = Vec::new();
    for project in &projects {
        for state in ["Done", "Cancelled", "Todo"] {
            project.item(json!({"name": state, "state": project.state(state)}));
        }
        completed.extend(project.keys("work-items/", |row| !row["completed_at"].is_null()));
    }
    assert_eq!(completed.len(), 2);
    let mut server = Server::start(&projects.each_ref());

    let reply = server.search(json!({"completed_since": day(-2)}));
    assert_eq!(sorted(listed(&reply)), sorted(completed));
    assert_eq!(server.search(json!({"completed_since": day(2)})), "0 items");
}

#[test]
#[ignore = "needs a real Plane"]
fn shows_an_item_with_all_around_it() {
    let project = Project::new();
    let item = project.item(json!({"name": "Epic"}));
    let child = project.item(json!({"name": "Part", "parent": item.id}));
    let blocker = project.item(json!({"name": "Obstacle"}));
    project.comment(&item, "<p>Ready when you are</p>");
    let link = json!({"url": "https://docs.invalid/plan", "title": "The plan"});
    project.add(&format!("{}links/", item.path), link);
    let relation = json!({"relation_type": "blocked_by", "issues": [blocker.id]});
    project.send("POST", &format!("{}relations/", item.path), relation);
    let cycle = project.cycle("Now", -3);
    project.fill("cycle", &cycle, std::slice::from_ref(&item));

    let include = ["comments", "children", "relations", "links", "cycle"];
    let args = json!({"key": item.key, "include": include});
    let reply = Server::start(&[&project]).ok("plane_get_issue", args);
    assert_has(
        &reply,
        &[
            &format!("\n  {} | Backlog | Part\n", child.key),
            &format!("blocked_by {} | Backlog | Obstacle\n", blocker.key),
            "https://docs.invalid/plan | The plan",
            "cycle: Now",
            "Ready when you are",
        ],
    );
}

#[test]
#[ignore = "needs a real Plane"]
fn creates_an_item_in_its_place_and_takes_it_out_again() {
    let project = Project::new();
    let parent = project.item(json!({"name": "Epic"}));
    let (cycle, module) = (project.cycle("Now", -3), project.module("Checkout"));
    let (label, me) = (project.label("bug"), project.plane.me());
    let mut server = Server::start(&[&project]);

    server.ok(
        "plane_create_issue",
        json!({
            "project": project.identifier, "title": "Placed", "state": "Done", "labels": ["bug"],
            "assignees": [me["email"]], "parent": parent.key, "cycle": "current",
            "module": "checkout",
        }),
    );
    let stored = &project.rows("work-items/")[0];
    let key = project.key(stored);
    assert_eq!(stored["state"], project.state("Done"));
    assert_eq!(stored["labels"], json!([label]));
    assert_eq!(stored["assignees"], json!([me["id"]]));
    assert_eq!(stored["parent"], parent.id);
    assert_eq!(project.within("cycle", &cycle), [key.as_str()]);
    assert_eq!(project.within("module", &module), [key.as_str()]);

    server.update(json!({"key": key, "clear": ["parent", "cycle", "module"]}));
    assert!(project.rows("work-items/")[0]["parent"].is_null());
    assert_eq!(project.within("cycle", &cycle), [""; 0]);
    assert_eq!(project.within("module", &module), [""; 0]);
}

#[test]
#[ignore = "needs a real Plane"]
fn splits_an_item_into_eight() {
    let project = Project::new();
    let parent = project.item(json!({"name": "Epic"}));
    project.module("Checkout");
    let titles: Vec<_> = (1..=8).map(|number| format!("Part {number}")).collect();
    let parts = titles.iter().enumerate().map(|(index, title)| {
        let state = if index < 3 { "Done" } else { "Todo" };
        json!({"title": title, "state": state, "module": "Checkout"})
    });
    let mut server = Server::start(&[&project]);

    let items: Value = parts.collect();
    let args = json!({"project": project.identifier, "parent": parent.key, "items": items});
    let reply = server.ok("plane_create_issues", args);
    let rows = project.rows("work-items/?order_by=sequence_id");
    assert_eq!(column(&rows[1..], "name"), titles);
    assert_eq!(reply.lines().count(), 8);
    for (line, row) in reply.lines().zip(&rows[1..]) {
        assert_eq!(row["parent"], parent.id);
        assert_has(line, &[&project.key(row), text(&row["name"])]);
    }

    let reply = server.ok("plane_list_modules", json!({"project": project.identifier}));
    assert_has(&reply, &["Checkout", "3 of 8 done"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn moves_many_items_to_another_cycle_despite_a_wrong_key() {
    let project = Project::new();
    let (current, next) = (project.cycle("Now", -3), project.cycle("Next", 10));
    let items = project.items(13);
    project.fill("cycle", &current, &items);
    let (moved, left) = items.split_at(12);
    let wrong = format!("{}-999", project.identifier);
    let mut keys = keys_of(moved);
    keys.insert(5, wrong.clone());
    let mut server = Server::start(&[&project]);

    let args = json!({"keys": keys, "cycle": "Next"});
    for outcome in ["cycle: Now → Next", "no change"] {
        let reply = server.ok("plane_update_issues", args.clone());
        assert_eq!(reply.matches(outcome).count(), 12);
        assert_has(
            &reply,
            &[&format!("{wrong}: failed"), "Incomplete: 1 of 13"],
        );
        assert_eq!(project.within("cycle", &next), keys_of(moved));
        assert_eq!(project.within("cycle", &current), keys_of(left));
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn adds_a_label_and_keeps_the_others() {
    let project = Project::new();
    let [bug, chore, added] = ["bug", "chore", "customer"].map(|name| project.label(name));
    let items = [&bug, &bug, &chore, &bug]
        .map(|label| project.item(json!({"name": "Labelled", "labels": [label]})));
    let mut server = Server::start(&[&project]);

    server.update(json!({"key": items[0].key, "add_labels": ["customer"]}));
    let args = json!({"keys": keys_of(&items[1..]), "add_labels": ["customer"]});
    server.ok("plane_update_issues", args);
    for (item, old) in items.iter().zip([&bug, &bug, &chore, &bug]) {
        let labels = strings(&project.get(&item.path)["labels"]);
        assert_eq!(labels, sorted([old, &added]));
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn closes_an_item_with_a_comment_and_a_link() {
    let project = Project::new();
    let item = project.item(json!({"name": "Fixed"}));
    let url = "https://code.invalid/shop/pull/7";
    let mut server = Server::start(&[&project]);

    server.update(json!({"key": item.key, "state": "Done", "comment": "Merged", "link": url}));
    assert_eq!(project.get(&item.path)["state"], project.state("Done"));
    let comments = column(&project.under(&item, "comments"), "comment_html");
    assert!(matches!(&comments[..], [html] if html.contains(">Merged</p>")));

    let reply = server.ok("plane_link_issue", json!({"key": item.key, "url": url}));
    assert_has(&reply, &["already linked"]);
    assert_eq!(column(&project.under(&item, "links"), "url"), [url]);
}

#[test]
#[ignore = "needs a real Plane"]
fn blocks_an_item_of_another_project_by_title() {
    let (one, two) = (Project::new(), Project::new());
    let title = "Rotate the signing key";
    let blocker = one.item(json!({"name": title}));
    let blocked = two.item(json!({"name": "Release"}));
    let mut server = Server::start(&[&one, &two]);

    let args = |relation| json!({"key": title, "relation": relation, "to": [blocked.key]});
    server.ok("plane_link_issue", args("blocking"));
    // Plane would answer 201 to this, and store nothing.
    let reply = server.error("plane_link_issue", args("duplicate"));
    assert_has(&reply, &["already has the relation blocking"]);

    let relations = two.get(&format!("{}relations/", blocked.path));
    let expected = json!([{"project_id": one.id, "issue_id": blocker.id}]);
    assert_eq!(relations["blocked_by"], expected);
    assert_eq!(relations["blocking"], json!([]));
}

#[test]
#[ignore = "needs a real Plane"]
fn accepts_and_declines_intake_requests() {
    let project = Project::new();
    let [wanted, unwanted] = ["Dark mode", "Comic Sans"].map(|title| project.request(title));
    let mut server = Server::start(&[&project]);
    let here = json!({"project": project.identifier});

    let reply = server.ok("plane_list_intake", here.clone());
    assert_eq!(listed(&reply), [&wanted.key, &unwanted.key]);
    for (key, decision) in [(wanted.key.as_str(), "accept"), ("Comic Sans", "decline")] {
        server.ok("plane_triage", json!({"keys": [key], "decision": decision}));
    }
    let status = |id: &str| project.get(&format!("intake-issues/{id}/"))["status"].clone();
    assert_eq!([status(&wanted.id), status(&unwanted.id)], [1, -1]);
    assert_eq!(project.keys("work-items/", |_| true), [wanted.key]);
    assert_has(&server.ok("plane_list_intake", here), &["0 requests"]);
}
