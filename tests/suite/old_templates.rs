//! The templates of earlier releases in a user's folder. The golden cases in `old_templates/` have all of 0.1.0's at once.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, plane};
use crate::kit::checkout;

fn old(name: &str) -> String {
    fs::read_to_string(checkout("tests/golden/v0.1.0/templates").join(name)).unwrap()
}

/// A copy of the cases, whose kit has only these of the old templates.
fn cases_with(templates: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in fs::read_dir(checkout("tests/golden/old_templates")).unwrap() {
        let entry = entry.unwrap();
        let text = fs::read_to_string(entry.path()).unwrap();
        let text = text.replace("templates: ../v0.1.0/templates", "");
        sandbox.write(entry.file_name().to_str().unwrap(), &text);
    }
    for name in templates {
        sandbox.write(&format!("templates/{name}"), &old(name));
    }
    sandbox
}

#[test]
fn the_built_in_templates_print_what_the_old_ones_do() {
    let sandbox = cases_with(&[]);
    for case in ["lists", "images", "batches", "own_tools"] {
        sandbox.run(&["test", ".", case]).ok();
    }
}

#[test]
fn each_old_template_works_among_the_built_in_ones() {
    for (template, cases) in [
        ("items.j2", &["lists", "own_tools"][..]),
        ("search.j2", &["lists"]),
        ("my_issues.j2", &["lists", "own_tools"]),
        ("images.j2", &["images"]),
        ("batch.j2", &["batches", "own_tools"]),
        ("created_issues.j2", &["batches"]),
        ("updated_issues.j2", &["batches"]),
        ("triage.j2", &["batches"]),
    ] {
        let sandbox = cases_with(&[template]);
        for case in cases {
            sandbox.run(&["test", ".", case]).ok();
        }
    }
}

#[test]
fn each_template_of_the_second_release_works_too() {
    for (template, case) in [
        ("images.j2", "images"),
        ("batch.j2", "batches"),
        ("created_issues.j2", "batches"),
        ("updated_issues.j2", "batches"),
        ("triage.j2", "batches"),
        ("resources.j2", "old_words"),
    ] {
        let sandbox = cases_with(&[]);
        sandbox.run(&["test", ".", case, "--update"]).ok();
        let file = checkout("tests/data/templates-0.2.0").join(template);
        let text = fs::read_to_string(file).unwrap();
        sandbox.write(&format!("templates/{template}"), &text);
        sandbox.run(&["test", ".", case]).ok();
    }
}

#[test]
fn an_old_template_among_the_built_in_ones_still_says_what_is_missing() {
    for template in ["items.j2", "search.j2", "my_issues.j2", "resources.j2"] {
        let sandbox = cases_with(&[template]);
        let replies = || sandbox.read("old_words.out") + &sandbox.read("old_words_stale.out");
        let pinned = replies();
        sandbox.run(&["test", ".", "old_words", "--update"]).ok();
        let printed = replies();
        let incomplete = |text: &str| text.matches("\nIncomplete: ").count();
        assert_eq!(incomplete(&printed), incomplete(&pinned), "{printed}");
        assert!(!printed.contains("--- error"), "{printed}");
        assert_has(
            &printed,
            &[
                "1 to 1 of at least 5 items",
                "at least 25 items, by project\nACME: 23\n",
                "Intake could not be read",
                "The projects are as they were",
                "\nv1.workspaces.stickies\n",
            ],
        );
    }
}

#[test]
fn a_search_gives_all_its_rows_only_to_a_template_that_the_user_wrote() {
    let kit = "tools:\n  plane_search_issues: {result: '{{ found.rows | length }}'}";
    let sandbox = Sandbox::new().kit(kit);
    let search = "--demo --json search-issues --project ACME --limit 2";
    let rows = || {
        let printed = sandbox.run(&Vec::from_iter(search.split(' '))).ok();
        serde_json::from_str::<Value>(&printed).unwrap()["value"].take()
    };
    assert_eq!(rows(), 2);
    let copy = fs::read_to_string(checkout("templates/items.j2")).unwrap();
    sandbox.write("templates/items.j2", &copy);
    sandbox.write("templates/cycles.j2", "Another tool's.");
    assert_eq!(rows(), 2);
    sandbox.write("templates/items.j2", &old("items.j2"));
    assert_eq!(rows(), 23);
}

#[test]
fn a_template_that_nothing_uses_gets_a_warning() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).kit("");
    for name in ["history.j2", "fields.j2", "items.j2"] {
        sandbox.write(&format!("templates/{name}"), &old(name));
    }
    sandbox.write("templates/notes.txt", "");
    let said = sandbox.run(&["check"]).ok();
    let warned = ["fields.j2, so it has no", "history.j2, so it has no"];
    assert_has(&said, &warned);
    assert_eq!(said.lines().count(), 3, "{said}");
    sandbox.session(&[]).process.stderr.find(warned[1]);
}
