//! Discovery, codes, tokens and the store.

use futures_util::future::join_all;
use serde_json::json;

use super::{App, PUBLIC, REDIRECT, RESOURCE, Tokens, assert_refused};
use crate::harness::{RUNTIME, Sandbox, assert_has, plane, text_of};
use crate::hosted::{ADMIN, Hosted, send};

#[test]
fn a_401_leads_to_the_metadata_on_loopback_and_under_a_sub_path() {
    let sandbox = Sandbox::new();
    for public in [None, Some("https://plane.example.test/agents/mcp/")] {
        let args = public.map_or(vec![], |url| vec!["--public-url", url]);
        let server = Hosted::start(&sandbox, &args);
        let local = server.url.replace("/mcp", "");
        let issuer = public.map_or(&*local, |_| "https://plane.example.test/agents");
        let path = "/.well-known/oauth-protected-resource/mcp";
        assert_eq!(
            send(server.post(&[], "ping", json!({}))).header("www-authenticate"),
            format!("Bearer resource_metadata=\"{issuer}{path}\"")
        );
        let get = |path| send(server.client.get(format!("{local}{path}"))).json();
        assert_eq!(get(path)["resource"], format!("{issuer}/mcp"));
        assert_eq!(get(path)["authorization_servers"], json!([issuer]));
        let metadata = get("/.well-known/oauth-authorization-server/agents");
        assert_eq!(metadata["token_endpoint"], format!("{issuer}/oauth/token"));
        assert_eq!(
            metadata["code_challenge_methods_supported"],
            json!(["S256"])
        );
    }
}

#[test]
fn a_code_needs_its_own_verifier_redirect_resource_and_client_and_works_once() {
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    let code = app.code(&[]);
    for (name, value, error) in [
        ("code_verifier", &*"x".repeat(43), "invalid_grant"),
        ("code_verifier", "", "invalid_request"),
        (
            "redirect_uri",
            "https://app.example.test/other",
            "invalid_grant",
        ),
        (
            "resource",
            "https://other.example.test/mcp",
            "invalid_target",
        ),
        ("client_id", "another", "invalid_grant"),
        ("code", &format!("{code}x"), "invalid_grant"),
        ("grant_type", "password", "unsupported_grant_type"),
    ] {
        assert_refused(&app.redeem(&code, &[(name, value)]), error);
    }
    assert_eq!(app.status(&code), 401);
    let tokens = Tokens::of(&app.redeem(&code, &[]));
    assert_eq!(app.status(&tokens.access), 200);
    assert_refused(&app.redeem(&code, &[]), "invalid_grant");
    assert_eq!(app.status(&tokens.access), 401);
}

#[test]
fn refreshes_at_once_get_the_same_tokens_and_a_later_reuse_ends_the_sign_in() {
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    let first = app.sign_in(&[]);
    let racing = (0..8).map(|_| async { app.refresh(&first.refresh).send().await?.text().await });
    let answers = RUNTIME.block_on(join_all(racing));
    let repeated = send(app.refresh(&first.refresh));
    assert!(
        answers
            .into_iter()
            .all(|answer| answer.unwrap() == repeated.text)
    );
    let third = Tokens::of(&send(app.refresh(&Tokens::of(&repeated).refresh)));
    assert_eq!(app.status(&third.access), 200);
    assert_refused(&send(app.refresh(&first.refresh)), "invalid_grant");
    assert_eq!(app.status(&third.access), 401);
    assert_refused(&send(app.refresh(&third.refresh)), "invalid_grant");
}

#[test]
fn an_expired_token_gets_401_and_is_never_sent_to_plane() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let app = App::start(&sandbox, &["--token-lifetime", "1"]);
    let tokens = app.sign_in(&[]);
    plane.take_requests();
    std::thread::sleep(std::time::Duration::from_secs(2));
    let answer = app.ask(
        &tokens.access,
        "tools/call",
        json!({"name": "plane_whoami"}),
    );
    assert_eq!(answer.status, 401);
    assert_has(
        answer.header("www-authenticate"),
        &["invalid_token", "resource_metadata"],
    );
    assert_eq!(plane.take_requests(), []);
    assert_eq!(send(app.refresh(&tokens.refresh)).status, 200);
}

#[test]
fn revoking_either_token_ends_the_sign_in_and_a_guess_does_not() {
    let sandbox = Sandbox::new();
    let app = App::start(&sandbox, &["--demo"]);
    let revoke = |token: &str| {
        assert_eq!(
            send(app.post("/oauth/revoke", &[("token", token)], &[])).status,
            200
        )
    };
    for by_refresh in [true, false] {
        let tokens = app.sign_in(&[]);
        revoke(&format!("{}x", tokens.access));
        assert_eq!(app.status(&tokens.access), 200);
        revoke(if by_refresh {
            &tokens.refresh
        } else {
            &tokens.access
        });
        assert_eq!(app.status(&tokens.access), 401);
        assert_refused(&send(app.refresh(&tokens.refresh)), "invalid_grant");
    }
}

#[test]
fn a_client_that_asked_for_a_secret_must_send_it() {
    let sandbox = Sandbox::new();
    let mut app = App::start(&sandbox, &["--demo"]);
    let client = app.adopt(
        json!({"redirect_uris": [REDIRECT], "token_endpoint_auth_method": "client_secret_post"}),
    );
    let (code, secret) = (app.code(&[]), client["client_secret"].as_str().unwrap());
    assert_eq!(app.redeem(&code, &[("client_secret", "wrong")]).status, 401);
    let tokens = Tokens::of(&app.redeem(&code, &[("client_secret", secret)]));
    assert_eq!(
        send(app.refresh(&tokens.refresh)).json()["error"],
        "invalid_client"
    );
    assert_eq!(
        send(
            app.refresh(&tokens.refresh)
                .basic_auth(&app.id, Some(secret))
        )
        .status,
        200
    );
}

#[test]
fn a_key_that_plane_rejects_gives_401_and_ends_the_sign_in() {
    let gone = json!({"path": "*/users/me/", "skip": 1, "status": 403,
        "body": {"detail": "Given API token is not valid"}});
    let plane = plane(json!({"replies": [gone]}));
    let sandbox = Sandbox::on(&plane);
    let app = App::start(&sandbox, &[]);
    let tokens = app.sign_in(&[]);
    assert_eq!(
        app.ask(
            &tokens.access,
            "tools/call",
            json!({"name": "plane_whoami"})
        )
        .status,
        401
    );
    assert_refused(&send(app.refresh(&tokens.refresh)), "invalid_grant");
}

#[test]
fn a_key_rejected_after_a_write_still_gets_the_reply_that_tells_of_it() {
    let gone = json!({"method": "POST", "status": 403, "body": {"detail": "Given API token is not valid"}});
    let plane = plane(json!({"replies": [gone]}));
    let sandbox = Sandbox::on(&plane);
    let server = Hosted::start(&sandbox, &[]);
    let change = json!({"key": "ACME-130", "priority": "low", "comment": "Hi"});
    let result = RUNTIME.block_on(server.call(&[ADMIN], "plane_update_issue", change));
    assert_has(
        text_of(&result, true),
        &["rejected the API key", "Already done"],
    );
}

#[test]
fn a_sign_in_outlasts_a_restart_but_opens_for_no_other_site_or_plane() {
    let (plane, other) = (plane(json!({})), plane(json!({})));
    let sandbox = Sandbox::on(&plane);
    let tokens = App::start(&sandbox, &[]).sign_in(&[]);
    let bearer = format!("Bearer {}", tokens.access);
    for (public, base, status) in [
        (RESOURCE, plane.url(), 200),
        ("https://other.example.test", plane.url(), 401),
        (PUBLIC, other.url(), 401),
    ] {
        let server = Hosted::start(&sandbox, &["--public-url", public, "--base-url", base]);
        assert_eq!(server.status(&[("authorization", &bearer)]), status);
    }
}

#[cfg(unix)]
#[test]
fn the_store_and_the_log_hold_no_secret_and_the_log_no_content() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use plane_mcp::demo;

    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).env("PLANE_LOG", "debug");
    let mut app = App::start(&sandbox, &[]);
    let code = app.code(&[]);
    let first = Tokens::of(&app.redeem(&code, &[]));
    let second = Tokens::of(&send(app.refresh(&first.refresh)));
    let comment = json!({"key": "ACME-130", "text": "Confidential"});
    text_of(
        &app.call(&second.access, "plane_add_comment", comment),
        false,
    );
    let mut kept = String::new();
    for file in fs::read_dir(sandbox.path("data/plane-mcp"))
        .unwrap()
        .flatten()
    {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        kept += &String::from_utf8_lossy(&fs::read(file.path()).unwrap());
    }
    assert_has(&kept, &["grant:", "changes:"]);
    app.server.process.signal("TERM");
    app.server.process.wait();
    let log = app.server.process.stderr.rest();
    assert_has(
        &log,
        &[r#"who="maya@example.com" tool="plane_add_comment" outcome="ok" ms="#],
    );
    assert!(!log.contains("Confidential") && !kept.contains("Confidential"));
    for secret in [
        demo::KEY,
        &code,
        &first.access,
        &first.refresh,
        &second.access,
        &second.refresh,
    ] {
        for part in secret.trim_start_matches("pmcp_").split('.') {
            assert!(!kept.contains(part) && !log.contains(part), "{part}");
        }
    }
}

#[test]
fn without_its_store_tokens_get_503_and_keys_still_work() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).env("PLANE_STORE", "broken");
    sandbox.write("broken", &"This is not a database.".repeat(99));
    let server = Hosted::start(&sandbox, &["--public-url", PUBLIC]);
    let app = App {
        server,
        id: "any".into(),
    };
    assert_eq!(app.status("pmcp_a.b"), 503);
    assert_eq!(send(app.refresh("pmcp_a.b.c")).status, 503);
    assert_eq!(app.page(&[]).status, 503);
    let comment = json!({"key": "ACME-130", "text": "Hi"});
    text_of(
        &RUNTIME.block_on(app.server.call(&[ADMIN], "plane_add_comment", comment)),
        false,
    );
    app.server.process.stderr.find("not a database");
}
