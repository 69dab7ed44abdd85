//! However a kit is damaged, the loader gives a kit or a report with a position.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::load;

/// Has every section and kind of step, and stands alone so that it loads quickly.
const KIT: &str = r#"extends: none
inputs:
  word: {type: string, pattern: "^\\S+$", default: é}
  rows: {items: {fields: {a: word, b?: {like: word, nullable: true}}}}
lookups:
  project:
    call: v1.workspaces.projects.iterate
    args: {params: {fields: [id, name]}}
    match: [row.id, "row.name ~ '緊'"]
    aliases: {me: {use: me}, first: {where: row.id}, none: null}
    show: "{{ row.name }}"
    cache: 5m
routines:
  me: {input: [x?], steps: {user: &user {call: v1.users.me, catch: [404, forbidden]}}, result: "{{ user.value }}"}
tools:
  t:
    description: A tool.
    input: {project: word, rows?: rows}
    steps:
      again: {<<: *user, when: input.rows}
      found: {resolve: project, name: "{{ input.project }}"}
      all: {rows: project}
      made:
        each: "{{ all | where('id', '!=', found.id) }}"
        call: v1.workspaces.projects.workItems.create
        args: {project: "{{ item.id }}", data: {name: 'it''s', priority: high}}
      stop: {when: not made, fail: "\u0041 \"{{ found.name }}\""}
    output: |
      {% macro m(a) %}{{ a | upper }}{% endmacro %}
      {% for row in made if row is defined %}{{ m(row.name) }}{% endfor %}
"#;

const PIECES: &str = "{{ }} {% %} { } [ ] , : ? - * & ! | > # ' \" \\ \t \n \r ~ / é 緊 \u{feff} \0 \u{85} <<: *user --- null .inf 1e999 !!binary input steps endif";

fn load_damaged(text: &str) -> bool {
    match load(text) {
        Ok(kit) => kit.tools().all(|tool| !tool.schema().is_empty()),
        Err(report) => {
            assert!(report.contains("kit.yaml:"), "{report}\n\n{text}");
            false
        }
    }
}

#[test]
fn damaged_text_never_panics() {
    assert!(load_damaged(KIT));
    let (mut rng, pieces) = (Rng::with_seed(4), PIECES.split(' ').collect::<Vec<_>>());
    for _ in 0..600 {
        let mut text: Vec<char> = KIT.chars().collect();
        for _ in 0..rng.usize(1..3) {
            let start = rng.usize(..text.len());
            let end = (start + rng.usize(..4).pow(3)).min(text.len());
            text.splice(start..end, rng.choice(&pieces).unwrap().chars());
        }
        load_damaged(&String::from_iter(text));
    }
}

fn somewhere<'a>(value: &'a mut Json, rng: &mut Rng) -> &'a mut Json {
    let count = value
        .as_object()
        .map_or(value.as_array().map_or(0, Vec::len), |map| map.len());
    if count == 0 || rng.usize(..8) == 0 {
        return value;
    }
    let at = rng.usize(..count);
    match value {
        Json::Object(map) => somewhere(map.values_mut().nth(at).unwrap(), rng),
        list => somewhere(&mut list[at], rng),
    }
}

#[test]
fn misplaced_values_never_panic() {
    let whole: Json = plane_mcp::kit::parse_yaml("kit.yaml", KIT).unwrap();
    let odd =
        json!([null, -1, 1.5, 1e300, true, "", "{{", [], [[]], {}, {"": null}, {"a/b~": [1]}]);
    let mut rng = Rng::with_seed(4);
    for _ in 0..400 {
        let mut kit = whole.clone();
        let mut donor = if rng.bool() {
            whole.clone()
        } else {
            odd.clone()
        };
        *somewhere(&mut kit, &mut rng) = somewhere(&mut donor, &mut rng).take();
        load_damaged(&format!("{kit:#}"));
    }
}
