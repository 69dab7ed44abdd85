//! Editing the kit under a running server.

use std::fs;

use serde_json::json;

use crate::harness::{
    FRONT_KIT, MODERN, Sandbox, Session, assert_has, await_request, slow_plane, text_of,
};

const CHANGED: &str = "notifications/tools/list_changed";

fn kit(output: &str) -> String {
    format!("tools:\n  plane_hello:\n    description: Greets.\n    {output}\n")
}

fn after_reload(session: &mut Session) -> String {
    session.receive("method", CHANGED);
    text_of(&session.call("plane_hello", json!({})), false).to_owned()
}

#[test]
fn every_revision_hears_of_a_new_tool() {
    for revision in [
        "2024-11-05",
        "2025-03-26",
        "2025-06-18",
        "2025-11-25",
        MODERN,
    ] {
        let sandbox = Sandbox::new().kit("tools: {}\n");
        let mut session = Session::open(sandbox.spawn(&[]), revision);
        if revision == MODERN {
            session.start(
                "subscriptions/listen",
                json!({"notifications": {"toolsListChanged": true}}),
            );
            session.receive("method", "notifications/subscriptions/acknowledged");
        }
        assert!(!session.tool_names().contains(&"plane_hello".to_owned()));
        sandbox.write("kit.yaml", &kit("output: hi"));
        assert_eq!(after_reload(&mut session), "hi");
        assert!(session.tool_names().contains(&"plane_hello".to_owned()));
        if revision != MODERN {
            session.receive("method", "notifications/prompts/list_changed");
        }
        assert!(session.unread.is_empty(), "{:?}", session.unread);
        // An open subscription must not leave the server waiting for it, and warning.
        assert_eq!(session.process.finish(), Some(0));
        assert!(!session.process.stderr.rest().contains("WARN"));
    }
}

#[test]
fn saves_by_rename_are_seen_each_time() {
    let sandbox = Sandbox::new().kit(&kit("output: one"));
    let mut session = sandbox.session(&[]);
    for word in ["two", "six"] {
        sandbox.write("kit.yaml~", &kit(&format!("output: {word}")));
        fs::rename(sandbox.path("kit.yaml~"), sandbox.path("kit.yaml")).unwrap();
        assert_eq!(after_reload(&mut session), word);
    }
}

#[test]
fn an_included_file_is_watched_even_before_it_exists() {
    let sandbox = Sandbox::new().kit("tools: {}\n");
    let mut session = sandbox.session(&[]);
    sandbox.write("kit.yaml", "include: [more.yaml]\n");
    session.process.stderr.find("more.yaml");
    sandbox.write("more.yaml", &kit("output: included"));
    assert_eq!(after_reload(&mut session), "included");
}

#[test]
fn a_bad_edit_is_logged_and_changes_nothing_until_it_is_mended() {
    let sandbox = Sandbox::new().kit(&kit("output: good"));
    let mut session = sandbox.session(&[]);
    sandbox.write("kit.yaml", &kit("template: hello.j2"));
    assert_has(&session.process.stderr.find("kit.yaml:"), &["kit.yaml:4:"]);
    assert_eq!(
        text_of(&session.call("plane_hello", json!({})), false),
        "good"
    );
    assert!(session.unread.is_empty());
    for text in ["a new folder", "an edited template"] {
        sandbox.write("templates/hello.j2", text);
        assert_eq!(after_reload(&mut session), text);
    }
}

#[test]
fn a_deleted_kit_does_not_bring_hidden_tools_back() {
    let sandbox = Sandbox::new().kit("tools:\n  plane_whoami: null\n");
    let mut session = sandbox.session(&[]);
    fs::remove_file(sandbox.path("kit.yaml")).unwrap();
    session.process.stderr.find("The last good kit stays");
    assert!(!session.tool_names().contains(&"plane_whoami".to_owned()));
}

#[test]
fn a_first_kit_in_the_config_folder_needs_no_restart() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.session(&[]);
    sandbox.write("config/plane-mcp/kit.yaml", &kit("output: hi"));
    assert_eq!(after_reload(&mut session), "hi");
}

#[test]
fn a_call_in_flight_finishes_on_the_kit_it_began_with() {
    let plane = slow_plane();
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    let mut session = sandbox.session(&[]);
    let id = session.start("tools/call", json!({"name": "plane_slow_write"}));
    await_request(&plane, "/projects/");
    sandbox.write("kit.yaml", &kit("output: hi"));
    assert_eq!(after_reload(&mut session), "hi");
    assert_eq!(text_of(&session.result(id), false), "Added.");
}
