//! A search says the same whether or not Plane has API v2, whose small pages would cost more than the mirror.

use serde_json::json;

use crate::rig::Rig;

#[tokio::test]
async fn v2_and_v1_give_the_same_reply() {
    let start = |v2| Rig::new(json!({"v2": v2, "items": 450, "clock": plane_mcp::demo::NOW}));
    let (v1, v2) = (start(false).await, start(true).await);
    let searches = [
        json!({"limit": 200}),
        json!({"assignee": "none", "priority": ["high", "low"], "sort": "priority"}),
        json!({"due_before": "2027-01-05", "state_groups": ["started"], "sort": "due"}),
        json!({"parent": "ACME-130", "sort": "created"}),
        json!({"project": "BIG", "assignee": "me", "offset": 3}),
        json!({"labels": ["bug"], "state": "In Progress"}),
        json!({"count_by": "label"}),
        json!({"count_by": "assignee"}),
    ];
    let searches = searches.map(|args| ("plane_search_issues", args));
    for (tool, args) in searches
        .into_iter()
        .chain([("plane_list_my_issues", json!({}))])
    {
        let reply = v2.ok(tool, args.clone()).await;
        assert_eq!(reply, v1.ok(tool, args.clone()).await, "{args}");
        assert!(reply.lines().count() > 1, "{args} finds nothing");
        let lists = v2.requests_to("/work-items/");
        assert!(
            !lists.is_empty() && lists.iter().all(|list| list.path.starts_with("/api/v1/")),
            "{args}"
        );
    }
}
