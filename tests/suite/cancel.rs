//! After a cancellation no further write starts, and the reply says what had been done.

use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::future::join;
use plane_mcp::engine::Event;
use serde_json::json;

use crate::harness::{assert_has, writes};
use crate::rig::{self, Rig, is_wait};

fn is_write(event: &Event) -> bool {
    matches!(event, Event::Exchange(exchange) if exchange.verb != "GET")
}

#[tokio::test]
async fn no_write_starts_whichever_request_the_cancellation_follows() {
    let change = json!({"key": "ACME-122", "priority": "low", "module": "Accounts",
        "link": "https://example.com/1", "comment": "Done"});
    let mut counts = Vec::new();
    for last in 0.. {
        let mut rig = Rig::new(json!({})).await;
        let (cancel, seen) = (rig.caller.cancel.clone(), AtomicUsize::new(0));
        let before = rig.listen(move |event| {
            let counted = is_write(&event) && !cancel.is_cancelled();
            if matches!(event, Event::Exchange(_)) && seen.fetch_add(1, Ordering::Relaxed) == last {
                cancel.cancel();
            }
            counted.then_some(())
        });
        let reply = rig.call("plane_update_issue", change.clone()).await;
        let count = writes(&rig.plane).len();
        assert_eq!(count, before.lock().unwrap().len());
        counts.push(count);
        if !reply.is_error {
            break;
        }
        let said = if count == 0 {
            "Nothing was changed"
        } else {
            "Already done"
        };
        assert_has(&reply.text, &["cancelled", said]);
    }
    counts.dedup();
    assert_eq!(counts, [0, 1, 2, 3, 4]);
}

#[tokio::test]
async fn the_rest_of_a_batch_is_reported_as_not_attempted() {
    let mut rig = Rig::new(json!({"items": 20})).await;
    rig.cancel_at(|event| is_write(&event));
    let keys: Vec<_> = (1..=20).map(|number| format!("BIG-{number}")).collect();
    let change = json!({"keys": keys, "target_date": "2030-01-01"});
    let reply = rig.call("plane_update_issues", change).await.text;
    // Only the items that were already being written side by side are finished.
    let written = writes(&rig.plane).len();
    assert!((1..=6).contains(&written), "{reply}");
    assert_eq!(reply.matches("→ 2030-01-01").count(), written, "{reply}");
    assert_eq!(
        reply.matches(": not attempted").count(),
        20 - written,
        "{reply}"
    );
}

#[tokio::test]
async fn a_write_that_waits_for_the_rate_limit_is_not_sent_again() {
    let busy = json!({"method": "POST", "status": 429, "headers": {"retry-after": 20}});
    let mut rig = Rig::new(json!({"replies": [busy]})).await;
    rig.cancel_at(|event| is_wait(&event));
    let reply = rig
        .error(
            "plane_add_comment",
            json!({"key": "ACME-131", "text": "Hi"}),
        )
        .await;
    assert_eq!(reply, "The call was cancelled. Nothing was changed.");
    assert_eq!(writes(&rig.plane).len(), 1);
}

#[tokio::test]
async fn a_call_that_waits_for_its_turn_to_write_can_be_cancelled() {
    let mut rig = Rig::new(json!({})).await;
    let comment = || json!({"key": "ACME-131", "text": "Hi"});
    let waiting = rig::admin();
    let cancel = waiting.cancel.clone();
    rig.listen(move |event| is_write(&event).then(|| cancel.cancel()));
    let second = rig::call(&rig.engine, waiting, "plane_add_comment", comment());
    let (_, second) = join(rig.ok("plane_add_comment", comment()), second).await;
    assert_has(&second.text, &["cancelled"]);
    assert_eq!(writes(&rig.plane).len(), 1);
}

#[tokio::test]
async fn a_wiped_list_is_put_back_all_the_same() {
    let mut rig = Rig::new(json!({})).await;
    rig.cancel_at(|event| is_write(&event));
    rig.error(
        "plane_update_issue",
        json!({"key": "ENG-1", "assignees": ["gita"]}),
    )
    .await;
    let restored = writes(&rig.plane).pop().unwrap().body;
    assert_eq!(
        restored,
        Some(json!({"assignees": [plane_mcp::demo::id("samuel")]}))
    );
}
