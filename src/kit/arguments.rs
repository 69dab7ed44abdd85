//! Arguments as models really send them: repaired where the meaning is certain, then validated.

use jsonschema::error::ValidationErrorKind as Broken;
use jsonschema::{ValidationError, Validator};
use once_cell::sync::OnceCell;
use serde_json::{Map, Value as Json, json};

use crate::failure::{Failure, Fault};
use crate::text::{Suggestions, fold, quoted};
use crate::value::{Rows, Value, absent, from_json, is_list, pairs, record};

/// The most problems that one error names.
const REPORTED: usize = 4;

/// n8n adds these to the arguments of every call.
const ADDED_BY_CLIENTS: [&str; 4] = ["toolCallId", "sessionId", "action", "chatInput"];

/// The inputs of a tool.
#[derive(Debug)]
pub(super) struct Signature {
    schema: Json,
    validator: OnceCell<Validator>,
}

fn properties(schema: &Json) -> impl Iterator<Item = (&String, &Json)> {
    schema
        .get("properties")
        .and_then(Json::as_object)
        .into_iter()
        .flatten()
}

fn is_nullable(schema: &Json) -> bool {
    schema.get("nullable") == Some(&Json::Bool(true))
}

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
fn is_blank(value: &Json, schema: &Json) -> bool {
    match value {
        // A list that must have entries has no use for `[]`, which models send for the options they skip.
        _ if schema.get("minItems").is_some_and(|least| least != 0) && is_empty_list(value) => true,
        Json::Null => !is_nullable(schema),
        Json::String(text) => text.trim().is_empty() && !may_be_empty(schema),
        _ => false,
    }
}

/// Applies `change` to a schema and to each schema inside it.
fn rewrite(schema: &mut Json, change: fn(&mut Map<String, Json>)) {
    let Json::Object(schema) = schema else { return };
    change(schema);
    for (keyword, inner) in schema {
        match (keyword.as_str(), inner) {
            ("properties", Json::Object(fields)) => {
                fields.values_mut().for_each(|field| rewrite(field, change))
            }
            ("items", items) => rewrite(items, change),
            _ => {}
        }
    }
}

pub(super) fn compile(schema: &Json) -> Result<Validator, String> {
    let mut schema = schema.clone();
    rewrite(&mut schema, |schema| {
        if schema.shift_remove("nullable") == Some(true.into()) {
            schema
                .entry("type")
                .and_modify(|name| *name = vec![name.take(), "null".into()].into());
            if let Some(Json::Array(values)) = schema.get_mut("enum") {
                values.push(Json::Null);
            }
        }
    });
    jsonschema::options()
        .should_validate_formats(true)
        .build(&schema)
        .map_err(|error| error.to_string())
}

impl Signature {
    pub fn new(schema: Map<String, Json>) -> Self {
        Self {
            schema: schema.into(),
            validator: OnceCell::new(),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        properties(&self.schema)
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// The schema of one input.
    pub fn property(&self, name: &str) -> Option<&Json> {
        self.schema.get("properties")?.get(name)
    }

    pub fn advertised(&self) -> Map<String, Json> {
        let mut schema = self.schema.clone();
        rewrite(&mut schema, |schema| {
            schema.retain(|keyword, value| {
                keyword != "nullable" && !(keyword == "minLength" && *value == 0)
            });
            let is_object = schema.get("type").is_some_and(|name| name == "object");
            if is_object
                && schema
                    .get("properties")
                    .is_none_or(|fields| *fields == json!({}))
            {
                // It takes any fields. Unless that is said, some models send only `{}`.
                schema.entry("additionalProperties").or_insert(true.into());
            }
        });
        // A tool with no inputs is the exception: it takes none.
        if let Json::Object(tool) = &mut schema {
            tool.retain(|keyword, _| self.schema.get(keyword).is_some());
        }
        schema
            .as_object_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// The input of a tool, from an agent's arguments.
    pub fn accept(&self, mut arguments: Map<String, Json>) -> Result<Value, Failure> {
        let inputs = self.names();
        arguments
            .retain(|name, _| inputs.contains(&&**name) || !ADDED_BY_CLIENTS.contains(&&**name));
        let blanks = arguments.iter().any(|(name, value)| {
            properties(&self.schema).any(|(own, schema)| own == name && is_blank(value, schema))
        });
        let input = self.fit(arguments)?;
        let clears = |value: &Value| value.is_none() || (is_list(value) && !value.is_true());
        let cleared: Vec<_> = pairs(&input)
            .filter(|(_, value)| clears(value))
            .map(|(name, _)| name)
            .collect();
        if blanks
            && !cleared.is_empty()
            && properties(&self.schema).any(|(_, schema)| is_nullable(schema))
        {
            return Err(Fault::Refused.saying(format!(
                "This would clear {}, but other options are blank too, so that may not be meant. Leave out every option that you do not use.",
                cleared.join(" and ")
            )));
        }
        Ok(input)
    }

    /// Why one argument does not fit its input, whatever the others are.
    pub fn misfit(&self, name: &str, value: Json) -> Option<Failure> {
        let (_, schema) = properties(&self.schema).find(|(own, _)| *own == name)?;
        let alone = Self {
            schema: json!({"type": "object", "properties": {name: schema}}),
            validator: OnceCell::new(),
        };
        alone.fit(Map::from_iter([(name.to_owned(), value)])).err()
    }

    /// Repairs and validates arguments.
    pub fn fit(&self, arguments: Map<String, Json>) -> Result<Value, Failure> {
        let mut problems = Vec::new();
        let repaired = repair(arguments.into(), &self.schema, "", &mut problems);
        if problems.is_empty() {
            let validator = self.validator.get_or_try_init(|| compile(&self.schema));
            let validator = validator.map_err(|why| Fault::Kit.saying(why))?;
            problems.extend(
                validator
                    .iter_errors(&repaired)
                    .take(REPORTED)
                    .map(|error| explain(&error)),
            );
        }
        if !problems.is_empty() {
            problems.truncate(REPORTED);
            return Err(Fault::Refused.saying(problems.join(" ")));
        }
        Ok(with_absent(&repaired, &self.schema))
    }
}

fn decoded(value: &Json) -> Option<Json> {
    serde_json::from_str(value.as_str()?).ok()
}

fn repair(value: Json, schema: &Json, path: &str, problems: &mut Vec<String>) -> Json {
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
            other => other,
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
                let suggestions = Suggestions::new(&name, names());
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

fn explain(error: &ValidationError) -> String {
    let mut name = String::new();
    for segment in error.instance_path().as_str().split('/').skip(1) {
        name += &match segment.parse::<usize>() {
            Ok(at) => format!("[{at}]"),
            Err(_) if name.is_empty() => segment.to_owned(),
            Err(_) => format!(".{segment}"),
        };
    }
    let sent = error.instance();
    let sent = sent.as_str().map_or_else(
        || quoted(&sent.to_string()).trim_matches('"').to_owned(),
        quoted,
    );
    match error.kind() {
        Broken::Enum { options } => {
            let options = options
                .as_array()
                .into_iter()
                .flatten()
                .filter(|option| !option.is_null());
            let options: Vec<_> = options
                .map(|option| {
                    option
                        .as_str()
                        .map_or_else(|| option.to_string(), str::to_owned)
                })
                .collect();
            format!("{name} must be one of {}, not {sent}.", options.join(", "))
        }
        Broken::Format { format } if format == "date" => {
            format!("{name} must be a date as YYYY-MM-DD, not {sent}.")
        }
        Broken::MaxLength { limit } => format!("{name} may have at most {limit} characters."),
        Broken::MaxItems { limit } => {
            format!("{name} may have at most {limit} entries. Send the rest in another call.")
        }
        Broken::MinItems { limit } => format!("{name} must have {limit} or more entries."),
        Broken::Maximum { limit } => format!("{name} must be at most {limit}, not {sent}."),
        Broken::Minimum { limit } => format!("{name} must be at least {limit}, not {sent}."),
        _ => format!("{name}: {}.", error.masked_with(sent)),
    }
}

fn with_absent(value: &Json, schema: &Json) -> Value {
    match (value, schema.get("items")) {
        (Json::Array(items), Some(inner)) => {
            Rows::new(items.iter().map(|item| with_absent(item, inner)).collect()).into()
        }
        (Json::Object(fields), _) => {
            let others = fields
                .iter()
                .map(|(name, field)| (name.as_str(), from_json(field)));
            let declared = properties(schema).map(|(name, inner)| {
                (
                    name.as_str(),
                    fields
                        .get(name)
                        .map_or_else(absent, |field| with_absent(field, inner)),
                )
            });
            record(others.chain(declared))
        }
        _ => from_json(value),
    }
}
