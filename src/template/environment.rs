//! The one minijinja environment, and how it prints values.

use minijinja::value::ValueKind;
use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior, Value,
};
use once_cell::sync::Lazy;

use super::filters;
use crate::text::one_line;
use crate::value::is_absent;

/// The work that one expression or template may do: enough for a few passes over 100,000 rows.
pub(super) const FUEL: u64 = 5_000_000;

/// minijinja's filters that [`filters::register`] leaves as they are.
const UNCHANGED_FILTERS: &str = "attr batch bool chain count default dictsort e escape format groupby indent items length safe slice zip";

pub(super) static ENVIRONMENT: Lazy<Environment<'static>> = Lazy::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(true);
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(100);
    environment.set_formatter(print);
    environment.remove_global("debug");
    let undefined = |value: &Value| value.is_undefined() || is_absent(value);
    environment.add_test("undefined", undefined);
    environment.add_test("defined", move |value: &Value| !undefined(value));
    filters::register(&mut environment);
    environment
});

fn print(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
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

fn holds(test: &str, name: &str) -> bool {
    let answer = ENVIRONMENT.empty_state().perform_test(test, &[name.into()]);
    answer.unwrap_or_default()
}

/// Whether there is a filter of this name.
pub fn has_filter(name: &str) -> bool {
    holds("filter", name)
}

/// Whether there is a test of this name, as in `x is defined`.
pub fn has_test(name: &str) -> bool {
    holds("test", name)
}

/// Whether there is a function of this name, such as `range`.
pub fn has_function(name: &str) -> bool {
    ENVIRONMENT.globals().any(|(known, _)| known == name)
}

/// The names of the filters, for suggestions.
pub fn known_filters() -> Vec<&'static str> {
    let own = filters::all().into_iter().map(|(name, ..)| name);
    own.chain(UNCHANGED_FILTERS.split(' ')).collect()
}
