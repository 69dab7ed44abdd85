//! `--csv` prints the same header with and without rows. The kit states it as `csv_columns`, which this keeps true.

use serde_json::json;

use crate::harness::{Sandbox, plane};

/// A command, what to add so that it gives rows, and what to add so that it gives none. Words end at `|`.
const COMMANDS: [(&str, &str, &str); 16] = [
    ("list-projects", "", "--offset|99"),
    ("list-labels|ACME", "", "--offset|99"),
    ("list-members|ACME", "", "--offset|99"),
    ("list-cycles", "ACME", "3D"),
    ("list-modules", "ACME", "3D"),
    ("list-intake", "ACME", "ENG"),
    (
        "list-my-issues",
        "",
        "--project|3D|--state-groups|cancelled",
    ),
    ("search-issues", "", "--query|zzzzzz"),
    ("search-issues|--count-by|state", "", "--query|zzzzzz"),
    ("list-comments", "ACME-130", "ACME-133"),
    ("get-issue-images", "ACME-130", "ACME-133"),
    ("activity", "--since=-7d", "--since=+1d"),
    ("resources", "--query|labels", "--query|zzzzzz"),
    ("get-page", "", "--offset|99"),
    (
        "update-issues|--priority|low",
        "--keys|ACME-130",
        "--matching|SELECT key FROM items WHERE 0",
    ),
    ("undo", "", "--projects|ENG"),
];

/// These always have rows, or take their header from the statement.
const EXEMPT: [&str; 4] = ["list-states", "create-issues", "triage", "query"];

#[test]
fn an_empty_result_has_the_header_of_a_full_one() {
    let plane = plane(json!({"variants": ["paid"]}));
    let sandbox = Sandbox::on(&plane).env("PLANE_TOOLS", "tasks,planning,manage,api,paid");
    sandbox
        .run(&[
            "save-page",
            "--page",
            "Notes",
            "--text",
            "Hello",
            "--create",
        ])
        .ok();
    for (command, full, empty) in COMMANDS {
        let [full, empty] = [full, empty].map(|more| {
            let line = format!("{command}|{more}|--csv");
            let args: Vec<_> = line.split('|').filter(|word| !word.is_empty()).collect();
            sandbox.run(&args).stdout
        });
        let (header, rows) = full.split_once('\n').unwrap_or_default();
        assert_ne!(rows, "", "{command}");
        assert_eq!(empty, format!("{header}\n"), "{command}");
    }
}

#[test]
fn every_tool_with_rows_is_compared() {
    for line in include_str!("../../docs/results.md").lines() {
        let cells: Vec<_> = line.split('|').collect();
        let ["", tools, fields, ..] = cells[..] else {
            continue;
        };
        let names = tools
            .split('`')
            .filter_map(|name| name.strip_prefix("plane_"));
        for name in names.filter(|_| fields.contains("`rows`")) {
            let name = name.replace('_', "-");
            let mut commands = COMMANDS
                .iter()
                .filter_map(|(own, ..)| own.split('|').next());
            assert!(
                EXEMPT.contains(&&*name) || commands.any(|own| own == name),
                "{name}"
            );
        }
    }
}
