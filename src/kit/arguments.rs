//! Arguments as models really send them: repaired where the meaning is certain, then validated.

mod dates;
mod explain;
mod repair;

use jiff::civil::Date;
use jsonschema::Validator;
use once_cell::sync::OnceCell;
use serde_json::{Map, Value as Json, json};

use self::explain::explain;
use self::repair::{is_blank, repair};
use crate::failure::{Failure, Fault};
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

/// How much of a schema is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Every keyword.
    Full,
    /// What the tool list has, where each keyword costs tokens in every conversation.
    Listed,
}

pub(super) fn is_nullable(schema: &Json) -> bool {
    schema.get("nullable") == Some(&Json::Bool(true))
}

/// Applies `change` to a schema and to each schema inside it.
fn rewrite(schema: &mut Json, change: impl Fn(&mut Map<String, Json>) + Copy) {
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

/// Why the `default` of a valid schema does not fit it. It may be a relative date.
pub(super) fn misfit_of_default(schema: &Json, mut default: Json) -> Option<String> {
    dates::write_out(&mut default, schema, jiff::civil::date(2000, 1, 1));
    Some(compile(schema).ok()?.validate(&default).err()?.to_string())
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

    /// The same inputs, but `name` has no `maximum`.
    pub fn without_maximum(&self, name: &str) -> Self {
        let mut schema = self.schema.as_object().cloned().unwrap_or_default();
        let input = schema
            .get_mut("properties")
            .and_then(|inputs| inputs.get_mut(name));
        if let Some(Json::Object(input)) = input {
            input.shift_remove("maximum");
        }
        Self::new(schema)
    }

    pub fn advertised(&self, detail: Detail) -> Map<String, Json> {
        let mut schema = self.schema.clone();
        rewrite(&mut schema, |schema| {
            let unlisted = schema.shift_remove("unlisted").unwrap_or_default();
            let unlisted = unlisted.as_array().filter(|_| detail == Detail::Listed);
            schema.retain(|keyword, value| match keyword.as_str() {
                _ if unlisted.is_some_and(|all| all.iter().any(|one| one == keyword)) => false,
                "nullable" | "null_is" | "branch" => false,
                "minLength" => *value != 0,
                _ => true,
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

    /// `arguments` with their relative dates written out, if they have any.
    pub fn with_dates(
        &self,
        arguments: &Map<String, Json>,
        today: Date,
    ) -> Option<Map<String, Json>> {
        let mut arguments = Json::from(arguments.clone());
        let found = dates::write_out(&mut arguments, &self.schema, today);
        arguments
            .as_object_mut()
            .filter(|_| found)
            .map(std::mem::take)
    }

    /// Whether an argument of this name is taken, or ignored.
    pub fn knows(&self, name: &str) -> bool {
        self.property(name).is_some() || ADDED_BY_CLIENTS.contains(&name)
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

/// `value`, in which each field that the schema has and the value lacks is absent.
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
