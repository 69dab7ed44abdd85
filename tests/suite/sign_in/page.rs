//! The consent page and registration.

use std::net::TcpListener;

use plane_mcp::demo;
use serde_json::json;

use super::{App, PUBLIC, REDIRECT, assert_refused, sent_back};
use crate::harness::{Sandbox, assert_has};
use crate::hosted::send;

#[test]
fn the_page_says_who_asks_as_text_and_cannot_be_framed() {
    let sandbox = Sandbox::new();
    let mut app = App::start(&sandbox, &["--demo"]);
    app.adopt(json!({"client_name": "<script>{{ 7 * 7 }}\u{202e}", "redirect_uris": [REDIRECT]}));
    let page = app.page(&[("state", "\"><img src=x>")]);
    assert_has(
        &page.text,
        &[
            "&lt;script&gt;{{ 7 * 7 }}",
            "<b>app.example.test</b>",
            "api-tokens",
        ],
    );
    for markup in ["<script", "<img", "\u{202e}"] {
        assert!(!page.text.contains(markup), "{markup}");
    }
    assert_has(
        page.header("content-security-policy"),
        &["frame-ancestors 'none'"],
    );
    assert_eq!(page.header("cache-control"), "no-store");
}

#[test]
fn an_error_goes_back_only_to_a_registered_address() {
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    for change in [
        ("client_id", "unknown"),
        ("redirect_uri", "https://app.example.test/back"),
    ] {
        let changes = [change, ("response_type", "token")];
        for answer in [app.page(&changes), send(app.consent(&changes))] {
            assert_eq!(answer.status, 400);
            assert_has(&answer.text, &["cannot be connected"]);
        }
    }
    for (name, value, error) in [
        ("response_type", "token", "unsupported_response_type"),
        ("code_challenge", "", "invalid_request"),
        ("code_challenge_method", "plain", "invalid_request"),
        (
            "resource",
            "https://other.example.test/mcp",
            "invalid_target",
        ),
    ] {
        for answer in [
            app.page(&[(name, value)]),
            send(app.consent(&[(name, value)])),
        ] {
            assert_eq!(sent_back(&answer)["error"], error);
        }
    }
    assert_eq!(
        sent_back(&send(app.consent(&[("deny", "1")])))["error"],
        "access_denied"
    );
}

#[test]
fn a_mistake_is_explained_at_its_field_and_the_key_is_not_shown_again() {
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    for (name, value, said) in [
        ("key", "demo-wrong-key", "Plane did not accept this key"),
        ("key", "two words", "That is not a key"),
        ("workspace", "elsewhere", "no access to a workspace"),
        (
            "projects",
            "acme, NOPE",
            "There is no project NOPE. Choose from: ",
        ),
        ("projects", ",", "Name a project"),
    ] {
        let answer = send(app.consent(&[("read_only", "on"), (name, value)]));
        assert_eq!(answer.status, 400);
        let invalid = format!("\"{name}-help\" aria-invalid");
        assert_has(&answer.text, &[said, &invalid, "checked"]);
        assert!(!answer.text.contains(demo::KEY) && !answer.text.contains("demo-wrong-key"));
    }
    app.code(&[
        ("key", " demo-jose\n"),
        ("workspace", "/acme/projects/"),
        ("projects", "acme; "),
    ]);
}

#[test]
fn the_form_cannot_be_posted_from_another_site() {
    let sandbox = Sandbox::new();
    let app = App::start(
        &sandbox,
        &["--demo", "--allow-origin", "https://friend.example.test"],
    );
    for (name, value, status) in [
        ("origin", "https://other.example.test", 403),
        ("origin", "https://friend.example.test", 403),
        ("origin", "http://localhost:1", 403),
        ("origin", "null", 403),
        ("sec-fetch-site", "same-site", 403),
        ("origin", PUBLIC, 303),
    ] {
        assert_eq!(
            send(app.consent(&[]).header(name, value)).status,
            status,
            "{value}"
        );
    }
}

#[test]
fn a_clients_document_is_not_fetched_from_this_machine() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    for root in ["https://127.0.0.1", "https://localhost", "http://localhost"] {
        let page = app.page(&[("client_id", &format!("{root}:{port}/client.json"))]);
        assert_has(&page.text, &["could not be fetched"]);
    }
    assert!(listener.accept().is_err());
}

#[test]
fn unused_registrations_and_wrong_keys_are_limited_for_each_address() {
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    assert_refused(
        &send(app.register(&json!({"redirect_uris": ["javascript:x"]}))),
        "invalid_redirect_uri",
    );
    assert_refused(
        &send(app.register(&json!({"redirect_uris": 7}))),
        "invalid_client_metadata",
    );
    let register = || app.register(&json!({"redirect_uris": [REDIRECT]}));
    let allowed = (0..99).take_while(|_| send(register()).status == 201);
    assert_eq!(allowed.count(), 59);
    app.sign_in(&[]);
    assert_eq!(
        [send(register()).status, send(register()).status],
        [201, 429]
    );

    let explained = (0..99).take_while(|_| send(app.consent(&[("key", "wrong")])).status == 400);
    assert_eq!(explained.count(), 20);
    assert_eq!(send(app.consent(&[])).header("retry-after"), "600");
    for (request, status) in [(register(), 201), (app.consent(&[]), 303)] {
        assert_eq!(
            send(request.header("x-forwarded-for", "203.0.113.9")).status,
            status
        );
    }
}
