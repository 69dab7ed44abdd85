//! What a person chose on the consent page holds, whatever their client tries.

use plane_mcp::demo;
use serde_json::{Value, json};

use super::{App, Tokens};
use crate::harness::{Sandbox, assert_has, plane, text_of, writes};
use crate::hosted::send;

fn tool_names(app: &App, token: &str) -> Vec<String> {
    let listed = app.ask(token, "tools/list", json!({})).json();
    let tools = listed["result"]["tools"].as_array().unwrap().iter();
    tools
        .map(|tool| tool["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_read_only_sign_in_is_offered_and_sends_no_write_even_after_a_refresh() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let app = App::start(&sandbox, &[]);
    let all = tool_names(&app, &app.sign_in(&[]).access);
    let first = app.sign_in(&[("read_only", "on")]);
    let token = Tokens::of(&send(app.refresh(&first.refresh))).access;
    let offered = tool_names(&app, &token);
    assert_eq!(offered, sandbox.session(&["--read-only"]).tool_names());
    let withheld: Vec<_> = all.iter().filter(|name| !offered.contains(name)).collect();
    assert!(withheld.len() >= 8);
    for name in withheld {
        assert_has(
            text_of(&app.call(&token, name, json!({})), true),
            &["read-only"],
        );
    }
    let create = json!({"resource": "v1.workspaces.projects.labels", "method": "create",
        "args": {"project": "ACME", "data": {"name": "new"}}});
    assert_has(
        text_of(&app.call(&token, "plane_read", create), true),
        &["create"],
    );
    text_of(
        &app.call(&token, "plane_get_issue", json!({"key": "ACME-130"})),
        false,
    );
    assert_eq!(writes(&plane), []);
}

/// Calls that reach the project ENG, or its first item.
fn roads_to_eng() -> Vec<(&'static str, Value)> {
    let items = "v1.workspaces.projects.workItems";
    let by_id = json!({"project": demo::id("ENG"), "workItem": demo::id("ENG-1")});
    vec![
        ("plane_list_projects", json!({})),
        ("plane_get_issue", json!({"key": "ENG-1"})),
        ("plane_get_issue", json!({"key": demo::id("ENG-1")})),
        ("plane_search_issues", json!({"project": "ENG"})),
        (
            "plane_query",
            json!({"sql": "SELECT DISTINCT project FROM items"}),
        ),
        (
            "plane_query",
            json!({"sql": "SELECT key FROM assignees", "project": "ENG"}),
        ),
        (
            "plane_query",
            json!({"sql": "SELECT project FROM members GROUP BY 1"}),
        ),
        ("plane_search_issues", json!({"limit": 100})),
        (
            "plane_read",
            json!({"resource": items, "method": "retrieve", "args": by_id}),
        ),
        (
            "plane_read",
            json!({"resource": "v1.workspaces.projects", "method": "iterate"}),
        ),
        ("plane_add_comment", json!({"key": "ENG-1", "text": "Hi"})),
        (
            "plane_update_issues",
            json!({"keys": ["ENG-1"], "priority": "low"}),
        ),
        (
            "plane_create_issue",
            json!({"project": "ENG", "title": "New"}),
        ),
    ]
}

#[test]
fn a_one_project_sign_in_reaches_no_other_though_the_same_key_has_just_read_it() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let app = App::start(&sandbox, &[]);
    let (wide, narrow) = (
        app.sign_in(&[]).access,
        app.sign_in(&[("projects", "acme")]).access,
    );
    let shows_eng = |text: &str| text.contains("ENG") || text.contains(&demo::id("ENG"));
    for (tool, args) in roads_to_eng() {
        let open = app.call(&wide, tool, args.clone());
        assert!(shows_eng(text_of(&open, false)), "{tool} {args}");
        plane.take_requests();
        let closed = app.call(&narrow, tool, args.clone());
        let text = closed["content"][0]["text"].as_str().unwrap();
        assert!(
            closed["isError"] == true || !shows_eng(text),
            "{tool} {args}: {text}"
        );
        assert_eq!(writes(&plane), [], "{tool}");
    }
    for table in ["_projects", "main._projects", "_items", "main._items"] {
        let raw = app.call(
            &narrow,
            "plane_query",
            json!({"sql": format!("SELECT * FROM {table}")}),
        );
        assert!(!shows_eng(&raw.to_string()), "{table}: {raw}");
    }
    let elsewhere = json!({"resource": "v1.workspaces.projects", "method": "iterate", "args": {"slug": "other"}});
    text_of(&app.call(&narrow, "plane_read", elsewhere), true);
    assert!(
        plane
            .take_requests()
            .iter()
            .all(|request| !request.path.contains("/other/"))
    );
    let headers = [("x-api-key", &*narrow), ("x-workspace-slug", "other")];
    assert_eq!(app.server.status(&headers), 403);
    text_of(
        &app.call(&narrow, "plane_get_issue", json!({"key": "ACME-130"})),
        false,
    );
}

#[test]
fn a_sign_in_never_widens_the_servers_own_limits() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let earlier = App::start(&sandbox, &[])
        .sign_in(&[("projects", "ENG")])
        .access;
    let app = App::start(&sandbox, &["--read-only", "--projects", "ACME"]);
    assert_has(
        &send(app.consent(&[("projects", "ENG")])).text,
        &["Choose from: ACME<"],
    );
    assert_has(
        &send(app.consent(&[("workspace", "other")])).text,
        &["limited to one workspace"],
    );
    let token = app.sign_in(&[]).access;
    assert!(!tool_names(&app, &token).contains(&"plane_add_comment".to_owned()));
    for (token, key) in [
        (&token, "ENG-1"),
        (&earlier, "ENG-1"),
        (&earlier, "ACME-130"),
    ] {
        text_of(
            &app.call(token, "plane_get_issue", json!({"key": key})),
            true,
        );
    }
}

#[test]
fn undo_outlasts_a_restart_and_keeps_to_each_sign_in_and_its_projects() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let app = App::start(&sandbox, &[]);
    let (wide, narrow) = (
        app.sign_in(&[]),
        app.sign_in(&[("projects", "ACME")]).access,
    );
    let other = app.sign_in(&[("key", "demo-alex.chen")]).access;
    for (token, key) in [(&wide.access, "ENG-1"), (&narrow, "ACME-130")] {
        let change = json!({"key": key, "priority": "low"});
        text_of(&app.call(token, "plane_update_issue", change), false);
    }
    let wide = Tokens::of(&send(app.refresh(&wide.refresh))).access;
    drop(app);
    let app = App::start(&sandbox, &[]);
    plane.take_requests();
    for token in [&narrow, &other] {
        let listed = app.call(token, "plane_undo", json!({}));
        assert!(!text_of(&listed, false).contains("ENG"), "{listed}");
        text_of(&app.call(token, "plane_undo", json!({"id": "1"})), true);
    }
    assert_eq!(writes(&plane), []);
    let undone = app.call(&wide, "plane_undo", json!({"id": "last"}));
    assert_has(
        text_of(&undone, false),
        &["Undid call 1", "ENG-1: restored priority"],
    );
}
