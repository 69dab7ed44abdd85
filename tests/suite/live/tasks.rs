//! The 13 task tools.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::plane::Project;
use super::server::Server;
use super::{assert_has, column, listed, sorted, strings, text};

/// A GIF of one pixel. Its second byte of colour tells two apart.
pub fn pixel(green: u8) -> Vec<u8> {
    let header = b"GIF89a\x01\0\x01\0\x80\0\0\0";
    let rest = b"\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    [header.as_slice(), &[green], rest].concat()
}

#[test]
#[ignore = "needs a real Plane"]
fn lists_the_user_projects_states_labels_and_members() {
    let project = Project::new();
    project.label("bug");
    project.label("chore");
    let review = json!({"name": "Review", "color": "#123456", "group": "started"});
    project.add("states/", review);
    let me = project.plane.me();
    let person = format!("{} <{}>", text(&me["display_name"]), text(&me["email"]));
    let mut server = Server::start(&[&project]);

    let reply = server.ok("plane_whoami", json!({}));
    assert_has(
        &reply,
        &[&person, &project.plane.workspace, &project.plane.url],
    );
    let reply = server.ok("plane_list_projects", json!({}));
    assert_eq!(reply, format!("{} | {}", project.identifier, project.name));

    let by_name = json!({"project": project.name});
    let reply = server.ok("plane_list_states", by_name.clone());
    let shown = reply.lines().map(|line| line.trim_end_matches(", default"));
    let states = project.rows("states/");
    let stored = states
        .iter()
        .map(|state| format!("{} | {}", text(&state["name"]), text(&state["group"])));
    assert_eq!(sorted(shown), sorted(stored));
    assert_has(&reply, &["Review | started\nDone | completed"]);

    let reply = server.ok("plane_list_labels", by_name.clone());
    assert_eq!(reply, "bug\nchore");
    assert_eq!(server.ok("plane_list_members", by_name), person);
}

#[test]
#[ignore = "needs a real Plane"]
fn creates_shows_and_updates_an_item() {
    let project = Project::new();
    let (bug, chore) = (project.label("bug"), project.label("chore"));
    let me = project.plane.me();
    let mut server = Server::start(&[&project]);

    let reply = server.ok(
        "plane_create_issue",
        json!({
            "project": project.identifier, "title": "Totals go negative",
            "description": "First line\nSecond line", "state": "todo", "priority": "high",
            "labels": ["bug"], "start_date": "2031-03-01", "target_date": "2031-03-09",
        }),
    );
    let rows = project.rows("work-items/");
    assert_eq!(column(&rows, "name"), ["Totals go negative"]);
    let (made, key) = (&rows[0], project.key(&rows[0]));
    assert_has(&reply, &[&format!("Created {key}"), "state: Todo"]);
    assert_eq!(made["state"], project.state("Todo"));
    assert_eq!(made["priority"], "high");
    assert_eq!(made["assignees"], json!([me["id"]]));
    assert_eq!(made["labels"], json!([bug]));
    assert_eq!(made["start_date"], "2031-03-01");
    assert_eq!(made["target_date"], "2031-03-09");
    let html = text(&made["description_html"]);
    assert_has(html, &[">First line</p>", ">Second line</p>"]);

    let shown = server.ok("plane_get_issue", json!({"key": key}));
    let fields = ["state: Todo (unstarted)", "labels: bug", "2031-03-09"];
    assert_has(&shown, &fields);
    assert_has(&shown, &[text(&me["email"]), "First line\n\nSecond line"]);
    let url = shown.lines().find_map(|line| line.strip_prefix("url: "));
    for name in [&key.to_lowercase(), url.unwrap(), "Totals go negative"] {
        assert_eq!(server.ok("plane_get_issue", json!({"key": name})), shown);
    }

    let reply = server.update(json!({
        "key": key, "title": "Totals go below zero", "state": "In Progress",
        "labels": ["chore"], "target_date": null,
    }));
    assert_has(
        &reply,
        &["Todo → In Progress", "bug → chore", "2031-03-09 → (none)"],
    );
    let stored = &project.rows("work-items/")[0];
    assert_eq!(stored["name"], "Totals go below zero");
    assert_eq!(stored["state"], project.state("In Progress"));
    assert_eq!(strings(&stored["labels"]), [chore]);
    assert!(stored["target_date"].is_null());
    for kept in ["priority", "assignees", "start_date", "description_html"] {
        assert_eq!(stored[kept], made[kept], "{kept}");
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn an_item_for_nobody_escapes_the_default_assignee() {
    let project = Project::new();
    let me = project.plane.me();
    project.send("PATCH", "", json!({"default_assignee": me["id"]}));
    let plain = project.item(json!({"name": "Plain", "assignees": []}));
    assert_eq!(project.get(&plain.path)["assignees"], json!([me["id"]]));

    let args = json!({"project": project.identifier, "title": "Unowned", "assignees": []});
    Server::start(&[&project]).ok("plane_create_issue", args);
    let rows = project.rows("work-items/");
    let unowned = rows.iter().filter(|row| row["assignees"] == json!([]));
    assert_eq!(column(unowned, "name"), ["Unowned"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn finds_my_items_and_items_by_their_words() {
    let (one, two) = (Project::new(), Project::new());
    let mine = json!([one.plane.me()["id"]]);
    let done = one.state("Done");
    let titled = one.item(json!({"name": "Login loops", "assignees": mine}));
    let described = one.item(json!({
        "name": "Session ends", "description_html": "<p>after <strong>LOG</strong>in</p>",
    }));
    let markup = r#"<p class="login">Nothing of the kind</p>"#;
    one.item(json!({"name": "Markup only", "description_html": markup}));
    let closed = one.item(json!({"name": "Old login", "assignees": mine, "state": done}));
    let elsewhere = two.item(json!({"name": "Login page", "assignees": mine}));
    let mut server = Server::start(&[&one, &two]);

    let reply = server.ok("plane_list_my_issues", json!({}));
    assert_eq!(
        sorted(listed(&reply)),
        sorted([&elsewhere.key, &titled.key])
    );
    let args = json!({"project": one.identifier, "state_groups": ["completed"]});
    let reply = server.ok("plane_list_my_issues", args);
    assert_eq!(listed(&reply), [&closed.key]);

    let reply =
        server.search(json!({"project": one.identifier, "query": "login", "sort": "created"}));
    assert_eq!(listed(&reply), [&closed.key, &described.key, &titled.key]);
    let reply =
        server.search(json!({"query": "login", "assignee": "me", "sort": "created", "limit": 2}));
    assert_has(&reply, &["1 to 2 of 3 items"]);
    assert_eq!(listed(&reply), [&elsewhere.key, &closed.key]);
}

#[test]
#[ignore = "needs a real Plane"]
fn adds_comments_and_lists_them_oldest_first() {
    let project = Project::new();
    let item = project.item(json!({"name": "Discussed"}));
    project.comment(&item, "<p>Seen on <em>staging</em></p>");
    let me = project.plane.me();
    let mut server = Server::start(&[&project]);

    let plain = json!({"key": item.key, "text": "**not bold**"});
    server.ok("plane_add_comment", plain);
    let marked = json!({"key": item.key, "text": "**bold**", "format": "markdown"});
    server.ok("plane_add_comment", marked);
    let stored = project.under(&item, "comments");
    assert_eq!(column(&stored, "actor"), [text(&me["id"]); 3]);
    assert_has(text(&stored[0]["comment_html"]), &["<strong>bold</strong>"]);
    assert_has(text(&stored[1]["comment_html"]), &[">**not bold**</p>"]);

    let reply = server.ok("plane_list_comments", json!({"key": item.key}));
    assert_has(&reply, &["3 comments", text(&me["display_name"])]);
    let texts = reply.lines().filter_map(|line| line.strip_prefix("  "));
    assert_eq!(
        texts.collect::<Vec<_>>(),
        ["Seen on *staging*", r"\*\*not bold\*\*", "**bold**"]
    );
}

#[test]
#[ignore = "needs a real Plane"]
fn saves_images_and_attachments_byte_for_byte() {
    let project = Project::new();
    let item = project.item(json!({"name": "Pictured"}));
    let [described, commented] = [1, 2].map(|green| {
        let asset = project.upload(&item, "shot.gif", "image/gif", &pixel(green));
        format!(r#"<image-component src="{asset}"></image-component>"#)
    });
    project.upload(&item, "run.log", "text/plain", b"exit 3\n");
    let html = format!(r#"{described}<img src="https://images.invalid/far.png">"#);
    project.send("PATCH", &item.path, json!({"description_html": html}));
    project.comment(&item, &commented);
    let mut server = Server::start(&[&project]);

    let dir = server.sandbox.path("saved");
    let args = json!({"key": item.key, "dir": dir, "attachments": true});
    let reply = server.ok("plane_get_issue_images", args);
    assert_has(&reply, &["image-1.gif", "[image 2] external, not fetched"]);
    let saved = |name| std::fs::read(dir.join(name)).unwrap();
    assert_eq!(saved("image-1.gif"), pixel(1));
    assert_eq!(saved("image-3.gif"), pixel(2));
    assert_eq!(saved("attachment-run.log"), b"exit 3\n");

    let args = json!({"key": item.key, "inline": true});
    let result = server.call("plane_get_issue_images", args);
    let blocks = result["content"].as_array().unwrap().iter();
    let images = blocks
        .filter(|block| block["mimeType"] == "image/gif")
        .map(|block| BASE64_STANDARD.decode(text(&block["data"])).unwrap());
    assert_eq!(images.collect::<Vec<_>>(), [pixel(1), pixel(2)]);
}
