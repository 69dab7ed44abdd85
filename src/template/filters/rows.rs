//! Filters over lists of rows. A field may be a path, such as `state.group`.

use std::cmp::Ordering;
use std::collections::HashSet;

use indexmap::IndexMap;
use jiff::Timestamp;
use minijinja::value::{Kwargs, Rest, ValueKind};
use minijinja::{Error, ErrorKind, Value};

use super::{given, invalid};
use crate::text;
use crate::value::{
    Rows, Times, compare, entries, field, is_absent, is_list, list, pairs, record,
    require_comparable, timestamp,
};

/// What `where` compares by.
pub(super) const OPERATORS: [&str; 9] = ["==", "!=", "<", "<=", ">", ">=", "in", "not in", "has"];

/// `{{ rows | with_fields({"total": 9}) }}` is the same list, which then has a `total` as a map would.
pub(super) fn with_fields(value: &Value, fields: &Value) -> Result<Rows, Error> {
    let list = Rows::new(rows(value)?.to_vec());
    Ok(pairs(fields).fold(list, |list, (name, value)| list.with(name, value)))
}

pub(super) fn rows(value: &Value) -> Result<&[Value], Error> {
    if is_list(value) {
        return Ok(list(value));
    }
    Err(invalid(format!(
        "this filter needs a list, not {}",
        value.kind()
    )))
}

/// The value at `path`. Below null or `{}`, which is how Plane expands nothing, it is null.
pub(super) fn at(row: &Value, path: &str) -> Result<Value, Error> {
    let mut value = row;
    for key in path.split('.') {
        value = match field(value, key) {
            Some(inner) => inner,
            None if is_absent(value) => return Ok(value.clone()),
            None if value.is_none() || value.len() == Some(0) => return Ok(().into()),
            // Asking as a template would records the miss for the error message.
            None => {
                return value
                    .get_attr(key)
                    .and(Err(ErrorKind::UndefinedError.into()));
            }
        };
    }
    Ok(value.clone())
}

/// minijinja's own filters take a misspelt field for an empty one.
pub(super) fn require_field(value: &Value, path: &str) -> Result<(), Error> {
    let maps = || {
        list(value)
            .iter()
            .filter(|row| row.kind() == ValueKind::Map)
    };
    for path in path.split(',').map(str::trim) {
        if let Some(first) = maps()
            .next()
            .filter(|_| !maps().any(|row| at(row, path).is_ok()))
        {
            at(first, path)?;
        }
    }
    Ok(())
}

fn keep(value: &Value, mut test: impl FnMut(&Value) -> Result<bool, Error>) -> Result<Rows, Error> {
    let mut kept = Vec::new();
    for row in rows(value)? {
        if test(row)? {
            kept.push(row.clone());
        }
    }
    Ok(Rows::new(kept))
}

/// `{{ labels | pluck("id") }}` gives that field of each row.
pub(super) fn pluck(value: &Value, path: &str) -> Result<Rows, Error> {
    let fields = rows(value)?.iter().map(|row| at(row, path));
    let fields = fields.filter(|field| !field.as_ref().is_ok_and(is_absent));
    Ok(Rows::new(fields.collect::<Result<_, _>>()?))
}

/// `{{ [[1], [2, 3], 4] | flatten }}` gives `[1, 2, 3, 4]`.
pub(super) fn flatten(value: &Value) -> Result<Rows, Error> {
    let parts = rows(value)?.iter().map(entries);
    Ok(Rows::new(parts.flatten().cloned().collect()))
}

/// `{{ rows | where("priority", "in", input.priorities) }}` keeps the rows that pass, or all of them
/// when the value to compare with is absent.
pub(super) fn r#where(
    value: &Value,
    path: &str,
    operator: &str,
    wanted: &Value,
) -> Result<Value, Error> {
    if !OPERATORS.contains(&operator) {
        return Err(invalid(format!(
            "`{operator}` is none of {}",
            OPERATORS.join(", ")
        )));
    }
    if is_absent(wanted) {
        return Ok(value.clone());
    }
    let several = entries(wanted);
    let set: HashSet<&Value> = several.iter().collect();
    let times = Times::among(several);
    let passes = |row: &Value| {
        let own = at(row, path)?;
        match operator {
            "in" | "not in" => {
                require_comparable(&own, several)?;
                Ok((set.contains(&own) || times.has(&own)) == (operator == "in"))
            }
            "has" if own.is_true() && !is_list(&own) => Err(invalid(format!(
                "`has` needs a list, and `{path}` is none. For a part of a text, use the filter `containing`"
            ))),
            "has" => {
                several
                    .iter()
                    .try_for_each(|one| require_comparable(one, list(&own)))?;
                Ok(several.iter().all(|one| list(&own).contains(one)))
            }
            _ => compare(&own, operator, wanted),
        }
    };
    Ok(keep(value, passes)?.into())
}

/// `{{ rows | containing(input.query, "name", "description_html") }}` keeps the rows with that text in
/// one of the fields, ignoring case. Of a field named `…_html`, only the visible words count.
pub(super) fn containing(
    value: &Value,
    wanted: &Value,
    paths: Rest<String>,
) -> Result<Value, Error> {
    if is_absent(wanted) {
        return Ok(value.clone());
    }
    let wanted = text::fold(&wanted.to_string());
    let kept = keep(value, |row| {
        for path in paths.iter() {
            let own = at(row, path)?;
            let own = own.as_str().unwrap_or_default();
            let own = if path.ends_with("_html") {
                text::fold(&text::words(own))
            } else {
                text::fold(own)
            };
            if own.contains(&wanted) {
                return Ok(true);
            }
        }
        Ok(false)
    });
    Ok(kept?.into())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Listed(usize),
    Time(Timestamp),
    Other(Value),
}

/// `{{ rows | order("priority", "-updated_at", priority=["urgent", "high"]) }}` sorts by each field in
/// turn, descending after `-`, and by position in a list named like the field. Timestamps compare as
/// times, whatever their zones. Nulls come last.
pub(super) fn order(value: &Value, keys: Rest<String>, ranks: Kwargs) -> Result<Rows, Error> {
    let rows = rows(value)?;
    let mut columns = Vec::new();
    for key in keys.iter() {
        let path = key.trim_start_matches('-');
        let listed: Option<Vec<Value>> = ranks.get(path)?;
        let rank = |own: Value| {
            let position = listed.iter().flatten().position(|entry| *entry == own);
            let special = position
                .map(Rank::Listed)
                .or_else(|| timestamp(&own).map(Rank::Time));
            special.or_else(|| given(Some(&own)).cloned().map(Rank::Other))
        };
        let column: Vec<_> = rows
            .iter()
            .map(|row| at(row, path).map(rank))
            .collect::<Result<_, _>>()?;
        columns.push((column, key.starts_with('-')));
    }
    let mut sorted: Vec<_> = rows.iter().enumerate().collect();
    sorted.sort_by(|(a, _), (b, _)| {
        let mut orders = columns.iter().map(|(column, descending)| {
            match (
                column.get(*a).and_then(Option::as_ref),
                column.get(*b).and_then(Option::as_ref),
            ) {
                (Some(a), Some(b)) if *descending => b.cmp(a),
                (Some(a), Some(b)) => a.cmp(b),
                (a, b) => b.is_some().cmp(&a.is_some()),
            }
        });
        orders
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    });
    Ok(Rows::new(
        sorted.into_iter().map(|(_, row)| row.clone()).collect(),
    ))
}

/// `{{ rows | group("assignees") }}` gives `{key, rows, count}` for each value of a field. A row whose
/// field is a list is in one group per entry, or under null if the list is empty.
pub(super) fn group(value: &Value, path: &str) -> Result<Rows, Error> {
    let mut groups: IndexMap<Value, Vec<Value>> = IndexMap::new();
    for row in rows(value)? {
        let own = at(row, path)?;
        let keys = match list(&own) {
            [] if is_list(&own) || is_absent(&own) => &[().into()],
            [] => std::slice::from_ref(&own),
            entries => entries,
        };
        for key in keys {
            groups.entry(key.clone()).or_default().push(row.clone());
        }
    }
    let group = |(key, rows): (Value, Vec<Value>)| {
        record([
            ("key", key),
            ("count", rows.len().into()),
            ("rows", Rows::new(rows).into()),
        ])
    };
    Ok(Rows::new(groups.into_iter().map(group).collect()))
}

/// `{{ rows | closest("lgoin", "name") }}` sorts rows by how like that text a field is.
pub(super) fn closest(value: &Value, wanted: &str, path: &str) -> Result<Rows, Error> {
    struct Named<'a>(String, &'a Value);
    impl AsRef<str> for Named<'_> {
        fn as_ref(&self) -> &str {
            &self.0
        }
    }
    let named = rows(value)?
        .iter()
        .map(|row| Ok(Named(at(row, path)?.to_string(), row)));
    let named = text::closest(wanted, named.collect::<Result<Vec<_>, Error>>()?);
    Ok(Rows::new(
        named.into_iter().map(|named| named.1.clone()).collect(),
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::template::program::tests::run;

    fn ids(filters: &str) -> serde_json::Value {
        let rows = json!([
            {"id": 1, "at": "2027-01-02T01:00:00+05:30", "due": null, "tags": ["a", "b"], "p": "low"},
            {"id": 2, "at": "2027-01-01T23:00:00Z", "due": "2027-02-01", "tags": [], "p": "high"},
            {"id": 3, "at": "2027-01-01T23:00:00.5Z", "due": "2027-01-01", "tags": ["a"], "p": "low"},
        ]);
        run(&format!("{{{{ x | {filters} }}}}"), rows)
            .unwrap()
            .unwrap()
    }

    #[test]
    fn where_skips_an_absent_condition_and_never_orders_null() {
        assert_eq!(
            ids("where('p', '==', input.gone) | pluck('id')"),
            json!([1, 2, 3])
        );
        assert_eq!(
            ids("where('due', '<', '2027-01-15') | pluck('id')"),
            json!([3])
        );
        assert_eq!(
            ids("where('tags', 'has', ['a', 'b']) | pluck('id')"),
            json!([1])
        );
        assert_eq!(ids("where('tags', '==', []) | pluck('id')"), json!([2]));
        assert_eq!(
            ids("where('id', 'not in', [1, 3]) | pluck('id')"),
            json!([2])
        );
    }

    #[test]
    fn order_reads_zones_ranks_and_nulls() {
        assert_eq!(ids("order('-at') | pluck('id')"), json!([3, 2, 1]));
        assert_eq!(ids("order('-due') | pluck('id')"), json!([2, 3, 1]));
        assert_eq!(
            ids("order('p', '-id', p=['low', 'high']) | pluck('id')"),
            json!([3, 1, 2])
        );
    }

    #[test]
    fn group_spreads_lists() {
        assert_eq!(
            ids("group('tags') | index('key', 'count')"),
            json!({"a": 2, "b": 1, "": 1})
        );
    }
}
