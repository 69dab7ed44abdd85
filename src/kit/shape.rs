//! Checks a document against the kit's JSON Schema, and takes out what does not fit, so that the
//! rest can still be checked.

use std::collections::HashSet;
use std::sync::Arc;

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, ValidationError, Validator};
use once_cell::sync::Lazy;
use serde_json::Value as Json;

use super::form;
use super::report::Mistake;
use super::source::Source;
use crate::text::nearest;

static SCHEMA: Lazy<Json> = Lazy::new(form::schema);
static VALIDATOR: Lazy<Option<Validator>> = Lazy::new(|| jsonschema::validator_for(&SCHEMA).ok());

/// The mistakes, and the pointers of the entries that were lost to one.
#[derive(Default)]
pub(super) struct Misfits {
    pub mistakes: Vec<Mistake>,
    pub damaged: HashSet<String>,
    wrong: Vec<String>,
}

pub(super) fn prune(source: &Arc<Source>, document: &mut Json) -> Misfits {
    let mut misfits = Misfits::default();
    for error in VALIDATOR
        .iter()
        .flat_map(|validator| validator.iter_errors(document))
    {
        misfits.add(source, &[&error]);
    }
    for pointer in std::mem::take(&mut misfits.wrong) {
        // A list with a wrong entry goes whole.
        let mut outwards = std::iter::successors(pointer.rsplit_once('/'), |(outer, _)| {
            outer.rsplit_once('/')
        });
        let owner =
            outwards.find(|(outer, _)| document.pointer(outer).is_some_and(Json::is_object));
        let Some((outer, key)) = owner else {
            *document = Json::Null;
            continue;
        };
        misfits.damaged.insert(format!("{outer}/{key}"));
        let key = key.replace("~1", "/").replace("~0", "~");
        let is_entry = outer.ends_with("/steps") || outer.matches('/').count() == 1;
        if let Some(map) = document.pointer_mut(outer).and_then(Json::as_object_mut) {
            if is_entry {
                // The name stays known, so its uses are not reported too.
                map.insert(key, serde_json::Map::new().into());
            } else {
                map.swap_remove(&key);
            }
        }
    }
    misfits
}

impl Misfits {
    /// Adds the mistake that the errors describe: one error, or one for each choice of an `anyOf`.
    fn add(&mut self, source: &Arc<Source>, errors: &[&ValidationError]) {
        let Some(first) = errors.first() else { return };
        let pointer = first.instance_path().as_str();
        let place = source.place(pointer);
        let (mut types, mut words, mut bound) = (Vec::new(), Vec::new(), None);
        for error in errors {
            match error.kind() {
                Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                    // A choice of the right type, which failed on a detail, is the one that was meant.
                    let meant: Vec<_> = context
                        .iter()
                        .filter(|choice| !choice.iter().any(|inner| has_wrong_type(inner, pointer)))
                        .collect();
                    match meant.as_slice() {
                        [one] => one.iter().for_each(|inner| self.add(source, &[inner])),
                        [] => self.add(source, &context.iter().flatten().collect::<Vec<_>>()),
                        several => self.add(
                            source,
                            &several.iter().copied().flatten().collect::<Vec<_>>(),
                        ),
                    }
                    return;
                }
                Kind::AdditionalProperties { unexpected } => {
                    let owner = error
                        .schema_path()
                        .as_str()
                        .trim_end_matches("/additionalProperties");
                    let valid = SCHEMA
                        .pointer(&format!("{owner}/properties"))
                        .and_then(Json::as_object);
                    let valid = || valid.into_iter().flat_map(serde_json::Map::keys);
                    for key in unexpected {
                        self.mistakes
                            .push(place.at(key).key().unknown("key", key, valid()));
                        let meant = nearest(key, valid());
                        let lost = valid().filter(|own| meant.is_none_or(|meant| meant == *own));
                        let lost = lost.filter(|own| error.instance().get(own).is_none());
                        self.damaged.extend(lost.map(|own| place.at(own).pointer));
                    }
                    return;
                }
                Kind::Type {
                    kind: TypeKind::Single(one),
                } => types.push(one.to_string()),
                Kind::Type {
                    kind: TypeKind::Multiple(set),
                } => types.extend(set.iter().map(|one| one.to_string())),
                Kind::Minimum { limit } => bound = Some(format!("at least {limit}")),
                Kind::Maximum { limit } => bound = Some(format!("at most {limit}")),
                Kind::Constant { expected_value } => words.extend(expected_value.as_str()),
                Kind::Enum { options } => words.extend(
                    options
                        .as_array()
                        .into_iter()
                        .flatten()
                        .filter_map(Json::as_str),
                ),
                _ => {}
            }
        }
        types.retain(|name| name != "null");
        types.dedup();
        let found = first.instance();
        let mistake = match (found.as_str(), bound) {
            (Some(word), _) if !words.is_empty() => place.value().unknown("value", word, words),
            (_, Some(bound)) => place.value().mistake(format!("expected {bound} here")),
            _ if types.is_empty() => place.value().mistake(first.to_string()),
            _ => {
                let types: Vec<_> = types.iter().map(|name| in_words(name)).collect();
                let (wanted, found) = (
                    types.join(", or "),
                    in_words(JsonType::from(&**found).as_str()),
                );
                place
                    .value()
                    .mistake(format!("expected {wanted}, not {found}"))
            }
        };
        self.mistakes.push(mistake);
        self.wrong.push(pointer.to_owned());
    }
}

fn has_wrong_type(error: &ValidationError, pointer: &str) -> bool {
    match error.kind() {
        _ if error.instance_path().as_str() != pointer => false,
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => context
            .iter()
            .all(|choice| choice.iter().any(|inner| has_wrong_type(inner, pointer))),
        kind => matches!(kind, Kind::Type { .. }),
    }
}

fn in_words(json_type: &str) -> &'static str {
    match json_type {
        "object" => "a map",
        "array" => "a list",
        "string" => "text",
        "boolean" => "true or false",
        "integer" => "a whole number",
        "null" => "nothing",
        _ => "a number",
    }
}
