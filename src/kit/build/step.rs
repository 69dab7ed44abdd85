//! Building steps: one kind each, with only the keys that `keys` says go with it.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::SignedDuration;
use once_cell::sync::OnceCell;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::builder::Builder;
use crate::catalog::{self, Kind, Method};
use crate::kit::code::Node;
use crate::kit::effect::part_of;
use crate::kit::form::{Catch, StepForm};
use crate::kit::inputs::{Declared, Resolver, SLUG};
use crate::kit::keys::{self, Holds, Key};
use crate::kit::source::Place;
use crate::kit::step::{Action, Block, GLOBALS, Step, Target};
use crate::template::{MAX_MISTAKES, function_names};
use crate::text::did_you_mean;

pub(super) fn block(
    builder: &Builder,
    inputs: Vec<Step>,
    steps: Vec<Step>,
    ending: Vec<Node>,
) -> Block {
    let inputs = inputs.into_iter().map(Arc::new);
    Block {
        steps: steps.into_iter().map(Arc::new).collect(),
        implied: inputs.chain(builder.context.iter().cloned()).collect(),
        ending,
        order: OnceCell::new(),
        reads_gaps: OnceCell::new(),
    }
}

pub(super) fn steps(
    builder: &mut Builder,
    forms: IndexMap<String, StepForm>,
    place: &Place,
) -> Vec<Step> {
    let one = |(name, form): (String, _)| step(builder, name.clone(), form, place.at(name));
    forms.into_iter().map(one).collect()
}

/// The steps that make inputs variables: the row for one that resolves itself, or else its value.
pub(super) fn input_steps(builder: &mut Builder, inputs: &[Declared]) -> Vec<Step> {
    let one = |input: &Declared| {
        let read = format!("input[{}]", Json::from(&*input.name));
        let value = Json::from(format!("{{{{ {read} }}}}"));
        let (variable, resolver) = builder.inputs.resolver(input).unzip();
        let form = match resolver {
            None => StepForm::of([("let", value)]),
            Some(Resolver::Lookup(name)) => {
                StepForm::of([("resolve", name.into()), ("name", value)])
            }
            Some(Resolver::Routine(name)) => {
                let parameters = builder.parameters.get(&("routine", name.clone()));
                let first = parameters.and_then(|all| all.declared.first());
                let args = first.map(|first| json!({&*first.name: value}));
                StepForm::of([
                    ("when", read.into()),
                    ("use", name.into()),
                    ("args", args.into()),
                ])
            }
        };
        let variable = variable.unwrap_or_else(|| input.name.clone());
        let mut step = step(builder, variable, form, input.place.clone());
        // Such a step has no `args` to write, so a lookup's optional inputs are inherited too.
        let lookup = part_of(&step.action).filter(|part| part.0 == "lookup");
        let parameters = lookup.and_then(|part| builder.parameters.get(&part));
        for other in parameters.iter().flat_map(|all| &all.declared) {
            if !other.is_required() {
                let source = format!("{} | default", other.name);
                let code = builder.expression(&source, input.place.clone());
                step.inherited.push((other.name.clone(), code));
            }
        }
        step
    };
    let is_free = |name: &str| !GLOBALS.contains(&name) && function_names().all(|own| own != name);
    let free = inputs.iter().filter(|input| is_free(&input.name));
    free.map(one).collect()
}

/// The step that works out one name of the kit's `context`.
pub(super) fn context_step(
    builder: &mut Builder,
    name: String,
    source: &str,
    place: Place,
) -> Step {
    let code = builder.expression(source, place.clone());
    let mut step = step(builder, name, StepForm::of([("let", Json::Null)]), place);
    step.options = vec![(&keys::LET, code.into())];
    step
}

pub(super) fn step(builder: &mut Builder, name: String, form: StepForm, place: Place) -> Step {
    let given = fitting_keys(builder, &form, &place);
    let mut options = Vec::new();
    for key in &given {
        let node = form
            .get(key.name)
            .and_then(|json| node(builder, key, json, place.at(key.name)));
        options.extend(node.map(|node| (*key, node)));
    }
    let otherwise = form.read("else");
    let catch = form.read("catch").or_else(|| {
        // Its items are reported one by one, so its own failures are too.
        form.get("continue").map(|_| Catch::All(true))
    });
    let mut step = Step {
        otherwise: otherwise.map(|form| step(builder, name.clone(), form, place.at("else")).into()),
        catch: catch.filter(|catch| !matches!(catch, Catch::All(false))),
        action: Action::Let,
        inherited: Vec::new(),
        variables: OnceCell::new(),
        name,
        options,
        place,
    };
    step.action = action(builder, &mut step, &form, &given);
    if step.flag(&keys::PARALLEL) == Some(true) && step.catch.is_none() {
        let message = "`parallel` needs `catch`, since one item's failure cannot stop the others";
        builder.lacks(&step.place, &["catch"], message);
    }
    for name in inherited(builder, &step) {
        let code = builder.expression(&name, step.place.at("args"));
        step.inherited.push((name, code));
    }
    step
}

/// The keys of a step that go together, its kind first. The others are noted as mistakes.
fn fitting_keys(builder: &mut Builder, form: &StepForm, place: &Place) -> Vec<&'static Key> {
    let has = |name: &str| form.get(name).is_some();
    let kinds = || keys::ALL.iter().copied().filter(|key| key.is_kind);
    let mut given = kinds().filter(|key| has(key.name));
    let Some(kind) = given.next() else {
        let names: Vec<_> = kinds().map(|key| key.name).collect();
        let message = format!("a step needs one of `{}`", names.join("`, `"));
        builder.lacks(place, &names, &message);
        return Vec::new();
    };
    if let Some(second) = given.next() {
        let message = format!(
            "a step cannot be both `{}` and `{}`",
            kind.name, second.name
        );
        let mistake = place.at(second.name).key().mistake(message);
        builder
            .mistakes
            .push(mistake.help("make it two steps".to_owned()));
        return vec![kind];
    }
    let mut fitting = vec![kind];
    for name in form.keys().filter(|name| *name != kind.name) {
        let named = || keys::ALL.iter().copied().filter(|key| key.name == name);
        let fits =
            |key: &&Key| key.goes_with.is_empty() || key.goes_with.iter().any(|own| has(own));
        let rival = keys::EXCLUSIVE
            .iter()
            .find(|own| own.1 == name && has(own.0));
        let homes = || named().flat_map(|key| key.goes_with).copied();
        let mistake = |other: &str| {
            let message = format!("`{name}` does not go with `{other}`");
            place.at(name).key().mistake(message)
        };
        match (named().find(fits), rival) {
            (Some(key), None) => fitting.push(key),
            (Some(_), Some((rival, _))) => builder.mistakes.push(mistake(rival)),
            // An unknown key is reported by `shape`.
            (None, _) if named().next().is_none() => {}
            (None, _) => {
                let help = format!("it goes with `{}`", Vec::from_iter(homes()).join("`, `"));
                let mistake = homes().fold(mistake(kind.name).help(help), |mistake, home| {
                    mistake.given(place.at(home).pointer)
                });
                builder.mistakes.push(mistake);
            }
        }
    }
    fitting
}

/// The value of a key, unless it is one that the step holds in another form.
fn node(builder: &mut Builder, key: &Key, json: &Json, place: Place) -> Option<Node> {
    let node = match (key.holds, json.as_str()) {
        (Holds::Step | Holds::Steps | Holds::Failures | Holds::Effect, _) => return None,
        (Holds::Expression | Holds::Condition, Some(source)) => {
            return Some(builder.expression(source, place).into());
        }
        (Holds::Message, Some(source)) => return Some(builder.message(source, place).into()),
        (Holds::Name, Some(name)) => Node::Constant(name.into()),
        (Holds::Time, Some(text)) => {
            let time = text.parse::<SignedDuration>().ok();
            let time = time.filter(|time| !time.is_negative());
            Node::Constant(time.map(|time| time.as_secs_f64()).into())
        }
        _ => builder.node(json, place.clone()),
    };
    let mistake = match (key.holds, &node) {
        (Holds::List, Node::Constant(_) | Node::Map(_)) => {
            let mistake = place
                .value()
                .mistake(format!("`{}` needs a list", key.name));
            mistake.help("an expression here needs braces: \"{{ … }}\"".to_owned())
        }
        (Holds::Count, Node::Constant(_) | Node::Map(_) | Node::List(_)) if !json.is_u64() => place
            .value()
            .mistake("expected a whole number, or \"{{ … }}\""),
        (Holds::Time, Node::Constant(seconds)) if seconds.is_none() => place
            .value()
            .mistake("expected a time such as 30s, 5m or 1h"),
        (Holds::Destination, _) if json.get("name").is_some() == json.get("stem").is_some() => {
            let message = "`save` needs either `name` or `stem`";
            builder.lacks(&place, &["name", "stem"], message);
            return Some(node);
        }
        _ => return Some(node),
    };
    builder.mistakes.push(mistake);
    Some(node)
}

fn action(builder: &mut Builder, step: &mut Step, form: &StepForm, given: &[&Key]) -> Action {
    let kind = given.first().map_or("let", |key| key.name);
    let named = form.read::<String>(kind).unwrap_or_default();
    let place = step.place.clone();
    match kind {
        "call" => target(builder, step, &named, form).map_or(Action::Let, Action::Call),
        "resolve" => {
            if form.get("name").is_none() {
                builder.lacks(&place, &["name"], "`resolve` needs the `name` to look up");
            }
            Action::Resolve(named)
        }
        "query" => Action::Query {
            computed: super::table::query(builder, step, &named),
        },
        "rows" => Action::Rows(named),
        "use" => {
            let sealed = builder.sealed.get(&named).filter(|_| place.is_built_in());
            Action::Use(sealed.cloned().unwrap_or(named))
        }
        "steps" => {
            let mut inner = Vec::new();
            if let Some(name) = form.read("as") {
                let item = StepForm::of([("let", "{{ item }}".into())]);
                inner.push(self::step(builder, name, item, place.at("as")));
            }
            let forms = form.read("steps").unwrap_or_default();
            inner.extend(steps(builder, forms, &place.at("steps")));
            // The result sees the inner steps, so it belongs to their block.
            let is_result = |own: &mut (&Key, Node)| std::ptr::eq(own.0, &keys::RESULT);
            let result = step.options.extract_if(.., is_result).map(|own| own.1);
            Action::Steps(block(builder, Vec::new(), inner, result.collect()))
        }
        "changes" => Action::Changes,
        "undo" => Action::Undo,
        "remember" => Action::Remember,
        "file" => Action::File,
        "fail" => Action::Fail,
        "confirm" => Action::Confirm,
        _ => Action::Let,
    }
}

/// The method of a `call`, with the step's options checked against it.
fn target(builder: &mut Builder, step: &Step, name: &str, form: &StepForm) -> Option<Target> {
    let place = &step.place;
    if let Some(Node::Code(_)) = step.get(&keys::CALL) {
        let allowed = form
            .get("allow")
            .and_then(|json| Kind::deserialize(json).ok());
        if allowed.is_none() {
            let message = "a computed method needs `allow`: read, write or destructive";
            builder.lacks(place, &["allow"], message);
        }
        return Some(Target::Computed(allowed.unwrap_or(Kind::Read)));
    }
    let method = named_method(builder, name, place)?;
    let options = step.options.iter().map(|own| own.0);
    for key in options.chain(form.get("allow").map(|_| &keys::ALLOW)) {
        if let Some((needed, _)) = key.needs.filter(|(_, suits)| !suits(method)) {
            let message = format!("`{}` needs {needed}", key.name);
            let spot = place.at(key.name).key();
            builder.mistakes.push(spot.mistake(message));
        }
    }
    Some(Target::Named(method))
}

/// The required inputs or path ids that the step's `args` leave out. Computed `args` inherit none.
fn inherited(builder: &Builder, step: &Step) -> Vec<String> {
    let written = match step.get(&keys::ARGS) {
        None => &[][..],
        Some(Node::Map(fields)) => fields,
        Some(_) => return Vec::new(),
    };
    let mut required: Vec<String> = match &step.action {
        Action::Call(Target::Named(method)) => method.path_ids().map(Into::into).collect(),
        action => {
            let parameters = part_of(action).and_then(|part| builder.parameters.get(&part));
            let declared = parameters.into_iter().flat_map(|all| &all.declared);
            let required = declared.filter(|input| input.is_required());
            required.map(|input| input.name.clone()).collect()
        }
    };
    required.retain(|name| name != SLUG && !written.iter().any(|own| own.0 == *name));
    required
}

/// The method that the `call` under `place` names.
pub(super) fn named_method(
    builder: &mut Builder,
    name: &str,
    place: &Place,
) -> Option<&'static Method> {
    if builder.mistakes.len() >= MAX_MISTAKES {
        return None;
    }
    let method = catalog::method(name).map_err(|error| {
        let spot = place.at("call").value();
        let help = error.suggestion().map_or(error.to_string(), did_you_mean);
        let mistake = spot.mistake(format!("unknown method `{name}`"));
        builder.mistakes.push(mistake.help(help));
    });
    method.ok()
}
