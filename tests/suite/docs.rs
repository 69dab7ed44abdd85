//! The kit's documentation: its snippets run, its lists are complete, and the generated files are current.

use std::fs;

use plane_mcp::catalog::Kind;
use plane_mcp::kit::{self, Kit, Tool};
use serde_json::{Value as Json, json};
use similar::TextDiff;

use crate::harness::Sandbox;
use crate::kit::{checkout, reply};

fn page(name: &str) -> String {
    let text = fs::read_to_string(checkout("docs").join(name)).unwrap();
    text.replace("\r\n", "\n")
}

/// Each fenced block, as the text before it, its language and its content.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    let blocks = parts.as_chunks().0.iter().map(|[before, block]| {
        let (language, content) = block.split_once('\n').unwrap();
        (before.trim_end(), language, content)
    });
    blocks.collect()
}

#[test]
fn the_result_of_every_tool_is_documented() {
    let page = page("results.md");
    for tool in Kit::builtin().unwrap().tools() {
        assert!(page.contains(&format!("`{}`", tool.name)), "{}", tool.name);
    }
}

/// A YAML block is saved under the name before it, or else as `kit.yaml`, which must have no mistakes.
/// The commands of a `console` block must print what follows them, unless that is `…`.
#[test]
fn the_snippets_work_as_shown() {
    for name in ["kit.md", "kit-reference.md", "../README.md"] {
        let (page, home) = (page(name), Sandbox::new());
        fs::create_dir(home.path("tests")).unwrap();
        let mut commands = 0;
        for (before, language, content) in blocks(&page) {
            if language == "yaml" {
                let named = before
                    .strip_suffix("`:")
                    .and_then(|text| text.rsplit('`').next());
                let file = home.path(named.unwrap_or("kit.yaml"));
                fs::write(&file, content).unwrap();
                if named.is_none() {
                    assert_eq!(
                        Kit::load(&file)
                            .map(drop)
                            .map_err(|error| error.to_string()),
                        Ok(())
                    );
                }
            }
            for shown in content.split("$ plane-mcp ").skip(1) {
                let (line, expected) = shown.split_once('\n').unwrap();
                let run = home.run(&line.split(' ').collect::<Vec<_>>());
                let printed = run.stdout + &run.stderr;
                assert!(
                    printed == expected || (expected == "…\n" && run.code == Some(0)),
                    "{line}\n{printed}"
                );
                commands += 1;
            }
        }
        assert!(commands > 1, "{name}");
    }
}

/// The example and the result in each row of the table of filters.
fn filter_examples(page: &str) -> Vec<(String, &str)> {
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with("| Example |"));
    let rows = table
        .skip(2)
        .map_while(|line| line.strip_prefix("| `")?.split_once("` | `"));
    rows.map(|(example, rest)| {
        (
            example.replace("\\|", "|"),
            rest.split_once("` |").unwrap().0,
        )
    })
    .collect()
}

#[tokio::test]
async fn each_filter_gives_what_its_example_says() {
    let page = page("kit-reference.md");
    let rows = blocks(&page).into_iter().find(|block| block.1 == "json");
    let rows: Json = serde_json::from_str(rows.unwrap().2).unwrap();
    let (examples, expected): (Vec<_>, Vec<_>) = filter_examples(&page).into_iter().unzip();
    let lines = examples
        .iter()
        .map(|example| format!("{{{{ ({example}) | json }}}}\n"));
    let tool = json!({"description": "T.", "steps": {"rows": {"let": rows}}, "output": String::from_iter(lines)});
    let kit = json!({"tools": {"t": tool}}).to_string();
    let said = reply(&[("kit.yaml", &kit)], "t", json!({})).await;
    assert_eq!(said.lines().collect::<Vec<_>>(), expected);
}

/// The keys and fixed values of a JSON Schema.
fn words(schema: &Json) -> Vec<&str> {
    match schema {
        Json::Array(choices) => choices.iter().flat_map(words).collect(),
        Json::Object(keywords) => {
            let keys = schema["properties"]
                .as_object()
                .into_iter()
                .flat_map(|map| map.keys());
            let own = keys.map(String::as_str).chain(schema["const"].as_str());
            own.chain(keywords.values().flat_map(words)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_reference_has_every_key_filter_and_function() {
    let (page, schema) = (page("kit-reference.md"), kit::schema());
    let keys = words(&schema);
    assert!(keys.contains(&"max_tokens") && keys.contains(&"unstored"));
    let missing: Vec<_> = keys
        .into_iter()
        .filter(|key| !page.contains(&format!("`{key}`")))
        .collect();
    assert_eq!(missing, [""; 0]);

    let section = page.split_once("\n## Filters").unwrap().1;
    let shown = |name: &&str| {
        [
            format!("`{name}`"),
            format!("\\| {name}("),
            format!("\\| {name}`"),
            format!("\\| {name} "),
        ]
        .iter()
        .any(|form| section.contains(form))
    };
    let missing: Vec<_> = kit::filter_names()
        .chain(kit::function_names())
        .filter(|name| !shown(name))
        .collect();
    assert_eq!(missing, [""; 0]);
}

/// Uses each built-in part that the reference calls public, with the arguments that it lists.
#[test]
fn the_public_parts_exist() {
    let text = "tools:
      t:
        description: T.
        input: {a: project, b: key, c: title, d: names, e: priority, f: state_groups, g: date, h: format, i: limit}
        steps:
          a: {rows: project}
          b: {rows: state, args: &here {project: &computed '{{ a }}'}}
          c: {rows: label, args: *here}
          d: {rows: member}
          e: {rows: cycle, args: *here}
          f: {rows: module, args: *here}
          g: {use: me}
          h: {use: project, args: {name: x}}
          i: {use: issue, args: {key: x, expand: x}}
          j: {use: search, args: {project, person, priority, query, state_groups, state, labels, cycle, module, parent, due_before, updated_since, completed_since, sort}}
          k: {use: comment, args: {issue: *computed, html: x}}
          l: {use: create_issue, args: {project: x, title: x}}
          m: {use: update_issue, args: {key: x}}
        output: Done.";
    assert_eq!(
        Kit::from_text("kit.yaml", text)
            .map(drop)
            .map_err(|error| error.to_string()),
        Ok(())
    );
}

fn in_words(schema: &Json) -> String {
    let quoted =
        |value: &Json| format!("`{}`", value.as_str().map_or(value.to_string(), Into::into));
    let mut parts = vec![
        match (schema["enum"].as_array(), schema["type"].as_str().unwrap()) {
            (Some(values), _) => values.iter().map(quoted).collect::<Vec<_>>().join(", "),
            (_, "array") => format!("list of {}", in_words(&schema["items"])),
            (_, "object") if schema["properties"] != json!({}) => {
                let names = inputs(schema).map(|(name, _)| name);
                format!("objects with {}", names.collect::<Vec<_>>().join(", "))
            }
            (_, name) => schema["format"].as_str().unwrap_or(name).to_owned(),
        },
    ];
    for (keyword, before, after) in [
        ("minimum", "at least", ""),
        ("maximum", "at most", ""),
        ("maxLength", "at most", " characters"),
        ("maxItems", "at most", " entries"),
        ("pattern", "matching", ""),
        ("default", "default", ""),
    ] {
        parts.extend(
            schema
                .get(keyword)
                .map(|value| format!("{before} {}{after}", quoted(value))),
        );
    }
    parts.extend(schema["description"].as_str().map(Into::into));
    parts.join("; ").replace('|', "\\|")
}

fn inputs(schema: &Json) -> impl Iterator<Item = (String, &Json)> {
    let properties = schema["properties"].as_object().unwrap().iter();
    properties
        .filter(|(name, _)| *name != "slug")
        .map(|(name, inner)| {
            let required = schema["required"]
                .as_array()
                .is_some_and(|all| all.contains(&json!(name)));
            (
                format!("`{name}{}`", if required { "" } else { "?" }),
                inner,
            )
        })
}

fn section(tool: &Tool) -> String {
    let effect = match tool.kind {
        Kind::Read if tool.saves => "Reads, and saves files",
        Kind::Read => "Only reads",
        Kind::Write => "Writes",
        Kind::Destructive => "Can delete",
    };
    let schema = tool.schema().into();
    let rows: String = inputs(&schema)
        .map(|(name, inner)| format!("| {name} | {} |\n", in_words(inner)))
        .collect();
    let head = if rows.is_empty() {
        ""
    } else {
        "\n| Input | Value |\n|---|---|\n"
    };
    format!(
        "\n### {}\n\n{} *{effect}.*\n{head}{rows}",
        tool.name, tool.description
    )
}

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test --test suite docs::";

#[test]
fn the_tools_page_is_generated_from_the_kit() {
    let mut text = format!(
        "# The built-in tools\n\n\
         <!-- Generated from catalog/kit.yaml: {REGENERATE} -->\n\n\
         An input with `?` is optional. Every tool but `plane_resources` and `plane_describe` also takes `slug?`, for another workspace.\n\
         `PLANE_TOOLS` [selects](usage.md#settings) toolsets or single tools, and [your kit](kit.md) can add, reword or hide any.\n"
    );
    let (kit, mut toolset) = (Kit::builtin().unwrap(), "");
    for tool in kit.tools() {
        if toolset != tool.toolset {
            toolset = &tool.toolset;
            text += &format!("\n## Toolset `{toolset}`\n");
        }
        text += &section(tool);
    }
    assert_current("docs/tools.md", &text);
}

#[test]
fn the_shipped_skill_is_generated_from_the_kit() {
    assert_current(
        "skills/plane/SKILL.md",
        &Sandbox::new().run(&["skill"]).ok(),
    );
}

#[test]
fn the_manifests_have_the_crates_version() {
    for (name, places) in [
        (".claude-plugin/plugin.json", &["/version"][..]),
        ("packaging/manifest.json", &["/version"]),
        ("server.json", &["/version", "/packages/0/version"]),
    ] {
        let mut manifest: Json = fs::read_to_string(checkout(name)).unwrap().parse().unwrap();
        for place in places {
            *manifest.pointer_mut(place).unwrap() = env!("CARGO_PKG_VERSION").into();
        }
        assert_current(name, &format!("{manifest:#}\n"));
    }
}

/// Checks that the file `name` holds `text`. With `UPDATE_DOCS` set, it is written first.
#[track_caller]
fn assert_current(name: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(checkout(name), text).unwrap();
    }
    let written = fs::read_to_string(checkout(name)).unwrap();
    assert!(
        written == text,
        "{name} is out of date. Run: {REGENERATE}\n{}",
        TextDiff::from_lines(written.as_str(), text).unified_diff()
    );
}
