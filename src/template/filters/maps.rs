//! Filters that make or change maps.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{Error, Value};

use super::invalid;
use super::rows::{at, rows};
use crate::catalog::is_html;
use crate::text::same_content;
use crate::value::{
    Rows, absent, agree, entries, field, from_json, is_absent, is_list, list, pairs, record,
    settle, to_object,
};

/// `{{ input | merge(more, project=found.id) }}` lays maps, or lists of maps, over each other. An
/// absent field hides nothing.
pub(super) fn merge(args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let mut merged = IndexMap::new();
    for arg in args.into_values().into_iter().filter(|arg| !is_absent(arg)) {
        let arg = settle(arg)?;
        for map in entries(&arg) {
            if map.kind() != ValueKind::Map {
                return Err(invalid(format!(
                    "only maps can be merged, not {}",
                    map.kind()
                )));
            }
            for (key, value) in pairs(map) {
                if !is_absent(&value) || !merged.contains_key(&key) {
                    merged.insert(key, value);
                }
            }
        }
    }
    Ok(record(merged))
}

/// `{{ {"a": [1]} | put({"/a/0": 2}) }}` gives `{"a": [2]}`: each key is a JSON pointer.
pub(super) fn put(value: &Value, changes: &Value) -> Result<Value, Error> {
    let mut value = serde_json::Value::from(to_object(value));
    for (at, new) in to_object(changes) {
        let place = value.pointer_mut(&at);
        *place.ok_or_else(|| invalid(format!("there is nothing at {at}")))? = new;
    }
    Ok(from_json(&value))
}

/// `{{ wanted | unlike(row) }}` keeps the fields whose value `row` does not have already. The order of
/// a list, and how HTML is spelt, make no difference.
pub(super) fn unlike(value: &Value, row: &Value) -> Value {
    let same = |name: &str, new: &Value, old: &Value| match (new.as_str(), old.as_str()) {
        (Some(new), Some(old)) if is_html(name) => same_content(new, old),
        _ if is_list(new) => {
            list(new).iter().collect::<BTreeSet<_>>() == list(old).iter().collect()
        }
        _ => new == old,
    };
    record(pairs(value).map(|(name, new)| {
        let known = field(row, &name).is_some_and(|old| same(&name, &new, old));
        (name, if known { absent() } else { new })
    }))
}

/// `{{ rows | index("id") }}` gives the rows by that field, and `index("id", "name")` their names.
pub(super) fn index(value: &Value, key: &str, only: Option<&str>) -> Result<Value, Error> {
    let entries = rows(value)?.iter().map(|row| {
        let key = Some(at(row, key)?).filter(|key| !key.is_none());
        let entry = only.map_or_else(|| Ok(row.clone()), |path| at(row, path))?;
        Ok((key.map(|key| key.to_string()).unwrap_or_default(), entry))
    });
    Ok(record(entries.collect::<Result<Vec<_>, Error>>()?))
}

/// `{{ rows | pick("name", key="identifier") }}` keeps only those fields of each row, or of one map.
/// A named argument gives its field a new name.
pub(super) fn pick(value: &Value, fields: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let mut paths = Vec::new();
    for field in fields.into_values() {
        match field.is_kwargs() {
            true => paths.extend(pairs(&field).map(|(name, path)| (name, path.to_string()))),
            false => paths.push((field.to_string(), field.to_string())),
        }
    }
    let one = |row: &Value| {
        let fields = paths
            .iter()
            .map(|(name, path)| Ok((&**name, at(row, path)?)));
        Ok(record(fields.collect::<Result<Vec<_>, Error>>()?))
    };
    match is_list(value) {
        true => Ok(Rows::new(list(value).iter().map(one).collect::<Result<_, _>>()?).into()),
        false => one(value),
    }
}

/// `{{ row.labels | named(labels.names, "(deleted)") }}` gives the name for an id, or for each of a list.
/// Without the second argument, the ids that `names` has are replaced wherever they stand in the text.
pub(super) fn named(value: &Value, names: &Value, unknown: Option<&str>) -> Value {
    if value.is_number() {
        let name = field(names, &value.to_string()).cloned();
        return name
            .or(unknown.map(Value::from))
            .unwrap_or_else(|| value.clone());
    }
    let Some(text) = value.as_str() else {
        let each = list(value).iter().map(|id| named(id, names, unknown));
        return match is_list(value) {
            true => Rows::new(each.collect()).into(),
            false => value.clone(),
        };
    };
    match (field(names, text), unknown) {
        (Some(name), _) => name.clone(),
        (None, Some(unknown)) => unknown.into(),
        (None, None) => pairs(names)
            .fold(text.to_owned(), |text, (id, name)| {
                text.replace(&id, &name.to_string())
            })
            .into(),
    }
}

/// `{{ items | relink("state", states) }}` brings an expanded field up to date from newer rows with
/// the same `id`. With absent newer rows it changes nothing.
pub(super) fn relink(value: &Value, name: &str, newer: &Value) -> Result<Value, Error> {
    if is_absent(newer) {
        return Ok(value.clone());
    }
    let newer = index(newer, "id", None)?;
    let relinked = rows(value)?.iter().map(|row| {
        let old = at(row, name)?;
        let new = field(&newer, at(&old, "id")?.as_str().unwrap_or_default());
        Ok(match new.filter(|new| !agree(&old, new)) {
            Some(new) => record(pairs(row).chain([(name.to_owned(), new.clone())])),
            None => row.clone(),
        })
    });
    Ok(Rows::new(relinked.collect::<Result<_, Error>>()?).into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::template::program::tests::run;

    #[test]
    fn merge_lets_null_but_not_absent_win() {
        let merged = run(
            "{{ x | merge(a=input.gone, b=none) }}",
            json!({"a": 1, "b": 2}),
        );
        assert_eq!(merged, Ok(Some(json!({"a": 1, "b": null}))));
    }

    #[test]
    fn relink_renames() {
        let rows = json!([{"s": {"id": "1", "name": "Old"}}, {"s": {"id": "2", "name": "Kept"}}]);
        let names = run(
            "{{ x | relink('s', [{'id': '1', 'name': 'New'}]) | pluck('s.name') }}",
            rows,
        );
        assert_eq!(names, Ok(Some(json!(["New", "Kept"]))));
    }
}
