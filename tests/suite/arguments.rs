//! Argument repair, on seeded random arguments.

mod properties;

use fastrand::Rng;
use plane_mcp::kit::Kit;
use plane_mcp::value::to_json;
use serde_json::{Map, Value, json};

use properties::check;

const NAMES: [&str; 13] = [
    "text", "passage", "count", "ratio", "flag", "level", "day", "names", "levels", "free", "rows",
    "Text", "a\nb",
];

fn pick(rng: &mut Rng, choices: Value) -> Value {
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

fn any_fields(rng: &mut Rng, depth: usize) -> Map<String, Value> {
    let count = rng.usize(1..3);
    let mut field = |_| (rng.choice(NAMES).unwrap().into(), any(rng, depth));
    (0..count).map(&mut field).collect()
}

fn any(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 2 } else { 6 }) {
        0 => pick(rng, json!([null, true, 0, -1, 20, 20.0, 2.5, 1e300])),
        1 => {
            let texts = " |high|LOW|True|null|2027-01-06|2027-02-30|[1]|[|緊急|\u{1b}[2J|";
            pick(rng, texts.split('|').collect())
        }
        2 => any(rng, depth - 1).to_string().into(),
        3 => any_fields(rng, depth - 1).into(),
        _ => (0..rng.usize(..3)).map(|_| any(rng, depth - 1)).collect(),
    }
}

#[test]
fn any_arguments_are_repaired_to_fit_or_refused() {
    let mut rng = Rng::with_seed(1);
    let accepted = (0..5000).filter_map(|_| check(&any_fields(&mut rng, 3)));
    let accepted = accepted.count();
    assert!((250..4750).contains(&accepted), "{accepted} accepted");
}

/// One of the ways in which a model may send `value`.
fn disguised(rng: &mut Rng, name: &str, value: &Value) -> Value {
    match (value, rng.usize(..3)) {
        (Value::String(text), 0) if name.starts_with("level") => text.to_uppercase().into(),
        (Value::String(_), _) => value.clone(),
        (Value::Number(number), 0) => json!(number.as_f64()),
        (Value::Array(items), 0) if items.len() == 1 => disguised(rng, name, &items[0]),
        (Value::Array(items), 1) => items.iter().map(|v| disguised(rng, name, v)).collect(),
        (_, 2) => value.to_string().into(),
        _ => value.clone(),
    }
}

#[test]
fn every_disguise_of_valid_arguments_is_seen_through() {
    let valid = json!({
        "text": ["20", "[\"a\"]", "{\"a\": 1}", "null", " true "],
        "count": [0, 20, 200],
        "flag": [true, false],
        "level": ["high", "low"],
        "names": [["[1]"], ["a, b"], ["20", "null"]],
        "levels": [["high"], ["low", "high"]],
        "free": [{"a": null, "b": "20", "c": ""}],
        "rows": [[{"text": "a", "count": 1}], [{"text": "1"}, {"text": "b"}]],
    });
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let (mut meant, mut sent) = (Map::new(), Map::new());
        for (name, choices) in valid.as_object().unwrap() {
            if rng.bool() {
                let value = pick(&mut rng, choices.clone());
                sent.insert(name.clone(), disguised(&mut rng, name, &value));
                meant.insert(name.clone(), value);
            } else if rng.bool() {
                sent.insert(name.clone(), pick(&mut rng, json!([null, ""])));
            }
        }
        assert_eq!(check(&sent), Some(meant.into()), "{sent:?}");
    }
}

#[test]
fn what_n8n_adds_is_ignored_unless_the_tool_has_such_an_input() {
    let kit = "{extends: none, tools: {t: {description: T., input: {action: string}, output: x}}}";
    let kit = Kit::from_text("kit.yaml", kit).unwrap();
    let tool = kit.tools().next().unwrap();
    let sent = json!({"action": "go", "toolCallId": "1", "sessionId": "2", "chatInput": "Hi"});
    let input = tool.accept(sent.as_object().unwrap().clone()).unwrap();
    assert_eq!(to_json(&input), Some(json!({"action": "go"})));
}

#[test]
fn only_an_object_that_takes_any_fields_is_advertised_as_open() {
    let kit = "{extends: none, tools: {
        a: {description: A., input: {free: object, rows: {items: object}, set: {fields: {x: string}}}, output: x},
        b: {description: B., output: x}}}";
    let kit = Kit::from_text("kit.yaml", kit).unwrap();
    let schemas: Value = kit.tools().map(|tool| Value::from(tool.schema())).collect();
    let is_open =
        |path| schemas.pointer(&format!("{path}/additionalProperties")) == Some(&true.into());
    assert!(is_open("/0/properties/free") && is_open("/0/properties/rows/items"));
    assert!(!is_open("/0") && !is_open("/0/properties/set") && !is_open("/1"));
}
