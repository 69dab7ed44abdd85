//! The project's golden cases, and the runner itself.

use plane_mcp::demo;
use serde_json::json;

use crate::harness::{FRONT_KIT, Sandbox, assert_has, plane, writes};

const STATES: &str = "tool: plane_list_states\nargs: {project: ACME}\n";

/// After a change that was meant: `cargo run -- test tests/golden --update`, and read the diff.
#[test]
fn the_projects_cases_pass_in_any_time_zone() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");
    Sandbox::new()
        .env("TZ", "Pacific/Kiritimati")
        .run(&["test", cases])
        .ok();
}

#[test]
fn the_projects_cases_give_the_same_replies_on_1_4() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");
    Sandbox::new()
        .run(&["test", cases, "--variant", "ce-1.4"])
        .ok();
}

#[test]
fn a_variant_fails_the_cases_whose_replies_it_changes() {
    let sandbox = Sandbox::new();
    let case = "tool: plane_read\nargs: {resource: v1.instance, method: retrieve}\n";
    sandbox.write("open.yaml", case);
    sandbox.write("pinned.yaml", &format!("{case}demo: {{variants: []}}"));
    sandbox.run(&["test", ".", "--update"]).ok();
    let run = sandbox.run(&["test", ".", "--variant", "ce-1.4"]).exits(1);
    assert_has(&run.stdout, &["FAILED open", "1.4.2", "1 passed, 1 failed"]);
}

#[test]
fn a_broken_or_forgotten_kit_is_pinned_only_on_request() {
    for (case, cause) in [
        ("tool: plane_mine", "name that with --kit"),
        ("tool: plane_whoami\nkit: 'tols: {}'", "does not load"),
    ] {
        let sandbox = Sandbox::new();
        let update = || sandbox.run(&["test", ".", "--update"]);
        sandbox.write("a.yaml", case);
        assert_has(&update().exits(1).stdout, &[cause, "`broken: true`"]);
        assert!(!sandbox.path("a.out").exists());
        sandbox.write("a.yaml", &format!("{case}\nbroken: true"));
        update().ok();
        // A file that pins the error already may be brought up to date.
        sandbox.write("a.yaml", case);
        sandbox.write("a.out", &(sandbox.read("a.out") + "more"));
        assert_has(&update().ok(), &["1 updated"]);
    }
}

/// What `--update` writes for `case`, which then passes.
fn output(case: &str) -> String {
    let sandbox = Sandbox::new().kit(FRONT_KIT);
    sandbox.write("cases/a.yaml", case);
    sandbox.run(&["test", "cases", "--update"]).ok();
    assert_eq!(sandbox.run(&["test", "cases"]).ok(), "1 passed, 0 failed\n");
    sandbox.read("cases/a.out")
}

#[test]
fn a_missing_or_different_out_fails_until_it_is_updated() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/deep/a.yaml", STATES);
    assert_has(
        &sandbox.run(&["test", "cases"]).exits(1).stdout,
        &["FAILED deep/a", "no .out"],
    );
    assert_has(
        &sandbox.run(&["test", "cases", "--update"]).ok(),
        &["0 passed, 1 updated, 0 failed"],
    );
    sandbox.write(
        "cases/deep/a.out",
        &sandbox
            .read("cases/deep/a.out")
            .replace("--- reply", "--- error"),
    );
    assert_has(
        &sandbox.run(&["test", "cases"]).exits(1).stdout,
        &["\n---- error\n+--- reply\n", "0 passed, 1 failed"],
    );
}

#[test]
fn finding_no_case_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/kit.yaml", FRONT_KIT);
    assert_has(&sandbox.run(&["test", "cases"]).fails(1), &["no cases"]);
    assert_has(&sandbox.run(&["test", "gone"]).fails(1), &["gone"]);
    sandbox.write("cases/a.yaml", STATES);
    assert_has(
        &sandbox.run(&["test", "cases", "b"]).fails(1),
        &["no cases named like `b`"],
    );
}

#[test]
fn a_filter_or_a_file_picks_cases() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/good.yaml", STATES);
    sandbox.write("cases/bad.yaml", "tool: [");
    sandbox.run(&["test", "cases", "goo", "--update"]).ok();
    sandbox.run(&["test", "cases/good.yaml"]).ok();
    assert_has(
        &sandbox.run(&["test", "cases"]).exits(1).stdout,
        &["1 passed, 1 failed"],
    );
}

#[test]
fn fail_fast_reports_one_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "tool: [");
    sandbox.write("b.yaml", "tool: [");
    let run = sandbox.run(&["test", ".", "--fail-fast"]).exits(1);
    assert_has(&run.stdout, &["0 passed, 1 failed"]);
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let sandbox = Sandbox::new();
    for (name, text) in [("a.YAML", STATES), ("a.out", &output(STATES))] {
        sandbox.write(name, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    sandbox.run(&["test", "."]).ok();
}

#[test]
fn a_malformed_case_fails_even_when_updating() {
    let sandbox = Sandbox::new();
    for (case, said) in [
        ("tool: plane_whoami\narg: {}", "arg"),
        ("- tool: plane_whoami\n  read_only: true", "whole case"),
        ("tool: plane_whoami\ncalls: []", "goes in that list"),
        ("calls: []", "calls no tool"),
        ("- advance: -1h\n- tool: plane_whoami", "such as 30s"),
        ("args: {}", "A call is"),
        ("tool: plane_whoami\nkit: gone.yaml", "gone.yaml"),
        ("- request: DELETE /nothing/\n- tool: plane_whoami", "404"),
        (
            "- {tool: plane_nothing, outside: true}\n- tool: plane_whoami",
            "outside call failed",
        ),
    ] {
        sandbox.write("a.yaml", case);
        assert_has(
            &sandbox.run(&["test", ".", "--update"]).exits(1).stdout,
            &[said],
        );
        assert!(!sandbox.path("a.out").exists());
    }
}

#[test]
fn the_output_has_the_writes_and_on_request_the_reads() {
    let labels = "/api/v1/workspaces/acme/projects/${ACME}/labels/";
    let write = format!("> POST {labels} {{\"name\":\"fresh\"}}\n--- reply\nAdded.\n");
    assert_eq!(
        output("tool: plane_slow_write"),
        format!("=== plane_slow_write {{}}\n{write}")
    );
    assert_has(
        &output("tool: plane_slow_write\nrequests: all"),
        &["> GET /api/v1/workspaces/acme/projects/", &write],
    );
    assert_has(
        &output("tool: plane_slow_write\ndry_run: true"),
        &["> not sent: POST"],
    );
}

#[test]
fn ids_are_shown_by_name_and_compared_in_that_form() {
    let case = "tool: plane_update_issue\nargs: {key: ACME-130, assignees: ['${jose}']}";
    let named = output(case);
    assert_has(&named, &[r#"/${ACME-130}/ {"assignees":["${jose}"]}"#]);
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", case);
    for (item, status) in [("ACME-130", 0), ("ACME-131", 1)] {
        sandbox.write("a.out", &named.replace("${ACME-130}", &demo::id(item)));
        sandbox.run(&["test", "."]).exits(status);
    }
}

#[test]
fn calls_share_a_cache_that_outside_edits_go_round() {
    let text = output(
        "- {tool: plane_list_labels, args: {project: ACME}}\n\
         - {request: 'POST /api/v1/workspaces/acme/projects/${ACME}/labels/', body: {name: direct}}\n\
         - {tool: plane_slow_write, outside: true}\n\
         - {tool: plane_list_labels, args: {project: ACME}}\n\
         - {tool: plane_list_labels, args: {project: ACME}, key: user-1}\n",
    );
    let calls: Vec<_> = text.split("=== ").map(str::trim_end).collect();
    assert_eq!(calls[1], calls[4]);
    assert_has(calls[5], &["direct", "fresh"]);
}

#[test]
fn a_case_sets_its_own_limits_and_replies() {
    for (setting, said) in [
        ("read_only: true", "read-only"),
        ("key: ''", "PLANE_API_KEY"),
        ("workspace: ''", "PLANE_WORKSPACE"),
        ("projects: [ENG]", "--- error"),
        ("tools: [taks]\nbroken: true", "--- does not load"),
        (
            "replies: [{method: POST, status: 400, body: {error: scripted}}]",
            "scripted",
        ),
    ] {
        assert_has(
            &output(&format!("tool: plane_slow_write\n{setting}")),
            &[said],
        );
    }
}

#[test]
fn a_kits_mistakes_are_the_output() {
    let text = output("tool: plane_x\nbroken: true\nkit: |\n  tols: {}\n");
    assert_has(&text, &["--- does not load", " kit.yaml:1:1"]);
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/a.yaml",
        "tool: plane_x\nbroken: true\nkit: a.kit.yaml",
    );
    sandbox.write("cases/a.kit.yaml", "tols: {}\n");
    sandbox.run(&["test", "cases", "--update"]).ok();
    assert_eq!(
        sandbox.read("cases/a.out"),
        text.replace("kit.yaml", "a.kit.yaml")
    );
}

#[test]
fn origins_and_temporary_paths_are_placeholders() {
    let text = output(
        "- {tool: plane_get_issue, args: {key: <origin>/acme/browse/ACME-130/}}\n\
         - {tool: plane_get_issue_images, args: {key: ACME-130, dir: <tmp>/here}}",
    );
    assert_has(&text, &["--- saved <tmp>"]);
    assert!(
        !text.contains("127.0.0.1") && !text.contains("--- error"),
        "{text}"
    );
}

#[test]
fn a_recording_replays_without_plane_and_holds_no_secret() {
    let plane = plane(json!({"items": 30, "page_size": 10}));
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    sandbox.write(
        "cases/a.yaml",
        "- tool: plane_count_items\n- {tool: plane_get_issue_images, args: {key: ACME-130}}\n- tool: plane_slow_write",
    );
    sandbox.run(&["test", "cases", "--record"]).ok();
    assert_eq!(writes(&plane), []);
    assert_has(
        &sandbox.read("cases/a.out"),
        &["30 items", "image-1.png (", "> not sent: POST"],
    );
    let recording = sandbox.read("cases/a.recording.json");
    assert!(!recording.contains(demo::KEY) && !recording.contains("Signature"));
    sandbox.run(&["test", "cases"]).ok();
    assert_eq!(plane.take_requests(), []);

    sandbox.write("cases/a.yaml", STATES);
    assert_has(
        &sandbox.run(&["test", "cases"]).exits(1).stdout,
        &["not in the recording"],
    );
}

#[test]
fn recording_sends_writes_only_when_told_to_and_allowed_to() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    sandbox.write("a.yaml", "tool: plane_slow_write");
    sandbox
        .run(&["test", ".", "--record", "--send-writes", "--read-only"])
        .exits(1);
    assert_eq!(writes(&plane), []);
    sandbox
        .run(&["test", ".", "--record", "--send-writes"])
        .ok();
    assert_eq!(writes(&plane).len(), 1);
    assert_has(&sandbox.read("a.out"), &["> POST", "Added."]);
}

#[test]
fn a_failed_recording_replaces_nothing() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).env("PLANE_API_KEY", "wrong");
    sandbox.write("a.yaml", STATES);
    assert_has(
        &sandbox.run(&["test", ".", "--record"]).exits(1).stdout,
        &["Nothing was recorded", "PLANE_API_KEY"],
    );
    assert!(!sandbox.path("a.recording.json").exists());
}

#[test]
fn recording_keeps_to_the_allow_list_and_so_does_the_replay() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    sandbox.write("a.yaml", "tool: plane_list_projects\nprojects: [ENG]");
    let record = || sandbox.run(&["test", ".", "--record", "--projects", "ACME"]);
    assert_has(&record().exits(1).stdout, &["PLANE_PROJECTS"]);
    sandbox.write("a.yaml", "tool: plane_list_projects");
    record().ok();
    sandbox.run(&["test", "."]).ok();
    let text = sandbox.read("a.out");
    assert!(text.contains("ACME") && !text.contains("ENG"), "{text}");
}
