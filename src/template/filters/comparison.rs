//! Jinja's comparison operators and tests, and its `min` and `max`, by the rules of [`compare`].

use std::vec::IntoIter;

use jiff::Timestamp;
use minijinja::value::{Kwargs, Rest};
use minijinja::{Environment, Error, State, Value, filters};

use super::rows::at;
use crate::template::rewrite::COMPARE;
use crate::value::{
    Times, compare, field, is_absent, is_list, list, require_comparable, settle, timestamp,
};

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
    let entries = settled.as_ref().map_or(&[][..], list);
    require_comparable(left, entries)?;
    // A map keeps its absent fields only so that reading one is no mistake.
    let is_left_out = left
        .as_str()
        .and_then(|name| field(right, name))
        .is_some_and(is_absent);
    let is_in = !is_left_out
        && (minijinja::tests::is_in(state, left, right)? || Times::among(entries).has(left));
    Ok(is_in == (operator == "in"))
}

/// MiniJinja's `min`, but null is not the least, and timestamps compare as moments.
pub(super) fn min(state: &State, value: &Value, options: Kwargs) -> Result<Value, Error> {
    filters::min(state, candidates(value, &options, Iterator::min)?, options)
}

/// The same for `max`.
pub(super) fn max(state: &State, value: &Value, options: Kwargs) -> Result<Value, Error> {
    filters::max(state, candidates(value, &options, Iterator::max)?, options)
}

/// The entries that are not null. If all are timestamps, only those at the moment that `pick` chooses.
fn candidates(
    value: &Value,
    options: &Kwargs,
    pick: fn(IntoIter<Timestamp>) -> Option<Timestamp>,
) -> Result<Value, Error> {
    let path: Option<&str> = options.peek("attribute").ok();
    let key = |entry: &Value| {
        path.and_then(|path| at(entry, path).ok())
            .unwrap_or_else(|| entry.clone())
    };
    let mut entries = Vec::from_iter(value.try_iter()?.filter(|entry| !key(entry).is_none()));
    let moments: Option<Vec<_>> = entries.iter().map(|entry| timestamp(&key(entry))).collect();
    if let Some(moment) = moments.and_then(|all| pick(all.into_iter())) {
        entries.retain(|entry| timestamp(&key(entry)) == Some(moment));
    }
    Ok(entries.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::template::program::tests::run;

    #[test]
    fn in_finds_a_time_as_equality_does() {
        let source = "{{ [x[0].at in ['2027-01-07'], x[0].at in ['2027-01-06 19:30:00'], '2027-01-07' in x | pluck('at'),
                          x[0].at in ['2027-01-07T02:00:00Z'], x | where('at', 'in', ['2027-01-07']) | length] }}";
        let found = run(source, json!([{"at": "2027-01-07T01:00:00+05:30"}]));
        assert_eq!(found, Ok(Some(json!([true, true, true, false, 1]))));
    }

    #[test]
    fn the_least_is_not_null_and_the_latest_is_a_moment() {
        let (early, late) = ("2027-01-07T01:00:00+05:30", "2027-01-06T20:00:00Z");
        let source =
            "{{ [x | pluck('at') | min, (x | max(attribute='at')).at, [none, 'b', 'A'] | min] }}";
        let found = run(source, json!([{"at": null}, {"at": early}, {"at": late}]));
        assert_eq!(found, Ok(Some(json!([early, late, "A"]))));
    }

    #[test]
    fn a_number_is_named_and_text_has_no_entries() {
        let rows = json!([{"id": 1, "name": "One"}]);
        let named = run(
            "{{ [1, 2] | named(x | index('id', 'name'), '?') }}",
            rows.clone(),
        );
        assert_eq!(named, Ok(Some(json!(["One", "?"]))));
        let error = run("{{ x | where('name', 'has', 'One') }}", rows).unwrap_err();
        assert!(error.contains("`has` needs a list"), "{error}");
    }
}
