//! Kits through the loader's interface. What each mistake looks like is in `tests/golden/load`.

mod built_in;
mod include;
mod limits;
mod mutations;

use std::path::{Path, PathBuf};

use plane_mcp::golden::{Mode, Suite, Verdict};
use plane_mcp::kit::Kit;
use serde_json::{Value as Json, json};

use crate::harness::Sandbox;

pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs the golden cases in `place`, and gives the reports of those that fail.
pub async fn failures(place: &Path, mode: Mode) -> Vec<String> {
    let outcomes = Suite::find(place, "", None).unwrap().run(mode).await;
    let failed = outcomes
        .into_iter()
        .filter_map(|(name, outcome)| match outcome {
            Verdict::Failed(report) => Some(format!("{name}: {report}")),
            _ => None,
        });
    failed.collect()
}

/// What a tool of the `kit.yaml` among `files` replies in the demo workspace, or why it does not load.
pub async fn reply(files: &[(&str, &str)], tool: &str, args: Json) -> String {
    let case = json!({"kit": "kit.yaml", "broken": true, "tool": tool, "args": args}).to_string();
    let home = Sandbox::new();
    for (name, text) in [files, &[("case.yaml", &case)]].concat() {
        std::fs::create_dir_all(home.path(name).parent().unwrap()).unwrap();
        home.write(name, text);
    }
    assert_eq!(
        failures(&home.path("case.yaml"), Mode::Update).await,
        [""; 0]
    );
    let output = home.read("case.out");
    let output = output
        .split_once("--- reply\n")
        .map_or(&*output, |(_, reply)| reply);
    output.trim_end().to_owned()
}

fn load(text: &str) -> Result<Kit, String> {
    Kit::from_text("kit.yaml", text).map_err(|error| error.to_string())
}

/// The example that the kit language promises to keep working.
const FIXED: &str = r#"tools:
  plane_count_cycles:
    description: How many cycles a project has, and their names.
    input:
      project: project                 # a shared input, by name
      prefix?: {type: string}          # "?" makes it optional; the value is JSON Schema
    steps:
      found:
        resolve: project               # a lookup: name in, row out, or an error with the valid names
        name: "{{ input.project }}"
      cycles:
        call: v1.workspaces.projects.cycles.iterate
        args: {project: "{{ found.id }}"}
    output: |                          # or `template: FILE`
      {{ found.identifier }} has {{ cycles | length }} cycles: {{ cycles | map(attribute="name") | join(", ") }}
  plane_list_labels: null              # hides a built-in tool
"#;

fn saved_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[tokio::test]
async fn the_fixed_example_works_however_it_is_saved() {
    for text in [FIXED.to_owned(), saved_on_windows(FIXED)] {
        let files = [("kit.yaml", &*text)];
        let said = reply(&files, "plane_count_cycles", json!({"project": "acme"})).await;
        let mut names: Vec<_> = said
            .strip_prefix("ACME has 4 cycles: ")
            .unwrap()
            .split(", ")
            .collect();
        names.sort_unstable();
        assert_eq!(names, ["Someday", "Sprint 11", "Sprint 12", "Sprint 13"]);
        let hidden = reply(&files, "plane_list_labels", json!({"project": "acme"})).await;
        assert!(hidden.contains("There is no tool"), "{hidden}");
    }
}

#[test]
fn a_mistake_is_at_the_same_place_however_the_file_is_saved() {
    let broken = FIXED.replace("| length", "| lenght");
    let report = load(&broken).unwrap_err();
    assert!(report.contains("kit.yaml:15:46"), "{report}");
    assert_eq!(load(&saved_on_windows(&broken)).unwrap_err(), report);
}

#[test]
fn an_empty_kit_is_the_built_in_one() {
    let built_in = Kit::builtin().unwrap().tools().count();
    for text in ["", "\u{feff}\n", "# nothing yet\n", "---\n", "tools:\n"] {
        assert_eq!(load(text).unwrap().tools().count(), built_in, "{text:?}");
    }
    assert_eq!(load("extends: none").unwrap().tools().count(), 0);
}

#[tokio::test]
async fn rewording_keeps_the_steps_and_replacing_keeps_only_the_toolset() {
    let text = "tools:
      plane_list_states: {description: Reworded.}
      plane_list_labels: {description: Replaced., steps: {}, output: None today.}";
    let kit = load(text).unwrap();
    let tool = |name| kit.tools().find(|tool| tool.name == name).unwrap();
    assert_eq!(tool("plane_list_states").description, "Reworded.");
    assert_eq!(tool("plane_list_labels").toolset, "tasks");
    assert_eq!(tool("plane_list_labels").schema()["properties"], json!({}));

    let states = |kit| async move {
        reply(
            &[("kit.yaml", kit)],
            "plane_list_states",
            json!({"project": "ACME"}),
        )
        .await
    };
    assert!(states(text).await.contains("Todo"));
    assert_eq!(states(text).await, states("").await);
    assert_eq!(
        reply(&[("kit.yaml", text)], "plane_list_labels", json!({})).await,
        "None today."
    );
}

#[tokio::test]
async fn anchors_and_merge_keys_share_parts() {
    let text = "tools:
      one: &one {description: One., steps: {a: &a {let: No}}, output: '{{ a }}'}
      two: {<<: *one, steps: {a: *a, b: {<<: *a, when: false}}, output: '{{ a }}{{ b }} {{ 2 }}'}";
    assert_eq!(reply(&[("kit.yaml", text)], "two", json!({})).await, "No 2");
}

#[tokio::test]
async fn a_template_beside_the_kit_overrides_the_built_in_one() {
    let template = saved_on_windows("{% if true %}\nOurs: {{ input.project }}\n{% endif %}\n");
    let files = [("kit.yaml", ""), ("templates/cycles.j2", &*template)];
    assert_eq!(
        reply(&files, "plane_list_cycles", json!({"project": "ACME"})).await,
        "Ours: ACME"
    );
}

#[tokio::test]
async fn mistakes_in_template_files_are_placed_in_them() {
    let kit = "tools: {t: {description: T., steps: {me: {use: me}}, template: outer.j2}}";
    let outer = "{% set own = 1 %}\n{% include 'parts/inner.j2' %}";
    for (inner, expected) in [
        ("{{ own }}\n  {{ mee }}", "inner.j2:2:6"),
        ("\n{{ me | uper }}", "inner.j2:2:9"),
        ("{% if %}", "inner.j2:1:7"),
        (
            "{% set n = namespace() %}\n{% set n.a = 1 %}{{ me.emial }}",
            "inner.j2:2:21",
        ),
        ("{% include 'outer.j2' %}", "recursion limit"),
    ] {
        let files = [
            ("kit.yaml", kit),
            ("templates/outer.j2", outer),
            ("templates/parts/inner.j2", inner),
        ];
        let said = reply(&files, "t", json!({})).await;
        assert!(
            said.contains(expected) && said.matches("error:").count() == 1,
            "{said}"
        );
    }
}

#[tokio::test]
async fn the_examples_pass_their_cases() {
    let failures = failures(&checkout("examples"), Mode::Compare).await;
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
