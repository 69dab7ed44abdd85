//! `plane_call` from arguments to the wire and back. `tests/data/v2-wire.jsonl` is the oracle.

use plane_mcp::catalog::{self, Api, Kind};
use plane_mcp::demo;
use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::rig::Rig;

const PROBE: &str = "/api/v2/users/me/";
const STATES: &str = "workspaces.projects.states";

/// A Plane with v2 that answers with `replies`, each once and in order. The probe has been sent.
async fn scripted(replies: Vec<Value>) -> Rig {
    let once = |mut reply: Value| {
        reply["times"] = 1.into();
        reply
    };
    let probe = json!({"path": PROBE, "body": {"id": "me"}});
    let replies: Vec<_> = [probe].into_iter().chain(replies).map(once).collect();
    let rig = Rig::new(json!({"replies": replies})).await;
    rig.ok("plane_resources", json!({"query": "states"})).await;
    assert_eq!(rig.requests_to(PROBE).len(), 1);
    rig
}

fn sent(rig: &Rig) -> Value {
    let requests = rig.plane.take_requests().into_iter();
    requests
        .map(|r| json!({"method": r.method, "path": r.path, "query": r.query, "body": r.body}))
        .collect()
}

fn queries(rig: &Rig) -> Value {
    let requests = rig.plane.take_requests().into_iter();
    requests.map(|request| json!(request.query)).collect()
}

fn on_states(method: &str, mut args: Value) -> Value {
    args["project"] = "ENG".into();
    json!({"resource": STATES, "method": method, "args": args, "confirm": true})
}

fn page(ids: &[&str], next: Option<usize>, total: usize) -> Value {
    let rows: Vec<_> = ids
        .iter()
        .map(|id| json!({"id": id, "name": "Same"}))
        .collect();
    json!({"body": {"data": rows, "next": next, "total_count": total, "pagination": {"style": "offset"}}})
}

fn cursor_page(id: &str, next: Option<&str>) -> Value {
    json!({"body": {"data": [{"id": id}], "next_cursor": next, "has_more": next.is_some(),
        "pagination": {"style": "cursor"}}})
}

#[tokio::test]
async fn every_recorded_case_sends_its_requests_and_gives_its_result() {
    // Anything but a UUID would be looked up as a name.
    let made_up_id = regex::Regex::new(r"\b[a-z][a-z-]*-[0-9]\b").unwrap();
    let cases = made_up_id.replace_all(
        include_str!("../data/v2-wire.jsonl"),
        |id: &regex::Captures| demo::id(&id[0]),
    );
    let cases: Vec<Value> = cases
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 529);
    let replies = cases.iter().flat_map(|case| {
        let bodies = case["replies"].as_array().cloned();
        let bodies = bodies
            .unwrap_or_else(|| vec![case["reply"].clone()])
            .into_iter();
        bodies.map(|body| json!({"status": case["status"], "body": body}))
    });
    let rig = scripted(replies.collect()).await;
    for case in &cases {
        let mut call =
            json!({"resource": case["resource"], "method": case["method"], "args": case["args"]});
        let name = call.to_string();
        call["confirm"] = (case["kind"] == "destructive").into();
        let reply = rig.call("plane_call", call).await;
        assert!(!reply.is_error, "{name}: {}", reply.text);
        assert_eq!(sent(&rig), case["requests"], "{name}");
        let result = serde_json::from_str(&reply.text).unwrap_or(Value::Null);
        assert_eq!(
            &result,
            case.get("result").unwrap_or(&case["reply"]),
            "{name}"
        );
    }
}

#[tokio::test]
async fn every_example_is_valid_and_no_destructive_one_is_sent_unconfirmed() {
    let mut rig = Rig::new(json!({"v2": true})).await;
    let mut destructive = 0;
    for method in catalog::methods(Api::V1).chain(catalog::methods(Api::V2)) {
        let name = method.full_name();
        let about = json!({"resource": method.resource, "method": method.name});
        let described = rig.ok("plane_describe", about).await;
        let (_, example) = described.rsplit_once("\nexample: ").unwrap();
        let mut example: Value = serde_json::from_str(example).unwrap();
        // An example leaves confirming to the user.
        assert_eq!(example.get("confirm"), None, "{name}");
        example["confirm"] = (method.kind == Kind::Destructive).into();
        // Without a key, a call that passes validation stops at its first request.
        let key = rig.caller.key.take();
        let stopped = rig.error("plane_call", example.clone()).await;
        assert!(
            stopped.starts_with("No API key is set"),
            "{name}: {stopped}"
        );
        rig.caller.key = key;
        if method.kind == Kind::Destructive {
            destructive += usize::from(method.api == Api::V2);
            for confirm in [Value::Null, false.into()] {
                example["confirm"] = confirm;
                assert_has(
                    &rig.error("plane_call", example.clone()).await,
                    &["confirm: true"],
                );
            }
        }
        assert_eq!(rig.plane.take_requests(), [], "{name}");
    }
    assert_eq!(destructive, 88);
}

#[tokio::test]
async fn optional_parameters_and_awkward_ids_arrive_as_given() {
    let rig = scripted(vec![json!({"body": {}}); 3]).await;
    let items = "workspaces.projects.workItems";
    let params = json!({"fields": ["id", "name"], "expand": "state", "order_by": "-created_at",
        "per_page": 7, "offset": 0, "search": "a&b=c #é", "label_id": null,
        "filters": {"priority__in": ["high", "low"], "is_draft": false,
            "created_at__gte": "2027-01-01T00:00:00+05:30"}});
    let args = json!({"project": "ENG", "params": params});
    rig.ok(
        "plane_call",
        json!({"resource": items, "method": "list", "args": args}),
    )
    .await;
    let query = json!({"fields": "id,name", "expand": "state", "order_by": "-created_at",
        "per_page": "7", "offset": "0", "search": "a&b=c #é", "priority__in": "high,low",
        "is_draft": "false", "created_at__gte": "2027-01-01T00:00:00+05:30"});
    assert_eq!(queries(&rig), json!([query]));

    let data = json!({"target_date": null, "label_ids": [], "name": ""});
    let args = json!({"project": "ENG", "workItem": demo::id("a"), "data": data});
    rig.ok(
        "plane_call",
        json!({"resource": items, "method": "update", "args": args}),
    )
    .await;
    let path = format!(
        "/api/v2/workspaces/acme/projects/ENG/work-items/{}/",
        demo::id("a")
    );
    let request = json!({"method": "PATCH", "path": path, "query": {}, "body": data});
    assert_eq!(sent(&rig), json!([request]));

    // Artifacts cannot be listed, so their ids are not looked up.
    let artifact = |slug| {
        let args = json!({"slug": slug, "artifact": "a/b ?#%2e\\é"});
        json!({"resource": "workspaces.artifacts", "method": "retrieve", "args": args})
    };
    rig.ok("plane_call", artifact("..?x")).await;
    assert_eq!(
        sent(&rig)[0]["path"],
        "/api/v2/workspaces/..%3Fx/artifacts/a%2Fb%20%3F%23%252e%5C%C3%A9/"
    );

    rig.error("plane_call", artifact("../x")).await;
    for id in ["", ".", ".."] {
        rig.error("plane_call", on_states("delete", json!({"state": id})))
            .await;
    }
    assert_eq!(rig.plane.take_requests(), []);
}

#[tokio::test]
async fn cursors_are_followed_to_the_end() {
    let pages = [("a", Some("x+/=")), ("b", Some("y")), ("c", None)];
    let rig = scripted(pages.map(|(id, next)| cursor_page(id, next)).into()).await;
    let call = on_states("iterate", json!({"params": {"paginate": "cursor"}}));
    assert_eq!(
        rig.ok("plane_call", call).await,
        r#"[{"id":"a"},{"id":"b"},{"id":"c"}]"#
    );
    let after = |cursor| json!({"paginate": "cursor", "cursor": cursor});
    assert_eq!(
        queries(&rig),
        json!([{"paginate": "cursor"}, after("x+/="), after("y")])
    );
}

#[tokio::test]
async fn a_limit_stops_the_paging_and_says_that_more_exist() {
    let rig = scripted(vec![
        page(&["a", "b"], Some(2), 6),
        page(&["c", "d"], Some(4), 6),
    ])
    .await;
    let mut call = on_states("iterate", json!({}));
    call["limit"] = 3.into();
    let text = rig.ok("plane_call", call).await;
    assert_has(
        &text,
        &[r#""c""#, "\nIncomplete: more rows exist than these 3"],
    );
    assert!(!text.contains(r#""d""#));
    assert_eq!(queries(&rig), json!([{}, {"offset": "2"}]));
}

#[tokio::test]
async fn each_failure_is_an_error_that_says_why() {
    let find = || on_states("findByName", json!({"name": "Same"}));
    let iterate = || on_states("iterate", json!({}));
    let problem = json!({"status": 400, "headers": {"content-type": "application/problem+json"},
        "body": {"type": "invalid_request", "code": "invalid_request", "detail": "Bad input.",
            "errors": [{"field": "name", "code": "unique", "message": "Taken."}]}});
    let bulk = json!({"body": {"succeeded": 1, "failed": 1, "results": [
        {"index": 0, "result": "deleted", "id": "a"},
        {"index": 1, "result": "failed", "type": "conflict", "code": "conflict", "detail": "In use."}]}});
    let scan = json!({"resource": "workspaces.wiki.pages", "method": "findByName", "args": {"name": "Same"}});
    let cases = [
        (find(), vec![page(&[], None, 0)], "No row has name \"Same\""),
        (
            find(),
            vec![page(&["a", "b"], None, 2)],
            "More than one row",
        ),
        (
            scan,
            vec![page(&["a"], Some(1), 2), page(&["b"], None, 2)],
            "More than one row",
        ),
        (
            iterate(),
            vec![page(&["a"], Some(1), 3), page(&["b"], Some(1), 3)],
            "repeated a page",
        ),
        (
            iterate(),
            vec![cursor_page("a", Some("x")), cursor_page("b", Some("x"))],
            "repeated a page",
        ),
        (
            iterate(),
            vec![page(&["a"], Some(1), 3), page(&["c"], None, 2)],
            "may be missing",
        ),
        (
            iterate(),
            vec![page(&["a"], Some(1), 2), problem],
            "(400 invalid_request: Bad input; name: Taken)",
        ),
        (
            on_states("bulkDelete", json!({"ids": [demo::id("a"), demo::id("b")]})),
            vec![bulk],
            "Row 1: In use. The others succeeded: row 0 deleted a.",
        ),
    ];
    for (call, replies, expected) in cases {
        let count = replies.len();
        let rig = scripted(replies).await;
        assert_has(&rig.error("plane_call", call).await, &[expected]);
        assert_eq!(rig.plane.take_requests().len(), count, "{expected}");
    }
}

#[tokio::test]
async fn a_long_result_is_cut_between_rows_where_it_has_rows() {
    let row = |id| json!({"id": id, "name": "緊".repeat(1000)});
    let rows = json!({"body": {"data": (0..80).map(row).collect::<Value>(), "next": null,
        "pagination": {"style": "offset"}}});
    let one = json!({"body": {"name": "é".repeat(70_000)}});
    let rig = scripted(vec![rows.clone(), rows, one]).await;
    for (method, rows_at) in [("iterate", ""), ("list", "/data")] {
        let text = rig.ok("plane_call", on_states(method, json!({}))).await;
        let (result, note) = text.split_once('\n').unwrap();
        assert!((58_000..=60_000).contains(&result.chars().count()));
        let result: Value = serde_json::from_str(result).unwrap();
        let kept = result.pointer(rows_at).unwrap().as_array().unwrap().len();
        assert_has(note, &[&format!("Incomplete: cut after {kept} of 80 rows")]);
    }
    let text = rig
        .ok(
            "plane_call",
            on_states("retrieve", json!({"state": demo::id("a")})),
        )
        .await;
    let (result, note) = text.split_once('\n').unwrap();
    assert_eq!(result.chars().count(), 60_000);
    assert_has(note, &["Incomplete: cut after 60,000"]);
}

#[tokio::test]
async fn the_probe_remembers_a_404_and_no_other_failure() {
    let list = || on_states("list", json!({}));
    let rig = Rig::new(json!({})).await;
    for _ in 0..2 {
        assert_has(
            &rig.error("plane_call", list()).await,
            &["no API v2", "v1.workspaces.projects.states"],
        );
    }
    assert_eq!(sent(&rig).as_array().unwrap().len(), 1);

    for mut failure in [
        json!({"status": 401, "body": {}, "times": 1}),
        json!({"status": 403, "body": {}, "times": 1}),
        json!({"status": 500, "times": 1}),
        json!({"status": 429, "headers": {"retry-after": 0}, "times": 2}),
        json!({"fault": "drop", "times": 3}),
    ] {
        failure["path"] = PROBE.into();
        let rig = Rig::new(json!({"v2": true, "replies": [failure]})).await;
        rig.ok("plane_call", list()).await;
        rig.plane.take_requests();
        for probes in [1, 0] {
            rig.ok("plane_call", list()).await;
            assert_eq!(rig.requests_to(PROBE).len(), probes, "{failure}");
        }
    }
}
