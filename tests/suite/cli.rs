//! The command line: tools as subcommands, settings, and the commands that serve nothing.

use std::process::Stdio;

use plane_mcp::demo;
use serde_json::{Value, json};

use crate::harness::{FRONT_KIT, Sandbox, assert_has, plane, text_of, writes};

fn echo(args: &[&str]) -> Value {
    let output = Sandbox::new()
        .kit(FRONT_KIT)
        .run(&[&["echo"], args].concat())
        .ok();
    serde_json::from_str(&output).unwrap()
}

#[test]
fn required_inputs_go_by_position_or_by_flag() {
    let expected = json!({"names": ["a", "b"], "verdict": "yes"});
    assert_eq!(echo(&["a", "b", "yes"]), expected);
    assert_eq!(echo(&["--verdict", "yes", "a", "b"]), expected);
    assert_eq!(echo(&["yes", "--names", "a", "--names", "b"]), expected);
    assert_eq!(echo(&[r#"["a", "b"]"#, "yes"]), expected);
}

#[test]
fn flags_carry_every_kind_of_value() {
    let args = [
        "a",
        "yes",
        "--text",
        "- [ ] one",
        "--tags",
        "x,y",
        "--sizes",
        "small,LARGE",
        "--null",
        "due-date",
        "--count",
        "-3",
        "--loud",
        "--input-projects",
        "mine",
    ];
    let expected = json!({
        "names": ["a"], "verdict": "yes", "text": "- [ ] one", "tags": ["x,y"], "sizes": ["small", "large"],
        "due_date": null, "count": -3, "loud": true, "projects": "mine",
    });
    assert_eq!(echo(&args), expected);
    let empty = echo(&["a", "yes", "--tags", "[]", "--sizes", "[]", "--loud=false"]);
    assert_eq!(
        [&empty["tags"], &empty["sizes"], &empty["loud"]],
        [&json!([]), &json!([]), &json!(false)]
    );
}

#[test]
fn a_dash_reads_stdin_and_is_never_the_value() {
    let sandbox = Sandbox::new().kit(FRONT_KIT);
    let run =
        |args: &[&str], stdin: &[u8]| sandbox.run_with_stdin(&[&["echo"], args].concat(), stdin);
    let echoed = |args, stdin: &str| run(args, stdin.as_bytes()).ok().parse::<Value>().unwrap();
    let text = ["a", "yes", "--text", "-"];
    assert_eq!(
        echoed(&text, "\u{feff}# A\r\n\r\n  b\r\n")["text"],
        "# A\n\n  b"
    );
    assert_eq!(echoed(&["a", "-"], "no\n")["verdict"], "no");
    for list in ["a\n\nb\n", r#"["a", "b"]"#] {
        assert_eq!(echoed(&["-", "yes"], list)["names"], json!(["a", "b"]));
    }
    assert_has(&run(&text, b"\n").fails(1), &["--text", "stdin is empty"]);
    assert_has(&run(&text, b"\xff\xfea\0").fails(1), &["not UTF-8"]);
    assert_has(&run(&["a", "-", "--text=-"], b"x").fails(1), &["both"]);
    assert_has(&run(&["a", "-", "yes"], b"x").fails(2), &["stand alone"]);
}

#[test]
fn wrong_usage_exits_2() {
    let sandbox = Sandbox::new().kit(FRONT_KIT);
    for (args, said) in [
        (&["ecko"][..], "echo"),
        (&["echo", "a"], "<VERDICT> is required"),
        (&["echo", "a", "b", "--cont", "1"], "--count"),
        (&["echo", "a", "b", "--count", "many"], "many"),
        (&["echo", "a", "b", "--sizes", "huge"], "small, large"),
        (&["echo", "a", "b", "--null", "nothing"], "nothing"),
        (
            &["echo", "a", "b", "--null", "text"],
            "text does not take null",
        ),
        (&["echo", "a", "b", "--text", "--dry-run"], "--text"),
        (&["whoami", "extra"], "unexpected value"),
        (&["--projects", "", "whoami"], "--projects"),
        (&["setup", "emacs"], "claude-code"),
    ] {
        assert_has(&sandbox.run(args).fails(2), &[said]);
    }
}

#[test]
fn a_failed_call_exits_1() {
    assert_has(
        &Sandbox::new()
            .run(&["--demo", "list-states", "NOPE"])
            .fails(1),
        &["NOPE", "ACME"],
    );
}

#[test]
fn help_and_completions_include_a_users_tools() {
    let sandbox = Sandbox::new();
    sandbox.write("my.yaml", FRONT_KIT);
    assert_has(
        &sandbox.run(&["--help", "--kit=my.yaml"]).ok(),
        &["get-issue", "Prints its input\n"],
    );
    let help = sandbox.run(&["echo", "--kit", "my.yaml", "--help"]).ok();
    assert_has(
        &help,
        &["echo <NAMES>... <VERDICT>", "Who to greet.", "--due-date"],
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(
            &sandbox
                .run(&["--kit", "my.yaml", "completions", shell])
                .ok(),
            &["echo", "due-date"],
        );
    }
}

#[test]
fn a_tool_cannot_take_over_a_command() {
    let sandbox = Sandbox::new().kit(FRONT_KIT);
    assert_has(&sandbox.run(&["check"]).ok(), &["kit.yaml has no mistakes"]);
    assert_eq!(sandbox.run(&["tool-check"]).ok(), "the tool\n");
}

#[test]
fn a_closed_pipe_is_not_a_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new()
        .command(&["schema"])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn dry_run_shows_the_write_and_trace_the_steps() {
    let plane = plane(json!({}));
    let run = Sandbox::on(&plane)
        .kit(FRONT_KIT)
        .run(&["slow-write", "--dry-run", "--trace"])
        .exits(0);
    assert_has(
        &run.stdout,
        &[
            "Not sent: POST /api/v1/workspaces/acme/projects/",
            r#"{"name":"fresh"}"#,
        ],
    );
    assert_has(
        &run.stderr,
        &[
            " ms  found",
            "> GET /api/v1/workspaces/acme/projects/",
            "-> 200",
        ],
    );
    assert!(!run.stderr.contains(demo::KEY));
    assert_eq!(writes(&plane), []);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_call_before_its_write() {
    let plane = crate::harness::slow_plane();
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    let mut process = sandbox.spawn(&["slow-write"]);
    crate::harness::await_request(&plane, "/projects/");
    process.signal("INT");
    assert_eq!(process.finish(), Some(1));
    assert_eq!(writes(&plane), []);
}

#[test]
fn progress_stays_out_of_a_pipe() {
    let plane = crate::harness::large_plane();
    let run = Sandbox::on(&plane)
        .kit(FRONT_KIT)
        .run(&["count-items"])
        .exits(0);
    assert_eq!((&*run.stdout, &*run.stderr), ("450 items\n", ""));
}

#[test]
fn control_characters_from_plane_never_reach_the_terminal() {
    let text = "\u{1b}]0;title\u{7} \u{9b}2J";
    let plane =
        plane(json!({"replies": [{"method": "POST", "status": 400, "body": {"error": text}}]}));
    let said = Sandbox::on(&plane)
        .kit(FRONT_KIT)
        .run(&["slow-write", "--trace"])
        .fails(1);
    assert_has(&said, &["title"]);
    assert!(
        !said.contains(|c: char| c.is_control() && c != '\n'),
        "{said:?}"
    );
}

mod settings {
    use super::*;

    #[test]
    fn a_flag_beats_its_variable() {
        let plane = plane(json!({}));
        let sandbox = Sandbox::new()
            .env("PLANE_API_KEY", demo::KEY)
            .env("PLANE_WORKSPACE", "other");
        let output = sandbox
            .run(&[
                "--base-url",
                plane.url(),
                "list-projects",
                "--workspace",
                "acme",
            ])
            .ok();
        assert_has(&output, &["ACME"]);
    }

    #[test]
    fn blank_variables_are_unset_and_the_official_name_works() {
        let plane = plane(json!({}));
        let blank = [
            "WORKSPACE",
            "KIT",
            "READ_ONLY",
            "PROJECTS",
            "TOOLS",
            "HEADERS",
            "LOG",
        ];
        let sandbox = blank.iter().fold(Sandbox::on(&plane), |sandbox, name| {
            sandbox.env(&format!("PLANE_{name}"), " ")
        });
        let sandbox = sandbox
            .env("PLANE_WORKSPACE_SLUG", "acme")
            .env("PLANE_API_KEY", format!("{}\r\n", demo::KEY));
        assert_has(&sandbox.run(&["list-projects"]).ok(), &["ACME"]);
    }

    #[test]
    fn the_url_variables_of_planes_own_servers_are_the_base_url() {
        let plane = plane(json!({}));
        for name in ["PLANE_API_HOST_URL", "PLANE_INTERNAL_BASE_URL"] {
            // `setup` asks nothing of the cloud, so a regression here cannot reach it.
            let sandbox = Sandbox::new()
                .env("PLANE_BASE_URL", "")
                .env(name, plane.url());
            assert_has(&sandbox.run(&["setup", "cursor"]).ok(), &[plane.url()]);
            let both = sandbox.env("PLANE_BASE_URL", "https://api.plane.so/");
            assert_has(&both.run(&["setup", "cursor"]).fails(1), &[name, "cloud"]);
        }
    }

    #[test]
    fn a_placeholder_is_named_and_never_sent() {
        let plane = plane(json!({}));
        for name in ["PLANE_API_KEY", "PLANE_WORKSPACE", "PLANE_BASE_URL"] {
            let sandbox = Sandbox::on(&plane).env(name, "${SECRET}");
            let said = sandbox.run(&["list-projects"]).fails(1);
            assert_has(&said, &[name, "placeholder ${SECRET}"]);
        }
        let sandbox = Sandbox::on(&plane).env("PLANE_API_KEY", "${SECRET}");
        let reply = sandbox.session(&[]).call("plane_whoami", json!({}));
        assert_has(text_of(&reply, true), &["placeholder ${SECRET}"]);
        assert_eq!(plane.take_requests(), []);
    }

    #[test]
    fn a_guard_that_cannot_be_read_stops_the_program() {
        for (name, value) in [
            ("PLANE_READ_ONLY", "ture"),
            ("PLANE_PROJECTS", ", ,"),
            ("PLANE_TOOLS", ","),
        ] {
            assert_has(
                &Sandbox::new().env(name, value).run(&["stdio"]).fails(1),
                &[name],
            );
        }
        assert_has(
            &Sandbox::new().run(&["--tools", "taks"]).fails(1),
            &["tasks"],
        );
    }

    #[test]
    fn read_only_sends_no_write() {
        let plane = plane(json!({}));
        let sandbox = Sandbox::on(&plane)
            .kit(FRONT_KIT)
            .env("PLANE_READ_ONLY", "TRUE");
        assert_has(&sandbox.run(&["slow-write"]).fails(1), &["read-only"]);
        assert_eq!(writes(&plane), []);
    }

    #[test]
    fn demo_ignores_the_connection_settings() {
        let sandbox = Sandbox::new()
            .env("PLANE_API_KEY", "wrong")
            .env("PLANE_WORKSPACE", "other")
            .env("PLANE_HEADERS", "{");
        assert_has(&sandbox.run(&["list-projects", "--demo"]).ok(), &["ACME"]);
    }

    #[test]
    fn the_kit_comes_from_the_config_folder_and_never_the_working_one() {
        let sandbox = Sandbox::new();
        sandbox.write("kit.yaml", FRONT_KIT);
        assert_has(&sandbox.run(&["tool-check"]).fails(2), &["--kit kit.yaml"]);
        assert_has(&sandbox.run(&["check"]).ok(), &["--kit kit.yaml"]);
        sandbox.write("config/plane-mcp/kit.yaml", FRONT_KIT);
        assert_eq!(sandbox.run(&["tool-check"]).ok(), "the tool\n");
    }

    #[test]
    fn a_broken_kit_is_reported_and_nothing_runs_in_its_place() {
        let sandbox = Sandbox::new().kit("tools:\n  plane_x:\n    descripton: x\n");
        for args in [
            &["check"][..],
            &["stdio"],
            &["--demo", "whoami"],
            &["http", "--listen", "127.0.0.1:0"],
        ] {
            assert_has(
                &sandbox.run(args).fails(1),
                &["kit.yaml:3:5", "description"],
            );
        }
        assert_has(&sandbox.run(&["--help"]).ok(), &["check"]);
        assert_has(
            &sandbox.run(&["check", "--kit", "gone.yaml"]).fails(1),
            &["gone.yaml"],
        );
    }
}

mod commands {
    use super::*;

    #[test]
    fn the_built_in_kit_checks() {
        assert_has(
            &Sandbox::new().run(&["check"]).ok(),
            &["The built-in kit has no mistakes"],
        );
    }

    #[test]
    fn init_writes_a_kit_that_fits_its_schema_and_passes_its_case() {
        let sandbox = Sandbox::new();
        sandbox.run(&["init", "team"]).ok();
        assert_eq!(
            sandbox.run(&["test", "team/tests"]).ok(),
            "1 passed, 0 failed\n"
        );
        let schema = serde_json::from_str(&sandbox.read("team/kit.schema.json")).unwrap();
        assert!(jsonschema::is_valid(
            &schema,
            &serde_saphyr::from_str(&sandbox.read("team/kit.yaml")).unwrap()
        ));
        assert!(!jsonschema::is_valid(&schema, &json!({"tols": {}})));
    }

    #[test]
    fn init_overwrites_nothing() {
        let sandbox = Sandbox::new();
        sandbox.write("tests/count_cycles.out", "mine");
        assert_has(&sandbox.run(&["init"]).fails(1), &["count_cycles.out"]);
        assert_eq!(sandbox.read("tests/count_cycles.out"), "mine");
        assert!(!sandbox.path("kit.yaml").exists());
    }

    #[test]
    fn setup_prints_each_clients_format_and_no_secret() {
        let sandbox = Sandbox::new()
            .env("PLANE_API_KEY", "s3cret")
            .env("PLANE_HEADERS", r#"{"X-Pass": "s3cret"}"#)
            .env("PLANE_WORKSPACE", "it's");
        let setup = |client| {
            let run = sandbox.run(&["setup", client, "--read-only"]);
            assert_has(&run.stderr, &[" this", "Replace YOUR_API_KEY"]);
            assert!(!run.stderr.contains("s3cret"));
            let text = run.ok();
            assert_has(&text, &["YOUR_API_KEY", "PLANE_HEADERS", "PLANE_READ_ONLY"]);
            assert!(!text.contains("s3cret"));
            text
        };
        for (client, command, env) in [
            (
                "claude-desktop",
                "/mcpServers/plane/command",
                "/mcpServers/plane/env",
            ),
            (
                "cursor",
                "/mcpServers/plane/command",
                "/mcpServers/plane/env",
            ),
            (
                "gemini",
                "/mcpServers/plane/command",
                "/mcpServers/plane/env",
            ),
            ("vscode", "/servers/plane/command", "/servers/plane/env"),
            ("opencode", "/mcp/plane/command/0", "/mcp/plane/environment"),
        ] {
            let settings: Value = setup(client).parse().unwrap();
            let command =
                std::path::Path::new(settings.pointer(command).unwrap().as_str().unwrap());
            assert!(command.is_absolute() && command.is_file());
            assert_eq!(settings.pointer(env).unwrap()["PLANE_WORKSPACE"], "it's");
        }
        assert_has(
            &setup("codex"),
            &["[mcp_servers.plane.env]", "PLANE_WORKSPACE = \"it's\""],
        );
        let quoted = if cfg!(windows) {
            r#""PLANE_WORKSPACE=it's""#
        } else {
            r"'PLANE_WORKSPACE=it'\''s'"
        };
        assert_has(
            &setup("claude-code"),
            &["claude mcp add --env ", quoted, " plane -- "],
        );
    }

    #[test]
    fn demo_serves_the_stand_in_with_its_options() {
        let server = Sandbox::new();
        let process = server.spawn(&["demo", "--options", "{items: 7}"]);
        let sandbox = (0..3).fold(Sandbox::new().kit(FRONT_KIT), |sandbox, _| {
            let line = process.stdout.find("=");
            let (name, value) = line.split_once('=').unwrap();
            sandbox.env(name, value)
        });
        assert_eq!(sandbox.run(&["count-items"]).ok(), "7 items\n");
        assert_has(
            &server.run(&["demo", "--options", "{itms: 7}"]).fails(1),
            &["itms"],
        );
    }
}

mod doctor {
    use super::*;

    fn instance(version: &str) -> Value {
        let body = json!({"instance": {"current_version": version, "edition": "PLANE_COMMUNITY"}});
        json!({"replies": [{"path": "/api/instances/", "body": body}]})
    }

    #[test]
    fn passes_a_healthy_plane() {
        let plane = plane(json!({}));
        let report = Sandbox::on(&plane)
            .run(&["doctor", "--projects", "acme"])
            .ok();
        assert_has(
            &report,
            &[
                "ok   kit",
                "ok   access",
                "Maya",
                "ok   workspace",
                "ok   version",
                "1.3.1",
            ],
        );
        assert!(!report.contains(demo::KEY));
    }

    #[test]
    fn counts_the_tools_that_a_client_lists() {
        let plane = plane(json!({}));
        for (tools, said) in [
            ("", "Tools: 33. Not offered with these settings: 3 more."),
            (
                "paid",
                "Tools: 3. Not offered with these settings: 33 more.",
            ),
            ("tasks,planning,manage,api,paid", "Tools: 36.\n"),
        ] {
            let sandbox = Sandbox::on(&plane).env("PLANE_TOOLS", tools);
            for command in ["doctor", "check"] {
                assert_has(&sandbox.run(&[command]).ok(), &[said]);
            }
        }
    }

    #[test]
    fn suggests_the_paid_toolset_where_it_would_work_and_so_does_setup() {
        for (variants, tools, is_suggested) in [
            (json!(["paid"]), "", true),
            (json!(["paid"]), "paid", false),
            (json!([]), "", false),
        ] {
            let plane = plane(json!({"variants": variants}));
            let sandbox = Sandbox::on(&plane).env("PLANE_TOOLS", tools);
            let setup = sandbox.run(&["setup", "cursor"]).exits(0);
            setup.stdout.parse::<Value>().unwrap();
            for said in [sandbox.run(&["doctor"]).ok(), setup.stderr] {
                assert_eq!(
                    said.contains("add paid to PLANE_TOOLS"),
                    is_suggested,
                    "{said}"
                );
            }
        }
    }

    #[test]
    fn gives_the_rate_budget() {
        for (requests, said) in [(60, "ok   budget"), (8, "note budget")] {
            let plane = plane(json!({"rate_limit": {"requests": requests, "seconds": 60}}));
            assert_has(
                &Sandbox::on(&plane).run(&["doctor"]).ok(),
                &[said, "Requests left"],
            );
        }
    }

    #[test]
    fn explains_each_wrong_setting() {
        let plane = plane(json!({}));
        for (name, value, said) in [
            ("PLANE_API_KEY", "", ["FAIL access", "PLANE_API_KEY"]),
            ("PLANE_API_KEY", "wrong", ["FAIL access", "PLANE_API_KEY"]),
            ("PLANE_WORKSPACE", "", ["FAIL workspace", "PLANE_WORKSPACE"]),
            (
                "PLANE_WORKSPACE",
                "wrong",
                ["FAIL workspace", "PLANE_WORKSPACE"],
            ),
            ("PLANE_PROJECTS", "ACNE", ["FAIL workspace", "ACNE"]),
            (
                "PLANE_BASE_URL",
                &format!("{}/wrong", plane.url()),
                ["FAIL access", "PLANE_BASE_URL"],
            ),
            (
                "PLANE_BASE_URL",
                "ftp://127.0.0.1",
                ["FAIL settings", "https:"],
            ),
            ("PLANE_TOOLS", "taks", ["FAIL settings", "tasks"]),
            ("PLANE_KIT", "gone.yaml", ["FAIL kit", "gone.yaml"]),
        ] {
            assert_has(
                &Sandbox::on(&plane)
                    .env(name, value)
                    .run(&["doctor"])
                    .exits(1)
                    .stdout,
                &said,
            );
        }
        let unreachable = Sandbox::new().env("PLANE_API_KEY", "any").run(&["doctor"]);
        assert_has(
            &unreachable.exits(1).stdout,
            &["FAIL access", "PLANE_BASE_URL"],
        );
    }

    #[test]
    fn judges_the_version() {
        for (options, code, said) in [
            (instance("v1.0.9"), 1, "FAIL version"),
            (instance("1.2.0"), 0, "Relations need 1.3"),
            (instance("1.10.0-rc1"), 0, "ok   version"),
            (instance("latest"), 0, "note version"),
            (
                json!({"replies": [{"path": "/api/instances/", "status": 404}]}),
                0,
                "note version",
            ),
            (
                json!({"replies": [{"path": "/api/instances/", "body": {}}]}),
                0,
                "note version",
            ),
        ] {
            assert_has(
                &Sandbox::on(&plane(options))
                    .run(&["doctor"])
                    .exits(code)
                    .stdout,
                &[said],
            );
        }
    }
}
