//! API v2 over the same rows.

use super::*;

const W2: &str = "/api/v2/workspaces/acme";

#[tokio::test]
async fn work_items_are_filtered_across_projects() {
    let plane = Plane::start(json!({"v2": true})).await;
    assert_eq!(plane.get("/api/v2/users/me/").await.body["id"], id("maya"));
    let mine = format!("assignee_id={}", id("maya"));
    for (query, keys) in [
        (
            format!("{mine}&state_group__in=started"),
            "ENG-2 ACME-130 ACME-124 ENG-7",
        ),
        (format!("{mine}&per_page=2&offset=1"), "ACME-130 ACME-124"),
        (
            "priority=high&cycle_id__isnull=true&search=O".to_owned(),
            "ACME-120 ACME-119 ACME-126",
        ),
        (
            format!("module_id={}", id("ENG/Reliability")),
            "ENG-2 ENG-3",
        ),
        (
            "updated_at__gte=2027-01-06T09:00:00Z".to_owned(),
            "ENG-2 ACME-130",
        ),
    ] {
        let page = plane
            .get(&format!("{W2}/work-items/?order_by=-updated_at&{query}"))
            .await;
        assert_eq!(
            column(&page.body["data"], "identifier"),
            Value::from_iter(keys.split(' ')),
            "{query}"
        );
    }
    let query = "sequence_id=130&fields=name&expand=state";
    let row = plane.get(&format!("{W2}/work-items/?{query}")).await.body["data"][0].take();
    assert_eq!(
        Vec::from_iter(row.as_object().unwrap().keys()),
        ["id", "name", "state"]
    );
    assert_eq!(row["state"]["group"], "started");
    for query in [
        "fields=description_html",
        "expand=project",
        "priority=High",
        "offset=10001",
    ] {
        let got = plane.get(&format!("{W2}/work-items/?{query}")).await;
        assert_eq!(
            (got.status, &got.body["type"]),
            (400, &json!("invalid_request")),
            "{query}"
        );
    }
}

#[tokio::test]
async fn writes_reach_the_rows_that_v1_shows() {
    let plane = Plane::start(json!({"v2": true})).await;
    let body = json!({"name": "From v2", "label_ids": [id("ENG/bug")]});
    let new = plane
        .send("POST", &format!("{W2}/projects/ENG/work-items/"), body)
        .await;
    assert_eq!(new.body["identifier"], "ENG-11");
    assert_eq!(plane.item("ENG-11").await["labels"], json!([id("ENG/bug")]));
}

#[tokio::test]
async fn any_other_resource_keeps_what_it_is_sent() {
    let plane = Plane::start(json!({"v2": true})).await;
    let milestones = |identifier| format!("{W2}/projects/{identifier}/milestones/");
    let titles = async |identifier| {
        column(
            &plane.get(&milestones(identifier)).await.body["data"],
            "title",
        )
    };
    let new = plane
        .send("POST", &milestones("ENG"), json!({"title": "Beta"}))
        .await
        .body;
    let path = format!("{}{}/", milestones("ENG"), new["id"].as_str().unwrap());
    plane.send("PATCH", &path, json!({"title": "Launch"})).await;
    assert_eq!(
        (titles("ENG").await, titles("ACME").await),
        (json!(["Launch"]), json!([]))
    );
    let found = plane
        .get(&format!("{}?name=launch", milestones("ENG")))
        .await
        .body;
    assert_eq!(found["total_count"], 1);
    assert_eq!(plane.send("DELETE", &path, Value::Null).await.status, 204);
    assert_eq!(plane.get(&path).await.status, 404);
}
