//! Building routines and lookups.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value as Json;

use super::builder::Builder;
use super::step::{block, input_steps, step, steps};
use crate::kit::code::{Code, Node};
use crate::kit::effect::Part;
use crate::kit::form::{AliasForm, LookupForm, RoutineForm, StepForm};
use crate::kit::model::{Alias, Lookup, Routine};
use crate::kit::source::Place;
use crate::kit::step::Step;
use crate::value::absent;

pub(super) fn routine(
    builder: &mut Builder,
    name: &str,
    form: RoutineForm,
    place: &Place,
) -> Routine {
    let steps = steps(builder, form.steps, &place.at("steps"));
    let result = form.result.map_or(Node::Constant(absent()), |json| {
        builder.node(&json, place.at("result"))
    });
    let gaps = form
        .gaps
        .map(|text| builder.message(&text, place.at("gaps")).into());
    let part = ("routine", name.to_owned());
    assemble(builder, &part, steps, result, gaps, place)
}

fn assemble(
    builder: &mut Builder,
    part: &Part,
    steps: Vec<Step>,
    result: Node,
    gaps: Option<Node>,
    place: &Place,
) -> Routine {
    let input = builder.parameters.get(part).cloned().unwrap_or_default();
    let inputs = input_steps(builder, &input.declared);
    let ending = [&result].into_iter().chain(&gaps).cloned().collect();
    Routine {
        block: block(builder, inputs, steps, ending),
        input,
        result,
        gaps,
        place: place.clone(),
    }
}

pub(super) fn lookup(builder: &mut Builder, name: &str, form: LookupForm, place: &Place) -> Lookup {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    if form.r#match.is_empty() {
        let message = "a lookup needs `match`, such as [row.name]";
        builder.lacks(place, &["match"], message);
    }
    let source = if form.call.is_some() || form.r#use.is_some() {
        StepForm::of([
            ("call", form.call.into()),
            ("use", form.r#use.into()),
            ("args", form.args.into()),
            ("cache", form.cache.into()),
        ])
    } else {
        builder.lacks(place, &["call", "use"], "a lookup needs `call` or `use`");
        StepForm::of([("let", Json::Null)])
    };
    let source = vec![step(builder, "rows".into(), source, place.clone())];
    let rows = builder.expression("rows", place.clone()).into();
    let aliases = form.aliases.into_iter().map(|(word, form)| {
        let meaning = alias(builder, form, place.at("aliases").at(&word));
        (word, meaning)
    });
    let aliases = aliases.collect();
    let expressions = |sources: &[String], key| -> Vec<Code> {
        let code = |(at, source): (_, &String)| builder.expression(source, place.at(key).at(at));
        sources.iter().enumerate().map(code).collect()
    };
    Lookup {
        serial: SERIAL.fetch_add(1, Ordering::Relaxed),
        noun: name.trim_start_matches('_').replace('_', " "),
        matches: expressions(&form.r#match, "match"),
        print: expressions(&form.print, "print"),
        show: form
            .show
            .map(|show| builder.message(&show, place.at("show"))),
        aliases,
        source: assemble(builder, &("lookup", name.into()), source, rows, None, place),
    }
}

fn alias(builder: &mut Builder, form: Option<AliasForm>, place: Place) -> Alias {
    match form.map(|form| (form.r#use, form.r#where)) {
        None => Alias::Nothing,
        Some((None, Some(test))) => Alias::Row(builder.expression(&test, place.at("where")).into()),
        Some((Some(routine), None)) => {
            let form = StepForm::of([("use", routine.into())]);
            Alias::Name(step(builder, "alias".into(), form, place).into())
        }
        Some(_) => {
            let message = "an alias needs either `use` or `where`";
            builder.lacks(&place, &["use", "where"], message);
            Alias::Nothing
        }
    }
}
