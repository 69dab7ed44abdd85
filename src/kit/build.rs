//! From the forms of one or two files to a kit. What is wrong is noted and replaced by something
//! harmless, so that one run finds every mistake.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::code::{Code, Node};
use super::form::{AliasForm, KitForm, LookupForm, RoutineForm, Section, StepForm, ToolForm};
use super::inputs::Inputs;
use super::model::{Alias, Kit, Lookup, Parameters, Routine, Tool};
use super::report::Mistake;
use super::source::{Place, Source};
use crate::catalog::Kind;
use crate::template::Library;
use crate::value::absent;

/// Clients drop a reply above 25,000 tokens.
const MAX_TOKENS: usize = 20_000;

/// The longest tool name that every model provider accepts.
const MAX_NAME: usize = 64;

pub(super) struct Builder {
    pub library: Arc<Library>,
    pub mistakes: Vec<Mistake>,
    damaged: Vec<String>,
}

/// Entries by name. A tool has several layers when a later file changes only some of its keys.
type Merged<T> = IndexMap<String, Vec<(T, Place)>>;

/// `name?` is `name`, and is not required.
pub(super) fn optional(declared: &str) -> (&str, bool) {
    declared
        .strip_suffix('?')
        .map_or((declared, true), |name| (name, false))
}

impl Builder {
    pub fn new(library: Library, damaged: Vec<String>) -> Self {
        Self {
            library: Arc::new(library),
            mistakes: Vec::new(),
            damaged,
        }
    }

    /// Notes that a map lacks a key, unless a mistake in that map is reported already.
    pub fn lacks(&mut self, place: &Place, message: &str) {
        if !self.damaged.contains(&place.pointer) {
            self.mistakes.push(place.key().mistake(message));
        }
    }

    pub fn node(&self, json: Option<&Json>, place: Place) -> Node {
        json.map_or_else(
            || Node::Constant(absent()),
            |json| Node::new(json, place, &self.library),
        )
    }

    pub fn expression(&self, source: Option<&String>, place: Place) -> Option<Code> {
        source.map(|source| Code::expression(source, place, &self.library))
    }

    fn merge<T>(
        &mut self,
        merged: &mut Merged<T>,
        section: Section<T>,
        place: &Place,
        partial: fn(&T) -> bool,
    ) {
        for (name, entry) in section.into_iter().flatten() {
            let place = place.at(&name);
            match entry {
                Some(entry) => {
                    let layers = merged.entry(name).or_default();
                    if !partial(&entry) {
                        layers.clear();
                    }
                    layers.push((entry, place));
                }
                None if merged.shift_remove(&name).is_some() => {}
                None => {
                    self.mistakes
                        .push(place.key().unknown("entry to remove", &name, merged.keys()))
                }
            }
        }
    }

    pub fn build(mut self, layers: Vec<(KitForm, Arc<Source>)>) -> (Kit, Vec<Mistake>) {
        let (mut inputs, mut lookups, mut routines, mut tools) = Default::default();
        for (form, source) in layers {
            self.merge(&mut inputs, form.inputs, &source.place("/inputs"), |_| {
                false
            });
            self.merge(
                &mut lookups,
                form.lookups,
                &source.place("/lookups"),
                |_| false,
            );
            self.merge(
                &mut routines,
                form.routines,
                &source.place("/routines"),
                |_| false,
            );
            self.merge(&mut tools, form.tools, &source.place("/tools"), |tool| {
                tool.steps.is_none()
            });
        }
        fn whole<T>(merged: Merged<T>) -> impl Iterator<Item = (String, (T, Place))> {
            merged
                .into_iter()
                .filter_map(|(name, mut layers)| Some((name, layers.pop()?)))
        }
        let mut kit = Kit::default();
        for (name, (form, place)) in whole(lookups) {
            kit.lookups
                .insert(name.clone(), self.lookup(&name, form, &place));
        }
        for (name, (form, place)) in whole(routines) {
            kit.routines.insert(name, self.routine(form, &place));
        }
        kit.infer_effects(&mut self.mistakes);
        let inputs = Inputs::new(whole(inputs).collect(), &mut self.mistakes);
        for (name, layers) in tools {
            let tool = self.tool(&name, layers, &kit, &inputs);
            kit.tools.extend(tool.map(|tool| (name, tool)));
        }
        (kit, self.mistakes)
    }

    fn parameters(declared: &[String]) -> Parameters {
        let declared = declared.iter().map(|name| optional(name));
        Parameters(
            declared
                .map(|(name, required)| (name.to_owned(), required))
                .collect(),
        )
    }

    fn routine(&mut self, form: RoutineForm, place: &Place) -> Routine {
        Routine {
            input: Self::parameters(&form.input),
            steps: self.steps(form.steps, &place.at("steps")),
            result: self.node(form.result.as_ref(), place.at("result")),
        }
    }

    fn lookup(&mut self, name: &str, form: LookupForm, place: &Place) -> Lookup {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        if form.r#match.is_empty() {
            self.lacks(place, "a lookup needs `match`, such as [row.name]");
        }
        let expressions = |sources: &[String], key| -> Vec<Code> {
            let numbered = sources.iter().enumerate();
            numbered
                .filter_map(|(at, source)| self.expression(Some(source), place.at(key).at(at)))
                .collect()
        };
        let (matches, print) = (
            expressions(&form.r#match, "match"),
            expressions(&form.print, "print"),
        );
        let aliases = form.aliases.into_iter().map(|(word, alias)| {
            let alias = self.alias(alias, place.at("aliases").at(&word));
            (word, alias)
        });
        let aliases = aliases.collect();
        let mut source = StepForm {
            call: form.call,
            r#use: form.r#use,
            args: form.args,
            cache: form.cache,
            ..StepForm::default()
        };
        if source.call.is_none() && source.r#use.is_none() {
            self.lacks(place, "a lookup needs `call` or `use`");
            source = StepForm {
                r#let: Some(Json::Null),
                ..StepForm::default()
            };
        }
        Lookup {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            noun: name.replace('_', " "),
            input: Self::parameters(&form.input),
            source: self.step(name.to_owned(), source, place.clone()),
            matches,
            aliases,
            show: form
                .show
                .map(|show| Code::text(&show, place.at("show"), &self.library)),
            print,
        }
    }

    fn alias(&mut self, form: Option<AliasForm>, place: Place) -> Alias {
        match form.map(|form| (form.r#use, form.r#where)) {
            None => Alias::Nothing,
            Some((None, Some(test))) => Alias::Row(Box::new(Code::expression(
                &test,
                place.at("where"),
                &self.library,
            ))),
            Some((Some(routine), None)) => {
                let step = StepForm {
                    r#use: Some(routine),
                    ..StepForm::default()
                };
                Alias::Name(Box::new(self.step("alias".into(), step, place)))
            }
            Some(_) => {
                self.lacks(&place, "an alias needs either `use` or `where`");
                Alias::Nothing
            }
        }
    }

    fn tool(
        &mut self,
        name: &str,
        layers: Vec<(ToolForm, Place)>,
        kit: &Kit,
        inputs: &Inputs,
    ) -> Option<Tool> {
        let place = layers.last()?.1.clone();
        let (mut description, mut toolset, mut output, mut error, mut max_tokens) =
            (None, None, None, None, None);
        let (mut steps, mut declared) = (Vec::new(), IndexMap::new());
        for (form, place) in layers {
            if form.output.is_some() && form.template.is_some() {
                self.mistakes.push(
                    place
                        .at("template")
                        .key()
                        .mistake("a tool has `output` or `template`, not both"),
                );
            }
            let inline = form
                .output
                .map(|text| Code::text(&text, place.at("output"), &self.library));
            let file = form
                .template
                .map(|file| Code::file(&file, place.at("template"), &self.library));
            output = inline.or(file).or(output);
            error = self
                .expression(form.error.as_ref(), place.at("error"))
                .or(error);
            description = form.description.or(description);
            toolset = form.toolset.or(toolset);
            max_tokens = form.max_tokens.or(max_tokens);
            steps.extend(self.steps(form.steps.unwrap_or_default(), &place.at("steps")));
            for (key, schema) in form.input.into_iter().flatten() {
                let at = place.at("input").at(&key);
                declared.insert(optional(&key).0.to_owned(), (key, schema, at));
            }
        }
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if name.len() > MAX_NAME
            || !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || !name.chars().all(allowed)
        {
            let rule = format!(
                "a tool's name is a letter, then letters, digits, `_` and `-`, {MAX_NAME} at most"
            );
            self.mistakes.push(place.key().mistake(rule));
        }
        if description.is_none() {
            self.lacks(&place, "a tool needs a `description`");
        }
        if output.is_none() {
            self.lacks(&place, "a tool needs an `output` or a `template`");
        }
        let effect = kit.effect(&steps);
        Some(Tool {
            name: name.to_owned(),
            description: description.unwrap_or_default().trim().to_owned(),
            toolset: toolset.unwrap_or_else(|| "custom".into()),
            kind: effect.kind.unwrap_or(Kind::Read),
            needs_confirm: effect.destroys,
            steps: steps.into(),
            output: Arc::new(
                output.unwrap_or_else(|| Code::text("", place.clone(), &self.library)),
            ),
            error: error.map(Arc::new),
            max_tokens: max_tokens.unwrap_or(MAX_TOKENS),
            signature: Arc::new(inputs.signature(
                declared.into_values(),
                effect.kind,
                place,
                &mut self.mistakes,
            )),
        })
    }
}
