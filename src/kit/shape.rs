//! Checks a document against the kit's JSON Schema, and takes out what does not fit, so that the
//! rest can still be checked.

use std::sync::Arc;

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{ValidationError, Validator};
use once_cell::sync::Lazy;
use serde_json::Value as Json;

use super::form;
use super::report::Mistake;
use super::source::Source;

static SCHEMA: Lazy<Json> = Lazy::new(form::schema);
static VALIDATOR: Lazy<Option<Validator>> = Lazy::new(|| jsonschema::validator_for(&SCHEMA).ok());

/// The mistakes, and the pointers of the maps that lost an entry to one.
#[derive(Default)]
pub(super) struct Misfits {
    pub mistakes: Vec<Mistake>,
    pub damaged: Vec<String>,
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
        let key = key.replace("~1", "/").replace("~0", "~");
        let is_entry = outer.ends_with("/steps") || outer.matches('/').count() == 1;
        if let Some(map) = document.pointer_mut(outer).and_then(Json::as_object_mut) {
            if is_entry {
                // The name stays known, so its uses are not reported too.
                map.insert(key, serde_json::Map::new().into());
                misfits.damaged.push(pointer.clone());
            } else {
                map.shift_remove(&key);
                misfits.damaged.push(outer.to_owned());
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
        let (mut types, mut words) = (Vec::new(), Vec::new());
        for error in errors {
            match error.kind() {
                Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                    // A choice of the right type, which failed on a detail, is the one that was meant.
                    let wrong_type = |e: &ValidationError| {
                        e.instance_path() == error.instance_path()
                            && matches!(e.kind(), Kind::Type { .. })
                    };
                    let meant: Vec<_> = context
                        .iter()
                        .filter(|choice| !choice.iter().any(wrong_type))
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
                    for key in unexpected {
                        let valid = valid.into_iter().flat_map(serde_json::Map::keys);
                        self.mistakes
                            .push(place.at(key).key().unknown("key", key, valid));
                    }
                    self.damaged.push(pointer.to_owned());
                    return;
                }
                Kind::Type {
                    kind: TypeKind::Single(one),
                } => types.push(one.to_string()),
                Kind::Type {
                    kind: TypeKind::Multiple(set),
                } => types.extend(set.iter().map(|one| one.to_string())),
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
        let mistake = match first.instance().as_str() {
            Some(word) if !words.is_empty() => place.value().unknown("value", word, words),
            _ if types.is_empty() => place.value().mistake(first.to_string()),
            _ => {
                let types: Vec<_> = types.iter().map(|name| in_words(name)).collect();
                place
                    .value()
                    .mistake(format!("expected {} here", types.join(" or ")))
            }
        };
        self.mistakes.push(mistake);
        self.wrong.push(pointer.to_owned());
    }
}

fn in_words(json_type: &str) -> &'static str {
    match json_type {
        "object" => "a map",
        "array" => "a list",
        "string" => "text",
        "boolean" => "true or false",
        _ => "a whole number",
    }
}
