//! The one minijinja environment, and how it prints values.

use minijinja::value::ValueKind;
use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior, Value,
};
use once_cell::sync::Lazy;

use super::filters;
use crate::text::one_line;
use crate::value::{is_absent, last_missing_field, settle};

/// The work that one expression or template may do: enough for a few passes over 100,000 rows.
pub(super) const FUEL: u64 = 5_000_000;

pub(super) static ENVIRONMENT: Lazy<Environment<'static>> = Lazy::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(true);
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(100);
    environment.set_formatter(print);
    environment.remove_global("debug");
    environment.remove_filter("pprint");
    let undefined = |value: &Value| {
        last_missing_field();
        value.is_undefined() || is_absent(value)
    };
    environment.add_test("undefined", undefined);
    environment.add_test("defined", move |value: &Value| !undefined(value));
    filters::register(&mut environment);
    environment
});

fn print(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    if value.as_object().is_some() {
        // This refuses a list or a map with an undefined value in it.
        settle(value.clone())?;
    }
    let written = match (value.kind(), state.auto_escape()) {
        _ if is_absent(value) => Ok(()),
        (ValueKind::Undefined, _) => return Err(ErrorKind::UndefinedError.into()),
        (ValueKind::None, _) => Ok(()),
        (ValueKind::Bool, _) => write!(out, "{}", value.is_true()),
        // A line break in a title must not start what looks like another row.
        (_, AutoEscape::Custom(_)) if !value.is_safe() => {
            out.write_str(&one_line(&value.to_string()))
        }
        (_, AutoEscape::Custom(_)) => write!(out, "{value}"),
        _ => return minijinja::escape_formatter(out, state, value),
    };
    Ok(written?)
}

/// The names of the functions, such as `range`.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    ENVIRONMENT.globals().map(|(name, _)| name)
}
