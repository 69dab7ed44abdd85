//! The checks that need the whole kit: every name in every expression, and every argument.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::calls;
use super::code::{Code, Node, Reference};
use super::model::{Action, Alias, Kit, Lookup, ROUND, Step, Target};
use super::parameters::Parameters;
use super::report::Mistake;
use super::source::Place;
use crate::template::{MAX_MISTAKES, Mention, function_names};
use crate::text::nearest;

/// What every expression can see, besides the steps above it.
const GLOBALS: [&str; 6] = ["web_url", "base_url", "workspace", "today", "now", "input"];

/// Words that an expression does not read as a variable.
const RESERVED: &str = "input self true false none True False None and or not if else in is";

/// The names that exist only in some places, and those places.
const LOCAL: [(&str, &str); 6] = [
    ("item", "a step with `each`"),
    ("position", "a step with `each`, and in `where` and `until`"),
    ("previous", "a step with `each`"),
    ("row", "`where` and `until`, and in a lookup"),
    ("result", "`note`, and in the `until` of a step with `each`"),
    ("loop", "`{% for %}`"),
];

/// Goes through one tool, routine or lookup.
struct Checker<'a, 'm> {
    kit: &'a Kit,
    entry: &'a Place,
    inputs: IndexSet<&'a str>,
    /// The names that code can use at this point.
    visible: IndexSet<&'a str>,
    steps: HashSet<&'a str>,
    mistakes: &'m mut Vec<Mistake>,
}

fn names(parameters: &Parameters) -> Vec<&str> {
    parameters
        .names
        .iter()
        .map(|(name, _)| name.as_str())
        .collect()
}

impl Kit {
    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for tool in self.tools() {
            let mut checker =
                Checker::new(self, &tool.place, tool.signature.names(), &mut mistakes);
            checker.steps(&tool.steps);
            checker.codes(
                [&*tool.output].into_iter().chain(tool.error.as_deref()),
                &[],
                None,
            );
        }
        for routine in self.routines.values() {
            let mut checker =
                Checker::new(self, &routine.place, names(&routine.input), &mut mistakes);
            checker.steps(&routine.steps);
            checker.codes(routine.result.codes(), &[], None);
        }
        for lookup in self.lookups.values() {
            Checker::new(
                self,
                &lookup.source.place,
                names(&lookup.input),
                &mut mistakes,
            )
            .lookup(lookup);
        }
        mistakes
    }
}

impl<'a, 'm> Checker<'a, 'm> {
    fn new(
        kit: &'a Kit,
        entry: &'a Place,
        inputs: Vec<&'a str>,
        mistakes: &'m mut Vec<Mistake>,
    ) -> Self {
        Self {
            kit,
            entry,
            inputs: inputs.into_iter().collect(),
            visible: GLOBALS.into(),
            steps: HashSet::new(),
            mistakes,
        }
    }

    fn lookup(&mut self, lookup: &'a Lookup) {
        self.step(&lookup.source);
        for (_, alias) in &lookup.aliases {
            match alias {
                Alias::Name(step) => self.step(step),
                Alias::Row(test) => self.codes([&**test], &["row"], None),
                Alias::Nothing => {}
            }
        }
        // A row's names are kept with the row, so they may depend on nothing else.
        self.visible.clear();
        self.inputs.clear();
        self.codes(
            lookup
                .matches
                .iter()
                .chain(&lookup.show)
                .chain(&lookup.print),
            &["row"],
            None,
        );
    }

    fn steps(&mut self, steps: &'a [Step]) {
        self.steps = steps.iter().map(|step| step.name.as_str()).collect();
        for step in steps {
            let name = step.name.as_str();
            let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_word {
                let rule = "a step's name is letters, digits and `_`, and starts with no digit";
                self.mistakes.push(step.place.key().mistake(rule));
            } else if RESERVED.split(' ').any(|word| word == name) {
                let taken = format!("`{name}` already means something: name this step otherwise");
                self.mistakes.push(step.place.key().mistake(taken));
            }
            self.step(step);
            self.visible.insert(name);
        }
    }

    fn step(&mut self, step: &'a Step) {
        if self.mistakes.len() >= MAX_MISTAKES {
            return;
        }
        let (kit, place) = (self.kit, &step.place);
        self.codes(step.each.iter().flat_map(Node::codes), &[], None);
        let round: &[&str] = if step.each.is_some() { &ROUND } else { &[] };
        for (code, extra) in step.action_codes() {
            self.codes([code], &[round, extra].concat(), Some(place));
        }
        let (key, what, name) = match &step.action {
            Action::Call(call) => {
                if let Target::Named(method) = call.target {
                    self.mistakes.extend(calls::of_call(
                        method,
                        &step.args,
                        call.sync.as_deref(),
                        place,
                    ));
                }
                return;
            }
            Action::Resolve(name, _) => ("resolve", "lookup", name),
            Action::Rows(name, _) => ("rows", "lookup", name),
            Action::Use(name) => ("use", "routine", name),
            Action::Let(_) | Action::Fail(_) => return,
        };
        let spot = || place.at(key).value();
        let found = match (key, kit.routines.get(name), kit.lookups.get(name)) {
            ("use", Some(routine), _) => {
                calls::of_part(&routine.input, &step.args, &place.at("args"))
            }
            ("use", None, _) => vec![spot().unknown(what, name, kit.routines.keys())],
            (_, _, Some(lookup)) => calls::of_part(&lookup.input, &step.args, &place.at("args")),
            (_, _, None) => vec![spot().unknown(what, name, kit.lookups.keys())],
        };
        let given = |mistake: Mistake| mistake.given(format!("/{what}s/{name}/input"));
        self.mistakes.extend(found.into_iter().map(given));
    }

    /// Checks code that can see the `extra` names too, and that may belong to a `step`.
    fn codes(
        &mut self,
        codes: impl IntoIterator<Item = &'a Code>,
        extra: &[&str],
        step: Option<&Place>,
    ) {
        for code in codes {
            if self.mistakes.len() >= MAX_MISTAKES {
                return;
            }
            let unreadable = code.references(&mut |reference| {
                for (variable, field) in &reference.outline.variables {
                    let known = extra.contains(&&*variable.name)
                        || reference.locals.contains(&variable.name);
                    if !known && self.mistakes.len() < MAX_MISTAKES {
                        let found =
                            self.variable(&reference, variable, field.as_ref(), extra, step);
                        self.mistakes.extend(found);
                    }
                }
            });
            self.mistakes.extend(unreadable);
        }
    }

    fn variable(
        &self,
        reference: &Reference<'_>,
        variable: &Mention,
        field: Option<&Mention>,
        extra: &[&str],
        step: Option<&Place>,
    ) -> Option<Mistake> {
        let name = variable.name.as_str();
        if self.visible.contains(name) {
            let field =
                field.filter(|field| name == "input" && !self.inputs.contains(&*field.name))?;
            let mistake = (reference.spot)(field).unknown("input", &field.name, &self.inputs);
            return Some(mistake.given(self.entry.at("input").pointer));
        }
        if function_names().any(|function| function == name) {
            return None;
        }
        let spot = (reference.spot)(variable);
        if self.steps.contains(name) {
            let mistake = spot.mistake(format!("the step `{name}` is used before it exists"));
            return Some(mistake.help("a step sees only the steps above it".to_owned()));
        }
        let valid = extra.iter().chain(self.visible.iter().rev()).copied();
        let functions = function_names().filter(|function| nearest(name, [function]).is_some());
        let mut mistake = spot.unknown(
            "variable",
            name,
            valid.chain(functions.map(|name| -> &str { name })),
        );
        if self.inputs.contains(name) {
            mistake = mistake.help(format!("did you mean `input.{name}`?"));
        } else if let Some((_, home)) = LOCAL.iter().find(|local| local.0 == name) {
            mistake = mistake.help(format!("`{name}` exists only in {home}"));
            mistake = step.into_iter().fold(mistake, |mistake, step| {
                mistake.given(step.at("each").pointer)
            });
        }
        Some(mistake.given(self.entry.at("steps").pointer))
    }
}
