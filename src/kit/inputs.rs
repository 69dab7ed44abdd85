//! From declared inputs to one JSON Schema per tool, in the subset that every client understands.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use super::arguments::{Signature, compile, misfit_of_default};
use super::report::Mistake;
use super::source::Place;
use crate::catalog::Kind;
use crate::template::MAX_MISTAKES;

/// The input and argument that chooses the workspace.
pub const SLUG: &str = "slug";

/// The keywords that say how an input resolves itself. Clients do not see them.
const RESOLVING: [&str; 3] = ["use", "resolve", "as"];

const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "array", "object"];

const KEYWORDS: &str = "type description title default examples enum format pattern minimum maximum \
    exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength items minItems maxItems uniqueItems \
    properties required additionalProperties minProperties maxProperties nullable null_is like fields use resolve as branch unlisted";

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

/// `name?` is `name`, and is not required.
fn optional(key: &str) -> (&str, bool) {
    key.strip_suffix('?')
        .map_or((key, false), |name| (name, true))
}

/// One input of a tool, routine or lookup, as it is written.
#[derive(Debug, Clone)]
pub(super) struct Declared {
    pub name: String,
    pub optional: bool,
    /// Null if it has none.
    pub schema: Json,
    pub place: Place,
    /// The input of an earlier file that it replaces.
    pub replaces: Option<Box<Self>>,
}

impl Declared {
    /// The entry `key` of the inputs at `place`.
    pub fn new(key: &str, schema: &Json, place: &Place) -> Self {
        let (name, optional) = optional(key);
        Self {
            name: name.to_owned(),
            optional,
            schema: schema.clone(),
            place: place.at(key),
            replaces: None,
        }
    }

    pub fn is_required(&self) -> bool {
        !self.optional && self.schema.get("default").is_none()
    }

    /// A tool's inputs, with those that follow from the `kind` of what it does, and without those
    /// that null takes away.
    pub fn with_implied(
        mut declared: Vec<Self>,
        kind: Option<Kind>,
        place: &Place,
        mistakes: &mut Vec<Mistake>,
    ) -> Vec<Self> {
        let confirm = (kind == Some(Kind::Destructive)).then_some(("confirm?", "boolean"));
        for (key, type_name) in confirm.into_iter().chain(kind.map(|_| ("slug?", "string"))) {
            let implied = Self::new(key, &json!({"type": type_name}), place);
            match declared.iter().find(|own| own.name == implied.name) {
                Some(own) if own.name != SLUG && own.schema.get("default").is_some() => {
                    let message = "`confirm` cannot have a default: the caller must send it";
                    mistakes.push(own.place.key().mistake(message));
                }
                Some(_) => {}
                None => declared.push(implied),
            }
        }
        declared.retain(|input| !input.schema.is_null());
        declared
    }
}

/// What turns an input into a row.
pub(super) enum Resolver {
    /// This routine, which gets the input as its first one.
    Routine(String),
    /// This lookup.
    Lookup(String),
}

/// The shared inputs of a kit, each with one version for each file that has it.
pub(super) struct Inputs(IndexMap<String, Vec<(Json, Place)>>);

struct Expansion<'a> {
    shared: &'a Inputs,
    mistakes: &'a mut Vec<Mistake>,
    parts: usize,
}

impl Inputs {
    pub fn new(shared: IndexMap<String, Vec<(Json, Place)>>, mistakes: &mut Vec<Mistake>) -> Self {
        let inputs = Self(shared);
        for (schema, place) in inputs.0.values().filter_map(|versions| versions.last()) {
            inputs.expansion(mistakes).schema(schema, place);
        }
        inputs
    }

    fn expansion<'a>(&'a self, mistakes: &'a mut Vec<Mistake>) -> Expansion<'a> {
        Expansion {
            shared: self,
            mistakes,
            parts: 0,
        }
    }

    pub fn signature(&self, declared: &[Declared], mistakes: &mut Vec<Mistake>) -> Signature {
        let mut schema = Map::from_iter([("type".to_owned(), json!("object"))]);
        self.expansion(mistakes).fields(declared, &mut schema);
        Signature::new(schema)
    }

    /// The variable that holds an input's row and how it is found, if the input resolves itself.
    ///
    /// An input that replaces another, say to describe it, still resolves as that one did.
    pub fn resolver(&self, input: &Declared) -> Option<(String, Resolver)> {
        let replaced = input.replaces.as_ref().filter(|_| !input.schema.is_null());
        self.own_resolver(input)
            .or_else(|| self.resolver(replaced?))
    }

    fn own_resolver(&self, input: &Declared) -> Option<(String, Resolver)> {
        // The schema may be that of a shared input, which may be like another, and so on.
        let (mut schema, mut is_own) = (&input.schema, true);
        for _ in 0..MAX_PARTS {
            let text = |keyword| Some(schema.get(keyword)?.as_str()?.to_owned());
            let routine = text("use").map(Resolver::Routine);
            if let Some(resolver) = routine.or_else(|| text("resolve").map(Resolver::Lookup)) {
                let variable = text("as").filter(|_| is_own);
                return Some((variable.unwrap_or_else(|| input.name.clone()), resolver));
            }
            schema = match schema.as_str() {
                None => schema.get("like")?,
                Some(name) => {
                    is_own = name == input.name;
                    let mut versions = self.0.get(name)?.iter().rev().map(|own| &own.0);
                    let latest = versions.clone().next()?;
                    let resolves = |own: &&Json| RESOLVING.iter().any(|key| own.get(key).is_some());
                    versions.find(resolves).unwrap_or(latest)
                }
            };
        }
        None
    }
}

impl Expansion<'_> {
    fn fields(&mut self, fields: &[Declared], object: &mut Map<String, Json>) {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for field in fields {
            let schema = self.schema(&field.schema, &field.place);
            if !field.optional && !schema.contains_key("default") {
                required.push(&*field.name);
            }
            properties.insert(field.name.clone(), schema.into());
        }
        object.insert("properties".into(), properties.into());
        if !required.is_empty() {
            object.insert("required".into(), required.into());
        }
    }

    fn named(&mut self, name: &str, place: &Place) -> Map<String, Json> {
        match self.shared.0.get(name).and_then(|all| all.last()) {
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
                (_, Json::String(_)) if RESOLVING.contains(&&**keyword) => continue,
                ("fields", Json::Object(fields)) => {
                    let declared = |(key, field): (&String, _)| Declared::new(key, field, &at);
                    self.fields(&Vec::from_iter(fields.iter().map(declared)), &mut schema);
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
        if RESOLVING.iter().any(|key| written.contains_key(*key)) && !complete(&mut schema) {
            schema.shift_insert(0, "type".into(), "string".into());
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
            && let Some(error) = misfit_of_default(&schema.clone().into(), default.clone())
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
            ("nullable" | "branch", _) if !value.is_boolean() => {
                place.value().mistake("expected true or false")
            }
            ("unlisted", _) if !value.is_array() => {
                place.value().mistake("expected a list of keywords here")
            }
            _ if RESOLVING.contains(&keyword) => place.value().mistake("expected a name here"),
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
