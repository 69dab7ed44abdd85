//! The log of changes as stored data, and `plane` by itself. `tests/golden/undo` has what an undo does.

use plane_mcp::caller::Limits;
use plane_mcp::catalog;
use plane_mcp::client::Connection;
use plane_mcp::demo;
use plane_mcp::plane::{Access, CallLabel, Context, Ending, Permit, Plane, principal_id};
use plane_mcp::value::absent;
use serde_json::json;

use crate::harness::{Sandbox, assert_has, plane, writes};
use crate::rig;

const LOG: &str = "data/plane-mcp/changes.sqlite";

#[test]
fn another_process_undoes_a_call_after_the_mirror_is_gone() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    // The day of the last update is not restored.
    let item = || {
        let shown = sandbox.run(&["get-issue", "ACME-130"]).ok();
        Vec::from_iter(shown.lines().filter(|line| !line.starts_with("created "))).join("\n")
    };
    let before = item();
    sandbox
        .run(&[
            "update-issue",
            "ACME-130",
            "--description",
            "Gone",
            "--labels",
            "[]",
        ])
        .ok();
    std::fs::remove_dir_all(sandbox.path("cache")).unwrap();
    assert_has(
        &sandbox.run(&["undo", "--id", "last"]).ok(),
        &["ACME-130: restored"],
    );
    assert_eq!(item(), before);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            sandbox.path(LOG).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}

#[test]
fn last_in_a_stdio_server_is_its_own_latest_call() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let mut session = sandbox.session(&[]);
    session.call(
        "plane_update_issue",
        json!({"key": "ACME-130", "priority": "low"}),
    );
    sandbox
        .run(&["update-issue", "ACME-131", "--priority", "low"])
        .ok();
    let reply = session
        .call("plane_undo", json!({"id": "last"}))
        .to_string();
    assert!(
        reply.contains("ACME-130: restored") && !reply.contains("ACME-131"),
        "{reply}"
    );
}

#[test]
fn an_allow_list_hides_the_calls_that_wrote_elsewhere() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    sandbox
        .run(&["update-issue", "ENG-1", "--title", "Secret"])
        .ok();
    writes(&plane);
    assert_has(
        &sandbox.run(&["--projects", "ACME", "undo"]).ok(),
        &["Nothing has been written"],
    );
    sandbox
        .run(&["--projects", "ACME", "undo", "--id", "1"])
        .fails(1);
    assert_eq!(writes(&plane).len(), 0);
    assert_has(
        &sandbox.run(&["--projects", "ENG", "undo"]).ok(),
        &["plane_update_issue"],
    );
}

#[test]
fn an_allow_list_hides_the_arguments_of_calls_that_could_reach_more() {
    let plane = plane(json!({}));
    let kit = "tools: {plane_log: {description: The log., steps: {calls: {changes: true}}, output: '{{ calls | json }}'}}";
    let sandbox = Sandbox::on(&plane).kit(kit);
    let within = |projects, args: &[&str]| {
        sandbox
            .run(&[&["--projects", projects], args].concat())
            .ok()
    };
    let link = |key, to| ["link-issue", key, "--relation", "duplicate", "--to", to];
    sandbox.run(&link("ACME-130", "ENG-1")).ok();
    within("ACME,ENG", &link("ACME-131", "ENG-2"));
    within("acme", &link("ACME-132", "ACME-116"));

    for command in [&["undo"][..], &["undo", "--json"], &["log"]] {
        let shown = within("ACME", command);
        assert!(
            shown.contains("ACME-116") && !shown.contains("ENG"),
            "{shown}"
        );
    }
    let shown = within("ENG,ACME", &["undo"]);
    assert_has(&shown, &["ACME-116", "ENG-2", "arguments hidden"]);
    assert!(!shown.contains("ENG-1"), "{shown}");
    assert_has(&sandbox.run(&["undo"]).ok(), &["ENG-1", "ENG-2"]);
}

#[test]
fn a_log_that_cannot_be_written_is_named_and_the_write_stands() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    sandbox.write("data/plane-mcp", "a file where the folder should be");
    let reply = sandbox
        .run(&["update-issue", "ACME-130", "--priority", "low"])
        .ok();
    assert_has(&reply, &["priority: high → low", "cannot be undone"]);
}

/// Earlier releases did not log the fields that a create left to Plane.
#[test]
fn an_older_entry_is_not_deleted_once_someone_else_has_edited_the_row() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    for title in ["Edited", "Untouched"] {
        sandbox.run(&["create-issue", "ACME", title]).ok();
    }
    let log = rusqlite::Connection::open(sandbox.path(LOG)).unwrap();
    let as_before = "UPDATE changes SET entry = json_remove(entry, '$.defaults', '$.limited_to')";
    log.execute(as_before, []).unwrap();
    Sandbox::on(&plane)
        .env("PLANE_API_KEY", "demo-priya")
        .run(&["update-issue", "Edited", "--description", "Mine"])
        .ok();
    let undo = |id| sandbox.run(&["undo", "--id", id, "--confirm"]).ok();
    assert_has(&undo("1"), &["someone has changed it since"]);
    assert_has(&undo("2"), &["ACME-139: deleted"]);
}

/// The table and the entry are written out as version 1 stores them. Later releases must pass this unchanged.
#[test]
fn a_log_of_version_1_can_be_undone() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let (item, now) = (demo::id("ACME-130"), jiff::Timestamp::now());
    let entry = json!({
        "version": 1, "call": null, "at": now.to_string(), "tool": "plane_update_issue", "arguments": "{}", "session": null,
        "method": "v1.workspaces.projects.workItems.update", "ids": {"slug": "acme", "project": demo::id("ACME"), "workItem": item},
        "before": {"priority": "urgent"}, "sent": {"priority": "high"}, "stored": {"id": item, "priority": "high"},
        "ending": "stored", "names": {item.to_string(): "ACME-130"},
    });
    sandbox.write(LOG, "");
    let log = rusqlite::Connection::open(sandbox.path(LOG)).unwrap();
    let table = "CREATE TABLE changes (number INTEGER PRIMARY KEY AUTOINCREMENT, principal TEXT NOT NULL, at INTEGER NOT NULL, entry TEXT NOT NULL)";
    log.execute(table, []).unwrap();
    let row = (
        principal_id(plane.url(), &demo::KEY.into()),
        now.as_second(),
        entry.to_string(),
    );
    log.execute("INSERT INTO changes VALUES (7, ?, ?, ?)", row)
        .unwrap();
    sandbox.run(&["undo", "--id", "7"]).ok();
    assert_eq!(writes(&plane)[0].body, Some(json!({"priority": "urgent"})));
    assert_eq!(
        principal_id("https://plane.example.com", &"key".into()),
        "0405145f430253beb82536486c1806cb"
    );
}

#[tokio::test]
async fn plane_writes_and_undoes_without_a_kit() {
    let stand_in = demo::Demo::start(demo::Options::default()).await.unwrap();
    let plane = Plane::new(
        Connection::new(stand_in.url(), None).unwrap(),
        Limits::default(),
    );
    let (caller, context) = (
        rig::admin(),
        Context {
            workspace: Some("acme".into()),
            ..Context::default()
        },
    );
    let access = || Access::new(&plane, &caller, CallLabel::default(), false);
    let method = catalog::method("v1.workspaces.projects.labels.update").unwrap();
    let args = json!({"project": demo::id("ACME"), "label": demo::id("ACME/bug"), "data": {"name": "defect"}});
    let args = args.as_object().unwrap();

    let refused = access()
        .write(method, args.clone(), &absent(), Permit::Read, &context)
        .await;
    assert!(refused.outcome.is_err() && refused.changes.is_empty());

    let written = access()
        .write(method, args.clone(), &absent(), Permit::Write, &context)
        .await;
    let change = &written.changes[0];
    assert_eq!(
        (
            change.ending,
            &change.before["name"],
            &change.stored["name"]
        ),
        (Ending::Stored, &json!("bug"), &json!("defect"))
    );

    let mut changes = Vec::new();
    access().undo("last", &context, &mut changes).await.unwrap();
    assert_eq!(changes[0].stored["name"], "bug");
}
