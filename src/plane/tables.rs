//! Where the rows of the kit's tables come from, and how each table is kept fresh.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indexmap::IndexSet;
use minijinja::value::ValueKind;
use serde_json::{Map, Value as Json};

use crate::catalog::Method;
use crate::client::Paging;
use crate::mirror::{Column, Needs, Schema, Table, fill};
use crate::value::{Value, field, list, pairs, record, to_json};

/// The kit's tables.
#[derive(Debug, Default)]
pub struct Tables {
    /// What SQL sees of them.
    pub schema: Arc<Schema>,
    /// By name, how each table that is not a view is filled.
    pub feeds: HashMap<String, Feed>,
    /// What the kit's own statements read, since finding out takes longer than running most of them.
    pub(super) known_needs: Mutex<HashMap<String, Needs>>,
}

/// How a table is filled: by one list from Plane for each of its parents.
#[derive(Debug)]
pub struct Feed {
    /// The read that gives a list.
    pub method: &'static Method,
    /// Its `params`.
    pub params: Map<String, Json>,
    /// A `SELECT` that gives the parents, whose columns fill the path ids. Without it there is one list.
    pub each: Option<String>,
    /// When a list is read again.
    pub freshness: Freshness,
    /// Whether a list that the user may not read counts as empty.
    pub optional: bool,
}

impl Feed {
    /// Whether the request can ask for only the fields that the columns need.
    pub(super) fn picks_fields(&self) -> bool {
        let mut params = self.method.names_at(&["params"]).into_iter().flatten();
        !self.params.contains_key(Paging::FIELDS)
            && params.any(|param| param.name == Paging::FIELDS)
    }
}

/// When a list is read again.
#[derive(Debug)]
pub enum Freshness {
    /// When it is this old. It is a cached read like any other, so lookups share it.
    Cached(Duration),
    /// When it is this old, or when this column of its parent has changed.
    Versioned(Duration, String),
    /// Its latest changes are read for every query.
    Synced(Synced),
}

/// How the changes of a list are found.
#[derive(Debug, Clone)]
pub struct Synced {
    /// The field that says when a row last changed.
    pub stamp: String,
    /// A cheap way to the ids of all its rows.
    pub ids: Option<Ids>,
}

/// A read that lists ids.
#[derive(Debug, Clone)]
pub struct Ids {
    /// The read.
    pub method: &'static Method,
    /// Its `params`.
    pub params: Map<String, Json>,
}

/// The arguments of a read for `parent`: the path ids that it has, and `params` with each `{column}` filled in.
pub(super) fn arguments(
    method: &'static Method,
    params: &Map<String, Json>,
    parent: &Value,
) -> Map<String, Json> {
    let ids = method
        .path_ids()
        .filter_map(|name| Some((name.to_owned(), to_json(field(parent, name)?)?)));
    let filled = params.iter().map(|(name, value)| {
        let text = value.as_str().map(|format| fill(format, &[parent]).into());
        (name.clone(), text.unwrap_or_else(|| value.clone()))
    });
    let params =
        (!params.is_empty()).then(|| ("params".to_owned(), Json::Object(filled.collect())));
    ids.chain(params).collect()
}

/// The fields of Plane's rows that the `wanted` columns are made from.
pub(super) fn fields_for(
    table: &Table,
    parent: &Value,
    wanted: impl Fn(&Column) -> bool,
) -> Vec<String> {
    let fields = table
        .columns
        .iter()
        .filter(|column| wanted(column))
        .flat_map(Column::fields);
    let own = fields.filter(|name| field(parent, name).is_none());
    Vec::from_iter(IndexSet::<_>::from_iter(own).into_iter().map(str::to_owned))
}

/// The rows in a result. Those in a map of lists get the field `list`, and a bare id becomes `{id}`.
pub(super) fn rows_in(result: &Value) -> Vec<Value> {
    if result.kind() != ValueKind::Map {
        return list(result).to_vec();
    }
    if field(result, Paging::ID).is_some() {
        return vec![result.clone()];
    }
    let named = pairs(result).flat_map(|(name, rows)| {
        let name = ("list".to_owned(), Value::from(name));
        Vec::from_iter(list(&rows).iter().map(|row| match row.kind() {
            ValueKind::Map => record(pairs(row).chain([name.clone()])),
            _ => record([(Paging::ID.to_owned(), row.clone()), name.clone()]),
        }))
    });
    named.collect()
}
