//! MCP over Streamable HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{FRONT_KIT, RUNTIME, Sandbox, assert_has, plane, text_of};
use crate::hosted::{ADMIN, Hosted, send};

#[test]
fn without_a_key_it_is_401_and_the_processes_own_key_is_never_used() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let server = Hosted::start(&sandbox, &[]);
    for headers in [
        &[][..],
        &[("authorization", "Bearer ")],
        &[("authorization", "Basic abc")],
        &[("x-api-key", "")],
    ] {
        assert_eq!(server.status(headers), 401, "{headers:?}");
    }
    assert_eq!(plane.take_requests(), []);
    let whoami = json!({"name": "plane_whoami"});
    let rejected = send(server.post(&[("x-api-key", "wrong")], "tools/call", whoami));
    assert_eq!(rejected.status, 401);
}

#[test]
fn health_needs_neither_a_key_nor_a_known_host() {
    let sandbox = Sandbox::new();
    let server = Hosted::start(&sandbox, &[]);
    let request = server
        .client
        .get(server.url.replace("/mcp", "/health"))
        .header("host", "balancer.test");
    assert_eq!(
        RUNTIME
            .block_on(async { request.send().await })
            .unwrap()
            .status(),
        200
    );
}

#[test]
fn concurrent_callers_each_get_their_own_answer_cached_or_not() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let server = Hosted::start(&sandbox, &[]);
    for (header, scheme) in [("authorization", "bearer "), ("x-api-key", "")] {
        let calls = (0..40).map(|n| {
            server.call(
                &[(header, &format!("{scheme}demo-user-{n}"))],
                "plane_whoami",
                json!({}),
            )
        });
        for (n, result) in RUNTIME.block_on(join_all(calls)).iter().enumerate() {
            assert_has(text_of(result, false), &[&format!("user-{n}@example.com")]);
        }
    }
}

#[test]
fn a_header_names_the_workspace() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).env("PLANE_WORKSPACE", "other");
    let server = Hosted::start(&sandbox, &[]);
    let list = |headers| RUNTIME.block_on(server.call(headers, "plane_list_projects", json!({})));
    assert_has(
        text_of(&list(&[ADMIN, ("x-workspace-slug", "acme")]), false),
        &["ACME"],
    );
    assert_has(text_of(&list(&[ADMIN]), true), &["other"]);
}

#[test]
fn an_allow_list_pins_the_workspace() {
    let sandbox = Sandbox::new().env("PLANE_PROJECTS", "ACME");
    assert_has(
        &sandbox.run(&["http", "--listen", "127.0.0.1:0"]).fails(1),
        &["PLANE_WORKSPACE"],
    );
    let server = Hosted::start(&sandbox, &["--workspace", "acme"]);
    assert_eq!(server.status(&[ADMIN, ("x-workspace-slug", "acme")]), 200);
    assert_eq!(server.status(&[ADMIN, ("x-workspace-slug", "other")]), 403);
}

#[test]
fn host_and_origin_must_be_loopback_or_the_public_url() {
    let sandbox = Sandbox::new().env("PLANE_PUBLIC_URL", "https://mcp.example.test/mcp");
    let server = Hosted::start(&sandbox, &[]);
    for (header, value, status) in [
        ("host", "localhost:1234", 200),
        ("host", "mcp.example.test", 200),
        ("host", "other.test", 403),
        ("origin", "http://localhost:6274", 200),
        ("origin", "https://mcp.example.test", 200),
        ("origin", "http://mcp.example.test", 403),
        ("origin", "https://other.test", 403),
        ("origin", "null", 403),
    ] {
        assert_eq!(
            server.status(&[ADMIN, (header, value)]),
            status,
            "{header}: {value}"
        );
    }
    assert_has(
        &sandbox
            .run(&["http", "--public-url", "mcp.example.test"])
            .fails(1),
        &["https://"],
    );
}

#[test]
fn files_come_back_inline_and_never_touch_the_disk() {
    let sandbox = Sandbox::new();
    let server = Hosted::start(&sandbox, &["--demo"]);
    let args = json!({"key": "ACME-130", "dir": sandbox.path("saved"), "inline": false});
    let result = RUNTIME.block_on(server.call(&[ADMIN], "plane_get_issue_images", args));
    assert_eq!(result["content"][1]["type"], "image", "{result}");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn a_subscriber_hears_of_a_reload() {
    let sandbox = Sandbox::new().kit("tools: {}\n");
    let server = Hosted::start(&sandbox, &[]);
    let mut stream = server.listen();
    sandbox.write("kit.yaml", FRONT_KIT);
    server.process.stderr.find("Reloaded");
    RUNTIME.block_on(async {
        let mut heard = String::new();
        while !heard.contains("notifications/tools/list_changed") {
            let chunk = stream.chunk().await.unwrap().unwrap();
            heard += &String::from_utf8_lossy(&chunk);
            assert!(
                heard.matches(":\n").count() < 3,
                "only keep-alives: {heard}"
            );
        }
    });
}

/// Sends `bytes`, and returns all that the server says before it closes the connection.
fn exchange(server: &Hosted, bytes: &str) -> String {
    let mut stream = TcpStream::connect(server.url.split('/').nth(2).unwrap()).unwrap();
    stream
        .set_read_timeout(Some(crate::harness::PATIENCE))
        .unwrap();
    stream.write_all(bytes.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn idle_and_half_sent_connections_are_closed() {
    let sandbox = Sandbox::new();
    let server = Hosted::start(&sandbox, &["--idle-timeout", "1"]);
    let head = "POST /mcp HTTP/1.1\r\nhost: localhost\r\nx-api-key: k\r\n";
    assert_eq!(exchange(&server, ""), "");
    assert_eq!(exchange(&server, head), "");
    let half_a_body = format!("{head}content-length: 9\r\n\r\n{{");
    assert_has(&exchange(&server, &half_a_body), &["408"]);
    let kept_alive = "GET /health HTTP/1.1\r\nhost: localhost\r\n\r\n";
    assert_has(&exchange(&server, kept_alive), &["200 OK"]);
}

#[test]
fn an_oversized_key_header_or_body_is_refused_before_plane_hears_of_it() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let server = Hosted::start(&sandbox, &[]);
    let (long, longer) = ("k".repeat(513), "k".repeat(33_000));
    for headers in [
        &[("x-api-key", &*long)][..],
        &[ADMIN, ("x-workspace-slug", &long)],
        &[ADMIN, ("cookie", &longer)],
    ] {
        let call = server.post(headers, "tools/call", json!({"name": "plane_whoami"}));
        assert_eq!(send(call).status, 431);
    }
    let call = server.post(&[ADMIN], "ping", json!({}));
    assert_eq!(send(call.body(" ".repeat((4 << 20) + 1))).status, 413);
    assert_eq!(plane.take_requests(), []);
}

#[test]
fn half_an_emoji_gets_an_error_with_the_requests_id() {
    let sandbox = Sandbox::new();
    let server = Hosted::start(&sandbox, &[]);
    let body = r#"{"method":"tools/call","params":{"name":"\ud83d"},"jsonrpc":"2.0","id":7}"#;
    let answer = send(server.post(&[ADMIN], "ping", json!({})).body(body));
    assert_eq!((answer.status, &answer.json()["id"]), (400, &json!(7)));
    assert_eq!(answer.json()["error"]["code"], -32700);
}

#[test]
fn an_allowed_origin_gets_a_preflight_without_a_key() {
    let sandbox = Sandbox::new().env("PLANE_ALLOW_ORIGIN", "https://app.example.test");
    let server = Hosted::start(&sandbox, &[]);
    let preflight = |origin| {
        let request = server.client.request(reqwest::Method::OPTIONS, &server.url);
        let asked = request.header("access-control-request-headers", "authorization");
        send(asked.header("origin", origin))
    };
    let allowed = preflight("https://app.example.test");
    assert_eq!(allowed.status, 204);
    assert_eq!(
        allowed.header("access-control-allow-origin"),
        "https://app.example.test"
    );
    assert_eq!(
        allowed.header("access-control-allow-headers"),
        "authorization"
    );
    assert_eq!(preflight("https://other.example.test").status, 403);
    let refused = send(server.post(&[("origin", "https://app.example.test")], "ping", json!({})));
    assert_has(
        refused.header("access-control-expose-headers"),
        &["WWW-Authenticate"],
    );
}

#[test]
fn a_client_that_accepts_only_json_gets_it_without_progress() {
    let plane = crate::harness::large_plane();
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    let server = Hosted::start(&sandbox, &[]);
    for (accept, expected) in [
        ("application/json", "application/json"),
        ("*/*", "application/json"),
        ("application/json, text/event-stream", "text/event-stream"),
    ] {
        let params = json!({"name": "plane_count_items", "_meta": {"progressToken": 1}});
        let only = [(reqwest::header::ACCEPT, accept.parse().unwrap())];
        let answer = send(
            server
                .post(&[ADMIN], "tools/call", params)
                .headers(only.into_iter().collect()),
        );
        assert_eq!(answer.header("content-type"), expected);
        assert_has(&answer.text, &["450 items"]);
    }
}

#[test]
fn metrics_are_served_only_on_their_own_address() {
    let sandbox = Sandbox::new();
    let server = Hosted::start(&sandbox, &["--demo", "--metrics", "127.0.0.1:0"]);
    let line = server.process.stderr.find("/metrics");
    for tool in ["plane_whoami", "made\"up"] {
        RUNTIME.block_on(server.call(&[ADMIN], tool, json!({})));
    }
    assert_has(
        &send(server.client.get(line.rsplit(' ').next().unwrap())).text,
        &[
            r#"plane_mcp_calls_total{tool="plane_whoami",outcome="ok"} 1"#,
            r#"plane_mcp_calls_total{tool="unknown",outcome="error"} 1"#,
            r#"plane_mcp_call_seconds_count{tool="plane_whoami"} 1"#,
            r#"plane_mcp_requests_total{route="/mcp",status="200"} 2"#,
        ],
    );
    assert_eq!(
        send(server.client.get(server.url.replace("/mcp", "/metrics"))).status,
        404
    );
}

#[test]
fn a_person_whose_mirror_did_not_fit_in_memory_is_not_read_again() {
    /// The smallest mirror counts as a quarter of a MiB, so these take more than the cap of 96.
    const PEOPLE: usize = 420;
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let server = Hosted::start(&sandbox, &[]);
    let states = |person| {
        let key = format!("demo-user-{person}");
        let args = json!({"project": "ACME"});
        RUNTIME.block_on(server.call(&[("x-api-key", &key)], "plane_list_states", args))
    };
    let first = states(0);
    assert_has(text_of(&first, false), &["In Progress"]);
    (1..PEOPLE).for_each(|person| drop(states(person)));
    plane.take_requests();
    assert_eq!(states(0), first);
    assert_eq!(plane.take_requests(), []);
    // The folder is made for the first file, which has no name.
    let cache = sandbox.path("cache/plane-mcp");
    assert_eq!(cache.read_dir().unwrap().count(), 0);
}
