//! From declared inputs to one JSON Schema per tool, in the subset that every client understands.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use super::arguments::{Signature, compile};
use super::build::optional;
use super::report::Mistake;
use super::source::Place;
use crate::catalog::Kind;
use crate::template::MAX_MISTAKES;

const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "array", "object"];

const KEYWORDS: &str = "type description title default examples enum format pattern minimum maximum \
    exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength items minItems maxItems uniqueItems \
    properties required additionalProperties minProperties maxProperties nullable like fields";

const FORMATS: [&str; 10] = [
    "date",
    "date-time",
    "time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "uri",
    "uuid",
];

/// Some clients reject a whole tool list over one of these.
const UNPORTABLE: [&str; 6] = ["anyOf", "oneOf", "allOf", "not", "const", "$ref"];

/// How many schemas one input may be made of, which also ends inputs that contain themselves.
const MAX_PARTS: usize = 200;

/// The shared inputs of a kit.
pub(super) struct Inputs(IndexMap<String, (Json, Place)>);

struct Expansion<'a> {
    shared: &'a Inputs,
    mistakes: &'a mut Vec<Mistake>,
    parts: usize,
}

impl Inputs {
    pub fn new(shared: IndexMap<String, (Json, Place)>, mistakes: &mut Vec<Mistake>) -> Self {
        let inputs = Self(shared);
        for (schema, place) in inputs.0.values() {
            Expansion {
                shared: &inputs,
                mistakes,
                parts: 0,
            }
            .schema(schema, place);
        }
        inputs
    }

    /// The signature of a tool, with the inputs that its effect implies. Null takes an input away.
    pub fn signature(
        &self,
        declared: impl Iterator<Item = (String, Json, Place)>,
        kind: Option<Kind>,
        place: &Place,
        mistakes: &mut Vec<Mistake>,
    ) -> Signature {
        let mut declared: Vec<_> = declared.collect();
        let implied = [
            (
                "confirm?",
                kind == Some(Kind::Destructive),
                json!({"type": "boolean"}),
            ),
            ("slug?", kind.is_some(), json!({"type": "string"})),
        ];
        for (key, wanted, schema) in implied {
            let own = declared
                .iter()
                .find(|own| optional(&own.0).0 == optional(key).0);
            match own {
                Some((_, own, at))
                    if key == "confirm?" && wanted && own.get("default").is_some() =>
                {
                    mistakes.push(
                        at.key()
                            .mistake("`confirm` cannot have a default: the caller must send it"),
                    );
                }
                None if wanted => declared.push((key.to_owned(), schema, place.clone())),
                _ => {}
            }
        }
        declared.retain(|(_, schema, _)| !schema.is_null());
        let mut schema = Map::from_iter([("type".to_owned(), json!("object"))]);
        let fields = declared
            .iter()
            .map(|(key, schema, place)| (key.as_str(), schema, place.clone()));
        Expansion {
            shared: self,
            mistakes,
            parts: 0,
        }
        .fields(fields, &mut schema);
        Signature::new(schema)
    }
}

impl Expansion<'_> {
    fn fields<'a>(
        &mut self,
        fields: impl Iterator<Item = (&'a str, &'a Json, Place)>,
        object: &mut Map<String, Json>,
    ) {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (key, schema, place) in fields {
            let (name, needed) = optional(key);
            let schema = self.schema(schema, &place);
            if needed && !schema.contains_key("default") {
                required.push(name);
            }
            properties.insert(name.to_owned(), schema.into());
        }
        object.insert("properties".into(), properties.into());
        if !required.is_empty() {
            object.insert("required".into(), required.into());
        }
    }

    fn named(&mut self, name: &str, place: &Place) -> Map<String, Json> {
        match self.shared.0.get(name) {
            Some((schema, place)) => self.schema(schema, place),
            None if TYPES.contains(&name) => self.schema(&json!({"type": name}), place),
            None => {
                let valid = self.shared.0.keys().map(String::as_str).chain(TYPES);
                if self.mistakes.len() < MAX_MISTAKES {
                    self.mistakes.push(
                        place
                            .value()
                            .unknown("input", name, valid)
                            .given(format!("/inputs/{name}")),
                    );
                }
                self.named("string", place)
            }
        }
    }

    fn schema(&mut self, written: &Json, place: &Place) -> Map<String, Json> {
        self.parts += 1;
        let written = match written {
            _ if self.parts > MAX_PARTS => {
                let message =
                    format!("this input contains itself, or has more than {MAX_PARTS} parts");
                self.mistakes
                    .extend((self.parts == MAX_PARTS + 1).then(|| place.key().mistake(message)));
                return Map::new();
            }
            Json::String(name) => return self.named(name, place),
            Json::Object(keywords) => keywords,
            _ => {
                self.mistakes.push(
                    place
                        .value()
                        .mistake("expected a JSON Schema, or the name of a shared input"),
                );
                return Map::new();
            }
        };
        let mistakes_before = self.mistakes.len();
        let like = written
            .get("like")
            .map(|base| self.schema(base, &place.at("like")));
        let mut schema = like.unwrap_or_default();
        for (keyword, value) in written {
            let at = place.at(keyword);
            let value = match (keyword.as_str(), value) {
                ("like", _) => continue,
                ("fields", Json::Object(fields)) => {
                    self.fields(
                        fields
                            .iter()
                            .map(|(key, field)| (key.as_str(), field, at.at(key))),
                        &mut schema,
                    );
                    continue;
                }
                ("items", items) => self.schema(items, &at).into(),
                ("properties", Json::Object(fields)) => fields
                    .iter()
                    .map(|(key, field)| (key.clone(), Json::from(self.schema(field, &at.at(key)))))
                    .collect(),
                _ if self.refuses(keyword, value, &at) => continue,
                _ => value.clone(),
            };
            schema.insert(keyword.clone(), value);
        }
        if !complete(&mut schema) && self.mistakes.len() == mistakes_before {
            self.mistakes.push(
                place
                    .key()
                    .mistake("this input needs a `type`")
                    .given(&place.pointer),
            );
        }
        if let Some(default) = written.get("default").filter(|_| !place.is_built_in())
            && let Ok(validator) = compile(&schema.clone().into())
            && let Err(error) = validator.validate(default)
        {
            let spot = place.at("default").value();
            self.mistakes
                .push(spot.mistake(format!("the default does not fit: {error}")));
        }
        schema
    }

    fn refuses(&mut self, keyword: &str, value: &Json, place: &Place) -> bool {
        let known = || KEYWORDS.split_whitespace();
        let mistake = match (keyword, value.as_str()) {
            ("type", Some(name)) if TYPES.contains(&name) => return false,
            ("type", Some(name)) => place.value().unknown("type", name, TYPES),
            ("type", None) => place
                .value()
                .mistake("an input has one type")
                .help("for null, add `nullable: true`".to_owned()),
            ("format", Some(name)) if !FORMATS.contains(&name) => {
                place.value().unknown("format", name, FORMATS)
            }
            ("required", _) if value.is_boolean() => place
                .key()
                .mistake("an input is required unless its name ends in `?`"),
            ("nullable", _) if !value.is_boolean() => {
                place.value().mistake("expected true or false")
            }
            ("fields", _) => place.value().mistake("expected a map here"),
            _ if UNPORTABLE.contains(&keyword) => place
                .key()
                .mistake(format!("some MCP clients reject `{keyword}`")),
            _ if !known().any(|name| name == keyword) => {
                place.key().unknown("keyword", keyword, known())
            }
            // A test checks the built-in kit, and starting must be quick.
            _ if place.is_built_in() => return false,
            _ => match compile(&json!({keyword: value})) {
                Ok(_) => return false,
                Err(why) => place
                    .value()
                    .mistake(format!("this is no valid `{keyword}`: {why}")),
            },
        };
        self.mistakes.push(mistake);
        true
    }
}

/// Adds the `type`, `items` and `properties` that clients need. False if the type cannot be told.
fn complete(schema: &mut Map<String, Json>) -> bool {
    let implied = match schema.get("enum").and_then(|values| values.get(0)) {
        Some(Json::String(_)) => Some("string"),
        _ if schema.contains_key("properties") => Some("object"),
        _ => schema.contains_key("items").then_some("array"),
    };
    if let Some(name) = implied.filter(|_| !schema.contains_key("type")) {
        schema.shift_insert(0, "type".into(), name.into());
    }
    match schema.get("type").and_then(Json::as_str) {
        Some("array") => drop(
            schema
                .entry("items")
                .or_insert_with(|| json!({"type": "string"})),
        ),
        Some("object") => drop(schema.entry("properties").or_insert_with(|| json!({}))),
        other => return other.is_some(),
    }
    true
}
