//! What holds for any arguments sent to a tool. The seeded test and the fuzzer both check it.

use std::sync::LazyLock;

use plane_mcp::failure::Fault;
use plane_mcp::kit::{Kit, Tool};
use plane_mcp::value::to_json;
use serde_json::{Map, Value};

/// One input of each kind that repairs treat differently.
const KIT: &str = "
extends: none
tools:
  sample:
    description: Takes anything.
    input:
      text?: string
      passage?: {type: string, minLength: 0}
      count?: {type: integer, minimum: 0, maximum: 200}
      ratio?: number
      flag?: boolean
      level?: {enum: [high, low]}
      day?: {type: string, format: date, nullable: true}
      names?: {items: string}
      levels?: {items: {enum: [high, low]}}
      free?: object
      rows?: {items: {fields: {text: string, count?: integer}}}
    output: Done.
";

static TOOL: LazyLock<Tool> = LazyLock::new(|| {
    let kit = Kit::from_text("kit.yaml", KIT).unwrap();
    kit.tools().next().unwrap().clone()
});

fn fits(value: &Value, schema: &Value) -> bool {
    let listed = schema["enum"].as_array();
    let typed = match (schema["type"].as_str().unwrap(), value) {
        ("string", Value::String(_)) | ("boolean", Value::Bool(_)) => true,
        ("number", Value::Number(_)) => true,
        ("integer", Value::Number(number)) => number.as_f64().unwrap().fract() == 0.0,
        ("string", Value::Null) => schema["format"] == "date",
        ("array", Value::Array(items)) => items.iter().all(|item| fits(item, &schema["items"])),
        ("object", Value::Object(fields)) => {
            let known = schema["properties"].as_object().unwrap();
            let declared = |(name, value)| known.get(name).is_some_and(|own| fits(value, own));
            known.is_empty() || fields.iter().all(declared)
        }
        _ => false,
    };
    typed && listed.is_none_or(|listed| listed.contains(value))
}

fn accept(sent: &Map<String, Value>) -> Option<Value> {
    match TOOL.accept(sent.clone()) {
        Ok(input) => Some(to_json(&input).unwrap()),
        Err(failure) => {
            assert_eq!(failure.kind, Fault::Refused, "{failure}");
            assert!(failure.message.len() < 2000, "{failure}");
            assert!(!failure.message.contains(char::is_control), "{failure}");
            None
        }
    }
}

/// Gives the repaired arguments, or `None` if they were refused.
pub fn check(sent: &Map<String, Value>) -> Option<Value> {
    let repaired = accept(sent)?;
    assert!(fits(&repaired, &TOOL.schema().into()), "{repaired}");
    for (name, value) in sent {
        let blank = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        assert!(blank || repaired.get(name).is_some(), "{name} was ignored");
        if !blank && value.is_string() && ["text", "passage", "day"].contains(&name.as_str()) {
            assert_eq!(&repaired[name], value, "a string was changed");
        }
    }
    let fields = repaired.as_object().unwrap();
    assert!(fields.keys().all(|name| sent.contains_key(name)));
    assert_eq!(accept(fields).as_ref(), Some(&repaired), "not settled");
    Some(repaired)
}
