//! Oversized answers, and secrets in answers, which golden cases cannot hold or show.

use base64::prelude::{BASE64_STANDARD, Engine};
use plane_mcp::demo::{self, id};
use plane_mcp::text::tokens;
use serde_json::json;

use crate::harness::{Sandbox, assert_has, plane};
use crate::rig::Rig;

#[tokio::test]
async fn a_gzip_bomb_is_refused_and_the_server_goes_on() {
    // 64 MiB of spaces.
    let bomb = BASE64_STANDARD.encode(include_bytes!("../data/spaces.gz"));
    let reply = |path, times| json!({"path": path, "times": times, "base64": bomb, "headers": {"content-encoding": "gzip"}});
    let rig = Rig::new(json!({"replies": [reply("*/projects/", 3), reply("/uploads/*", 1)]})).await;
    assert_has(
        &rig.error("plane_list_projects", json!({})).await,
        &["limit of 32 MiB"],
    );
    let images = rig
        .ok(
            "plane_get_issue_images",
            json!({"key": "ACME-130", "inline": true}),
        )
        .await;
    assert_has(&images, &["limit of 20 MB", "image-2.png"]);
}

#[tokio::test]
async fn deep_json_and_deep_html_are_refused_and_the_rest_is_shown() {
    let comment = |html: String| json!({"id": html.len(), "comment_html": html, "actor": null, "created_at": "2027-01-01T00:00:00Z"});
    let comments = [
        "<blockquote>".repeat(20_000) + "deep",
        "<p>Shallow</p>".into(),
    ]
    .map(comment);
    let rig = Rig::new(json!({"replies": [
        {"path": "*/projects/", "times": 1, "text": "[".repeat(100_000)},
        {"path": "*/comments/", "body": comments},
    ]}))
    .await;
    assert_has(
        &rig.error("plane_list_projects", json!({})).await,
        &["not as Plane's API does"],
    );
    assert_has(
        &rig.ok("plane_list_comments", json!({"key": "ACME-131"}))
            .await,
        &["Not shown", "Shallow"],
    );
}

#[tokio::test]
async fn hundreds_of_long_comments_give_a_bounded_reply_with_a_way_on() {
    let comment = |n| json!({"id": n, "comment_html": format!("<p>{}</p>", "word ".repeat(300)), "actor": null, "created_at": "2027-01-01T00:00:00Z"});
    let comments: Vec<_> = (0..200).map(comment).collect();
    let rig = Rig::new(json!({"replies": [{"path": "*/comments/", "body": comments}]})).await;
    let reply = rig
        .ok("plane_list_comments", json!({"key": "ACME-131"}))
        .await;
    assert!(tokens(&reply) <= 20_000);
    assert_has(&reply, &["200 comments", "offset"]);
}

#[test]
fn the_allow_list_filters_a_deep_row_in_one_pass() {
    let foreign = json!({"project": id("ENG"), "name": "Hidden"});
    let deep = (0..60).fold(foreign, |inner, _| json!({"inner": inner}));
    let plane = plane(json!({"replies": [{"path": "*/labels/", "body": [deep]}]}));
    let sandbox = Sandbox::on(&plane).env("PLANE_PROJECTS", "ACME");
    let reply = sandbox
        .run(&[
            "read",
            "v1.workspaces.projects.labels",
            "list",
            "--args",
            r#"{"project": "ACME"}"#,
        ])
        .ok();
    assert!(
        reply.contains(r#"{"inner":null}"#) && !reply.contains("Hidden"),
        "{reply}"
    );
}

#[test]
fn no_secret_shows_in_a_log_a_trace_an_error_or_a_recording() {
    let token = "gateway-token-123";
    // The padding puts the key where a long message is cut.
    let echo = |padding| format!("{}{} {token}", "x ".repeat(padding), demo::KEY);
    let mut replies = vec![
        json!({"path": "*/states/", "text": echo(0)}),
        json!({"path": "*/cycles/", "status": 302, "headers": {"location": format!("/login/{token}?key={}", demo::KEY)}}),
        json!({"path": "/uploads/*", "times": 3, "fault": "drop"}),
    ];
    let paddings = (100..700).step_by(3);
    replies.extend(paddings.clone().map(
        |n| json!({"path": "*/labels/", "times": 1, "status": 400, "body": {"detail": echo(n)}}),
    ));
    let plane = plane(json!({"replies": replies}));
    let sandbox = Sandbox::on(&plane)
        .env(
            "PLANE_HEADERS",
            json!({"X-Gateway": format!("Bearer {token}")}),
        )
        .env("PLANE_LOG", "debug");
    let in_acme = |tool| json!({"tool": tool, "args": {"project": "ACME"}});
    let upload = json!({"project": "ACME", "workItem": "ACME-130", "data": {"name": "a.png", "type": "image/png", "size": 1}});
    let mut calls = vec![
        in_acme("plane_list_states"),
        in_acme("plane_list_cycles"),
        json!({"tool": "plane_get_issue_images", "args": {"key": "ACME-130"}}),
        json!({"tool": "plane_call", "args": {"resource": "v1.workspaces.projects.workItems.attachments", "method": "create", "args": upload}}),
    ];
    calls.extend(paddings.map(|_| in_acme("plane_list_labels")));
    sandbox.write("cases/a.yaml", &json!(calls).to_string());
    let mut shown = String::new();
    for args in [
        &["get-issue-images", "ACME-130", "--trace"][..],
        &["list-states", "ACME", "--trace"],
        &["list-cycles", "ACME", "--trace"],
        &["doctor"],
        &["test", "cases", "--record", "--send-writes"],
    ] {
        let run = sandbox.run(args);
        shown.extend([run.stdout, run.stderr]);
    }
    shown.extend(["cases/a.out", "cases/a.recording.json"].map(|name| sandbox.read(name)));
    assert_has(
        &shown,
        &["/uploads/", "upload_data", "[hidden]", "download failed"],
    );
    for secret in ["demo-adm", "gateway-tok", "amz-signature"] {
        assert!(!shown.to_lowercase().contains(secret), "{secret}");
    }
}
