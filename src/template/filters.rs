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

use once_cell::sync::Lazy;
pub(super) use rows::OPERATORS;
pub(super) use strings::pattern;
pub(super) use time::zone;

use super::rewrite::SETTLE;
use crate::value::{Size, absent, is_absent, last_missing_field, list, metered, settle};

/// The filters that take no part in the rule for absent values.
const UNWRAPPED: &str = "attr batch bool chain count d default dictsort e escape format groupby indent items length safe slice zip";

/// The filters that read or write all the text of their value.
const TEXT_FILTERS: &str = "closest cut edit fit fold html images join json json_within listed markdown matches mentions pieces string tokens unquote";

/// The bytes that one unit of fuel pays for: made into values, handled as text, or searched.
const MADE_PER_FUEL: usize = 64;
const TEXT_PER_FUEL: usize = 16;
const SEARCHED_PER_FUEL: usize = 128;

static WRAPPED: Lazy<Vec<(&str, Takes, Value)>> = Lazy::new(wrapped);

/// How a filter treats the value that it is applied to.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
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

/// The name of every filter.
pub fn filter_names() -> impl Iterator<Item = &'static str> + Clone {
    let wrapped = WRAPPED.iter().map(|(name, ..)| *name);
    wrapped.chain(UNWRAPPED.split(' '))
}

fn wrapped() -> Vec<(&'static str, Takes, Value)> {
    let present = filters![Present:
        jinja::abs, jinja::capitalize, jinja::first, jinja::float, jinja::int, jinja::last,
        jinja::lines, jinja::list, jinja::lower, jinja::max, jinja::min, jinja::reject,
        jinja::replace, jinja::reverse, jinja::round, jinja::select, jinja::split, jinja::string,
        jinja::title, jinja::trim, jinja::upper,
        budget::cut, budget::fit, budget::json, budget::json_within, budget::pieces, budget::tokens,
        maps::index, maps::relink, maps::unlike,
        rich::edit, rich::html, rich::html_notes, rich::images, rich::markdown, rich::mentions,
        rows::closest, rows::containing, rows::flatten, rows::group, rows::order, rows::pluck,
        "where" => rows::filter,
        strings::fold, strings::join, strings::listed, strings::matches, strings::plural,
        strings::unquote,
        time::date, time::days_until, time::shift, time::time,
    ];
    let field = filters![Field:
        jinja::map, jinja::rejectattr, jinja::selectattr, jinja::sort, jinja::sum, jinja::unique,
    ];
    let anything = filters![Anything: maps::merge];
    present.into_iter().chain(field).chain(anything).collect()
}

pub(super) fn register(environment: &mut Environment<'static>) {
    for (name, takes, filter) in WRAPPED.iter() {
        let cost = cost(name);
        environment.add_filter(
            *name,
            move |state: &mut State, args: Rest<ValueOrKwargs>| {
                let outcome =
                    metered(|| apply(state, name, *takes, cost, filter, args.into_values()));
                charging(state, outcome)
            },
        );
    }
    for name in ["default", "d"] {
        environment.add_filter(name, default);
    }
    environment.add_filter(SETTLE, |state: &State, value: Value| {
        charging(state, metered(|| settle(value)))
    });
    environment.add_function("describe", api::describe);
    environment.add_function("resources", api::resources);
}

/// The result, once the bytes that were made for it are paid for.
fn charging(state: &State, (result, made): (Result<Value, Error>, usize)) -> Result<Value, Error> {
    state
        .consume_fuel((made / MADE_PER_FUEL) as u64)
        .and(result)
}

/// The fuel that a filter takes for the value that it is applied to. minijinja cannot see that work.
fn cost(name: &str) -> fn(&Value) -> usize {
    match name {
        "first" | "last" => |_| 0,
        // Every other byte may become a value.
        "lines" | "split" => |value| Size::of(value).bytes / 2,
        "containing" => |value| Size::of(value).bytes / SEARCHED_PER_FUEL,
        _ if TEXT_FILTERS.split(' ').any(|own| own == name) => text_cost,
        _ => |value| list(value).len() / 2,
    }
}

fn text_cost(value: &Value) -> usize {
    Size::of(value).bytes / TEXT_PER_FUEL
}

/// Takes the fuel for turning a settled value into text.
pub(super) fn charge_for_text(state: &State, value: &Value) -> Result<(), Error> {
    state.consume_fuel(text_cost(value) as u64)
}

fn apply(
    state: &mut State,
    name: &str,
    takes: Takes,
    cost: fn(&Value) -> usize,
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
    state.consume_fuel(cost(&subject) as u64)?;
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
    Size::of(&result).check(0)?;
    Ok(if result.is_undefined() {
        absent()
    } else {
        result
    })
}

/// `{{ row.note | default("none") }}` replaces what is absent, missing or null. With `true` as its
/// second argument it replaces everything false.
fn default(value: &Value, other: Option<Value>, if_false: Option<bool>) -> Value {
    last_missing_field();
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
