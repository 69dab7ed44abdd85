//! The checks that need the whole kit: every name in every expression, and every argument.

use super::code::{Code, Node, Reference};
use super::model::{Action, Alias, Kit, Parameters, ROUND, Step, Target};
use super::report::Mistake;
use super::source::Place;
use crate::catalog::{Method, Name};
use crate::template::{has_filter, has_function, has_test, known_filters};

/// What every expression can see, besides `input` and the steps above it.
const GLOBALS: [&str; 5] = ["now", "today", "workspace", "base_url", "web_url"];

/// The argument that is filled in from the workspace.
const SLUG: &str = "slug";

/// The names that code can use at some point.
#[derive(Clone, Default)]
struct Visible<'a> {
    names: Vec<&'a str>,
    inputs: Vec<&'a str>,
    /// The steps from here on.
    later: &'a [Step],
}

impl<'a> Visible<'a> {
    fn new(inputs: Vec<&'a str>) -> Self {
        Self {
            names: GLOBALS.into_iter().chain(["input"]).collect(),
            inputs,
            later: &[],
        }
    }

    fn with(&self, names: &[&'a str]) -> Self {
        Self {
            names: [&self.names, names].concat(),
            ..self.clone()
        }
    }
}

fn names(parameters: &Parameters) -> Vec<&str> {
    parameters.0.iter().map(|(name, _)| name.as_str()).collect()
}

struct Checker<'a> {
    kit: &'a Kit,
    mistakes: Vec<Mistake>,
}

impl Kit {
    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        let mut checker = Checker {
            kit: self,
            mistakes: Vec::new(),
        };
        for tool in self.tools() {
            checker.mistakes.extend(tool.signature.mistakes());
            let visible = checker.steps(&tool.steps, Visible::new(tool.signature.names()));
            checker.codes(
                [&*tool.output].into_iter().chain(tool.error.as_deref()),
                &visible,
            );
        }
        for routine in self.routines.values() {
            let visible = checker.steps(&routine.steps, Visible::new(names(&routine.input)));
            checker.codes(routine.result.codes(), &visible);
        }
        for lookup in self.lookups.values() {
            let visible = Visible::new(names(&lookup.input));
            checker.step(&lookup.source, &visible);
            let naming = lookup
                .matches
                .iter()
                .chain(&lookup.show)
                .chain(&lookup.print);
            checker.codes(naming, &Visible::default().with(&["row"]));
            for (_, alias) in &lookup.aliases {
                match alias {
                    Alias::Name(step) => checker.step(step, &visible),
                    Alias::Row(test) => checker.codes([&**test], &visible.with(&["row"])),
                    Alias::Nothing => {}
                }
            }
        }
        checker.mistakes
    }
}

impl<'a> Checker<'a> {
    fn steps(&mut self, steps: &'a [Step], mut visible: Visible<'a>) -> Visible<'a> {
        for (at, step) in steps.iter().enumerate() {
            let name = step.name.as_str();
            let mut letters = name.chars();
            let word = letters
                .next()
                .is_some_and(|c| c.is_ascii_alphabetic() || c == '_')
                && letters.all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !word {
                self.mistakes.push(
                    step.place.key().mistake(
                        "a step's name is letters, digits and `_`, and starts with no digit",
                    ),
                );
            } else if name == "input" || ["true", "false", "none"].contains(&&*name.to_lowercase())
            {
                self.mistakes.push(step.place.key().mistake(format!(
                    "`{name}` already means something: name this step otherwise"
                )));
            }
            visible.later = steps.split_at(at).1;
            self.step(step, &visible);
            visible.names.push(name);
        }
        Visible {
            later: &[],
            ..visible
        }
    }

    fn step(&mut self, step: &'a Step, visible: &Visible<'a>) {
        self.codes(step.each.iter().flat_map(Node::codes), visible);
        let round = visible.with(if step.each.is_some() { &ROUND } else { &[] });
        for (code, extra) in step.action_codes() {
            self.codes([code], &round.with(extra));
        }
        let (kit, place) = (self.kit, &step.place);
        let (key, name, parameters) = match &step.action {
            Action::Call(call) => {
                if let Target::Named(method) = call.target {
                    self.arguments(method, &step.args, &[], &place.at("args"));
                }
                return;
            }
            Action::Resolve(name, _) => (
                "resolve",
                name,
                kit.lookups.get(name).map(|lookup| &lookup.input),
            ),
            Action::Rows(name, _) => (
                "rows",
                name,
                kit.lookups.get(name).map(|lookup| &lookup.input),
            ),
            Action::Use(name) => (
                "use",
                name,
                kit.routines.get(name).map(|routine| &routine.input),
            ),
            Action::Let(_) | Action::Fail(_) => return,
        };
        match parameters {
            Some(parameters) => {
                let declared = parameters
                    .0
                    .iter()
                    .cloned()
                    .chain([(SLUG.to_owned(), false)]);
                let valid: Vec<_> = declared
                    .map(|(name, required)| Name { name, required })
                    .collect();
                self.keys(&step.args, &valid, "input", &place.at("args"));
            }
            None if key == "use" => self.mistakes.push(place.at(key).value().unknown(
                "routine",
                name,
                kit.routines.keys(),
            )),
            None => self.mistakes.push(place.at(key).value().unknown(
                "lookup",
                name,
                kit.lookups.keys(),
            )),
        }
    }

    fn arguments(&mut self, method: &Method, node: &Node, path: &[&str], place: &Place) {
        if let Some(mut valid) = method.names_at(path) {
            valid
                .iter_mut()
                .filter(|key| path.is_empty() && key.name == SLUG)
                .for_each(|slug| slug.required = false);
            let what = if path.first() == Some(&"data") {
                "body field"
            } else {
                "parameter"
            };
            self.keys(node, &valid, what, place);
        }
        if let Node::Map(fields) = node {
            for (key, inner) in fields
                .iter()
                .filter(|(_, inner)| matches!(inner, Node::Map(_)))
            {
                self.arguments(method, inner, &[path, &[key]].concat(), &place.at(key));
            }
        }
    }

    /// Checks the keys of a map that is written out. A computed one is checked when it runs.
    fn keys(&mut self, node: &Node, valid: &[Name], what: &str, place: &Place) {
        let given = match node {
            Node::Map(fields) => fields.as_slice(),
            _ if node.is_absent() => &[],
            Node::Code(_) => return,
            _ => {
                return self
                    .mistakes
                    .push(place.value().mistake("expected a map, or \"{{ … }}\""));
            }
        };
        let unknown: Vec<_> = given
            .iter()
            .filter(|(key, _)| !valid.iter().any(|own| own.name == *key))
            .collect();
        for (key, _) in &unknown {
            self.mistakes.push(place.at(key).key().unknown(
                what,
                key,
                valid.iter().map(|own| &own.name),
            ));
        }
        // A misspelt key is probably the missing one.
        let missing = valid.iter().filter(|own| {
            unknown.is_empty() && own.required && !given.iter().any(|(key, _)| *key == own.name)
        });
        for own in missing {
            self.mistakes.push(
                place
                    .key()
                    .mistake(format!("the {what} `{}` is missing from `args`", own.name)),
            );
        }
    }

    fn codes(&mut self, codes: impl IntoIterator<Item = &'a Code>, visible: &Visible<'_>) {
        for code in codes {
            let mut found = Vec::new();
            self.mistakes.extend(
                code.references(&mut |reference| unknown_names(&reference, visible, &mut found)),
            );
            self.mistakes.extend(found);
        }
    }
}

fn unknown_names(reference: &Reference<'_>, visible: &Visible<'_>, mistakes: &mut Vec<Mistake>) {
    let Reference {
        outline,
        locals,
        spot,
    } = reference;
    for (variable, field) in &outline.variables {
        let name = variable.name.as_str();
        if locals.contains(&variable.name) || has_function(name) {
            continue;
        }
        if visible.names.contains(&name) {
            let unknown = field
                .iter()
                .filter(|field| name == "input" && !visible.inputs.contains(&&*field.name));
            mistakes.extend(
                unknown.map(|field| spot(field).unknown("input", &field.name, &visible.inputs)),
            );
        } else if visible.later.iter().any(|step| step.name == name) {
            let mistake =
                spot(variable).mistake(format!("the step `{name}` is used before it exists"));
            mistakes.push(mistake.help("a step sees only the steps above it".to_owned()));
        } else if visible.inputs.contains(&name) {
            mistakes.push(
                spot(variable)
                    .unknown("variable", name, [format!("input.{name}")])
                    .help(format!("did you mean `input.{name}`?")),
            );
        } else {
            mistakes.push(spot(variable).unknown("variable", name, &visible.names));
        }
    }
    let filters = outline
        .filters
        .iter()
        .filter(|filter| !has_filter(&filter.name));
    mistakes.extend(
        filters.map(|filter| spot(filter).unknown("filter", &filter.name, known_filters())),
    );
    let tests = outline.tests.iter().filter(|test| !has_test(&test.name));
    let common = [
        "defined",
        "undefined",
        "none",
        "string",
        "number",
        "in",
        "eq",
        "ne",
        "startingwith",
        "endingwith",
    ];
    mistakes.extend(tests.map(|test| spot(test).unknown("test", &test.name, common)));
}
