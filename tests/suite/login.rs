//! Stored logins: `login`, `logout`, profiles, and where a stored key may go.

use plane_mcp::demo::{self, Demo};
use serde_json::{Value, json};

use crate::harness::{Run, Sandbox, assert_has, plane, text_of};

const FILE: &str = "config/plane-mcp/logins.json";

/// Logs in without the keychain, which on macOS and Windows would be the developer's own.
fn login(sandbox: &Sandbox, args: &[&str], key: &str) -> Run {
    sandbox.run_with_stdin(&[&["login", "--no-keychain"], args].concat(), key)
}

/// A sandbox with a login to `plane`, and no other setting.
fn logged_in(plane: &Demo) -> Sandbox {
    let sandbox = Sandbox::new().env("PLANE_BASE_URL", "");
    let link = format!("{}/acme/browse/ACME-130/", plane.url());
    let said = login(&sandbox, &[&link], &format!("\u{feff}{}\r\n", demo::KEY)).ok();
    assert_has(&said, &["acme", "maya@example.com", "logins.json"]);
    assert!(!said.contains(demo::KEY));
    plane.take_requests();
    sandbox
}

#[test]
fn a_login_serves_commands_and_clients_until_logout() {
    let plane = plane(json!({}));
    let sandbox = logged_in(&plane);
    assert_has(&sandbox.run(&["list-projects"]).ok(), &["ACME"]);
    assert_has(&sandbox.run(&["doctor"]).ok(), &["profile default"]);
    let reply = sandbox.session(&[]).call("plane_whoami", json!({}));
    assert_has(text_of(&reply, false), &["maya"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let file = sandbox.path(FILE).metadata().unwrap();
        assert_eq!(file.permissions().mode() & 0o777, 0o600);
    }
    sandbox.run(&["logout"]).ok();
    assert!(!sandbox.read(FILE).contains(demo::KEY));
    assert_has(&sandbox.run(&["logout"]).fails(1), &["No login"]);
}

#[test]
fn what_plane_does_not_accept_is_not_stored() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::new().env("PLANE_BASE_URL", plane.url());
    for (args, key, said) in [
        (
            &["--workspace", "acme"][..],
            "wrong",
            "does not accept this key",
        ),
        (&["--workspace", "acme"], "", "stdin"),
        (&["--workspace", "nope"], demo::KEY, "no workspace \"nope\""),
        (&[], demo::KEY, "--workspace"),
        (&["ftp://127.0.0.1"], demo::KEY, "not a link"),
    ] {
        assert_has(&login(&sandbox, args, key).fails(1), &[said]);
    }
    assert!(!sandbox.path(FILE).exists());
}

#[test]
fn a_stored_key_goes_to_no_other_url() {
    let (own, other) = (plane(json!({})), plane(json!({})));
    let sub_path = format!("{}/elsewhere", own.url());
    for url in [other.url(), &sub_path] {
        let by_flag = logged_in(&own).run(&["whoami", "--base-url", url]);
        assert_has(&by_flag.fails(1), &["sent nowhere else"]);
        for name in [
            "PLANE_BASE_URL",
            "PLANE_API_HOST_URL",
            "PLANE_INTERNAL_BASE_URL",
        ] {
            let sandbox = logged_in(&own).env(name, url);
            for args in [
                &["whoami"][..],
                &["whoami", "--profile", "default"],
                &["doctor"],
            ] {
                let run = sandbox.run(args).exits(1);
                assert_has(&(run.stdout + &run.stderr), &["sent nowhere else"]);
            }
            assert_eq!(own.take_requests(), []);
        }
    }
    assert_eq!(other.take_requests(), []);
    let same = format!("{}/api/v1/", own.url());
    logged_in(&own).run(&["whoami", "--base-url", &same]).ok();
}

#[test]
fn the_environment_wins_over_a_login() {
    let (own, other) = (plane(json!({})), plane(json!({})));
    let wrong_key = logged_in(&own).env("PLANE_API_KEY", "wrong");
    wrong_key.run(&["list-projects"]).fails(1);
    assert_ne!(own.take_requests(), []);

    let sandbox = logged_in(&own).env("PLANE_API_KEY", demo::KEY);
    let elsewhere = ["whoami", "--base-url", other.url(), "--workspace", "acme"];
    assert_has(&sandbox.run(&elsewhere).ok(), &[other.url()]);
    // A key and another workspace are whole settings for the cloud. `setup` shows that without calling it.
    let cloud = sandbox.run(&["setup", "cursor", "--workspace", "other"]);
    assert_has(&cloud.stderr, &["api,paid"]);
    assert_has(&cloud.ok(), &["https://api.plane.so"]);
    assert_eq!(own.take_requests(), []);
}

#[test]
fn profiles_keep_several_logins() {
    let (first, second) = (plane(json!({})), plane(json!({})));
    let sandbox = logged_in(&first);
    let args = [second.url(), "--workspace", "acme", "--profile", "work"];
    login(&sandbox, &args, demo::KEY).ok();
    assert_has(&sandbox.run(&["whoami"]).ok(), &[first.url()]);
    assert_has(
        &sandbox.run(&["whoami", "--profile", "work"]).ok(),
        &[second.url()],
    );
    assert_has(
        &sandbox.run(&["login", "--list"]).ok(),
        &["default | ", "work | "],
    );
    assert_has(
        &sandbox.run(&["whoami", "--profile", "wrok"]).fails(1),
        &["default, work"],
    );
    sandbox.run(&["logout"]).ok();
    let sandbox = sandbox.env("PLANE_PROFILE", "work");
    assert_has(&sandbox.run(&["whoami"]).ok(), &[second.url()]);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_kept() {
    let plane = plane(json!({}));
    for (text, said) in [
        (r#"{"version": 2, "logins": []}"#, "later version"),
        (r#"{"version": 1, "profiles": "s3cret"}"#, "damaged"),
    ] {
        let sandbox = Sandbox::new().env("PLANE_BASE_URL", plane.url());
        sandbox.write(FILE, text);
        let refused = login(&sandbox, &["--workspace", "acme"], demo::KEY).fails(1);
        assert_has(&refused, &["logins.json", said]);
        assert!(!refused.contains("s3cret"));
        assert_eq!(sandbox.read(FILE), text);
        sandbox
            .env("PLANE_API_KEY", demo::KEY)
            .run(&["whoami", "--workspace", "acme"])
            .ok();
    }
}

#[test]
fn setup_says_when_it_passes_over_the_shells_key() {
    let plane = plane(json!({}));
    let sandbox = logged_in(&plane).env("PLANE_API_KEY", "demo-jose");
    let run = sandbox.run(&["setup", "cursor"]).exits(0);
    assert_has(&run.stderr, &["not the PLANE_API_KEY"]);
}

#[test]
fn setup_after_login_has_no_key_and_carries_what_the_shell_had() {
    let plane = plane(json!({}));
    let sandbox = logged_in(&plane)
        .env("HTTPS_PROXY", "http://me:s3cret@127.0.0.1:3128")
        .env("SSL_CERT_FILE", "ca.pem")
        .env("PLANE_CACHE", "False");
    let text = sandbox.run(&["setup", "cursor"]).ok();
    assert!(
        !text.contains("API_KEY") && !text.contains("s3cret"),
        "{text}"
    );
    let settings: Value = text.parse().unwrap();
    let env = &settings["mcpServers"]["plane"]["env"];
    assert_eq!(env["HTTPS_PROXY"], "http://YOUR_PROXY_LOGIN@127.0.0.1:3128");
    assert_eq!(
        [&env["PLANE_PROFILE"], &env["PLANE_CACHE"]],
        ["default", "off"]
    );
    for name in ["SSL_CERT_FILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
        assert!(std::path::Path::new(env[name].as_str().unwrap()).is_absolute());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_keychain_holds_the_key_for_its_own_url_only() {
    use std::os::unix::fs::PermissionsExt;

    let (own, other) = (plane(json!({})), plane(json!({})));
    let sandbox = Sandbox::new().env("PLANE_BASE_URL", "");
    sandbox.write(
        "bin/secret-tool",
        "#!/bin/sh\nfor account; do :; done\nfile=$(echo \"$account\" | cksum)\n\
         case $1 in store) cat >\"$file\";; lookup) cat \"$file\" 2>&-;; clear) rm \"$file\";; esac\n",
    );
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(sandbox.path("bin/secret-tool"), executable).unwrap();
    let path = format!("{}:/usr/bin:/bin", sandbox.path("bin").display());
    let sandbox = sandbox.env("PATH", path);

    let said = sandbox.run_with_stdin(&["login", own.url(), "--workspace", "acme"], demo::KEY);
    assert_has(&said.ok(), &["keychain"]);
    let stored = sandbox.read(FILE);
    assert!(!stored.contains(demo::KEY));
    sandbox.run(&["whoami"]).ok();

    // A client passes on no variable, so it must be told where the keychain is.
    let sandbox = sandbox.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/own-bus");
    assert_has(&sandbox.run(&["setup", "cursor"]).ok(), &["/own-bus"]);
    sandbox.write("run/bus", "");
    let usual = sandbox.path("run").display().to_string();
    let sandbox = sandbox.env("XDG_RUNTIME_DIR", usual);
    let settings = sandbox.run(&["setup", "cursor"]).ok();
    assert!(settings.contains("XDG_RUNTIME_DIR") && !settings.contains("/own-bus"));

    sandbox.write(FILE, &stored.replace(own.url(), other.url()));
    assert_has(&sandbox.run(&["whoami"]).fails(1), &["keychain"]);
    assert_eq!(other.take_requests(), []);

    sandbox.write(FILE, &stored);
    sandbox.run(&["logout"]).ok();
    sandbox.write(FILE, &stored);
    assert_has(&sandbox.run(&["whoami"]).fails(1), &["keychain"]);
}
