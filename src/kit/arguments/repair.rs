//! Reading an argument as its sender meant it, where the schema makes that certain.

use serde_json::{Map, Value as Json};

use super::{is_nullable, properties};
use crate::text::{Suggestions, fold, is_slip, listed, quoted};

/// Whether `""` means something for this input.
fn may_be_empty(schema: &Json) -> bool {
    schema.get("minLength") == Some(&0.into())
}

fn is_empty_list(value: &Json) -> bool {
    decoded(value)
        .as_ref()
        .unwrap_or(value)
        .as_array()
        .is_some_and(Vec::is_empty)
}

/// Whether a value says "not given".
pub(super) fn is_blank(value: &Json, schema: &Json) -> bool {
    match value {
        // A list that must have entries has no use for `[]`, which models send for the options they skip.
        _ if schema.get("minItems").is_some_and(|least| least != 0) && is_empty_list(value) => true,
        Json::Null => !is_nullable(schema),
        Json::String(text) => text.trim().is_empty() && !may_be_empty(schema),
        _ => false,
    }
}

/// The value that `value` spells as JSON text.
pub(super) fn decoded(value: &Json) -> Option<Json> {
    serde_json::from_str(value.as_str()?).ok()
}

/// `value` as it was meant. What cannot be repaired is added to `problems`, under its `path`.
pub(super) fn repair(value: Json, schema: &Json, path: &str, problems: &mut Vec<String>) -> Json {
    match (
        schema
            .get("type")
            .and_then(Json::as_str)
            .unwrap_or_default(),
        value,
    ) {
        (_, Json::Null) => Json::Null,
        ("integer" | "number", value) => {
            let value = decoded(&value).filter(Json::is_number).unwrap_or(value);
            let whole = value
                .as_f64()
                .filter(|number| value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15);
            whole.map_or(value, |number| (number as i64).into())
        }
        ("boolean", Json::String(text)) => {
            fold(&text).parse().map_or(Json::String(text), Json::Bool)
        }
        ("string", Json::Number(number)) if !number.is_f64() => number.to_string().into(),
        ("string", Json::String(text)) => {
            let values = schema
                .get("enum")
                .and_then(Json::as_array)
                .into_iter()
                .flatten();
            let alike: Vec<_> = values
                .filter(|value| {
                    value
                        .as_str()
                        .is_some_and(|value| fold(value) == fold(&text))
                })
                .collect();
            if let [one] = alike[..] {
                one.clone()
            } else {
                text.into()
            }
        }
        ("array", value) => {
            let inner = schema.get("items").unwrap_or(&Json::Null);
            // A label may be named [1], so text is a list of names only if it holds names.
            let names = inner.get("type").is_some_and(|name| name == "string");
            let fits = |list: &Json| {
                list.as_array()
                    .is_some_and(|items| !names || items.iter().all(Json::is_string))
            };
            let items = match decoded(&value).filter(fits).unwrap_or(value) {
                Json::Array(items) => items,
                one => vec![one],
            };
            let items = items.into_iter().enumerate();
            items
                .map(|(at, item)| {
                    let path = format!("{path}[{at}]");
                    if is_blank(&item, inner) {
                        problems.push(format!("{path} cannot be empty. Leave it out of the list."));
                    }
                    repair(item, inner, &path, problems)
                })
                .collect()
        }
        ("object", value) => match decoded(&value).filter(Json::is_object).unwrap_or(value) {
            Json::Object(fields) => repair_fields(fields, schema, path, problems).into(),
            other => {
                let names = listed(properties(schema).map(|(name, _)| name));
                let fields = (!names.is_empty()).then(|| format!(", with the fields {names}"));
                let fields = fields.unwrap_or_default();
                problems.push(format!("{path} must be a JSON object{fields}."));
                other
            }
        },
        (_, value) => value,
    }
}

fn repair_fields(
    fields: Map<String, Json>,
    schema: &Json,
    path: &str,
    problems: &mut Vec<String>,
) -> Map<String, Json> {
    let names = || properties(schema).map(|(name, _)| name);
    let open = match schema.get("additionalProperties") {
        Some(others) => others != false,
        None => !path.is_empty() && names().next().is_none(),
    };
    let inside = |name: &str| {
        if path.is_empty() {
            name.to_owned()
        } else {
            format!("{path}.{name}")
        }
    };
    let (mut repaired, mut meant) = (Map::new(), Vec::new());
    for (name, value) in fields {
        match properties(schema).find(|(own, _)| **own == name) {
            Some((_, inner)) if is_blank(&value, inner) => {}
            Some((_, inner)) => {
                drop(repaired.insert(name.clone(), repair(value, inner, &inside(&name), problems)))
            }
            None if open => drop(repaired.insert(name, value)),
            None => {
                let mut suggestions = Suggestions::new(&name, names());
                suggestions.likely.take_if(|likely| !is_slip(&name, likely));
                let advice = match &suggestions.likely {
                    Some(likely) => format!("Did you mean {likely}?"),
                    None if suggestions.valid.is_empty() => "There are none.".to_owned(),
                    None => format!("The arguments are {}.", suggestions.list(usize::MAX)),
                };
                meant.extend(suggestions.likely);
                problems.push(format!(
                    "There is no argument {}. {advice}",
                    quoted(&inside(&name))
                ));
            }
        }
    }
    for (name, inner) in properties(schema) {
        let required = schema
            .get("required")
            .and_then(Json::as_array)
            .is_some_and(|all| all.iter().any(|own| own == name));
        match inner.get("default") {
            _ if repaired.contains_key(name) || meant.contains(name) => {}
            Some(default) => drop(repaired.insert(name.clone(), default.clone())),
            None if required => problems.push(format!(
                "{} is required, and cannot be empty.",
                inside(name)
            )),
            None => {}
        }
    }
    repaired
}
