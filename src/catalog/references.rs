//! Where a method's arguments hold the id of another row, so that a name can be sent in its place.
//!
//! `generator/references.toml` says what each path id and field refers to.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;

use super::bind::decoded;
use super::file::section;
use super::method::{Api, Destination, Method, PARAMS, Shape, Verb};
use super::resources::methods_of;
use super::schema::{Schema, Type};

static RULES: LazyLock<Rules> = LazyLock::new(|| section("references"));

/// The contents of `generator/references.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rules {
    named_in_v2: Vec<String>,
    readable_in_v2: HashMap<String, String>,
    own: Vec<String>,
    unlisted_ids: HashMap<String, String>,
    path_ids: HashMap<String, Vec<String>>,
    fields: HashMap<String, Vec<String>>,
    kinds: HashMap<String, String>,
    examples: HashMap<String, String>,
}

/// A text in a call's arguments that stands for a row.
#[derive(Debug, Serialize)]
pub struct Reference {
    /// Its place in the arguments, as a JSON pointer.
    pub at: String,
    /// The text.
    pub name: String,
    /// The sort of row, if it is one that has a lookup of its own, such as `cycle`.
    pub kind: Option<&'static str>,
    /// The method that lists such rows.
    pub list: String,
    /// The path ids of that method, all of which the call has too.
    pub list_ids: Vec<&'static str>,
    /// Whether it is a path id. Later ones may depend on it.
    pub in_path: bool,
}

impl Reference {
    /// A name that such a row might have.
    pub(super) fn example(&self) -> Option<&'static String> {
        let argument = (self.at.rsplit('/')).find(|part| part.parse::<usize>().is_err());
        let mut keys = [argument, self.kind, Some("*")].into_iter().flatten();
        keys.find_map(|key| RULES.examples.get(key))
    }
}

/// `args` with JSON text read, as binding reads it, and the references in them that are not ids yet.
pub fn names_in(method: &Method, args: &Map<String, Value>) -> (Value, Vec<Reference>) {
    let is_text = |name: &str| method.path_ids().any(|id| id == name);
    let read = |(name, value): (&String, &Value)| match is_text(name) {
        true => (name.clone(), value.clone()),
        false => (name.clone(), decoded(value).into_owned()),
    };
    let args: Map<_, _> = args.iter().map(read).collect();
    let mut found = references(method, &args);
    found.retain(|reference| Uuid::try_parse(&reference.name).is_err());
    if found.iter().all(|reference| is_readable(method, reference)) {
        found.clear();
    }
    (args.into(), found)
}

/// Whether v2 takes this text as it is, as it does a project's identifier.
fn is_readable(method: &Method, reference: &Reference) -> bool {
    let readable = &RULES.readable_in_v2;
    let id = reference.at.trim_start_matches('/');
    let mut patterns = readable.iter().filter(|(segment, _)| {
        method.api == Api::V2
            && segment.contains(&format!("{{{id}}}"))
            && method.path.contains(*segment)
    });
    patterns.any(|(_, pattern)| {
        regex::Regex::new(pattern).is_ok_and(|form| form.is_match(&reference.name))
    })
}

/// Every reference in `args`, those in the path first and in its order.
pub(super) fn references(method: &Method, args: &Map<String, Value>) -> Vec<Reference> {
    let mut search = Search {
        method,
        found: Vec::new(),
    };
    for (id, value) in method.path_ids().filter_map(|id| Some((id, args.get(id)?))) {
        search.add(&format!("/{id}"), value, list_for_id(method, id), true);
    }
    for argument in &method.arguments {
        if let (Destination::Body(body), Some(value)) =
            (&argument.destination, args.get(&argument.name))
        {
            search.body(
                &format!("/{}", argument.name),
                &argument.name,
                body.schema.get(),
                value,
            );
        }
    }
    if let Some(params) = args.get(PARAMS) {
        search.params(&format!("/{PARAMS}"), params);
    }
    search.found
}

struct Search<'a> {
    method: &'a Method,
    found: Vec<Reference>,
}

impl Search<'_> {
    fn add(&mut self, at: &str, value: &Value, list: Option<&'static Method>, in_path: bool) {
        match (value, list) {
            (Value::String(name), Some(list)) if !name.is_empty() => {
                let resource = list.resource.trim_start_matches("v1.");
                self.found.push(Reference {
                    at: at.to_owned(),
                    name: name.clone(),
                    kind: RULES.kinds.get(resource).map(String::as_str),
                    list: list.full_name(),
                    list_ids: list.path_ids().collect(),
                    in_path,
                });
            }
            (Value::Array(entries), Some(_)) if !in_path => {
                for (index, entry) in entries.iter().enumerate() {
                    self.add(&format!("{at}/{index}"), entry, list, false);
                }
            }
            _ => {}
        }
    }

    fn body(&mut self, at: &str, name: &str, schema: &Schema, value: &Value) {
        match (value, &schema.properties) {
            (Value::Object(fields), Some(known)) => {
                for (name, value) in fields {
                    if let Some(schema) = known.get(name) {
                        self.body(&format!("{at}/{name}"), name, schema, value);
                    }
                }
            }
            (Value::Array(entries), _) => {
                let schema = schema.items.as_deref().unwrap_or(schema);
                for (index, entry) in entries.iter().enumerate() {
                    self.body(&format!("{at}/{index}"), name, schema, entry);
                }
            }
            _ => self.add(at, value, list_for_field(self.method, name, schema), false),
        }
    }

    fn params(&mut self, at: &str, params: &Value) {
        for (name, value) in params.as_object().into_iter().flatten() {
            let (at, field) = (format!("{at}/{name}"), name.trim_end_matches("__in"));
            let is_joined = field != name && value.as_str().is_some_and(|text| text.contains(','));
            if value.is_object() {
                self.params(&at, value);
            } else if field.ends_with("_id") && !is_joined {
                self.add(&at, value, list_for(self.method, field), false);
            }
        }
    }
}

/// The list of the rows that a field of the body refers to.
pub(super) fn list_for_field(
    method: &Method,
    name: &str,
    schema: &Schema,
) -> Option<&'static Method> {
    let schema = schema.items.as_deref().unwrap_or(schema);
    let named = &RULES.named_in_v2;
    let takes_names = method.api == Api::V2 && named.iter().any(|field| field == name);
    let is_id = schema.r#type == Some(Type::String) && schema.r#enum.is_empty() && !takes_names;
    list_for(method, name).filter(|_| is_id)
}

/// The list of the rows that a path id refers to.
pub(super) fn list_for_id(method: &Method, id: &str) -> Option<&'static Method> {
    if RULES
        .unlisted_ids
        .get(&method.resource)
        .is_some_and(|own| own == id)
    {
        return None;
    }
    let stated = RULES.path_ids.get(id);
    stated
        .and_then(|resources| nearest_list(method, resources))
        .or_else(|| {
            let (before, _) = method.path.split_once(&format!("{{{id}}}"))?;
            best_list(super::methods(method.api).filter(|other| other.path == before))
        })
}

fn list_for(method: &Method, name: &str) -> Option<&'static Method> {
    let rules = &*RULES;
    match rules.own.iter().any(|own| own == name) {
        true => best_list(methods_of(&method.resource).iter()),
        false => nearest_list(method, rules.fields.get(name)?),
    }
}

/// Of `resources`, the nearest to `method` whose list needs no id that `method` lacks.
fn nearest_list(method: &Method, resources: &[String]) -> Option<&'static Method> {
    let prefix = if method.api == Api::V1 { "v1." } else { "" };
    let lists = resources.iter().filter_map(|resource| {
        best_list(methods_of(&format!("{prefix}workspaces.{resource}")).iter())
    });
    let shared = |list: &Method| {
        let pairs = list.path.split('/').zip(method.path.split('/'));
        pairs.take_while(|(a, b)| a == b).count()
    };
    let has_ids = |list: &Method| list.path_ids().all(|id| method.takes(id));
    lists
        .rev()
        .filter(|list| has_ids(list))
        // Otherwise an item's `parent` would be sought among its comments, whose path shares more with its own.
        .max_by_key(|list| (list.resource == method.resource, shared(list)))
}

fn best_list(methods: impl Iterator<Item = &'static Method>) -> Option<&'static Method> {
    let lists = methods.filter(|m| m.verb == Verb::Get && matches!(&*m.name, "iterate" | "list"));
    lists.min_by_key(|list| list.shape != Shape::Iterate)
}
