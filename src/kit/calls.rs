//! Checks the `args` that a step writes out against what its method, lookup or routine takes.

use serde_json::{Map, Value as Json};

use super::code::Node;
use super::inputs::SLUG;
use super::parameters::Parameters;
use super::report::Mistake;
use super::source::Place;
use crate::catalog::{Method, Name};
use crate::template::Scope;
use crate::text::did_you_mean;
use crate::value::to_json;

/// The mistakes in the `args` of a `use`, `resolve` or `rows`.
///
/// `inherited` are the arguments that the step takes from variables.
pub(super) fn of_part(
    parameters: &Parameters,
    args: &Node,
    inherited: &[&str],
    place: &Place,
) -> Vec<Mistake> {
    let valid = parameters.declared.iter().map(|input| Name {
        name: input.name.clone(),
        required: input.is_required() && !inherited.contains(&&*input.name),
    });
    let slug = Name {
        name: SLUG.to_owned(),
        required: false,
    };
    let valid: Vec<_> = valid.chain([slug]).collect();
    let mut mistakes = keys(args, &valid, "input", place, |_| None);
    if let (Some(signature), Node::Map(fields)) = (&parameters.signature, args) {
        let written_out = fields.iter().filter(|(_, node)| node.codes().is_empty());
        mistakes.extend(written_out.filter_map(|(name, node)| {
            let value = to_json(&node.run(&Scope::default()).ok()?)?;
            let why = signature.misfit(name, value)?.message;
            Some(place.at(name).value().mistake(why.trim_end_matches('.')))
        }));
    }
    mistakes
}

/// The mistakes in the `args` and `sync` of the `call` at `place`.
pub(super) fn of_call(
    method: &Method,
    args: &Node,
    inherited: &[&str],
    sync: Option<&str>,
    place: &Place,
) -> Vec<Mistake> {
    let example = method
        .describe()
        .pointer_mut("/example/args")
        .map(Json::take);
    let mut probe = Probe {
        method,
        inherited,
        example: example.unwrap_or_default(),
        mistakes: Vec::new(),
    };
    if let Json::Object(example) = &mut probe.example
        && method.takes(SLUG)
    {
        example.insert(SLUG.into(), SLUG.into());
    }
    probe.node(args, &[], &place.at("args"));
    if let Some(field) = sync {
        probe.value(field.into(), &["params", "order_by"], &place.at("sync"));
    }
    probe.mistakes
}

/// Tries each value in arguments that are otherwise valid, since the others may be computed.
struct Probe<'a> {
    method: &'a Method,
    inherited: &'a [&'a str],
    example: Json,
    mistakes: Vec<Mistake>,
}

impl Probe<'_> {
    fn node(&mut self, node: &Node, path: &[&str], place: &Place) {
        if let Some(mut valid) = self
            .method
            .names_at(path)
            .filter(|_| path.is_empty() || matches!(node, Node::Map(_)))
        {
            for key in &mut valid {
                let is_filled_in = key.name == SLUG || self.inherited.contains(&&*key.name);
                key.required &= !(path.is_empty() && is_filled_in);
            }
            let what = if path.first() == Some(&"data") {
                "body field"
            } else {
                "parameter"
            };
            let home = |key: &str| {
                let has = |home: &&Name| {
                    let inner = self.method.names_at(&[path, &[&home.name]].concat());
                    inner.into_iter().flatten().any(|own| own.name == key)
                };
                valid
                    .iter()
                    .find(has)
                    .map(|home| format!("put it inside `{}`", home.name))
            };
            self.mistakes.extend(keys(node, &valid, what, place, home));
        }
        match node {
            Node::Map(fields) => {
                for (key, inner) in fields {
                    self.node(inner, &[path, &[key]].concat(), &place.at(key));
                }
            }
            Node::List(items) => {
                for (at, item) in items.iter().enumerate() {
                    if let Node::Constant(value) = item {
                        self.value(to_json(value).into_iter().collect(), path, &place.at(at));
                    }
                }
            }
            Node::Constant(value) => self.value(to_json(value).into(), path, place),
            Node::Code(_) => {}
        }
    }

    fn value(&mut self, value: Json, path: &[&str], place: &Place) {
        let mut args = self.example.clone();
        let slot = path.iter().try_fold(&mut args, |outer, key| {
            Some(
                outer
                    .as_object_mut()?
                    .entry(*key)
                    .or_insert(Map::new().into()),
            )
        });
        slot.into_iter().for_each(|slot| *slot = value.clone());
        let bound = args
            .as_object()
            .filter(|_| !path.is_empty())
            .map(|args| self.method.bind(args));
        let Some(Err(error)) = bound else { return };
        // What the value needs beside it may be computed, and unknown keys are reported by name.
        let is_here = error
            .place()
            .is_some_and(|at| at.starts_with(&path.join(".")));
        if is_here && !error.is_missing() {
            let (message, advice) = (error.message(), error.advice());
            let help = error.suggestion().map(did_you_mean);
            let help = help.or((!advice.is_empty()).then(|| advice.to_owned()));
            self.mistakes.push(
                place
                    .value()
                    .mistake(message.trim_end_matches('.'))
                    .help(help),
            );
        }
    }
}

/// Checks the keys of a map that is written out. A computed one is checked when it runs.
fn keys(
    node: &Node,
    valid: &[Name],
    what: &str,
    place: &Place,
    advice: impl Fn(&str) -> Option<String>,
) -> Vec<Mistake> {
    let given = match node {
        Node::Map(fields) => fields.as_slice(),
        _ if node.is_absent() => &[],
        Node::Code(_) => return Vec::new(),
        _ => return vec![place.value().mistake("expected a map, or \"{{ … }}\"")],
    };
    let given = || given.iter().map(|(key, _)| key);
    let unknown = given().filter(|key| !valid.iter().any(|own| own.name == **key));
    let unknown: Vec<_> = unknown
        .map(|key| {
            let mistake = place
                .at(key)
                .key()
                .unknown(what, key, valid.iter().map(|own| &own.name));
            advice(key).into_iter().fold(mistake, Mistake::help)
        })
        .collect();
    // A misspelt key is probably the missing one.
    if !unknown.is_empty() {
        return unknown;
    }
    let missing = valid
        .iter()
        .filter(|own| own.required && !given().any(|key| *key == own.name));
    let missing = missing.map(|own| format!("the {what} `{}` is missing from `args`", own.name));
    missing
        .map(|message| place.key().mistake(message).given(&place.pointer))
        .collect()
}
