//! From the forms of one or two files to a kit. What is wrong is noted and replaced by something
//! harmless, so that one run finds every mistake.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::code::{Code, Node};
use super::form::{AliasForm, KitForm, LookupForm, RoutineForm, Section, StepForm, ToolForm};
use super::inputs::Inputs;
use super::model::{Alias, Kit, Lookup, Routine, SLUG, Tool};
use super::parameters::Parameters;
use super::report::Mistake;
use super::source::{Place, Source};
use crate::catalog::Kind;
use crate::template::{Library, MAX_MISTAKES};
use crate::text::nearest;
use crate::value::absent;

/// Clients drop a reply above 25,000 tokens.
const MAX_TOKENS: usize = 20_000;

/// The longest tool name that every model provider accepts.
const MAX_NAME: usize = 64;

pub(super) struct Builder {
    pub library: Arc<Library>,
    pub mistakes: Vec<Mistake>,
}

/// Entries by name, each with one layer per file that has it.
type Merged<T> = IndexMap<String, Vec<(T, Place)>>;

/// `name?` is `name`, and is not required.
pub(super) fn optional(declared: &str) -> (&str, bool) {
    declared
        .strip_suffix('?')
        .map_or((declared, true), |name| (name, false))
}

impl Builder {
    pub fn new(library: Library) -> Self {
        Self {
            library: Arc::new(library),
            mistakes: Vec::new(),
        }
    }

    /// Notes that the map at `place` has none of `keys`.
    pub fn lacks(&mut self, place: &Place, keys: &[&str], message: &str) {
        let given = |mistake: Mistake, key| mistake.given(place.at(key).pointer);
        self.mistakes
            .push(keys.iter().fold(place.key().mistake(message), given));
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

    fn merge<T>(&mut self, merged: &mut Merged<T>, section: Section<T>, place: &Place) {
        for (name, entry) in section.into_iter().flatten() {
            let place = place.at(&name);
            match entry {
                Some(entry) => merged.entry(name).or_default().push((entry, place)),
                None if merged.shift_remove(&name).is_some() => {}
                None if self.mistakes.len() >= MAX_MISTAKES => {}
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
            self.merge(&mut inputs, form.inputs, &source.place("/inputs"));
            self.merge(&mut lookups, form.lookups, &source.place("/lookups"));
            self.merge(&mut routines, form.routines, &source.place("/routines"));
            self.merge(&mut tools, form.tools, &source.place("/tools"));
        }
        fn whole<T>(merged: Merged<T>) -> impl Iterator<Item = (String, (T, Place))> {
            merged
                .into_iter()
                .filter_map(|(name, mut layers)| Some((name, layers.pop()?)))
        }
        let inputs = Inputs::new(whole(inputs).collect(), &mut self.mistakes);
        let mut kit = Kit::default();
        for (name, (form, place)) in whole(lookups) {
            kit.lookups
                .insert(name.clone(), self.lookup(&name, form, &place, &inputs));
        }
        for (name, (form, place)) in whole(routines) {
            kit.routines
                .insert(name, self.routine(form, &place, &inputs));
        }
        kit.infer_effects(&mut self.mistakes);
        for (name, layers) in tools {
            let tool = self.tool(&name, layers, &kit, &inputs);
            kit.tools.extend(tool.map(|tool| (name, tool)));
        }
        (kit, self.mistakes)
    }

    fn routine(&mut self, form: RoutineForm, place: &Place, inputs: &Inputs) -> Routine {
        Routine {
            input: Parameters::new(form.input, &place.at("input"), inputs, &mut self.mistakes),
            steps: self.steps(form.steps, &place.at("steps")),
            result: self.node(form.result.as_ref(), place.at("result")),
            place: place.clone(),
        }
    }

    fn lookup(&mut self, name: &str, form: LookupForm, place: &Place, inputs: &Inputs) -> Lookup {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        if form.r#match.is_empty() {
            self.lacks(
                place,
                &["match"],
                "a lookup needs `match`, such as [row.name]",
            );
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
            self.lacks(place, &["call", "use"], "a lookup needs `call` or `use`");
            source = StepForm {
                r#let: Some(Json::Null),
                ..StepForm::default()
            };
        }
        Lookup {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            noun: name.trim_start_matches('_').replace('_', " "),
            input: Parameters::new(form.input, &place.at("input"), inputs, &mut self.mistakes),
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
                self.lacks(
                    &place,
                    &["use", "where"],
                    "an alias needs either `use` or `where`",
                );
                Alias::Nothing
            }
        }
    }

    fn tool(
        &mut self,
        name: &str,
        mut layers: Vec<(ToolForm, Place)>,
        kit: &Kit,
        inputs: &Inputs,
    ) -> Option<Tool> {
        let place = layers.last()?.1.clone();
        let toolset = layers
            .iter()
            .rev()
            .find_map(|(form, _)| form.toolset.clone());
        // New steps replace all of a tool but its toolset, so that `--tools` still selects it.
        let replacing = layers.iter().rposition(|(form, _)| form.steps.is_some());
        layers.drain(..replacing.unwrap_or(0));
        let (mut description, mut output, mut error, mut max_tokens) = (None, None, None, None);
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

            max_tokens = form.max_tokens.or(max_tokens);
            steps.extend(self.steps(form.steps.unwrap_or_default(), &place.at("steps")));
            for (key, schema) in form.input.into_iter().flatten() {
                let at = place.at("input").at(&key);
                let (name, removes) = (optional(&key).0.to_owned(), schema.is_null());
                if removes && !declared.contains_key(&name) && name != SLUG {
                    let mistake = at
                        .key()
                        .mistake("this input needs a schema, or the name of a shared input");
                    self.mistakes.push(mistake);
                    declared.insert(name, (key, "string".into(), at));
                } else {
                    declared.insert(name, (key, schema, at));
                }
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
        // Without steps or a reply, the entry was probably meant to change another tool.
        let meant = (steps.is_empty() && output.is_none() && self.mistakes.len() < MAX_MISTAKES)
            .then(|| nearest(name, kit.tools.keys().take(MAX_MISTAKES)));
        if let Some(meant) = meant.flatten() {
            let mistake = place.key().unknown("tool to change", name, [meant]);
            self.mistakes.push(
                mistake
                    .given(place.at("output").pointer)
                    .given(place.at("steps").pointer),
            );
        } else {
            if description
                .as_deref()
                .is_none_or(|text| text.trim().is_empty())
            {
                self.lacks(&place, &["description"], "a tool needs a `description`");
            }
            if output.is_none() {
                self.lacks(
                    &place,
                    &["output", "template"],
                    "a tool needs an `output` or a `template`",
                );
            }
        }
        let effect = kit.effect(&steps);
        Some(Tool {
            name: name.to_owned(),
            description: description.unwrap_or_default().trim().to_owned(),
            toolset: toolset.unwrap_or_else(|| "custom".into()),
            kind: effect.kind.unwrap_or(Kind::Read),
            needs_confirm: effect.destroys,
            overwrites: effect.overwrites,
            saves: effect.saves,
            steps: steps.into(),
            output: Arc::new(
                output.unwrap_or_else(|| Code::text("", place.clone(), &self.library)),
            ),
            error: error.map(Arc::new),
            max_tokens: max_tokens.unwrap_or(MAX_TOKENS),
            signature: Arc::new(inputs.signature(
                declared.into_values(),
                effect.kind,
                &place,
                &mut self.mistakes,
            )),
            place,
        })
    }
}
