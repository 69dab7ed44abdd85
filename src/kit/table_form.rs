//! The `tables` of a kit file as they are written. The comments are the descriptions in its JSON Schema.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::mirror::ColumnType;

/// A table for `query` steps: a view, with `sql`, or the rows of a `call`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct TableForm {
    /// A SELECT over other tables.
    pub sql: Option<String>,
    /// The catalog method that lists the rows.
    pub call: Option<String>,
    /// Its `params`. In text, `{name}` is that column of `each`.
    pub params: Map<String, Json>,
    /// A SELECT. `call` is made for each of its rows, whose columns fill the path ids.
    pub each: Option<String>,
    /// A table whose columns this one has too, before its own.
    pub like: Option<String>,
    /// Each column's type, or more about it.
    pub columns: IndexMap<String, ColumnForm>,
    /// The columns that are read from Plane only once a query needs them.
    pub lazy: Vec<String>,
    /// The columns by which rows are looked up, besides `id`.
    pub index: Vec<String>,
    /// How long a list is kept, such as `5m`. Default: it is read for each call.
    pub cache: Option<String>,
    /// A column of `each`. A list is read again when it changes.
    pub version: Option<String>,
    /// A timestamp field. The rows are kept, and each call reads those that changed.
    pub sync: Option<String>,
    /// With `sync`: a cheap read that lists every id, to tell which rows are gone.
    pub ids: Option<IdsForm>,
    /// Whether a list that the user may not read counts as empty.
    pub optional: bool,
}

/// A column.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum ColumnForm {
    /// Its type. It holds the field of its name.
    Type(ColumnType),
    /// More about it.
    Details(ColumnDetails),
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct ColumnDetails {
    /// What it stores. Default: `text`.
    pub r#type: ColumnType,
    /// A field's path, or text with `{field}`s in it. Default: the column's name.
    pub from: Option<String>,
    /// The table with a row for each of its ids. If one is missing, that table is read again.
    pub refers: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct IdsForm {
    /// The catalog method.
    pub call: String,
    /// Its `params`. In text, `{name}` is that column of `each`.
    pub params: Map<String, Json>,
}
