//! MCP over Streamable HTTP.

use futures_util::future::join_all;
use plane_mcp::demo;
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

use crate::harness::{
    FRONT_KIT, MODERN, Process, RUNTIME, Sandbox, assert_has, modern_meta, plane, text_of,
};

const ADMIN: (&str, &str) = ("x-api-key", demo::KEY);

struct Hosted {
    process: Process,
    url: String,
    client: Client,
}

impl Hosted {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let process = sandbox.spawn(&[&["http", "--listen", "127.0.0.1:0"], args].concat());
        let url = process
            .stderr
            .find("http://")
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned();
        let client = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        Self {
            process,
            url,
            client,
        }
    }

    fn post(&self, headers: &[(&str, &str)], method: &str, params: Value) -> RequestBuilder {
        let request = self
            .client
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json")
            .body(
                json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
            );
        headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        })
    }

    fn status(&self, headers: &[(&str, &str)]) -> u16 {
        let request = self.post(headers, "tools/list", json!({}));
        RUNTIME
            .block_on(async { request.send().await })
            .unwrap()
            .status()
            .as_u16()
    }

    fn call(
        &self,
        headers: &[(&str, &str)],
        tool: &str,
        args: Value,
    ) -> impl Future<Output = Value> + use<> {
        let request = self.post(
            headers,
            "tools/call",
            json!({"name": tool, "arguments": args}),
        );
        async {
            let response = request.send().await.unwrap();
            assert!(!response.headers().contains_key("mcp-session-id"));
            serde_json::from_str::<Value>(&response.text().await.unwrap()).unwrap()["result"].take()
        }
    }

    fn listen(&self) -> reqwest::Response {
        let headers = [
            ADMIN,
            ("mcp-protocol-version", MODERN),
            ("mcp-method", "subscriptions/listen"),
        ];
        let params = json!({"_meta": modern_meta(), "notifications": {"toolsListChanged": true}});
        let request = self.post(&headers, "subscriptions/listen", params);
        RUNTIME
            .block_on(async { request.send().await })
            .unwrap()
            .error_for_status()
            .unwrap()
    }
}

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
    text_of(
        &RUNTIME.block_on(server.call(&[("x-api-key", "wrong")], "plane_whoami", json!({}))),
        true,
    );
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

#[cfg(unix)]
#[test]
fn sigterm_lets_a_call_finish_and_ends_subscriptions() {
    let plane = crate::harness::slow_plane();
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    let mut server = Hosted::start(&sandbox, &[]);
    let _stream = server.listen();
    let call = RUNTIME.spawn(server.call(&[ADMIN], "plane_slow_write", json!({})));
    crate::harness::await_request(&plane, "/projects/");
    server.process.signal("TERM");
    assert_eq!(text_of(&RUNTIME.block_on(call).unwrap(), false), "Added.");
    assert_eq!(server.process.finish(), Some(0));
    let log = server.process.stderr.rest();
    assert!(
        !log.contains("still open") && !log.contains(demo::KEY),
        "{log}"
    );
}
