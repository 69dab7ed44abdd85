//! Tools in a shell: JSON, CSV, exit codes, files as inputs, git branches and the skill.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{FRONT_KIT, Run, Sandbox, assert_has, plane, writes};

const KIT: &str = r#"
tools:
  plane_numbers:
    description: Counts to 300. Unlike plane_list_projects, it asks Plane nothing.
    input:
      limit?: {type: integer, maximum: 10, default: 2}
      lacking?: boolean
    output: "{{ 'word ' * 500 }}"
    max_tokens: 100
    result:
      rows: "{{ (range(300) | list)[:input.limit] }}"
      total: 300
      notes: [Counted., null]
      incomplete: ["{{ 'Some are lost.' if input.lacking }}"]
"#;

fn json_of(run: &Run) -> Value {
    run.stdout.parse().unwrap()
}

#[test]
fn json_is_the_whole_result_and_says_on_stderr_what_was_left_out() {
    let sandbox = Sandbox::new().kit(KIT);
    let run = sandbox.run(&["--json", "numbers"]).exits(0);
    let expected = json!({"rows": [0, 1], "total": 300, "notes": ["Counted."], "incomplete": []});
    assert_eq!(json_of(&run), expected);
    assert_has(&run.stderr, &["Counted.", "2 of 300 rows", "--all"]);
    for (flags, count) in [(&["--all"][..], 300), (&["--limit", "50"], 50)] {
        let run = sandbox
            .run(&[&["numbers", "--json"], flags].concat())
            .exits(0);
        assert_eq!(json_of(&run)["rows"].as_array().unwrap().len(), count);
    }
    assert_has(
        &sandbox.run(&["numbers", "--limit", "50"]).fails(1),
        &["limit"],
    );
}

#[test]
fn a_tool_without_a_limit_gives_every_row_to_a_pipe() {
    let sandbox = Sandbox::new();
    let many = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 2500) SELECT i FROM n";
    let run = sandbox.run(&["--demo", "query", many, "--json"]).exits(0);
    assert_eq!(json_of(&run)["rows"].as_array().unwrap().len(), 2500);
    let csv = sandbox.run(&["--demo", "query", many, "--csv"]).ok();
    assert_eq!(csv.lines().count(), 2501);
    let csv = sandbox.run(&["--demo", "activity", "--since=-7d", "--csv"]);
    assert_has(&csv.ok(), &["key,title,state,person", "ACME-130,"]);
}

#[test]
fn an_unknown_flag_is_not_taken_for_one_that_asks_for_other_rows() {
    let sandbox = Sandbox::new();
    let said = |flag| {
        sandbox
            .run(&["--demo", "search-issues", flag, "x"])
            .fails(2)
    };
    assert_has(&said("--lables"), &["'--labels'"]);
    let advice = said("--due-after");
    assert_has(&advice, &["plane_query"]);
    assert!(!advice.contains("--due-before"), "{advice}");
}

#[test]
fn a_dry_run_names_an_item_that_would_fail_and_exits_3() {
    let keys = ["--keys", "ACME-116", "--keys", "ACME-130"];
    let command = ["--demo", "update-issues", "--target-date=-30d", "--dry-run"];
    let run = Sandbox::new().run(&[&command[..], &keys].concat()).exits(3);
    assert_has(&run.stdout, &["1 write", "\"ACME-130\" would fail"]);
}

#[test]
fn json_says_what_this_plane_lacks() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["--demo", "resources", "--query", "release tag", "--json"]);
    assert_has(&json_of(&run)["notes"].to_string(), &["a paid edition"]);
}

#[test]
fn an_incomplete_answer_exits_3() {
    let sandbox = Sandbox::new().kit(KIT);
    let run = sandbox.run(&["numbers", "--lacking", "--json"]).exits(3);
    assert_eq!(json_of(&run)["incomplete"], json!(["Some are lost."]));
    let run = sandbox.run(&["numbers", "--lacking", "--csv"]).exits(3);
    assert_eq!(run.stdout, "value\n0\n1\n");
    assert_has(&run.stderr, &["Incomplete: Some are lost."]);
    sandbox.run(&["numbers", "--lacking"]).exits(3);
}

#[test]
fn every_error_is_json_too() {
    let sandbox = Sandbox::new();
    for (args, code, kind) in [
        (&["--demo", "list-states", "NOPE"][..], 1, "no_match"),
        (&["list-states"], 2, "usage"),
        (&["doctor"], 2, "usage"),
        (&["whoami", "--kit", "gone.yaml"], 1, "kit"),
        (
            &["add-comment", "A-1", "--text-file", "gone.md"],
            1,
            "refused",
        ),
    ] {
        let run = sandbox.run(&[args, &["--json"]].concat()).exits(code);
        let error = &json_of(&run)["error"];
        assert_eq!(error["kind"], kind, "{args:?}");
        assert_has(&run.stderr, &[error["message"].as_str().unwrap()]);
    }
}

#[test]
fn a_tool_without_a_result_gives_its_text_as_json_and_refuses_csv_before_it_writes() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
    assert_eq!(
        json_of(&sandbox.run(&["tool-check", "--json"]))["text"],
        "the tool"
    );
    assert_has(&sandbox.run(&["slow-write", "--csv"]).fails(2), &["result"]);
    let dry = json_of(&sandbox.run(&["slow-write", "--json", "--dry-run"]).exits(0));
    assert_eq!(dry["rows"][0]["body"], json!({"name": "fresh"}));
    assert_eq!(writes(&plane), []);
}

#[test]
fn any_text_can_come_from_a_file() {
    let sandbox = Sandbox::new().kit(FRONT_KIT);
    sandbox.write("notes/verdict.md", "\u{feff}yes\r\n");
    sandbox.write("names.txt", "a\r\nb\r\n");
    let files = [
        "echo",
        "--verdict-file",
        "notes/verdict.md",
        "--names-file",
        "names.txt",
    ];
    let expected = json!({"names": ["a", "b"], "verdict": "yes"});
    assert_eq!(json_of(&sandbox.run(&files).exits(0)), expected);
    let dash = sandbox.run_with_stdin(&["echo", "a", "--verdict-file", "-"], "-\n");
    assert_eq!(json_of(&dash)["verdict"], "-");
    sandbox
        .run(&[&files[..], &["--verdict", "no"]].concat())
        .fails(2);
}

#[test]
fn a_path_may_be_relative() {
    let sandbox = Sandbox::new();
    let args = ["--demo", "get-issue-images", "ACME-130", "--dir", "./shots"];
    sandbox.run(&args).ok();
    assert!(sandbox.path("shots/image-1.png").is_file());
}

#[test]
fn a_document_of_a_megabyte_goes_in_whole() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane);
    let lines = (0..10_500).map(|number| format!("Line {number:05} {}\n\n", "word ".repeat(18)));
    let document: String = lines.collect();
    assert!(document.len() > 1 << 20);
    sandbox.write("spec.md", &document);
    let args = [
        "create-issue",
        "ACME",
        "Spec",
        "--description-file",
        "spec.md",
    ];
    sandbox
        .run(&[&args[..], &["--format", "markdown"]].concat())
        .ok();
    let body = writes(&plane).remove(0).body.unwrap();
    let stored = body["description_html"].as_str().unwrap();
    assert_eq!(stored.matches("Line ").count(), 10_500);
}

#[test]
fn a_dot_is_the_first_key_of_the_branch_whose_project_exists() {
    let sandbox = Sandbox::new().env("PATH", std::env::var("PATH").unwrap());
    let get = || sandbox.run(&["--demo", "get-issue", "."]);
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(sandbox.path("")).env_remove("GIT_DIR");
        assert!(git.args(args).output().unwrap().status.success());
    };
    git(&["init", "--initial-branch", "release-2"]);
    assert_has(&get().fails(1), &["release-2 has no key"]);
    git(&[
        "symbolic-ref",
        "HEAD",
        "refs/heads/fix-2/utf-8_acme_130-eng-2",
    ]);
    assert!(get().ok().starts_with("ACME-130: "));
    let comment = sandbox.run(&["--demo", "add-comment", ".", ".", "--dry-run"]);
    assert_has(&comment.ok(), &[">.</p>"]);
    let batch = ["--demo", "update-issues", "ENG-7", ".", "--priority", "low"];
    assert_has(&sandbox.run(&batch).ok(), &["ENG-7", "ACME-130"]);
}

#[test]
fn an_item_suggests_a_branch_name() {
    let item = json_of(&Sandbox::new().run(&["--demo", "get-issue", "ACME-130", "--json"]));
    assert_eq!(
        item["branch"],
        "acme-130-checkout-total-is-negative-after-applying-a-coupon"
    );
}

#[test]
fn raw_json_is_whole_and_alone_on_stdout() {
    let plane = plane(json!({"items": 300}));
    let read = |limit| {
        let items = ["read", "v1.workspaces.projects.workItems", "iterate"];
        let flags = ["--args", r#"{"project": "BIG"}"#, "--limit", limit];
        let run = Sandbox::on(&plane).run(&[&items[..], &flags].concat());
        (run.code, json_of(&run).as_array().unwrap().len())
    };
    assert_eq!(
        [read("1000"), read("200")],
        [(Some(0), 300), (Some(3), 200)]
    );
}

#[test]
fn the_skill_has_the_tools_on_offer_under_their_command_names() {
    let sandbox = Sandbox::new().kit(KIT);
    let skill = sandbox.run(&["skill", "--read-only"]).ok();
    assert!(skill.starts_with("---\nname: plane\n"));
    assert_has(
        &skill,
        &[
            "- `numbers [--limit X] [--lacking]`",
            "Unlike `list-projects`,",
        ],
    );
    assert!(!skill.contains("- `add-comment"));
}

#[test]
fn a_call_with_no_content_says_that_it_is_done() {
    let args = r#"{"project": "ACME", "label": "bug"}"#;
    let labels = "v1.workspaces.projects.labels";
    let call = [
        "--demo",
        "call",
        labels,
        "delete",
        "--args",
        args,
        "--confirm",
    ];
    assert_has(&Sandbox::new().run(&call).ok(), &["Done."]);
}
