//! Clocks, sizes, scripted replies and random faults.

use super::*;

const ME: &str = "/api/v1/users/me/";

#[tokio::test]
async fn the_same_cycle_is_current_at_any_time() {
    for clock in [json!(null), json!("2031-07-20T03:00:00Z")] {
        let plane = Plane::start(json!({"clock": clock})).await;
        let got = plane
            .get(&format!("{}/cycles/?cycle_view=current", project("ACME")))
            .await;
        assert_eq!(column(&got.body, "name"), json!(["Sprint 12"]));
        assert_eq!(
            got.header("date") == Some("Sun, 20 Jul 2031 03:00:00 GMT"),
            clock.is_string()
        );
    }
}

#[tokio::test]
async fn two_stand_ins_answer_alike_and_share_nothing() {
    let mut created = Vec::new();
    for _ in 0..2 {
        let plane = Plane::start(json!({"items": 30})).await;
        let path = format!("{}/work-items/", project("BIG"));
        let new = plane
            .send("POST", &path, json!({"name": "One more"}))
            .await
            .body;
        assert_eq!(new["sequence_id"], 31);
        created.push(plane.get(&path).await.body);
    }
    assert_eq!(created[0], created[1]);
}

#[tokio::test]
async fn sizes_are_as_asked() {
    let plane = Plane::start(json!({"items": 250, "projects": 70, "page_size": 100})).await;
    let projects = plane.get(&format!("{W}/projects/")).await.body;
    let is_readable = |row: &&Value| row["is_member"] == true && row["archived_at"].is_null();
    assert_eq!(
        projects["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(is_readable)
            .count(),
        70
    );
    let page = plane
        .get(&format!("{}/work-items/?per_page=1000", project("BIG")))
        .await
        .body;
    assert_eq!(
        json!([page["count"], page["total_count"], page["next_cursor"]]),
        json!([100, 250, "100:1:0"])
    );
}

#[tokio::test]
async fn a_reply_takes_its_turn_among_matching_requests() {
    let reply = json!({"method": "get", "path": "*/${ENG}/states/", "query": {"per_page": 5},
        "skip": 1, "times": 2, "status": 429, "headers": {"retry-after": 7}, "body": {"id": "${ENG}"}});
    let plane = Plane::start(json!({"replies": [reply]})).await;
    let states = |identifier, size| format!("{}/states/?per_page={size}", project(identifier));
    let mut got = Vec::new();
    for (identifier, size) in [
        ("ENG", 5),
        ("3D", 5),
        ("ENG", 6),
        ("ENG", 5),
        ("ENG", 5),
        ("ENG", 5),
    ] {
        got.push(plane.get(&states(identifier, size)).await);
    }
    assert_eq!(
        Vec::from_iter(got.iter().map(|got| got.status)),
        [200, 200, 200, 429, 429, 200]
    );
    assert_eq!(
        (got[3].header("retry-after"), &got[3].body),
        (Some("7"), &json!({"id": id("ENG")}))
    );
    let log = plane.demo.take_requests();
    assert_eq!(
        (log.len(), &*log[2].query["per_page"], log[2].had_key),
        (6, "6", true)
    );
    assert!(plane.demo.take_requests().is_empty());
}

#[tokio::test]
async fn a_scripted_write_takes_effect_only_when_told_to() {
    for (mut reply, status, stored) in [
        (json!({"status": 502}), Some(502), "low"),
        (json!({"status": 502, "handled": true}), Some(502), "high"),
        (json!({"fault": "drop"}), None, "low"),
        (json!({"fault": "drop_after"}), None, "high"),
        (json!({"delay_ms": 1}), Some(200), "high"),
    ] {
        reply["method"] = json!("PATCH");
        let plane = Plane::start(json!({"replies": [reply]})).await;
        let change = plane.request(
            "PATCH",
            &format!("{}/", item("ENG-4")),
            &json!({"priority": "high"}),
        );
        let got = change.send().await.ok();
        assert_eq!(got.map(|got| got.status().as_u16()), status, "{reply}");
        assert_eq!(plane.item("ENG-4").await["priority"], stored, "{reply}");
    }
}

#[tokio::test]
async fn an_endless_body_ends_with_the_stand_in() {
    let plane = Plane::start(json!({"replies": [{"fault": "endless", "base64": "AAEC"}]})).await;
    let mut response = plane.request("GET", ME, &Value::Null).send().await.unwrap();
    let mut bytes = Vec::new();
    while bytes.len() < 1_000_000 {
        bytes.extend(response.chunk().await.unwrap().unwrap());
    }
    assert!(bytes.starts_with(b"\0\x01\x02 "));
    let later = plane.request("GET", ME, &Value::Null);
    drop(plane);
    while let Ok(Some(_)) = response.chunk().await {}
    assert!(later.send().await.is_err());
}

#[tokio::test]
async fn random_faults_follow_their_seed() {
    let mut runs = Vec::new();
    for seed in [1, 1, 2] {
        let plane = Plane::start(json!({"faults": {"seed": seed, "percent": 30}})).await;
        let mut statuses = Vec::new();
        for _ in 0..40 {
            statuses.push(
                plane
                    .try_send("GET", ME, Value::Null)
                    .await
                    .map_or(0, |got| got.status),
            );
        }
        runs.push(statuses);
    }
    assert!(runs[0] == runs[1] && runs[0] != runs[2]);
    assert_eq!(
        BTreeSet::from_iter(runs.concat()),
        [0, 200, 502, 504].into()
    );
}

#[tokio::test]
async fn a_reply_that_cannot_be_sent_is_refused() {
    for (reply, complaint) in [
        (json!({"path": "*/${NOPE}/"}), "names no row"),
        (json!({"status": 42}), "status 42"),
        (json!({"base64": "!"}), "base64"),
        (json!({"text": "a", "body": 1}), "only one"),
        (json!({"headers": {"a b": "c"}}), "header"),
    ] {
        let options = serde_json::from_value(json!({"replies": [reply]})).unwrap();
        let error = Demo::start(options).await.err().unwrap().to_string();
        assert!(
            error.starts_with("reply 1: ") && error.contains(complaint),
            "{error}"
        );
    }
}
