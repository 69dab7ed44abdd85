//! Traps of Plane that the recording shows by shape only, or not at all.

use super::*;

#[tokio::test]
async fn lists_are_ordered_as_asked_and_never_filtered() {
    let plane = Plane::start(json!({})).await;
    let list = async |query: &str, field: &str| {
        let page = plane
            .get(&format!("{}/work-items/?{query}", project("ACME")))
            .await;
        column(&page.body["results"], field)
    };
    let newest_first: Value = (111..=133).rev().collect();
    assert_eq!(
        list("priority=urgent&search=x", "sequence_id").await,
        newest_first
    );
    for (query, numbers) in [
        ("order_by=priority&per_page=3", json!([123, 129, 132])),
        ("order_by=-updated_at&per_page=2", json!([130, 123])),
        ("order_by=state__name&per_page=3", json!([114, 116, 126])),
        ("order_by=target_date&per_page=2", json!([115, 123])),
        (
            "order_by=sequence_id&per_page=2&cursor=9:1:0",
            json!([113, 114]),
        ),
    ] {
        assert_eq!(list(query, "sequence_id").await, numbers, "{query}");
    }
    assert_eq!(
        list("order_by=-target_date&per_page=1", "target_date").await,
        json!([null])
    );
}

#[tokio::test]
async fn search_matches_a_title_an_identifier_or_a_number() {
    let plane = Plane::start(json!({})).await;
    for (query, numbers) in [
        ("TOTAL IS neg", json!([130])),
        ("total negative", json!([])),
        ("voucher", json!([])),
        ("3d", json!([2, 1])),
        ("ACME-1", json!([1, 1])),
        ("basket", json!([127])),
    ] {
        let found = plane
            .get(&format!("{W}/work-items/search/?search={query}"))
            .await;
        assert_eq!(
            column(&found.body["issues"], "sequence_id"),
            numbers,
            "{query}"
        );
    }
}

#[tokio::test]
async fn guests_and_deactivated_people_are_listed_but_not_assigned() {
    let plane = Plane::start(json!({})).await;
    let members = plane
        .get(&format!("{}/members/", project("ENG")))
        .await
        .body;
    let wanted = json!(["gita", "otto", "jose"].map(id));
    let listed = column(&members, "id");
    assert!(
        wanted
            .as_array()
            .unwrap()
            .iter()
            .all(|id| listed.as_array().unwrap().contains(id))
    );
    let path = format!("{}/", item("ENG-3"));
    let changed = plane
        .send("PATCH", &path, json!({"assignees": wanted}))
        .await;
    assert_eq!(changed.body["assignees"], json!([id("jose")]));
}

#[tokio::test]
async fn only_some_writes_move_updated_at() {
    let plane = Plane::start(json!({})).await;
    let (acme, this, other) = (project("ACME"), item("ACME-122"), item("ACME-119"));
    let issues = json!({"issues": [id("ACME-122")]});
    let relation = |to| json!({"relation_type": "duplicate", "issues": [id(to)]});
    let cycle = format!("{acme}/cycles/{}/cycle-issues/", id("ACME/Someday"));
    let module = format!("{acme}/modules/{}/module-issues/", id("ACME/Checkout"));
    for (verb, path, body, moves) in [
        ("PATCH", format!("{this}/"), json!({}), true),
        ("POST", format!("{this}/comments/"), json!({}), true),
        (
            "POST",
            format!("{this}/links/"),
            json!({"url": "https://example.com"}),
            true,
        ),
        (
            "POST",
            format!("{this}/relations/"),
            relation("ACME-116"),
            true,
        ),
        ("POST", cycle, issues.clone(), true),
        ("POST", module, issues, false),
        (
            "POST",
            format!("{other}/relations/"),
            relation("ACME-122"),
            false,
        ),
        (
            "PATCH",
            format!("{other}/"),
            json!({"parent": id("ACME-122")}),
            false,
        ),
        (
            "DELETE",
            format!("{acme}/labels/{}/", id("ACME/feature")),
            Value::Null,
            false,
        ),
    ] {
        let before = plane.item("ACME-122").await;
        assert!(plane.send(verb, &path, body).await.status < 300, "{path}");
        let after = plane.item("ACME-122").await;
        assert_eq!(
            after["updated_at"].as_str() > before["updated_at"].as_str(),
            moves,
            "{path}"
        );
    }
    assert_eq!(
        plane.item("ACME-122").await["labels"],
        json!([id("ACME/backend")])
    );
}

#[tokio::test]
async fn deleting_needs_the_creator_or_an_admin_and_takes_the_sub_items() {
    let mut plane = Plane::start(json!({})).await;
    let path = format!("{}/", item("ACME-120"));
    plane.key = "demo-jose".to_owned();
    assert_eq!(plane.send("DELETE", &path, Value::Null).await.status, 403);
    plane.key = KEY.to_owned();
    assert_eq!(plane.send("DELETE", &path, Value::Null).await.status, 204);
    assert_eq!(
        plane.get(&format!("{W}/work-items/ACME-131/")).await.status,
        404
    );
    assert_eq!(plane.item("ACME-129").await["sequence_id"], 129);
}

#[tokio::test]
async fn only_a_project_admin_can_accept_a_request() {
    let plane = Plane::start(json!({})).await;
    for (identifier, key, status, visible) in
        [("3D", "3D-3", -2, 404), ("ACME", "ACME-135", 1, 200)]
    {
        let path = format!("{}/intake-issues/{}/", project(identifier), id(key));
        let got = plane.send("PATCH", &path, json!({"status": 1})).await;
        assert_eq!((got.status, &got.body["status"]), (200, &json!(status)));
        assert_eq!(
            plane.get(&format!("{W}/work-items/{key}/")).await.status,
            visible
        );
    }
}

#[tokio::test]
async fn a_module_counts_state_groups_where_a_cycle_counts_items() {
    let plane = Plane::start(json!({})).await;
    for (kind, name, counts) in [
        ("cycles", "Sprint 12", [9, 3]),
        ("modules", "Checkout", [8, 1]),
    ] {
        let path = format!(
            "{}/{kind}/{}/",
            project("ACME"),
            id(&format!("ACME/{name}"))
        );
        let group = plane.get(&path).await.body;
        assert_eq!(
            json!([group["total_issues"], group["completed_issues"]]),
            json!(counts)
        );
    }
}

#[tokio::test]
async fn descriptions_are_wrapped_and_rewritten() {
    let plane = Plane::start(json!({})).await;
    for (sent, stored) in [
        (
            "<div><p>a</p></div><p>b</p>",
            "<div><div><p>a</p></div><p>b</p></div>",
        ),
        ("<b>a</b><i>b</i>", "<span><b>a</b><i>b</i></span>"),
        (
            "<!-- c --><p>a<x-y>z<b>k</b></x-y></p>",
            "<p>az<b>k</b></p>",
        ),
        (
            r#"<input checked="checked" disabled>"#,
            r#"<input checked="">"#,
        ),
        (r#"<img src="/é b">"#, r#"<img src="/%C3%A9%20b">"#),
    ] {
        let body = json!({"description_html": sent});
        let got = plane
            .send("PATCH", &format!("{}/", item("ENG-4")), body)
            .await;
        assert_eq!(got.body["description_html"], stored);
    }
}

#[tokio::test]
async fn a_signed_url_needs_its_signature_and_no_key() {
    let mut plane = Plane::start(json!({})).await;
    let asset = id("ACME-130/checkout");
    let under = |key| format!("{}/attachments/{asset}/", item(key));
    assert_eq!(plane.get(&under("ENG-1")).await.status, 404);
    let redirect = plane.get(&under("ACME-130")).await;
    let signed = redirect
        .header("location")
        .unwrap()
        .strip_prefix(plane.demo.url())
        .unwrap();
    plane.key.clear();
    assert!(plane.get(signed).await.bytes.starts_with(b"\x89PNG"));
    assert_eq!(plane.get(&format!("{signed}0")).await.status, 403);
    assert_eq!(plane.send("HEAD", signed, Value::Null).await.status, 403);
}

#[tokio::test]
async fn the_older_routes_lack_only_relations() {
    let plane = Plane::start(json!({})).await;
    let old = item("ACME-130").replace("work-items", "issues");
    let rich = plane.item("ACME-130").await;
    assert_eq!(plane.get(&format!("{old}/")).await.body, rich);
    assert_eq!(plane.get(&format!("{W}/issues/ACME-130/")).await.body, rich);
    let files = plane.get(&format!("{old}/issue-attachments/")).await.body;
    assert_eq!(column(&files, "id"), json!([id("ACME-130/trace")]));
    assert_eq!(plane.get(&format!("{old}/relations/")).await.status, 404);
}

#[tokio::test]
async fn each_key_has_its_own_user_role_and_time_zone() {
    let mut plane = Plane::start(json!({})).await;
    plane.key = "demo-priya".to_owned();
    assert_eq!(
        plane.item("ACME-130").await["updated_at"],
        "2027-01-06T14:45:00.000000+05:30"
    );
    plane.key = "demo-gita".to_owned();
    assert_eq!(plane.get(&format!("{W}/members/")).await.status, 403);
    assert_eq!(
        plane
            .send("PATCH", &format!("{}/", item("ENG-1")), json!({}))
            .await
            .status,
        403
    );
    plane.key = "demo-user-200".to_owned();
    assert_eq!(
        plane.get("/api/v1/users/me/").await.body["display_name"],
        "user-200"
    );
    assert_eq!(plane.item("ACME-130").await["sequence_id"], 130);
}

#[tokio::test]
async fn a_project_outlives_its_default_state() {
    let plane = Plane::start(json!({})).await;
    let (path, state) = (format!("{}/", project("3D")), id("3D/Cancelled"));
    let admin = Plane {
        key: "demo-jose".to_owned(),
        ..plane
    };
    let changed = admin
        .send("PATCH", &path, json!({"default_state": state}))
        .await;
    assert_eq!(changed.body["default_state"], state);
    let deleted = admin
        .send("DELETE", &format!("{path}states/{state}/"), Value::Null)
        .await;
    assert_eq!(deleted.status, 204);
    let after = admin.get(&path).await;
    assert_eq!(
        (after.status, &after.body["default_state"]),
        (200, &Value::Null)
    );
}
