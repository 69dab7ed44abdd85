//! What holds for every built-in tool.

use std::fs;

use plane_mcp::catalog::Kind;
use plane_mcp::kit::Kit;
use serde_json::Value as Json;

use super::checkout;

fn names(keep: impl Fn(&plane_mcp::kit::Tool) -> bool) -> String {
    let kit = Kit::builtin().unwrap();
    let kept = kit.tools().filter(|tool| keep(tool));
    let mut names: Vec<_> = kept
        .map(|tool| tool.name.strip_prefix("plane_").unwrap())
        .collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn has_no_mistakes() {
    // As a file, it also gets the checks that starting skips.
    let file = Kit::load(&checkout("catalog/kit.yaml")).map(drop);
    for outcome in [file, Kit::builtin().and_then(|kit| kit.check())] {
        assert_eq!(outcome.map_err(|report| report.to_string()), Ok(()));
    }
}

#[test]
fn the_files_are_short_and_narrow() {
    let folders = ["catalog/kit", "templates"].map(|name| fs::read_dir(checkout(name)).unwrap());
    let parts = folders
        .into_iter()
        .flatten()
        .map(|entry| (entry.unwrap().path(), 400));
    for (path, most_lines) in parts.chain([(checkout("catalog/kit.yaml"), usize::MAX)]) {
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.lines().count() <= most_lines, "{path:?} is too long");
        let wide = text.lines().find(|line| line.chars().count() > 120);
        assert_eq!(wide, None, "{path:?}");
    }
}

fn assert_portable(schema: &Json, place: &str) {
    for keyword in [
        "anyOf", "oneOf", "allOf", "const", "$ref", "nullable", "like", "fields",
    ] {
        assert!(schema.get(keyword).is_none(), "{place} has {keyword}");
    }
    match schema["type"].as_str().expect(place) {
        "array" => assert_portable(&schema["items"], place),
        "object" => {
            let properties = schema["properties"].as_object().expect(place);
            for (name, inner) in properties {
                assert_portable(inner, &format!("{place}.{name}"));
            }
            for name in schema["required"].as_array().into_iter().flatten() {
                assert!(properties.contains_key(name.as_str().unwrap()), "{place}");
            }
        }
        _ => {}
    }
}

#[test]
fn schemas_suit_every_client() {
    for tool in Kit::builtin().unwrap().tools() {
        assert_portable(&tool.schema().into(), &tool.name);
    }
}

#[test]
fn toolsets_are_as_documented() {
    let toolset = |name| names(|tool| tool.toolset == name);
    assert_eq!(
        toolset("tasks"),
        "add_comment create_issue get_issue get_issue_images list_comments list_labels list_members list_my_issues list_projects list_states search_issues update_issue whoami"
    );
    assert_eq!(toolset("paid"), "get_page log_time save_page");
    assert_eq!(names(|tool| tool.optional), toolset("paid"));
    assert_eq!(toolset("api"), "call describe read resources");
    assert_eq!(
        names(|tool| !["tasks", "api", "planning", "manage", "paid"].contains(&&*tool.toolset)),
        ""
    );
}

#[test]
fn effects_are_inferred_as_expected() {
    assert_eq!(
        names(|tool| tool.kind == Kind::Write),
        "add_comment create_issue create_issues edit_comment edit_description link_issue log_time move_issue save_page triage update_issue update_issues"
    );
    let destructive = "call close_cycle delete save_project undo";
    assert_eq!(names(|tool| tool.kind == Kind::Destructive), destructive);
    let takes = |tool: &plane_mcp::kit::Tool, name| tool.schema()["properties"].get(name).is_some();
    assert_eq!(names(|tool| takes(tool, "confirm")), destructive);
    assert_eq!(
        names(|tool| !takes(tool, "slug")),
        "describe resources undo"
    );
}
