//! Every filter, registered in one place, with one rule for absent and undefined arguments.

mod api;
mod budget;
mod maps;
mod rich;
mod rows;
mod strings;
mod time;

use minijinja::value::{Kwargs, Rest, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters as jinja};

use crate::value::{absent, is_absent, settle};

/// How a filter treats the value that it is applied to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    /// An absent value gives an absent result.
    Present,
    /// The same, and an argument names a field that the rows must have.
    Field,
    /// An absent value reaches the filter.
    Anything,
}

macro_rules! filters {
    ($takes:ident: $($($name:literal =>)? $module:ident::$filter:ident),* $(,)?) => {
        [$((
            [$($name,)? stringify!($filter)][0],
            Takes::$takes,
            Value::from_function($module::$filter),
        )),*]
    };
}

pub(super) fn all() -> Vec<(&'static str, Takes, Value)> {
    let present = filters![Present:
        jinja::abs, jinja::capitalize, jinja::first, jinja::float, jinja::int, jinja::last,
        jinja::lines, jinja::list, jinja::lower, jinja::max, jinja::min, jinja::reject,
        jinja::replace, jinja::reverse, jinja::round, jinja::select, jinja::split, jinja::string,
        jinja::title, jinja::trim, jinja::upper,
        budget::cut, budget::fit, budget::json, budget::json_within, budget::pieces, budget::tokens,
        maps::index, maps::relink, maps::unlike,
        rich::edit, rich::html, rich::images, rich::markdown, rich::mentions,
        rows::closest, rows::containing, rows::flatten, rows::group, rows::order, rows::pluck,
        "where" => rows::filter,
        strings::fold, strings::join, strings::listed, strings::matches, strings::plural,
        time::date, time::shift, time::time,
    ];
    let field = filters![Field:
        jinja::map, jinja::rejectattr, jinja::selectattr, jinja::sort, jinja::sum, jinja::unique,
    ];
    let anything = filters![Anything: maps::merge];
    present.into_iter().chain(field).chain(anything).collect()
}

pub(super) fn register(environment: &mut Environment<'static>) {
    for (name, takes, filter) in all() {
        environment.add_filter(name, move |state: &mut State, args: Rest<ValueOrKwargs>| {
            apply(state, name, takes, &filter, args.into_values())
        });
    }
    for name in ["default", "d"] {
        environment.add_filter(name, default);
    }
    environment.add_function("describe", api::describe);
    environment.add_function("resources", api::resources);
}

fn apply(
    state: &mut State,
    name: &str,
    takes: Takes,
    filter: &Value,
    args: Vec<Value>,
) -> Result<Value, Error> {
    let settle = |arg: Value| {
        if arg.is_kwargs() {
            Ok(arg)
        } else {
            settle(arg)
        }
    };
    let args = args
        .into_iter()
        .map(settle)
        .collect::<Result<Vec<_>, _>>()?;
    let subject = args.first().cloned().unwrap_or_else(absent);
    if takes != Takes::Anything && is_absent(&subject) {
        return Ok(subject);
    }
    if takes == Takes::Field {
        let named = args
            .last()
            .and_then(|last| Kwargs::try_from(last.clone()).ok());
        let named = named.filter(|named| !named.has("default"));
        let named = named.and_then(|named| named.peek::<Value>("attribute").ok());
        let positional = args.get(1).filter(|_| name.ends_with("attr")).cloned();
        if let Some(path) = positional.or(named).as_ref().and_then(Value::as_str) {
            rows::require_field(&subject, path)?;
        }
    }
    // The first or least of no rows is absent, not a mistake.
    let result = filter.call(state, &args)?;
    Ok(if result.is_undefined() {
        absent()
    } else {
        result
    })
}

/// `{{ row.note | default("none") }}` replaces what is absent, missing or null. With `true` as its
/// second argument it replaces everything false.
fn default(value: &Value, other: Option<Value>, if_false: Option<bool>) -> Value {
    let empty = value.is_undefined() || value.is_none() || is_absent(value);
    if empty || (if_false == Some(true) && !value.is_true()) {
        other.unwrap_or_else(absent)
    } else {
        value.clone()
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}

/// `value`, unless it is absent or null.
fn given(value: Option<&Value>) -> Option<&Value> {
    value.filter(|value| !is_absent(value) && !value.is_none())
}
