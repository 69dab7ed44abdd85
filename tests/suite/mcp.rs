//! MCP over stdio.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::harness::{
    FRONT_KIT, MODERN, Sandbox, Session, assert_has, await_request, large_plane, plane, slow_plane,
    text_of, writes,
};

#[test]
fn every_revision_lists_and_calls_tools() {
    let sandbox = Sandbox::new();
    for revision in [
        "2024-11-05",
        "2025-03-26",
        "2025-06-18",
        "2025-11-25",
        MODERN,
    ] {
        let mut session = Session::open(sandbox.spawn(&["--demo"]), revision);
        assert_has(
            &session.greeting.to_string(),
            &[revision, "plane-mcp", "Tools for Plane"],
        );
        assert_eq!(
            session.greeting["capabilities"],
            json!({"completions": {}, "prompts": {"listChanged": true}, "tools": {"listChanged": true}})
        );
        assert!(session.tool_names().contains(&"plane_get_issue".to_owned()));
        let result = session.call("plane_get_issue", json!({"key": "ACME-130"}));
        assert_has(text_of(&result, false), &["ACME-130"]);
        assert!(result.get("structuredContent").is_none());
        assert_eq!(session.process.finish(), Some(0));
        assert_eq!(session.process.stderr.rest(), "");
    }
}

#[test]
fn listing_tools_asks_plane_nothing() {
    let plane = plane(json!({}));
    assert!(Sandbox::on(&plane).session(&["stdio"]).tools().len() >= 13);
    assert_eq!(plane.take_requests(), []);
}

#[test]
fn without_a_key_or_a_plane_the_call_says_what_to_set() {
    for (key, setting) in [("", "PLANE_API_KEY"), ("any", "PLANE_BASE_URL")] {
        let sandbox = Sandbox::new()
            .env("PLANE_API_KEY", key)
            .env("PLANE_WORKSPACE", "acme");
        let mut session = sandbox.session(&[]);
        assert!(!session.tools().is_empty());
        assert_has(
            text_of(&session.call("plane_list_projects", json!({})), true),
            &[setting],
        );
    }
}

#[test]
fn annotations_follow_what_a_tool_can_do() {
    let tools = Sandbox::new().session(&[]).tools();
    let hints =
        |name: &str| tools.iter().find(|tool| tool["name"] == name).unwrap()["annotations"].clone();
    assert_eq!(hints("plane_get_issue"), json!({"readOnlyHint": true}));
    for (tool, is_destructive) in [
        ("plane_add_comment", false),
        ("plane_create_issue", false),
        ("plane_create_issues", false),
        ("plane_get_issue_images", false),
        ("plane_update_issue", true),
        ("plane_edit_description", true),
        ("plane_call", true),
    ] {
        let expected = json!({"readOnlyHint": false, "destructiveHint": is_destructive});
        assert_eq!(hints(tool), expected, "{tool}");
    }
}

#[test]
fn settings_narrow_the_list() {
    let sandbox = Sandbox::new();
    let names = sandbox
        .session(&["--read-only", "--tools", "plane_whoami, plane_add_comment"])
        .tool_names();
    assert_eq!(names, ["plane_whoami"]);
}

#[test]
fn a_wrong_tool_or_argument_is_a_tool_error_and_the_session_goes_on() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.session(&["--demo"]);
    assert_has(
        text_of(&session.call("plane_get_isue", json!({})), true),
        &["plane_get_issue"],
    );
    assert_has(
        text_of(
            &session.call("plane_get_issue", json!({"kye": "ACME-1"})),
            true,
        ),
        &["key"],
    );
    text_of(
        &session.request("tools/call", json!({"name": "plane_whoami"})),
        false,
    );
}

#[test]
fn inline_images_are_image_content() {
    let sandbox = Sandbox::new();
    let result = sandbox.session(&["--demo"]).call(
        "plane_get_issue_images",
        json!({"key": "ACME-130", "inline": true}),
    );
    let image = &result["content"][1];
    assert_eq!(
        (&image["type"], &image["mimeType"]),
        (&json!("image"), &json!("image/png")),
        "{result}"
    );
    assert!(
        BASE64_STANDARD
            .decode(image["data"].as_str().unwrap())
            .unwrap()
            .starts_with(b"\x89PNG")
    );
}

#[test]
fn a_long_scan_reports_progress_only_when_asked() {
    let plane = large_plane();
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    let mut session = sandbox.session(&[]);
    session.call("plane_count_items", json!({}));
    assert!(session.unread.is_empty());
    let result = session.request(
        "tools/call",
        json!({"name": "plane_count_items", "_meta": {"progressToken": "t"}}),
    );
    assert_eq!(text_of(&result, false), "450 items");
    assert!(!session.unread.is_empty());
    for (update, count) in session.unread.iter().zip(1..) {
        assert_eq!(
            (&update["method"], &update["params"]["progressToken"]),
            (&json!("notifications/progress"), &json!("t"))
        );
        assert_eq!(update["params"]["progress"].as_f64(), Some(count.into()));
    }
}

#[test]
fn a_cancelled_call_sends_no_further_write() {
    let plane = slow_plane();
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT).env("PLANE_LOG", "debug");
    let mut session = sandbox.session(&[]);
    let id = session.start("tools/call", json!({"name": "plane_slow_write"}));
    await_request(&plane, "/projects/");
    session.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    // The log names the tool once its call has ended.
    session.process.stderr.find("plane_slow_write");
    assert_eq!(writes(&plane), []);
}

#[test]
fn a_line_that_cannot_be_read_gets_an_error_and_the_session_goes_on() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.session(&[]);
    let long = format!(r#"{{"id":"long","method":"{}"}}"#, "x".repeat(17 << 20));
    let half_an_emoji = br#"{"method":"ping","params":{"a":"\ud83d"},"jsonrpc":"2.0","id":"half"}"#;
    for (line, id, code) in [
        (&half_an_emoji[..], json!("half"), -32700),
        (b"{\"method\":\"caf\xE9\",\"id\":70}", json!(70), -32700),
        (br#"{"id":71,"method":"pi"#, json!(71), -32700),
        (br#"{"id":72,"method":"ping"}"#, json!(72), -32600),
        (b"garbage", json!(null), -32700),
        (b"[]", json!(null), -32600),
        (long.as_bytes(), json!("long"), -32600),
    ] {
        session.send_line(line);
        assert_eq!(session.receive("id", id)["error"]["code"], code);
    }
    session.send_line(br#"{"jsonrpc":"2.0","method":"notifications/x","params":{"a":"\ud83d"}}"#);
    session.send_line(b"\r");
    session.request("ping", json!({}));
    assert!(session.unread.is_empty());
}

#[test]
fn inline_files_fit_one_megabyte() {
    let mut large = b"GIF89a".to_vec();
    large.resize(2_000_000, 0);
    let reply =
        json!({"path": "*/attachments/*/", "times": 1, "base64": BASE64_STANDARD.encode(large)});
    let redirect = json!({"path": "*/attachments/*/", "times": 1, "status": 302,
        "headers": {"location": "${origin}/attachments/large/"}});
    let plane = plane(json!({"replies": [redirect, reply]}));
    let sandbox = Sandbox::on(&plane);
    let args = json!({"key": "ACME-130", "inline": true});
    let result = sandbox.session(&[]).call("plane_get_issue_images", args);
    assert!(result.to_string().len() < 1_000_000);
    assert_has(
        text_of(&result, false),
        &["left out: image-1", "without inline"],
    );
}

#[test]
fn a_client_that_says_nothing_ends_the_server_quietly() {
    let run = Sandbox::new().run(&[]).exits(0);
    assert_eq!(run.stdout + &run.stderr, "");
}
