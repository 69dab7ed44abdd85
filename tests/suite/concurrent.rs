//! Writers that overlap: no one's edit is erased, and no one waits for an unrelated item.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::join_all;
use plane_mcp::caller::{Caller, Limits};
use plane_mcp::clock::Clock;
use plane_mcp::demo;
use plane_mcp::event::Event;
use plane_mcp::failure::Audience;
use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, plane};
use crate::rig::{self, Rig};

fn keys(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("BIG-{number}")).collect()
}

/// A rig whose clock moves only when a test moves it, with the labels `ours` and `theirs` in BIG.
async fn rig_with_labels() -> Rig {
    let mut rig = Rig::new(json!({"items": 300, "clock": demo::NOW})).await;
    rig.caller.clock = Clock::stopped_at(demo::NOW.parse().unwrap());
    for name in ["ours", "theirs"] {
        rig.ok("plane_call", new_label(name)).await;
    }
    rig
}

fn new_label(name: &str) -> Value {
    let args = json!({"project": "BIG", "data": {"name": name}});
    json!({"resource": "v1.workspaces.projects.labels", "method": "create", "args": args})
}

/// Makes a call as another process would, and waits for it. An observer cannot await.
fn call_elsewhere(url: &str, tool: &str, args: Value) {
    let call = async {
        let reply = rig::call(&rig::engine(url, ""), rig::admin(), tool, args).await;
        assert!(!reply.is_error, "{}", reply.text);
    };
    tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(call));
}

/// After the first request with this verb, someone else makes a call, and three seconds pass.
fn interfere(rig: &mut Rig, verb: &'static str, tool: &'static str, args: Value) {
    let (url, clock, done) = (
        rig.plane.url().to_owned(),
        rig.caller.clock.clone(),
        AtomicBool::new(false),
    );
    rig.listen(move |event| {
        if matches!(event, Event::Exchange(exchange) if exchange.verb == verb)
            && !done.swap(true, Ordering::Relaxed)
        {
            call_elsewhere(&url, tool, args.clone());
            clock.advance(Duration::from_secs(3));
        }
        None::<()>
    });
}

#[tokio::test(flavor = "multi_thread")]
async fn a_batch_keeps_a_label_that_someone_adds_meanwhile_at_little_cost() {
    let mut rig = rig_with_labels().await;
    interfere(
        &mut rig,
        "PATCH",
        "plane_update_issue",
        json!({"key": "BIG-50", "add_labels": ["theirs"]}),
    );
    rig.plane.take_requests();
    rig.ok(
        "plane_update_issues",
        json!({"keys": keys(50), "add_labels": ["ours"]}),
    )
    .await;
    let requests = rig.plane.take_requests().len();
    assert!(requests <= 62, "{requests} requests");
    assert_has(
        &rig.ok("plane_get_issue", json!({"key": "BIG-50"})).await,
        &["ours", "theirs"],
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_is_worked_out_again_if_the_description_changed_after_a_slow_read() {
    let mut rig = rig_with_labels().await;
    interfere(
        &mut rig,
        "GET",
        "plane_edit_description",
        json!({"key": "BIG-1", "append": "Theirs."}),
    );
    rig.ok(
        "plane_edit_description",
        json!({"key": "BIG-1", "append": "Ours."}),
    )
    .await;
    assert_has(
        &rig.ok("plane_get_issue", json!({"key": "BIG-1"})).await,
        &["Theirs.", "Ours."],
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_users_tool_that_rewrites_a_list_keeps_what_was_added_meanwhile() {
    let kit = "
tools:
  tag:
    description: Adds a label by replacing the list.
    steps:
      issue: {use: issue, args: {key: ACME-131}}
      label: {resolve: label, name: feature, args: {project: '{{ issue.project.id }}'}}
      sent:
        call: v1.workspaces.projects.workItems.update
        args: {project: '{{ issue.project.id }}', workItem: '{{ issue.id }}', data: {labels: '{{ issue.labels + [label.id] }}'}}
    output: Done.";
    let mut rig = Rig::with_kit(json!({}), kit).await;
    interfere(
        &mut rig,
        "GET",
        "plane_update_issue",
        json!({"key": "ACME-131", "add_labels": ["needs design"]}),
    );
    rig.ok("tag", json!({})).await;
    assert_has(
        &rig.ok("plane_get_issue", json!({"key": "ACME-131"})).await,
        &["feature", "needs design"],
    );
}

#[tokio::test]
async fn calls_that_append_to_one_description_at_once_all_count() {
    let rig = Rig::new(json!({})).await;
    let lines: Vec<_> = (1..=8).map(|number| format!("Line {number}.")).collect();
    let append = |line| {
        rig.ok(
            "plane_edit_description",
            json!({"key": "ACME-131", "append": line}),
        )
    };
    join_all(lines.iter().map(append)).await;
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    assert_has(
        &rig.ok("plane_get_issue", json!({"key": "ACME-131"})).await,
        &lines,
    );
}

#[test]
fn two_processes_that_label_the_same_items_lose_nothing() {
    let plane = plane(json!({"items": 40, "replies": [{"method": "PATCH", "delay_ms": 10}]}));
    let (sandbox, keys) = (Sandbox::on(&plane), json!(keys(28)).to_string());
    for name in ["ours", "theirs"] {
        let args = new_label(name)["args"].to_string();
        sandbox
            .run(&[
                "call",
                "v1.workspaces.projects.labels",
                "create",
                "--args",
                &args,
            ])
            .ok();
    }
    let processes = ["ours", "theirs"]
        .map(|label| sandbox.spawn(&["update-issues", "--keys", &keys, "--add-labels", label]));
    assert_eq!(processes.map(|mut process| process.wait()), [Some(0); 2]);
    let both = sandbox
        .run(&[
            "search-issues",
            "--project",
            "BIG",
            "--labels",
            "ours",
            "--labels",
            "theirs",
        ])
        .ok();
    assert!(both.starts_with("28 items"), "{both}");
}

#[tokio::test]
async fn a_slow_write_does_not_hold_up_another_item() {
    let slow = json!({"method": "PATCH", "path": "*/${ACME-130}/", "delay_ms": 25_000});
    let rig = Rig::new(json!({"replies": [slow]})).await;
    let update = |key| {
        rig.ok(
            "plane_update_issue",
            json!({"key": key, "priority": "none"}),
        )
    };
    let other = async {
        while rig
            .requests_to(&format!("{}/", demo::id("ACME-130")))
            .is_empty()
        {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        update("ACME-131").await
    };
    let first = tokio::select! { reply = update("ACME-130") => reply, reply = other => reply };
    assert_has(&first, &["ACME-131"]);
}

#[tokio::test]
async fn a_callers_own_limits_narrow_the_servers_and_its_errors_name_no_variable() {
    let rig = Rig::new(json!({})).await;
    let limits = Limits {
        read_only: true,
        projects: vec!["ENG".into()],
    };
    let hosted = Caller {
        limits,
        audience: Audience::Hosted,
        ..rig::admin()
    };
    let wrong_key = Caller {
        key: Some("wrong-key".into()),
        ..hosted.clone()
    };
    for (caller, tool, args, words) in [
        (
            &hosted,
            "plane_get_issue",
            json!({"key": "ACME-130"}),
            "ENG",
        ),
        (
            &hosted,
            "plane_list_projects",
            json!({"slug": "other"}),
            "not the workspace",
        ),
        (
            &hosted,
            "plane_add_comment",
            json!({"key": "ENG-1", "text": "Hi"}),
            "read-only",
        ),
        (
            &wrong_key,
            "plane_list_projects",
            json!({}),
            "Connect again",
        ),
    ] {
        let reply = rig::call(&rig.engine, caller.clone(), tool, args).await;
        assert!(
            reply.is_error && reply.text.contains(words) && !reply.text.contains("PLANE_"),
            "{}",
            reply.text
        );
    }
}
