//! The checks that need the whole kit: every name in every expression, and every argument.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::calls;
use super::code::{Code, Node, UsedNames};
use super::effect::part_of;
use super::keys::{self, Holds, Key};
use super::merged::Kit;
use super::model::{Alias, Lookup, Routine};
use super::report::Mistake;
use super::source::Place;
use super::step::{Action, Block, GLOBALS, ROUND, Step, Target};
use crate::catalog::Kind;
use crate::template::{MAX_MISTAKES, Mention, function_names};
use crate::text::{did_you_mean, nearest};
use crate::value::{Value, absent};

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

pub(super) fn mistakes(kit: &Kit) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for tool in kit.tools().chain(kit.prompts().map(|prompt| &prompt.tool)) {
        let mut checker = Checker::new(kit, &tool.place, tool.signature.names(), &mut mistakes);
        checker.block(&tool.block);
        checker.unbraced(tool.result.as_ref(), &tool.place.at("result"), true);
    }
    for routine in kit.routines.values() {
        Checker::of_routine(kit, routine, &mut mistakes).routine(routine);
    }
    for lookup in kit.lookups.values() {
        Checker::of_routine(kit, &lookup.source, &mut mistakes).lookup(lookup);
    }
    mistakes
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

    fn of_routine(kit: &'a Kit, routine: &'a Routine, mistakes: &'m mut Vec<Mistake>) -> Self {
        let inputs = routine.input.declared.iter().map(|input| &*input.name);
        Self::new(kit, &routine.place, inputs.collect(), mistakes)
    }

    fn routine(&mut self, routine: &'a Routine) {
        self.block(&routine.block);
        self.unbraced(Some(&routine.result), &routine.place.at("result"), true);
    }

    fn lookup(&mut self, lookup: &'a Lookup) {
        self.block(&lookup.source.block);
        self.visible = GLOBALS.into();
        for (_, alias) in &lookup.aliases {
            match alias {
                Alias::Name(step) => self.step(step),
                Alias::Row(test) => self.codes([&**test], &["row", "rows"], None),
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

    /// Checks a block, and leaves its steps visible.
    fn block(&mut self, block: &'a Block) {
        self.steps
            .extend(block.steps.iter().map(|step| &*step.name));
        for step in block.order().iter().map(|task| &*task.step) {
            let name = step.name.as_str();
            let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let broken = if !is_word {
                Some("a step's name is letters, digits and `_`, and starts with no digit".into())
            } else if RESERVED.split(' ').any(|word| word == name) {
                Some(format!(
                    "`{name}` already means something: name this step otherwise"
                ))
            } else if block.implied.iter().any(|own| std::ptr::eq(&**own, step))
                && self.kit.effects.of(step).kind > Some(Kind::Read)
            {
                Some("resolving an input may only read".into())
            } else {
                None
            };
            self.mistakes
                .extend(broken.map(|rule| step.place.key().mistake(rule)));
            self.step(step);
            self.visible.insert(name);
        }
        self.codes(block.ending.iter().flat_map(Node::codes), &[], None);
    }

    fn step(&mut self, step: &'a Step) {
        if self.mistakes.len() >= MAX_MISTAKES {
            return;
        }
        let (outside, steps_outside) = (self.visible.len(), self.steps.clone());
        let is_per_item = |key: &Key| key.holds != Holds::List && key.name != keys::LABEL.name;
        let once = step.options.iter().filter(|own| !is_per_item(own.0));
        self.codes(once.flat_map(|own| own.1.codes()), &[], None);
        if let Some(otherwise) = &step.otherwise {
            let round = ROUND.iter().filter(|_| step.when_is_per_item());
            self.visible.extend(round);
            self.step(otherwise);
        }
        self.visible
            .extend(ROUND.iter().filter(|_| step.items().is_some()));
        for (key, node) in step.options.iter().filter(|own| is_per_item(own.0)) {
            self.codes(node.codes(), key.sees, Some(&step.place));
            if key.holds == Holds::Value {
                self.unbraced(Some(node), &step.place.at(key.name), key.is_kind);
            }
        }
        if let Action::Steps(block) = &step.action {
            self.block(block);
            self.unbraced(block.result(), &step.place.at("result"), true);
        }
        self.arguments(step);
        self.visible.truncate(outside);
        self.steps = steps_outside;
    }

    /// Checks that what the step runs exists, and takes the step's `args`.
    fn arguments(&mut self, step: &Step) {
        let (kit, place) = (self.kit, &step.place);
        let none = Node::Constant(absent());
        let args = step.get(&keys::ARGS).unwrap_or(&none);
        let inherited = step.inherited.iter().map(|(name, _)| &**name);
        let inherited: Vec<_> = inherited.filter(|own| self.visible.contains(own)).collect();
        if let Action::Call(Target::Named(method)) = step.action {
            let sync = step.get(&keys::SYNC).and_then(Node::constant);
            let found = calls::of_call(
                method,
                args,
                &inherited,
                sync.and_then(Value::as_str),
                place,
            );
            let given = |mistake: Mistake| mistake.given(self.entry.at("input").pointer);
            self.mistakes.extend(found.into_iter().map(given));
        }
        let Some((what, name)) = part_of(&step.action) else {
            return;
        };
        let (used, valid): (_, Vec<_>) = match step.action {
            Action::Use(_) => (kit.routines.get(&name), kit.routines.keys().collect()),
            _ => {
                let source = kit.lookups.get(&name).map(|lookup| &lookup.source);
                (source, kit.lookups.keys().collect())
            }
        };
        let kind = step.options.first().map_or("", |own| own.0.name);
        let found = match used {
            Some(used) => calls::of_part(&used.input, args, &inherited, &place.at("args")),
            None => vec![place.at(kind).value().unknown(what, &name, valid)],
        };
        let given = |mistake: Mistake| {
            let mistake = mistake.given(format!("/{what}s/{name}/input"));
            mistake.given(self.entry.at("input").pointer)
        };
        self.mistakes.extend(found.into_iter().map(given));
    }

    /// Reports text such as `found.rows`, which was surely meant as an expression. If the text is
    /// a step's `whole` value, a variable alone counts too.
    fn unbraced(&mut self, node: Option<&Node>, place: &Place, whole: bool) {
        match node {
            // Plane's own parameters, such as `order_by`, may have a dot.
            Some(Node::Map(fields)) => {
                for (key, inner) in fields.iter().filter(|own| own.0 != "params") {
                    self.unbraced(Some(inner), &place.at(key), false);
                }
            }
            Some(Node::Constant(value)) => {
                let text = value.as_str().unwrap_or_default();
                let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
                let variable = text.strip_suffix(rest).unwrap_or_default();
                let has_field = rest
                    .strip_prefix('.')
                    .is_some_and(|field| field.starts_with(char::is_alphabetic));
                let is_code = has_field || rest.starts_with('[') || rest.starts_with(" | ");
                let is_step = whole && rest.is_empty() && self.steps.contains(variable);
                if self.visible.contains(variable) && (is_code || is_step) {
                    let mistake = place
                        .value()
                        .mistake("this is text, but reads like an expression");
                    self.mistakes.push(mistake.help(format!(
                        "write \"{{{{ {text} }}}}\", or \"{{{{ '{text}' }}}}\" for the text itself"
                    )));
                }
            }
            _ => {}
        }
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
                for (text, error) in reference.outline.wrong_literals().take(MAX_MISTAKES) {
                    let mistake = (reference.spot)(text).mistake(error.message);
                    self.mistakes.push(mistake.help(error.help));
                }
            });
            self.mistakes.extend(unreadable);
        }
    }

    fn variable(
        &self,
        reference: &UsedNames<'_>,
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
            mistake = mistake.help(did_you_mean(&format!("input.{name}")));
        } else if let Some((_, home)) = LOCAL.iter().find(|local| local.0 == name) {
            mistake = mistake.help(format!("`{name}` exists only in {home}"));
            mistake = step.into_iter().fold(mistake, |mistake, step| {
                mistake.given(step.at("each").pointer)
            });
        }
        Some(mistake.given(self.entry.at("steps").pointer))
    }
}
