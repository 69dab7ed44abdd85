//! Calls that share one key: its rate limit, and its turn to write.

use std::sync::{Arc, Mutex};

use futures_util::future::{join, join_all};
use plane_mcp::engine::Event;
use serde_json::{Value, json};

use crate::harness::{FRONT_KIT, assert_has};
use crate::rig::{self, Rig, is_wait};

fn me() -> Value {
    json!({"resource": "v1.users", "method": "me"})
}

/// The status of each request, with 0 for each wait.
fn statuses(rig: &mut Rig) -> Arc<Mutex<Vec<u16>>> {
    rig.listen(|event| match event {
        Event::Exchange(exchange) => exchange.status,
        event => is_wait(&event).then_some(0),
    })
}

#[tokio::test]
async fn a_429_is_waited_out_once() {
    for (times, expected) in [(1, [429, 0, 200]), (2, [429, 0, 429])] {
        let busy = json!({"times": times, "status": 429, "headers": {"retry-after": 1}});
        let mut rig = Rig::new(json!({"replies": [busy]})).await;
        let heard = statuses(&mut rig);
        let reply = rig.call("plane_read", me()).await;
        assert_eq!(*heard.lock().unwrap(), expected);
        assert_eq!(reply.is_error, reply.text.contains("Try again in 1 s"));
        assert_eq!(reply.is_error, times == 2);
    }
}

#[tokio::test]
async fn a_throttled_write_is_stored_once() {
    let busy = json!({"method": "POST", "times": 1, "status": 429, "headers": {"retry-after": 0}});
    let rig = Rig::new(json!({"replies": [busy]})).await;
    rig.ok(
        "plane_add_comment",
        json!({"key": "ACME-131", "text": "Hi"}),
    )
    .await;
    assert_has(
        &rig.ok("plane_list_comments", json!({"key": "ACME-131"}))
            .await,
        &["has 1 comment."],
    );
}

#[tokio::test]
async fn concurrent_calls_share_the_budget() {
    let mut rig = Rig::new(json!({"rate_limit": {"requests": 20, "seconds": 1}})).await;
    let heard = statuses(&mut rig);
    join_all((0..50).map(|_| rig.ok("plane_read", me()))).await;
    // Thirty calls are over the limit, but only one at a time may find that out.
    let heard = heard.lock().unwrap();
    let refused = heard.iter().filter(|status| **status == 429).count();
    assert!(refused <= 6, "{heard:?}");
}

#[tokio::test]
async fn a_higher_limit_is_used_without_a_wait() {
    let mut rig = Rig::new(json!({"rate_limit": {"requests": 1000, "seconds": 60}})).await;
    let heard = statuses(&mut rig);
    join_all((0..150).map(|_| rig.ok("plane_read", me()))).await;
    assert_eq!(*heard.lock().unwrap(), [200; 150]);
}

#[tokio::test]
async fn independent_reads_overlap() {
    let kit = "
tools:
  both:
    description: A read that hangs, above one that does not need it.
    steps:
      slow: {call: v1.workspaces.members.list}
      quick: {call: v1.workspaces.stickies.list}
    output: Done.
";
    let hang = json!({"path": "*/members/", "delay_ms": 600_000});
    let mut rig = Rig::with_kit(json!({"replies": [hang]}), kit).await;
    rig.cancel_at(|event| matches!(event, Event::Exchange(done) if done.status == Some(200)));
    assert_has(&rig.error("both", json!({})).await, &["cancelled"]);
}

#[tokio::test]
async fn one_keys_wait_does_not_hold_up_another() {
    let mut rig = Rig::new(json!({"rate_limit": {"requests": 2, "seconds": 60}})).await;
    rig.cancel_at(|event| is_wait(&event));
    while !rig.call("plane_read", me()).await.is_error {}
    rig.caller = rig::admin();
    rig.caller.key = Some("demo-noor".into());
    let heard = statuses(&mut rig);
    rig.ok("plane_read", me()).await;
    assert_eq!(*heard.lock().unwrap(), [200]);
}

#[tokio::test]
async fn concurrent_calls_load_a_lookup_once() {
    let rig = Rig::new(json!({})).await;
    join_all((0..10).map(|_| rig.ok("plane_list_states", json!({"project": "ACME"})))).await;
    assert_eq!(rig.plane.take_requests().len(), 2);
}

#[tokio::test]
async fn a_long_scan_reports_its_progress() {
    let mut rig = Rig::new(json!({"items": 250, "page_size": 100})).await;
    let heard = rig.listen(|event| match event {
        Event::Progress(news) => Some(news),
        _ => None,
    });
    rig.ok("plane_search_issues", json!({"project": "BIG"}))
        .await;
    assert_eq!(
        *heard.lock().unwrap(),
        ["Read 100 of 250 rows", "Read 200 of 250 rows"]
    );
}

#[tokio::test]
async fn a_list_reports_its_progress_before_each_wait_for_a_page() {
    let up_to_a_limit = json!({
        "resource": "v1.workspaces.projects.workItems",
        "method": "iterate",
        "args": {"project": "BIG", "params": {"fields": ["id"]}},
        "limit": 250,
    });
    for (tool, args) in [
        ("plane_count_items", json!({})),
        ("plane_read", up_to_a_limit),
    ] {
        let mut rig = Rig::with_kit(json!({"items": 250, "page_size": 100}), FRONT_KIT).await;
        let heard = rig.listen(|event| match event {
            Event::Progress(news) => Some(news),
            _ => None,
        });
        rig.ok(tool, args).await;
        let expected = ["Read 100 rows", "Read 200 rows"];
        assert_eq!(*heard.lock().unwrap(), expected, "{tool}");
    }
}

/// The projects that a reply names as unread.
fn unread(reply: &str) -> Vec<&str> {
    let (_, gap) = reply.split_once("Incomplete:").unwrap_or_default();
    let is_project = |word: &&str| {
        word.strip_prefix('P')
            .is_some_and(|n| n.parse::<u8>().is_ok())
    };
    gap.split([' ', ',']).filter(is_project).collect()
}

#[tokio::test]
async fn seventy_projects_get_an_answer_without_a_wait_that_names_the_unread() {
    let limit = json!({"requests": 60, "seconds": 3600});
    let mut rig = Rig::new(json!({"projects": 70, "rate_limit": limit})).await;
    let heard = statuses(&mut rig);
    let reply = rig.ok("plane_list_my_issues", json!({})).await;
    assert!(!heard.lock().unwrap().contains(&0));
    let spent = heard
        .lock()
        .unwrap()
        .iter()
        .filter(|status| **status == 200)
        .count();
    // Each project has a list of items and one of states. Three more were for the user, the projects and the edition.
    let named = unread(&reply).len();
    assert!(
        (2 * 70 - spent..=2 * 70 - (spent - 3)).contains(&named),
        "{reply}"
    );
    assert!(spent >= 59);
    assert_has(&reply, &["at least", "ACME-130", "rate limit"]);
}

#[tokio::test]
async fn the_unread_projects_are_read_first_next_time() {
    // Cancelling at the 429 stands in for a wait too long to sit out.
    let busy = json!({"path": "*/work-items/", "skip": 40, "times": 1, "status": 429, "headers": {"retry-after": 1}});
    let mut rig = Rig::new(json!({"projects": 70, "replies": [busy]})).await;
    rig.cancel_at(|event| is_wait(&event));
    let first = rig.ok("plane_list_my_issues", json!({})).await;
    let owed: Vec<_> = unread(&first)
        .into_iter()
        .map(plane_mcp::demo::id)
        .collect();
    assert!(owed.len() > 20, "{first}");

    rig.caller = rig::admin();
    rig.ok("plane_list_my_issues", json!({"project": "ACME"}))
        .await;
    rig.plane.take_requests();
    let second = rig.ok("plane_list_my_issues", json!({})).await;
    assert!(!second.contains("Incomplete"), "{second}");
    // Six are read at a time, so the last of the owed may be overtaken.
    for request in &rig.requests_to("/work-items/")[..10] {
        assert!(owed.iter().any(|id| request.path.contains(id)));
    }
}

#[tokio::test]
async fn concurrent_edits_of_one_item_all_last() {
    let rig = Rig::new(json!({})).await;
    let add = |label| {
        rig.ok(
            "plane_update_issue",
            json!({"key": "ENG-1", "add_labels": [label]}),
        )
    };
    let append = |text| {
        rig.ok(
            "plane_edit_description",
            json!({"key": "ENG-1", "append": text}),
        )
    };
    let edits = join_all(["First line", "Second line"].map(append));
    join(join_all(["bug", "緊急対応"].map(add)), edits).await;
    let item = rig.ok("plane_get_issue", json!({"key": "ENG-1"})).await;
    assert_has(
        &item,
        &["bug", "緊急対応", "infra", "First line", "Second line"],
    );
}

#[tokio::test]
async fn a_lost_comment_does_not_pass_for_its_concurrent_twin() {
    let slow = json!({"method": "POST", "times": 1, "delay_ms": 1000});
    let lost = json!({"method": "POST", "times": 1, "fault": "drop"});
    let rig = Rig::new(json!({"replies": [slow, lost]})).await;
    let comment = || {
        rig.call(
            "plane_add_comment",
            json!({"key": "ACME-131", "text": "Ping"}),
        )
    };
    let (one, other) = join(comment(), comment()).await;
    assert_ne!(one.is_error, other.is_error, "{one:?} {other:?}");
    assert_has(
        &rig.ok("plane_list_comments", json!({"key": "ACME-131"}))
            .await,
        &["has 1 comment."],
    );
}
