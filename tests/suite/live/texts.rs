//! Rich descriptions through Plane's sanitiser, and text that must stay text.

use serde_json::json;

use super::plane::{Item, Plane, Project};
use super::server::Server;
use super::tasks::pixel;
use super::{assert_has, listed, text};

fn task(words: &str) -> String {
    format!(
        r#"<li data-type="taskItem" data-checked="false"><label><input type="checkbox"><span></span></label><div><p>{words}</p></div></li>"#
    )
}

/// An item with an image, a mention, a table, a checklist and a callout.
fn rich_item(project: &Project) -> Item {
    let item = project.item(json!({"name": "Rich"}));
    let asset = project.upload(&item, "shot.gif", "image/gif", &pixel(1));
    let me = project.plane.me();
    let html = [
        r#"<h2 class="editor-heading-block" data-id="h">Steps</h2>"#,
        "<p>It fails on Monday.</p>",
        &format!(r#"<image-component src="{asset}" width="35%"></image-component>"#),
        &format!(
            r#"<p>Ask <mention-component entity_identifier={} entity_name="user_mention"></mention-component> <u>first</u></p>"#,
            me["id"]
        ),
        "<table><tbody><tr><th><p>Cart</p></th></tr><tr><td><p>Empty</p></td></tr></tbody></table>",
        &format!(
            r#"<ul data-type="taskList">{}{}</ul>"#,
            task("Reproduce"),
            task("Fix")
        ),
        r#"<div data-block-type="callout-component" data-emoji-unicode="128161"><p>Mind the cache</p></div>"#,
    ];
    let body = json!({"description_html": html.concat()});
    project.send("PATCH", &item.path, body);
    item
}

#[test]
#[ignore = "needs a real Plane"]
fn writing_back_a_description_changes_only_the_edited_line() {
    let project = Project::new();
    let item = rich_item(&project);
    let original = project.description(&item);
    let mention = format!("Ask @{}", text(&project.plane.me()["display_name"]));
    let mut server = Server::start(&[&project]);

    for (old, new) in [("Monday", "Tuesday"), ("Tuesday", "Friday")] {
        let shown = server.ok("plane_get_issue", json!({"key": item.key}));
        let (_, markdown) = shown.split_once("\ndescription:\n").unwrap();
        let blocks = ["[image 1]", &mention, "| Cart |", "- [ ] Fix", "[!NOTE]"];
        assert_has(markdown, &blocks);
        let reply = server.update(json!({"key": item.key, "description": markdown}));
        assert_has(&reply, &["Nothing was changed"]);

        server.update(json!({"key": item.key, "description": markdown.replace(old, new)}));
        assert_eq!(project.description(&item), original.replace("Monday", new));
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn ticks_one_checkbox_and_appends_without_touching_the_rest() {
    let project = Project::new();
    let item = rich_item(&project);
    let original = project.description(&item);
    let (before, rest) = original.split_once("<li").unwrap();
    let (_, after) = rest.split_once("</li>").unwrap();
    let mut server = Server::start(&[&project]);

    let args = json!({"key": item.key, "find": "- [ ] Reproduce", "replace": "- [x] Reproduce"});
    server.ok("plane_edit_description", args);
    let ticked = project.description(&item);
    let changed = ticked
        .strip_prefix(before)
        .and_then(|rest| rest.strip_suffix(after));
    let parts = [r#"data-checked="true""#, "Reproduce"];
    assert_has(changed.expect(&ticked), &parts);

    let args = json!({"key": item.key, "append": "Fixed in `cart.rs`"});
    server.ok("plane_edit_description", args);
    let appended = project.description(&item);
    let added = appended.strip_prefix(ticked.strip_suffix("</div>").unwrap());
    assert_has(added.expect(&appended), &["cart.rs</code>"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn what_only_looks_like_markup_survives_being_stored_and_edited() {
    let project = Project::new();
    let mut server = Server::start(&[&project]);
    let marks = r"3~5 or 10~20, logs/*.gz, tmp/*.bin, pkg/__init__.py, C:\kim\.cache, 2*3*4";
    for (format, typed, stored) in [
        ("text", "    Monday()\nend", "<p>    Monday()</p>"),
        (
            "text",
            "Monday https://example.com/a.",
            r#"href="https://example.com/a""#,
        ),
        (
            "markdown",
            "See [it](https://example.com/d) on **all** Monday",
            "<strong>all",
        ),
        ("markdown", &format!("{marks} Monday"), marks),
    ] {
        let item = project.item(json!({"name": "Marks"}));
        server.update(json!({"key": item.key, "description": typed, "format": format}));
        let original = project.description(&item);
        assert_has(&original, &[stored]);

        let shown = server.ok("plane_get_issue", json!({"key": item.key}));
        let (_, markdown) = shown.split_once("\ndescription:\n").unwrap();
        assert_eq!(markdown.starts_with("    "), typed.starts_with("    "));
        let changed = markdown.replace("Monday", "Friday");
        server.update(json!({"key": item.key, "description": changed}));
        assert_eq!(
            project.description(&item),
            original.replace("Monday", "Friday")
        );
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn a_new_row_leaves_merged_cells_alone_and_an_open_fence_is_refused() {
    let project = Project::new();
    let table = r#"<table><tbody><tr><td colspan="2" background="red"><ul><li><p>a</p></li></ul></td></tr><tr><td><p>b</p></td><td><p>c</p></td></tr></tbody></table>"#;
    let html = format!("<p>It’s&nbsp;late</p>{table}");
    let item = project.item(json!({"name": "Table", "description_html": html}));
    let original = project.description(&item);
    let mut server = Server::start(&[&project]);

    let edit = |find, replace| json!({"key": item.key, "find": find, "replace": replace});
    assert_has(
        &server.error("plane_edit_description", edit("late", "\n```")),
        &["does not close"],
    );
    server.ok("plane_edit_description", edit("It's late", "It's early"));
    server.ok("plane_edit_description", edit("| c |", "| c |\n| d | e |"));
    let row = "<tr><td><p>d</p></td><td><p>e</p></td></tr></tbody>";
    let expected = original.replace("late", "early").replace("</tbody>", row);
    assert_eq!(project.description(&item), expected);
}

#[test]
#[ignore = "needs a real Plane"]
fn text_is_never_evaluated_or_stored_as_markup() {
    let project = Project::new();
    let words = "{{ 7*7 }} <script>alert(1)</script> Vec<T> & [go](javascript:alert(1))";
    let mut server = Server::start(&[&project]);

    for format in ["text", "markdown"] {
        let args = json!({
            "project": project.identifier, "title": words, "description": words, "format": format,
        });
        server.ok("plane_create_issue", args);
        let stored = &project.rows("work-items/")[0];
        assert_eq!(stored["name"], words);
        let args = json!({"key": project.key(stored), "text": words, "format": format});
        server.ok("plane_add_comment", args);
        let comments = project.rows(&format!("work-items/{}/comments/", text(&stored["id"])));
        for html in [&stored["description_html"], &comments[0]["comment_html"]].map(text) {
            assert_has(html, &["{{ 7*7 }} &lt;script&gt;", "Vec&lt;T&gt; &amp;"]);
            assert!(!html.contains("<a"), "{html}");
        }
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn a_stored_title_forges_no_row_and_no_escape_code() {
    let project = Project::new();
    let item = project.item(json!({"name": "Real\nFAKE-1 | Done | \u{1b}[2Jforged"}));

    let reply = Server::start(&[&project]).search(json!({"project": project.identifier}));
    assert_eq!(listed(&reply), [&item.key]);
    assert!(reply.contains("forged") && !reply.contains('\u{1b}'));
}

#[test]
#[ignore = "needs a real Plane"]
fn one_call_files_a_bug_with_a_screenshot_a_log_and_a_mention() {
    let project = Project::new();
    let colleague = Plane::with_key("PLANE_LIVE_MEMBER_KEY").me();
    project.send(
        "POST",
        "members/",
        json!({"member": colleague["id"], "role": 15}),
    );
    let folder = tempfile::TempDir::new().unwrap();
    let save = |name: &str, content: &[u8]| {
        std::fs::write(folder.path().join(name), content).unwrap();
        folder.path().join(name).display().to_string()
    };
    let allowed = folder.path().display().to_string();
    let mut server = Server::with(&[&project], &[("PLANE_FILES", &allowed)]);

    let name = text(&colleague["display_name"]);
    let description = format!(
        "@{name} look:\n\n![cart]({})",
        save("Screen Shot.gif", &pixel(1))
    );
    let attach = [
        save("cart.log", b"total -3"),
        save("page.html", b"<html></html>"),
    ];
    let args = json!({
        "project": project.identifier, "title": "Bug", "description": description, "format": "markdown", "attach": attach,
    });
    server.ok("plane_create_issue", args);
    let row = &project.rows("work-items/")[0];
    let (key, path) = (
        project.key(row),
        format!("work-items/{}/attachments/", text(&row["id"])),
    );
    let attachments = project.rows(&path);
    let id_of = |name: &str| {
        let found = attachments
            .iter()
            .find(|row| row["attributes"]["name"] == name);
        text(&found.unwrap()["id"])
    };
    let mention = format!("entity_identifier={}", colleague["id"]);
    let image = format!(r#"<image-component src="{}""#, id_of("Screen Shot.gif"));
    assert_has(
        text(&row["description_html"]),
        &[&mention, "user_mention", &image, "uploaded"],
    );
    assert_eq!(
        project.get(&format!("{path}{}/", id_of("cart.log"))),
        "total -3"
    );
    assert_eq!(
        project.get(&format!("{path}{}/", id_of("page.html"))),
        "<html></html>"
    );
    assert_has(
        &server.ok("plane_get_issue", json!({"key": key})),
        &[&format!("@{name} look:"), "[image 1]"],
    );

    let large = save("large.log", &vec![b'a'; 6 << 20]);
    let refusal = server.error(
        "plane_add_comment",
        json!({"key": key, "text": "More", "attach": large}),
    );
    assert_has(&refusal, &["large.log", "larger than this Plane accepts"]);
    assert_eq!(project.rows(&path).len(), 3);
}
