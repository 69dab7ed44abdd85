//! A team lead's week, at one call a job.

use serde_json::{Value, json};

use super::plane::{Plane, Project, keys_of};
use super::server::Server;
use super::{assert_has, column, day, strings, text};

#[test]
#[ignore = "needs a real Plane"]
fn sets_up_a_project_and_changes_nothing_the_second_time() {
    let other = Project::new();
    let (me, member) = (
        other.plane.me(),
        Plane::with_key("PLANE_LIVE_MEMBER_KEY").me(),
    );
    let mut people = other.plane.people();
    people.retain(|one| one["role"] != 5 && one["id"] != me["id"]);
    let members: Vec<_> = people
        .iter()
        .map(|one| json!({"person": one["email"]}))
        .collect();
    let identifier = format!("{}B", other.identifier);
    let args = json!({
        "project": identifier, "create": true, "name": format!("{} B", other.name),
        "lead": member["email"], "intake": true, "members": members,
        "states": [{"name": "In Review", "group": "started"}, {"name": "Blocked", "group": "started"}],
        "labels": [{"name": "a", "color": "#ff0000"}, {"name": "b"}, {"name": "c"}, {"name": "d"}, {"name": "e"}],
        "modules": [{"name": "Cart", "status": "in-progress", "lead": "me"}, {"name": "Search", "target_date": day(9)}],
        "cycles": [
            {"name": "Sprint 1", "start_date": day(0), "end_date": day(13)},
            {"name": "Sprint 2", "start_date": day(14), "end_date": day(27)},
        ],
    });
    let mut server = Server::with(&[&other], &[("PLANE_PROJECTS", "")]);

    let result = server.call("plane_save_project", args.clone());
    let project = Project::adopt(&identifier);
    assert_ne!(result["isError"], true);
    let names = |list| column(&project.rows(list), "name").join(", ");
    assert_eq!(
        names("states/"),
        "Backlog, Blocked, Cancelled, Done, In Progress, In Review, Todo"
    );
    assert_eq!(names("labels/"), "a, b, c, d, e");
    assert_eq!(names("modules/"), "Cart, Search");
    assert_eq!(names("cycles/?cycle_view=current"), "Sprint 1");
    assert_eq!(names("cycles/?cycle_view=upcoming"), "Sprint 2");
    assert_eq!(project.rows("members/").len(), people.len() + 1);
    assert_eq!(project.get("")["project_lead"], member["id"]);
    let assigned = project.item(json!({"name": "Theirs", "assignees": [member["id"]]}));
    assert_eq!(
        project.get(&assigned.path)["assignees"],
        json!([member["id"]])
    );
    project.request("Intake works");

    assert_has(
        &server.ok("plane_save_project", args),
        &["is like that already"],
    );
}

#[test]
#[ignore = "needs a real Plane"]
fn closes_a_cycle_once_and_keeps_its_counts() {
    let project = Project::new();
    let (current, next) = (project.cycle("Now", -3), project.cycle("Next", 4));
    let items = project.items(4);
    project.send(
        "PATCH",
        &items[0].path,
        json!({"state": project.state("Done")}),
    );
    project.fill("cycle", &current, &items);
    let mut server = Server::start(&[&project]);
    let mut args = json!({"project": project.identifier});

    assert_has(
        &server.error("plane_close_cycle", args.clone()),
        &["3 unfinished items to Next"],
    );
    assert_eq!(project.within("cycle", &current), keys_of(&items));
    args["confirm"] = json!(true);
    server.ok("plane_close_cycle", args.clone());
    assert_eq!(project.within("cycle", &next), keys_of(&items[1..]));
    assert_eq!(
        column(&project.rows("cycles/?cycle_view=completed"), "name"),
        ["Now"]
    );

    args["cycle"] = json!("Now");
    assert_has(&server.ok("plane_close_cycle", args), &["closed already"]);
    let cycles = server.ok("plane_list_cycles", json!({"project": project.identifier}));
    assert_has(&cycles, &["ended | 1 of 4 done, 3 moved on"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn renames_a_label_and_merges_two() {
    let project = Project::new();
    let [bug, defect, ui] = ["bug", "defect", "ui"].map(|name| project.label(name));
    let items = [json!([defect]), json!([bug, defect])]
        .map(|labels| project.item(json!({"name": "Item", "labels": labels})));
    let labels =
        json!([{"name": "ui", "rename": "design"}, {"name": "defect", "merge_into": "bug"}]);

    let args = json!({"project": project.identifier, "labels": labels, "confirm": true});
    Server::start(&[&project]).ok("plane_save_project", args);
    assert_eq!(column(&project.rows("labels/"), "name"), ["bug", "design"]);
    assert_eq!(project.get(&format!("labels/{ui}/"))["name"], "design");
    for item in &items {
        assert_eq!(strings(&project.get(&item.path)["labels"]), [bug.as_str()]);
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn fixes_one_comment_and_deletes_another() {
    let project = Project::new();
    let item = project.item(json!({"name": "Discussed"}));
    project.comment(&item, "<p>This is <strong>teh</strong> cause.</p>");
    project.comment(&item, "<p>Wrong item, sorry.</p>");
    let mut server = Server::start(&[&project]);

    let fixed = json!({"key": item.key, "comment": "teh cause", "text": "This is **the** cause."});
    server.ok("plane_edit_comment", fixed);
    server.ok(
        "plane_delete",
        json!({"key": item.key, "comment": "sorry", "confirm": true}),
    );
    let left = column(&project.under(&item, "comments"), "comment_html");
    assert_eq!(left, ["<p>This is <strong>the</strong> cause.</p>"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn deletes_each_kind_of_thing_and_nothing_else() {
    let project = Project::new();
    let [kept, parent] = ["Kept", "Parent"].map(|name| project.item(json!({"name": name})));
    let child = project.item(json!({"name": "Child", "parent": parent.id}));
    project.add(
        &format!("{}links/", kept.path),
        json!({"url": "https://example.com/a"}),
    );
    project.upload(&kept, "trace.txt", "text/plain", b"trace");
    project.label("old");
    project.fill(
        "cycle",
        &project.cycle("Now", -3),
        std::slice::from_ref(&kept),
    );
    project.module("Cart");
    let mut server = Server::start(&[&project]);
    let mut delete = |mut args: Value| {
        args["confirm"] = json!(true);
        server.ok("plane_delete", args)
    };

    delete(json!({"key": kept.key, "link": "https://example.com/a"}));
    delete(json!({"key": kept.key, "attachment": "trace.txt"}));
    assert_eq!(
        (
            project.under(&kept, "links").len(),
            project.under(&kept, "attachments").len()
        ),
        (0, 0)
    );
    for (kind, name, left) in [
        ("label", "old", 0),
        ("state", "Todo", 4),
        ("cycle", "Now", 0),
        ("module", "Cart", 0),
    ] {
        delete(json!({"project": project.identifier, kind: name}));
        assert_eq!(project.rows(&format!("{kind}s/")).len(), left, "{kind}");
    }
    assert_has(&delete(json!({"key": parent.key})), &[&child.key]);
    // Plane's worker deletes the sub-items a moment later.
    assert_eq!(
        project.keys("work-items/", |row| row["id"] != child.id),
        [kept.key]
    );
}

#[test]
#[ignore = "needs a real Plane"]
fn moves_an_item_with_its_image_file_comment_and_link() {
    const PNG: &[u8] = b"\x89PNG\r\n\x1a\nan image";
    let (from, to) = (Project::new(), Project::new());
    let labels = ["bug", "only here"].map(|name| from.label(name));
    let bug = to.label("bug");
    let item =
        from.item(json!({"name": "Misfiled", "state": from.state("Todo"), "labels": labels}));
    let image = from.upload(&item, "shot.png", "image/png", PNG);
    from.upload(&item, "trace.txt", "text/plain", b"trace");
    let html = format!(r#"<p>See:</p><image-component src="{image}"></image-component>"#);
    from.send("PATCH", &item.path, json!({"description_html": html}));
    from.comment(&item, "<p>Seen twice.</p>");
    from.add(
        &format!("{}links/", item.path),
        json!({"url": "https://example.com/a"}),
    );
    let mut server = Server::start(&[&from, &to]);

    // Sending it again copies nothing twice.
    let args = json!({"key": item.key, "project": to.identifier});
    assert_has(
        &server.ok("plane_move_issue", args.clone()),
        &["the labels only here"],
    );
    server.ok("plane_move_issue", args);

    let [copy] = <[Value; 1]>::try_from(to.rows("work-items/")).unwrap();
    assert_eq!(
        (&copy["state"], &copy["labels"]),
        (&json!(to.state("Todo")), &json!([bug]))
    );
    let under = |list| to.rows(&format!("work-items/{}/{list}/", text(&copy["id"])));
    assert_eq!(column(&under("links"), "url"), ["https://example.com/a"]);
    let [comment] = <[Value; 1]>::try_from(under("comments")).unwrap();
    assert_has(text(&comment["comment_html"]), &["Seen twice."]);
    let files = under("attachments");
    assert_eq!(
        column(files.iter().map(|file| &file["attributes"]), "name"),
        ["shot.png", "trace.txt"]
    );
    let shot = files
        .iter()
        .find(|file| file["attributes"]["name"] == "shot.png")
        .unwrap();
    assert_has(text(&copy["description_html"]), &[text(&shot["id"])]);
    assert_eq!(from.get(&item.path)["state"], from.state("Cancelled"));
    assert_eq!(from.under(&item, "comments").len(), 2);
}
