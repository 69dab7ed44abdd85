//! Jinja's comparison operators and tests, by the rules of [`compare`].

use minijinja::value::Rest;
use minijinja::{Environment, Error, State, Value};

use crate::template::rewrite::COMPARE;
use crate::value::{compare, field, is_absent, is_list, list, require_comparable, settle};

/// Each operator, with its other names as a test.
const TESTS: [&[&str]; 7] = [
    &["==", "eq", "equalto"],
    &["!=", "ne"],
    &["<", "lt", "lessthan"],
    &["<=", "le"],
    &[">", "gt", "greaterthan"],
    &[">=", "ge"],
    &["in"],
];

pub(super) fn register(environment: &mut Environment<'static>) {
    environment.add_filter(COMPARE, chain);
    for names in TESTS {
        let [operator, ..] = names else { continue };
        for name in names {
            let test =
                |state: &State, left: &Value, right: &Value| holds(state, left, operator, right);
            environment.add_test(*name, test);
        }
    }
}

/// `a < b <= c`, given as `a, "<", b, "<=", c`.
fn chain(state: &State, parts: Rest<Value>) -> Result<bool, Error> {
    for [left, operator, right] in parts.array_windows().step_by(2) {
        if !holds(state, left, operator.as_str().unwrap_or_default(), right)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn holds(state: &State, left: &Value, operator: &str, right: &Value) -> Result<bool, Error> {
    if !operator.ends_with("in") {
        return compare(left, operator, right);
    }
    let settled = is_list(right).then(|| settle(right.clone())).transpose()?;
    require_comparable(left, settled.as_ref().map_or(&[], list))?;
    // A map keeps its absent fields only so that reading one is no mistake.
    let is_left_out = left
        .as_str()
        .and_then(|name| field(right, name))
        .is_some_and(is_absent);
    let is_in = !is_left_out && minijinja::tests::is_in(state, left, right)?;
    Ok(is_in == (operator == "in"))
}
