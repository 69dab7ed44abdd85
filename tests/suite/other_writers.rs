//! What someone else writes while a call runs is not erased.

use serde_json::json;

use crate::rig::{Rig, admin, call, engine};

#[tokio::test]
async fn a_batch_keeps_a_label_that_someone_adds_after_its_read() {
    // The answer to the batch's first read is made at once, and arrives late.
    let late = json!({"method": "GET", "path": "*/projects/${BIG}/work-items/", "times": 1, "delay_ms": 4000});
    let rig = Rig::new(json!({"items": 50, "replies": [late]})).await;
    let other = engine(rig.plane.url(), "");
    let on_last = |labels| {
        call(
            &other,
            admin(),
            "plane_update_issue",
            json!({"key": "BIG-50", "labels": labels}),
        )
    };
    let keys: Vec<_> = (1..=50).map(|number| format!("BIG-{number}")).collect();
    assert!(!on_last(json!([])).await.is_error);

    let batch = rig.ok(
        "plane_update_issues",
        json!({"keys": keys, "add_labels": ["bug"]}),
    );
    let meanwhile = async {
        while rig.requests_to("/work-items/").is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        assert!(!on_last(json!(["feature"])).await.is_error);
    };
    tokio::join!(batch, meanwhile);

    let last = rig.ok("plane_get_issue", json!({"key": "BIG-50"})).await;
    assert!(last.contains("labels: bug, feature\n"), "{last}");
}
